"""An image as level writing: the sheet seen squarely, without its paper and its rules."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from inkgraph.ink.morphology import reduce
from inkgraph.ink.page.dots import join_dots, like_dots
from inkgraph.ink.page.marks import Marks, find_marks, weighted_median
from inkgraph.ink.page.paper import darkness, ink_is_light, mask_of, widest_stroke
from inkgraph.ink.page.rules import lift_rules
from inkgraph.ink.page.sheet import find_sheet, mapped, squaring
from inkgraph.ink.page.skew import find_skew

_GLANCE_PIXELS = 1_100_000
_LEGIBLE, _AMPLE = 5, 48  # symbol sizes in pixels: below which to look closer, and the least kept
_WINDOW = 1.5  # symbol sizes: anything dark that is broader is shade
_FULL = 0.9  # of a typical mark's darkest pixel
_STAIN = 3  # symbol sizes: a pale mark that is taller is no symbol
SMALL = 0.45  # symbol sizes
STRIP = 5  # symbol sizes: a lower image is a cropped line or two, with no desk, skew or columns


@dataclass(frozen=True)
class Writing:
    """Ink whose lines run from side to side."""

    dark: np.ndarray
    marks: Marks
    firm: np.ndarray  # for each mark, whether it is ink
    size: float  # of a typical symbol, in pixels of `dark`
    rim: np.ndarray  # the outline of the sheet, or of the image, in pixels of `dark`
    to_page: np.ndarray  # 3 × 3, from pixels of `dark` to those of the user's image
    on_desk: bool
    sideways: float = 0.0  # from -1 to 1: how much more the marks line up in columns than in rows

    @cached_property
    def pale(self) -> np.ndarray:
        return self.marks.pale(self.firm)

    @cached_property
    def weighty(self) -> np.ndarray:
        """For each mark, whether it is neither pale nor as small as a dot, accent or speck."""
        return self.firm & ~self.pale & (self.marks.lengths >= SMALL * self.size)

    @cached_property
    def at_rim(self) -> np.ndarray:
        """For each mark, whether it reaches the edge of the sheet or of the image."""
        band = np.zeros_like(self.dark)
        cv2.polylines(band, [np.rint(self.rim).astype(np.int32)], True, 1, 2 + int(self.size / 6))
        reached = self.marks.labels.ravel()[np.flatnonzero(band.view(bool))]
        return np.bincount(reached, minlength=len(self.firm)) > 0

    @cached_property
    def inland(self) -> np.ndarray:
        """How far the centre of each mark is from that edge."""
        sides = np.roll(self.rim, -1, axis=0) - self.rim
        normals = (
            sides[:, ::-1] * (1, -1) / np.maximum(np.linalg.norm(sides, axis=1), 1e-6)[:, None]
        )
        return np.abs(self.marks.centres @ normals.T - (self.rim * normals).sum(axis=1)).min(axis=1)

    def ink_of(self, own: np.ndarray, box: Sequence[int], with_faint: bool = False) -> np.ndarray:
        """The marks `own` within `box`, which may overhang, scaled so that full ink is 255."""
        left, top, right, bottom = box
        window = np.s_[max(top, 0) : bottom, max(left, 0) : right]
        dark = self.dark[window]
        kinds = self.firm.astype(np.uint8)
        kinds[own] = 2
        kind = kinds.take(self.marks.labels[window])
        full = _FULL * weighted_median(self.marks.peaks[own], self.marks.areas[own])
        ink = cv2.convertScaleAbs(dark, alpha=255 / full)
        # A stroke's soft edge lies outside its mark.
        soft = np.ones((3 + 2 * int(self.size / 30),) * 2, np.uint8)
        nearest = cv2.dilate(kind, soft)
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
    factor = int(np.ceil(np.sqrt(grey.size / _GLANCE_PIXELS)))
    small = reduce(grey, factor) if factor > 1 else grey
    sheet = find_sheet(small) if whole else None
    if ink_is_light(small, sheet):
        grey, small = ~grey, ~small
        sheet = find_sheet(small) if whole else None
    view = np.eye(3)
    view[:2, :2] = turn
    if sheet is not None:
        sheet = mapped(_scaling(factor), sheet)
        view = view @ squaring(sheet, grey.shape)
    first = _look(grey, view, sheet, factor, None)
    if factor > 1 and (first is None or first.size < _LEGIBLE):
        first = _look(grey, view, sheet, factor := max(1, factor // 3), None)
    if first is None:
        return None
    size, angle, sideways = first.size * factor, 0.0, 0.0
    if whole and len(first.dark) > STRIP * first.size:
        angle, sideways = find_skew(first.marks, first.firm, first.size)
    elif factor == 1 and size < 2 * _AMPLE:
        return first
    view = np.vstack([cv2.getRotationMatrix2D((0, 0), angle, 1), (0, 0, 1)]) @ view
    factor = max(1, int(size / _AMPLE))
    second = _look(grey, view, sheet, factor, size / factor)
    return second and replace(second, sideways=sideways)


def _scaling(factor: float) -> np.ndarray:
    """From the pixels of an image reduced by `factor` to the original's."""
    return np.array([(factor, 0, (factor - 1) / 2), (0, factor, (factor - 1) / 2), (0, 0, 1)])


