"""Telling ink from shade: the light that bare paper would give at each pixel.

Darkness is ink if it is narrow, or if sharp edges enclose it. What runs off the picture is judged
in `surround`.
"""

import cv2
import numpy as np

from inkgraph.ink.clean.surround import judge_surround
from inkgraph.ink.morphology import close_within, enclosing, grow, levels, shade_of, steepness

_STROKE = 1 / 12  # of the picture's side; anything narrower is a stroke, however soft its edge
_COARSE_SIDE = 64  # broader areas are judged at about this size
_SHALLOW = 0.1  # of the light; no solid takes less
_SHARP = 0.3  # of its depth, that the edge of a solid loses in two of those pixels
_NOISE, _FAINT = 5, (16, 40)  # bare paper loses this many times its noise, within these levels
_PALE_SOLID = 0.75  # of the strokes' depth; a paler hollow needs an edge as if it were this deep
_SMALL = 32  # in a picture this narrow, smoothing would wipe out the strokes


def ink_depth(grey: np.ndarray) -> np.ndarray:
    """How much of the paper's light each pixel of dark-on-light `grey` takes away, as uint8."""
    window = max(7, int(_STROKE * max(grey.shape)))
    calm = cv2.medianBlur(grey, 3) if min(grey.shape) > _SMALL else grey
    unwritten = close_within(calm, window)
    paper = _behind_solids(unwritten, cv2.norm(unwritten, calm, cv2.NORM_INF))
    paper, desk = judge_surround(calm, cv2.absdiff(unwritten, grey), paper, window)
    loss = cv2.subtract(paper, grey)
    if max(grey.shape) > 1.5 * _SMALL:
        loss = cv2.GaussianBlur(loss, (3, 3), 0.55)
    if desk is not None:
        loss[desk] = np.median(loss[~desk]) * paper[desk] / paper.max()
    grain, peak = levels(loss)  # before dividing by the light, which magnifies a shadow's grain
    if peak < 2 * grain and peak < np.clip(_NOISE * cv2.mean(cv2.absdiff(grey, calm))[0], *_FAINT):
        return np.zeros_like(loss)
    return shade_of(loss, paper)


def _behind_solids(paper: np.ndarray, strokes: float) -> np.ndarray:
    """`paper` with each hollow filled that has a sharp edge on all four sides."""
    step = max(1, round(max(paper.shape) / _COARSE_SIDE))
    coarse = np.ascontiguousarray(paper[::step, ::step])
    level = enclosing(coarse)
    hollow = cv2.subtract(level, coarse)
    deepest = cv2.minMaxLoc(hollow)[1]
    if deepest < _SHALLOW * cv2.mean(level)[0]:
        return paper
    edges = enclosing(steepness(coarse, 1))
    solid = (edges > int(_SHARP * max(deepest, _PALE_SOLID * strokes))) & (
        hollow > int(deepest / 2)
    )
    behind = level * grow(solid.view(np.uint8), 2)
    return cv2.max(paper, cv2.resize(behind, paper.shape[::-1], interpolation=cv2.INTER_NEAREST))
