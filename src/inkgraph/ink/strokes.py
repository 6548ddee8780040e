"""Pen strokes, and the ink that they leave."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from inkgraph.errors import ImageError
from inkgraph.formats.limits import check_stroke_limits
from inkgraph.kernels import kernel

THINNEST = 5  # an array with a shorter side may be points, not pixels
_PICTURE_SIDE = 8  # this many strokes, each of this many points, are a colour image
_MOST_VALUES = 8  # of one point; a longer row is the xs of [xs, ys]
_SPAN = 96  # pixels that the longer side of a drawing takes up
_PEN_RADIUS = 1.75
_MARGIN = 4


class Strokes:
    """A drawing as pen strokes: a list of strokes, each a list of (x, y) points, y downwards.

    Any unit will do. A stroke of one point is a dot, and values after x and y (time, pressure)
    are ignored. Neither the order of the strokes nor their direction changes the ink.

    >>> len(Strokes([[(0, 0), (9, 9)], [(9, 0), (0, 9)]]))
    2
    """

    def __init__(self, strokes: Iterable[ArrayLike]) -> None:
        try:
            lines = [np.array(stroke, float) for stroke in strokes]
        except (TypeError, ValueError, OverflowError):
            raise ImageError("each stroke must be a list of (x, y) points") from None
        lines = [line for line in lines if line.size]
        if not lines:
            raise ImageError("the drawing is blank: it has no strokes")
        if any(line.ndim != 2 or not 2 <= line.shape[1] <= _MOST_VALUES for line in lines):
            raise ImageError("each stroke must be a list of (x, y) points")
        check_stroke_limits(len(lines), sum(map(len, lines)))
        self._lines = tuple(line[:, :2] for line in lines)
        if not np.abs(np.concatenate(self._lines)).max() < 1e150:
            raise ImageError("the strokes include NaN or infinity")

    def __iter__(self) -> Iterator[np.ndarray]:
        return iter(self._lines)

    def __len__(self) -> int:
        return len(self._lines)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Strokes) and self.tolist() == other.tolist()

    def __repr__(self) -> str:
        return f"Strokes({self.tolist()})"

    def tolist(self) -> list[list[list[float]]]:
        """Plain lists, as `Strokes` takes them."""
        return [line.tolist() for line in self._lines]

    def draw(self) -> np.ndarray:
        """The strokes as 2-D uint8, bright ink on zero."""
        ends = np.concatenate([_segments(line) for line in self._lines])
        ends -= ends.min(axis=(0, 1))
        ends = ends / (ends.max() or 1) * _SPAN + _MARGIN
        # Always draw from the same end, so that rounding cannot depend on the pen's direction.
        step = ends[:, 1] - ends[:, 0]
        backwards = (step[:, 0] < 0) | ((step[:, 0] == 0) & (step[:, 1] < 0))
        ends[backwards] = ends[backwards, ::-1]
        width, height = np.rint(ends.max(axis=(0, 1))).astype(int) + _MARGIN + 1
        ink = np.zeros((height, width), np.uint8)
        _draw_segments(ink, np.ascontiguousarray(ends).reshape(-1, 4), _PEN_RADIUS)
        return ink


def strokes_in(value: Any) -> Strokes | None:
    """`value` as Strokes if it is one stroke or several, each as points or as [xs, ys].

    None if it may only be pixels. Raises ImageError if it can be read in two ways.
    """
    lines = _tables_in(value)
    rows, widths = {len(line) for line in lines}, {line.shape[1] for line in lines}
    ragged = len(rows) > 1
    as_points = len(widths) == 1 and min(widths) >= 2 and (ragged or min(widths) < THINNEST)
    as_columns = rows in ({2}, {3})
    is_array = isinstance(value, np.ndarray)
    if widths == {2} and not is_array:
        return Strokes(lines)
    if not (as_points or as_columns) or (len(widths) == 1 and not ragged and _is_picture(lines)):
        return None
    if widths == {2} and lines[0].dtype != np.uint8:
        return Strokes(lines)
    if is_array or (as_points and as_columns):
        raise ImageError(
            "cannot tell whether these numbers are points, [xs, ys] or pixels. Wrap pen strokes, "
            "as in Strokes([[(x, y), ...], ...]), or pass pixels as a PIL image"
        )
    return Strokes(lines if as_points else [line[:2].T for line in lines])


def _tables_in(value: Any) -> list[np.ndarray]:
    """`value` as 2-D arrays of numbers, one for each stroke if it has any. Otherwise none."""
    if isinstance(value, np.ndarray):
        thin = value.ndim in (2, 3) and min(value.shape[:2]) < _PICTURE_SIDE
        return _tables_in(list(value)) if thin else []
    if not isinstance(value, list | tuple):
        return []
    try:
        parts = [np.asarray(part) for part in value if len(part)]
        tables = [np.array(parts)] if parts and parts[0].ndim == 1 else parts
    except (TypeError, ValueError, RuntimeError):
        return []
    return tables if all(t.ndim == 2 and t.dtype.kind in "uif" for t in tables) else []


def _is_picture(tables: list[np.ndarray]) -> bool:
    """Whether tables of one shape are the rows of a colour image, or a very thin image."""
    height, width = tables[0].shape
    if min(len(tables), height) >= _PICTURE_SIDE:
        return True
    return width != 2 and (tables[0].dtype == np.uint8 or len(np.unique(tables)) <= 2)


def _segments(line: np.ndarray) -> np.ndarray:
    """(n, 2, 2): the two ends of each straight step. A dot is a step of no length."""
    return np.stack([line[:-1], line[1:]] if len(line) > 1 else [line, line], axis=1)


@kernel
def _draw_segments(ink: np.ndarray, segments: np.ndarray, radius: float) -> None:
    """Shade each pixel by its distance from the nearest segment."""
    reach = radius + 1
    for i in range(len(segments)):
        x0, y0, x1, y1 = segments[i, 0], segments[i, 1], segments[i, 2], segments[i, 3]
        dx, dy = x1 - x0, y1 - y0
        length_squared = dx * dx + dy * dy + 1e-12
        for y in range(int(min(y0, y1) - reach), int(max(y0, y1) + reach) + 1):
            for x in range(int(x0 - reach), int(x1 + reach) + 1):
                along = min(1.0, max(0.0, ((x - x0) * dx + (y - y0) * dy) / length_squared))
                distance = np.sqrt((x - x0 - along * dx) ** 2 + (y - y0 - along * dy) ** 2)
                level = 255 * min(1.0, radius + 0.5 - distance)
                if level > ink[y, x]:
                    ink[y, x] = int(level)
