"""The ink of one symbol, freed from its paper and from whatever else is in the picture."""

import cv2
import numpy as np

from inkgraph.ink.clean.light import ink_depth
from inkgraph.ink.clean.plain import COARSE
from inkgraph.ink.clean.ruling import remove_coarse_ruling, remove_ruling
from inkgraph.ink.marks import Marks, bounds, even_shade, find_crop_ink, gaps, speckle
from inkgraph.ink.morphology import disc, grow, pen_width, square

_ACCENT_GAP = 0.4  # symbol sizes


def ink_of_photo(grey: np.ndarray, light: bool) -> np.ndarray:
    """Bright ink on zero from a photo of dark or `light` ink. All zero if nothing is drawn."""
    return thicken(isolate_symbol(~grey if light else grey), 48)


def isolate_symbol(grey: np.ndarray) -> np.ndarray:
    """The marks of dark-on-light `grey` that belong to its symbol, evenly bright on zero."""
    depth = remove_ruling(ink_depth(grey))
    writing = find_crop_ink(depth)
    if writing is None:
        return np.zeros_like(grey)
    marks, weights, pen, peak = writing
    specks = speckle(marks, weights > 0)
    kept = (weights > 0) & ~specks
    if specks.any():
        pen = pen_width(kept[marks.labels] & (depth > peak // 2))
        depth = _smooth_pits(depth, pen)
    kept &= weights >= min(0.4 * pen**2, 0.02 * weights[kept].max())  # less than a pen's dot
    kept = _near_the_main_marks(marks, _without_intruders(marks, kept))
    return even_shade(depth, peak, pen) * _with_rims(marks, kept)


def tidy_flat(ink: np.ndarray) -> np.ndarray:
    """Ink from a flat background. Only ruling, speckle, neighbours and hairlines are changed."""
    return thicken(without_clutter(ink), 90)


def without_clutter(ink: np.ndarray) -> np.ndarray:
    """`ink` without ruling, speckle and neighbours, or `ink` itself if it has none."""
    unruled = remove_coarse_ruling(ink) if max(ink.shape) <= COARSE else remove_ruling(ink)
    if unruled is not ink:
        ink = unruled * (grow(unruled, 1) > unruled.max() // 4)
    marks = Marks.of(ink > ink.max() // 4)
    present = marks.areas > 0
    if not present.any():
        return ink
    specks = speckle(marks, present)
    kept = present & ~specks
    pen = pen_width(kept.take(marks.labels))
    if max(ink.shape) > COARSE and (own := _without_intruders(marks, kept)) is not kept:
        # In a clean image, what is as near as this is a dot or the rest of a broken stroke.
        kept &= own | (gaps(marks.boxes, bounds(marks.boxes[own])).max(axis=1) < 2 * pen)
    kept &= _near_the_main_marks(marks, kept) | (marks.areas > 0.3 * pen**2)  # far dust goes too
    if np.array_equal(kept, present):
        return ink
    ink = ink * _with_rims(marks, kept)
    return _smooth_pits(ink, pen) if specks.any() else ink


def thicken(ink: np.ndarray, slenderness: int) -> np.ndarray:
    """Widen strokes that are over `slenderness` times thinner than the symbol is large."""
    if max(ink.shape) <= slenderness:
        return ink
    mask = ink > ink.max() // 2
    side = max(cv2.boundingRect(mask.view(np.uint8))[2:])
    pen = pen_width(mask)
    brush = disc(max(1, round(side / 80 - pen / 2)))
    if pen * slenderness < side:
        return cv2.dilate(ink, brush)
    if side <= 128:
        return ink
    body = cv2.dilate(cv2.morphologyEx(ink, cv2.MORPH_OPEN, square(3)), square(3))
    hairs = Marks.of(cv2.subtract(ink, body) > ink.max() // 3)  # such as the stem of a note
    long = (hairs.sizes > side / 12)[hairs.labels]
    return np.maximum(ink, cv2.dilate(ink * long, disc(side // 100)))


def _with_rims(marks: Marks, kept: np.ndarray) -> np.ndarray:
    """1 on the kept marks and on their soft edges."""
    return grow(kept.take(marks.labels).view(np.uint8), 1)


def _smooth_pits(ink: np.ndarray, pen: float) -> np.ndarray:
    """Speckle also pits the strokes and sticks to their edges."""
    return cv2.medianBlur(ink, 5 if pen > 7 else 3) if pen > 2.5 else ink


def _without_intruders(marks: Marks, kept: np.ndarray) -> np.ndarray:
    """Drop what only pokes in at the frame: a neighbour, a finger, the edge of the sheet."""
    if np.count_nonzero(kept) < 2:
        return kept
    sides = marks.sides_touched() & kept[:, None]
    touching = sides.any(axis=1)
    if not touching.any():
        return kept
    height, width = marks.labels.shape
    down, across = (min(max(height, width) // 7, length // 3) for length in (height, width))
    middle = marks.labels[down : height - down, across : width - across]
    central = np.bincount(middle.ravel(), minlength=len(kept)) > 0.25 * marks.areas
    around = (gaps(marks.boxes, np.array([width, height] * 2) // 2) <= 0).all(axis=1)
    own = kept & (central | around | ~touching)
    along = marks.sizes[kept & ~own].sum() > 0.75 * max(height, width)
    if not (kept & (central | around)).any():
        return kept  # there is nothing in the middle for them to be neighbours of
    if along and sides.any(axis=0).all():
        outer, inner = (pen_width(some.take(marks.labels)) for some in (kept & ~own, own))
        if inner < 1.5 * outer:
            return kept  # the crop is so tight that it cuts the symbol's own outline to pieces
    box = bounds(marks.boxes[own])
    left, right = marks.boxes[:, 0], marks.boxes[:, 2]
    accent = (2 * box[0] <= left + right) & (left + right <= 2 * box[2])
    accent &= right - left <= box[2] - box[0]
    accent &= gaps(marks.boxes, box)[:, 1] < _ACCENT_GAP * (box[2:] - box[:2]).max()
    accent &= (sides.sum(axis=1) < 2) | touching[own].any()  # a corner is for a tight crop only
    # A crop that fits the symbol on one side fits it on the other, so what is there is its own.
    fitted = (sides[:, ::2] & sides[own, ::2].any(axis=0)[::-1]).any(axis=1)
    return own | (kept & (accent | fitted))


def _near_the_main_marks(marks: Marks, kept: np.ndarray) -> np.ndarray:
    """Drop small marks that are further from the symbol than it is large."""
    near = kept & (marks.areas >= 0.15 * marks.areas[kept].max(initial=0))
    while (far := kept & ~near).any():
        box = bounds(marks.boxes[near])
        joining = far & (gaps(marks.boxes, box).max(axis=1) < 0.7 * (box[2:] - box[:2]).max())
        if not joining.any():
            break
        near |= joining
    return near
