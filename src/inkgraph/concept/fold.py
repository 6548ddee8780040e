"""Folding examples into a concept graph, one at a time."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from inkgraph.concept.draft import NONE, Draft, Pairing
from inkgraph.concept.reduce import Reduction, reduce
from inkgraph.graph import geometry as g
from inkgraph.graph.graph import Graph


class Folding(NamedTuple):
    """How examples are folded."""

    correspond: Callable[[Graph, Graph], Pairing]
    support: float  # the share of the samples that a part needs
    copies: int = 0  # distorted copies of each example, folded in after it
    normalise: Callable[[Graph], Graph] | None = None
    bounded: bool = False  # whether matching will read the ranges
    most: int | None = None  # examples that are folded in, evenly chosen


class Step(NamedTuple):
    """The concept after one more example, and what that example caused to be removed."""

    graph: Graph
    reductions: list[Reduction]


def fold(graphs: Sequence[Graph], folding: Folding) -> list[Step]:
    """One pass: the first graph is the seed, and each later one is paired, merged and reduced.

    A part goes as soon as it can no longer reach its support, so the graph only ever gets simpler.
    """
    return [Step(draft.graph, reductions) for draft, reductions in _drafts(graphs, folding)]


def final_draft(graphs: Sequence[Graph], folding: Folding) -> Draft:
    """What `fold` ends with. Each draft remembers every example, so the others are not kept."""
    return deque(_drafts(graphs, folding), maxlen=1)[0][0]


def _drafts(graphs: Sequence[Graph], folding: Folding) -> Iterator[tuple[Draft, list[Reduction]]]:
    allowed_misses = int(len(graphs) * (1 - folding.support))
    yield (draft := Draft.seeded(graphs[0])), []
    for graph in graphs[1:]:
        merged = _merge(draft, folding.correspond(draft.graph, graph))
        draft, reductions = reduce(merged, allowed_misses)
        yield draft, reductions


def _merge(draft: Draft, pairing: Pairing) -> Draft:
    """Move every part to the mean of its sightings, and weigh each piece by its support."""
    old, seen, count = draft.graph, pairing.seen, len(draft.pieces) + 1
    pieces = old.pieces + (seen.pieces - old.pieces) / count
    tangents = pieces[:, g.TANGENT_X : g.TANGENT_Y + 1]
    tangents /= np.maximum(np.linalg.norm(tangents, axis=1, keepdims=True), 1e-6)
    support = (draft.pieces != NONE).sum(axis=0)
    pieces[:, g.SHARE] *= 1 + (pairing.pieces != NONE) / support
    pieces[:, g.SHARE] /= pieces[:, g.SHARE].sum()
    graph = replace(
        old,
        points=old.points + (seen.points - old.points) / count,
        pieces=pieces,
        traits=old.traits + (seen.traits - old.traits) / count,
    )
    return Draft(
        graph, np.vstack([draft.points, pairing.points]), np.vstack([draft.pieces, pairing.pieces])
    )
