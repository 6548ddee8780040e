"""The angle at which a page's marks line up."""

import numpy as np

from inkgraph.ink.page.marks import Marks

_FEWEST = 6
_MOST = 1500
_SLIGHT = 1.5  # degrees. Lines follow less than this on their own, with no resampling
_WORTH_TURNING = 1.15


def find_skew(marks: Marks, firm: np.ndarray, size: float) -> tuple[float, float]:
    """The rows' slope in degrees, and from -1 to 1 how much better columns line up than rows."""
    centres = marks.centres[firm & (marks.lengths > size / 2) & (marks.heights < 3 * size)]
    if len(centres) < _FEWEST:
        return 0.0, 0.0
    centres = centres[:: 1 + len(centres) // _MOST]
    degrees = np.arange(-45, 135)
    normals = np.array([-np.sin(np.radians(degrees)), np.cos(np.radians(degrees))])
    levels = (centres @ normals).T / (size / 4)
    bins = (levels - levels.min(axis=1, keepdims=True)).astype(int)
    span = int(bins.max()) + 16
    counts = np.bincount((bins + 8 + span * np.arange(180)[:, None]).ravel(), minlength=180 * span)
    # Rows are sharp peaks. The broad shape of the block of writing is taken off.
    sharp = np.convolve(counts, [-1, -1, -1, -1, 0, 2, 4, 2, 0, -1, -1, -1, -1], "same")
    scores = (sharp.reshape(180, span).astype(float) ** 2).sum(axis=1).reshape(2, 90)
    rows, columns = scores.max(axis=1)
    best = scores[int(columns > 2 * rows)]
    angle = float(degrees[best.argmax()])
    turn = abs(angle) > _SLIGHT and best.max() > _WORTH_TURNING * best[45]
    return angle * turn, float((columns - rows) / (columns + rows))
