"""One symbol as it was read, and the sums that chose it."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from inkgraph.explain.decision import Alternative, Decision
from inkgraph.read.context import Context
from inkgraph.read.lattice import PASSED, Search

CONTEXT = "context"
MOST_ALTERNATIVES = 5
MODESTY, SURE = 0.45, 0.7


@dataclass(frozen=True, eq=False)
class Choice:
    """A step of a line's cheapest reading. It keeps what it takes to say why, when asked."""

    search: Search
    context: Context
    step: int
    letters: Sequence[Hashable]
    marks: dict[str, float]  # each that was read on the letter, and its cost

    @property
    def letter(self) -> Hashable:
        return self._named(self.search.lattice.letters[self.step])

    @property
    def terms(self) -> dict[str, float]:
        """What each witness charged."""
        terms = {name: float(costs[self.step]) for name, costs in self.search.lattice.terms.items()}
        return terms | ({"marks": sum(self.marks.values())} if self.marks else {})

    def rival(self) -> tuple[Hashable, dict[str, float]] | None:
        """The next best letter here, or None for no symbol, and how much more each witness would
        charge for the whole line with that."""
        lattice, steps = self.search.lattice, self.search.rivals(np.array([self.step]))[1]
        if len(steps) < 2:
            return None
        forced = lattice.charged("forced", -1e6 * (np.arange(len(lattice.starts)) == steps[1]))
        ours, theirs = _totals(self.search), _totals(forced.search(self.context))
        return self._named(lattice.letters[steps[1]]), {
            name: theirs[name] - ours[name] for name in ours
        }

    def without_context(self) -> Hashable:
        """The letter that the ink alone gives here, or None for no symbol."""
        lattice = self.search.lattice
        path = lattice.search(Context.of([], self.context.firsts[1])).path
        middle = (lattice.starts[self.step] + lattice.stops[self.step] - 1) // 2
        return self._named(
            lattice.letters[path[np.searchsorted(lattice.stops[path], middle, "right")]]
        )

    def _named(self, letter: int) -> Hashable:
        return self.letters[letter] if PASSED < letter < len(self.letters) else None


class Glyph(NamedTuple):
    decision: Decision
    ink: np.ndarray  # upright, bright on zero
    box: np.ndarray  # in the line as it runs across
    size: float  # as `Drawing.size`
    starts_word: bool  # whether a word gap lies to its left, or above it
    choice: Choice


def weigh(
    search: Search,
    steps: np.ndarray,
    softness: float,
    name: Callable[[int, int], Hashable],
    extra: np.ndarray | float = 0,
) -> list[list[Alternative]]:
    """For each step, itself and then its rivals, each with the chance that it is the right one.

    `name` gives the label of a letter at one of the steps, or None if that is no symbol.
    `extra` adds to each one's cost.
    """
    which, others = search.rivals(steps)
    regrets = search.regrets[others]
    odds = np.exp(-regrets / softness)
    chances = odds / np.bincount(which, odds)[which]
    costs = extra + np.sum([costs[steps] for costs in search.lattice.terms.values()], axis=0)
    weighed: list[list[Alternative]] = [[] for _ in steps]
    rows = which, search.lattice.letters[others], costs[which] + regrets, chances
    for i, letter, cost, chance in zip(*(row.tolist() for row in rows), strict=True):
        if len(weighed[i]) <= MOST_ALTERNATIVES and (label := name(i, letter)) is not None:
            weighed[i].append(Alternative(label, cost, chance))
    return weighed


def decide(
    weighed: list[list[Alternative]], doubts: np.ndarray, familiar: np.ndarray, marks: np.ndarray
) -> list[Decision]:
    """The chances within a lattice are too sure, since they know nothing of what is not in it.

    `doubts` come off the log of each winner's odds. `marks` is what its marks cost.
    """
    chances = (np.array([best.confidence for best, *_ in weighed]) * np.exp(-marks)).clip(
        1e-4, 1 - 1e-4
    )
    confidences = 1 / (1 + ((1 - chances) / chances) ** MODESTY * np.exp(doubts.clip(-9, 9)))
    known, left = familiar & (confidences > SURE), (1 - confidences) / (1 - chances)
    rows = zip(weighed, confidences.tolist(), known.tolist(), left.tolist(), strict=True)
    return [
        Decision(
            best.label,
            best.cost,
            confidence,
            is_known,
            # Doubt that is left over is for a symbol that nothing proposed, and not for a rival.
            tuple(it._replace(confidence=min(it.confidence * share, confidence)) for it in others),
        )
        for (best, *others), confidence, is_known, share in rows
    ]


def _totals(search: Search) -> dict[str, float]:
    totals = {name: float(costs[search.path].sum()) for name, costs in search.lattice.terms.items()}
    return totals | {CONTEXT: float(search.context_costs.sum())}
