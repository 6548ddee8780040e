"""Which marks are the page's own, and the columns and blocks that they are read in."""

import cv2
import numpy as np

from inkgraph.ink.page.writing import SMALL, STRIP, Writing

_CELL = 0.25  # symbol sizes, as are the next six
_NARROWEST_GUTTER = 1.0
_SHORTEST_RUN = 4  # of running text
_THREE_LINES = 2.4  # of ink, beside a gutter
_SLIVER = 0.3
_APART = 1.5
_MARGIN = 3.5
_LEAST_GUTTER = 12  # square symbol sizes. Spaces that line up by chance make less
_PAGEFUL = 100  # marks
_ASIDE = 0.15  # of the ink: less than this, apart from the rest and off the edge, is not the page


def find_regions(writing: Writing, backwards: bool) -> list[np.ndarray]:
    """The marks of each region, from the top and the left, or the right if `backwards`."""
    marks, size = writing.marks, writing.size
    own = np.flatnonzero(writing.firm)
    if len(writing.dark) <= STRIP * size:
        return [own]
    cell = _CELL * size
    boxes = np.c_[np.floor(marks.boxes[:, :2] / cell), np.ceil(marks.boxes[:, 2:] / cell)].astype(
        int
    )
    own = own[~_slivers(writing)[own]]
    body = writing.weighty & (marks.heights < 3 * size)
    grid = np.zeros(boxes[:, :1:-1].max(axis=0), np.uint8)
    covered = _covered(grid, boxes[body])
    space = _usual_space(covered, boxes[body])
    gutter = round(max(_NARROWEST_GUTTER / _CELL, 2.5 * space))
    text = _running_text(covered, gutter)
    prose = (
        body.sum() > _PAGEFUL
        and space < 0.75 / _CELL
        and text[covered > 0].sum() > 0.6 * covered.sum()
    )
    beside = np.zeros(len(boxes), bool)
    if prose:
        filled = np.flatnonzero(text.sum(axis=0) > 0.1 * text.sum(axis=0).max())
        beside = (boxes[:, 2] < filled[0] - gutter) | (boxes[:, 0] > filled[-1] + gutter)
    margins = beside | (prose & (writing.inland < _MARGIN * size))
    own = own[~_outskirts(writing, grid, boxes, own, space, margins[own], prose)]
    notes = own[beside[own] & ~_continues(text, boxes[own], gutter)]
    own = np.setdiff1d(own, notes)
    grid = _covered(grid, boxes[own[body[own]]])
    x, y = (marks.centres[own] / cell).T
    if backwards:
        grid, x = np.ascontiguousarray(grid[:, ::-1]), grid.shape[1] - x - 1e-6
    blocks = _blocks(grid, _running_text(grid, gutter), gutter, 0, 0, *grid.shape[::-1])
    regions = [own[(x >= a) & (y >= b) & (x < c) & (y < d)] for a, b, c, d in blocks]
    left = boxes[notes, 0] < grid.shape[1] / 2
    regions += [side for side in (notes[left], notes[~left]) if writing.weighty[side].any()]
    return [region for region in regions if len(region)]


