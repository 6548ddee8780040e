"""The angle at which a page's marks line up."""

import numpy as np

from inkgraph.ink.page.marks import PageMarks

_FEWEST, _MOST = 6, 1500  # marks
_TALLEST = 3  # symbol sizes
_BINS = 4  # to a symbol size
_DEGREES = np.arange(-45, 135)  # the slopes of rows, and then of columns
_LEVEL = 45  # the place of 0 among them
# Rows are sharp peaks. This filter takes off the broad shape of the block of writing.
_PEAK = (-1, -1, -1, -1, 0, 2, 4, 2, 0, -1, -1, -1, -1)
_PADDING = 8  # bins, which keep it from reaching another slope's
_IN_COLUMNS = 2  # times the rows' score: then the columns give the slope
_SLIGHT = 1.5  # degrees. Lines follow less than this on their own, with no resampling
_WORTH_TURNING = 1.15  # times the score of lying level


def find_skew(marks: PageMarks, firm: np.ndarray, size: float) -> tuple[float, float]:
    """The rows' slope in degrees, and from -1 to 1 how much better columns line up than rows."""
    centres = marks.centres[firm & (marks.lengths > size / 2) & (marks.heights < _TALLEST * size)]
    if len(centres) < _FEWEST:
        return 0.0, 0.0
    centres = centres[:: 1 + len(centres) // _MOST]
    radians, slopes = np.radians(_DEGREES), len(_DEGREES)
    levels = (centres @ np.array([-np.sin(radians), np.cos(radians)])).T / (size / _BINS)
    bins = (levels - levels.min(axis=1, keepdims=True)).astype(int) + _PADDING
    span = int(bins.max()) + _PADDING
    counts = np.bincount((bins + span * np.arange(slopes)[:, None]).ravel(), None, slopes * span)
    peaks = np.convolve(counts, _PEAK, "same").reshape(2, slopes // 2, span)
    scores = (peaks.astype(float) ** 2).sum(axis=2)
    rows, columns = scores.max(axis=1)
    best = scores[int(columns > _IN_COLUMNS * rows)]
    angle = float(_DEGREES[best.argmax()])
    turn = abs(angle) > _SLIGHT and best.max() > _WORTH_TURNING * best[_LEVEL]
    return angle * turn, float((columns - rows) / (columns + rows))
