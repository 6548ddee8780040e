"""The ink of a whole drawing, and any box of it at any size."""

import cv2
import numpy as np

from inkgraph.ink.morphology import close, shade_of
from inkgraph.kernels import borrowing_kernel

_WIDEST_STROKE = 1 / 30  # of the drawing's longer side; anything broader is shade
_FAINTEST = 40  # 255ths of the paper's light: nothing paler is firm ink
_FLOORS, _FULL = (0.3, 0.58), 0.85  # of firm ink: where ink begins, on clean or on ruled paper
_BLOCKS = 40  # along the longer side: squared paper has a line in each
_SHADES = 17  # the step between levels of ink, which are few so that they pack well
_COARSE = 4  # the paper's light is judged on blocks of this many pixels


def drawn_ink(grey: np.ndarray) -> np.ndarray:
    """All that is drawn on light or dark paper, evenly bright on zero."""
    sample = grey[::_COARSE, ::_COARSE]
    if sample.mean() > np.median(sample) and np.median(sample) < 128:
        grey, sample = ~grey, ~sample
    window = max(5, round(_WIDEST_STROKE * max(sample.shape))) | 1
    paper = cv2.blur(close(np.ascontiguousarray(sample), window), (3, 3))
    paper = cv2.resize(paper, grey.shape[::-1])
    depth = shade_of(cv2.subtract(paper, grey), paper)
    ruling = _ruling(depth)
    dark = depth[depth > max(cv2.threshold(depth, 0, 1, cv2.THRESH_OTSU)[0], ruling)]
    firm = max(np.percentile(dark, 75) if dark.size else ruling, _FAINTEST)
    floor = np.clip(ruling / firm, *_FLOORS)
    share = np.clip((np.arange(256) / firm - floor) / (_FULL - floor), 0, 1)
    return cv2.LUT(depth, (np.round(share * 255 / _SHADES) * _SHADES).astype(np.uint8))


def _ruling(depth: np.ndarray) -> float:
    """The depth that is reached nearly everywhere, and so is the paper's own: its grid or grain."""
    side = max(2 * _COARSE, max(depth.shape) // _BLOCKS)
    rows, columns = (np.arange(0, length, side) for length in depth.shape)
    peaks = np.maximum.reduceat(np.maximum.reduceat(depth, rows), columns, axis=1)
    return float(np.percentile(peaks, 25))


def pen_width(ink: np.ndarray) -> float:
    """Twice the area of the ink over the length of its outline."""
    padded = np.pad(ink, ((0, 1), (0, 1)))
    outline = sum(cv2.norm(ink, next_, cv2.NORM_L1) for next_ in (padded[1:, :-1], padded[:-1, 1:]))
    return max(1.0, 2 * cv2.sumElems(ink)[0] / max(outline, 1))


class Sheet:
    """Ink with its running sums, from which a patch takes the same time at any scale."""

    def __init__(self, ink: np.ndarray) -> None:
        self.ink, self.pen = ink, pen_width(ink)
        self._sums = cv2.integral(ink, sdepth=cv2.CV_64F)

    def patches(self, boxes: np.ndarray, height: int, width: int) -> np.ndarray:
        """(boxes, height, width): the mean ink under each pixel, from 0 to 1. Outside is paper."""
        patches = np.empty((len(boxes), height, width), np.float32)
        _average(self._sums, np.ascontiguousarray(boxes, float), np.empty((4, width + 1)), patches)
        return patches


@borrowing_kernel
def _average(sums: np.ndarray, boxes: np.ndarray, rows: np.ndarray, patches: np.ndarray) -> None:
    _, height, width = patches.shape
    last_y, last_x = sums.shape[0] - 1.000001, sums.shape[1] - 1.000001
    for i in range(len(boxes)):
        left, top = boxes[i, 0], boxes[i, 1]
        across, down = (boxes[i, 2] - left) / width, (boxes[i, 3] - top) / height
        columns, shares, weight = rows[2], rows[3], 1 / (255 * across * down)
        for c in range(width + 1):
            x = min(max(left + c * across, 0.0), last_x)
            columns[c], shares[c] = int(x), x - int(x)
        for r in range(height + 1):
            y = min(max(top + r * down, 0.0), last_y)
            above, below, low = sums[int(y)], sums[int(y) + 1], y - int(y)
            now, before = rows[r % 2], rows[1 - r % 2]
            for c in range(width + 1):
                a, b = np.uint32(np.int32(columns[c])), np.uint32(np.int32(columns[c]) + 1)
                near = above[a] + low * (below[a] - above[a])
                now[c] = near + shares[c] * (above[b] + low * (below[b] - above[b]) - near)
            for c in range(width if r else 0):
                total = now[c + 1] - now[c] - before[c + 1] + before[c]
                patches[i, r - 1, c] = total * weight if total > 0.01 else 0
