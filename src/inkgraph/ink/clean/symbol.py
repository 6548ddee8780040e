"""The ink of one symbol, freed from its paper and from whatever else is in the picture."""

import cv2
import numpy as np

from inkgraph.ink.clean.paper import ink_depth
from inkgraph.ink.clean.plain import COARSE
from inkgraph.ink.clean.polarity import dark_on_light
from inkgraph.ink.clean.ruling import remove_coarse_ruling, remove_ruling
from inkgraph.ink.marks import Marks, Writing, bounds, even_shade, find_writing, gaps, speckle
from inkgraph.ink.morphology import disc, grow, levels, pen_width, square


def ink_of_photo(grey: np.ndarray) -> np.ndarray:
    """Bright ink on zero from a photo or scan. All zero if nothing is drawn."""
    return thicken(isolate_symbol(dark_on_light(grey)), 48)


def isolate_symbol(grey: np.ndarray) -> np.ndarray:
    """The marks of dark-on-light `grey` that belong to its symbol, evenly bright on zero."""
    depth = remove_ruling(ink_depth(grey, max(7, max(grey.shape) // 12)))
    writing = find_writing(depth)
    if writing is None:
        return np.zeros_like(grey)
    marks, weights, pen, peak = _outshone_writing(depth, writing) or writing
    specks = speckle(marks, weights > 0)
    kept = (weights > 0) & ~specks
    if specks.any():
        pen = pen_width(kept[marks.labels] & (depth > peak // 2))
        depth = _smooth_pits(depth, pen)
    kept &= weights >= min(0.4 * pen**2, 0.02 * weights[kept].max())  # less than a pen's dot
    kept = _near_the_main_marks(marks, _without_intruders(marks, kept))
    if kept.any() and marks.sizes[kept].max() <= 8 and levels(depth)[0] > 60:
        return depth  # pure noise, which must not be passed off as its one darkest grain
    return even_shade(depth, peak, pen) * kept.take(marks.labels)


def tidy_flat(ink: np.ndarray) -> np.ndarray:
    """Ink from a flat background. Only ruling, speckle and hairlines are changed."""
    return thicken(without_clutter(ink), 90)


def without_clutter(ink: np.ndarray) -> np.ndarray:
    """`ink` without ruling and speckle, or `ink` itself if it has neither."""
    unruled = remove_coarse_ruling(ink) if max(ink.shape) <= COARSE else remove_ruling(ink)
    if unruled is not ink:
        ink = unruled * (grow(unruled, 1) > unruled.max() // 4)
    marks = Marks.of(ink > ink.max() // 4)
    present = marks.areas > 0
    if not present.any():
        return ink
    specks = speckle(marks, present)
    kept = present & ~specks
    pen = pen_width(kept[marks.labels])
    kept &= _near_the_main_marks(marks, kept) | (marks.areas > 0.3 * pen**2)  # far dust goes too
    if np.array_equal(kept, present):
        return ink
    ink = ink * grow(kept[marks.labels].view(np.uint8), 1)
    return _smooth_pits(ink, pen) if specks.any() else ink


def thicken(ink: np.ndarray, slenderness: int) -> np.ndarray:
    """Widen strokes that are over `slenderness` times thinner than the symbol is large."""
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


def _outshone_writing(depth: np.ndarray, writing: Writing) -> Writing | None:
    """Fainter writing, if what stood out was only a strip of desk along the image's edge."""
    strips = writing.marks.contacts() > 0.35 * min(depth.shape)
    if not strips.any():
        return None
    rest = find_writing(depth * (grow(strips[writing.marks.labels].view(np.uint8), 3) == 0))
    if rest is None or not 20 <= rest.peak < 0.7 * writing.peak:
        return None
    inner = (rest.weights > 0) & (rest.marks.contacts() == 0)
    return rest if rest.marks.sizes[inner].max(initial=0) > max(depth.shape) / 50 + 8 else None


def _smooth_pits(ink: np.ndarray, pen: float) -> np.ndarray:
    """Speckle also pits the strokes and sticks to their edges."""
    return cv2.medianBlur(ink, 5 if pen > 7 else 3) if pen > 2.5 else ink


def _without_intruders(marks: Marks, kept: np.ndarray) -> np.ndarray:
    """Drop what only pokes in at the frame: a neighbour, a finger, the edge of the sheet."""
    height, width = marks.labels.shape
    down, across = (min(max(height, width) // 7, length // 3) for length in (height, width))
    middle = marks.labels[down : height - down, across : width - across]
    central = np.bincount(middle.ravel(), minlength=len(kept)) > 0.1 * marks.areas
    sides = marks.sides_touched() & kept[:, None]
    touching = sides.any(axis=1)
    inner = kept & ~touching
    if marks.contacts()[kept].sum() > 1.4 * (height + width) and inner.any():
        return inner  # a narrow border of desk runs all around
    if (touching & central).any():
        return kept
    if marks.sizes[inner].max(initial=0) < max(height, width) / 250 + 4:
        return kept & (marks.sizes[kept].max() > max(height, width) / 8)
    cropped = sides.any(axis=0).all() and marks.areas[inner].sum() < marks.areas[touching].sum()
    return kept if cropped else inner


def _near_the_main_marks(marks: Marks, kept: np.ndarray) -> np.ndarray:
    """Drop small marks that are further from the symbol than it is large."""
    if not kept.any():
        return kept
    near = kept & (marks.areas >= 0.15 * marks.areas[kept].max())
    for _ in range(4):
        box = bounds(marks.boxes[near])
        near = kept & (gaps(marks.boxes, box).max(axis=1) < 0.7 * (box[2:] - box[:2]).max())
    return near
