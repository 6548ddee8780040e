"""Closing the small gaps that a skipping pen or a scratch leaves in a stroke."""

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from inkgraph.graph import geometry as g
from inkgraph.graph.graph import Graph

GAP = 0.3  # the longest that is closed, in the ink's radii
BRIDGE = 0.8  # the width of what closes it, in pen widths


def mended(ink: np.ndarray, graph: Graph) -> np.ndarray:
    """The ink with its cracks filled, and each free end joined to the nearest other if close."""
    ends, radius = np.flatnonzero(graph.degrees == 1), graph.frame[g.RADIUS]
    pen = float(ink.sum() / ink.max() / (graph.traits[g.LENGTH] * radius + 1))
    places = graph.points[ends] * radius + graph.frame[: g.RADIUS]
    gaps = np.linalg.norm(places[:, None] - places, axis=2)
    line_of = np.array([np.argmax(graph.lines == end) // 2 for end in ends])
    gaps[line_of[:, None] == line_of] = np.inf
    image = Image.fromarray(ink).copy()
    if (crack := int(min(BRIDGE * pen, GAP * radius)) | 1) > 1:
        image = image.filter(ImageFilter.MaxFilter(crack)).filter(ImageFilter.MinFilter(crack))
    canvas, width = ImageDraw.Draw(image), max(1, round(BRIDGE * pen))
    for end, others in zip(places, gaps, strict=True):
        if others.min() < GAP * radius:
            canvas.line([*end, *places[others.argmin()]], int(ink.max()), width)
    return np.array(image)
