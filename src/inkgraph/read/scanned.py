"""One line scanned at one scale: the spans that its columns allow, each then seen whole."""

from functools import cached_property

import cv2
import numpy as np

from inkgraph.ink.band import Band
from inkgraph.match.scan import strip
from inkgraph.match.scan.discriminant import surprise
from inkgraph.match.scan.hand import Hand
from inkgraph.match.scan.states import PAPER, first_states, likely_spans, state_counts
from inkgraph.read.context import Context
from inkgraph.read.lattice import PASSED, Lattice, Search

# Costs are about the log of odds.
BEAM, NARROW_BEAM = 11.0, 7.0  # how far behind the best reading a span is kept, and seen whole
A_LETTER = 3.0
LETTER_WEIGHT, WORST_LETTER = 1.5, 8.0
SPACE_COLUMNS = 4

_NEARLY = 1 << 32 | 1  # makes one of the spans whose ends are a column apart
_HALFWAY = np.array([[-1], [9], [9], [-1]], np.float32) / 16


class Scanned:
    """A step's `inks` is its span, as start << 32 | stop."""

    def __init__(self, hand: Hand, context: Context, band: Band, step: float) -> None:
        self.hand, self.looks, self.step = hand, hand.looks, step
        self.table = strip.edge_table(strip.to_strip(band, step))
        self.search = self._seen_whole(self._spans().search(context)).search(context)

    def likeness(self, spans: np.ndarray, letters: np.ndarray) -> np.ndarray:
        """About 1 for a span like the examples of its letter, and 0 for one unlike them."""
        costs = self._whole[np.searchsorted(self._looked_at, spans | _NEARLY), letters]
        return costs / (self.looks.letters.ideals[letters] - 1e-6)

    @cached_property
    def found(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The starts, stops and letters of the cheapest reading."""
        lattice, steps = self.search.lattice, self.search.symbols
        return lattice.starts[steps], lattice.stops[steps], lattice.letters[steps]

    @cached_property
    def likenesses(self) -> np.ndarray:
        starts, stops, letters = self.found
        return self.likeness(starts << 32 | stops, letters)

    @property
    def fit(self) -> float:
        """How like their letters the spans are, on the whole."""
        return float(self.likenesses.clip(0, 1).sum() / (len(self.likenesses) + 1))

    @property
    def zoom(self) -> float:
        """How much wider its letters are than those that were taught."""
        starts, stops, letters = self.found
        trust = self.likenesses.clip(0, 1) ** 2
        return float((trust @ (stops - starts) + 1) / (trust @ self.looks.widths[letters] + 1))

    def _spans(self) -> Lattice:
        costs, counts = self._column_costs(), state_counts(self.looks.widths)
        spans, paid = likely_spans(costs, first_states(counts), counts, BEAM)
        paper = np.r_[0, costs[:, PAPER].cumsum()]

        def gaps(letter: int, columns: int) -> Lattice:
            starts, none = np.arange(len(paper) - columns), np.full(len(paper) - columns, PASSED)
            terms = {"scan": paper[columns:] - paper[:-columns]}
            return Lattice(starts, starts + columns, np.full(len(starts), letter), none, terms)

        starts, stops, found = spans.T
        letters = Lattice(starts, stops, found, starts << 32 | stops, {"scan": paid + A_LETTER})
        return Lattice.of(letters, gaps(PASSED, 1), gaps(self.hand.space, SPACE_COLUMNS))

    def _column_costs(self) -> np.ndarray:
        """Neighbouring columns look alike, so every other one is interpolated."""
        even = self.looks.columns.costs(strip.column_views(self.table, every=2))
        even -= even.min(axis=1, keepdims=True)
        costs = np.empty((2 * len(even), even.shape[1]), np.float32)
        costs[::2], costs[1::2] = even, cv2.filter2D(even, -1, _HALFWAY, anchor=(0, 1))
        return costs[: len(self.table)]

    def _seen_whole(self, search: Search) -> Lattice:
        """Charge each span for how unlike its letter it is."""
        lattice = search.within(NARROW_BEAM)
        steps = np.flatnonzero(lattice.inks != PASSED)
        self._looked_at, rows = np.unique(lattice.inks[steps] | _NEARLY, return_inverse=True)
        starts, stops = np.divmod(self._looked_at, 1 << 32)
        views = strip.letter_views(self.table, starts - 0.5, np.maximum(stops, starts + 1) - 0.5)
        self._whole, charges = self.looks.letters.costs(views), np.zeros(len(lattice.starts))
        charges[steps] = surprise(self._whole)[rows, lattice.letters[steps]]
        return lattice.charged("edges", LETTER_WEIGHT * np.minimum(charges, WORST_LETTER))
