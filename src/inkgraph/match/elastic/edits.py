"""An elastic match, told as edits whose costs add up to it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from inkgraph.graph.geometry import SHARE, X, Y
from inkgraph.graph.graph import Graph
from inkgraph.match.elastic import traits
from inkgraph.match.elastic.align import Warp, alignment
from inkgraph.match.elastic.shapes import Shapes
from inkgraph.match.matcher import Edit, part_name, place_name, turn_name

# Ink has no counterpart if it pays much for each unit of itself, and little leans on it.
COSTLY, LEANED_ON = 0.06, 0.35
MISSING, EXTRA = 0.11, 0.185  # on average; erasing cheaper ink than this often raises the cost
TOUCHING = 0.32  # pieces this near belong to one edit
RIDGE = 0.05  # keeps missing ink near its plain place when little else is matched
STRETCH = 5  # a long matched Line is told this many pieces at a time

_ADJECTIVES = {"match": "a matched", "missing": "a missing", "extra": "an extra"}
_NONE = np.empty(0, int)


class Comparison(NamedTuple):
    """The query against one concept or example, with both directions of warp averaged."""

    source: str
    weight: float
    graph: Graph
    ink: np.ndarray  # the source's segments, aligned
    costs: np.ndarray  # of each of the source's pieces
    query_costs: np.ndarray
    partners: np.ndarray
    query_partners: np.ndarray
    anchors: np.ndarray  # the query's partners when it is the one that is warped
    pose: np.ndarray  # (2, 2): from the source to the query, before any warp
    bend: float


def compare(
    source: str, weight: float, graph: Graph, shapes: Shapes, i: int, query: Shapes, warp: Warp
) -> Comparison:
    """Align `graph`, which is `shapes[i]`, with the one shape in `query`."""
    there, back = alignment(shapes, i, query, 0, warp), alignment(query, 0, shapes, i, warp)
    return Comparison(
        source,
        weight,
        graph,
        query.in_graph(0, _aligned_ink(graph, shapes.frames[i], there.moved.positions)),
        (there.moved.costs + back.fixed.costs) / 2,
        (there.fixed.costs + back.moved.costs) / 2,
        there.moved.partners,
        there.fixed.partners,
        back.moved.partners,
        shapes.frames[i, :2] @ np.linalg.inv(query.frames[0, :2]),
        float(there.bend + back.bend) / 2,
    )


def ink_edits(query: Graph, comparisons: Sequence[Comparison]) -> list[Edit]:
    """The edits for every piece. Ink is extra only if no source has a use for it."""
    costs = np.min([c.query_costs for c in comparisons], axis=0)
    leaning = np.max([_leaning(c.graph, c.partners, query) for c in comparisons], axis=0)
    extra = _unmatched(query, costs, leaning, EXTRA)
    return [edit for comparison in comparisons for edit in _edits(query, comparison, extra)]


def _edits(query: Graph, c: Comparison, extra: list[np.ndarray]) -> list[Edit]:
    query_ink = query.segments()

    def edit(kind: str, pieces: np.ndarray, query_pieces: np.ndarray) -> Edit:
        owners, query_owners = c.graph.owners[pieces], query.owners[query_pieces]
        thing = "dot" if np.concatenate([owners, query_owners]).max() < 0 else "stroke"
        place = place_name(np.concatenate([ink[pieces], query_ink[query_pieces]]))
        return Edit(
            c.source,
            kind,
            c.weight * float(c.costs[pieces].sum() + c.query_costs[query_pieces].sum()),
            f"{_ADJECTIVES[kind]} {thing} {place}",
            tuple(map(part_name, dict.fromkeys(owners.tolist()))),
            tuple(map(part_name, dict.fromkeys(query_owners.tolist()))),
            ink[pieces],
            query_ink[query_pieces],
        )

    missing = _unmatched(c.graph, c.costs, _leaning(query, c.query_partners, c.graph), MISSING)
    absent, surplus = np.concatenate([_NONE, *missing]), np.concatenate([_NONE, *extra])
    ink = c.ink.copy()
    ink[absent] = _unwarped_ink(query, c, surplus)[absent]
    stretches = _stretches(c.graph.owners)
    query_stretches = stretches[c.query_partners]
    stretches[absent] = query_stretches[surplus] = -1
    matches = (
        (np.flatnonzero(stretches == number), np.flatnonzero(query_stretches == number))
        for number in sorted({*stretches.tolist(), *query_stretches.tolist()} - {-1})
    )
    return [
        *(edit("match", *pair) for pair in matches),
        *(edit("missing", pieces, _NONE) for pieces in missing),
        *(edit("extra", _NONE, pieces) for pieces in extra),
        Edit(c.source, "bend", c.weight * c.bend, "bending to fit"),
    ]


def _unwarped_ink(query: Graph, c: Comparison, surplus: np.ndarray) -> np.ndarray:
    """The source's segments, placed by the query's matched ink alone.

    The warp squeezes missing ink towards what is there, which would hide where it is missing.
    """
    shares = query.pieces[:, [SHARE]]
    weights = shares / (COSTLY + c.query_costs[:, None] / shares) ** 2
    weights[surplus] *= 1e-3
    weights /= weights.sum()
    here, there = query.pieces[:, [X, Y]], c.graph.pieces[c.anchors][:, [X, Y]]
    middles = (weights * here).sum(axis=0), (weights * there).sum(axis=0)
    here, there, ridge = here - middles[0], there - middles[1], RIDGE * np.eye(2)
    linear = np.linalg.solve(
        there.T @ (weights * there) + ridge, there.T @ (weights * here) + RIDGE * c.pose
    )
    return (c.graph.segments() - middles[1]) @ linear + middles[0]


def _leaning(graph: Graph, partners: np.ndarray, other: Graph) -> np.ndarray:
    """The share of `graph` that chose each of the other's pieces as its partner."""
    return np.bincount(partners, graph.pieces[:, SHARE], len(other.pieces))