def _look(
    grey: np.ndarray, view: np.ndarray, sheet: np.ndarray | None, factor: int, size: float | None
) -> Writing | None:
    image, rim, to_page = _seen(grey, view, sheet, factor)
    window = widest_stroke(image.shape) if size is None else max(9, round(_WINDOW * size))
    mask = None
    if sheet is not None or cv2.contourArea(rim) < 0.98 * (image.shape[0] - 1) * (
        image.shape[1] - 1
    ):
        mask = mask_of(rim, image.shape)
    dark = darkness(image, window, mask)
    reach = window // 4
    marks = find_marks(dark, reach)
    if not (firm := _firm(marks, dark.least)).any():
        return None
    if (ruled := lift_rules(dark, marks, marks.size(firm))) is not None:
        marks = find_marks(dark, reach)
        scraps = np.bincount(marks.labels[ruled], minlength=len(marks.areas)) > 0.7 * marks.areas
        dark.image[ruled] *= ~scraps[marks.labels[ruled]]
        if not (firm := _firm(marks, dark.least) & ~scraps).any():
            return None
    size = marks.size(firm)
    firm &= ~(marks.pale(firm) & (marks.heights > _STAIN * size))
    if len(dots := like_dots(marks, firm, size)):
        size = join_dots(dark.image, marks, dots, size)
        if not size:
            marks = find_marks(dark, reach)
            size = marks.size(firm := marks.firm(dark.least))
    return Writing(dark.image, marks, firm, size, rim, to_page, sheet is not None)


def _firm(marks: Marks, least: int) -> np.ndarray:
    """The marks of ink. One that crosses an otherwise uncropped image is a shadow or a fold."""
    firm, extent = marks.firm(least), np.array(marks.labels.shape[::-1])
    spans = marks.boxes[:, 2:] - marks.boxes[:, :2]
    across = (spans == extent).any(axis=1) & (spans < extent / 3).any(axis=1)
    alone = marks.lengths > 3 * marks.lengths[firm & ~across].max(initial=0)
    inside = (marks.boxes[:, :2] > 0).any(axis=1) & (marks.boxes[:, 2:] < extent).any(axis=1)
    return firm & ~(across & alone & inside)


def _seen(
    grey: np.ndarray, view: np.ndarray, sheet: np.ndarray | None, factor: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The sheet through `view` and reduced, its outline there, and the map back to `grey`."""
    small = reduce(grey, factor) if factor > 1 else grey
    bottom, right = np.array(small.shape) - 1.0
    scaling = _scaling(factor)
    outline = np.array([(0, 0), (right, 0), (right, bottom), (0, bottom)])
    if sheet is not None:
        outline = mapped(np.linalg.inv(scaling), sheet)
    forward = np.diag([1 / factor, 1 / factor, 1]) @ view @ np.diag([factor, factor, 1])
    rim = mapped(forward, outline)
    # Some desk stays in view, so that it is too broad to be taken for a stroke.
    margin = 0 if sheet is None else round(np.ptp(rim, axis=0).max() / 16)
    corner = np.floor(rim.min(axis=0) + 1e-6) - margin
    forward = np.array([(1, 0, -corner[0]), (0, 1, -corner[1]), (0, 0, 1)]) @ forward
    rim = (rim - corner).astype(np.float32)
    if sheet is not None or not np.array_equal(forward, np.eye(3)):
        whole_pixels = np.array_equal(forward, np.rint(forward))
        small = cv2.warpPerspective(
            small,
            forward,
            (np.rint(rim.max(axis=0)).astype(int) + 1 + margin).tolist(),
            flags=cv2.INTER_NEAREST if whole_pixels else cv2.INTER_LINEAR,
            borderMode=cv2.BORDER_REPLICATE,
        )
    return small, rim, scaling @ np.linalg.inv(forward)
