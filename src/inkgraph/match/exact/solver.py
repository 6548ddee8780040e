"""The edit distance of two graphs given as arrays."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from inkgraph.match.exact.problem import Adjacency, Costs, check_size
from inkgraph.match.exact.search import advance, price
from inkgraph.match.exact.state import new_search

DEFAULT_BUDGET = 1_000_000_000
_SLICE = 1_000_000  # steps between returns to Python, where Ctrl-C is noticed
_PROBE_FROM, _PROBE_UNTIL = 20_000_000, 300_000_000  # the steps that go to probes
_PROBE_FRACTION = 64  # the first probe looks this many times closer than the best path
_RANGE = 1_000  # a deletion or insertion this many times the distance would drown it in rounding


class Solution(NamedTuple):
    """The best mapping found. The true distance is from `lower_bound` to `cost`."""

    mapping: np.ndarray  # each node's partner in the second graph, or -1 if it is deleted
    edge_mapping: np.ndarray  # the same for edges; whatever is nobody's partner is inserted
    cost: float
    lower_bound: float
    steps: int

    @property
    def exact(self) -> bool:
        return self.lower_bound == self.cost


def solve(
    first: Adjacency,
    second: Adjacency,
    costs: Costs,
    budget: float = DEFAULT_BUDGET,
    upper_bound: float = math.inf,
    interrupted: Callable[[], bool] = lambda: False,
) -> Solution:
    """Search for the cheapest edit path, until a round ends past `budget` steps.

    The search also ends when `interrupted()` is true, or when it proves the distance to be above
    `upper_bound`, which `lower_bound` then is too. A distance equal to `upper_bound` is found.
    """
    check_size(len(first.edges), len(second.edges))
    search = _Search(first, second, costs, upper_bound, interrupted)
    search.run(min(budget, _PROBE_FROM))
    _probe(search, min(budget, _PROBE_UNTIL))
    if search.is_open(budget):
        search.run(budget)
    return search.solution()


class _Search:
    """Drives the kernels in slices, on costs that are finite and of one scale."""

    def __init__(
        self,
        first: Adjacency,
        second: Adjacency,
        costs: Costs,
        limit: float,
        interrupted: Callable[[], bool],
    ) -> None:
        self.graphs, self.costs, self.interrupted = (first, second), costs, interrupted
        self.ceiling, self.bound = math.inf, 0.0
        self._restart(costs)
        if self.now["dearest"] == math.inf:
            self.ceiling = _finite_ceiling(costs)
            self._restart(_cap(costs, 2 * self.ceiling or 1.0))
        self.limit = float(min(limit, self.ceiling))

    def _restart(self, capped: Costs) -> None:
        self.relaxation, self.tree, self.scratch = new_search(*self.graphs, capped)
        self.capped, self.now = capped, self.tree.progress[0]

    def is_open(self, stop: float) -> bool:
        """Whether there is more to prove, and leave to go on."""
        proven = self.bound >= self.now["cost"] or self.bound > self.limit
        return not proven and self.now["steps"] < stop and not self.interrupted()

    def run(self, stop: float) -> None:
        """Search for one round at least, and until the count of steps reaches `stop`."""
        while True:
            pause = int(min(self.now["steps"] + _SLICE, stop))
            advance(self.relaxation, self.tree, self.scratch, self.capped, self.limit, pause)
            if 0 < self.now["cost"] * _RANGE < self.now["dearest"]:
                self._rescale()
                continue
            self.bound = max(self.bound, self._proven())
            if not self.is_open(stop):
                return

    def _rescale(self) -> None:
        """Start again from the best mapping, with no cost far above what that one costs."""
        best, cost, steps = self.tree.best, self.now["cost"], self.now["steps"]
        self._restart(_cap(self.costs, 2 * cost))
        self.tree.best[:], self.now["cost"], self.now["steps"] = best, cost, steps

    def _proven(self) -> float:
        """The lower bound that the tree gives."""
        _, _, noise, grain, cost, _, _, depth, _ = self.now.item()
        if depth < 0 and cost <= self.limit + noise:
            return cost
        bound = self.limit + noise / 2 if depth < 0 else self.tree.floor.item(0) - noise
        return math.ceil(bound / grain) * grain if grain else bound

    def solution(self) -> Solution:
        mapping, edge_mapping = self.tree.best, self.tree.edge_mapping
        cost = price(*self.graphs, self.costs, mapping, edge_mapping, self.scratch.taken)
        bound = cost if self.bound > self.ceiling else min(self.bound, cost)
        mapping[mapping == len(self.costs.node_ins)] = -1
        return Solution(mapping, edge_mapping, cost, bound, int(self.now["steps"]))


def _probe(search: _Search, stop: float) -> None:
    """Help a slow search by looking only for paths close to its lower bound.

    A tight limit prunes so hard that it finds a nearly perfect match among countless poor ones,
    as in a shuffled grid. A probe that finds nothing raises the bound, and the next aims higher.
    """
    reach = 0.0
    while search.is_open(stop):
        now = search.now
        reach = 2 * reach or (now["cost"] - search.bound) / _PROBE_FRACTION
        limit = search.bound + (reach - reach % now["grain"] if now["grain"] else reach)
        if limit >= min(now["cost"] - now["grain"], search.limit):
            return
        probe = _Search(*search.graphs, search.capped, limit, search.interrupted)
        probe.run(stop - now["steps"])
        now["steps"] += probe.now["steps"]
        search.bound = max(search.bound, probe.bound)
        if probe.now["cost"] < now["cost"]:
            search.tree.best[:], now["cost"] = probe.tree.best, probe.now["cost"]


def _finite_ceiling(costs: Costs) -> float:
    """A cost that no finite path passes, even with rounding."""
    finite = [np.where(table < np.inf, table, 0.0) for table in costs]
    return 1.5 * float(sum((t.max(axis=1, initial=0) if t.ndim == 2 else t).sum() for t in finite))


def _cap(costs: Costs, cap: float) -> Costs:
    """The same problem, if some path costs less than `cap`: no best path has a dearer edit."""
    return Costs(*(np.where(t > cap, np.inf if t.ndim == 2 else cap, t) for t in costs))
