"""One-sided matching: a concept bends onto a drawing's ink, and pays only for what it lacks."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from inkgraph.finding.strokes import HALF, TANGENT_X, TANGENT_Y, X, Y
from inkgraph.kernels import borrowing_kernel
from inkgraph.lanes import WIDTH, load, spread, store

# Rows of a table of concept pieces, after their place and tangent.
SHARE, NEW_X, NEW_Y, MISSING, _PULL_X, _PULL_Y, _GRIP = range(4, 11)

# For each round, in box sizes: how far a piece looks for ink, and how far its pull is felt.
_ROUNDS = np.array([(0.16, 0.6), (0.11, 0.35), (0.08, 0.22), (0.06, 0)], np.float32)
_ASKEW = 3.0  # a piece at 35° to the ink is as good as missing
_STRAIN = 4.0  # the cost of a squared box size of bending


class Fits(NamedTuple):
    """Shape i has the columns `starts[i] : starts[i + 1]` of `table`, padded to whole lanes."""

    table: np.ndarray
    starts: np.ndarray

    @classmethod
    def of(cls, shapes: Sequence[np.ndarray], weights: Sequence[np.ndarray] = ()) -> "Fits":
        starts = np.cumsum([0, *(-(-len(shape) // WIDTH) * WIDTH for shape in shapes)])
        table = np.zeros((_GRIP + 1, starts[-1]), np.float32)
        for i, (shape, start) in enumerate(zip(shapes, starts, strict=False)):
            table[:SHARE, start : start + len(shape)] = shape[:, :HALF].T
            lengths = (shape[:, HALF] + 1e-3) * (weights[i] if weights else 1)
            table[SHARE, start : start + len(shape)] = lengths / lengths.sum()
        return cls(table, starts)

    def onto(self, ink: np.ndarray) -> tuple[np.ndarray, "Fits"]:
        """What each shape costs on these pieces, from 0 to about 1, and where its own went."""
        fits, costs = Fits(self.table.copy(), self.starts), np.empty(len(self.starts) - 1)
        _fit(*fits, np.ascontiguousarray(ink), _ROUNDS, costs)
        return costs, fits

    def columns(self, shape: int) -> np.ndarray:
        columns = self.table[:, self.starts[shape] : self.starts[shape + 1]]
        return columns[:, columns[SHARE] > 0]


@borrowing_kernel
def _fit(
    table: np.ndarray, starts: np.ndarray, ink: np.ndarray, rounds: np.ndarray, costs: np.ndarray
) -> None:
    for i in range(table.shape[1]):
        table[NEW_X, i], table[NEW_Y, i] = table[X, i], table[Y, i]
    for shape in range(len(costs)):
        first, last = starts[shape], starts[shape + 1]
        for r in range(len(rounds)):
            for c in range(first, last, WIDTH):
                _seek(table, c, ink, 1 / rounds[r, 0] ** 2)
            for c in range(first, last if rounds[r, 1] else first, WIDTH):
                _follow(table, c, first, last, 1 / rounds[r, 1] ** 2)
        cost = mean_x = mean_y = 0.0
        for i in range(first, last):
            x, y = table[NEW_X, i] - table[X, i], table[NEW_Y, i] - table[Y, i]
            cost += table[SHARE, i] * (table[MISSING, i] + _STRAIN * (x * x + y * y))
            mean_x, mean_y = mean_x + table[SHARE, i] * x, mean_y + table[SHARE, i] * y
        costs[shape] = cost - _STRAIN * (mean_x**2 + mean_y**2) if last > first else 1


@borrowing_kernel
def _seek(table: np.ndarray, c: int, ink: np.ndarray, sharpness: float) -> None:
    """How far each piece is from ink that runs its way, and the pull towards the nearest."""
    x, y = load(table, NEW_X, c), load(table, NEW_Y, c)
    along_x, along_y = load(table, TANGENT_X, c), load(table, TANGENT_Y, c)
    nearest, weights, pull_x, pull_y = spread(1), spread(1e-9), spread(0), spread(0)
    for j in range(len(ink)):
        tx, ty, half = ink[j, TANGENT_X], ink[j, TANGENT_Y], ink[j, HALF]
        dx, dy = ink[j, X] - x, ink[j, Y] - y
        slide = min(max(dx * tx + dy * ty, -half), half)
        dx, dy, sine = dx - slide * tx, dy - slide * ty, along_x * ty - along_y * tx
        far = (dx * dx + dy * dy) * sharpness + sine * sine * _ASKEW
        weight = max(1 - far * 0.5, 0)
        weight = weight * weight * (weight * weight)
        weight = weight * weight
        nearest, weights = min(nearest, far), weights + weight
        pull_x, pull_y = pull_x + weight * dx, pull_y + weight * dy
    grip = (1 - nearest) * load(table, SHARE, c)
    store(table, MISSING, c, nearest)
    store(table, _GRIP, c, grip)
    store(table, _PULL_X, c, pull_x * grip / weights)
    store(table, _PULL_Y, c, pull_y * grip / weights)


@borrowing_kernel
def _follow(table: np.ndarray, c: int, first: int, last: int, sharpness: float) -> None:
    """Move each piece by the mean pull on those around it."""
    x, y = load(table, X, c), load(table, Y, c)
    grip, pull_x, pull_y = spread(1e-3), spread(0), spread(0)
    for j in range(first, last):
        dx, dy = x - table[X, j], y - table[Y, j]
        weight = max(1 - (dx * dx + dy * dy) * sharpness * 0.25, 0)
        weight = weight * weight * (weight * weight)
        grip += weight * table[_GRIP, j]
        pull_x, pull_y = pull_x + weight * table[_PULL_X, j], pull_y + weight * table[_PULL_Y, j]
    store(table, NEW_X, c, load(table, NEW_X, c) + pull_x * 1.5 / grip)
    store(table, NEW_Y, c, load(table, NEW_Y, c) + pull_y * 1.5 / grip)
