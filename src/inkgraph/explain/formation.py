"""How a concept formed, drawn step by step, with the operator that removed each part."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from inkgraph.concept.concept import Concept
from inkgraph.concept.fold import Step
from inkgraph.concept.reduce import ENDPOINT_REMOVAL, INTERSECTION_MERGING, PATH_PRUNING, Reduction
from inkgraph.errors import InkgraphError
from inkgraph.explain.pictures import SOURCE_COLOUR
from inkgraph.files import write_atomically
from inkgraph.graph import svg
from inkgraph.graph.graph import Graph

OPERATOR_COLOURS = {
    ENDPOINT_REMOVAL: "#cf222e",
    INTERSECTION_MERGING: "#bf3989",
    PATH_PRUNING: "#e16f24",
}
PANEL, LINE_HEIGHT, COLUMNS, MARGIN = 220, 17, 5, 12  # pixels, but for the count of columns
MOST_NAMED = 3  # parts listed after an operator, so that its caption fits the panel


class Frame(NamedTuple):
    """One panel: the concept after a sample, over that sample in grey."""

    title: str
    removed: dict[str, list[str]]  # each operator's parts, by their names before this step
    graph: Graph
    picture: str  # SVG

    @property
    def size(self) -> str:
        counts = self.graph.counts()
        return f"{counts['nodes']} nodes, {counts['edges']} edges"


@dataclass(frozen=True)
class Formation:
    """A concept's history as pictures. `print` it, `save` it, or show it in a notebook."""

    name: str
    frames: list[Frame]

    def __repr__(self) -> str:
        return f"<Formation of {self.name} in {len(self.frames)} frames>"

    def __str__(self) -> str:
        return "\n".join(
            "; ".join([f"{frame.title}: {frame.size}", *_captions(frame).values()])
            for frame in self.frames
        )

    def to_svg(self) -> str:
        """All the frames in rows, with their captions and a key."""
        cell = PANEL + LINE_HEIGHT * (3 + max(len(frame.removed) for frame in self.frames))
        across = min(max(len(self.frames), 3), COLUMNS)
        width = across * (PANEL + MARGIN) + MARGIN
        height = cell * -(-len(self.frames) // COLUMNS) + 70
        heading = f"How {self.name} formed"
        parts = [
            svg.element("title", svg.text(heading)),
            svg.element("rect", width="100%", height="100%", fill="#fff"),
            svg.element("text", svg.text(heading), x=MARGIN, y=26, font_size=18),
            _placed(_key(), MARGIN, height - 14),
        ]
        for i, frame in enumerate(self.frames):
            row, column = divmod(i, COLUMNS)
            parts.append(
                _placed(_panel(frame), MARGIN + column * (PANEL + MARGIN), 40 + row * cell)
            )
        return svg.element(
            "svg",
            "".join(parts),
            xmlns="http://www.w3.org/2000/svg",
            viewBox=f"0 0 {width} {height}",
            width=width,
            height=height,
            font_family="system-ui, sans-serif",
            font_size=13,
            fill=svg.INK,
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write `to_svg` to a file."""
        if Path(path).suffix.lower() != ".svg":
            raise InkgraphError(f"{path}: a formation is saved as .svg")
        write_atomically(path, self.to_svg().encode())

    def _repr_svg_(self) -> str:
        return self.to_svg()


def formation(concept: Concept) -> Formation:
    """A frame for each example of a concept, and for each distorted copy that removed a part.

    Examples
    --------
    >>> from inkgraph import ConceptClassifier
    >>> ell, spur = [(0, 0), (0, 9), (7, 9)], [(0, 4), (4, 4)]
    >>> model = ConceptClassifier().fit([[ell, spur], [ell], [ell]], "LLL", styles="aaa")
    >>> list(formation(model.concepts_[0]).frames[2].removed)
    ['endpoint removal', 'path pruning']
    """
    return Formation(concept.name, list(_frames(concept)))


def step_picture(step: Step) -> str:
    """A concept after one example, with what that example removed in its operator's colour."""
    title = ", ".join(f"{r.operator}: {r.part}" for r in step.reductions) or "Nothing removed"
    return svg.picture(_layers(step), title, 1.1 * svg.extent(step.graph))


def _frames(concept: Concept) -> Iterator[Frame]:
    reach = 1.05 * svg.extent(*(sample.graph for sample in concept.samples))
    number = 0
    for sample, step in zip(concept.samples, concept.history, strict=True):
        number += not sample.copy
        if sample.copy and not step.reductions:
            continue
        title = f"+ copy {sample.copy} of example" if sample.copy else "+ example"
        title = f"{title} {number}" if number > 1 or sample.copy else "The seed: example 1"
        removed: dict[str, list[str]] = {}
        for reduction in step.reductions:
            removed.setdefault(reduction.operator, []).append(reduction.part)
        under = svg.strokes(sample.graph.segments(), SOURCE_COLOUR, 0.16)
        picture = svg.picture([under, *_layers(step)], sample.example.name or title, reach, PANEL)
        yield Frame(title, removed, step.graph, picture)
    title = "The concept"
    yield Frame(title, {}, concept.graph, svg.picture([_nodes(concept.graph)], title, reach, PANEL))


def _layers(step: Step) -> list[str]:
    return [*map(_mark, step.reductions), _nodes(step.graph), *map(_name, step.reductions)]


def _nodes(graph: Graph) -> str:
    """The bipartite graph on its own ink: a square for each Line node, and the Points."""
    middles = [_middle(graph.curve(line)) for line in range(len(graph.lines))]
    squares = (
        svg.element("rect", x=x - 0.05, y=y - 0.05, width=0.1, height=0.1) for x, y in middles
    )
    lines = svg.element("g", "".join(squares), fill="#fff", stroke=svg.INK, stroke_width=0.025)
    return svg.graph_layer(graph) + lines


def _mark(reduction: Reduction) -> str:
    """A removed Line as a broad stroke, and a removed Point as a disc."""
    width = 0.16 if np.ptp(reduction.ink, axis=1).any() else 0.3
    return svg.strokes(reduction.ink, OPERATOR_COLOURS[reduction.operator], width, opacity=0.6)


def _name(reduction: Reduction) -> str:
    x, y = 100 * reduction.ink[len(reduction.ink) // 2].mean(axis=0)
    colour = OPERATOR_COLOURS[reduction.operator]
    # Drawn large and scaled down, since browsers round a font size below one unit.
    look = {"font_size": 20, "font_weight": 600, "fill": colour, "transform": "scale(.01)"}
    return svg.element("text", reduction.part, x=x + 15, y=y - 13, **look)


def _middle(curve: np.ndarray) -> np.ndarray:
    return (curve[(len(curve) - 1) // 2] + curve[len(curve) // 2]) / 2


def _captions(frame: Frame) -> dict[str, str]:
    return {
        operator: f"{operator}: {' '.join(parts[:MOST_NAMED])}{' …' * (len(parts) > MOST_NAMED)}"
        for operator, parts in frame.removed.items()
    }


def _panel(frame: Frame) -> str:
    lines = [(frame.title, svg.INK), (frame.size, svg.MUTED)]
    lines += [(words, OPERATOR_COLOURS[operator]) for operator, words in _captions(frame).items()]
    border = svg.element("rect", width=PANEL, height=PANEL, rx=8, fill="none", stroke=SOURCE_COLOUR)
    captions = (
        svg.element("text", words, y=PANEL + LINE_HEIGHT * i, fill=colour)
        for i, (words, colour) in enumerate(lines, 1)
    )
    return frame.picture + border + "".join(captions)


def _key() -> str:
    entries = [(f"● {kind}", colour) for kind, colour in svg.POINT_COLOURS.items()]
    entries += [("○ start", "#1a7f37"), ("□ Line", svg.INK), ("▬ the sample folded in", svg.MUTED)]
    spans = (
        svg.element("tspan", words, fill=colour, dx=18 * (i > 0))
        for i, (words, colour) in enumerate(entries)
    )
    return svg.element("text", "".join(spans))


def _placed(content: str, x: int, y: int) -> str:
    return svg.element("g", content, transform=f"translate({x} {y})")
