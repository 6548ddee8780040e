"""Images to graphs."""

from collections.abc import Sequence

import numpy as np

from inkgraph.errors import ImageError
from inkgraph.graph import geometry as g
from inkgraph.graph.cut import cut
from inkgraph.graph.geometry import MAX_PIECES
from inkgraph.graph.graph import Graph, Graphs
from inkgraph.graph.patches import to_patches
from inkgraph.graph.skeleton import skeletonize
from inkgraph.graph.trace import trace
from inkgraph.ink.clean import Inks, to_inks
from inkgraph.ink.drawing import Drawing, Source, name_of


def to_graph(image: Source) -> Graph:
    """The Point/Line graph of one symbol, given as a path, a PIL image, an array or pen strokes.

    Examples
    --------
    >>> image = np.zeros((40, 40))
    >>> image[5:35, 19:22] = image[5:8, 8:33] = 1
    >>> sorted(to_graph(image).kinds)
    ['end', 'end', 'end', 'intersection']
    """
    return to_graphs([image]).graph(0)


def to_graphs(sources: Sequence[Source], first: int = 0, outlined: bool = False) -> Graphs:
    """The graphs of a batch, or of its silhouettes if `outlined`.

    An error names the first bad image, counting from `first`.
    """
    return graphs_of_inks(to_inks(sources, first), sources, first, outlined)


def graphs_of_inks(
    inks: Inks, sources: Sequence[Source] = (), first: int = 0, outlined: bool = False
) -> Graphs:
    """The graphs of clean inks, none of them blank. Any `sources` give their names and sizes."""

    def refuse(bad: np.ndarray, why: str) -> None:
        for i in np.flatnonzero(bad).tolist():
            name = (name_of(sources[i]) if len(sources) else "") or f"image {first + i}"
            raise ImageError(f"{name}: {why}")

    patches = to_patches(inks)
    refuse(patches.pixels.max(axis=(1, 2)) == 0, "it is blank")
    skeletons = skeletonize(inks, outlined)
    graphs = cut(skeletons, trace(skeletons), patches.pixels)
    pieces = np.diff(graphs.starts[:, 2])
    refuse(pieces > MAX_PIECES, f"too intricate for one symbol (over {MAX_PIECES:,} pieces)")
    frames, traits = graphs.frames, graphs.traits
    frames[:, : g.RADIUS + 1] /= skeletons.placements[:, 2:]
    frames[:, : g.RADIUS] += skeletons.placements[:, :2]
    frames[:, [g.INK_HEIGHT, g.INK_WIDTH]] = inks.shapes
    frames[:, g.OUTLINED] = outlined
    frames[:, g.MOMENTS] = patches.moments
    traits[:, g.FILL] = skeletons.fills
    traits[:, g.SIZE] = np.nan
    if len(sources) and not isinstance(sources, np.ndarray):
        traits[:, g.SIZE] = [
            (s.size if isinstance(s, Drawing) else None) or np.nan for s in sources
        ]
    return graphs
