"""An edit distance problem as flat arrays: two adjacencies and six cost tables."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from inkgraph.errors import InkgraphError

MAX_NODES = 1_000
MAX_EDGE_PAIRS = 10_000_000  # the search holds up to 80 bytes for each


class Adjacency(NamedTuple):
    """An undirected graph. Each edge but a self-loop is two arcs, sorted by their tail."""

    edges: np.ndarray  # (edges, 2) the nodes of each edge
    edge_at: np.ndarray  # (nodes + 1, nodes + 1) the edge between two nodes, or -1
    start: np.ndarray  # (nodes + 1,) the arcs that leave i are start[i]:start[i + 1]
    head: np.ndarray  # (arcs,) the node that an arc enters
    twin: np.ndarray  # (arcs,) the same edge, the other way


class Costs(NamedTuple):
    """What each edit costs: C-contiguous float64, from zero to infinity, first graph in rows.

    If it matters which way round an edge is laid on another, `edge_subst` has a second set of
    columns, for the second graph's edges in reverse.
    """

    node_subst: np.ndarray
    node_del: np.ndarray
    node_ins: np.ndarray
    edge_subst: np.ndarray
    edge_del: np.ndarray
    edge_ins: np.ndarray


def adjacency(nodes: int, edges: ArrayLike) -> Adjacency:
    """Index a graph whose `edges` are distinct pairs of node numbers. Build once, match often."""
    if nodes > MAX_NODES:
        raise InkgraphError(f"A graph has {nodes:,} nodes, and the limit is {MAX_NODES:,}.")
    ends = np.array(edges, np.int64, order="C").reshape(-1, 2)
    pairs = {frozenset(edge) for edge in ends.tolist()}
    if len(pairs) < len(ends) or not set().union(*pairs) <= set(range(nodes)):
        raise InkgraphError(f"Edges must be distinct pairs of numbers below {nodes}.")
    # The spare row and column stand for "deleted", so that a mapping needs no test before lookup.
    edge_at = np.full((nodes + 1, nodes + 1), -1)
    edge_at[ends[:, 0], ends[:, 1]] = edge_at[ends[:, 1], ends[:, 0]] = np.arange(len(ends))
    joined = edge_at >= 0
    np.fill_diagonal(joined, False)
    tail, head = np.divmod(np.flatnonzero(joined), nodes + 1)
    start = np.searchsorted(tail, np.arange(nodes + 1))
    return Adjacency(ends, edge_at, start, head, np.argsort(head, kind="stable"))


def check_size(first: int, second: int) -> None:
    """Refuse two counts of edges whose tables would not fit in memory."""
    if first * second > MAX_EDGE_PAIRS:
        raise InkgraphError(
            f"The graphs have {first:,} and {second:,} edges, "
            f"and the limit for the product of the two is {MAX_EDGE_PAIRS:,}."
        )
