"""Darkness that runs off the picture: a shadow, a desk, or the symbol itself in a tight crop."""

import cv2
import numpy as np

from inkgraph.ink.marks import Marks
from inkgraph.ink.morphology import close, grow, levels, pen_width, shade_of, square

_SAME_PEN = 2.5  # the most that two separate parts of a symbol differ in breadth,
_SAME_INK = 1.35  # and any two parts in depth
# Shares of the light that are taken away.
_NOTICEABLE = 0.1
_DESK = 0.18  # by a desk, at least
_SHADOW = 0.6  # by a shadow, at most, if there is no ink to compare it with
_NO_ROOM = 48  # a picture this narrow has none for a desk
_BLUR = 2  # pixels that even a sharp edge takes


def judge_surround(
    grey: np.ndarray, detail: np.ndarray, paper: np.ndarray, window: int
) -> tuple[np.ndarray, np.ndarray | None]:
    """`paper`, raised if its dim part is ink, and the desk if there is one. A shadow stays.

    `detail` is what is finer than `window` in `grey`: strokes and grain.
    """
    dimmest, brightest = cv2.minMaxLoc(paper)[:2]
    if dimmest >= (1 - _NOTICEABLE) * brightest:
        return paper, None
    dim = cv2.threshold(paper, (dimmest + brightest) / 2, 1, cv2.THRESH_BINARY_INV)[1]
    inner = cv2.erode(dim, square((window + 2 * _BLUR) | 1))
    broad = inner if cv2.countNonZero(inner) > window**2 else None
    light = int(cv2.mean(paper, 1 - dim)[0])
    lit, dark = np.maximum(paper, light), cv2.mean(paper, dim)[0] < (1 - _DESK) * light
    dark = dark and min(grey.shape) > _NO_ROOM
    grainy = dark and broad is not None and _has_own_grain(detail, broad, dim)
    depth, written = (shade_of(cv2.subtract(level, grey), level) for level in (lit, paper))
    if not grainy and _is_like_ink(dim, broad, depth, written):
        return lit, None
    if grainy or (dark and broad is None):  # a mere strip can bear no writing
        areas = Marks.of(close(dim, window))  # light flecks are desk too
        desk = areas.sides_touched().any(axis=1).take(areas.labels)
        desk = grow(desk.view(np.uint8), 1 + window // 4) > 0
        return paper, None if desk.all() else desk
    return paper, None


def _has_own_grain(detail: np.ndarray, broad: np.ndarray, dim: np.ndarray) -> bool:
    """A desk has. Shadow and ink only dim the paper's."""
    there, elsewhere = (np.percentile(detail[side], 70) for side in (broad > 0, dim == 0))
    return bool(there > 1.5 * elsewhere + 2)


def _is_like_ink(
    dim: np.ndarray, broad: np.ndarray | None, depth: np.ndarray, written: np.ndarray
) -> bool:
    """Whether the pen that left the `written` depth could have left the `dim` part of `depth`."""
    rest, narrow = cv2.subtract(depth, written), broad is None
    shade = cv2.minMaxLoc(rest, dim)[1] if narrow else cv2.mean(rest, broad)[0]
    if not narrow and cv2.minMaxLoc(depth)[1] > _SAME_INK * shade:
        return False
    marks = Marks.of(depth > int(shade / 2))
    own = np.bincount(marks.labels[dim > 0], minlength=len(marks.areas)) > 0
    own[0] = False
    grain, peak = levels(written)
    if peak < max(2 * grain, 255 * _NOTICEABLE):  # there is no other ink, so it must fill the crop
        tight = marks.sides_touched()[own].any(axis=0).all()
        return bool(tight and (narrow or shade > 255 * _SHADOW))
    strokes, joined = written > peak // 2, own.take(marks.labels)
    apart = strokes & ~joined
    if 2 * np.count_nonzero(apart) < np.count_nonzero(strokes):
        return narrow or shade < _SAME_INK * peak
    return shade < _SAME_INK * peak and pen_width(joined) < _SAME_PEN * pen_width(apart)
