"""Finding each symbol of a transcript in its line, with no boxes and no model to start from.

Guessing how letters look and where they lie take turns, from coarse letters to fine ones. A line
is judged by what the other lines say of its letters, so that no mistake confirms itself.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from inkgraph.match.edges.whitening import whitening
from inkgraph.match.scan import strip
from inkgraph.match.scan.hand import Looks
from inkgraph.match.scan.states import PAPER, first_states, median_widths, state_counts
from inkgraph.read.chain import GAP, Chain, chain_of, occupancy

STAGES = (3, 2, 1, 1)  # how many neighbouring states look alike in each
ROUNDS = 4
AXES = 96
SHRINK, SHARPNESS = 1.0, 0.2
DOUBT = 2.0  # columns of ordinary ink that each state's mean starts from
WORST, WORST_IN_A_GAP = 8.0, 3.0  # a blot costs a column no more than this
LEAST_IN_A_GAP = 2.0
UNTAUGHT = 2.5  # what any column costs a letter that the hand has not shown
FIRM = 0.5  # of full ink
USUAL_LINES = 8  # the mean width counts for this many lines in the first guess at each letter's

Track = Callable[[Sequence[int]], Iterable[int]]


class Alignment(NamedTuple):
    """One line, column by column."""

    owners: np.ndarray  # the symbol that it belongs to, or GAP
    misfits: np.ndarray  # how much better some other state would suit it; NaN if no line can say
    inked: np.ndarray


def align(
    strips: Sequence[np.ndarray], texts: Sequence[np.ndarray], track: Track = iter
) -> list[Alignment]:
    """`texts` number the letters from 0, and have GAP for a space."""
    inked = list(map(_inked, strips))
    views = _reduced([strip.edge_table(each) for each in strips])
    letters = 1 + max(text.max() for text in texts)
    widths = _first_widths(texts, inked, letters)
    looks = _Looks(views, inked)
    paths: list[tuple[np.ndarray, np.ndarray]] = []
    for step in track(range(len(STAGES) * ROUNDS)):
        stage, round_ = divmod(step, ROUNDS)
        if round_ == 0:
            counts = state_counts(widths)
            kinds = np.maximum(1, np.rint(counts / STAGES[stage])).astype(int)
            chains = [chain_of(text, counts, first_states(kinds), kinds) for text in texts]
            guesses = map(_on_path, chains, paths) if paths else map(_by_ink, chains, inked)
            looks.learn(chains, guesses, 1 + kinds.sum(), DOUBT * STAGES[stage])
        paths = looks.realign(leave_out=stage + 1 < len(STAGES))
        spans = [
            np.bincount(o[o != GAP], minlength=len(t))
            for (o, _), t in zip(paths, texts, strict=True)
        ]
        said, found = np.concatenate(texts), np.concatenate(spans)
        widths = median_widths(said[said != GAP], found[said != GAP], letters)
    return [Alignment(path[0], looks.misfits(i), inked[i]) for i, path in enumerate(paths)]


def align_by(looks: Looks, image: np.ndarray, text: np.ndarray) -> Alignment:
    """One strip, by a hand that is learned already. The letter after its last is any other."""
    counts, inked = state_counts(np.r_[looks.widths, np.median(looks.widths)]), _inked(image)
    chain = chain_of(text, counts, first_states(counts), counts)
    taught = looks.columns.costs(strip.column_views(strip.edge_table(image)))
    taught -= taught.min(axis=1, keepdims=True)
    costs = np.c_[taught, np.full((len(taught), counts[-1]), UNTAUGHT)][:, chain.states]
    links = occupancy(chain, _bounded(costs, inked), inked)[1]
    slots = chain.slots[links]
    known = chain.states[slots] < taught.shape[1]
    misfits = np.where(known, costs[np.arange(len(slots)), slots], np.nan)
    return Alignment(chain.owners[links], misfits, inked)


class _Looks:
    """Each state's mean column, kept as a sum for each line so that one can be left out."""

    def __init__(self, views: list[np.ndarray], inked: list[np.ndarray]) -> None:
        self.views, self.inked = views, inked
        self.scatter = sum(view.T @ view for view in views)
        self.ink = sum(w @ view for w, view in zip(inked, views, strict=True)) / sum(
            map(sum, inked)
        )
        self.paper = views[0][0]  # the margin
        self.likeliest: list[np.ndarray] = []

    def learn(
        self, chains: list[Chain], guesses: Iterable[np.ndarray], states: int, doubt: float
    ) -> None:
        """Each guess is (columns, the line's states): how surely a column is in each."""
        self.chains, self.states, self.doubt = chains, states, doubt
        self.sums = [self._sums(line, guess) for line, guess in enumerate(guesses)]
        self._pool()

    def realign(self, leave_out: bool) -> list[tuple[np.ndarray, np.ndarray]]:
        """One round. Returns each column's symbol, and how far through that it lies."""
        paths, self.likeliest = [], []
        for line, chain in enumerate(self.chains):
            costs = self._costs(line, self._totals(line, leave_out)[chain.states])
            guess, links = occupancy(chain, _bounded(costs, self.inked[line]), self.inked[line])
            self.sums[line] = self._sums(line, guess)
            self.likeliest.append(chain.states[chain.slots[links]])
            paths.append((chain.owners[links], chain.progress[links]))
        self._pool()
        return paths

    def misfits(self, line: int) -> np.ndarray:
        totals, states = self._totals(line, True), self.likeliest[line]
        costs = self._costs(line, totals)
        misfits = costs[np.arange(len(states)), states] - costs.min(axis=1)
        return np.where(totals[states, -1] > self.doubt, misfits, np.nan)

    def _sums(self, line: int, guess: np.ndarray) -> np.ndarray:
        guess[:, PAPER] *= 1.01 - self.inked[line]  # or paper would learn what no letter claims
        return np.c_[guess.T @ self.views[line], guess.sum(axis=0)]

    def _pool(self) -> None:
        self.totals = np.zeros((self.states, self.sums[0].shape[1]), np.float32)
        for chain, sums in zip(self.chains, self.sums, strict=True):
            self.totals[chain.states] += sums
        sums, sizes = self.totals[:, :-1], self.totals[:, -1]
        within = self.scatter - (sums.T / (sizes + 1e-3)) @ sums
        variance = max(np.trace(within) / len(within) / sizes.sum(), 1e-6)
        self.white = whitening(within, SHRINK) * np.float32(np.sqrt(SHARPNESS / variance))

    def _totals(self, line: int, leave_out: bool) -> np.ndarray:
        totals = self.totals.copy()
        totals[self.chains[line].states] -= leave_out * self.sums[line]
        return totals

    def _costs(self, line: int, totals: np.ndarray) -> np.ndarray:
        """(columns, the states of `totals`), beside the cost of ordinary ink."""
        priors = np.tile(self.ink, (len(totals), 1))
        priors[PAPER] = self.paper
        means = (totals[:, :-1] + self.doubt * priors) / (totals[:, -1:] + self.doubt)
        means = ((means - self.ink) @ self.white).astype(np.float32)
        columns = ((self.views[line] - self.ink) @ self.white).astype(np.float32)
        return np.square(means).sum(axis=1) / 2 - columns @ means.T


