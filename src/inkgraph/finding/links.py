"""The lines that join symbols: what is left of the ink once the symbols are lifted out."""

from collections import defaultdict

import cv2
import numpy as np

from inkgraph.finding.boxes import shared_areas, sizes_of
from inkgraph.finding.sheet import Sheet
from inkgraph.ink.morphology import grow

_MARGIN = 0.05  # of a symbol's size: its own ink may reach this far out of its box, and a pen more
_GAP = 0.08  # of the usual symbol's size: a line goes on over a break this short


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
    runs, reached = cv2.connectedComponents(grow(lines, reach))[1], defaultdict(list)
    for i, (left, top, right, bottom) in enumerate(
        (areas + reach * np.sign(margins)).clip(0).astype(int)
    ):
        for run in np.unique(runs[top:bottom, left:right]).tolist():
            reached[run].append(i)
    joined = [symbols for run, symbols in reached.items() if run and len(symbols) > 1]
    return joined + [pair for pair in found if not any({*pair} <= {*net} for net in joined)]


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
