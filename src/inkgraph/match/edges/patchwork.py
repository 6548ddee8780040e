"""A closer look at close calls: each class pieces the query together from several examples.

Every place of the query takes its best match in any of them, a little shifted if need be. So a
symbol may have the top of one example and the bottom of another.
"""

from typing import NamedTuple

import numpy as np

from inkgraph.graph.patches import SIDE
from inkgraph.kernels import borrowing_kernel, inner_kernel
from inkgraph.lanes import WIDTH, load, new_table, spread, store
from inkgraph.match.edges.maps import DIRECTIONS, pooled

SOURCES = 4  # a class's nearest examples, from which the parts are taken
WORTH = 0.4  # in votes, of the log of a ratio of two misfits
OVERRULED = 0.25  # the share of the first votes that gives way to it
VARIETY = 0.15  # a misfit is divided by this power of its examples' misfits with their classmates
LEAST_MISFIT = 0.01

GRID, POOLING = WIDTH, 0.6  # cells along a patch's side, and the deviation of each in cells
EVERY_WAY, SIDEDNESS = (
    0.6,
    0.4,
)  # how much of a cell's mean is taken out; what an edge's side counts
REACH, SHIFT_COST = 3, 0.02  # in cells; a match costs this share more for each square cell of shift
WINDOW = 1.8  # the deviation, in cells, of what one place sees
STEP = 24  # levels of a stored byte to each unit

_ROWS, _TAPS = GRID // 2, 2 * REACH + 1  # places lie on every other row
_square = np.indices((_TAPS, _TAPS)).reshape(2, -1).T - REACH
_SHIFTS = _square[np.hypot(*_square.T) < REACH]
_WINDOW = np.exp(-0.5 * ((np.arange(_TAPS) - REACH) / WINDOW) ** 2, dtype=np.float32)
_WINDOW /= _WINDOW.sum()
# (x, y) of each place, in pixels from the middle of the patch
PLACES = (np.indices((GRID, GRID))[::-1, ::2].reshape(2, -1).T - (GRID - 1) / 2) * SIDE / GRID


class Pieced(NamedTuple):
    """A row for each class that was close for a query, sorted by query."""

    queries: np.ndarray
    classes: np.ndarray
    misfits: np.ndarray  # (rows, places), adding up to the class's misfit
    variety: np.ndarray  # of its sources: the log of their misfit, less that of the usual example

    def revised(self, votes: np.ndarray) -> np.ndarray:
        """The (queries, classes) votes, shared out again among the close classes."""
        cells, revised = (self.queries, self.classes), votes.copy()
        fits = VARIETY * self.variety - np.log(self.misfits.sum(axis=1))
        changes = WORTH * fits - OVERRULED * votes[cells]
        means = np.bincount(self.queries, changes) / np.bincount(self.queries).clip(1)
        revised[cells] += changes - means[self.queries]
        return revised

    def evidence(self, favoured: int, other: int) -> np.ndarray | None:
        """For one query: the votes that each place moves to one class, if both were close."""
        if favoured == other or not {favoured, other} <= {*self.classes.tolist()}:
            return None
        ours, theirs = (self.misfits[self.classes == c][0] for c in (favoured, other))
        return 2 * WORTH * (theirs - ours) / (theirs.sum() + ours.sum())


class Patchwork:
    """Row i of `patches` shows the example `origins[i]`. The examples themselves come first."""

    def __init__(self, patches: np.ndarray, origins: np.ndarray, classes: np.ndarray) -> None:
        self.maps, self.classes = fine_maps(patches), classes[origins]
        self.variety = _variety(self.maps, classes)[origins]

    def piece(self, patches: np.ndarray, close: np.ndarray, near: np.ndarray) -> Pieced:
        """Try the (queries, classes) that are `close`. `near` are each query's rows, or -1."""
        cells = np.arange(len(near))[:, None] * close.shape[1] + self.classes[near]
        tried = close.ravel()[cells] & (near >= 0)
        keys, rows = cells[tried], near[tried]
        order = np.argsort(keys, kind="stable")
        keys, rows = keys[order], rows[order]
        kept = np.arange(len(keys)) - np.searchsorted(keys, keys) < SOURCES
        cells, groups = np.unique(keys[kept], return_inverse=True)
        queries, classes = np.divmod(cells, close.shape[1])
        asked, which = np.unique(queries, return_inverse=True)
        found = misfits(fine_maps(patches[asked]), which, self.maps, rows[kept], groups)
        variety = np.bincount(groups, self.variety[rows[kept]]) / np.bincount(groups)
        return Pieced(queries, classes, found, variety)


