"""Measuring a model: precision, recall and F1, a confusion matrix, and the spread over draws."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from inkgraph.concept.concept import Example
from inkgraph.errors import InkgraphError
from inkgraph.model.method import Settings
from inkgraph.model.recogniser import Recogniser

Trial = tuple[Sequence[Any], Sequence[Any]]  # true labels, and predicted ones


@dataclass(frozen=True)
class Evaluation:
    """The results of one or more draws. All but `accuracies` are pooled over them."""

    labels: list[Any]
    confusion: np.ndarray  # rows are true labels, columns predicted
    accuracies: list[float]

    @classmethod
    def of(cls, trials: Iterable[Trial]) -> "Evaluation":
        counts = [Counter(zip(*trial, strict=True)) for trial in trials]
        pooled = sum(counts, Counter())
        labels = sorted({label for pair in pooled for label in pair})
        confusion = np.array([[pooled[true, given] for given in labels] for true in labels])
        accuracies = [sum(count[it, it] for it in labels) / count.total() for count in counts]
        return cls(labels, confusion, accuracies)

    @property
    def accuracy(self) -> float:
        return float(np.mean(self.accuracies))

    @property
    def spread(self) -> float:
        """The standard deviation of the draws' accuracies."""
        return float(np.std(self.accuracies))

    def per_class(self) -> list[dict[str, Any]]:
        right = np.diag(self.confusion)
        count, chosen = self.confusion.sum(axis=1), self.confusion.sum(axis=0)
        columns = {
            "label": self.labels,
            "precision": (right / np.maximum(chosen, 1)).tolist(),
            "recall": (right / np.maximum(count, 1)).tolist(),
            "f1": (2 * right / (count + chosen)).tolist(),
            "count": count.tolist(),
        }
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    def to_dict(self) -> dict[str, Any]:
        return {
            "accuracy": self.accuracy,
            "spread": self.spread,
            "accuracies": self.accuracies,
            "classes": self.per_class(),
            "confusion": self.confusion.tolist(),
        }


def evaluate_model(
    model: Recogniser, tests: Sequence[Example], n_jobs: int | None = None
) -> Evaluation:
    """How a taught model does on labelled examples. Labels are compared as text."""
    true, predicted = _trial(model, tests, n_jobs)
    return Evaluation.of([(list(map(str, true)), list(map(str, predicted)))])


def evaluate_draws(
    examples: Sequence[Example],
    settings: Settings,
    shots: int = 5,
    draws: int = 10,
    seed: int = 0,
    n_jobs: int | None = None,
    track: Callable[[range], Iterable[int]] = iter,
) -> Evaluation:
    """Teach `shots` random examples of each class and test on the rest, `draws` times."""
    labels, rng = np.array([example.label for example in examples]), np.random.default_rng(seed)
    classes = {label: np.flatnonzero(labels == label) for label in np.unique(labels).tolist()}
    for label, members in classes.items():
        if len(members) <= shots:
            raise InkgraphError(
                f"{label!r} has {len(members)} image(s), so teaching {shots} leaves none to test"
            )
    trials = []
    for _ in track(range(draws)):
        shown = np.concatenate([rng.choice(c, shots, replace=False) for c in classes.values()])
        model = Recogniser(settings).with_examples(examples[i] for i in shown)
        rest = [examples[i] for i in np.setdiff1d(np.arange(len(examples)), shown)]
        trials.append(_trial(model, rest, n_jobs))
    return Evaluation.of(trials)


def _trial(model: Recogniser, tests: Sequence[Example], n_jobs: int | None) -> Trial:
    winners = model.winners([test.drawing for test in tests], n_jobs)
    return [test.label for test in tests], [model.labels[winner] for winner in winners]
