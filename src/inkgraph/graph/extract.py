"""Images to graphs."""

from collections.abc import Sequence

import numpy as np

from inkgraph.errors import ImageError
from inkgraph.formats.folders import STROKE_SUFFIXES, suffix_of
from inkgraph.graph import geometry as g
from inkgraph.graph.cut import cut
from inkgraph.graph.flow import flow_of
from inkgraph.graph.geometry import MAX_PIECES
from inkgraph.graph.graph import Graph, Graphs
from inkgraph.graph.patches import to_patches
from inkgraph.graph.skeleton import skeletonize
from inkgraph.graph.trace import trace
from inkgraph.ink.clean import Inks, to_inks
from inkgraph.ink.drawing import Drawing, Source, as_drawing, name_of
from inkgraph.ink.strokes import Strokes, strokes_in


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
    """The graphs of clean inks, none of them blank. Any `sources` give names, sizes and strokes."""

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
    for i, source in enumerate(() if _is_stack(sources) else sources):
        if isinstance(source, Drawing):
            traits[i, g.SIZE] = source.size or np.nan
        if strokes := _strokes_of(source):
            graphs.flows[i] = flow_of(strokes)
    return graphs


def _is_stack(sources: Sequence[Source]) -> bool:
    return isinstance(sources, np.ndarray) and sources.dtype == np.uint8


def _strokes_of(source: Source) -> Strokes | None:
    if isinstance(source, Drawing | Strokes) or suffix_of(name_of(source)) in STROKE_SUFFIXES:
        return as_drawing(source).strokes
    return strokes_in(source)
