"""The stretch of ink that keeps a query from fitting, found by matching again without it.

A stray stroke shifts the frame and drags the warp, so other ink pays much of its cost. Only
leaving it out shows what it costs in all.
"""

from typing import NamedTuple

import numpy as np

from inkgraph.graph import geometry as g
from inkgraph.graph.graph import Graph
from inkgraph.match.elastic.align import Warp, alignment, two_way_costs
from inkgraph.match.elastic.shapes import UPRIGHT, Looks, Shapes, parts_of

MOST_LINES, LARGEST = 12, 0.45  # Lines that are tried, and the share of the ink that one may have
STRETCHES = np.tile([0.22, 0.1], 7)  # the shares of others, each grown around a seed of its own
# A piece is far from a seed along it and, with these weights, across it, askew or off its Line.
ACROSS, ASKEW, ELSEWHERE = 3.0, 0.35, 0.1
EXTRA, MISSING = 0.08, 0.06  # the least saving, for each unit of the ink that is left out


class Variants(NamedTuple):
    """A graph whole, and then without each of some stretches."""

    graph: Graph
    left_out: np.ndarray  # (variants, pieces)
    shapes: Shapes

    @classmethod
    def of(
        cls, graph: Graph, left_out: np.ndarray, looks: Looks, pose: np.ndarray = UPRIGHT
    ) -> "Variants":
        return cls(graph, left_out, parts_of(graph.pieces, ~left_out, looks, pose))


class Departure(NamedTuple):
    """The variants of a query and a source that fit best. One of them is 0, the whole, or both."""

    query: int
    source: Variants
    variant: int
    saving: float


def stretches_of(graph: Graph) -> np.ndarray:
    """(variants, pieces): nothing, the longest Lines, and stretches that ignore the Lines' ends."""
    lines, shares = np.unique(graph.owners)[:, None] == graph.owners, graph.pieces[:, g.SHARE]
    longest = lines[np.argsort(lines @ -shares, kind="stable")[:MOST_LINES]]
    stretches = np.concatenate([longest[:1] & False, longest, _around_seeds(graph)])
    return stretches[stretches @ shares < LARGEST]


def departures(
    query: Variants, concept: Graph, example: Graph | None, looks: Looks, warp: Warp
) -> list[Departure]:
    """The stretch of the query or the concept that costs most, and the same for the example."""
    tried = Variants.of(concept, stretches_of(concept), looks)
    extra = len(query.left_out)
    steps = np.arange(extra + len(tried.left_out) - 1)
    found = _best(query, steps * (steps < extra), tried, np.maximum(steps - extra + 1, 0), warp)
    if example is None:
        return [found]
    tried_too = Variants.of(example, np.zeros((1, len(example.pieces)), bool), looks)
    if found.variant:
        partners = alignment(tried_too.shapes, 0, tried.shapes, 0, warp).moved.partners
        left_out = tried.left_out[[0, found.variant]][:, partners]
        tried_too = Variants.of(example, left_out & ~left_out.all(axis=1, keepdims=True), looks)
    pairs = np.array([0, found.query]), tried_too, np.array([0, int(found.variant > 0)])
    also = _best(query, *pairs, warp)
    if found.query and not also.query:  # the example has a use for it, so erasing would not help
        found = found._replace(query=0, saving=0.0)
    return [found, also]


def _best(query: Variants, i: np.ndarray, source: Variants, j: np.ndarray, warp: Warp) -> Departure:
    """Of some pairs of variants, the first being the whole, the cheapest that is worth its loss."""
    costs = two_way_costs(query.shapes, i, source.shapes, j, warp)
    savings = costs[0] - costs
    least = EXTRA * (query.left_out @ query.graph.pieces[:, g.SHARE])[i]
    least += MISSING * (source.left_out @ source.graph.pieces[:, g.SHARE])[j]
    best = np.where(savings > least, savings, 0).argmax()
    return Departure(int(i[best]), source, int(j[best]), float(savings[best]))


def _around_seeds(graph: Graph) -> np.ndarray:
    """(seeds, pieces): the ink that runs on from each seed, whatever junctions it meets."""
    pieces = graph.pieces
    each = np.arange(len(STRETCHES))[:, None]
    seeds = ((each + 0.5) * len(pieces) / len(each)).astype(int)
    places, tangents = pieces[:, [g.X, g.Y, g.TANGENT_X, g.TANGENT_Y]].copy().view(np.complex64).T
    unturn = tangents[seeds].conj()
    away = (places - places[seeds]) * unturn
    far = away.real**2 + ACROSS * away.imag**2 + ASKEW * (tangents * unturn).imag ** 2
    order = (far + ELSEWHERE * (graph.owners != graph.owners[seeds])).argsort(axis=1)
    shares, chosen = pieces[order, g.SHARE], np.empty(order.shape, bool)
    chosen[each, order] = shares.cumsum(axis=1) - shares < STRETCHES[each]
    return chosen
