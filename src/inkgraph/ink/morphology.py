"""Small measures and filters that the clean-up steps share."""

from functools import cache

import cv2
import numpy as np

from inkgraph.kernels import borrowing_kernel, inner_kernel

_DARKNESS = 40  # the grey level below which a ratio is all noise


@cache
def square(side: int) -> np.ndarray:
    return np.ones((side, side), np.uint8)


@cache
def disc(radius: int) -> np.ndarray:
    y, x = np.ogrid[-radius : radius + 1, -radius : radius + 1]
    return (x * x + y * y <= radius * (radius + 0.8)).view(np.uint8)


def grow(image: np.ndarray, radius: int) -> np.ndarray:
    """The largest value within a square of `radius`."""
    return cv2.dilate(image, square(2 * radius + 1))


def close(image: np.ndarray, side: int) -> np.ndarray:
    """`image` without its dark details narrower than `side`."""
    return cv2.morphologyEx(image, cv2.MORPH_CLOSE, square(side | 1))


def close_within(image: np.ndarray, side: int) -> np.ndarray:
    """`close`, but darkness that reaches the edge is taken to go on beyond it, as shade does."""
    margin = side // 2 + 1
    return close(
        cv2.copyMakeBorder(image, margin, margin, margin, margin, cv2.BORDER_REPLICATE), side
    )[margin:-margin, margin:-margin]


def shade_of(loss: np.ndarray, light: np.ndarray) -> np.ndarray:
    """`loss` in 255ths of `light`."""
    return cv2.divide(loss, np.maximum(light, _DARKNESS), scale=255)


def steepness(image: np.ndarray, radius: int) -> np.ndarray:
    """The range of the values within `radius`."""
    return cv2.morphologyEx(image, cv2.MORPH_GRADIENT, square(2 * radius + 1))


def enclosing(image: np.ndarray) -> np.ndarray:
    """The highest level that each pixel has on all four sides: left, right, above and below."""
    level = np.full(image.shape, 255, np.uint8)
    _lower_to_sides(np.ascontiguousarray(image), level, np.zeros((2, image.shape[1]), np.uint8))
    return level


@borrowing_kernel
def _lower_to_sides(image: np.ndarray, level: np.ndarray, columns: np.ndarray) -> None:
    height, width = image.shape
    for y in range(height):
        row, own, left, right = image[y], level[y], image[y, 0], image[y, width - 1]
        for x in range(width):
            near, far = np.uint64(x), np.uint64(width - 1 - x)
            left, right = max(left, row[near]), max(right, row[far])
            own[near] = min(own[near], left)
            own[far] = min(own[far], right)
        for side in range(2):
            n = height - 1 - y if side else y
            row, own, highest = image[n], level[n], columns[side]
            for x in range(width):
                highest[x] = max(highest[x], row[x])
                own[x] = min(own[x], highest[x])


def resize(image: np.ndarray, scale: float) -> np.ndarray:
    """`image` averaged down by `scale`."""
    if scale == 1:
        return image
    height, width = (max(1, round(length * scale)) for length in image.shape)
    while image.shape[0] >= 2 * height and image.shape[1] >= 2 * width:
        image = reduce(image, 2)
    return cv2.resize(image, (width, height))


def reduce(image: np.ndarray, factor: int) -> np.ndarray:
    """The mean of each whole block of `factor` × `factor` pixels."""
    if factor > 2 and factor % 2 == 0:
        return reduce(reduce(image, 2), factor // 2)  # halving is the quickest by far
    height, width = (max(1, length // factor) for length in image.shape)
    blocks = image[: height * factor, : width * factor]
    return cv2.resize(blocks, (width, height), interpolation=cv2.INTER_AREA)


def levels(depth: np.ndarray) -> tuple[float, int]:
    """The level that the paper's grain stays under, and the level of firm ink."""
    return _levels(np.ascontiguousarray(depth).ravel(), np.zeros(257, np.int64))


@borrowing_kernel
def _levels(depth: np.ndarray, under: np.ndarray) -> tuple[float, int]:
    size = len(depth)
    for i in range(size):
        under[depth[i] + 1] += 1
    for level in range(256):
        under[level + 1] += under[level]
    low, middle = _level_at(under, 0.1 * size), _level_at(under, 0.4 * size)
    high, higher = _level_at(under, 0.55 * size), _level_at(under, 0.8 * size)
    # The upper half of the grain is the better measure of it, unless ink is mixed up with it.
    grain = min(high + 4 * (higher - high), middle + 5 * max(middle - low, 1.0), 70.0)
    peak = int(_level_at(under, float(size - min(20, size // 200))) + 0.499)
    for _ in range(2):  # settle on the bulk of the darkest pixels, and not on a blot
        fainter = under[min(peak, max(peak // 2, int(grain)))]
        peak = int(_level_at(under, fainter + 0.8 * (size - fainter)) + 0.499)
    return grain, peak


@inner_kernel
def _level_at(under: np.ndarray, count: float) -> float:
    """The level that `count` pixels are under, given how many are under each whole level."""
    level = 0
    while under[level + 1] < count:
        level += 1
    return level - 0.5 + (count - under[level]) / (under[level + 1] - under[level])


def pen_width(mask: np.ndarray) -> float:
    """The mean width of the strokes in a boolean mask: twice their area over their outline."""
    outline = np.count_nonzero(mask[1:] != mask[:-1]) + np.count_nonzero(
        mask[:, 1:] != mask[:, :-1]
    )
    return 2 * int(np.count_nonzero(mask)) / max(int(outline), 1)
