"""The named attributes of a graph, its Points and its Lines. Positions are mapped to [-1, 1]."""

import math
from cmath import phase
from itertools import pairwise

import numpy as np

from inkgraph.graph.geometry import EXTENT, Attributes, Geometry

LEVEL = math.sin(math.radians(10))  # within this of an axis, a Line has no direction across it
ARM = 3  # the pieces that give a Line's heading at a corner: past the rounding of the corner itself


def graph_attributes(graph: Geometry) -> Attributes:
    """Counts and topology of the whole graph. It is closed if it has a loop."""
    loops = len(graph.lines) - len(graph.points) + len(graph.components)
    return {
        "endpoint_count": graph.kinds.count("end"),
        "corner_count": graph.kinds.count("corner"),
        "intersection_count": graph.kinds.count("intersection"),
        "component_count": len(graph.components),
        "loop_count": loops,
        "contour_type": "closed" if loops else "open",
    }


def point_attributes(graph: Geometry) -> list[Attributes]:
    """Kind, roles, position and quadrant of each Point, and the angle of each corner."""
    arms: list[list[float]] = [[] for _ in graph.points]
    ends = piece_ends(graph).tolist()
    for (first, last), row in zip(graph.lines.tolist(), line_pieces(graph), strict=True):
        near, far = row[:ARM], row[-ARM:]
        arms[first].append(math.degrees(phase(ends[near[-1]][1] - ends[near[0]][0])))
        arms[last].append(math.degrees(phase(ends[far[0]][0] - ends[far[-1]][1])))
    described = []
    for point, (x, y) in enumerate((graph.points / graph.frame[EXTENT]).clip(-1, 1).tolist()):
        kind = graph.kinds[point]
        attributes = {
            "type": "Point",
            "kind": kind,
            "roles": [kind, "start"] if point in graph.starts else [kind],
            "normalized_x": x,
            "normalized_y": y,
            "quadrant": _quadrant(x, y),
        }
        if kind == "corner":
            attributes["angle"] = abs((arms[point][0] - arms[point][1] + 180) % 360 - 180)
        described.append(attributes)
    return described


def line_attributes(graph: Geometry) -> list[Attributes]:
    """`stretch_attributes` of each Line."""
    return stretch_attributes(graph, line_pieces(graph))


def line_pieces(graph: Geometry) -> list[list[int]]:
    """The pieces of each Line, from its first Point to its second."""
    pieces: list[list[int]] = [[] for _ in graph.lines]
    for piece, owner in enumerate(graph.owners.tolist()):
        if owner >= 0:
            pieces[owner].append(piece)
    return pieces


def piece_ends(graph: Geometry) -> np.ndarray:
    """(n, 2): the two ends of each piece, as the complex numbers x + iy."""
    return graph.segments() @ np.array([1, 1j])


def stretch_attributes(graph: Geometry, stretches: list[list[int]]) -> list[Attributes]:
    """Middle, length and direction of each row of pieces, taken as one Line.

    A row may skip pieces, and the gaps count towards its length.
    """
    ends = (piece_ends(graph) / graph.frame[EXTENT]).tolist()
    described = []
    for stretch in stretches:
        row = [ends[piece] for piece in dict.fromkeys(stretch)]
        gaps = (min(abs(b - a) for a in one for b in other) for one, other in pairwise(row))
        length = sum(abs(b - a) for a, b in row) + sum(gaps)
        chord = max((b - a for a in row[0] for b in row[-1]), key=abs)
        described.append(_line(sum(a + b for a, b in row) / (2 * len(row)), length, chord))
    return described


def _line(middle: complex, length: float, chord: complex) -> Attributes:
    """Drawing order is unknown, so a Line runs from its end that is nearer the top left."""
    unit = chord / (abs(chord) or 1) * (-1 if chord.real + 2 * chord.imag < 0 else 1)
    dx, dy = unit.real, unit.imag
    return {
        "type": "Line",
        "normalized_x": min(max(middle.real, -1.0), 1.0),
        "normalized_y": min(max(middle.imag, -1.0), 1.0),
        "length": length,
        "quadrant": _quadrant(dx, dy),
        "horizontal_direction": "none" if abs(dx) <= LEVEL else "right" if dx > 0 else "left",
        "vertical_direction": "none" if abs(dy) <= LEVEL else "down" if dy > 0 else "up",
    }


def _quadrant(x: float, y: float) -> str:
    """Counted anticlockwise from the upper right. A name, since a mean of quadrants is no use."""
    return ("I" if x >= 0 else "II") if y < 0 else ("IV" if x >= 0 else "III")
