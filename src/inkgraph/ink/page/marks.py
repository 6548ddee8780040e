"""The connected marks of a page, and the size of its writing."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from inkgraph.errors import ImageError
from inkgraph.ink.morphology import reduce
from inkgraph.ink.page.paper import Darkness
from inkgraph.kernels import kernel

MAX_MARKS = 100_000
_EDGE = 0.4  # a stroke ends where it is this share of the darkest ink near it
_PALEST, _PALE = 0.2, 0.5  # of the page's usual ink
_BLURRED = 0.75  # of its usual sharpness


@dataclass(frozen=True)
class Marks:
    """Connected areas of ink. Index 0 is the paper."""

    labels: np.ndarray  # the mark of each pixel
    boxes: np.ndarray  # (n, 4): left, top, right, bottom
    areas: np.ndarray
    centres: np.ndarray  # (n, 2): x and y
    peaks: np.ndarray  # the darkest pixel
    outlines: np.ndarray  # the length of the outline
    edges: np.ndarray  # the mean step in darkness across the outline

    @classmethod
    def measured(cls, labels: np.ndarray, count: int, dark: np.ndarray) -> "Marks":
        if count > MAX_MARKS:
            raise ImageError(f"the page is over the limit of {MAX_MARKS:,} separate marks")
        table = np.zeros((count, 11), np.int64)
        _measure(labels, dark, table)
        centres = table[:, 5:7] / np.maximum(table[:, 4:5], 1)
        return cls(
            labels,
            table[:, :4],
            table[:, 4],
            centres,
            table[:, 7],
            table[:, 8],
            table[:, 9] / np.maximum(table[:, 10], 1),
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
        return 2.4 * self.areas / np.maximum(self.outlines, 1)

    def pixels_of(self, mark: int) -> tuple[np.ndarray, np.ndarray]:
        """The x and the y of each of its pixels."""
        left, top, right, bottom = self.boxes[mark]
        y, x = np.nonzero(self.labels[top:bottom, left:right] == mark)
        return x + left, y + top

    def with_pieces(self, pieces: list[tuple[int, np.ndarray, np.ndarray]]) -> "Marks":
        """These marks, and after them a new one for each (mark, x, y) that is cut from one."""
        labels, whole = self.labels.copy(), [mark for mark, _, _ in pieces]
        for number, (_, x, y) in enumerate(pieces, len(self.areas)):
            labels[y, x] = number
        areas = np.array([len(x) for _, x, _ in pieces])
        return Marks(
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
        clear = (self.peaks > 1.5 * least) & (self.areas > 2)
        if not clear.any():
            return clear
        sharpness = self.edges / np.maximum(self.peaks, 1)
        blurred = sharpness < _BLURRED * self.typical(sharpness, clear)
        return clear & (
            self.peaks > np.where(blurred, _PALE, _PALEST) * self.typical(self.peaks, clear)
        )

    def pale(self, among: np.ndarray, weights: np.ndarray | float = 1) -> np.ndarray:
        return self.peaks * weights < _PALE * self.typical(self.peaks, among)

    def typical(self, values: np.ndarray, among: np.ndarray) -> float:
        """The value for the mark that the median drop of ink is in. No few marks dominate."""
        ink = (self.areas * self.peaks)[among]
        return weighted_median(
            values[among], np.minimum(ink, np.sort(ink)[-1 - min(4, len(ink) // 4)])
        )

    def size(self, among: np.ndarray) -> float:
        """The size of a typical symbol. A broad and busy mark is several, so its height counts."""
        busy = self.areas > 1.6 * self.pens * self.widths
        return self.typical(np.where(busy, self.heights, self.lengths), among)


def find_marks(dark: Darkness, reach: int) -> Marks:
    """Strokes are told from paper by the ink within `reach`, so pale ones hold beside black."""
    count, labels = cv2.connectedComponents(stroke_mask(dark, reach))
    return Marks.measured(labels, count, dark.image)


def stroke_mask(dark: Darkness, reach: int) -> np.ndarray:
    step = max(1, reach // 2)
    darkest = cv2.dilate(dark.image, np.ones((step, step), np.uint8))[
        step // 2 :: step, step // 2 :: step
    ]
    near = cv2.dilate(
        darkest if darkest.size else reduce(dark.image, step), np.ones((3, 3), np.uint8)
    )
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
            if row[4] == 0:
                row[0], row[1] = start, y
            row[0], row[2], row[3] = min(row[0], start), max(row[2], x), y + 1
            row[4] += x - start
            row[5] += (x - start) * (x + start - 1) // 2
            row[6] += (x - start) * y
            peak, tops = row[7], 0
            for inside in range(start, x):
                peak = max(peak, dark[y, inside])
                if y == 0 or labels[y - 1, inside] != mark:
                    tops += 1
                    row[9] += int(dark[y, inside]) - int(dark[max(y - 1, 0), inside])
                    row[10] += y > 0
            row[7] = peak
            row[9] += int(dark[y, start]) - int(dark[y, max(start - 1, 0)])
            row[10] += start > 0
            row[8] += 2 + 2 * tops
