"""A page of writing: its lines, and the symbols that spacing alone finds in them."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, cast, get_args

import cv2
import numpy as np
from numpy.typing import ArrayLike

from inkgraph.errors import ImageError, InkgraphError
from inkgraph.formats.images import naming, read_frames
from inkgraph.ink.drawing import Drawing, Source, grey_of, name_of, working_pixels
from inkgraph.ink.marks import bounds
from inkgraph.ink.page.given import given_rows, ink_outside
from inkgraph.ink.page.layout import Oddity, Row, lay_out, oddities
from inkgraph.ink.page.line import Line, unrolled
from inkgraph.ink.page.symbols import group_marks
from inkgraph.ink.page.view import corners_of, mapped
from inkgraph.ink.page.writing import Writing, find_writing
from inkgraph.ink.taught_line import Direction

MAX_SYMBOLS = 20_000
_PLAINLY = 0.35  # how much better marks must line up one way for the other not to be worth trying
_BOXED = 0.4  # of a mark: with more of it in a box, it is the box's own
_BORDER = 2  # pixels of paper around a symbol
_PIXEL = corners_of([-0.5, -0.5, 0.5, 0.5])  # around its centre


class Box(NamedTuple):
    """Pixels of the user's image, as Pillow's `crop` takes them."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def side(self) -> int:
        """The longer one, and at least 1."""
        return max(self.right - self.left, self.bottom - self.top, 1)


@dataclass(frozen=True)
class Symbol:
    """One symbol of a page. Its drawing holds its own ink alone, dark on white."""

    box: Box
    drawing: Drawing


