"""Distorted copies of an example, which widen a concept's ranges and wear away its accidents."""

import zlib
from contextlib import suppress

import numpy as np

from inkgraph.errors import ImageError
from inkgraph.graph import geometry as g
from inkgraph.graph.extract import to_graphs
from inkgraph.graph.graph import Graph
from inkgraph.ink.clean import to_ink
from inkgraph.ink.distort import distort
from inkgraph.ink.drawing import Drawing

LIMITS = {"scale": 0.15, "shift": 0.05, "rotation": 10.0, "shear": 20.0}
MARGIN = 0.25  # of the longer side: room for the ink to move into


def distorted_copies(drawing: Drawing, graph: Graph, count: int) -> list[Graph]:
    """The graphs of up to `count` copies. They depend on the drawing's ink and on nothing else.

    A copy whose skeleton broke or fused is left out, since it is no longer the same symbol.
    """
    if not count:
        return []
    ink = to_ink(drawing)
    margin = round(MARGIN * max(ink.shape))
    padded = np.tile(np.pad(ink, margin), (count, 1, 1))
    images = distort(padded, zlib.crc32(ink.tobytes()), **LIMITS).round().astype(np.uint8)
    copies = []
    for image in images:
        with suppress(ImageError):  # a speck can fade away
            copies.append(to_graphs([image], outlined=graph.outlined).graph(0))
    for copy in copies:  # back onto the original's canvas
        copy.frame[[g.CENTRE_X, g.CENTRE_Y]] -= margin
        copy.frame[[g.INK_WIDTH, g.INK_HEIGHT]] -= 2 * margin
    topology = [g.COMPONENTS, g.LOOPS]
    return [copy for copy in copies if (copy.traits[topology] == graph.traits[topology]).all()]
