"""A concept as text, drawn in Braille dots."""

from itertools import zip_longest

import numpy as np

from inkgraph.concept.concept import Concept
from inkgraph.explain.pages import attribute_text
from inkgraph.explain.sentences import manner_name
from inkgraph.graph import svg
from inkgraph.graph.graph import Graph

ROWS = 8
_PLAIN = {
    "endpoint_count": "loose ends",
    "corner_count": "corners",
    "intersection_count": "junctions",
    "component_count": "separate parts",
    "loop_count": "loops",
    "contour_type": "contour",
}
_BRAILLE_BITS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]])


def concept_lines(concept: Concept) -> list[str]:
    """The concept's picture, beside its name and the ranges of its whole-graph attributes."""
    ranges = [
        f"{_PLAIN.get(name, name)}: {attribute_text(value)}"
        for name, value in concept.summary.attributes.items()
    ]
    words = [
        f"{concept.name}, from {len(concept.examples)} example(s)",
        f"compared {manner_name(concept.manner)}",
        *ranges,
    ]
    picture = _draw(concept.graph)
    picture += [" " * len(picture[0])] * (len(words) - len(picture))
    return [f"{a}  {b}".rstrip() for a, b in zip_longest(picture, words, fillvalue="")]


def _draw(graph: Graph) -> list[str]:
    side, segments = 4 * ROWS, graph.segments()
    along = np.linspace(segments[:, 0], segments[:, 1], 8).reshape(-1, 2)
    x, y = ((along / svg.extent(graph) + 1) * side / 2).astype(int).T
    dots = np.zeros((side, side), bool)
    dots[y, x] = True
    codes = np.einsum("rycx,yx->rc", dots.reshape(ROWS, 4, -1, 2), _BRAILLE_BITS)
    return ["".join(chr(0x2800 + code) for code in row) for row in codes]
