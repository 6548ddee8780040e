"""Everything that a search remembers, so that it can stop after any round and carry on.

The search starts from the path that deletes one graph and inserts the other. Pairing two nodes
or two edges changes that base cost by a fixed amount, and it seeks the most negative total.
The first graph has n nodes (i, j) and arcs a, the second has m nodes (k) and arcs b, and
column m means "deleted".
"""

from typing import NamedTuple

import numpy as np

from inkgraph.errors import InkgraphError
from inkgraph.kernels import borrowing_kernel, inner_kernel
from inkgraph.match.exact.problem import Adjacency, Costs

_PROGRESS = np.dtype(
    [
        ("base", "f8"),  # the cost of deleting and inserting everything
        ("dearest", "f8"),  # the largest term of that sum
        ("noise", "f8"),  # differences below this are rounding
        ("grain", "f8"),  # every cost is a multiple of this, or it is 0
        ("cost", "f8"),  # of the best mapping so far
        ("peak", "f8"),  # the best bound on this branch
        ("stalls", "i8"),  # rounds on this branch that did not raise it
        ("depth", "i8"),  # -1 once the search is complete
        ("steps", "i8"),
    ]
)


class Relaxation(NamedTuple):
    """The terms of the lower bound."""

    first: Adjacency
    second: Adjacency
    node_change: np.ndarray  # (n, m + 1) for pairing i with k
    share: np.ndarray  # (arcs, arcs) the part of an edge pair's change that its tails may claim
    hope: np.ndarray  # (n, m + 1) node_change plus the best shares that the pair can claim
    stale: np.ndarray  # (n, m + 1) whether hope needs computing again
    banned: np.ndarray  # (n, m + 1) 0, or 1 + the depth at which the pair was ruled out
    choice: np.ndarray  # (n,) the mapping that gave the latest bound
    claim: np.ndarray  # (arcs,) the arc that each claims against its other end's wish, or -1


class Tree(NamedTuple):
    """The branch being searched, and the best mapping found."""

    progress: np.ndarray  # one _PROGRESS record
    fixed: np.ndarray  # (n + 1, 2) the pair chosen at each depth
    floor: np.ndarray  # (n + 1,) a lower bound for what is left at each depth
    best: np.ndarray  # (n,)
    edge_mapping: np.ndarray  # (edges,) of the mapping last priced


class Scratch(NamedTuple):
    """Room for one assignment of up to n rows and m + 1 columns. Other steps borrow it."""

    table: np.ndarray
    column: np.ndarray  # of each row
    row: np.ndarray  # of each column, or -1
    row_price: np.ndarray
    column_price: np.ndarray
    reach: np.ndarray
    via: np.ndarray
    taken: np.ndarray


def new_search(
    first: Adjacency, second: Adjacency, costs: Costs
) -> tuple[Relaxation, Tree, Scratch]:
    """A search that has taken no step."""
    n, m = len(first.start) - 1, len(second.start) - 1
    e, f = len(first.edges), len(second.edges)
    shapes = [[(n, m), (n,), (m,), (e, ways * f), (e,), (f,)] for ways in (1, 2)]
    if [table.shape for table in costs] not in shapes:
        raise InkgraphError("The cost tables do not have the shapes of the graphs.")
    relaxation = Relaxation(
        first,
        second,
        node_change=np.zeros((n, m + 1)),
        share=np.empty((len(first.head), len(second.head))),
        hope=np.zeros((n, m + 1)),
        stale=np.zeros((n, m + 1), np.bool_),
        banned=np.zeros((n, m + 1), np.int32),
        choice=np.empty(n, np.int64),
        claim=np.empty(len(first.head), np.int64),
    )
    tree = Tree(
        progress=np.zeros(1, _PROGRESS),
        fixed=np.empty((n + 1, 2), np.int64),
        floor=np.zeros(n + 1),
        best=np.empty(n, np.int64),
        edge_mapping=np.empty(e, np.int64),
    )
    if not _fill(relaxation, costs, tree.progress):
        raise InkgraphError("A cost is negative or NaN.")
    return relaxation, tree, new_scratch(n, m, f)


def new_scratch(n: int, m: int, edges: int = 0) -> Scratch:
    return Scratch(
        table=np.empty((n, m + 1)),
        column=np.zeros(n, np.int64),
        row=np.empty(m + 1, np.int64),
        row_price=np.empty(n),
        column_price=np.empty(m + 1),
        reach=np.empty(m + 1),
        via=np.empty(m + 1, np.int64),
        taken=np.empty(max(m + 1, edges), np.bool_),
    )


@borrowing_kernel
def _fill(relaxation: Relaxation, costs: Costs, progress: np.ndarray) -> bool:
    """Turn costs into changes, each edge's split evenly between its ends. False if one is bad."""
    first, second = relaxation.first, relaxation.second
    for i in range(len(costs.node_del)):
        for k in range(len(costs.node_ins)):
            change = costs.node_subst[i, k] - costs.node_del[i] - costs.node_ins[k]
            if first.edge_at[i, i] >= 0 and second.edge_at[k, k] >= 0:  # loops follow their nodes
                e, f = first.edge_at[i, i], second.edge_at[k, k]
                change += _edge_change(costs, e, f, np.bool_(False))
            relaxation.node_change[i, k] = relaxation.hope[i, k] = change
            relaxation.banned[i, k], relaxation.stale[i, k] = change == np.inf, True
            for a in range(first.start[i], first.start[i + 1]):
                for b in range(second.start[k], second.start[k + 1]):
                    e, f = first.edge_at[i, first.head[a]], second.edge_at[k, second.head[b]]
                    crossed = (first.edges[e, 0] == i) != (second.edges[f, 0] == k)
                    relaxation.share[a, b] = _edge_change(costs, e, f, crossed) / 2
    return _survey(costs, progress)


@inner_kernel
def substitution(costs: Costs, e: int, f: int, crossed: bool) -> float:
    """The cost of e becoming f, with its first node as f's second if `crossed`."""
    return costs.edge_subst[e, f + crossed * (costs.edge_subst.shape[1] - len(costs.edge_ins))]


@inner_kernel
def _edge_change(costs: Costs, e: int, f: int, crossed: bool) -> float:
    """Never positive, since an edge can always be deleted and inserted instead."""
    return min(0.0, substitution(costs, e, f, crossed) - costs.edge_del[e] - costs.edge_ins[f])


@inner_kernel
def _survey(costs: Costs, progress: np.ndarray) -> bool:
    """Measure the scale of the costs. False if one is negative or NaN."""
    now, valid = progress[0], True
    vectors = (costs.node_del, costs.node_ins, costs.edge_del, costs.edge_ins)
    for vector in vectors:
        for cost in vector:
            now.base += cost
            now.dearest = max(now.dearest, cost)
    now.cost, now.peak, now.noise = np.inf, -np.inf, 1e-12 * now.base
    grain, finest = 0.0, 1e-9 * now.base
    for vector in vectors:
        for cost in vector:
            grain, valid = _common_grain(grain, cost, finest), valid and cost >= 0
    for matrix in (costs.node_subst, costs.edge_subst):
        for cost in matrix.flat:
            grain, valid = _common_grain(grain, cost, finest), valid and cost >= 0
    now.grain = grain if grain >= finest else 0.0
    return valid


@inner_kernel
def _common_grain(grain: float, cost: float, finest: float) -> float:
    """Euclid's algorithm, which is exact on floats. It gives up once it is below `finest`."""
    while 0 < cost < np.inf and not 0 < grain < finest:
        grain, cost = cost, grain % cost
    return grain
