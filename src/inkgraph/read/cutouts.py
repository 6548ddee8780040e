"""Lifting a symbol's own ink out of its line."""

from typing import NamedTuple

import numpy as np

from inkgraph.ink.clean import Inks
from inkgraph.ink.marks import Marks
from inkgraph.kernels import kernel
from inkgraph.match.scan import strip

FAINT = 80  # of 255: paler ink joins nothing
BORDER = 2
WHOLLY = 0.6  # a mark with this share of its ink in a span belongs to it,
OVERHANG = 0.35  # unless it reaches this many letter sizes into a neighbour
POKING = 0.25  # one with less, both of itself and of the span's ink, only pokes in


class Cutouts(NamedTuple):
    inks: Inks  # upright, with a border
    boxes: np.ndarray  # (n, 4), in the line as it runs across


class Pieces(NamedTuple):
    """Cutout `owners[i]` takes what mark `marks[i]` has from `lefts[i]` to `rights[i]`."""

    owners: np.ndarray
    marks: np.ndarray
    lefts: np.ndarray
    rights: np.ndarray


class Spans:
    """A line's ink, to be cut by spans of its strip, whose columns are `step` pixels wide."""

    def __init__(self, ink: np.ndarray, step: float, column: bool) -> None:
        self.ink, self.step, self.column, self.marks = ink, step, column, Marks.of(ink > FAINT)

    def in_pixels(self, columns: np.ndarray) -> np.ndarray:
        return (columns - strip.MARGIN) * self.step

    def sizes(self, boxes: np.ndarray) -> list[float]:
        """As `Drawing.size`."""
        sides = (boxes[:, 2:] - boxes[:, :2]).max(axis=1)
        return (sides / (self.step * strip.TYPICAL_SIZE)).round(3).tolist()

    def cut_out(self, starts: np.ndarray, stops: np.ndarray) -> Cutouts:
        """Marks that lie mostly in a span are taken whole, and those that run through are cut."""
        lefts, rights = (np.rint(self.in_pixels(each)).astype(np.int64) for each in (starts, stops))
        owners, taken, inside = _overlaps(self.marks.labels, self.marks.boxes, lefts, rights)
        shares = inside / self.marks.areas[taken]
        kept = (shares > POKING) | (inside > POKING * np.bincount(owners, inside)[owners])
        boxes, length = self.marks.boxes[taken], self.ink.shape[1]
        overhangs = np.maximum(lefts[owners] - boxes[:, 0], boxes[:, 2] - rights[owners])
        whole = (shares > WHOLLY) & (overhangs < OVERHANG * strip.TYPICAL_SIZE * self.step)
        ends = np.where(whole, 0, lefts[owners]), np.where(whole, length, rights[owners])
        pieces = Pieces(*(each[kept] for each in (owners, taken, *ends)))
        return cut_out(self.ink, self.marks, pieces, len(starts), self.column)


def cut_out(ink: np.ndarray, marks: Marks, pieces: Pieces, count: int, column: bool) -> Cutouts:
    """A cutout that takes no ink has an empty box."""
    windows = marks.boxes[pieces.marks]
    windows[:, 0] = np.maximum(windows[:, 0], pieces.lefts)
    windows[:, 2] = np.minimum(windows[:, 2], pieces.rights)
    boxes = _boxes(marks.labels, pieces.owners, pieces.marks, windows, count)
    extents = boxes[:, 2:] - boxes[:, :2] + 2 * BORDER
    sizes = extents.prod(axis=1)
    shapes = np.ascontiguousarray(extents if column else extents[:, ::-1])
    inks = Inks(np.zeros(sizes.sum(), np.uint8), sizes.cumsum() - sizes, shapes)
    _copy(ink, marks.labels, pieces.owners, pieces.marks, windows, boxes, column, inks)
    return Cutouts(inks, boxes)


@kernel
def _overlaps(
    labels: np.ndarray, boxes: np.ndarray, lefts: np.ndarray, rights: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each span and mark that share ink, and how much."""
    found, counts = [(0, 0, 0)], np.zeros(len(boxes), np.int64)
    for span in range(len(lefts)):
        window = labels[:, max(lefts[span], 0) : max(rights[span], 0)]
        for row in window:
            for mark in row:
                if mark:
                    counts[mark] += 1
        for row in window:
            for mark in row:
                if mark and counts[mark]:
                    found.append((span, mark + 0, int(counts[mark])))
                    counts[mark] = 0
    table = np.array(found)[1:]
    return table[:, 0].copy(), table[:, 1].copy(), table[:, 2].copy()


@kernel
def _boxes(
    labels: np.ndarray, owners: np.ndarray, marks: np.ndarray, windows: np.ndarray, count: int
) -> np.ndarray:
    boxes = np.zeros((count, 4), np.int64)
    for i in range(len(owners)):
        box = boxes[owners[i]]
        left, top, right, bottom = windows[i, 2], windows[i, 3], 0, 0
        for y in range(windows[i, 1], windows[i, 3]):
            for x in range(windows[i, 0], windows[i, 2]):
                if labels[np.uint64(y), np.uint64(x)] == marks[i]:
                    left, top, right, bottom = min(left, x), min(top, y), max(right, x + 1), y + 1
        if right and box[2]:
            left, top = min(left, box[0]), min(top, box[1])
            right, bottom = max(right, box[2]), max(bottom, box[3])
        if right:
            box[0], box[1], box[2], box[3] = left, top, right, bottom
    return boxes


@kernel
def _copy(
    ink: np.ndarray,
    labels: np.ndarray,
    owners: np.ndarray,
    marks: np.ndarray,
    windows: np.ndarray,
    boxes: np.ndarray,
    column: bool,
    out: Inks,
) -> None:
    for i in range(len(owners)):
        owner = owners[i]
        down, across = (1, out.shapes[owner, 1]) if column else (out.shapes[owner, 1], 1)
        origin = out.starts[owner] + (BORDER - boxes[owner, 1]) * down
        origin += (BORDER - boxes[owner, 0]) * across
        for y in range(windows[i, 1], windows[i, 3]):
            for x in range(windows[i, 0], windows[i, 2]):
                if labels[np.uint64(y), np.uint64(x)] == marks[i]:
                    at = np.uint64(origin + y * down + x * across)
                    out.pixels[at] = ink[np.uint64(y), np.uint64(x)]
