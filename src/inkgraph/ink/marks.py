"""Connected marks of ink: finding them, telling specks from dots, and evening their shade."""

from typing import NamedTuple

import cv2
import numpy as np

from inkgraph.ink.morphology import grow, levels, pen_width
from inkgraph.kernels import borrowing_kernel

_CROWD = 10  # fewer small marks than this are not taken for speckle,
_PINPRICKS = 5  # unless this many are a pixel or two, and too small for the pen to have made
_SPECK = 3  # pen widths; anything longer is a stroke
_SMALL = 0.16  # of the largest mark's size
_SCATTERED = 0.4  # of the specks that chance would put outside the symbol's box
_MOST_DOTS, _EVEN = 40, 0.2  # dots that a pen placed are fewer, and their spacing varies less
_REAL_DOTS, _SPECK_AREA = 4, 2.5  # the largest few may be dots; the rest's usual area, times this

# Depths, of 255:
_FAINTEST, _SURE = 7, 60  # ink is at least the first, and at the second it is never grain
# Times the grain:
_VISIBLE, _PLAIN = 1.2, 3  # ink between these counts only if it makes a mark of
_LEAST_AREA = 40  # pixels
_CORE_GRAIN = 1.4
# Shares of firm ink's depth. Within each pair, the grain decides:
_EDGE, _CORE = (0.22, 0.6), (0.38, 0.8)  # where a mark ends, and where its firm ink does
_HAZE = 0.1  # blur and stain, which would fatten the strokes
_PALEST = 0.4  # a paler stroke is not made fully dark


class Marks(NamedTuple):
    """Connected areas of ink. Index 0 is the paper."""

    labels: np.ndarray  # the mark of each pixel
    boxes: np.ndarray  # (n, 4): left, top, right, bottom
    areas: np.ndarray

    @classmethod
    def of(cls, mask: np.ndarray) -> "Marks":
        count, labels = cv2.connectedComponents(mask.view(np.uint8))
        boxes, areas = np.zeros((count, 4), np.int64), np.zeros(count, np.int64)
        _measure(labels, boxes, areas)  # several times quicker than OpenCV's own statistics
        return cls(labels, boxes, areas)

    @property
    def extents(self) -> np.ndarray:
        """(n, 2): each mark's width and height."""
        return self.boxes[:, 2:] - self.boxes[:, :2]

    @property
    def sizes(self) -> np.ndarray:
        """The longer side of each mark's box."""
        return self.extents.max(axis=1)

    def sides_touched(self) -> np.ndarray:
        """(n, 4): whether each mark touches the image's left, top, right and bottom edge."""
        height, width = self.labels.shape
        return (np.abs(self.boxes - [0, 0, width, height]) <= 1) & (self.areas > 0)[:, None]


@borrowing_kernel
def _measure(labels: np.ndarray, boxes: np.ndarray, areas: np.ndarray) -> None:
    for y in range(labels.shape[0]):
        for x in range(labels.shape[1]):
            mark = labels[y, x]
            if mark == 0:
                continue
            if areas[mark] == 0:
                boxes[mark, 0], boxes[mark, 1] = x, y
            boxes[mark, 0] = min(boxes[mark, 0], x)
            boxes[mark, 2] = max(boxes[mark, 2], x + 1)
            boxes[mark, 3] = y + 1
            areas[mark] += 1


class CropInk(NamedTuple):
    """The marks that stand out from the paper's grain."""

    marks: Marks
    weights: np.ndarray  # each mark's firm ink, in pixels at full depth; 0 for a smudge
    pen: float
    peak: int


def find_crop_ink(depth: np.ndarray) -> CropInk | None:
    """The marks in a map of ink depth, or None if it shows only grain."""
    grain, peak = levels(depth)
    if peak < max(_FAINTEST, min(_VISIBLE * grain, _SURE)):
        return None
    marks = Marks.of(depth > int(min(max(_EDGE[0] * peak, grain), _EDGE[1] * peak)))
    if peak < min(_PLAIN * grain, _SURE) and marks.areas.max() < _LEAST_AREA:
        return None
    firm = min(max(_CORE[0] * peak, _CORE_GRAIN * grain), _CORE[1] * peak)
    core = np.flatnonzero(depth > int(firm))
    inked = np.bincount(marks.labels.take(core), depth.take(core), len(marks.areas)) / peak
    return CropInk(marks, inked, pen_width(depth > peak // 2), peak)


def speckle(marks: Marks, present: np.ndarray) -> np.ndarray:
    """Which marks are a scatter of specks. Dots that a pen placed are few, or evenly spaced."""
    if np.count_nonzero(present) <= _PINPRICKS:
        return np.zeros_like(present)
    sizes = marks.sizes
    small = present & (sizes < _SMALL * sizes[present].max(initial=0))
    none = np.zeros_like(small)
    if small.sum() < _PINPRICKS:
        return none
    pen = pen_width((present & ~small).take(marks.labels))
    small, least_dot = small & (sizes <= _SPECK * max(pen, 1.5)), 0.5 * pen**2
    if small.sum() < _CROWD and (marks.areas[small] <= min(2, least_dot)).sum() < _PINPRICKS:
        return none
    centres = (marks.boxes[small, :2] + marks.boxes[small, 2:]) / 2
    large = bounds(marks.boxes[present & ~small])
    outside = ((centres < large[:2]) | (centres > large[2:])).any(axis=1)
    room = 1 - np.prod(large[2:] - large[:2]) / marks.labels.size
    if outside.mean() < _SCATTERED * room or (
        len(centres) < _MOST_DOTS and _evenly_spaced(centres)
    ):
        return none
    most = _SPECK_AREA * np.percentile(np.sort(marks.areas[small])[:-_REAL_DOTS], 90)
    return small & (marks.areas <= np.clip(least_dot, most, most + 2))


def _evenly_spaced(points: np.ndarray) -> bool:
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    nearest = np.sort(distances, axis=1)[:, 1]
    return bool(nearest.std() < _EVEN * nearest.mean())


def bounds(boxes: np.ndarray) -> np.ndarray:
    """The box around all of `boxes`."""
    return np.concatenate([boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)])


def gaps(boxes: np.ndarray, others: np.ndarray) -> np.ndarray:
    """(..., 2): the clear space across and down between boxes, negative where they overlap."""
    return np.maximum(boxes[..., :2], others[..., :2]) - np.minimum(boxes[..., 2:], others[..., 2:])


def even_shade(depth: np.ndarray, peak: int, pen: float) -> np.ndarray:
    """Scale each stretch of stroke by its own darkest part, so that faint ones stay whole."""
    local = cv2.blur(grow(depth, min(int(pen / 2) + 1, 8)), (3, 3))
    haze = int(_HAZE * peak)
    reference = np.minimum(np.maximum(local, int(_PALEST * peak) + 1), peak)
    return cv2.divide(np.maximum(depth, haze) - haze, reference - haze, scale=255)
