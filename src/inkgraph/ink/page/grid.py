"""A coarse picture of where the marks are, on which spacing and layout are judged."""

import cv2
import numpy as np

from inkgraph.ink.page.writing import Writing

CELLS = 4  # to a symbol size
TALLEST = 3  # symbol sizes, as are the next three. A taller mark says nothing of the spacing
_NARROWEST_GUTTER = 1
_SHORTEST_RUN = 4  # of running text
_LOOSEST = 0.75  # the usual space in prose
_GUTTER = 2.5  # spaces
_WIDER = 0.4  # the share of gaps that are wider than the usual space
_PAGEFUL, _RUNNING = 100, 0.6  # prose has this many marks, and this share of them in running text
_RAGGED = 10  # a margin has less than one part in this of the most text that is at any x


class Grid:
    """The marks of some writing, in cells.

    Attributes
    ----------
    space, gutter
        The usual gap between neighbours in a row, and the least gap that may part two columns.
    text
        The cells of running text.
    is_prose
        Whether the page is mostly that, and so has margins.
    """

    def __init__(self, writing: Writing) -> None:
        marks, cell = writing.marks, writing.size / CELLS
        corners = np.floor(marks.boxes[:, :2] / cell), np.ceil(marks.boxes[:, 2:] / cell)
        self.boxes, self.centres = np.hstack(corners).astype(int), marks.centres / cell
        self.body = writing.weighty & (marks.heights < TALLEST * writing.size)
        covered = self.covered(self.body)
        self.space = _usual_space(covered, self.boxes[self.body])
        self.gutter = round(max(_NARROWEST_GUTTER * CELLS, _GUTTER * self.space))
        self.text = self.running_text(covered)
        dense = self.body.sum() > _PAGEFUL and self.space < _LOOSEST * CELLS
        self.is_prose = bool(dense and self.text[covered > 0].mean() > _RUNNING)

    def covered(self, chosen: np.ndarray) -> np.ndarray:
        """The cells within the boxes of the `chosen` marks."""
        width, height = self.boxes[:, 2:].max(axis=0)
        cells = np.zeros((height, width), np.uint8)
        for left, top, right, bottom in self.boxes[chosen].tolist():
            cells[top:bottom, left:right] = 1
        return cells

    def under_marks(self, cells: np.ndarray) -> np.ndarray:
        """The value of `cells` at the centre of each mark."""
        x, y = self.centres.astype(int).T
        return cells[y, x]

    def running_text(self, covered: np.ndarray) -> np.ndarray:
        """Long stretches of writing that have no gap as wide as a gutter."""
        padded = np.pad(covered, ((0, 0), (self.gutter, self.gutter)))
        gap, run = (np.ones((1, n | 1), np.uint8) for n in (self.gutter, _SHORTEST_RUN * CELLS))
        joined = cv2.morphologyEx(padded, cv2.MORPH_CLOSE, gap)
        return cv2.morphologyEx(joined, cv2.MORPH_OPEN, run)[:, self.gutter : -self.gutter]

    def beside_the_text(self) -> np.ndarray:
        """For each mark, whether it is in the left or right margin of prose."""
        if not self.is_prose:
            return np.zeros(len(self.boxes), bool)
        depths = self.text.sum(axis=0)
        first, last = np.flatnonzero(depths > depths.max() / _RAGGED)[[0, -1]]
        return (self.boxes[:, 2] < first - self.gutter) | (self.boxes[:, 0] > last + self.gutter)


def grown(cells: np.ndarray, height: int, width: int) -> np.ndarray:
    return cv2.dilate(cells, np.ones((height, width), np.uint8))


def _usual_space(covered: np.ndarray, boxes: np.ndarray) -> float:
    """Neighbours that abut leave no gap to be seen, but count as 0."""
    rows, columns = covered.nonzero()
    gaps = np.diff(columns)[np.diff(rows) == 0] - 1
    pairs = (boxes[:, 3] - boxes[:, 1]).sum() - covered.any(axis=1).sum()
    return float(np.sort(gaps)[-1 - int(_WIDER * pairs)]) if 0 < pairs < len(gaps) else 0.0
