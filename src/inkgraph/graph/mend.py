"""Closing the small gaps that a skipping pen or a scratch leaves in a stroke."""

import numpy as np
from PIL import Image, ImageDraw

from inkgraph.graph import geometry as g
from inkgraph.graph.graph import Graph

GAP = 0.25  # the longest that is closed, in the ink's radii
ENDS_SHRINK = 1.2  # and in pen widths, since thinning draws each end back


def mended(ink: np.ndarray, graph: Graph) -> np.ndarray | None:
    """The ink with each free end joined to the nearest other, if close. None if none are."""
    ends, radius = np.flatnonzero(graph.degrees == 1), graph.frame[g.RADIUS]
    pen = ink.sum() / ink.max() / (graph.traits[g.LENGTH] * radius + 1)
    places = graph.points[ends] * radius + graph.frame[: g.RADIUS]
    gaps = np.linalg.norm(places[:, None] - places, axis=2)
    line_of = np.array([np.argmax(graph.lines == end) // 2 for end in ends])
    gaps[line_of[:, None] == line_of] = np.inf
    if not len(close := np.flatnonzero(gaps.min(axis=1, initial=np.inf) < GAP * radius + ENDS_SHRINK * pen)):
        return None
    image = Image.fromarray(ink).copy()
    canvas = ImageDraw.Draw(image)
    for end in close:
        canvas.line([*places[end], *places[gaps[end].argmin()]], int(ink.max()), max(1, round(pen)))
    return np.array(image)