def _inked(image: np.ndarray) -> np.ndarray:
    return (image.max(axis=0) / FIRM).clip(0, 1)


def _bounded(costs: np.ndarray, inked: np.ndarray) -> np.ndarray:
    costs = np.minimum(costs, WORST)
    costs[:, PAPER] = np.minimum(costs[:, PAPER], WORST_IN_A_GAP)
    costs[inked == 1, PAPER] = costs[inked == 1, PAPER].clip(LEAST_IN_A_GAP)
    return costs


def _reduced(tables: list[np.ndarray]) -> list[np.ndarray]:
    """The columns' views along the axes in which they vary most."""
    scatter = sum(view.T @ view for view in map(strip.column_views, tables))
    axes = np.linalg.eigh(scatter)[1][:, -AXES:]
    return [strip.column_views(table) @ axes for table in tables]


def _first_widths(texts: Sequence[np.ndarray], inked: list[np.ndarray], letters: int) -> np.ndarray:
    """The widths that best explain how much of each line has ink."""
    uses = np.array([np.bincount(text[text != GAP], minlength=letters) for text in texts], float)
    lengths = np.array([ink.sum() for ink in inked])
    mean = np.median(lengths / uses.sum(axis=1))
    system = uses.T @ uses + USUAL_LINES * np.eye(letters)
    widths = mean + np.linalg.solve(system, uses.T @ (lengths - mean * uses.sum(axis=1)))
    return widths.clip(0.4 * mean, 2 * mean)


def _by_ink(chain: Chain, inked: np.ndarray) -> np.ndarray:
    """The first guess, which knows only that letters have ink and gaps have none."""
    costs = np.tile(-np.log(0.2 + 0.8 * inked)[:, None], len(chain.states))
    costs[:, PAPER] = -np.log(1.02 - inked)
    return occupancy(chain, costs, inked)[0]


def _on_path(chain: Chain, path: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
    """The guess that keeps each column at the same place in the same symbol."""
    owners, progress = path
    inside = np.flatnonzero(chain.owners != GAP)
    places = (chain.owners + chain.progress)[inside]
    links = inside[
        np.rint(np.interp(owners + progress, places, np.arange(len(inside)))).astype(int)
    ]
    guess = np.zeros((len(owners), len(chain.states)), np.float32)
    guess[np.arange(len(owners)), np.where(owners == GAP, PAPER, chain.slots[links])] = 1
    return guess
