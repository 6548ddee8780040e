"""The Point/Line graph of one symbol, and a batch of them as flat arrays."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from inkgraph.graph import export, svg
from inkgraph.graph.geometry import MOMENTS, Attributes, Geometry
from inkgraph.graph.patches import Patches

if TYPE_CHECKING:
    import networkx


class Graph(Geometry):
    """A symbol as Points joined by Lines. x runs right and y down, from the ink's centre.

    Attributes
    ----------
    points : (p, 2) float32
        Positions, in units of the ink's root-mean-square radius.
    lines : (l, 2) int32
        The two Points of each Line, never the same one.
    pieces : (n, 10) float32
        Each Line's curve as short straight pieces, in order; a dot has one piece too.
    traits : (7,) float32
        The values of `TRAITS`.
    frame : (12,) float32
        Where the graph lies in its ink, the extent that maps positions to [-1, 1], and `outlined`.
    patch : (32, 32) uint8
        The grey ink that it was traced from, centred and scaled.
    flow : (32,) float32
        Which way the pen moved, place by place. Zero for an image.
    """

    def __repr__(self) -> str:
        return f"<Graph of {len(self.points)} Points and {len(self.lines)} Lines>"

    def to_networkx(self) -> "networkx.Graph":
        """The bipartite graph, with nodes P0, P1, ... and L0, L1, ... and their attributes."""
        return export.to_networkx(self)

    def to_graphml(self) -> str:
        """The bipartite graph as a GraphML document."""
        return export.to_graphml(self)

    def to_dict(self) -> Attributes:
        """The attributes of the graph, its Points and its Lines, as plain data."""
        return export.to_dict(self)

    def to_json(self) -> str:
        """`to_dict` as JSON."""
        return export.to_json(self)

    def to_svg(self) -> str:
        """A picture of the Lines and Points."""
        return svg.picture([svg.graph_layer(self)], "The graph of a symbol", svg.extent(self))

    def _repr_svg_(self) -> str:
        return self.to_svg()


class Graphs(NamedTuple):
    """Many graphs, joined. Row i of `starts` is graph i's first Point, Line and piece."""

    points: np.ndarray
    lines: np.ndarray
    pieces: np.ndarray
    traits: np.ndarray
    frames: np.ndarray
    starts: np.ndarray
    patches: np.ndarray
    flows: np.ndarray

    @classmethod
    def join(cls, graphs: Sequence[Graph]) -> "Graphs":
        sizes = [(0, 0, 0), *((len(g.points), len(g.lines), len(g.pieces)) for g in graphs)]
        return cls(
            np.concatenate([graph.points for graph in graphs]),
            np.concatenate([graph.lines for graph in graphs]),
            np.concatenate([graph.pieces for graph in graphs]),
            np.array([graph.traits for graph in graphs]),
            np.array([graph.frame for graph in graphs]),
            np.cumsum(sizes, axis=0),
            np.array([graph.patch for graph in graphs]),
            np.array([graph.flow for graph in graphs]),
        )

    def graph(self, i: int) -> Graph:
        points, lines, pieces = map(slice, *self.starts[i : i + 2].tolist())
        return Graph(
            self.points[points],
            self.lines[lines],
            self.pieces[pieces],
            self.traits[i],
            self.frames[i],
            self.patches[i],
            self.flows[i],
        )

    def then(self, other: "Graphs") -> "Graphs":
        """These graphs, followed by the other's."""
        other = other._replace(starts=other.starts[1:] + self.starts[-1])
        return Graphs(*map(np.concatenate, zip(self, other, strict=True)))

    def grey(self) -> Patches:
        return Patches(self.patches, self.frames[:, MOMENTS])

    def each(self) -> Iterator[Graph]:
        return map(self.graph, range(len(self.traits)))
