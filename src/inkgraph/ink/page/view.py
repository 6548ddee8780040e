"""Looking at an image another way, and finding the way back: 3 × 3 maps of pixel centres."""

import cv2
import numpy as np
from numpy.typing import ArrayLike

from inkgraph.ink.morphology import reduce

_DESK_IN_VIEW = 1 / 16  # of the sheet, so that the desk is too broad to be taken for a stroke


def mapped(matrix: np.ndarray, points: np.ndarray) -> np.ndarray:
    """(..., 2) points through a map."""
    moved = points @ matrix[:, :2].T + matrix[:, 2]
    return moved[..., :2] / moved[..., 2:]


def corners_of(box: ArrayLike) -> np.ndarray:
    """(4, 2): the corners of (left, top, right, bottom)."""
    return np.asarray(box, float)[[[0, 1], [2, 1], [2, 3], [0, 3]]]


def sides_of(outline: np.ndarray) -> np.ndarray:
    """(n, 2): the step from each point of a closed outline to the next."""
    return np.roll(outline, -1, axis=0) - outline


def enlarging(factor: float) -> np.ndarray:
    """From the pixels of an image reduced by `factor` to the original's."""
    return np.array([(factor, 0, (factor - 1) / 2), (0, factor, (factor - 1) / 2), (0, 0, 1)])


def seen(
    grey: np.ndarray, view: np.ndarray, sheet: np.ndarray | None, factor: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The sheet through `view` and reduced, its outline there, and the map back to `grey`."""
    small = reduce(grey, factor) if factor > 1 else grey
    outline = corners_of((0, 0, small.shape[1] - 1, small.shape[0] - 1))
    if sheet is None and np.array_equal(view, np.eye(3)):
        return small, outline, enlarging(factor)
    if sheet is not None:
        outline = mapped(np.linalg.inv(enlarging(factor)), sheet)
    forward = np.diag([1 / factor, 1 / factor, 1]) @ view @ np.diag([factor, factor, 1])
    rim = mapped(forward, outline)
    margin = 0 if sheet is None else round(_DESK_IN_VIEW * np.ptp(rim, axis=0).max())
    corner = np.floor(rim.min(axis=0) + 1e-6) - margin
    forward = np.array([(1, 0, -corner[0]), (0, 1, -corner[1]), (0, 0, 1)]) @ forward
    extent = (np.rint(rim.max(axis=0) - corner).astype(int) + 1 + margin).tolist()
    blend = cv2.INTER_NEAREST if np.array_equal(forward, np.rint(forward)) else cv2.INTER_LINEAR
    image = cv2.warpPerspective(small, forward, extent, None, blend, cv2.BORDER_REPLICATE)
    return image, rim - corner, enlarging(factor) @ np.linalg.inv(forward)
