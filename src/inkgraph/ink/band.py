"""The band that a line's ink runs in: its wavering middle, and its breadth."""

from typing import NamedTuple

import cv2
import numpy as np

SPREADS_A_BODY = 4  # a row of small letters is about this many spreads high

_ROWS = 48  # the band is found in a copy of about this height
_PULL, _COUNTED = 1.5, 2.8  # spreads within which ink draws the middle, and counts in the spread
_SMOOTHING = 8  # spreads along the line
_ROUNDS = 3
_NARROWING = 4  # that copy is reduced this much more along the line
_LEVELLING = 0.02  # of the mean ink, added everywhere so that the middle crosses wide gaps level


class Band(NamedTuple):
    ink: np.ndarray  # uint8, bright on zero, running across
    middle: np.ndarray  # its y at each x
    spread: float  # the mean distance of the ink from the middle

    @property
    def body(self) -> float:
        return SPREADS_A_BODY * self.spread


def band_of(ink: np.ndarray) -> Band:
    """Follow the densest ink, so that ascenders and scraps of other lines count for little."""
    height, width = ink.shape
    down, along = min(height, _ROWS), max(1, min(width, width * _ROWS // (_NARROWING * height)))
    mass = cv2.resize(
        cv2.multiply(ink, ink, scale=1 / 255), (along, down), None, 0, 0, cv2.INTER_AREA
    )
    mass, ys = mass.astype(np.float32) + 1e-3, (np.arange(down, dtype=np.float32)[:, None] + 0.5)
    ys *= height / down
    profile = mass.sum(axis=1).cumsum()
    middle = np.full(along, ys[np.searchsorted(profile, profile[-1] / 2), 0])
    spread = _spread(mass, ys - middle, height)
    for _ in range(_ROUNDS):
        near = mass * np.exp(-0.5 * np.minimum(((ys - middle) / (_PULL * spread)) ** 2, 20))
        sums = np.stack([(near * ys).sum(axis=0), near.sum(axis=0)])
        sums += _LEVELLING * sums.mean(axis=1, keepdims=True)
        deviation = _SMOOTHING * spread * along / width
        sums = cv2.GaussianBlur(sums, (int(2.5 * deviation) * 2 + 1, 1), deviation)
        middle = sums[0] / sums[1]
        spread = _spread(mass, ys - middle, _COUNTED * spread)
    places = (np.arange(along) + 0.5) * width / along
    return Band(ink, np.interp(np.arange(width), places, middle), spread)


def _spread(mass: np.ndarray, offsets: np.ndarray, reach: float) -> float:
    distances = np.abs(offsets)
    counted = mass * (distances <= reach)
    return max(1.0, float((counted * distances).sum() / (counted.sum() + 1e-9)))
