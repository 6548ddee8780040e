"""Directed and parallel edges, as the search takes them.

All the edges between two nodes are a bundle, which the search sees as one edge. To substitute one
bundle for another is to edit its edges into the other's, each direction apart, at the least cost.
"""

from collections.abc import Sequence
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np

from inkgraph.errors import InkgraphError
from inkgraph.kernels import borrowing_kernel
from inkgraph.match.exact.problem import Adjacency, Costs
from inkgraph.match.exact.search import assign
from inkgraph.match.exact.solver import Solution
from inkgraph.match.exact.state import Scratch, new_scratch

MAX_PARALLEL = 200


class Bundles(NamedTuple):
    """Group 2b holds the edges of bundle b that run from its first node, and 2b + 1 the others."""

    starts: np.ndarray  # group g is members[starts[g]:starts[g + 1]]
    members: np.ndarray


def bundle(
    edges: Sequence[tuple[int, int]], directed: bool
) -> tuple[list[tuple[int, int]], Bundles]:
    """The two nodes of each bundle, and its edges."""
    found: dict[tuple[int, int], tuple[list[int], list[int]]] = {}
    for edge, (u, v) in enumerate(edges):
        found.setdefault((min(u, v), max(u, v)), ([], []))[directed and u > v].append(edge)
    groups = list(chain.from_iterable(found.values()))
    if (most := max(map(len, groups), default=0)) > MAX_PARALLEL:
        raise InkgraphError(f"A graph has {most:,} parallel edges. The limit is {MAX_PARALLEL}.")
    starts = np.array([0, *accumulate(map(len, groups))], np.int64)
    return list(found), Bundles(starts, np.array([*chain.from_iterable(groups)], np.int64))


def bundled_costs(costs: Costs, first: Bundles, second: Bundles, directed: bool) -> Costs:
    """The costs of editing bundles, from those of editing their edges."""
    delete = np.add.reduceat(costs.edge_del[first.members], first.starts[:-1:2])
    insert = np.add.reduceat(costs.edge_ins[second.members], second.starts[:-1:2])
    substitute = np.empty((len(delete), 1 + directed, len(insert)))
    _tabulate(costs, first, second, _scratch(first, second), _unmatched(first), substitute)
    return Costs(
        *costs[:3], substitute.reshape(len(delete), (1 + directed) * len(insert)), delete, insert
    )


def edge_mapping(
    found: Solution,
    graphs: tuple[Adjacency, Adjacency],
    costs: Costs,
    first: Bundles,
    second: Bundles,
    directed: bool,
) -> np.ndarray:
    """Each edge's partner, or -1, under what was `found` for the bundles."""
    partners, scratch = _unmatched(first), _scratch(first, second)
    for e, f in enumerate(found.edge_mapping.tolist()):
        if f >= 0:
            crossed = directed and found.mapping[graphs[0].edges[e, 0]] != graphs[1].edges[f, 0]
            _match(costs, first, second, e, f, int(crossed), scratch, partners)
    return partners


def _unmatched(bundles: Bundles) -> np.ndarray:
    return np.full(len(bundles.members), -1, np.int64)


def _scratch(*sides: Bundles) -> Scratch:
    size = sum(int(np.diff(side.starts).max(initial=0)) for side in sides)
    return new_scratch(size, size)


@borrowing_kernel
def _tabulate(
    costs: Costs,
    first: Bundles,
    second: Bundles,
    scratch: Scratch,
    partners: np.ndarray,
    out: np.ndarray,
) -> None:
    for e in range(out.shape[0]):
        for crossed in range(out.shape[1]):
            for f in range(out.shape[2]):
                out[e, crossed, f] = _match(costs, first, second, e, f, crossed, scratch, partners)


@borrowing_kernel
def _match(
    costs: Costs,
    first: Bundles,
    second: Bundles,
    e: int,
    f: int,
    crossed: int,
    scratch: Scratch,
    partners: np.ndarray,
) -> float:
    """The cost of editing bundle e into f, or if `crossed` into its reverse. Fills `partners`."""
    table, total = scratch.table, 0.0
    for way in range(2):
        g, h = 2 * e + way, 2 * f + (way ^ crossed)
        old = first.members[first.starts[g] : first.starts[g + 1]]
        new = second.members[second.starts[h] : second.starts[h + 1]]
        size = len(old) + len(new)  # each side is padded with blanks, to delete and insert
        for r in range(size):
            for c in range(size):
                if r < len(old) and c < len(new):
                    table[r, c] = costs.edge_subst[old[r], new[c]]
                elif r < len(old):
                    table[r, c] = costs.edge_del[old[r]]
                else:
                    table[r, c] = costs.edge_ins[new[c]] if c < len(new) else 0.0
            table[r, size] = np.inf
        if assign(table, size, size, scratch)[0] == np.inf:
            return np.inf
        for r in range(size):
            c = scratch.column[r]
            total += table[r, c]
            if r < len(old):
                partners[old[r]] = new[c] if c < len(new) else -1
    return total
