"""The graph of the ink in and just around a box, as pieces on the box's own scale."""

import cv2
import numpy as np

from inkgraph.finding.boxes import MATRICES, grown, sizes_of
from inkgraph.finding.sheet import Sheet
from inkgraph.graph import geometry as g
from inkgraph.graph.extract import graphs_of_inks
from inkgraph.ink.clean import Inks

# The columns of a piece. The box runs from -0.5 to 0.5 along each axis.
X, Y, TANGENT_X, TANGENT_Y, HALF, SIDE, LINE = range(7)

AROUND = 1.25  # box sizes
_PIXELS = 72  # along the longer side
_SQUARING = 0.5  # how far a long box is made square: tangents keep the rest of their true angle


def pieces_in(sheet: Sheet, boxes: np.ndarray) -> list[np.ndarray]:
    """The pieces of each box's graph. A blank box has none."""
    areas = grown(boxes, AROUND)
    sizes = sizes_of(areas)
    shapes = np.ceil(_PIXELS * (sizes / sizes.max(axis=1, keepdims=True)) ** _SQUARING).astype(int)
    crops = [_crop(sheet, area, shape) for area, shape in zip(areas, shapes, strict=True)]
    found = [np.empty((0, LINE + 1), np.float32)] * len(boxes)
    if not (inked := [i for i, crop in enumerate(crops) if crop.max() > 64]):
        return found
    starts = np.cumsum([0, *(crops[i].size for i in inked[:-1])])
    pixels = np.concatenate([crops[i] for i in inked], axis=None)
    graphs = graphs_of_inks(Inks(pixels, starts, shapes[inked, ::-1].copy()))
    counts = np.diff(graphs.starts[:, 2])
    frames, scales = graphs.frames.repeat(counts, 0), (AROUND / shapes[inked]).repeat(counts, 0)
    pieces = graphs.pieces[:, [g.X, g.Y, g.TANGENT_X, g.TANGENT_Y, g.HALF, g.INSIDE, g.LINE]]
    radii = frames[:, [g.RADIUS]]
    pieces[:, :2] = (frames[:, : g.RADIUS] + 0.5 + radii * pieces[:, :2]) * scales - AROUND / 2
    pieces[:, HALF] *= np.linalg.norm(radii * scales * pieces[:, TANGENT_X:HALF], axis=1)
    for i, some in zip(inked, np.split(pieces, graphs.starts[1:-1, 2]), strict=True):
        found[i] = some
    return found


def _crop(sheet: Sheet, area: np.ndarray, shape: np.ndarray) -> np.ndarray:
    """Lines that would be under two pixels wide, and so might break, are drawn darker and wider."""
    crop = sheet.patches(area[None], *shape[::-1])[0]
    if (pen := sheet.pen * (shape / sizes_of(area)).min()) < 2:
        crop = cv2.dilate(crop, np.ones((2, 2), np.uint8)) * (2 / pen)
    return (255 * np.minimum(crop, 1)).astype(np.uint8)


def turned_pieces(pieces: np.ndarray, turn: int) -> np.ndarray:
    result = pieces.copy()
    result[:, :HALF] = (pieces[:, :HALF].reshape(-1, 2) @ MATRICES[turn].T).reshape(-1, HALF)
    return result


def segments(pieces: np.ndarray) -> np.ndarray:
    """(n, 2, 2): the two ends of each piece."""
    reach = pieces[:, TANGENT_X:HALF] * pieces[:, [HALF]]
    return pieces[:, None, :2] + np.stack([-reach, reach], axis=1)
