"""Small SVG building blocks, in a graph's own coordinates."""

from collections.abc import Iterable
from html import escape
from typing import Any

import numpy as np

from inkgraph.graph.geometry import Geometry

INK, MUTED = "#24292f", "#8c959f"
POINT_COLOURS = {"end": "#0969da", "corner": "#bf8700", "intersection": "#8250df"}


def extent(*graphs: Geometry) -> float:
    """The half-width of a picture that holds these graphs."""
    return 1.15 * max(1.0, *(float(np.abs(graph.segments()).max()) for graph in graphs))


def element(name: str, content: str = "", **attributes: Any) -> str:
    """One SVG element. Attribute values are escaped; `content` is markup."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(_number(value))}"'
        for key, value in attributes.items()
    )
    return f"<{name}{written}>{content}</{name}>"


def text(words: str) -> str:
    """A user's words as XML text, without the control characters that XML forbids."""
    return escape("".join(c if c.isprintable() else repr(c)[1:-1] for c in words))


def picture(layers: Iterable[str], title: str, half_width: float, pixels: int = 240) -> str:
    """A square SVG document on white paper, around the origin."""
    corner, side = -half_width, 2 * half_width
    paper = element("rect", x=corner, y=corner, width=side, height=side, fill="#fff")
    return element(
        "svg",
        element("title", text(title)) + paper + "".join(layers),
        xmlns="http://www.w3.org/2000/svg",
        viewBox=" ".join(map(_number, (corner, corner, side, side))),
        width=pixels,
        height=pixels,
        role="img",
        fill="none",
        stroke_linecap="round",
        stroke_linejoin="round",
    )


def strokes(polylines: Iterable[np.ndarray], colour: str, width: float, **attributes: Any) -> str:
    """Polylines as one path. One of no length shows as a dot."""
    path = "".join(
        "M" + "L".join(f"{x:.3f} {y:.3f}" for x, y in line.tolist()) for line in polylines
    )
    return element("path", d=path, stroke=colour, stroke_width=width, **attributes)


def dot(position: np.ndarray, radius: float, **attributes: Any) -> str:
    return element("circle", cx=position[0], cy=position[1], r=radius, **attributes)


def graph_layer(graph: Geometry) -> str:
    """Lines in ink, Points in the colour of their kind, and a ring round each Start."""
    lines = strokes(map(graph.curve, range(len(graph.lines))), INK, 0.06)
    kinds = zip(graph.points, graph.kinds, strict=True)
    points = [dot(point, 0.085, fill=POINT_COLOURS[kind]) for point, kind in kinds]
    starts = [
        dot(graph.points[i], 0.15, stroke="#1a7f37", stroke_width=0.035) for i in graph.starts
    ]
    return "".join([lines, *points, *starts])


def _number(value: object) -> str:
    return f"{value:.3f}" if isinstance(value, float | np.floating) else str(value)
