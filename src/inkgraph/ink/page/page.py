"""A page of writing as rows of symbols."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, get_args

import cv2
import numpy as np

from inkgraph.errors import ImageError, InkgraphError
from inkgraph.formats.images import naming, read_frames
from inkgraph.ink.drawing import Drawing, Source, grey_of, name_of, working_pixels
from inkgraph.ink.page.cuts import cut_masks
from inkgraph.ink.page.layout import Group, arrange
from inkgraph.ink.page.page_ink import PageInk, page_ink

MAX_SYMBOLS = 20_000

# Left to right, right to left, and top to bottom in columns that start at the left or right.
Direction = Literal["ltr", "rtl", "ttb", "ttb-rtl"]


class Box(NamedTuple):
    """Pixels of the upright page, as Pillow's `crop` takes them."""

    left: int
    top: int
    right: int
    bottom: int


@dataclass(frozen=True)
class Symbol:
    """One symbol of a page. Its drawing holds its own ink alone, dark on white."""

    box: Box
    drawing: Drawing
    ink: np.ndarray = field(repr=False, compare=False)  # what `Page.cuts` divides


class Page:
    """The symbols of one page, in reading order.

    Attributes
    ----------
    rows
        A list of symbols for each row, or for each column. Empty if the page is blank.
    pixels
        The upright page as 2-D uint8. Boxes refer to it.
    name, number, direction
        The path as given (or ""), the page's place in its file from 1, and the reading order.
    """

    def __init__(
        self, pixels: np.ndarray, direction: Direction = "ltr", name: str = "", number: int = 1
    ) -> None:
        if direction not in get_args(Direction):
            raise InkgraphError(f"direction is one of {get_args(Direction)}, not {direction!r}")
        self.pixels, self.direction, self.name, self.number = pixels, direction, name, number
        self._columns = direction.startswith("ttb")
        self._ink = page_ink(pixels)
        self._factor = self._ink.factor if self._ink else 1
        self._size = self._breadth = 0.0
        self.rows = self._find_rows(self._ink) if self._ink and self._ink.kept.any() else []

    @property
    def symbols(self) -> list[Symbol]:
        """Every symbol, in reading order."""
        return [symbol for row in self.rows for symbol in row]

    def may_be_several(self, symbol: Symbol) -> bool:
        """Whether a symbol is broad enough to be two or more that touch."""
        height, breadth = (symbol.ink.T if self._columns else symbol.ink).shape
        if height > max(1.7 * self._size, 0.9 * breadth):  # a blot or a picture, not a pair
            return False
        return breadth >= max(1.3 * self._breadth, 0.8 * self._size) or (
            breadth >= 1.2 * height and height >= 0.5 * self._size
        )

    def cuts(self, symbol: Symbol) -> list[tuple[Symbol, Symbol]]:
        """Ways to part a symbol that is broad enough to be two, best first, in reading order.

        Only a model can say whether a cut is right. A part can be cut again.
        """
        if not self.may_be_several(symbol):
            return []
        ink = symbol.ink.T if self._columns else symbol.ink
        left, top = symbol.box.left // self._factor, symbol.box.top // self._factor
        pairs = []
        for mask in cut_masks(ink, 0.2 * min(self._size, len(ink))):
            first = mask.T if self._columns else ~mask if self.direction == "rtl" else mask
            one, other = (self._trimmed(symbol.ink * side, left, top) for side in (first, ~first))
            pairs.append((one, other))
        return pairs

    def drawing_at(self, box: Sequence[float]) -> Drawing:
        """The drawing within (left, top, right, bottom), less any neighbour that pokes in."""
        height, width = self.pixels.shape
        if len(box) != 4 or not np.isfinite(box).all():
            raise ImageError("a box is four numbers: left, top, right and bottom")
        corners = np.sort(np.reshape(box, (2, 2)), axis=0).clip(0, (width, height))
        (left, top), (right, bottom) = np.rint(corners / self._factor).astype(int).tolist()
        if self._ink:
            labels = self._ink.marks.labels[top:bottom, left:right]
            inside = np.bincount(labels.ravel(), minlength=len(self._ink.kept)) * self._ink.kept
            own = inside > 0.4 * self._ink.marks.areas
            own |= inside > 2 * inside[own].sum()  # the box takes part of a larger mark
            ink = self._ink.shade[top:bottom, left:right] * own[labels]
            if ink.any():
                return self._trimmed(ink, left, top).drawing
        raise ImageError(f"there is no ink in the box {tuple(box)}")

    def _find_rows(self, ink: PageInk) -> list[list[Symbol]]:
        marks = np.flatnonzero(ink.kept).tolist()
        rows = arrange(ink.marks.boxes[marks], ink.size, self._columns)
        groups = [group for row in rows for group in row]
        if len(groups) > MAX_SYMBOLS:
            raise ImageError(f"the page is over the limit of {MAX_SYMBOLS:,} symbols")
        boxes = np.array([group.box for group in groups])
        extents = boxes[:, 2:] - boxes[:, :2]
        # Symbols that touch make a broad box, so the medians alone would be too large.
        tall = max(ink.size, np.median(extents[:, 1]))
        self._size = float(min(np.median(extents.max(axis=1)), tall))
        breadths = extents[:, int(self._columns)]
        narrow = breadths[breadths <= extents[:, int(not self._columns)]]
        self._breadth = float(np.median(narrow if len(narrow) else breadths))
        along = -1 if self.direction == "rtl" else 1
        across = -1 if self.direction == "ttb-rtl" else 1
        return [[self._cut_out(ink, marks, g) for g in row[::along]] for row in rows[::across]]

    def _cut_out(self, ink: PageInk, marks: list[int], group: Group) -> Symbol:
        window = np.s_[group.top : group.bottom, group.left : group.right]
        labels = ink.marks.labels[window]
        own = labels == marks[group.marks[0]]
        if len(group.marks) > 1:
            own = np.isin(labels, [marks[i] for i in group.marks])
        return self._symbol(ink.shade[window] * own, group.left, group.top)

    def _trimmed(self, ink: np.ndarray, left: int, top: int) -> Symbol:
        x, y, width, height = cv2.boundingRect(ink)
        return self._symbol(ink[y : y + height, x : x + width], left + x, top + y)

    def _symbol(self, ink: np.ndarray, left: int, top: int) -> Symbol:
        """`ink` fills its box, whose corner is given at the working resolution."""
        height, width = ink.shape
        pixels = np.invert(cv2.copyMakeBorder(ink, 2, 2, 2, 2, cv2.BORDER_CONSTANT))
        size = round(max(height, width) / self._size, 3) if self._size else None
        box = Box(*[self._factor * edge for edge in (left, top, left + width, top + height)])
        return Symbol(box, Drawing(self.name, working_pixels(pixels), size=size), ink)


def read_pages(source: Source, direction: Direction = "ltr") -> Iterator[Page]:
    """Each page of an image file, PIL image or array. Only a TIFF file can have several."""
    name = name_of(source)
    with naming(name):
        is_file = isinstance(source, str | os.PathLike)
        for number, pixels in enumerate(read_frames(name) if is_file else [grey_of(source)], 1):
            yield Page(pixels, direction, name, number)
