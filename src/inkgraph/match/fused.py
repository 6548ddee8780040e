"""Both witnesses as one cost: a class's elastic cost, raised as far as the edges doubt it."""

import numpy as np

from inkgraph.graph.geometry import RADIUS, X, Y
from inkgraph.graph.graph import Graph, Graphs
from inkgraph.match.edges.witness import EdgeWitness
from inkgraph.match.elastic.matcher import ElasticMatcher
from inkgraph.match.elastic.poses import TRIAL_STEP, poses_for
from inkgraph.match.matcher import (
    Choice,
    Edit,
    EditPath,
    Ranking,
    Templates,
    part_name,
    place_name,
)

WEIGHT = 3.0  # a class that is a whole vote behind costs exp of this times as much
REGIONS = 3  # the most that the edges' part of a cost is told as


class FusedMatcher:
    """The class that the edges favour costs just what its graph does."""

    def __init__(self, templates: Templates, rotate: Choice, mirror: Choice) -> None:
        self.elastic = elastic = ElasticMatcher(templates, rotate, mirror)
        self.templates, self.classes = templates, elastic.classes
        self.rotate, self.mirror = elastic.rotate, elastic.mirror
        poses = poses_for(elastic.rotate, elastic.mirror, TRIAL_STEP)
        turned = poses.matrices[bool(elastic.rotate) | (poses.degrees == 0)][1:]
        self.edges = EdgeWitness(templates.examples.grey(), elastic.classes, turned)

    def doubts(self, queries: Graphs, barred: np.ndarray | None = None) -> np.ndarray:
        """(queries, classes): the log of the factor by which the edges raise each cost."""
        votes = self.edges.testify(queries.grey(), barred).votes
        return WEIGHT * (votes.max(axis=1, keepdims=True) - votes)

    def rank(self, queries: Graphs, barred: np.ndarray | None = None) -> Ranking:
        """Cost the likely classes. Query i may not be matched with the example `barred[i]`."""
        return self.elastic.rank(queries, barred, self.doubts(queries, barred))

    def edit_path(self, query: Graph, class_: int) -> EditPath:
        doubts = self.doubts(Graphs.join([query]))
        path = self.elastic.edit_path(query, class_, doubts)
        if not doubts[0, class_]:
            return path
        raised = max(0.0, path.cost - sum(edit.cost for edit in path.edits))
        spots = self.evidence(query, int(doubts.argmin()), class_)
        return path._replace(edits=path.edits + _edge_edits(query, spots, raised))

    def evidence(self, query: Graph, favoured: int, other: int) -> np.ndarray:
        """(spots, 3): x and y in the graph, and the log of the cost ratio that each is worth."""
        spots = self.edges.evidence(Graphs.join([query]).grey(), favoured, other)
        places = (spots[:, :2] - query.frame[:RADIUS]) / query.frame[RADIUS]
        return np.column_stack([places, WEIGHT * spots[:, 2]])


def _edge_edits(query: Graph, spots: np.ndarray, cost: float) -> list[Edit]:
    """Share the cost among the regions whose edges speak most against the class."""
    places = np.array([place_name(spot[None, None, :2]) for spot in spots])
    names, region = np.unique(places, return_inverse=True)
    against = np.bincount(region, spots[:, 2])
    worst = [i for i in np.argsort(-against)[:REGIONS] if against[i] >= min(0, against.max())]
    shares = np.maximum(against[worst], 1e-12)
    gaps = np.linalg.norm(query.pieces[:, None, [X, Y]] - spots[:, :2], axis=2)
    region_of_piece = region[gaps.argmin(axis=1)]
    return [
        Edit(
            "edges",
            "edges",
            float(cost * share),
            f"unlike edges {names[i]}",
            query_parts=tuple(map(part_name, np.unique(query.owners[region_of_piece == i]))),
            query_ink=query.segments()[region_of_piece == i],
        )
        for i, share in zip(worst, shares / shares.sum(), strict=True)
    ]
