"""An image as level writing: the sheet seen squarely, without its paper and its rules."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import ArrayLike

from inkgraph.errors import ImageError
from inkgraph.ink.morphology import grow, reduce
from inkgraph.ink.page.dots import join_dots, like_dots
from inkgraph.ink.page.marks import PageMarks, find_marks, weighted_median
from inkgraph.ink.page.panels import with_panels_reversed
from inkgraph.ink.page.paper import darkness, ink_is_light, mask_of, widest_stroke
from inkgraph.ink.page.rules import lift_rules
from inkgraph.ink.page.sheet import find_sheet, squaring
from inkgraph.ink.page.skew import find_skew
from inkgraph.ink.page.view import enlarging, mapped, seen, sides_of

MAX_SIDE = 30_000
_GLANCE_PIXELS = 1_100_000
_ROOMY = 160  # pixels. A narrower image has no room for a desk or a panel
_LEGIBLE, _AMPLE = 5, 48  # symbol sizes in pixels: below which to look closer, and the least kept
_FEW = 40  # marks. So few may be the thin parts of large, filled shapes
_SOLID = 1.2  # times the size of those parts
_SOFTEST = 8  # pixels, in which the edge of such a shape reaches its full darkness
_WINDOW = 1.5  # symbol sizes: anything dark that is broader is shade
_LEAST_WINDOW = 9  # pixels
_CALM = 3 * _LEGIBLE  # larger writing can stand smoothing
_RIM, _SOFT = 6, 30  # parts of a symbol size: the breadth of an edge of the sheet, and of a stroke
_DOT_PENS, _SYMBOL_PENS, _RULE_PENS = 3, 15, 60  # lengths, in pen widths
_BUSIEST = 12  # times its size: the length of all the strokes of one symbol
_AMONG_RULES = 5  # times the size of a symbol that stands among them
_FEW_RULES = 10  # one part in this of the ink
_SCRAP = 0.7  # of a mark: if more lies along rules, it is what lifting them left
_FOLD = 3  # a fold is this many times as long as any symbol, and the image as broad as the fold
_FULL = 0.9  # of a typical mark's darkest pixel
_STAIN, _PICTURE = 3, 12  # symbol sizes: a pale mark that is taller is no symbol, nor is a dark one
_HAIRLINE = 0.8  # of the usual pen: a thinner mark counts as paler
_BOLDEST = 0.1  # symbol sizes: beside filled shapes, a pen is still no hairline
SMALL = 0.45  # symbol sizes
SYMBOL_INK = 1 / 8  # symbol sizes squared: about the least area of a whole symbol
_STRIP = 5  # symbol sizes


@dataclass(frozen=True)
class Writing:
    """Ink whose lines run from side to side."""

    dark: np.ndarray
    marks: PageMarks
    firm: np.ndarray  # for each mark, whether it is ink
    size: float  # of a typical symbol, in pixels of `dark`
    rim: np.ndarray  # the outline of the sheet, or of the image, in pixels of `dark`
    to_page: np.ndarray  # 3 × 3, from pixels of `dark` to those of the user's image
    on_desk: bool
    table: tuple[int, int] | None  # the left and right of a ruled grid that most of the ink is in
    sideways: float = 0.0  # from -1 to 1: how much more the marks line up in columns than in rows

    @property
    def is_strip(self) -> bool:
        """Whether it is a cropped line or two, with no desk, skew or columns."""
        return len(self.dark) <= _STRIP * self.size

    def from_page(self, points: ArrayLike) -> np.ndarray:
        """Points of the user's image, from its top left corner, as pixel centres of `dark`."""
        return mapped(np.linalg.inv(self.to_page), np.asarray(points, float) - 0.5)

    @cached_property
    def pale(self) -> np.ndarray:
        """For each mark, whether it is far paler or thinner than most of the writing."""
        pen = min(self.marks.typical(self.marks.pens, self.firm), _BOLDEST * self.size)
        return self.marks.pale(self.firm, np.minimum(self.marks.pens / (_HAIRLINE * pen), 1))

    @cached_property
    def weighty(self) -> np.ndarray:
        """For each mark, whether it is neither pale nor as small as a dot, accent or speck."""
        return self.firm & ~self.pale & (self.marks.lengths >= SMALL * self.size)

    @cached_property
    def at_rim(self) -> np.ndarray:
        """For each mark, whether it reaches the edge of the sheet or of the image."""
        band = np.zeros_like(self.dark)
        cv2.polylines(
            band, [np.rint(self.rim).astype(np.int32)], True, 1, 2 + int(self.size / _RIM)
        )
        reached = self.marks.labels.ravel()[np.flatnonzero(band.view(bool))]
        return np.bincount(reached, minlength=len(self.firm)) > 0

    @cached_property
    def inland(self) -> np.ndarray:
        """How far the centre of each mark is from that edge."""
        sides = sides_of(self.rim)
        lengths = np.linalg.norm(sides, axis=1, keepdims=True).clip(1e-6)
        normals = sides[:, ::-1] * (1, -1) / lengths
        return np.abs(self.marks.centres @ normals.T - (self.rim * normals).sum(axis=1)).min(axis=1)

    def ink_of(self, own: np.ndarray, box: Sequence[int], with_faint: bool = False) -> np.ndarray:
        """The marks `own` within `box`, which may overhang, scaled so that full ink is 255."""
        left, top, right, bottom = box
        window = np.s_[max(top, 0) : bottom, max(left, 0) : right]
        dark = self.dark[window]
        kinds = self.firm.astype(np.uint8)
        kinds[own] = 2  # so 1 is another firm mark, and 0 is paper or faint ink
        kind = kinds.take(self.marks.labels[window])
        full = _FULL * weighted_median(self.marks.peaks[own], self.marks.areas[own])
        ink = cv2.convertScaleAbs(dark, alpha=255 / full)
        # A stroke's soft edge lies outside its mark.
        nearest = grow(kind, 1 + int(self.size / _SOFT))
        ink *= (kind != 1) & (nearest != 1 if with_faint else nearest == 2)
        ahead = max(-top, 0), max(-left, 0)
        behind = bottom - top - ahead[0] - len(ink), right - left - ahead[1] - ink.shape[1]
        return cv2.copyMakeBorder(
            ink, ahead[0], behind[0], ahead[1], behind[1], cv2.BORDER_CONSTANT
        )


