"""Classify an image by its percept: what a person ends up seeing in it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.linear_model import RidgeClassifier
from sklearn.metrics import euclidean_distances
from sklearn.utils import check_random_state
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from inkgraph.conn.concepts import ConceptPerson
from inkgraph.conn.frames import as_frames
from inkgraph.conn.memory import AssociativeMemory
from inkgraph.conn.person import ESCAPE, Person, check_count, magnitude, see
from inkgraph.errors import InkgraphError
from inkgraph.ink.distort import bend, distort, warp_by
from inkgraph.ink.drawing import as_sources
from inkgraph.kernels import map_threads
from inkgraph.model.classifier import ConceptClassifier

DISTORTIONS: dict[str, Callable[..., np.ndarray]] = {"bend": bend, "affine": distort}
TRIES = 4  # first distortions tried for each one kept, if the memory can compare them
FADING = 2.6  # each step's distortion is this many times weaker than the one before
FAINT = 0.1  # a weaker distortion moves ink by a tenth of a pixel or so, which changes no percept
STILL = 1e-5  # a copy that moves less has arrived
REACHED = 0.05  # the root mean square distance within which a copy counts as an example


@dataclass(frozen=True, eq=False)
class PerceptExplanation:
    """How an image became the percept that was classified."""

    label: Any
    image: np.ndarray
    ensemble: np.ndarray
    """(steps + 1, copies, h, w): the distorted copies of the image, and those after each step."""
    examples: np.ndarray
    """The remembered examples: the memory's own `examples`, or else the training images."""
    shares: np.ndarray
    """The share of the copies that reached each example. Any rest ended elsewhere."""

    @property
    def path(self) -> np.ndarray:
        """The image, then the mean of the copies after each step. The last is the percept."""
        return np.concatenate([self.image[None], self.ensemble[1:].mean(axis=1)])

    @property
    def percept(self) -> np.ndarray:
        return self.ensemble[-1].mean(axis=0)

    def __str__(self) -> str:
        order = np.argsort(-self.shares, kind="stable")[: np.count_nonzero(self.shares)]
        parts = [f"{self.shares[i]:.0%} reached example {i}" for i in order]
        if (rest := 1 - self.shares.sum()) > 1e-9:
            parts.append(f"{rest:.0%} ended elsewhere")
        return f"Seen as {self.label}. Of the copies, {', '.join(parts)}."


