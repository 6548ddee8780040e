"""The runs of a line's parts that could be one symbol, and what is quickly seen of each."""

from typing import NamedTuple

import numpy as np

from inkgraph.ink.band import band_of
from inkgraph.model.recogniser import Judgement, Recogniser
from inkgraph.read.cutouts import Cutouts, cut_out
from inkgraph.read.parts import Parts, Runs, islands, to_parts, to_runs
from inkgraph.read.sizes import SLIGHT, Sizes

CLASSES = 6  # kept for each run
LEAST_BODY = 0.75  # of the size of a typical mark, since a row of dashes has next to no height
WIDEST, AT_LEAST = 1.5, 2.0  # a run is at most this many times the widest class, or body heights
ROOM = 0.25  # body heights of paper on both sides of an island
SETTLED, SOUND = 0.7, 0.6  # the strangeness under which an island is left alone, and a mark uncut
BROADER = 0.3  # than its class, as the log of width over height
SHAPELY = 6  # pen widths of stroke


class Proposals(NamedTuple):
    parts: Parts
    runs: Runs
    lengths: np.ndarray  # of each run's strokes, in body heights
    weights: np.ndarray  # of its shape, which says little if it is hardly more than a dot
    measured: np.ndarray  # width and height as the symbol stands, and how far below the middle
    farness: np.ndarray  # of its edges from every example's
    classes: np.ndarray  # (runs, CLASSES): those that its edges favour
    dissent: np.ndarray  # and how little
    judged: Judgement  # of the runs that are `whole`, in order


def propose(
    model: Recogniser, sizes: Sizes, ink: np.ndarray, size: float, column: bool
) -> Proposals:
    """`ink` runs across, and `size` is that of its typical mark."""
    band = band_of(ink)
    body = max(band.body, LEAST_BODY * size)
    parts = to_parts(band, body)
    extents = np.exp(sizes.means[:, :2])
    widest = extents[:, int(column)].max() / np.median(extents[:, int(not column)])
    runs = to_runs(parts, max(WIDEST * widest, AT_LEAST) * body)

    inks, boxes = cutouts_of(parts, runs.take(np.flatnonzero(runs.whole)), column)
    judged, misfits = model.judge_inks(inks), np.full(len(runs.starts), np.inf)
    usual = (
        _breadths(boxes, parts.pen) - sizes.breadths(column)[judged.costs.argmin(axis=1)] < BROADER
    )
    misfits[runs.whole] = np.where(usual, judged.strangeness, np.inf)
    kept = _unsettled(parts, runs, misfits, ROOM * body)
    judged = Judgement(*(each[kept[runs.whole]] for each in judged))
    runs = runs.take(np.flatnonzero(kept))

    inks, boxes = cutouts_of(parts, runs, column)
    said = model.edge_scores(inks)
    classes = cheapest(-said.votes)
    dissent = (1 - np.take_along_axis(said.votes, classes, axis=1)).clip(0)
    extents = np.maximum(boxes[:, 2:] - boxes[:, :2] - parts.pen, 0)
    drops = (boxes[:, 1] + boxes[:, 3]) / 2 - band.middle[(boxes[:, 0] + boxes[:, 2]) // 2]
    measured = np.c_[extents[:, ::-1], drops * np.nan] if column else np.c_[extents, drops]
    lengths = np.bincount(runs.pieces.owners, parts.lengths[runs.pieces.marks - 1])
    weights = lengths * np.minimum(lengths * body / (SHAPELY * parts.pen), 1)
    farness = 1 - said.nearness
    return Proposals(parts, runs, lengths, weights, measured, farness, classes, dissent, judged)


def cutouts_of(parts: Parts, runs: Runs, column: bool) -> Cutouts:
    return cut_out(parts.ink, parts.marks, runs.pieces, len(runs.starts), column)


def cheapest(costs: np.ndarray) -> np.ndarray:
    """Each row's CLASSES cheapest columns, in order."""
    chosen = np.argpartition(costs, min(CLASSES, costs.shape[1]) - 1)[:, :CLASSES]
    order = np.take_along_axis(costs, chosen, axis=1).argsort(kind="stable")
    return np.take_along_axis(chosen, order, axis=1)


def _breadths(boxes: np.ndarray, pen: float) -> np.ndarray:
    extents = boxes[:, 2:] - boxes[:, :2] - pen
    shares = extents.clip(0) / extents.max(axis=1, keepdims=True).clip(1)
    return np.log(shares + SLIGHT) @ (1, -1)


def _unsettled(parts: Parts, runs: Runs, misfits: np.ndarray, room: float) -> np.ndarray:
    """Which runs are still worth trying. A mark that is plainly one taught symbol is not cut, and
    one that also stands well apart is not tried in any pieces."""
    apart = islands(parts, runs, room)
    settled = apart[misfits[apart] < SETTLED]
    inside = np.zeros(len(parts.lengths) + 1, int)
    inside[runs.starts[settled] + 1] += 1
    inside[runs.stops[settled]] -= 1
    inside = inside.cumsum()

    owners, blots = runs.pieces.owners, parts.blots[runs.pieces.marks - 1]
    is_sound = np.isin(blots, blots[misfits[owners] < SOUND])
    pairs, taken = np.unique((owners << 32 | blots)[is_sound], return_counts=True)
    cutting = pairs[taken < np.bincount(parts.blots)[pairs & 0xFFFFFFFF]] >> 32
    kept = inside[runs.starts] + inside[runs.stops] == 0
    kept[cutting] = False
    return kept
