"""Adapting to a page: a symbol should look like the others there that are read as its class.

The symbols of one page share a scale and a pen, so they are compared at their true size, which
tells apart what a few examples from elsewhere cannot. No symbol is evidence for its own ink.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from inkgraph.graph.patches import to_patches
from inkgraph.ink.clean import Inks
from inkgraph.match.edges.maps import edge_maps
from inkgraph.match.edges.whitening import whitening
from inkgraph.match.scan.discriminant import class_sums
from inkgraph.read.context import Context
from inkgraph.read.lattice import PASSED, Search

WEIGHT = 30.0  # of a cosine, for a stroke as long as the body is high
ONE_HAND = 0.45, 0.6  # the usual likeness on a page by many writers, and the least by one
FAIR = 0.9  # the share of the page's usual likeness that costs nothing
FEW = 2.0  # a class with this many peers has half of its say
WINDOW = 1.5  # symbol sizes
MEASURES = 0.3  # the weight of size and place, beside edges of unit length
LEAST, AMPLE = 30, 500  # symbols: to adapt at all, and to show how the hand varies
LEAST_SHRINK = 0.15
ROUNDS = 3


class Candidates(NamedTuple):
    """The inks that the steps of one line's lattice take."""

    numbers: np.ndarray  # as the lattice has them, in order
    lengths: np.ndarray  # of their strokes, in body heights
    looks: np.ndarray
    familiar: np.ndarray  # an ink that is like no taught class is nobody's peer

    def rows(self, search: Search, steps: np.ndarray | slice) -> np.ndarray:
        return np.searchsorted(self.numbers, search.lattice.inks[steps])

    def peers(self, search: Search) -> np.ndarray:
        """The steps of the cheapest reading that others are compared with."""
        return search.symbols[self.familiar[self.rows(search, search.symbols)]]


def looks_of(inks: Inks, measures: np.ndarray, unit: float) -> np.ndarray:
    maps = edge_maps(to_patches(inks, WINDOW * unit).pixels)
    return np.hstack([maps, MEASURES * measures], dtype=np.float32)


def adapted(
    searches: Sequence[Search], lines: Sequence[Candidates], context: Context, classes: int
) -> Sequence[Search]:
    """Each line's search again, with a charge for being unlike the page's other symbols."""
    for _ in range(ROUNDS):
        if sum(map(len, map(Candidates.peers, lines, searches))) < LEAST:
            break
        peers = _Peers(searches, lines, classes)
        searches = [
            search.lattice.charged("page", charges).search(context)
            for search, charges in zip(searches, peers.charges(), strict=True)
        ]
    return searches


class _Peers:
    """What the page's symbols look like, class by class, as it is read so far."""

    def __init__(
        self, searches: Sequence[Search], lines: Sequence[Candidates], classes: int
    ) -> None:
        self.lines = list(zip(searches, lines, strict=True))
        seen = np.vstack([line.looks[line.rows(s, line.peers(s))] for s, line in self.lines])
        letters = np.concatenate([s.lattice.letters[line.peers(s)] for s, line in self.lines])
        self.counts, self.mean = np.bincount(letters, minlength=classes), seen.mean(axis=0)
        means = class_sums(seen, letters, classes) / self.counts.clip(1)[:, None].astype(np.float32)
        apart = seen - means[letters]
        self.whitening = whitening(apart.T @ apart, max((AMPLE / len(seen)) ** 2, LEAST_SHRINK))
        self.sums = class_sums(self._whitened(seen), letters, classes)

    def charges(self) -> list[np.ndarray]:
        """For each line, what each step pays. It is below 0 for a good likeness."""
        found = [self._likenesses(*line) for line in self.lines]
        read = np.hstack(
            [it[:, line.peers(s)] for it, (s, line) in zip(found, self.lines, strict=True)]
        )
        shown = read[0, read[1] > 0]
        usual = np.median(shown) if len(shown) else 0
        weight, fair = WEIGHT * np.interp(usual, ONE_HAND, (0, 1)), FAIR * usual
        charges = []
        for (search, line), (likenesses, counts) in zip(self.lines, found, strict=True):
            inked, rows = search.lattice.inks != PASSED, line.rows(search, slice(None))
            costs = line.lengths[rows] * counts / (counts + FEW) * (fair - likenesses)
            # Being odd is no reason to go unread, so only what is passed over already may be.
            charges.append(weight * np.where(inked, costs, 1))
            charges[-1][search.path[~inked[search.path]]] = 0
        return charges

    def _likenesses(self, search: Search, line: Candidates) -> np.ndarray:
        """(2, steps): each one's mean cosine with the peers of its class, and how many they are."""
        starts, stops, letters = (each[:, None] for each in search.lattice[:3])
        points, rows = self._whitened(line.looks), line.rows(search, slice(None))
        read = line.peers(search)
        own = (letters == letters[read].T) & (starts < stops[read].T) & (stops > starts[read].T)
        counts = self.counts[letters[:, 0]] - own.sum(axis=1)
        totals = (points @ self.sums.T)[rows, letters[:, 0]]
        totals -= ((points @ points[rows[read]].T)[rows] * own).sum(axis=1)
        return np.stack([totals / counts.clip(1), counts])

    def _whitened(self, looks: np.ndarray) -> np.ndarray:
        rows = (looks - self.mean) @ self.whitening
        return rows / (np.linalg.norm(rows, axis=1, keepdims=True) + np.float32(1e-9))
