"""The lines that join symbols: what is left of the ink once the symbols are lifted out."""

from collections import defaultdict
from collections.abc import Iterator

import cv2
import numpy as np

from inkgraph.finding.boxes import shared_areas, sizes_of
from inkgraph.finding.sheet import Sheet
from inkgraph.ink.morphology import grow

_MARGIN = 0.05  # of a symbol's size: its own ink may reach this far out of its box, and a pen more
_GAP = 0.08  # of the usual symbol's size: a line goes on over a break this short
_DOT = 1.15  # pen widths: the radius of a dot that joins two lines where they cross
_DENSE = 1.4  # times the ink about a plain line, which lines that meet have at least
_STRAIGHT = np.cos(np.radians(30))  # a line goes on within this angle
_RING = np.exp(2j * np.pi * np.arange(72) / 72)


def nets(sheet: Sheet, boxes: np.ndarray) -> list[list[int]]:
    """For each run of ink that reaches two or more of the boxes, which ones."""
    if len(boxes) < 2:
        return []
    sizes = np.sqrt(sizes_of(boxes).prod(axis=1))
    reach = max(1, round(_GAP * np.median(sizes) / 2))
    margins = (_MARGIN * sizes + sheet.pen)[:, None] * [-1, -1, 1, 1]
    areas = np.round(boxes + margins).clip(0).astype(int)
    lines = (sheet.ink > 0).astype(np.uint8)
    found = _abutting(lines, areas)
    for left, top, right, bottom in areas:
        lines[top:bottom, left:right] = 0
    runs, reached = _runs(lines, sheet.pen, reach), defaultdict(list)
    for i, (left, top, right, bottom) in enumerate(
        (areas + reach * np.sign(margins)).clip(0).astype(int)
    ):
        for run in np.unique(runs[top:bottom, left:right]).tolist():
            reached[run].append(i)
    joined = [symbols for run, symbols in reached.items() if run and len(symbols) > 1]
    return joined + [pair for pair in found if not any({*pair} <= {*net} for net in joined)]


def _runs(lines: np.ndarray, pen: float, reach: int) -> np.ndarray:
    """A number for each run of ink. Where two lines cross, each goes on by itself."""
    grown, radius = grow(lines, reach), 1.5 * (pen + 2 * reach)
    crossings = list(_crossings(lines, pen, radius + 2))
    for centre, _ in crossings:
        cv2.circle(grown, centre, round(radius), 0, cv2.FILLED)
    count, runs = cv2.connectedComponents(grown)
    names = np.arange(count)
    for _, arms in crossings:
        for one, other in runs[arms].reshape(2, 2).T:
            if one and other:
                names[names == names[other]] = names[one]
    return names[np.asarray(runs, int)]


def _crossings(
    lines: np.ndarray, pen: float, radius: float
) -> Iterator[tuple[list[int], tuple[np.ndarray, np.ndarray]]]:
    """The centre of each crossing with no dot, and the rows and columns of its arms at `radius`."""
    blur = 1.5 * pen
    density = cv2.GaussianBlur(lines.astype(np.float32), (0, 0), blur)
    plain = pen / (blur * np.sqrt(2 * np.pi))
    peaks = (density >= grow(density, round(radius))) & (density > _DENSE * plain) & (lines > 0)
    depth = grow(cv2.distanceTransform(lines, cv2.DIST_L2, 5), round(pen))
    for y, x in np.argwhere(peaks & (depth < _DOT * pen + 1)).tolist():
        near, far = (_arms(lines, x, y, reach) for reach in (radius / 2, radius))
        if len(near) == len(far) == 4 and ((far[:2] / -far[2:]).real > _STRAIGHT).all():
            yield [x, y], _pixels(lines, x, y, radius * far)


def _arms(lines: np.ndarray, x: int, y: int, radius: float) -> np.ndarray:
    """The direction of each line that a circle meets, in order round it, as a complex number."""
    inked = lines[_pixels(lines, x, y, radius * _RING)].astype(int)
    first = inked.argmin()
    edges = np.flatnonzero(np.diff(np.roll(inked, -first), append=0)).reshape(-1, 2)
    return _RING[(first + (edges.sum(axis=1) + 1) // 2) % len(_RING)]


def _pixels(lines: np.ndarray, x: int, y: int, steps: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    places = np.round([y + steps.imag, x + steps.real]).astype(int)
    rows, columns = places.clip(0, np.subtract(lines.shape, 1)[:, None])
    return rows, columns


def _abutting(lines: np.ndarray, areas: np.ndarray) -> list[list[int]]:
    """Neighbours so close that the line between them lies wholly in their boxes."""
    pairs, sizes = [], sizes_of(areas).prod(axis=1)
    for i, area in enumerate(areas):
        shared = shared_areas(areas[:i], area)
        for j in np.flatnonzero((shared > 0) & (shared < np.minimum(sizes[:i], sizes[i]))).tolist():
            (left, top), (right, bottom) = (
                np.maximum(area, areas[j])[:2],
                np.minimum(area, areas[j])[2:],
            )
            if lines[top:bottom, left:right].any():
                pairs.append([j, i])
    return pairs
