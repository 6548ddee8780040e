"""The connected marks of a page, and the size of its writing."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from inkgraph.errors import ImageError
from inkgraph.ink.marks import bounds
from inkgraph.ink.morphology import reduce, square
from inkgraph.ink.page.paper import Darkness
from inkgraph.kernels import kernel

MAX_MARKS = 100_000
_EDGE = 0.4  # a stroke ends where it is this share of the darkest ink near it
_PALEST, _PALE = 0.2, 0.5  # of the page's usual ink
_BLURRED = 0.75  # of its usual sharpness
_CLEAR = 1.5  # times the darkest grain
_PINPRICK = 2  # pixels
_PEN = 2.4  # times area over outline: 2, and more because the outline is measured in steps
_BUSY = 1.6  # strokes that a mark's ink would make from its left to its right
_GIANTS = 4  # marks that count for no more than the next heaviest

# The columns of `_measure`'s table. A step is the rise in darkness into a mark's left or top.
_LEFT, _TOP, _RIGHT, _BOTTOM, _AREA, _SUM_X, _SUM_Y, _PEAK, _OUTLINE, _RISE, _STEPS = range(11)


@dataclass(frozen=True)
class PageMarks:
    """Connected areas of ink, with the measures that layout needs. Index 0 is the paper."""

    labels: np.ndarray  # the mark of each pixel
    boxes: np.ndarray  # (n, 4): left, top, right, bottom
    areas: np.ndarray
    centres: np.ndarray  # (n, 2): x and y
    peaks: np.ndarray  # the darkest pixel
    outlines: np.ndarray  # the length of the outline
    edges: np.ndarray  # the mean step in darkness across the outline

    @classmethod
    def measured(cls, labels: np.ndarray, count: int, dark: np.ndarray) -> "PageMarks":
        if count > MAX_MARKS:
            raise ImageError(f"the page is over the limit of {MAX_MARKS:,} separate marks")
        table = np.zeros((count, _STEPS + 1), np.int64)
        _measure(labels, dark, table)
        areas = table[:, _AREA]
        return cls(
            labels,
            boxes=table[:, :_AREA],
            areas=areas,
            centres=table[:, [_SUM_X, _SUM_Y]] / np.maximum(areas, 1)[:, None],
            peaks=table[:, _PEAK],
            outlines=table[:, _OUTLINE],
            edges=table[:, _RISE] / np.maximum(table[:, _STEPS], 1),
        )

    @cached_property
    def widths(self) -> np.ndarray:
        return self.boxes[:, 2] - self.boxes[:, 0]

    @cached_property
    def heights(self) -> np.ndarray:
        return self.boxes[:, 3] - self.boxes[:, 1]

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.maximum(self.widths, self.heights)

    @cached_property
    def pens(self) -> np.ndarray:
        """The mean width of each mark's strokes."""
        return _PEN * self.areas / np.maximum(self.outlines, 1)

    @cached_property
    def sharpness(self) -> np.ndarray:
        """The share of its darkness that each mark reaches in one step from the paper."""
        return self.edges / np.maximum(self.peaks, 1)

    def extents(self, groups: list[list[int]]) -> np.ndarray:
        """(n, 2): the width and height of each group of marks."""
        boxes = np.array([bounds(self.boxes[group]) for group in groups])
        return boxes[:, 2:] - boxes[:, :2]

    def pixels_of(self, mark: int) -> tuple[np.ndarray, np.ndarray]:
        """The x and the y of each of its pixels."""
        left, top, right, bottom = self.boxes[mark]
        y, x = np.nonzero(self.labels[top:bottom, left:right] == mark)
        return x + left, y + top

    def with_pieces(self, pieces: list[tuple[int, np.ndarray, np.ndarray]]) -> "PageMarks":
        """These marks, and after them a new one for each (mark, x, y) that is cut from one."""
        labels, whole = self.labels.copy(), [mark for mark, _, _ in pieces]
        for number, (_, x, y) in enumerate(pieces, len(self.areas)):
            labels[y, x] = number
        areas = np.array([len(x) for _, x, _ in pieces])
        return PageMarks(
            labels,
            np.r_[self.boxes, [(x.min(), y.min(), x.max() + 1, y.max() + 1) for _, x, y in pieces]],
            np.r_[self.areas * ~np.isin(np.arange(len(self.areas)), whole), areas],
            np.r_[self.centres, [(x.mean(), y.mean()) for _, x, y in pieces]],
            np.r_[self.peaks, self.peaks[whole]],
            np.r_[self.outlines, self.outlines[whole] * areas / self.areas[whole]],
            np.r_[self.edges, self.edges[whole]],
        )

    def firm(self, least: int) -> np.ndarray:
        """Which marks are ink, and not grain, or a stain or show-through: pale and blurred."""
        clear = (self.peaks > _CLEAR * least) & (self.areas > _PINPRICK)
        if not clear.any():
            return clear
        blurred = self.sharpness < _BLURRED * self.typical(self.sharpness, clear)
        palest = np.where(blurred, _PALE, _PALEST) * self.typical(self.peaks, clear)
        return clear & (self.peaks > palest)

    def pale(self, among: np.ndarray, weights: np.ndarray | float = 1) -> np.ndarray:
        return self.peaks * weights < _PALE * self.typical(self.peaks, among)

    def typical(self, values: np.ndarray, among: np.ndarray) -> float:
        """The value for the mark that the median drop of ink is in. No few marks dominate."""
        ink = (self.areas * self.peaks)[among]
        most = np.sort(ink)[-1 - min(_GIANTS, len(ink) // 4)]
        return weighted_median(values[among], np.minimum(ink, most))

    def size(self, among: np.ndarray) -> float:
        """The size of a typical symbol. A broad and busy mark is several, so its height counts."""
        busy = self.areas > _BUSY * self.pens * self.widths
        return self.typical(np.where(busy, self.heights, self.lengths), among)


def find_marks(dark: Darkness, reach: int) -> PageMarks:
    """Strokes are told from paper by the ink within `reach`, so pale ones hold beside black."""
    count, labels = cv2.connectedComponents(_stroke_mask(dark, reach))
    return PageMarks.measured(labels, count, dark.image)


def _stroke_mask(dark: Darkness, reach: int) -> np.ndarray:
    step = max(1, reach // 2)
    darkest = cv2.dilate(dark.image, square(step))[step // 2 :: step, step // 2 :: step]
    near = cv2.dilate(darkest if darkest.size else reduce(dark.image, step), square(3))
    edge = np.maximum(near * _EDGE, dark.least).astype(np.uint8)
    return cv2.compare(dark.image, cv2.resize(edge, dark.image.shape[::-1]), cv2.CMP_GT)


def weighted_median(values: np.ndarray, weights: np.ndarray) -> float:
    order = values.argsort()
    total = weights[order].cumsum()
    return float(values[order[total.searchsorted(total[-1] / 2)]])


@kernel
def _measure(labels: np.ndarray, dark: np.ndarray, table: np.ndarray) -> None:
    height, width = labels.shape
    for y in range(height):
        x = 0
        while x < width:
            mark, start = labels[y, x], x
            x += 1
            if mark == 0:
                continue
            while x < width and labels[y, x] == mark:
                x += 1
            row = table[mark]
            if row[_AREA] == 0:
                row[_LEFT], row[_TOP] = start, y
            row[_LEFT], row[_RIGHT] = min(row[_LEFT], start), max(row[_RIGHT], x)
            row[_BOTTOM] = y + 1
            row[_AREA] += x - start
            row[_SUM_X] += (x - start) * (x + start - 1) // 2
            row[_SUM_Y] += (x - start) * y
            peak, tops = row[_PEAK], 0
            for inside in range(start, x):
                peak = max(peak, dark[y, inside])
                if y == 0 or labels[y - 1, inside] != mark:
                    tops += 1
                    row[_RISE] += int(dark[y, inside]) - int(dark[max(y - 1, 0), inside])
                    row[_STEPS] += y > 0
            row[_PEAK] = peak
            row[_RISE] += int(dark[y, start]) - int(dark[y, max(start - 1, 0)])
            row[_STEPS] += start > 0
            row[_OUTLINE] += 2 + 2 * tops  # there are as many bottoms as tops
