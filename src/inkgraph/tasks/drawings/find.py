"""The symbols in a drawing, with their reasons and the lines that join them."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from inkgraph.finding.confirm import Account
from inkgraph.finding.finder import Find, Finder
from inkgraph.finding.links import nets
from inkgraph.finding.sheet import Sheet, drawn_ink
from inkgraph.formats.images import naming, read_frames
from inkgraph.ink.drawing import Drawing, Source, grey_of, name_of
from inkgraph.ink.page.page import Box
from inkgraph.model.recogniser import Recogniser
from inkgraph.tasks.models import Model, recogniser_of

if TYPE_CHECKING:
    import networkx


class Record(NamedTuple):
    """One find, as a row of results."""

    file: str
    page: int
    label: Any
    confidence: float
    degrees: int
    mirrored: bool
    left: int
    top: int
    right: int
    bottom: int


@dataclass(frozen=True, eq=False)
class Symbol:
    """A symbol that was found.

    Attributes
    ----------
    label, confidence, box
        What it is, the chance of that, and where it is in pixels.
    degrees, mirrored
        Its pose: the label's first example, perhaps mirrored, then turned anticlockwise.
    example
        The example whose concept fits it best.
    account
        Which ink is the `symbol`, what is `missing`, and which ink was `ignored`.
    """

    label: Any
    confidence: float
    box: Box
    degrees: int
    mirrored: bool
    example: Drawing = field(repr=False)
    account: Account = field(repr=False)
    vote: float = field(repr=False)

    def explain(self) -> str:
        """Why it was found, in a few sentences."""
        own, missing, ignored = (
            np.linalg.norm(p[:, 0] - p[:, 1], axis=1).sum() for p in self.account
        )
        return (
            f"This is {self.label}, with confidence {self.confidence:.0%}. "
            f"Its edges earn a vote of {self.vote:.2f}, where an example earns 1 and others 0. "
            f"It lacks {missing / max(own + missing, 1e-9):.0%} of the concept, and "
            f"{ignored / max(own + ignored, 1e-9):.0%} of the ink in the box was ignored."
        )


@dataclass(frozen=True, eq=False)
class Found:
    """The `symbols` of one `page` of a `file`, the surest first."""

    file: str
    page: int
    pixels: np.ndarray = field(repr=False)
    symbols: list[Symbol]

    def records(self) -> list[Record]:
        """A row for each symbol."""
        return [
            Record(
                self.file, self.page, s.label, round(s.confidence, 4), s.degrees, s.mirrored, *s.box
            )
            for s in self.symbols
        ]

    def to_networkx(self) -> "networkx.MultiGraph":
        """Nodes S0, S1, ... for the symbols, and an edge for each line between two of them.

        A line that branches to three or more is a node J0, J1, ... with an edge to each.
        """
        import networkx

        graph, junctions = networkx.MultiGraph(), 0
        for i, record in enumerate(self.records()):
            graph.add_node(f"S{i}", kind="symbol", **record._asdict())
        boxes = np.array([symbol.box for symbol in self.symbols], float)
        for net in nets(Sheet(drawn_ink(self.pixels)), boxes):
            if len(net) == 2:
                graph.add_edge(*(f"S{i}" for i in net))
            else:
                graph.add_node(f"J{junctions}", kind="junction", file=self.file, page=self.page)
                graph.add_edges_from((f"J{junctions}", f"S{i}") for i in net)
                junctions += 1
        return graph


def find(model: Model, drawing: Source) -> Found:
    """Find the symbols that `model` was taught in a drawing: a path, a PIL image or an array."""
    with naming(name := name_of(drawing)):
        grey = drawing.picture() if isinstance(drawing, Drawing) else grey_of(drawing)
    return found_in(recogniser_of(model), grey, name)


def find_in_pages(
    model: Recogniser, path: str | os.PathLike[str], least: float = 0.5
) -> Iterator[Found]:
    with naming(name := os.fspath(path)):
        for page, grey in enumerate(read_frames(path), 1):
            yield found_in(model, grey, name, page, least)


def found_in(
    model: Recogniser, grey: np.ndarray, name: str, page: int = 1, least: float = 0.5
) -> Found:
    finder = Finder.of(model)

    def symbol(it: Find) -> Symbol:
        box = Box(*np.round(it.box).clip(0, grey.shape[::-1] * 2).astype(int).tolist())
        example, (mirrored, quarters) = finder.chosen[it.match.example], divmod(it.match.pose, 4)
        return Symbol(
            model.labels[it.class_],
            float(it.confidence),
            box,
            round(90 * quarters + it.slant) % 360,
            bool(mirrored),
            model.examples[example].drawing,
            it.match.account(),
            float(it.vote),
        )

    return Found(name, page, grey, list(map(symbol, finder.find(Sheet(drawn_ink(grey)), least))))
