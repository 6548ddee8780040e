"""Whether a picture shows dark ink on light paper, or light ink on a dark board."""

import math
from operator import mul

import cv2
import numpy as np

from inkgraph.ink.morphology import enclosing, resize, square
from inkgraph.kernels import borrowing_kernel

_SIDE, _COARSE_SIDE = 384, 32
_CLOSE_AND_OPEN = cv2.MORPH_CLOSE, cv2.MORPH_OPEN
# The weight of each sign of light ink, and the lead that dark ink starts with. They come from
# logistic regressions on crops of pages, on clean symbols, their negatives and drawn scenes.
_WEIGHTS, _DARK_LEAD = (1.2, 0.8, 1.1, 0.7, 1.7, -6.0), 2.2
_TIGHT_WEIGHTS, _TIGHT_DARK_LEAD = (6.2, 5.6, 3.1), 1.0
_CORNERS = 16  # of a symbol that is made of level and upright bars
_MOST_DARK, _MOST_LIGHT = 0.7, 0.5  # of its crop that it covers
_OBLONG, _BARE = 0.85, 0.7  # the least of its oblong that a sheet fills, and leaves unwritten
_WRITTEN = 12  # grey levels that a stroke keeps in the coarse picture
_UNSEEN = 16.0  # the cube of a difference that is too slight to be evidence


def photo_vote(grey: np.ndarray) -> float:
    """The log odds that the ink of a photo or scan is light, from six signs."""
    return sum(map(mul, _WEIGHTS, _signs(grey))) - _DARK_LEAD


def tight_vote(dark: np.ndarray) -> float:
    """The same for a clean, tight crop: ink has less of the rim, fewer pieces, and is thinner."""
    corners = dark[1:, 1:] ^ dark[1:, :-1] ^ dark[:-1, 1:] ^ dark[:-1, :-1]
    if np.count_nonzero(corners) <= min(_CORNERS, sum(dark.shape) // 4):
        # Between the bars of = or [ lie other bars, but only the symbol's reach all four sides.
        for ink, most in ((dark, _MOST_DARK), (~dark, _MOST_LIGHT)):
            if ink.mean() < most and all(side.any() for side in _sides(ink)):
                return -1 if ink is dark else 1
    masks = [np.pad(mask, 1).view(np.uint8) for mask in (dark, ~dark)]
    rim = np.concatenate(_sides(dark)).mean()
    breadths = [1 + cv2.distanceTransform(mask, cv2.DIST_L2, 3).max() for mask in masks]
    signs = rim - 0.5, _pieces(dark), math.log(breadths[0] / breadths[1])
    return float(sum(map(mul, _TIGHT_WEIGHTS, signs)) - _TIGHT_DARK_LEAD)


def _sides(image: np.ndarray) -> list[np.ndarray]:
    return [image[0], image[-1], image[:, 0], image[:, -1]]


def _pieces(dark: np.ndarray) -> float:
    """The log of how many times more pieces the dark side is in than the light."""
    darks, lights = (cv2.connectedComponents(mask.view(np.uint8))[0] for mask in (dark, ~dark))
    return math.log(darks / lights)


def _signs(grey: np.ndarray) -> tuple[float, ...]:
    """Ink is rarer than its ground, narrower, finer in its details, enclosed, and more whole.

    So is a sheet on a desk, but that is oblong and written on. A dark board on a wall gets no such
    sign, since a bold B would get it too.
    """
    grey = cv2.blur(resize(grey, min(1, _SIDE / max(grey.shape))), (2, 2))
    side = max(grey.shape)
    around = cv2.blur(grey, (max(5, side // 3) | 1,) * 2)
    coarse = resize(grey, min(1, _COARSE_SIDE / side))
    window = square(max(5, max(coarse.shape) // 4) | 1)
    closed, opened = (cv2.morphologyEx(coarse, way, window) for way in _CLOSE_AND_OPEN)
    # Beside the edge of a shadow, a sheet or a solid, either side's level counts as ground.
    ground, reach = cv2.medianBlur(cv2.medianBlur(coarse, 3), 3), square(7)
    floor, ceiling = (
        cv2.resize(f(ground, reach), grey.shape[::-1]) for f in (cv2.erode, cv2.dilate)
    )
    above, below = enclosing(coarse), ~enclosing(~coarse)
    dark = coarse < int(sum(cv2.minMaxLoc(coarse)[:2]) / 2)
    dark_rim = sum(map(np.count_nonzero, _sides(dark))) > sum(dark.shape)
    return (
        _lead_of_light(grey, around, around),
        _lead_of_light(coarse, closed, opened),
        _lead_of_light(grey, floor, ceiling),
        _lead_of_light(coarse, above, below),
        _pieces(dark),
        dark_rim and _is_sheet(~dark, above, coarse),
    )


def _is_sheet(area: np.ndarray, higher: np.ndarray, lower: np.ndarray) -> int:
    """1 if `area` is mostly a filled oblong, with marks inside that set `higher` above `lower`."""
    outlines = cv2.findContours(area.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    if not outlines:
        return 0
    outline = max(outlines, key=cv2.contourArea)
    if cv2.contourArea(outline) <= _OBLONG * math.prod(cv2.minAreaRect(outline)[1]):
        return 0
    filled = cv2.fillPoly(np.zeros(area.shape, np.uint8), [outline], 1)
    inside = cv2.erode(filled, square(3), borderValue=0)
    written = cv2.norm(higher, lower, cv2.NORM_INF, inside) > _WRITTEN
    return int(written and cv2.mean(area.view(np.uint8), filled)[0] > _BARE)


@borrowing_kernel
def _lead_of_light(grey: np.ndarray, floor: np.ndarray, ceiling: np.ndarray) -> float:
    """The log of the ratio of what is above `ceiling` to what is below `floor`, in cubes."""
    light = dark = _UNSEEN * grey.size
    for y in range(grey.shape[0]):
        for x in range(grey.shape[1]):
            above = max(float(grey[y, x]) - float(ceiling[y, x]), 0.0)
            below = max(float(floor[y, x]) - float(grey[y, x]), 0.0)
            light += above * above * above
            dark += below * below * below
    return math.log(light / dark)
