"""Pairing a concept's parts with an example's, by elastic alignment."""

from dataclasses import replace

import numpy as np

from inkgraph.concept.draft import NONE, Pairing
from inkgraph.graph import geometry as g
from inkgraph.graph.graph import Graph, Graphs
from inkgraph.match.elastic.align import alignment
from inkgraph.match.elastic.matcher import LOOKS, WARP
from inkgraph.match.elastic.shapes import to_shapes

UNSUPPORTED = 0.15  # an example lacks a piece that pays more than this for each unit of its ink
POINT_REACH = 0.45  # and lacks a Point if it has none as near as this

_POSITION, _TANGENT, _END = ([x, x + 1] for x in (g.X, g.TANGENT_X, g.END_X))


def correspond_elastically(concept: Graph, example: Graph) -> Pairing:
    """Warp the concept onto the example, and walk both along the partners that this gives."""
    shapes = to_shapes(Graphs.join([concept, example]), LOOKS)
    moved = alignment(shapes, 0, shapes, 1, WARP).moved
    found = moved.costs <= UNSUPPORTED * concept.pieces[:, g.SHARE]
    partners = example.pieces[moved.partners]
    pieces = concept.pieces.copy()
    landed = moved.positions + found[:, None] * moved.misses
    pieces[:, _POSITION] = shapes.in_graph(1, landed)
    sense = np.sign((partners[:, _TANGENT] * pieces[:, _TANGENT]).sum(axis=1, keepdims=True))
    alike = found & ((partners[:, g.LINE] < 0) == (concept.owners < 0))
    pieces[np.ix_(alike, _TANGENT)] = (sense * partners[:, _TANGENT])[alike]
    pieces[np.ix_(alike, _END)] = partners[np.ix_(alike, _END)]

    # A Point moves with the piece that is nearest to it.
    nearest = _distances(concept.points, concept.pieces[:, _POSITION]).argmin(axis=1)
    points = concept.points + (pieces - concept.pieces)[np.ix_(nearest, _POSITION)]
    seen = replace(concept, points=points, pieces=pieces, traits=example.traits)
    return Pairing(seen, _pair_points(seen, example), np.where(found, moved.partners, NONE))


def _pair_points(concept: Graph, example: Graph) -> np.ndarray:
    """Nearest first, and each Point once. An end pairs only with an end."""
    distances = _distances(concept.points, example.points)
    distances[(concept.degrees <= 1)[:, None] != (example.degrees <= 1)] = np.inf
    partners = np.full(len(concept.points), NONE)
    while distances.min() < POINT_REACH:
        mine, theirs = np.unravel_index(distances.argmin(), distances.shape)
        partners[mine] = theirs
        distances[mine] = distances[:, theirs] = np.inf
    return partners


def _distances(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.linalg.norm(a[:, None] - b, axis=2)
