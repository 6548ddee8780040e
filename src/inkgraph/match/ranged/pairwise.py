"""The paper's edit distance between graphs, with no model around it."""

from collections.abc import Sequence

import numpy as np

from inkgraph.match.ranged.costs import NODE, PRICES
from inkgraph.match.ranged.nodes import Comparison, Library, Nodes

__all__ = ["Nodes", "ranged_costs"]


def ranged_costs(query: Nodes, others: Sequence[Nodes], most: int | None = None) -> np.ndarray:
    """The distance to each of the others, as a share of deleting it and inserting the query.

    Only the `most` with the lowest bounds are searched for, and the rest cost inf.
    """
    costs = np.full(len(others), np.inf)
    if others:
        comparison = Comparison(Library(list(others), PRICES), query)
        wholes = NODE * np.array([other.size + query.size for other in others])
        for i in np.argsort(comparison.floors / wholes, kind="stable")[:most].tolist():
            costs[i] = comparison.solve(i).cost / wholes[i]
    return costs
