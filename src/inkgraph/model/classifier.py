"""The scikit-learn face of a model."""

import os
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
from joblib import effective_n_jobs
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, column_or_1d

from inkgraph.concept.concept import Concept, Example
from inkgraph.errors import InkgraphError
from inkgraph.explain.decision import Decision
from inkgraph.explain.explanation import Explanation
from inkgraph.ink.drawing import Source, as_sources
from inkgraph.match.matcher import Choice
from inkgraph.model.file import read_model, write_model
from inkgraph.model.method import Settings
from inkgraph.model.recogniser import Recogniser, check_labels, to_examples, to_unlabelled


class ConceptClassifier(ClassifierMixin, BaseEstimator):
    """Learns drawn symbols from a few examples each, and explains its answers.

    Wherever it takes images `X`, they may be paths, PIL images, 2-D or colour arrays, pen strokes,
    or one (n, height, width) array, dark on light or light on dark.

    Parameters
    ----------
    method : {"elastic", "paper"}
        "paper" is the published method, with exact one-to-one matching against concepts alone.
    rotate, mirror : bool or "auto"
        Whether a symbol is the same at any angle, and in a mirror. With "auto" it is only if the
        examples clearly show that. A moderate tilt is always tolerated.
    n_jobs : int, optional
        Threads to use; -1 is every core, and None is one unless `joblib.parallel_config` says
        otherwise. Results do not depend on it.

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted.
    concepts_ : list of Concept
        Class by class, one for each writing style.
    examples_ : list of Example
        In the order taught, and then any that are `inferred`.

    Examples
    --------
    >>> tick, cross = [[(0, 5), (3, 9), (9, 0)]], [[(0, 0), (9, 9)], [(9, 0), (0, 9)]]
    >>> model = ConceptClassifier().fit([tick, cross], ["yes", "no"])
    >>> model.explain([[(0, 6), (2, 9), (8, 1)]]).label
    'yes'
    """

    def __init__(
        self,
        method: str = "elastic",
        *,
        rotate: Choice = "auto",
        mirror: Choice = "auto",
        n_jobs: int | None = None,
    ) -> None:
        self.method = method
        self.rotate = rotate
        self.mirror = mirror
        self.n_jobs = n_jobs

    def fit(
        self, X: Any, y: Any, styles: Sequence[str | None] | None = None, *, unlabelled: Any = ()
    ) -> Self:
        """Learn from these examples alone. `styles` may name each one's writing style.

        `unlabelled` are more images of the same writing. The model labels them itself, and keeps
        them as examples that are marked `inferred`.
        """
        self._teach(Recogniser(self._settings()), X, y, styles, unlabelled)
        self._announced: set[Any] = set()
        return self

    def partial_fit(
        self, X: Any, y: Any, classes: Any = None, styles: Sequence[str | None] | None = None
    ) -> Self:
        """Add examples, of known classes or new ones.

        `classes` is not needed. Those that it names are in `classes_` at once, with no chance
        until they are taught.
        """
        fitted = self.__sklearn_is_fitted__()
        model = self.as_recogniser() if fitted else Recogniser(self._settings())
        announced = set() if classes is None else set(_as_labels(classes)[0])
        announced |= getattr(self, "_announced", set())
        if announced:
            check_labels([*announced, *_as_labels(y)[0], *model.labels])
        self._teach(model, X, y, styles)
        self._announced = announced
        return self

    def forget(
        self, label: Any = None, *, examples: Iterable[int | str] = (), inferred: bool = False
    ) -> Self:
        """Remove a class or a list of classes, or `examples` by their index or file name.

        `inferred` removes all that was learned from unlabelled images.
        The model is then as if they had never been taught.
        """
        model = self.as_recogniser()
        announced: set[Any] = getattr(self, "_announced", set())
        taught = (it for it in _as_list(label) if it in model.labels or it not in announced)
        gone = {e for it in taught for e in _with_label(model.taught.examples, it)}
        gone |= {e for it in _as_list(examples) for e in _with_index_or_name(model.examples, it)}
        gone |= {example for example in model.examples if inferred and example.inferred}
        self.recogniser_ = model.with_examples(e for e in model.examples if e not in gone)
        self._announced = announced.difference(_as_list(label))
        return self

    def predict(self, X: Any) -> np.ndarray:
        """The best known label of each image."""
        winners = self.as_recogniser().winners(as_sources(X), self._threads())
        return self.classes_[self._taught_columns()[winners]]

    def predict_proba(self, X: Any) -> np.ndarray:
        """(images, classes): the chance of each of `classes_`, if the symbol is one of them."""
        taught = self.as_recogniser().probabilities(as_sources(X), self._threads())
        chances = np.zeros((len(taught), len(self.classes_)))
        chances[:, self._taught_columns()] = taught
        return chances

    def classify(self, X: Any) -> list[Decision]:
        """Each image's label, cost, confidence, whether it is known, and the alternatives."""
        return self.as_recogniser().classify(as_sources(X), self._threads())

    def explain(self, image: Source, against: Hashable = None) -> Explanation:
        """Why one image gets its label and not the runner-up's, or not the label `against`."""
        return self.as_recogniser().explain(image, against)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model as JSON. A crash leaves the old file or the new one, whole."""
        write_model(self.as_recogniser(), path)

    def as_recogniser(self) -> Recogniser:
        """The immutable model inside, under the parameters as `set_params` has left them."""
        check_is_fitted(self)
        self.recogniser_ = self.recogniser_.with_settings(self._settings())
        return self.recogniser_

    @property
    def classes_(self) -> np.ndarray:
        check_is_fitted(self)
        return np.array(
            sorted({*self.recogniser_.labels, *getattr(self, "_announced", ())}),
            self.recogniser_.label_type,
        )

    @property
    def concepts_(self) -> list[Concept]:
        return list(self.as_recogniser().concepts)

    @property
    def examples_(self) -> list[Example]:
        return list(self.as_recogniser().examples)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "recogniser_") and bool(self.recogniser_.examples)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array, tags.input_tags.three_d_array = False, True
        return tags

    def _taught_columns(self) -> np.ndarray:
        return np.searchsorted(self.classes_, self.recogniser_.labels)

    def _threads(self) -> int:
        return self.n_jobs or effective_n_jobs(None)

    def _settings(self) -> Settings:
        return Settings(*map(_plain, (self.method, self.rotate, self.mirror))).checked()

    def _teach(
        self, model: Recogniser, X: Any, y: Any, styles: Sequence[Any] | None, unlabelled: Any = ()
    ) -> Self:
        sources, (labels, label_type) = as_sources(X), _as_labels(y)
        if not len(sources):
            raise InkgraphError("there are no images to learn from")
        names = None if styles is None else [None if s is None else str(s) for s in styles]
        examples = to_examples(sources, labels, names, self._threads())
        examples += to_unlabelled(
            as_sources(() if unlabelled is None else unlabelled), self._threads()
        )
        same_type = not model.examples or model.label_type == label_type
        model = model.with_examples([*model.examples, *examples])
        self.recogniser_ = replace(model, label_type=label_type if same_type else None)
        return self


def load(path: str | os.PathLike[str]) -> ConceptClassifier:
    """Open a saved model. Raises ModelFileError if it is damaged or from a newer version."""
    recogniser = read_model(path)
    model = ConceptClassifier(**recogniser.settings._asdict())
    model.recogniser_ = recogniser
    return model


def _plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else value


def _as_list(items: Any) -> list[Any]:
    if isinstance(items, Iterable) and not isinstance(items, str):
        return list(items)
    return [] if items is None else [items]


def _with_label(examples: Sequence[Example], label: Hashable) -> list[Example]:
    if found := [example for example in examples if example.label == label]:
        return found
    raise InkgraphError(f"the model has no label {label!r}")


def _with_index_or_name(examples: Sequence[Example], which: Any) -> list[Example]:
    if isinstance(which, str | os.PathLike):
        found = [example for example in examples if example.name == os.fspath(which)]
    else:
        found = [examples[which]] if -len(examples) <= which < len(examples) else []
    if not found:
        raise InkgraphError(f"the model has no example {which!r}")
    return found


def _as_labels(y: Any) -> tuple[list[Any], str | None]:
    """Labels as plain Python values, and the NumPy type to give them back in, if it matters."""
    if y is None:
        raise InkgraphError("teaching requires y to be passed, but the target y is None")
    given = np.asarray(y) if hasattr(y, "__array__") else np.array(list(y), object)
    labels = list(map(_plain, column_or_1d(given, warn=True)))
    for label in labels:
        if not isinstance(label, str | int | float) or (isinstance(label, float) and label % 1):
            raise InkgraphError(f"Unknown label type: {label!r} is not text or a whole number")
    return labels, given.dtype.name if given.dtype.kind in "iuf" else None
