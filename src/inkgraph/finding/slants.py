"""Long slanting lines, and the strip along each turned level, since parts lie along their wires."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from inkgraph.finding.boxes import sizes_of
from inkgraph.finding.sheet import Sheet

_LEVEL = 20  # degrees from an axis, within which a symbol is found as it stands
_PIXELS = 24  # in a symbol's size, when lines are sought
_SHORTEST, _INKED = 1.5, 0.7  # symbol sizes: a line with its gaps, and the ink on it
_MOST_INK = 0.2  # of a sheet, past which it is texture and has lines everywhere
_ROOM = 6  # squared symbol sizes of the drawing, for each line that is tried
_ROUNDED = 1.1  # a symbol reaches this much beyond the ellipse in its box


class Strip(NamedTuple):
    sheet: Sheet
    degrees: float  # anticlockwise
    frame: np.ndarray  # (3, 2): from its own x, y and 1 to the drawing's pixels

    def holds(self, box: np.ndarray) -> bool:
        """Whether the line runs through the middle half of this box."""
        return bool(abs(box[1] + box[3] - len(self.sheet.ink)) < (box[3] - box[1]) / 2)

    def upright(self, box: np.ndarray) -> np.ndarray:
        """The box in the drawing that holds what this one does."""
        centre = np.r_[(box[:2] + box[2:]) / 2, 1] @ self.frame
        half = _ROUNDED * np.linalg.norm(sizes_of(box) * self.frame[:2].T, axis=1) / 2
        return np.r_[centre - half, centre + half]


def strips(sheet: Sheet, taken: np.ndarray, size: float) -> Iterator[Strip]:
    """Along the lines outside the `taken` boxes, longest first, for symbols of about this size."""
    zoom, whole = min(1, _PIXELS / size), np.array([[0, 0, *sheet.ink.shape[::-1]]])
    small = sheet.patches(whole, *np.ceil(np.multiply(sheet.ink.shape, zoom)).astype(int))[0]
    lines = (small > min(1, sheet.pen * zoom) / 3).astype(np.uint8)
    for left, top, right, bottom in np.round(taken * zoom).clip(0).astype(int):
        lines[top:bottom, left:right] = 0
    if lines.mean() > _MOST_INK:
        return
    side = size * zoom
    found = cv2.HoughLinesP(lines, 1, np.pi / 90, int(_INKED * side), None, _SHORTEST * side, side)
    ends = np.reshape([] if found is None else found, (-1, 2, 2)) / zoom
    tried: list[Strip] = []
    for start, stop in sorted(ends, key=lambda pair: -np.linalg.norm(pair[1] - pair[0])):
        length, middle = np.linalg.norm(stop - start), (start + stop) / 2
        across, down = (stop - start) / length
        degrees = np.degrees(np.arctan2(-down, across))
        if abs((degrees + 45) % 90 - 45) < _LEVEL or any(_on(middle, s, size) for s in tried):
            continue
        shape, axes = np.array([length + 3 * size, 2.5 * size]), [[across, down], [-down, across]]
        frame = np.vstack([axes, middle - shape / 2 @ axes])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        ink = cv2.warpAffine(sheet.ink, frame.T, shape.astype(int).tolist(), flags=flags)
        tried.append(Strip(Sheet(ink), float(degrees), frame))
        yield tried[-1]
        if len(tried) * _ROOM * size**2 > sheet.ink.size:
            return


def _on(point: np.ndarray, strip: Strip, size: float) -> bool:
    x, y = strip.frame[:2] @ (point - strip.frame[2])
    return bool(0 < x < strip.sheet.ink.shape[1] and abs(y - len(strip.sheet.ink) / 2) < size / 2)
