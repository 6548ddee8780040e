"""Examples as boxes on sheets. One that came from no drawing is given some lines to stand among."""

from collections.abc import Sequence

import cv2
import numpy as np

from inkgraph.finding.lessons import Places
from inkgraph.finding.sheet import Sheet, pen_width
from inkgraph.ink.clean import to_ink
from inkgraph.ink.drawing import Drawing
from inkgraph.ink.scene import Boxed, Scene

STAGED_SIZE = 48  # pixels: the side of a square as large as such a symbol
_STAGE = 5  # symbol sizes
_SLENDER = 4  # no box is more times longer than wide
_MARGIN = 0.06  # of its size, between a symbol and its box
_LINES = 14


def staged(drawings: Sequence[Drawing], classes: np.ndarray, rng: np.random.Generator) -> Places:
    boxed = [drawing.boxed or _among_lines(to_ink(drawing), rng) for drawing in drawings]
    return places_of(boxed, classes)


def places_of(boxed: Sequence[Boxed], classes: np.ndarray) -> Places:
    numbers = {scene: i for i, scene in enumerate(dict.fromkeys(each.scene for each in boxed))}
    on = np.array([numbers[each.scene] for each in boxed])
    boxes = np.array([each[1:] for each in boxed], float)
    return Places([Sheet(scene.ink) for scene in numbers], on, boxes, classes)


def _among_lines(ink: np.ndarray, rng: np.random.Generator) -> Boxed:
    x, y, *tight = cv2.boundingRect((ink > ink.max() // 2).astype(np.uint8))
    room = np.maximum(tight, max(tight) / _SLENDER) * (1 + 2 * _MARGIN)
    size = room * STAGED_SIZE / np.sqrt(room.prod())
    side, middle = _STAGE * STAGED_SIZE, np.add((x, y), np.divide(tight, 2))
    reach = side / 2 * room[0] / size[0]
    symbol = Sheet(ink).patches(np.r_[middle - reach, middle + reach][None], side, side)[0]
    symbol = (255 * np.minimum(symbol / symbol.max() * 1.2, 1)).astype(np.uint8)
    lines, pen = np.zeros_like(symbol), max(1, round(pen_width(symbol)) - 1)
    for i in range(_LINES):  # corners along the axes, as wires turn, and strokes at any angle
        (x0, y0), (x1, y1) = rng.integers(side, size=(2, 2))
        path = (
            [(x0, y0), (x1, y0), (x1, y1)]
            if i % 2
            else [(x0, y0), ((x0 + x1) // 2, (y0 + y1) // 2)]
        )
        cv2.polylines(lines, [np.array(path, np.int32)], False, 255, pen, cv2.LINE_AA)
    low, high = (side - size) / 2, (side + size) / 2
    (left, top), (right, bottom) = np.clip([low - size / 4, high + size / 4], 0, side).astype(int)
    lines[top:bottom, left:right] = 0
    for axis, end in ((0, 0), (0, side), (1, 0), (1, side)):  # leads to its sides
        if rng.random() < 0.5:
            ends = np.full((2, 2), side / 2)
            ends[:, axis] = end, (high if end else low)[axis]
            cv2.polylines(lines, [ends.astype(np.int32)], False, 255, pen, cv2.LINE_AA)
    return Boxed(Scene(np.maximum(symbol, lines)), *low, *high)