class Page:
    """The writing on one page, in reading order. Each part is worked out when it is first used.

    Attributes
    ----------
    pixels
        The user's image as 2-D uint8. Boxes and outlines refer to it.
    name, number, direction
        The path as given (or ""), the page's place in its file from 1, and the reading order.
    quarters
        The quarter turns anticlockwise that are taken to set the writing upright.
    """

    def __init__(
        self,
        pixels: np.ndarray,
        direction: Direction = "ltr",
        name: str = "",
        number: int = 1,
        quarters: int = 0,
    ) -> None:
        self.pixels, self.direction, self.name, self.number = pixels, direction, name, number
        self.quarters = quarters % 4
        self._turn, self._columns = _turn(direction, quarters), direction.startswith("ttb")

    @cached_property
    def lines(self) -> list[Line]:
        """Every row, or every column, region by region. Empty if the page is blank."""
        return [unrolled(self._writing, *row, self._columns) for row in self._layout[1]]

    @cached_property
    def rows(self) -> list[list[Symbol]]:
        """The symbols of each of `lines`."""
        along = -1 if self.direction == "rtl" else 1
        return [[self._symbol(own) for own in row[::along]] for row in self._groups]

    @property
    def symbols(self) -> list[Symbol]:
        """Every symbol, in reading order."""
        return [symbol for row in self.rows for symbol in row]

    @cached_property
    def oddities(self) -> list[Oddity | None]:
        """For each of `lines`, how it is unlike the page's writing, if it is."""
        writing, rows = self._layout
        return oddities(writing, rows) if writing and rows[1:] else [None] * len(rows)

    def unread(self, taken: Sequence[Sequence[int]] | None = None) -> list[Box]:
        """Ink as large and dark as writing outside the boxes `taken`, or else outside the lines."""
        if (writing := self._found) is None:
            return []
        if taken is None:
            outlines = [line.outline for line in self.lines]
        else:
            outlines = list(map(corners_of, taken))
        boxes = ink_outside(writing, [writing.from_page(outline) for outline in outlines])
        return [self._box_around(corners_of(box) - 0.5) for box in boxes]

    def turned(self, quarters: int) -> "Page":
        """The same image, read after turning it anticlockwise. Boxes still refer to `pixels`."""
        if quarters % 4 == 0:
            return self
        return Page(self.pixels, self.direction, self.name, self.number, self.quarters + quarters)

    @property
    def likely_turns(self) -> list[int]:
        """The arguments of `turned` that are worth reading with, likeliest first."""
        sideways = self._found.sideways if self._found else -1
        if abs(sideways) < _PLAINLY:
            return [0, 2, 1, 3]
        return [1, 3] if sideways > 0 else [0, 2]

    def lines_at(
        self, places: Sequence[tuple[ArrayLike | None, ArrayLike | None]]
    ) -> list[Line | None]:
        """The line at each (outline, baseline), of which one may be None. None if it is blank."""
        if self._found is None:
            return [None] * len(places)
        writing, rows = given_rows(self._found, places, self._columns)
        return [unrolled(writing, *row, self._columns) if len(row.marks) else None for row in rows]

    def drawing_at(self, box: Sequence[float]) -> Drawing:
        """The drawing within (left, top, right, bottom), less any neighbour that pokes in."""
        if len(box) != 4 or not np.isfinite(box).all():
            raise ImageError("a box is four numbers: left, top, right and bottom")
        if self._found:
            writing = self._writing
            limits = np.reshape(box, (2, 2)).clip(0, self.pixels.shape[::-1]).ravel()
            corners = writing.from_page(corners_of(limits)) + 0.5
            corners = np.rint(corners).astype(int).clip(0, writing.dark.shape[::-1])
            (left, top), (right, bottom) = corners.min(axis=0), corners.max(axis=0)
            labels = writing.marks.labels[top:bottom, left:right]
            inside = np.bincount(labels.ravel(), minlength=len(writing.firm))
            inside *= writing.firm | (writing.marks.heights > writing.size)
            own = inside > _BOXED * writing.marks.areas
            own |= inside > 2 * inside[own].sum()  # the box takes part of a larger mark
            if own.any():
                return self._symbol(np.flatnonzero(own), (left, top, right, bottom)).drawing
        raise ImageError(f"there is no ink in the box {tuple(box)}")

    @cached_property
    def _found(self) -> Writing | None:
        with naming(self.name):
            return find_writing(self.pixels, self._turn)

    @cached_property
    def _layout(self) -> tuple[Writing | None, list[Row]]:
        if self._found is None:
            return None, []
        with naming(self.name):
            writing, rows = lay_out(self._found, self.direction == "rtl")
        if self.direction == "ttb-rtl":
            rows = sorted(rows, key=lambda row: -row.region)[::-1]
        return writing, rows

    @property
    def _writing(self) -> Writing:
        return cast(Writing, self._layout[0])

    @cached_property
    def _groups(self) -> list[list[list[int]]]:
        writing, rows = self._layout
        if writing is None:
            return []
        groups = group_marks(
            writing.marks, [row.marks for row in rows], writing.size, self._columns
        )
        with naming(self.name):
            if sum(map(len, groups)) > MAX_SYMBOLS:
                raise ImageError(f"the page is over the limit of {MAX_SYMBOLS:,} symbols")
        return groups

    @cached_property
    def _size(self) -> float:
        """The longer side of a typical symbol."""
        if not any(self._groups):
            return self._writing.size
        extents = self._writing.marks.extents([own for row in self._groups for own in row])
        # Symbols that touch make a broad box, so the median alone would be too large.
        heights = max(self._writing.size, np.median(extents[:, 1]))
        return float(min(np.median(extents.max(axis=1)), heights))

    def _box_around(self, points: np.ndarray) -> Box:
        """From points of the writing."""
        on_page = np.rint(mapped(cast(Writing, self._found).to_page, points) + 0.5).astype(int)
        on_page = on_page.clip(0, self.pixels.shape[::-1])
        return Box(*on_page.min(axis=0).tolist(), *on_page.max(axis=0).tolist())

    def _symbol(self, own: ArrayLike, within: ArrayLike | None = None) -> Symbol:
        """The symbol of the marks `own`, or of what they have `within` a box of the writing."""
        corners = bounds(self._writing.marks.boxes[np.asarray(own)]).reshape(2, 2)
        if within is not None:
            corners = corners.clip(*np.reshape(within, (2, 2)))
        ink = self._writing.ink_of(np.asarray(own), corners.ravel().tolist())
        hull = cv2.convexHull(cv2.findNonZero(ink)).reshape(-1, 1, 2) + _PIXEL
        box = self._box_around(hull.reshape(-1, 2) + corners[0])
        x, y, width, height = cv2.boundingRect(ink)
        ink = ink[y : y + height, x : x + width]
        pixels = np.invert(np.pad(ink.T if self._columns else ink, _BORDER))
        size = round(max(height, width) / self._size, 3)
        return Symbol(box, Drawing(self.name, working_pixels(pixels), size=size))


def line_of(pixels: np.ndarray, direction: Direction = "ltr") -> Line | None:
    """The line of a grey image that is known to hold just one, or None if it is blank."""
    writing = find_writing(pixels, _turn(direction, 0), whole=False)
    if writing is None:
        return None
    writing, rows = lay_out(writing, backwards=False, single=True)
    return unrolled(writing, *rows[0], direction.startswith("ttb")) if rows else None


def read_pages(source: Source, direction: Direction = "ltr") -> Iterator[Page]:
    """Each page of an image file, PIL image or array. A TIFF or PDF file can have several."""
    name = name_of(source)
    with naming(name):
        is_file = isinstance(source, str | os.PathLike)
        for number, pixels in enumerate(read_frames(name) if is_file else [grey_of(source)], 1):
            yield Page(pixels, direction, name, number)


def _turn(direction: Direction, quarters: int) -> np.ndarray:
    """The 2 × 2 map after which lines run across, and follow one another downwards."""
    if direction not in get_args(Direction):
        raise InkgraphError(f"direction is one of {get_args(Direction)}, not {direction!r}")
    turn = np.linalg.matrix_power(np.array([(0, 1), (-1, 0)]), quarters % 4)
    return turn[::-1] if direction.startswith("ttb") else turn
