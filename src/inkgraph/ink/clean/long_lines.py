"""Finding the long, nearly straight lines that run across or down an image."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from inkgraph.ink.marks import Marks
from inkgraph.ink.morphology import grow
from inkgraph.kernels import borrowing_kernel

_MAX_TILT = np.radians(25)
_FLANK = 4  # pixels from the middle of a printed line to bare paper, in a close-up
_MAX_TRIES = 1500
_MIN_SIDE = 16
_NOISE = 0.15  # no ruling is so close that this share of the pixels lie on a crest
_SAMPLES = 150  # columns looked at to follow a line


class Line(NamedTuple):
    upright: bool
    pixels: tuple[np.ndarray, np.ndarray]  # rows and columns of the band that it covers
    level: float  # its depth where nothing is written on it
    weight: float  # ink per unit of length there
    radius: int
    length: int
    spans: bool  # whether both its ends are at the image's edge
    crosses: bool  # whether it joins opposite edges, and keeps clear of the other two

    @property
    def slenderness(self) -> float:
        """Its length over its width."""
        return self.length * max(self.level, 1) / max(self.weight, 1)


def long_lines(depth: np.ndarray, faint: int, extent: float) -> list[Line]:
    """The lines deeper than `faint` in marks that cover `extent` of the width or height."""
    long = _long_marks(depth, faint, extent) if min(depth.shape) >= _MIN_SIDE else None
    if long is None:
        return []
    return [*_lines(long, faint, False), *_lines(cv2.transpose(long), faint, True)]


@borrowing_kernel
def crossing_lines(depth: np.ndarray, faint: int, pale: int) -> tuple[int, int]:
    """How many straight lines join the left and right edges, and how many of those are `pale`.

    A quick look, which spares most symbols the search for long lines.
    """
    height, width = depth.shape
    lines = pale_lines = 0
    tilt, last, edge = int(_MAX_TILT * width), -3, 1 + height // 25
    for start in range(edge, height - edge):
        if start < last + 3 or depth[start, 0] <= faint:
            continue
        for end in range(max(1, start - tilt), min(height - 1, start + tilt + 1)):
            if depth[end, width - 1] <= faint:
                continue
            gaps = thin = light = 0
            for x in range(width):
                y = (start * (width - x) + end * x + width // 2) // width
                level = max(depth[y - 1, x], depth[y, x], depth[y + 1, x])
                gaps += level <= faint
                if 10 * gaps > width:
                    break
                beside = max(depth[max(y - _FLANK, 0), x], depth[min(y + _FLANK, height - 1), x])
                thin += beside < level >> 1
                light += level < pale
            if 10 * gaps <= width and 3 * thin > width:
                lines, pale_lines, last = lines + 1, pale_lines + (2 * light > width), start + 2
                break
    return lines, pale_lines


def _long_marks(depth: np.ndarray, faint: int, extent: float) -> np.ndarray | None:
    """`depth` where it is part of something that crosses much of the image, if anything does."""
    step = 1 + max(depth.shape) // 800
    mask = np.ascontiguousarray(grow(depth, step // 2)[::step, ::step] > faint)
    marks = Marks.of(mask)
    long = (marks.extents > extent * np.array(mask.shape[::-1])).any(axis=1)
    if not long.any():
        return None
    kept = grow(long[marks.labels].view(np.uint8), 1)
    return depth * cv2.resize(kept, depth.shape[::-1])


def _lines(depth: np.ndarray, faint: int, upright: bool) -> Iterator[Line]:
    """The lines that run across `depth`, which has been transposed if they are `upright`."""
    height, width = depth.shape
    soft = np.pad(cv2.GaussianBlur(depth, (3, 5), 0), ((1, 1), (0, 0)))
    middle = soft[1:-1]
    crest = middle * ((middle > soft[:-2]) & (middle >= soft[2:]) & (middle > faint // 2))
    if np.count_nonzero(crest) > _NOISE * crest.size:
        return
    for offset, slope in _straight_runs(crest):
        y = _follow(crest, offset, slope)
        if y is None:
            continue
        x = np.flatnonzero((y >= 0) & (y < height))
        if line := _measure(depth, y[x], x, faint, upright):
            yield line
        crest[_band(y[x], 1 + width // 500, height), x] = 0


def _straight_runs(crest: np.ndarray) -> list[tuple[float, float]]:
    """(offset, slope) of the lines that many crest pixels lie on, best first."""
    width = crest.shape[1]
    step = 1 + width // _SAMPLES
    sample = np.zeros_like(crest)
    sample[:, ::step] = crest[:, ::step]
    found = cv2.HoughLines(
        sample,
        rho=max(2, width // 300),
        theta=np.radians(0.4),
        threshold=max(6, width // step // 5),
        min_theta=np.pi / 2 - _MAX_TILT,
        max_theta=np.pi / 2 + _MAX_TILT,
    )
    if found is None:
        return []
    distance, angle = found.reshape(-1, 2)[:_MAX_TRIES].T
    return list(zip(distance / np.sin(angle), -1 / np.tan(angle), strict=True))


def _follow(crest: np.ndarray, offset: float, slope: float) -> np.ndarray | None:
    """The row, for each column, of the crest near a straight line. A large sheet may bend it."""
    height, width = crest.shape
    x = np.arange(0, width, 1 + width // _SAMPLES)
    guess = offset + slope * x
    bend = 2 if width > 400 else 1
    for degree in (1, bend, bend):
        rows = _band(np.rint(guess).astype(int), 2 + width // 500, height)
        hits = crest[rows, x]
        level = hits.max(axis=0) * ((guess > -1.5) & (guess < height + 0.5))
        found = np.sort(level[level > 0])
        if len(found) < max(8, 0.2 * len(x)):
            return None
        # Strokes that run along the line would pull it aside.
        bare = (level > 0) & (level <= 1.3 * found[len(found) // 4])
        y = rows[hits.argmax(axis=0), np.arange(len(x))]
        curve = np.linalg.lstsq(np.vander(x[bare] / width, degree + 1), y[bare])[0]
        guess = np.polyval(curve, x / width)
    return np.rint(np.polyval(curve, np.arange(width) / width)).astype(int)


def _band(y: np.ndarray, radius: int, height: int) -> np.ndarray:
    return np.minimum(np.maximum(y + np.arange(-radius, radius + 1)[:, None], 0), height - 1)


def _measure(
    depth: np.ndarray, y: np.ndarray, x: np.ndarray, faint: int, upright: bool
) -> Line | None:
    """The longest unbroken stretch of ink along (y, x), if it is long enough."""
    height, width = depth.shape
    reach = 6 + max(depth.shape) // 150
    rows = _band(y, reach, height)
    strip = depth[rows, x] * (rows == y + np.arange(-reach, reach + 1)[:, None])
    inked = np.flatnonzero(strip[reach - 1 : reach + 2].max(axis=0, initial=0) > faint)
    run = max(np.split(inked, np.flatnonzero(np.diff(inked) > 3 + width // 40) + 1), key=len)
    if len(run) < 0.35 * width or len(run) < 0.8 * (run[-1] - run[0]):
        return None
    section = _cross_section(strip[:, run[:: 1 + len(run) // 300]], faint)
    if section is None:
        return None
    level, weight, radius = section
    spans = bool(run[0] <= 2 + width // 50 and run[-1] >= len(x) - 3 - width // 50)
    clear = min(y.mean(), height - 1 - y.mean()) > min(0.07 * height, 2 * reach)
    if not (spans or clear):
        return None  # the edge of a tightly cropped stroke
    along = slice(None) if spans else slice(run[0], run[-1] + 1)
    rows, columns = _band(y[along], radius, height), x[along]
    pixels = (columns, rows) if upright else (rows, columns)
    crosses = spans and len(x) == width and clear
    return Line(upright, pixels, level, weight, radius, len(run), spans, crosses)


def _cross_section(strip: np.ndarray, faint: int) -> tuple[float, float, int] | None:
    """The level, weight and radius of the line along the middle of `strip`, where it is bare."""
    middle = len(strip) // 2
    ink = strip[middle - 3 : middle + 4].sum(axis=0)
    bare = strip[:, ink <= 1.3 * np.percentile(ink, 12)]
    level = float(np.percentile(bare[middle - 1 : middle + 2].max(axis=0), 80))
    profile = np.percentile(bare, 70, axis=1)
    clear = profile < max(0.2 * level, 0.5 * faint)
    sides = (clear[middle + 1 :], clear[middle - 1 :: -1])
    radius = max(1, *(int(np.append(side, True).argmax()) for side in sides))
    if radius == middle or profile[middle - radius : middle + radius + 1].max() > 1.2 * level:
        return None  # inside a solid, or along the flank of another line
    weight = float(np.median(bare[middle - radius : middle + radius + 1].sum(axis=0)))
    return level, weight, radius
