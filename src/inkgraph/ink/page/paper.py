"""Paper and light: which way round the ink is, and how dark each pixel is against its paper."""

from typing import NamedTuple

import cv2
import numpy as np

from inkgraph.ink.morphology import reduce

_CELLS = 14  # the paper is judged on a grid, with this many cells to a window
_WHITE = 200  # the paper's level once the light is even, which leaves room for its grain
_DIMMEST = 40  # in near darkness, a ratio is all noise
_COARSE = 0.025 * _WHITE
_FAINTEST = 14  # of 255: ink takes away at least this much light
_SHARES, _DEVIATIONS = (0.4, 0.65, 0.85, 0.96), (-0.25, 0.39, 1.04, 1.75)  # of a normal curve
_GRAIN_SPREADS = 2.5  # and stands this far beyond the grain


class Darkness(NamedTuple):
    """The share of its paper's light that each pixel takes away, less the grain, as uint8."""

    image: np.ndarray
    least: int  # anything fainter may be grain


def widest_stroke(shape: tuple[int, ...]) -> int:
    """What is still taken for ink while the size of the writing is not known."""
    return max(3, min(*shape, max(max(shape) // 12, 48)))


def ink_is_light(grey: np.ndarray, sheet: np.ndarray | None) -> bool:
    """Whether more thin things stand out above the usual level around them than below it."""
    step = max(1, widest_stroke(grey.shape) // 24)
    fine = np.ascontiguousarray(grey[::step, ::step])
    coarse = cv2.copyMakeBorder(fine[::5, ::5], 4, 4, 4, 4, cv2.BORDER_REFLECT)
    ground = cv2.medianBlur(coarse, 9)[4:-4, 4:-4]
    # Beside the edge of a sheet or a shadow, the level on either side counts as ground.
    floor, ceiling = (
        cv2.resize(extreme(ground, np.ones((5, 5), np.uint8)), fine.shape[::-1])
        for extreme in (cv2.erode, cv2.dilate)
    )
    thin = np.ones((9, 9), np.uint8)
    light = cv2.subtract(fine, cv2.max(ceiling, cv2.morphologyEx(fine, cv2.MORPH_OPEN, thin)))
    dark = cv2.subtract(cv2.min(floor, cv2.morphologyEx(fine, cv2.MORPH_CLOSE, thin)), fine)
    mask = None if sheet is None else mask_of(sheet / step, fine.shape)
    odds = 2 if cv2.mean(fine, mask)[0] > 128 else 1  # a board is seldom light
    if mask is not None and cv2.norm(light) > 2.5 * cv2.norm(dark):
        return True  # the "sheet" is the wall beside a board
    return cv2.norm(light, cv2.NORM_L2, mask) > odds * cv2.norm(dark, cv2.NORM_L2, mask)


def mask_of(outline: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    return cv2.fillPoly(np.zeros(shape, np.uint8), [np.rint(outline).astype(np.int32)], 255)


def paper_level(grey: np.ndarray, window: int, step: int) -> np.ndarray:
    """`grey` reduced by `step`, without the dark things that are narrower than `window`."""
    below, beside = (-length % step for length in grey.shape)
    coarse = reduce(cv2.copyMakeBorder(grey, 0, below, 0, beside, cv2.BORDER_REFLECT), step)
    side = (window // step) | 1
    return cv2.morphologyEx(coarse, cv2.MORPH_CLOSE, np.ones((side, side), np.uint8))


def _levels(even: np.ndarray, sheet: np.ndarray | None) -> tuple[float, float, float]:
    """The level of the darkest ink, and the mean and standard deviation of the paper's grain.

    Ink spoils the darker quantiles and a shadow's edge the lighter, so the closest pair is used.
    """
    sample = even[::3, ::3] if sheet is None else even[::3, ::3][sheet[::3, ::3] > 0]
    counts = np.append(0, np.cumsum(np.bincount(sample.ravel(), minlength=256)[:255]))
    inked, *levels = np.interp(
        counts[-1] * np.array([0.02, *_SHARES]), counts, np.arange(-0.5, 255)
    )
    spreads = np.diff(levels) / np.diff(_DEVIATIONS)
    at = spreads.argmin()
    return inked, levels[at] - _DEVIATIONS[at] * spreads[at], spreads[at]


def darkness(grey: np.ndarray, window: int, sheet: np.ndarray | None, calm: bool) -> Darkness:
    """The ink of dark-on-light `grey`. `sheet` is a uint8 mask, outside which there is none.

    With `calm`, the writing is large enough for coarse grain to be smoothed away.
    """
    step, (height, width) = max(1, round(window / _CELLS)), grey.shape
    # Eroded, so that the dark side of a shadow's edge is not measured against the light side.
    paper = cv2.erode(paper_level(grey, window, step), np.ones((3, 3), np.uint8))
    dim = paper.min() < _DIMMEST
    paper = cv2.resize(paper, None, fx=step, fy=step)[:height, :width]
    if dim:
        lift = cv2.subtract(np.full_like(paper, _DIMMEST), paper)
        grey, paper = cv2.add(grey, lift), paper + lift
    even = cv2.divide(grey, paper, scale=_WHITE)
    inked, usual, spread = _levels(even, sheet)
    if calm and spread > _COARSE:
        even = cv2.GaussianBlur(even, (0, 0), 1)
        inked, usual, spread = _levels(even, sheet)
    if usual - inked > 3.5 * spread:  # there is plainly ink, which no pattern may drown
        spread = min(spread, (usual - inked) / 9)
    clean = max(int(usual - 1.5 * spread), 1)
    image = cv2.addWeighted(even, -255 / clean, even, 0, 255)
    least = int(np.clip(_GRAIN_SPREADS * spread * 255 / clean, _FAINTEST, 255))
    return Darkness(image if sheet is None else cv2.bitwise_and(image, sheet), least)
