"""The ink within given outlines, as a PAGE or ALTO file has them, and the ink outside."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import ArrayLike

from inkgraph.ink.page.layout import Row, cut_apart
from inkgraph.ink.page.spines import Spine, share_out
from inkgraph.ink.page.writing import SMALL, SYMBOL_INK, Writing

_ACCENT, _PICTURE = 0.7, 3  # symbol sizes
# The share of a mark that is within an outline, for it to shape the line, to be on it, and to be
# on it if it also crosses the middle.
_BODY, _OWN, _CROSSING = 0.7, 0.5, 0.25
_ABOVE, _BELOW = 1.4, 0.4  # symbol sizes from a baseline, where a line has no outline


def given_rows(
    writing: Writing, places: Sequence[tuple[ArrayLike | None, ArrayLike | None]], columns: bool
) -> tuple[Writing, list[Row]]:
    """A row for each (outline, baseline), and `writing` with the marks that join two cut apart."""
    rows = [_row_within(writing, _outline_of(writing, *place, columns)) for place in places]
    return cut_apart(writing, _with_accents(writing, rows))


def _outline_of(
    writing: Writing, outline: ArrayLike | None, baseline: ArrayLike | None, columns: bool
) -> np.ndarray | None:
    """In pixels of the writing: the outline, or else a band along the baseline."""
    if outline is not None:
        return writing.from_page(outline)
    if baseline is None:
        return None
    above, below = (1, 1) if columns else (_ABOVE, _BELOW)
    points, down = writing.from_page(baseline), np.array([0, writing.size])
    return np.vstack([points - above * down, points[::-1] + below * down])


def _row_within(writing: Writing, outline: np.ndarray | None) -> Row:
    marks, size = writing.marks, writing.size
    inside = np.zeros_like(marks.areas) if outline is None else _ink_within(writing, outline)
    own = np.flatnonzero(inside > np.minimum(_OWN * marks.areas, SYMBOL_INK * size**2))
    if not len(own):
        return Row(Spine(own, np.zeros(2), np.zeros(2), size, 0, 0), own, 1)
    inside, areas = inside[own], marks.areas[own]
    body = own[(inside > _BODY * areas) & (marks.lengths[own] > size / 2)]
    spine = Spine.through(marks, body if len(body) else own, size)
    crosses = share_out(marks, own, [spine], 0)[0]
    return Row(spine, own[inside > np.where(crosses, _CROSSING, _OWN) * areas], 1)


def ink_outside(writing: Writing, outlines: Sequence[np.ndarray]) -> np.ndarray:
    """(n, 4): boxes of what the outlines leave of the ink and of pictures, less crumbs."""
    marks = writing.marks
    inked = writing.firm | ((marks.heights > _PICTURE * writing.size) & ~writing.pale)
    rest = (inked & (marks.areas > 0)).view(np.uint8).take(marks.labels)
    for outline in outlines:
        cv2.fillPoly(rest, [np.rint(outline).astype(np.int32)], 0)
    stats = cv2.connectedComponentsWithStats(rest)[2][1:]
    pen = marks.typical(marks.pens, writing.firm)
    large = stats[:, 2:4].max(axis=1) >= SMALL * writing.size
    stats = stats[large & (stats[:, cv2.CC_STAT_AREA] >= SMALL * writing.size * pen)]
    return np.hstack([stats[:, :2], stats[:, :2] + stats[:, 2:4]])


def _with_accents(writing: Writing, rows: list[Row]) -> list[Row]:
    """Outlines are often drawn close, so a small mark within none goes to the line beside it."""
    marks, size = writing.marks, writing.size
    loose = writing.firm & (marks.heights < _ACCENT * size)
    inked = [at for at, row in enumerate(rows) if len(row.marks)]
    for at in inked:
        loose[rows[at].marks] = False
    chosen, spines = np.flatnonzero(loose), [rows[at].spine for at in inked]
    x = marks.centres[chosen, 0]
    within = np.array([(x > spine.xs[0]) & (x < spine.xs[-1]) for spine in spines])
    shares = share_out(marks, chosen, spines, size, within) if spines else within
    for at, share in zip(inked, shares, strict=True):
        rows[at] = rows[at]._replace(marks=np.r_[rows[at].marks, chosen[share]])
    return rows


def _ink_within(writing: Writing, outline: np.ndarray) -> np.ndarray:
    """For each mark of ink, how many of its pixels are within `outline`."""
    points = np.rint(outline).clip(0, np.array(writing.dark.shape[::-1]) - 1).astype(np.int32)
    left, top, width, height = cv2.boundingRect(points)
    mask = cv2.fillPoly(np.zeros((height, width), np.uint8), [points - (left, top)], 1)
    labels = writing.marks.labels[top : top + height, left : left + width][mask > 0]
    return np.bincount(labels, minlength=len(writing.firm)) * writing.firm
