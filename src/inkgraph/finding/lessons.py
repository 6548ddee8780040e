"""The examples where they stand in their drawings, and the copies that are learned from."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from inkgraph.finding.boxes import TURNS, moved, overlaps, sizes_of, turned
from inkgraph.finding.cells import Grid
from inkgraph.finding.sheet import Sheet

WIDE = 1.35  # a class with this much width to its height may hold writing, and be drawn longer


class Places(NamedTuple):
    """Boxes, each on one of some sheets and taken for a class."""

    sheets: Sequence[Sheet]
    on: np.ndarray
    boxes: np.ndarray
    classes: np.ndarray

    def take(self, rows: np.ndarray) -> "Places":
        return Places(self.sheets, self.on[rows], self.boxes[rows], self.classes[rows])

    def then(self, other: "Places") -> "Places":
        other = other._replace(on=other.on + len(self.sheets))
        columns = map(np.concatenate, zip(self[1:], other[1:], strict=True))
        return Places([*self.sheets, *other.sheets], *columns)

    def repeated(self, times: int) -> "Places":
        return self.take(np.arange(len(self.on)).repeat(times))

    def moved(self, moves: np.ndarray) -> "Places":
        return self._replace(boxes=moved(self.boxes, moves))

    def patches(self, grid: Grid) -> np.ndarray:
        patches = np.empty((len(self.on), grid.side, grid.side), np.float32)
        for i in np.unique(self.on).tolist():
            patches[self.on == i] = grid.patches(self.sheets[i], self.boxes[self.on == i])
        return patches


def jitters(count: int, shift: float, stretch: float, rng: np.random.Generator) -> np.ndarray:
    return rng.normal(0, (shift, shift, stretch, stretch), (count, 4))


def background(examples: Places, count: int, rng: np.random.Generator) -> Places:
    """Boxes of about the examples' sizes, each with some ink of their drawings but no example."""
    on = np.sort(rng.integers(len(examples.sheets), size=count))
    centres = np.empty((count, 2))
    for i, sheet in enumerate(examples.sheets):
        inked = np.flatnonzero(sheet.ink[::2, ::2] > 0)
        chosen = rng.choice(inked if len(inked) else 1, np.count_nonzero(on == i))
        centres[on == i] = 2 * np.c_[np.divmod(chosen, -(-sheet.ink.shape[1] // 2))][:, ::-1]
    like = rng.integers(len(examples.on), size=count)
    halves = sizes_of(examples.boxes[like]) / 2
    places = Places(
        examples.sheets, on, np.c_[centres - halves, centres + halves], examples.classes[like]
    )
    places = places.moved(jitters(count, 0.25, 0.25, rng))
    on_one = (overlaps(places.boxes[:, None], examples.boxes) > 0.4) & (on[:, None] == examples.on)
    return places.take(~on_one.any(axis=1))


def likenesses(examples: Places, grid: Grid, mean: np.ndarray, white: np.ndarray) -> np.ndarray:
    """(turns, examples, examples): the cosine of each example, turned, with each as it is."""
    patches = examples.patches(grid)
    rows = np.array([(grid.rows(turned(patches, t)) - mean) @ white for t in range(TURNS)])
    rows /= np.linalg.norm(rows, axis=2, keepdims=True) + 1e-9
    return rows @ rows[0].T


def compact(values: np.ndarray) -> np.ndarray:
    """Rounded so that a model file packs them into half the room."""
    return values.astype(np.float16).astype(np.float32)
