"""Cutting a large image down to its symbol, so that a small symbol keeps its detail."""

import cv2
import numpy as np

from inkgraph.formats.images import shrink
from inkgraph.ink.clean import plain
from inkgraph.ink.clean.polarity import photo_vote, tight_vote
from inkgraph.ink.clean.symbol import isolate_symbol, without_clutter
from inkgraph.ink.morphology import pen_width, reduce, square

_PREVIEW_SIDE = 1024
_PHOTO_SIDE = 192
_PHOTO_MARGIN = 0.2
_FLAT_MARGIN = 4


def frame_symbol(grey: np.ndarray, side: int) -> np.ndarray:
    """The part of `grey` that holds the symbol, with a margin, at most `side` pixels a side."""
    factor = -(-max(grey.shape) // _PREVIEW_SIDE)
    preview = reduce(grey, factor)
    lifted, kind = plain.lift_one(preview)
    if kind == plain.TIGHT and tight_vote(lifted > lifted.max() // 2) > 0:
        lifted = lifted.max() - lifted
    if kind in (plain.CLEAN, plain.FLAT, plain.TIGHT):
        ink = without_clutter(lifted)
        light = bool(preview.flat[lifted.argmax()] > preview.flat[lifted.argmin()])
        if ink is lifted and (framed := _frame_clean(grey, light, side)) is not None:
            return framed
    else:
        light = photo_vote(preview) > 0
        ink = isolate_symbol(cv2.bitwise_not(preview) if light else preview)
    return _frame_photo(grey, ink > ink.max() // 3, factor, light)


def _frame_photo(grey: np.ndarray, symbol: np.ndarray, factor: int, light: bool) -> np.ndarray:
    """Crop `grey` around `symbol`, a mask that is `factor` times smaller."""
    if not symbol.any():
        return shrink(grey, _PHOTO_SIDE)
    x, y, width, height = factor * np.array(cv2.boundingRect(symbol.view(np.uint8)))
    margin = int(_PHOTO_MARGIN * max(width, height)) + 4 * factor
    crop = _crop(grey, x, y, width, height, margin)
    scale = max(crop.shape) // _PHOTO_SIDE
    if scale >= 3 and pen_width(symbol) * factor < 0.7 * scale:  # averaging would fade it away
        crop = (cv2.dilate if light else cv2.erode)(crop, square(scale // 2 + 1))
    return shrink(crop, _PHOTO_SIDE)


def _frame_clean(grey: np.ndarray, light: bool, side: int) -> np.ndarray | None:
    """Crop a clean image by its ink alone, so that shifting or padding it changes nothing."""
    ink = grey if light else cv2.bitwise_not(grey)
    ground, peak = map(int, cv2.minMaxLoc(ink)[:2])
    strong = ink > ground + (peak - ground) // 8
    if strong[:: 1 + len(ink) // 64].mean() > 0.98:  # not flat after all, seen at full size
        return None
    x, y, width, height = cv2.boundingRect(strong.view(np.uint8))
    scale = max(width, height) / (side - 2 * _FLAT_MARGIN)
    if max(width, height) <= side:
        margin = min(_FLAT_MARGIN, (side - max(width, height)) // 2)
        ink = _crop(ink, x, y, width, height, margin)
    else:
        ink = cv2.dilate(ink[y : y + height, x : x + width], square(int(scale)))  # keeps hairlines
        ink = np.pad(shrink(ink, side - 2 * _FLAT_MARGIN), _FLAT_MARGIN, constant_values=ground)
    return cv2.bitwise_not(ink)  # or a light block would look like a tightly cropped box


def _crop(image: np.ndarray, x: int, y: int, width: int, height: int, margin: int) -> np.ndarray:
    return image[max(0, y - margin) : y + height + margin, max(0, x - margin) : x + width + margin]
