"""Paper and light: which way round the ink is, and how dark each pixel is against its paper."""

from typing import NamedTuple

import cv2
import numpy as np

from inkgraph.ink.morphology import close, reduce, square

_CELLS = 14  # the paper is judged on a grid, with this many cells to a window
_WHITE = 200  # the paper's level once the light is even, which leaves room for its grain
_DIMMEST = 40  # in near darkness, a ratio is all noise
_COARSE = 0.025 * _WHITE  # grain that deviates more is worth smoothing
_FAINTEST = 14  # of 255: ink takes away at least this much light
_SHARES, _DEVIATIONS = (0.4, 0.65, 0.85, 0.96), (-0.25, 0.39, 1.04, 1.75)  # of a normal curve
_INKED = 0.02  # of the pixels: the darkest, which show the level of the ink
# In deviations of the grain:
_CLEAN = 1.5  # darkness is measured from this far below the paper's mean,
_GRAIN_SPREADS = 2.5  # and ink stands this far beyond that
_PLAIN_INK, _LEAST_CONTRAST = 3.5, 9  # ink that is as dark as the first is given the second
_WIDEST, _WIDEST_PIXELS = 12, 48  # a stroke may be one part in 12 of the image, or this broad
_SAMPLES = 24  # across the widest stroke, when telling light ink from dark
_BOARD_ODDS = 2  # against light ink on a light ground, as a board is seldom light
_WALL_ODDS = 2.5  # for light ink in the whole image, past which the "sheet" is a wall by a board


class Darkness(NamedTuple):
    """The share of its paper's light that each pixel takes away, less the grain, as uint8."""

    image: np.ndarray
    least: int  # anything fainter may be grain


def widest_stroke(shape: tuple[int, ...]) -> int:
    """What is still taken for ink while the size of the writing is not known."""
    return max(3, min(*shape, max(max(shape) // _WIDEST, _WIDEST_PIXELS)))


def ink_is_light(grey: np.ndarray, sheet: np.ndarray | None) -> bool:
    """Whether more thin things stand out above the usual level around them than below it."""
    step = max(1, widest_stroke(grey.shape) // _SAMPLES)
    fine = np.ascontiguousarray(grey[::step, ::step])
    coarse = cv2.copyMakeBorder(fine[::5, ::5], 4, 4, 4, 4, cv2.BORDER_REFLECT)
    ground = cv2.medianBlur(coarse, 9)[4:-4, 4:-4]
    # Beside the edge of a sheet or a shadow, the level on either side counts as ground.
    floor, ceiling = (
        cv2.resize(extreme(ground, square(5)), fine.shape[::-1])
        for extreme in (cv2.erode, cv2.dilate)
    )
    thin = square(9)
    light = cv2.subtract(fine, cv2.max(ceiling, cv2.morphologyEx(fine, cv2.MORPH_OPEN, thin)))
    dark = cv2.subtract(cv2.min(floor, cv2.morphologyEx(fine, cv2.MORPH_CLOSE, thin)), fine)
    mask = None if sheet is None else mask_of(sheet / step, fine.shape)
    if mask is not None and cv2.norm(light) > _WALL_ODDS * cv2.norm(dark):
        return True
    odds = _BOARD_ODDS if cv2.mean(fine, mask)[0] > 128 else 1
    return cv2.norm(light, cv2.NORM_L2, mask) > odds * cv2.norm(dark, cv2.NORM_L2, mask)


def mask_of(outline: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    return cv2.fillPoly(np.zeros(shape, np.uint8), [np.rint(outline).astype(np.int32)], 255)


def paper_level(grey: np.ndarray, window: int, step: int) -> np.ndarray:
    """`grey` reduced by `step`, without the dark things that are narrower than `window`."""
    below, beside = (-length % step for length in grey.shape)
    coarse = reduce(cv2.copyMakeBorder(grey, 0, below, 0, beside, cv2.BORDER_REFLECT), step)
    return close(coarse, window // step)


def _levels(even: np.ndarray, sheet: np.ndarray | None) -> tuple[float, float, float]:
    """The level of the darkest ink, and the mean and standard deviation of the paper's grain.

    Ink spoils the darker quantiles and a shadow's edge the lighter, so the closest pair is used.
    """
    sample = even[::3, ::3] if sheet is None else even[::3, ::3][sheet[::3, ::3] > 0]
    counts = np.append(0, np.cumsum(np.bincount(sample.ravel(), minlength=256)[:255]))
    inked, *levels = np.interp(
        counts[-1] * np.array([_INKED, *_SHARES]), counts, np.arange(-0.5, 255)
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
    paper = cv2.erode(paper_level(grey, window, step), square(3))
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
    if usual - inked > _PLAIN_INK * spread:  # no pattern on the paper may drown it
        spread = min(spread, (usual - inked) / _LEAST_CONTRAST)
    clean = max(int(usual - _CLEAN * spread), 1)
    image = cv2.addWeighted(even, -255 / clean, even, 0, 255)
    least = int(np.clip(_GRAIN_SPREADS * spread * 255 / clean, _FAINTEST, 255))
    return Darkness(image if sheet is None else cv2.bitwise_and(image, sheet), least)
