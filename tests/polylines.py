"""Graphs built straight from coordinates, so that a test can work out its answer by hand."""

from itertools import pairwise

import numpy as np

from inkgraph.graph import geometry as g
from inkgraph.graph.graph import Graph

PIECES = 4  # to a Line


def graph_of(*strokes, extent=1.0):
    """A Line between neighbours in each stroke. Points are numbered as they first appear."""
    points = list(dict.fromkeys(point for stroke in strokes for point in stroke))
    lines = [pair for stroke in strokes for pair in pairwise(stroke)]
    pieces = np.zeros((PIECES * len(lines), g.PIECE_COLUMNS), np.float32)
    for line, (a, b) in enumerate(np.array(lines, float)):
        rows, length = pieces[PIECES * line :][:PIECES], np.hypot(*(b - a))
        rows[:, [g.X, g.Y]] = a + np.outer(np.arange(PIECES) + 0.5, b - a) / PIECES
        rows[:, [g.TANGENT_X, g.TANGENT_Y]] = (b - a) / length
        rows[:, [g.HALF, g.SHARE, g.LINE]] = length / PIECES / 2, 1 / len(pieces), line
    frame = np.ones(g.FRAME_COLUMNS, np.float32)
    frame[g.EXTENT] = extent
    joins = np.array([[points.index(point) for point in line] for line in lines], np.int32)
    traits = np.zeros(len(g.TRAITS), np.float32)
    patch, flow = np.zeros((32, 32), np.uint8), np.zeros(32, np.float32)
    return Graph(np.array(points, np.float32), joins, pieces, traits, frame, patch, flow)
