"""The ways to cut a line into symbols, and the cheapest way through them."""

from typing import NamedTuple

import numpy as np

from inkgraph.kernels import kernel
from inkgraph.read.context import Context, follow

PASSED = -1  # the letter of a step over paper, or over ink that is left unread
CONTEXT_WEIGHT = 1.5
HISTORIES, HISTORY_BEAM = 8, 12.0  # how many are kept at each place, and how far behind the best


class Lattice(NamedTuple):
    """Steps from one place on a line to a later one, in the order of their starts."""

    starts: np.ndarray
    stops: np.ndarray
    letters: np.ndarray
    inks: np.ndarray  # which ink each one takes, as its maker numbers that
    terms: dict[str, np.ndarray]  # what each witness charges

    @classmethod
    def of(cls, *parts: "Lattice") -> "Lattice":
        names = dict.fromkeys(name for part in parts for name in part.terms)
        terms = {
            name: np.concatenate(
                [part.terms.get(name, np.zeros(len(part.starts))) for part in parts]
            )
            for name in names
        }
        starts, stops, letters, inks = (
            np.concatenate([part[i] for part in parts]) for i in range(4)
        )
        return cls(starts, stops, letters, inks, terms).take(np.argsort(starts, kind="stable"))

    def take(self, steps: np.ndarray) -> "Lattice":
        terms = {name: costs[steps] for name, costs in self.terms.items()}
        return Lattice(
            self.starts[steps], self.stops[steps], self.letters[steps], self.inks[steps], terms
        )

    def charged(self, witness: str, costs: np.ndarray) -> "Lattice":
        return self._replace(terms=self.terms | {witness: costs})

    def search(self, context: Context) -> "Search":
        costs = np.sum(list(self.terms.values()), axis=0, dtype=float)
        return Search(self, *_search(self.starts, self.stops, self.letters, costs, context))


class Search(NamedTuple):
    lattice: Lattice
    path: np.ndarray  # the steps of the cheapest reading
    context_costs: np.ndarray  # of each of those
    regrets: np.ndarray  # of every step: how much dearer the cheapest reading that takes it is

    @property
    def symbols(self) -> np.ndarray:
        """The steps of the cheapest reading that take ink."""
        return self.path[self.lattice.inks[self.path] != PASSED]

    def within(self, beam: float) -> Lattice:
        """The steps that could still win, and every way of passing on."""
        return self.lattice.take(
            np.flatnonzero((self.regrets < beam) | (self.lattice.inks == PASSED))
        )

    def rivals(self, steps: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Pairs of one of `steps`, by its index, and the best step of each letter over its middle.

        Each one's pairs are in order of regret, and so begin with its own letter.
        """
        starts, stops, letters = self.lattice[:3]
        middles, alive = (starts + stops - 1)[steps] // 2, np.flatnonzero(np.isfinite(self.regrets))
        firsts, lasts = (
            np.searchsorted(middles, starts[alive]),
            np.searchsorted(middles, stops[alive]),
        )
        counts = lasts - firsts
        others = alive.repeat(counts)
        which = np.arange(len(others)) + (firsts - counts.cumsum() + counts).repeat(counts)
        order = np.lexsort((self.regrets[others], others != steps[which], which))
        which, others = which[order], others[order]
        best = np.sort(np.unique(which << 32 | letters[others] + 1, return_index=True)[1])
        return which[best], others[best]


@kernel
def _search(
    starts: np.ndarray, stops: np.ndarray, letters: np.ndarray, costs: np.ndarray, context: Context
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    shape = stops.max() + 1, HISTORIES
    states, so_far = np.full(shape, -1), np.full(shape, np.inf)
    least = np.full(shape[0], np.inf)
    states[0, 0] = so_far[0, 0] = least[0] = 0
    after, paid = (
        np.empty((len(starts), HISTORIES), np.int64),
        np.full((len(starts), HISTORIES), np.inf),
    )
    for step in range(len(starts)):
        start, stop = starts[step], stops[step]
        for i in range(HISTORIES):
            if states[start, i] < 0:
                break
            if so_far[start, i] > least[start] + HISTORY_BEAM:
                continue
            cost, state = 0.0, states[start, i]
            if letters[step] != PASSED:
                cost, state = follow(context, state, letters[step])
            after[step, i], paid[step, i] = state, CONTEXT_WEIGHT * cost + costs[step]
            place = 0
            for j in range(HISTORIES):  # its own place, or else the dearest one
                if states[stop, j] == state:
                    place = j
                    break
                if so_far[stop, j] > so_far[stop, place]:
                    place = j
            if so_far[start, i] + paid[step, i] < so_far[stop, place]:
                states[stop, place], so_far[stop, place] = state, so_far[start, i] + paid[step, i]
                least[stop] = min(least[stop], so_far[stop, place])
    to_go, best_steps, best_places = np.full(shape, np.inf), np.full(shape, -1), np.full(shape, -1)
    to_go[-1], regrets = 0, np.full(len(starts), np.inf)
    for step in range(len(starts) - 1, -1, -1):
        start, stop = starts[step], stops[step]
        for i in range(HISTORIES):
            for j in range(HISTORIES if paid[step, i] < np.inf else 0):
                if states[stop, j] == after[step, i]:
                    cost = paid[step, i] + to_go[stop, j]
                    regrets[step] = min(regrets[step], so_far[start, i] + cost)
                    if cost < to_go[start, i]:
                        to_go[start, i], best_steps[start, i], best_places[start, i] = cost, step, j
    path, context_costs = np.empty(shape[0], np.int64), np.empty(shape[0])
    count = at = i = 0
    while best_steps[at, i] >= 0:
        step = best_steps[at, i]
        path[count], context_costs[count] = step, paid[step, i] - costs[step]
        count, at, i = count + 1, stops[step], best_places[at, i]
    return path[:count], context_costs[:count], np.maximum(regrets - to_go[0, 0], 0)
