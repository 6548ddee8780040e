"""A line at a standard scale, and the edges in each of its columns."""

import cv2
import numpy as np

from inkgraph.ink.band import Band
from inkgraph.ink.morphology import reduce
from inkgraph.match.edges.maps import direction_planes, pooling

HEIGHT = 40  # of a strip. Its pixels are the unit of everything in this package
SPREAD = 4.4  # that a strip gives to its band
MARGIN = 4
MAX_COLUMNS = 30_000
TYPICAL_SIZE = 20  # the longer side of a typical letter
ROWS = 12
SQUEEZE = 0.8  # the outer rows reach this much further, to take in high accents
SAME_SCALE = 1.25  # lines whose spreads differ by less than this are taken to be of one size
BODY = slice(HEIGHT // 2 - 7, HEIGHT // 2 + 7)

_POOL = pooling(HEIGHT, ROWS, 0.5)
_POOL /= _POOL.sum(axis=1).max()
_QUIET = np.float32(0.02)  # edges much weaker than this are grain
_BESIDE = 3  # a column is seen with those this far to either side
_SLICES, _BEYOND = 6, 2  # a letter is seen in this many slices, and this far past each end
_GAP_WEIGHT = 5  # of its width, beside the hundreds of numbers for its looks
_AROUND_A_MARK = np.array([-6, -3, 0, 3, 6])
_WOBBLE, _WOBBLE_LENGTH, _DRIFT_LENGTH = 0.4, 14, 40
_LEAN, _INKING = 0.04, 0.3


def step_of(band: Band, usual: float) -> float:
    """The line's pixels to one of its strip's. A line's own spread varies with what it says."""
    alike = 1 / SAME_SCALE < band.spread / usual < SAME_SCALE
    return (usual if alike else band.spread) / SPREAD


def to_strip(band: Band, step: float) -> np.ndarray:
    """(HEIGHT, n) float32 from 0 to 1. Column c begins at the line's x = (c - MARGIN) * step."""
    height, width = band.ink.shape
    size = max(1, round(width / step)), max(1, round(height / step))
    small = (
        cv2.resize(reduce(band.ink, max(1, int(step))), size, interpolation=cv2.INTER_AREA).astype(
            np.float32
        )
        / 255
    )
    xs = (np.arange(-MARGIN, size[0] + MARGIN) + 0.5) * step
    middle = np.interp(xs, np.arange(width), band.middle)
    rows = np.arange(HEIGHT)[:, None] + 0.5 - HEIGHT / 2
    ys = middle + rows * (1 + SQUEEZE * (2 * rows / HEIGHT) ** 4) * step
    return _sampled(small, xs * size[0] / width - 0.5, ys * size[1] / height - 0.5)


def distorted(strip: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The strip as the hand might have written it again. Every letter keeps its place."""

    def field(deviation: float, rows: int, length: int) -> np.ndarray:
        knots = rng.normal(0, deviation, (rows, strip.shape[1] // length + 2)).astype(np.float32)
        return cv2.resize(knots, strip.shape[::-1], interpolation=cv2.INTER_CUBIC)

    ys = np.arange(HEIGHT, dtype=np.float32)[:, None] - HEIGHT / 2
    xs = np.arange(strip.shape[1], dtype=np.float32) + ys * field(_LEAN, 1, _DRIFT_LENGTH)
    ys = HEIGHT / 2 + ys * (1 + field(_LEAN, 1, _DRIFT_LENGTH)) + field(_WOBBLE, 1, _DRIFT_LENGTH)
    xs, ys = (along + field(_WOBBLE, 3, _WOBBLE_LENGTH) for along in (xs, ys))
    return _sampled(strip, xs, ys) ** np.float32(rng.lognormal(0, _INKING))


def edge_table(strip: np.ndarray) -> np.ndarray:
    """(columns, ROWS * 9): eight directions of edge, and the ink, from the top row down."""
    smooth = cv2.GaussianBlur(strip, (3, 3), 0.5)
    planes = np.concatenate([direction_planes(smooth), 2 * smooth[:, None]], axis=1)
    pooled = (_POOL @ planes.reshape(HEIGHT, -1)).reshape(-1, strip.shape[1])
    return cv2.transpose(np.sqrt(cv2.GaussianBlur(pooled, (5, 1), 1) + _QUIET) - np.sqrt(_QUIET))


def column_views(table: np.ndarray, every: int = 1) -> np.ndarray:
    """Each column with its surroundings."""
    columns = np.arange(0, len(table), every)[:, None] + (-_BESIDE, 0, _BESIDE)
    return table.take(columns, axis=0, mode="clip").reshape(len(columns), -1)


def letter_views(table: np.ndarray, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """Each span stretched to one width, with a little of its neighbours, and its true width."""
    widths = (stops - starts)[:, None]
    inside = starts[:, None] + widths * (np.arange(_SLICES) + 0.5) / _SLICES
    views = _views(table, np.c_[starts - _BEYOND + 0.5, inside, stops + _BEYOND - 0.5])
    return np.hstack([views, np.log(widths, dtype=np.float32)])


def mark_views(table: np.ndarray, starts: np.ndarray, stops: np.ndarray, below: bool) -> np.ndarray:
    """What is over or under each span. It is not stretched: a mark is the same on any letter."""
    half = np.hsplit(table, 2)[below]
    return _views(half, (starts + stops)[:, None] / 2 + _AROUND_A_MARK)


def gap_views(table: np.ndarray, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """The two sides of the gap between each span and the next, its middle and its width."""
    before, after = stops[:-1], starts[1:]
    places = np.c_[before - _BESIDE, before, (before + after) / 2, after, after + _BESIDE]
    widths = np.log(np.maximum(after - before, 0)[:, None] + _BESIDE, dtype=np.float32)
    return np.hstack([_views(table, places), _GAP_WEIGHT * widths])


def _views(table: np.ndarray, places: np.ndarray) -> np.ndarray:
    left, share = np.divmod(places - 0.5, 1)
    before, after = (table.take(left.astype(int) + i, axis=0, mode="clip") for i in (0, 1))
    after -= before
    after *= share[..., None].astype(np.float32)
    before += after
    return before.reshape(len(places), places.shape[1] * table.shape[1])


def _sampled(image: np.ndarray, xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
    maps = (np.broadcast_to(along, ys.shape).astype(np.float32, order="C") for along in (xs, ys))
    return cv2.remap(image, next(maps), next(maps), cv2.INTER_LINEAR)