def find_writing(grey: np.ndarray, turn: np.ndarray, whole: bool = True) -> Writing | None:
    """The writing in `grey` after the 2 × 2 map `turn`, or None if it is blank.

    A first glance finds the sheet, the size and the skew, which the second look then suits.
    Unless the image is a `whole` page, it is taken as it lies.
    """
    if max(grey.shape) > MAX_SIDE:
        raise ImageError(f"the page is over the limit of {MAX_SIDE:,} pixels in width or height")
    factor = int(np.ceil(np.sqrt(grey.size / _GLANCE_PIXELS)))
    small = reduce(grey, factor) if factor > 1 else grey
    roomy = whole and min(grey.shape) >= _ROOMY
    sheet = find_sheet(small) if roomy else None
    if ink_is_light(small, sheet):
        grey, small = ~grey, ~small
        sheet = find_sheet(small) if roomy else None
    if roomy and (plain := with_panels_reversed(grey)) is not grey:
        grey, sheet = plain, find_sheet(reduce(plain, factor))
    view = np.eye(3)
    view[:2, :2] = turn
    if sheet is not None:
        sheet = mapped(enlarging(factor), sheet)
        view = view @ squaring(sheet, grey.shape)
    first = _look(grey, view, sheet, factor, None)
    if factor > 1 and (first is None or first.size < _LEGIBLE):
        first = _look(grey, view, sheet, factor := max(1, factor // 3), None)
    if roomy and (first is None or first.weighty.sum() < _FEW):
        first = _with_solids(first, _look(grey, view, sheet, factor, None, min(small.shape)))
    if first is None:
        return None
    size, angle, sideways = first.size * factor, 0.0, 0.0
    if whole and not first.is_strip:
        angle, sideways = find_skew(first.marks, first.firm, first.size)
    elif factor == 1 and size < 2 * _AMPLE:
        return first
    view = np.vstack([cv2.getRotationMatrix2D((0, 0), angle, 1), (0, 0, 1)]) @ view
    factor = max(1, int(size / _AMPLE))
    second = _look(grey, view, sheet, factor, size / factor)
    return second and replace(second, sideways=sideways)


def _with_solids(thin: Writing | None, broad: Writing | None) -> Writing | None:
    """`broad`, if its marks are larger and are not shade, which is soft or meets the edge."""
    if broad is None or (thin is not None and broad.size < _SOLID * thin.size):
        return thin
    marks = broad.marks
    shade = broad.at_rim | (marks.peaks > _SOFTEST * marks.edges)
    return thin if marks.typical(shade, broad.firm) else broad


def _look(
    grey: np.ndarray,
    view: np.ndarray,
    sheet: np.ndarray | None,
    factor: int,
    size: float | None,
    window: int = 0,
) -> Writing | None:
    """The writing in `grey` as `seen`. `size` is its size there, if a glance has measured it."""
    image, rim, to_page = seen(grey, view, sheet, factor)
    if size is not None:
        window = max(_LEAST_WINDOW, round(_WINDOW * size))
    window = window or widest_stroke(image.shape)
    upright = np.array_equal(view, np.rint(view))
    mask = None if sheet is None and upright else mask_of(rim, image.shape)
    dark = darkness(image, window, mask, calm=size is not None and size > _CALM)
    reach = window // 4
    marks = find_marks(dark, reach)
    if not (firm := marks.firm(dark.least)).any():
        return None
    rough = _size_among_rules(marks, firm)
    # A glance only takes measurements, which a few rules do not sway.
    long = firm & (marks.lengths > _STRIP * rough)
    few = marks.areas[long].sum() < marks.areas[firm].sum() / _FEW_RULES
    ruled = None if size is None and factor > 1 and few else lift_rules(dark, marks, rough)
    if ruled is not None:
        marks = find_marks(dark, reach)
        under = np.flatnonzero(ruled)
        touched = marks.labels.take(under)
        scraps = np.bincount(touched, minlength=len(marks.areas)) > _SCRAP * marks.areas
        dark.image.put(under[scraps[touched]], 0)
        firm = _firm(marks, dark.least) & ~scraps
    else:
        firm = _firm(marks, dark.least)
    if not firm.any():
        return None
    size = marks.size(firm)
    if len(dots := like_dots(marks, firm, size)):
        size = join_dots(dark.image, marks, dots, size)
        if not size:  # the dots are strokes now
            marks = find_marks(dark, reach)
            size = marks.size(firm := marks.firm(dark.least))
    firm &= marks.heights <= np.where(marks.pale(firm), _STAIN, _PICTURE) * size
    table = None if ruled is None else _table(ruled, marks, firm, size)
    return Writing(dark.image, marks, firm, size, rim, to_page, sheet is not None, table)


def _size_among_rules(marks: PageMarks, firm: np.ndarray) -> float:
    """The size of the writing, even if there is so little that most of the ink is ruling."""
    size, pen = marks.size(firm), marks.typical(marks.pens, firm)
    if size < _RULE_PENS * pen:
        return size
    symbols = (
        firm & (marks.lengths < size / _AMONG_RULES) & (marks.lengths > _DOT_PENS * marks.pens)
    )
    if symbols.any():
        return marks.size(symbols)
    is_ruled = (marks.areas / marks.pens.clip(1))[firm].sum() > _BUSIEST * size
    return _SYMBOL_PENS * pen if is_ruled else size  # any symbols are joined to the rules


def _table(
    ruled: np.ndarray, marks: PageMarks, firm: np.ndarray, size: float
) -> tuple[int, int] | None:
    """The left and right of the largest net of rules, if most of the ink is within it."""
    cell = max(1, int(size / 4))
    joined = grow(reduce(ruled.view(np.uint8) * np.uint8(255), cell), 1)
    stats = cv2.connectedComponentsWithStats(joined)[2][1:]
    if not len(stats):
        return None
    left, top, width, height = (cell * stats[stats[:, cv2.CC_STAT_AREA].argmax(), :4]).tolist()
    x, y = (marks.centres - (left, top)).T
    within = firm & (x > 0) & (y > 0) & (x < width) & (y < height)
    return (left, left + width) if marks.areas[within].sum() > marks.areas[firm].sum() / 2 else None


def _firm(marks: PageMarks, least: int) -> np.ndarray:
    """The marks of ink. One that crosses an otherwise uncropped image is a shadow or a fold."""
    firm, extent = marks.firm(least), np.array(marks.labels.shape[::-1])
    spans = marks.boxes[:, 2:] - marks.boxes[:, :2]
    across = (spans == extent).any(axis=1) & (spans < extent / _FOLD).any(axis=1)
    alone = marks.lengths > _FOLD * marks.lengths[firm & ~across].max(initial=0)
    inside = (marks.boxes[:, :2] > 0).any(axis=1) & (marks.boxes[:, 2:] < extent).any(axis=1)
    return firm & ~(across & alone & inside)
