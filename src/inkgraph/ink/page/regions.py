"""The columns and blocks that a page is read in."""

import numpy as np

from inkgraph.ink.page.grid import CELLS, Grid, grown
from inkgraph.ink.page.outskirts import outskirts
from inkgraph.ink.page.writing import Writing

_THREE_LINES = 2.4 * CELLS  # of ink, on both sides of a gutter
_LEAST_GUTTER = 12 * CELLS**2  # in area. Spaces that line up by chance make less
_TRIES = 8  # strips for each cell of the least gutter, as one gutter holds many


def find_regions(writing: Writing, backwards: bool) -> list[np.ndarray]:
    """The marks of each region: from the top and the left, or the right if `backwards`.

    Notes in the margins come last.
    """
    if writing.is_strip:
        return [np.flatnonzero(writing.firm)]
    grid = Grid(writing)
    own = ~outskirts(writing, grid)
    runs_on = grid.under_marks(grown(grid.text, grid.gutter, 2 * grid.gutter)) > 0
    notes = own & grid.beside_the_text() & ~runs_on
    covered, (x, y) = grid.covered(own & ~notes & grid.body), grid.centres.T
    height, width = covered.shape
    if backwards:
        covered, x = np.ascontiguousarray(covered[:, ::-1]), width - x - 1e-6
    blocks = _blocks(covered, grid.running_text(covered), grid.gutter, 0, 0, width, height)
    regions = [own & ~notes & (x >= a) & (y >= b) & (x < c) & (y < d) for a, b, c, d in blocks]
    sides = notes & (x < width / 2), notes & (x >= width / 2)
    regions += [side for side in sides if writing.weighty[side].any()]
    return [np.flatnonzero(region) for region in regions if region.any()]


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
    clear = grown(grid, 1, gutter) == 0
    starts = clear & ~np.vstack([np.zeros((1, width), bool), clear[:-1]])
    # Each upright run of clear cells gets a number of its own.
    strips = np.cumsum(starts.T).reshape(width, height).T * clear
    rows, columns = np.arange(height)[:, None], np.arange(width)
    before = np.maximum.accumulate(np.where(grid, columns, 0), axis=1)
    after = np.minimum.accumulate(np.where(grid, columns, width - 1)[:, ::-1], axis=1)[:, ::-1]
    sides = [text[rows, nearest] * clear for nearest in (before, after)]
    flanked = np.minimum(*(np.bincount(strips.ravel(), side.ravel()) for side in sides))
    tried = min(_TRIES * gutter, int((flanked >= _THREE_LINES).sum()))
    for strip in np.argsort(-flanked)[:tried]:
        ys, xs = np.nonzero(strips == strip)
        start, stop = before[ys, xs].max(), after[ys, xs].min()
        if (stop - start - 1) * flanked[strip] >= _LEAST_GUTTER:
            return int(start + stop + 1) // 2, int(ys[0]), int(ys[-1]) + 1
    return None
