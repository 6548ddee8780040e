"""One line of writing, unrolled, and the way back from it to the page."""

from dataclasses import dataclass, field

import cv2
import numpy as np
from numpy.typing import ArrayLike

from inkgraph.ink.page.marks import weighted_median
from inkgraph.ink.page.spines import Spine
from inkgraph.ink.page.view import corners_of, mapped
from inkgraph.ink.page.writing import SYMBOL_INK, Writing

_MARGIN = 0.15  # symbol sizes of paper around the ink
_STRAIGHT = 0.08  # symbol sizes: a line that strays less from level is not resampled


@dataclass(frozen=True, eq=False)
class Line:
    """A row or a column of writing.

    Attributes
    ----------
    ink
        Its darkness as 2-D uint8, bright on zero and straightened. Symbols stand upright in it.
    size
        The size of a typical mark, in pixels of `ink`.
    region
        The block or column of the page that it is in, from 1.
    """

    ink: np.ndarray = field(repr=False)
    size: float
    region: int
    _top: np.ndarray = field(repr=False)  # (n, 2): the curve of its upper edge in the writing
    _base: float = field(repr=False)  # from that edge to the baseline
    _matrix: np.ndarray = field(repr=False)
    _column: bool = field(repr=False)

    def to_page(self, points: ArrayLike) -> np.ndarray:
        """(..., 2) points (x, y) of `ink` in the user's image. (0, 0) is a pixel's top left."""
        given = np.asarray(points, float)
        along, across = np.moveaxis(given[..., ::-1] if self._column else given, -1, 0)
        x = along + self._top[0, 0]
        level = np.stack([x, across + np.interp(x, *self._top.T)], axis=-1)
        return mapped(self._matrix, level - 0.5) + 0.5

    def from_page(self, points: ArrayLike) -> np.ndarray:
        """The inverse of `to_page`."""
        level = mapped(np.linalg.inv(self._matrix), np.asarray(points, float) - 0.5) + 0.5
        x, y = np.moveaxis(level, -1, 0)
        found = np.stack([x - self._top[0, 0], y - np.interp(x, *self._top.T)], axis=-1)
        return found[..., ::-1] if self._column else found

    def box_of(self, box: ArrayLike) -> tuple[int, int, int, int]:
        """The box in the user's image around (left, top, right, bottom) of `ink`."""
        corners = self.to_page(corners_of(box))
        left, top, right, bottom = np.rint([*corners.min(axis=0), *corners.max(axis=0)]).tolist()
        return int(left), int(top), int(right), int(bottom)

    @property
    def baseline(self) -> np.ndarray:
        """(n, 2) points of the page that the symbols stand on, or the middle of a column."""
        return self._along(self.ink.shape[1] / 2 if self._column else self._base)

    @property
    def outline(self) -> np.ndarray:
        """(n, 2) points of the page around the line."""
        return np.vstack([self._along(0), self._along(self.ink.shape[self._column])[::-1]])

    def _along(self, across: float) -> np.ndarray:
        curve = cv2.approxPolyDP(self._top.astype(np.float32), 0.5, False)[:, 0, 0]
        points = np.c_[curve - self._top[0, 0], np.full(len(curve), across)]
        return self.to_page(points[:, ::-1] if self._column else points)


def unrolled(writing: Writing, spine: Spine, own: np.ndarray, region: int, column: bool) -> Line:
    """The line of the marks `own`. Other firm marks are left out, and all fainter ink stays."""
    marks, size = writing.marks, max(writing.size, spine.height)
    margin = 1 + round(_MARGIN * size)
    boxes = marks.boxes[own]
    left, right = int(boxes[:, 0].min()) - margin, int(boxes[:, 2].max()) + margin
    xs = np.linspace(left, right, len(spine.xs))
    ys = spine.at(xs)
    if straight := np.ptp(ys) < _STRAIGHT * size:
        ys = np.full_like(ys, round(ys.mean()))
    levels = np.interp(boxes[:, ::2], xs, ys)
    above = int(np.ceil((levels.max(axis=1) - boxes[:, 1]).max())) + margin
    below = int(np.ceil((boxes[:, 3] - levels.min(axis=1)).max())) + margin
    top, bottom = int(ys.min()) - above, int(ys.max()) + below + (not straight)
    ink = writing.ink_of(own, (left, top, right, bottom), with_faint=True)
    if not straight:
        shifts = np.interp(np.arange(left, right) + 0.5, xs, ys) - above - top
        x, y = (np.arange(length, dtype=np.float32) for length in (right - left, above + below))
        sources = np.tile(x, (len(y), 1)), y[:, None] + shifts.astype(np.float32)
        ink = cv2.remap(ink, *sources, cv2.INTER_LINEAR)
    weights = np.minimum(marks.areas[own], SYMBOL_INK * size**2)
    base = above + weighted_median(boxes[:, 3] - levels.mean(axis=1), weights)
    ink = cv2.transpose(ink) if column else ink
    return Line(ink, size, region, np.c_[xs, ys - above], base, writing.to_page, column)
