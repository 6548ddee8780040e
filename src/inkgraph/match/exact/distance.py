"""The edit distance of two networkx graphs, with its path."""

import math
import time
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, Literal, NamedTuple

import numpy as np

from inkgraph.errors import InkgraphError
from inkgraph.match.exact.solver import DEFAULT_BUDGET
from inkgraph.match.exact.tables import Cost, CostModel, Match, Parts, index, search

Part = Literal["node", "edge"]


class Edit(NamedTuple):
    """One step of a path. `source` is in the first graph and `target` in the second, or None."""

    kind: Literal["delete", "substitute", "insert"]
    part: Part
    source: Hashable | None
    target: Hashable | None
    cost: float


@dataclass(frozen=True)
class EditDistance:
    """The best path found and its cost. The true distance is from `lower_bound` to `distance`."""

    distance: float
    lower_bound: float
    exact: bool
    path: list[Edit] = field(repr=False)

    @property
    def mapping(self) -> dict[Hashable, Hashable]:
        """Each node of the first graph that is kept, to its partner in the second."""
        return {e.source: e.target for e in self.path if e[:2] == ("substitute", "node")}


def graph_edit_distance(
    g1: Any,
    g2: Any,
    *,
    node_subst_cost: Cost = None,
    node_del_cost: Cost = None,
    node_ins_cost: Cost = None,
    edge_subst_cost: Cost = None,
    edge_del_cost: Cost = None,
    edge_ins_cost: Cost = None,
    node_match: Match = None,
    edge_match: Match = None,
    upper_bound: float | None = None,
    budget: float | None = DEFAULT_BUDGET,
    timeout: float | None = None,
) -> EditDistance:
    """The cheapest way to edit `g1` into `g2`.

    Parameters
    ----------
    g1, g2 : networkx graphs, or objects with `to_networkx()`
        Both directed or both undirected. Either may be a multigraph.
    node_subst_cost, edge_subst_cost : callable, number or 2-D array, default 0
        A callable gets two attribute dicts. An array has a row for each of `g1.nodes` (or
        `g1.edges`) and a column for each of `g2`'s. Costs run from 0 to infinity.
    node_del_cost, edge_del_cost, node_ins_cost, edge_ins_cost : callable, number or array
        The same for one node or edge of `g1` (deleted) or `g2` (inserted). The default is 1.
    node_match, edge_match : callable
        Where no substitution cost is given, it is 0 if this is true and 1 if not.
    upper_bound : float
        Stop once the distance is proven to be above this.
    budget : int or None
        Stop after this many search steps. The default is a few seconds' worth.
    timeout : float
        Stop this many seconds after the call began. Unlike a budget, this does not repeat.

    Examples
    --------
    >>> import networkx as nx
    >>> graph_edit_distance(nx.cycle_graph(6), nx.wheel_graph(7))
    EditDistance(distance=7.0, lower_bound=7.0, exact=True)
    """
    steps, most, seconds = search_limits(budget=budget, upper_bound=upper_bound, timeout=timeout)
    expired = timer(seconds)
    first, second = index(g1), index(g2)
    costs = CostModel(
        node_subst_cost,
        node_del_cost,
        node_ins_cost,
        edge_subst_cost,
        edge_del_cost,
        edge_ins_cost,
        node_match,
        edge_match,
    ).tabulate(first, second)
    found = search(first, second, costs, steps, most, expired)
    path = [
        *_edits("node", first.nodes, second.nodes, found.mapping, *costs[:3]),
        *_edits("edge", first.edges, second.edges, found.edge_mapping, *costs[3:]),
    ]
    # An edge is deleted before its nodes, and inserted after them.
    path.sort(key=lambda edit: edit[:2] != ("delete", "edge"))
    return EditDistance(found.cost, found.lower_bound, found.exact, path)


def search_limits(**limits: float | None) -> list[float]:
    """The limits, checked, with infinity for None."""
    for name, limit in limits.items():
        if limit is not None and not (isinstance(limit, Real) and limit >= 0):
            raise InkgraphError(f"{name} must be None or a number of 0 or more, not {limit!r}.")
    return [math.inf if limit is None else limit for limit in limits.values()]


def timer(seconds: float) -> Callable[[], bool]:
    """A function that tells whether `seconds` have passed since now."""
    deadline = time.monotonic() + seconds
    return lambda: time.monotonic() >= deadline


def _edits(
    part: Part, sources: Parts, targets: Parts, mapping: np.ndarray, *costs: np.ndarray
) -> Iterator[Edit]:
    substitute, delete, insert = costs
    partners = mapping.tolist()
    for i, (source, k) in enumerate(zip(sources.names, partners, strict=True)):
        if k < 0:
            yield Edit("delete", part, source, None, delete.item(i))
        else:
            yield Edit("substitute", part, source, targets.names[k], substitute.item(i, k))
    for k in sorted(set(range(len(insert))).difference(partners)):
        yield Edit("insert", part, None, targets.names[k], insert.item(k))