def fine_maps(patches: np.ndarray) -> np.ndarray:
    """(n, GRID, DIRECTIONS × GRID) int8: how much edge lies along four axes, and on which side."""
    maps = np.empty((len(patches), GRID, DIRECTIONS, GRID), np.int8)
    for first in range(0, len(patches), 256):
        cells = pooled(patches[first : first + 256], GRID, POOLING).reshape(-1, *maps.shape[1:])
        cells *= (STEP * GRID) ** 2
        there, back = np.split(cells, 2, axis=2)
        axes, sides = np.sqrt(there + back), SIDEDNESS * (np.sqrt(there) - np.sqrt(back))
        axes -= EVERY_WAY / 4 * axes.sum(axis=2, keepdims=True)
        maps[first : first + 256] = np.rint(np.concatenate([axes, sides], axis=2)).clip(-127, 127)
    return maps.reshape(len(patches), GRID, DIRECTIONS * GRID)


def misfits(
    queries: np.ndarray, which: np.ndarray, maps: np.ndarray, rows: np.ndarray, groups: np.ndarray
) -> np.ndarray:
    """(groups, places): what is left of the map `queries[which[g]]` by the best of group g.

    `maps[rows[k]]` is in the group `groups[k]`.
    """
    found = np.full((len(which), _ROWS * GRID), np.inf, np.float32)
    tables = (
        new_table(GRID, DIRECTIONS * GRID),
        new_table(GRID + 2 * REACH, (DIRECTIONS + 1) * (GRID + REACH)),
        new_table(GRID + 2 * REACH, WIDTH),
        new_table(len(_SHIFTS) * _ROWS, 2 * WIDTH),
    )
    _match(queries, which, maps, np.ascontiguousarray(rows), groups, *tables, found)
    return (found / STEP**2 + LEAST_MISFIT) / found.shape[1]


def _variety(maps: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """The log of each example's misfit with a few classmates, less the mean; 0 if it is alone."""
    order = np.argsort(classes, kind="stable")
    firsts, sizes = np.searchsorted(classes[order], classes[order]), np.bincount(classes)
    sizes, variety = sizes[classes[order]], np.zeros(len(classes))
    own, step = np.nonzero(np.arange(1, SOURCES) < sizes[:, None])
    if len(own):
        mates = firsts[own] + (own - firsts[own] + step + 1) % sizes[own]
        judged, groups = np.unique(own, return_inverse=True)
        logs = np.log(misfits(maps, order[judged], maps, order[mates], groups).sum(axis=1))
        variety[order[judged]] = logs - logs.mean()
    return variety


@borrowing_kernel
def _match(
    queries: np.ndarray,
    which: np.ndarray,
    maps: np.ndarray,
    rows: np.ndarray,
    groups: np.ndarray,
    query: np.ndarray,
    source: np.ndarray,
    gaps: np.ndarray,
    pooled: np.ndarray,
    best: np.ndarray,
) -> None:
    source[:], gaps[:], pooled[:] = 0, 0, 0  # their margins stay blank paper
    for k in range(len(rows)):
        group = groups[k]
        _unpack(queries[which[group]], query, 0)
        _unpack(maps[rows[k]], source, REACH)
        for shift in range(len(_SHIFTS)):
            _compare(query, source, REACH + _SHIFTS[shift, 0], REACH + _SHIFTS[shift, 1], gaps)
            for row in range(_ROWS):
                gap = spread(0)
                for tap in range(_TAPS):
                    gap += load(gaps, 2 * row + tap, 0) * _WINDOW[tap]
                store(pooled, shift * _ROWS + row, REACH, gap)
        for row in range(_ROWS):
            least = load(best, group, row * GRID)
            for shift in range(len(_SHIFTS)):
                gap = spread(0)
                for tap in range(_TAPS):
                    gap += load(pooled, shift * _ROWS + row, tap) * _WINDOW[tap]
                price = 1 + SHIFT_COST * (_SHIFTS[shift, 0] ** 2 + _SHIFTS[shift, 1] ** 2)
                least = min(least, gap * price)
            store(best, group, row * GRID, least)


@inner_kernel
def _unpack(cells: np.ndarray, table: np.ndarray, margin: int) -> None:
    for y in range(GRID):
        for channel in range(DIRECTIONS):
            given = cells[y, channel * GRID :]
            row = table[y + margin, margin + channel * (GRID + margin) :]
            for x in range(GRID):
                row[x] = given[x]


@inner_kernel
def _compare(query: np.ndarray, source: np.ndarray, top: int, left: int, gaps: np.ndarray) -> None:
    for y in range(GRID):
        gap = spread(0)
        for c in range(DIRECTIONS):
            step = load(query, y, c * GRID) - load(source, top + y, left + c * (GRID + REACH))
            gap += step * step
        store(gaps, REACH + y, 0, gap)
