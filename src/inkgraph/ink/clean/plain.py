"""The fast path: images whose background is one flat value need only their polarity set."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np

from inkgraph.kernels import borrowing_kernel, inner_kernel

# What `lift_plain` finds an image to be.
CLEAN = 0  # it now holds its finished ink
FLAT = 1  # it is now bright on zero, but may be ruled, speckled or drawn with a hairline
PHOTO = 2  # its background is not flat; it is unchanged
BLANK = 3
TIGHT = 4  # it is flat and its dark side is now bright, but either side may be the ink

COARSE = 64  # in an image of this side or less, no line is finer than the pen
SLIVER = 12  # an image no wider than this may be one tightly cropped stroke
PALE = 0.85  # ruling in such an image is at most this share as deep as the ink
_BOX = 10  # an outline is at least this many times thinner than its box is narrow
_UNEVEN, _IN_DOUBT = -1, -2  # in place of a background's level

_wide = cast(Callable[[Any], int], np.int64)  # bytes would wrap around when subtracted


def lift_one(grey: np.ndarray) -> tuple[np.ndarray, int]:
    """`lift_plain` on a copy of one image: the result and its kind."""
    pixels = grey.flatten()
    kinds = lift_plain(pixels, np.zeros(1, np.int64), np.array([grey.shape], np.int64))
    return pixels.reshape(grey.shape), int(kinds[0])


def lift_plain(pixels: np.ndarray, starts: np.ndarray, shapes: np.ndarray) -> np.ndarray:
    """Turn each flat-ground image in `pixels` to bright ink on zero, in place. Return the kinds."""
    kinds = np.empty(len(starts), np.uint8)
    _lift_all(pixels, starts, shapes, kinds)
    return kinds


@borrowing_kernel
def _lift_all(
    pixels: np.ndarray, starts: np.ndarray, shapes: np.ndarray, kinds: np.ndarray
) -> None:
    for n in range(len(starts)):
        height, width = shapes[n, 0], shapes[n, 1]
        image = pixels[starts[n] : starts[n] + height * width]
        low = high = image[0]
        for i in range(len(image)):
            low = image[i] if image[i] < low else low
            high = image[i] if image[i] > high else high
        peak = _wide(high) - _wide(low)
        if peak == 0 or (peak < 6 and low > 0):  # a mask of 0 and 1 is not blank
            kinds[n] = BLANK
            continue
        ground = _ground_beside_bar(image, height, width, _wide(low), _wide(high))
        if ground < 0:
            ground = _flat_ground(image, height, width, _wide(low), _wide(high))
        if ground == _UNEVEN:
            kinds[n] = PHOTO
            continue
        in_doubt = ground == _IN_DOUBT
        ground = _wide(high) if in_doubt else ground
        if ground > 0:
            for i in range(len(image)):
                image[i] = abs(image[i] - ground)
        if peak < 128:
            for i in range(len(image)):
                image[i] = image[i] * 255 // peak
            peak = 255
        kinds[n] = FLAT if _needs_care(image, height, width, peak // 2) else CLEAN
        kinds[n] = TIGHT if in_doubt else kinds[n]


@inner_kernel
def _ground_beside_bar(image: np.ndarray, height: int, width: int, low: int, high: int) -> int:
    """The background of a sliver that one stroke nearly fills, so that no vote can tell, or -1."""
    across, length = min(height, width), max(height, width)
    if not 3 <= across <= min(SLIVER, length // 3):
        return -1
    step, stride = (width, 1) if height > width else (1, width)
    lighter, darker, least, most = 0, 0, high, low
    for i in range(length):
        near, far = _wide(image[i * step]), _wide(image[i * step + (across - 1) * stride])
        spine = _wide(image[i * step + across // 2 * stride])
        lighter += spine >= max(near, far)
        darker += spine <= min(near, far)
        least, most = min(least, spine), max(most, spine)
    # The stroke runs unbroken down the middle, as the paper inside a bracket does not.
    margin = (high - low) // 3
    if lighter > 0.8 * length and least > low + margin:
        return low
    return high if darker > 0.8 * length and most < high - margin else -1


@inner_kernel
def _flat_ground(image: np.ndarray, height: int, width: int, low: int, high: int) -> int:
    """Which of `low` and `high` is the background, or else _UNEVEN or _IN_DOUBT."""
    lows = highs = haze = low_grain = high_grain = 0
    calm, margin = (high - low) >> 5, (high - low) >> 4
    for side in range(4):
        step, length = (1, width) if side < 2 else (width, height)
        first = (height - 1) * width if side == 1 else width - 1 if side == 3 else 0
        inward = width if side == 0 else -width if side == 1 else 1 if side == 2 else -1
        inward *= 2 * (min(height, width) > 2)
        last = -255
        for i in range(length):
            value = _wide(image[np.uint64(first + i * step)])
            inner = _wide(image[np.uint64(first + i * step + inward)])
            lows += value == low
            highs += value == high
            # Shadow is a mid-tone that changes slowly; the soft edge of a stroke changes fast.
            even = (abs(value - last) <= calm) & (abs(value - inner) <= 2 * calm)
            haze += even & (low + margin < value) & (value < high - margin)
            grainy = even & (value != last) & (value != inner)
            low_grain += grainy & (value <= low + margin)
            high_grain += grainy & (value >= high - margin)
            last = value
    haze += high_grain if lows > highs else low_grain  # paper beside a scanner's flat lid
    border = 2 * (height + width)
    if 4 * max(lows, highs) < border or (haze > 24 and 6 * haze > border):
        return _UNEVEN
    if highs == border:
        return high
    if lows == border:
        return _IN_DOUBT if _is_dark_box(image, height, width, high) else low
    darks = lights = 0
    for i in range(len(image)):
        darks += image[i] == low
        lights += image[i] == high
    # Background has nearly all of the rim and most of the area. The ends of = are a tenth.
    if 12 * min(lows, highs) > border or (lows > highs) != (darks > lights):
        return _IN_DOUBT
    return low if lows > highs else high


@inner_kernel
def _is_dark_box(image: np.ndarray, height: int, width: int, high: int) -> bool:
    """Whether it is light nearly all the way round, just inside a dark frame."""
    inset = min(height, width) // _BOX
    top, bottom, light = inset * width, (height - 1 - inset) * width, 0
    for x in range(inset, width - inset):
        light += _wide(image[top + x] == high) + _wide(image[bottom + x] == high)
    for y in range(inset, height - inset):
        light += _wide(image[y * width + inset] == high)
        light += _wide(image[y * width + width - 1 - inset] == high)
    return light > 0.7 * 2 * (height + width - 4 * inset)


@inner_kernel
def _needs_care(ink: np.ndarray, height: int, width: int, half: int) -> bool:
    """Whether there are signs of specks, ruled lines, a neighbour or a hairline."""
    if height < 3 or width < 3:
        return False
    above, level, below = ink, ink[width:], ink[2 * width :]
    lone = 0
    for i in range(len(below) - 2):
        around = above[i] | above[i + 1] | above[i + 2] | level[i] | level[i + 2]
        around |= below[i] | below[i + 1] | below[i + 2]
        lone += (around == 0) & (level[i + 1] > half)
    if lone >= 4:
        return True
    if height <= COARSE and width <= COARSE:
        one = _wide(1)  # a bare 1 has a type of its own, for which a kernel is compiled again
        across = _count_pale_lines(ink, height, width, width, one, 2 * half)
        return across >= 2 or _count_pale_lines(ink, width, one, height, width, 2 * half) >= 2
    area = edges = pieces = hairs = 0
    for i in range(len(below) - 2):
        on, left, up = level[i + 1] > half, level[i] > half, above[i + 1] > half
        area += on
        edges += (on != left) + (on != up)
        hairs += on & (
            ((level[i] | level[i + 2]) <= half) | ((above[i + 1] | below[i + 1]) <= half)
        )
        # Euler's formula: the number of separate pieces, less the number of holes.
        pieces += (on & (not left) & (not up)) - (on & left & up & (above[i] <= half))
    rim = 0
    for y in range(height):
        rim |= ink[y * width] | ink[y * width + width - 1]
    for x in range(width):
        rim |= ink[x] | ink[(height - 1) * width + x]
    side = max(height, width)
    slender = 2 * area * 90 < edges * side or (side > 128 and hairs > 10)
    return rim > 0 or slender or pieces >= 9


@inner_kernel
def _count_pale_lines(
    ink: np.ndarray, count: int, stride: int, length: int, step: int, peak: int
) -> int:
    """How many pale lines run from edge to edge, along the rows or the columns."""
    found, previous = 0, -2
    faint, pale = peak >> 3, int(PALE * peak)
    for n in range(1, count - 1):
        level = _wide(ink[np.uint64(n * stride)])
        other_end = _wide(ink[np.uint64(n * stride + (length - 1) * step)])
        if (faint < level) & (level < pale) & (abs(level - other_end) < faint >> 1):
            filled = True
            for i in range(length):
                filled &= ink[np.uint64(n * stride + i * step)] > level - faint
            found += filled and n > previous + 2
            previous = n if filled else previous
    return found
