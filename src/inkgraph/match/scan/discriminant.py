"""Telling many classes apart in closed form: whiten, compare with landmarks, and whiten again."""

from typing import NamedTuple

import numpy as np

from inkgraph.match.edges.whitening import whitening

_SKETCH = 0.1  # how much the rows' own variety counts in choosing axes, beside their classes'


class Recipe(NamedTuple):
    axes: int
    landmarks: int
    shrink: float  # of the rows' scatter
    ridge: float  # and of the scatter of their likenesses to the landmarks
    sharpness: float  # makes costs of the distances, which overstate the evidence
    doubt: float = 0  # a class of this many rows is taken to be half as distinct as it seems


class Discriminant(NamedTuple):
    mean: np.ndarray
    axes: np.ndarray
    landmarks: np.ndarray
    weights: np.ndarray
    offsets: np.ndarray
    ideals: np.ndarray  # the cost of each class's own mean, which is below 0

    def costs(self, rows: np.ndarray) -> np.ndarray:
        """(rows, classes). A class as far from a row as the mean of all rows is costs 0."""
        points = _unit((rows - self.mean) @ self.axes)
        gains = _lifted(points, self.landmarks) @ self.weights
        return np.subtract(self.offsets, gains, out=gains)


class Tally(NamedTuple):
    """The sums that a discriminant is solved from. More rows can be added under the same axes."""

    recipe: Recipe
    mean: np.ndarray
    axes: np.ndarray
    landmarks: np.ndarray
    centre: np.ndarray
    means: np.ndarray
    sizes: np.ndarray
    within: np.ndarray

    @classmethod
    def of(cls, rows: np.ndarray, classes: np.ndarray, count: int, recipe: Recipe) -> "Tally":
        mean, means, sizes, within = _moments(rows, classes, count)
        white = whitening(within, recipe.shrink)
        variety = white.T @ ((means.T * sizes) @ means + _SKETCH * within) @ white
        axes = white @ np.linalg.eigh(variety)[1][:, -recipe.axes :]
        points = _unit((rows - mean) @ axes)
        # Rare classes get more than their share of the landmarks.
        luck = np.random.default_rng(0).exponential(np.sqrt(sizes[classes]))
        landmarks = points[np.argsort(luck)[: recipe.landmarks]].T.copy()
        lifted = _lifted(points, landmarks)
        return cls(recipe, mean, axes, landmarks, *_moments(lifted, classes, count))

    def renumbered(self, numbers: np.ndarray, count: int) -> "Tally":
        """Among `count` classes, of which its own have the `numbers`."""
        means, sizes = np.zeros((count, len(self.centre)), np.float32), np.zeros(count, np.float32)
        means[numbers], sizes[numbers] = self.means, self.sizes
        return self._replace(means=means, sizes=sizes)

    def plus(self, rows: np.ndarray, classes: np.ndarray) -> "Tally":
        if not len(rows):
            return self
        lifted = _lifted(_unit((rows - self.mean) @ self.axes), self.landmarks)
        centre, means, added, within = _moments(lifted, classes, len(self.sizes))
        shifts, sizes = means + (centre - self.centre) - self.means, self.sizes + added
        shares = added / np.maximum(sizes, 1)
        within += self.within + (shifts.T * (shares * self.sizes)) @ shifts
        means = self.means + shares[:, None] * shifts
        moved = sizes @ means / sizes.sum()
        return self._replace(
            centre=self.centre + moved, means=means - moved, sizes=sizes, within=within
        )

    def solved(self) -> Discriminant:
        recipe, sizes, within = self.recipe, self.sizes, self.within
        means = self.means * (sizes / (sizes + recipe.doubt + 1e-6))[:, None]
        white = whitening(within, recipe.ridge)
        variance = max(np.trace(within) / len(within) / sizes.sum(), 1e-6)
        weights = white @ (white.T @ means.T) * np.float32(recipe.sharpness / variance)
        ideals = -(means * weights.T).sum(axis=1) / 2
        offsets = self.centre @ weights - ideals
        return Discriminant(self.mean, self.axes, self.landmarks, weights, offsets, ideals)


def surprise(costs: np.ndarray) -> np.ndarray:
    """Minus the log of each class's chance."""
    costs = costs - costs.min(axis=1, keepdims=True)
    return costs + np.log(np.exp(-np.minimum(costs, 50)).sum(axis=1, keepdims=True))


def class_sums(rows: np.ndarray, classes: np.ndarray, count: int) -> np.ndarray:
    order, sizes = np.argsort(classes, kind="stable"), np.bincount(classes, minlength=count)
    return np.array([rows[members].sum(axis=0) for members in np.split(order, sizes.cumsum()[:-1])])


def _moments(rows: np.ndarray, classes: np.ndarray, count: int) -> tuple[np.ndarray, ...]:
    """The mean, each class's mean from there, its size, and the scatter within the classes."""
    mean, sizes = rows.mean(axis=0), np.bincount(classes, minlength=count).astype(np.float32)
    rows = rows - mean
    means = class_sums(rows, classes, count) / np.maximum(sizes, 1)[:, None]
    rows -= means[classes]
    return mean, means, sizes, rows.T @ rows


def _lifted(points: np.ndarray, landmarks: np.ndarray) -> np.ndarray:
    count = landmarks.shape[1]
    lifted = np.zeros((len(points), count + points.shape[1]), np.float32)
    np.matmul(points, landmarks, out=lifted[:, :count])
    np.maximum(lifted, np.zeros(lifted.shape[1], np.float32), out=lifted)  # a scalar is slower
    lifted[:, count:] = 2 * points
    return lifted


def _unit(rows: np.ndarray) -> np.ndarray:
    return rows / (np.linalg.norm(rows, axis=1, keepdims=True) + np.float32(1e-9))