def _unmatched(
    graph: Graph, costs: np.ndarray, leaning: np.ndarray, on_average: float
) -> list[np.ndarray]:
    """The groups of touching pieces that have no counterpart."""
    shares = graph.pieces[:, SHARE]
    pieces = np.flatnonzero((costs > COSTLY * shares) & (leaning < LEANED_ON * shares))
    places, groups = graph.pieces[pieces][:, [X, Y]], np.arange(len(pieces))
    for a, b in np.argwhere(np.linalg.norm(places[:, None] - places, axis=2) < TOUCHING).tolist():
        groups[groups == groups[b]] = groups[a]
    found = (pieces[groups == group] for group in np.unique(groups))
    return [group for group in found if costs[group].sum() > on_average * shares[group].sum()]


def _stretches(owners: np.ndarray) -> np.ndarray:
    """A number for each piece, shared by about STRETCH neighbours on the same Line."""
    starts = np.flatnonzero(np.diff(owners, prepend=owners[0] - 1))
    counts = np.diff(starts, append=len(owners))
    first, count = starts.repeat(counts), counts.repeat(counts)
    return first + (np.arange(len(owners)) - first) * -(-count // STRETCH) // count


def trait_edits(measured: np.ndarray, expected: np.ndarray, costs: traits.TraitCosts) -> list[Edit]:
    values = traits.unmeasure(measured).round(2) + 0, traits.unmeasure(expected).round(2) + 0
    return [
        Edit("concept", "count", float(cost), f"{name}: {value:g} where {usual:g} is usual")
        for name, cost, value, usual in zip(
            traits.NAMES, costs(measured, expected), *values, strict=True
        )
        if cost > 1e-12
    ]


def pose_edits(degrees: float, mirrored: bool, cost: float) -> list[Edit]:
    name = turn_name(degrees, mirrored)
    return [Edit("concept", "bend", cost, f"being {name}")] if name else []


def _aligned_ink(graph: Graph, frame: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """The template's segments, moved to their warped `positions`."""
    segments = graph.segments() @ frame[:2]
    segments += positions[:, None] - segments.mean(axis=1, keepdims=True)
    joined = np.flatnonzero(np.diff(graph.owners) == 0)
    segments[joined, 1] = segments[joined + 1, 0] = (
        segments[joined, 1] + segments[joined + 1, 0]
    ) / 2
    return segments