class PerceptClassifier(ClassifierMixin, BaseEstimator):
    """Let a memory settle on each image, and classify what it settles on.

    Parameters
    ----------
    mode : "stochastic" or "vanilla"
        Vanilla iterates the memory from the image. Stochastic iterates it from many copies,
        distorts each before every step, ever more weakly, and averages where they end.
    memory : person or ConceptClassifier, optional
        A map of (n, h, w) images, used as it is. By default `fit` builds an `AssociativeMemory`.
        A `ConceptClassifier` becomes a `ConceptPerson`; `fit` teaches a copy if it is untaught.
    head : classifier, optional
        Fitted, as a clone, to the flattened percepts of the training images. The default is
        ridge regression, so nothing is trained by gradients.
    copies : int
        The size of the stochastic ensemble.
    distortion : "bend" or "affine"
        Smooth local warps, or changes of scale, position, angle and shear. If the memory has a
        `similarities` method, the first step keeps the copies that it finds most familiar.
    steps : int
        The most times that the memory is applied.
    random_state : int or None
        Seeds the distortions, which are the same for every image.
    n_jobs : int, optional
        Threads, which share the memory; -1 is every core. Results do not depend on it.
    """

    def __init__(
        self,
        mode: str = "stochastic",
        memory: Person | ConceptClassifier | None = None,
        head: Any = None,
        copies: int = 16,
        distortion: str = "bend",
        steps: int = 30,
        random_state: int | None = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.mode = mode
        self.memory = memory
        self.head = head
        self.copies = copies
        self.distortion = distortion
        self.steps = steps
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Remember the images `X`, and teach the head the labels `y` of their percepts."""
        self._check_parameters()
        memory, sources, labels = self.memory, as_sources(X), np.asarray(y)
        if labels.shape[:1] != (len(sources),):
            raise InkgraphError(f"There are {len(sources)} images but {labels.size} labels")
        if isinstance(memory, ConceptClassifier):
            taught = memory if memory.__sklearn_is_fitted__() else clone(memory).fit(sources, y)
            memory = ConceptPerson(taught)
        images = as_frames(sources, getattr(memory, "shape", None))
        self.memory_ = AssociativeMemory(images) if memory is None else memory
        self.examples_ = getattr(self.memory_, "examples", images)
        self.seed_ = int(check_random_state(self.random_state).randint(2**31 - 1))
        head = RidgeClassifier() if self.head is None else clone(self.head, safe=False)
        head.fit(self._flat_percepts(images), labels)
        self.head_, self.classes_ = head, np.unique(labels)
        return self

    def observe(self, X: Any) -> np.ndarray:
        """The images as the memory gets them: (n, h, w) float32, bright ink from 0 to 1."""
        check_is_fitted(self)
        return as_frames(X, self.examples_.shape[1:])

    def perceive(self, X: Any) -> np.ndarray:
        """The percept of each image, as (n, h, w) float32."""
        # One image at a time, so that not even rounding depends on the rest of the batch.
        return np.array(map_threads(self._percept, list(self.observe(X)), self.n_jobs))

    def predict(self, X: Any) -> np.ndarray:
        percepts = self._flat_percepts(X)
        return self.head_.predict(percepts)

    @available_if(lambda self: hasattr(self.head, "predict_proba"))
    def predict_proba(self, X: Any) -> np.ndarray:
        percepts = self._flat_percepts(X)
        return self.head_.predict_proba(percepts)

    def explain(self, image: Any) -> PerceptExplanation:
        """The path of one image to its percept, and the examples that its copies reached."""
        (observed,) = self.observe([image])
        ensemble = np.array([*self._walk(observed)])
        ends = _flat(ensemble[-1])
        distances = euclidean_distances(ends, _flat(self.examples_)) / ends.shape[1] ** 0.5
        reached = distances.argmin(axis=1)[distances.min(axis=1) <= REACHED]
        shares = np.bincount(reached, minlength=len(self.examples_)) / len(ends)
        label = self.head_.predict(ends.mean(axis=0)[None])[0]
        return PerceptExplanation(label, observed, ensemble, self.examples_, shares)

    def _percept(self, image: np.ndarray) -> np.ndarray:
        return [*self._walk(image)][-1].mean(axis=0)

    def _flat_percepts(self, X: Any) -> np.ndarray:
        return _flat(self.perceive(X))

    def _walk(self, image: np.ndarray) -> Iterator[np.ndarray]:
        """The ensemble at the start and after each step, until no copy moves."""
        stochastic = self.mode == "stochastic"
        copies = image[None].repeat(self.copies if stochastic else 1, axis=0)
        moving = np.ones(len(copies), bool)
        for step in range(self.steps):
            strength = FADING**-step if stochastic else 0
            observed = self._distort(copies, step) if strength > FAINT else copies
            if step == 0:
                yield observed
            copies = observed.copy()
            copies[moving] = see(self.memory_, observed[moving])
            if np.abs(copies).max() > ESCAPE:
                raise InkgraphError("The memory diverged on an image, so it has no percept")
            yield copies
            if strength <= FAINT:
                moving = magnitude(copies - observed) > STILL
                if not moving.any():
                    return

    def _distort(self, copies: np.ndarray, step: int) -> np.ndarray:
        similarities = None if step else getattr(self.memory_, "similarities", None)
        tries = copies.repeat(TRIES, axis=0) if similarities else copies
        places, inside = _warps(self.distortion, self.seed_, step, tries.shape)
        tries = warp_by(tries, places)
        tries *= inside
        if not similarities:
            return tries
        return tries[np.argsort(similarities(tries).max(axis=1))[-len(copies) :]]

    def _check_parameters(self) -> None:
        if self.distortion not in DISTORTIONS:
            raise InkgraphError(f'distortion must be "bend" or "affine", not {self.distortion!r}')
        if self.mode not in ("stochastic", "vanilla"):
            raise InkgraphError(f'mode must be "stochastic" or "vanilla", not {self.mode!r}')
        check_count("copies", self.copies)
        check_count("steps", self.steps)


@lru_cache(8)
def _warps(name: str, seed: int, step: int, shape: tuple[int, ...]) -> tuple[np.ndarray, ...]:
    """Where each pixel of each copy is read from, and how much of that is inside the frame.

    Every image gets the same distortions, so they are applied once, to the coordinates.
    """
    rows, columns, inside = (
        DISTORTIONS[name](np.broadcast_to(plane, shape), seed + step, FADING**-step)
        for plane in (*np.indices(shape[1:]), 1)
    )
    return np.stack([rows, columns], axis=1) / (inside[:, None] + 1e-9), inside


def _flat(images: np.ndarray) -> np.ndarray:
    return images.reshape(len(images), -1)