def _covered(grid: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    covered = np.zeros_like(grid)
    for left, top, right, bottom in boxes.tolist():
        covered[top:bottom, left:right] = 1
    return covered


def _usual_space(grid: np.ndarray, boxes: np.ndarray) -> float:
    """The usual gap between neighbours in a row, in cells. Those that abut count as 0."""
    rows, columns = grid.nonzero()
    gaps = np.diff(columns)[np.diff(rows) == 0] - 1
    pairs = (boxes[:, 3] - boxes[:, 1]).sum() - grid.any(axis=1).sum()
    return float(np.sort(gaps)[-1 - int(0.4 * pairs)]) if 0 < pairs < len(gaps) else 0.0


def _continues(text: np.ndarray, boxes: np.ndarray, gutter: int) -> np.ndarray:
    """Whether each box is part of a line of running text, which may be longer than the rest."""
    return _grown(text, gutter, 2 * gutter)[(boxes[:, 1] + boxes[:, 3]) // 2 - 1, boxes[:, 0]] > 0


def _slivers(writing: Writing) -> np.ndarray:
    """Marks that lie along the edge. In an image that is cropped close, symbols may."""
    along = (writing.at_rim | writing.on_desk) & (writing.inland < _SLIVER * writing.size)
    cropped = (
        writing.at_rim & ~along & writing.weighty & (writing.marks.lengths < 2 * writing.size)
    ).any()
    return along & (writing.on_desk or not cropped)


def _outskirts(
    writing: Writing,
    grid: np.ndarray,
    boxes: np.ndarray,
    own: np.ndarray,
    space: float,
    margins: np.ndarray,
    prose: bool,
) -> np.ndarray:
    """Which of `own` are a binding, the edge of the sheet or a facing page.

    They lie at the edge, apart from the writing, and are unlike it or cut off. `prose` has margins.
    """
    marks, size = writing.marks, writing.size
    touching, heights, pens = writing.at_rim[own], marks.heights[own], marks.pens[own]
    giant = touching & (heights > 3 * size)
    large = (marks.lengths[own] > SMALL * size) & ~giant
    reach = round(_APART / _CELL)
    count, clusters = cv2.connectedComponents(
        _grown(_covered(grid, boxes[own[large]]), reach, reach)
    )
    x, y = (marks.centres[own] / (_CELL * size)).astype(int).T
    cluster = clusters[y, x] * ~giant

    def total(values: np.ndarray) -> np.ndarray:
        return np.bincount(cluster, values, count)

    edgy = touching | margins
    ink, pen = total(marks.areas[own] * ~giant), marks.typical(marks.pens, writing.firm)
    outer = (total(edgy) > 0) & (ink < _ASIDE * ink.sum())
    outer[[0, ink.argmax()]] = False
    alike = writing.weighty[own] & (heights > 0.6 * size) & (heights < 3 * size) & (pens < 2 * pen)
    # The outer symbols of a sheet that is cropped close are cut too, but are no further off.
    step = round(4 * space) + 2 * reach
    near = total(_grown(_covered(grid, boxes[own[large & ~outer[cluster]]]), step, step)[y, x]) > 0
    whole = alike & (~touching | (near[cluster] & (not prose)))
    facing = (total(large & touching) >= 3) & (prose | ~near)
    outer &= facing | (total(marks.areas[own] * whole) < 0.5 * ink)
    return outer[cluster] | (touching & (cluster == 0))


def _grown(grid: np.ndarray, height: int, width: int) -> np.ndarray:
    return cv2.dilate(grid, np.ones((height, width), np.uint8))


def _running_text(grid: np.ndarray, gutter: int) -> np.ndarray:
    """Long stretches of writing that have no gap as wide as a gutter."""
    padded = np.pad(grid, ((0, 0), (gutter, gutter)))
    joined = cv2.morphologyEx(padded, cv2.MORPH_CLOSE, np.ones((1, gutter | 1), np.uint8))
    run = np.ones((1, round(_SHORTEST_RUN / _CELL) | 1), np.uint8)
    return cv2.morphologyEx(joined, cv2.MORPH_OPEN, run)[:, gutter:-gutter]


def _blocks(
    grid: np.ndarray, text: np.ndarray, gutter: int, left: int, top: int, right: int, bottom: int
) -> list[tuple[int, int, int, int]]:
    """Part a box at its best gutter: what is above it, left of it, right of it, and below."""
    window = np.s_[top:bottom, left:right]
    found = _best_gutter(grid[window], text[window], gutter) if top < bottom else None
    if found is None:
        return [(left, top, right, bottom)]
    x, start, stop = left + found[0], top + found[1], top + found[2]
    parts = [
        (left, top, right, start),
        (left, start, x, stop),
        (x, start, right, stop),
        (left, stop, right, bottom),
    ]
    return [block for part in parts for block in _blocks(grid, text, gutter, *part)]


def _best_gutter(grid: np.ndarray, text: np.ndarray, gutter: int) -> tuple[int, int, int] | None:
    """The x, top and bottom of the clear upright strip with most running text on both sides."""
    height, width = grid.shape
    clear = cv2.dilate(grid, np.ones((1, gutter), np.uint8)) == 0
    starts = clear & ~np.vstack([np.zeros((1, width), bool), clear[:-1]])
    strips = np.cumsum(starts.T).reshape(width, height).T * clear
    rows, columns = np.arange(height)[:, None], np.arange(width)
    before = np.maximum.accumulate(np.where(grid, columns, 0), axis=1)
    after = np.minimum.accumulate(np.where(grid, columns, width - 1)[:, ::-1], axis=1)[:, ::-1]
    sides = [text[rows, nearest] * clear for nearest in (before, after)]
    flanked = np.minimum(*(np.bincount(strips.ravel(), side.ravel()) for side in sides))
    for strip in np.argsort(-flanked)[
        : min(8 * gutter, int((flanked >= _THREE_LINES / _CELL).sum()))
    ]:
        ys, xs = np.nonzero(strips == strip)
        start, stop = before[ys, xs].max(), after[ys, xs].min()
        if (stop - start - 1) * flanked[strip] >= _LEAST_GUTTER / _CELL**2:
            return int(start + stop + 1) // 2, int(ys[0]), int(ys[-1]) + 1
    return None
