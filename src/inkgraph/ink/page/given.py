"""The ink within given outlines, as a PAGE or ALTO file has them, and the ink outside."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import ArrayLike

from inkgraph.ink.page.layout import Row, cut_apart
from inkgraph.ink.page.spines import Spine, share_out
from inkgraph.ink.page.view import mapped
from inkgraph.ink.page.writing import SMALL, Writing

_ACCENT, _PICTURE = 0.7, 3  # symbol sizes
_ABOVE, _BELOW = 1.4, 0.4  # symbol sizes from a baseline, where a line has no outline


def given_rows(
    writing: Writing, places: Sequence[tuple[ArrayLike | None, ArrayLike | None]], columns: bool
) -> tuple[Writing, list[Row]]:
    """A row for each (outline, baseline), and `writing` with the marks that join two cut apart."""
    marks, size, inward = writing.marks, writing.size, np.linalg.inv(writing.to_page)
    rows = []
    for outline, baseline in places:
        nowhere = Row(
            Spine(np.zeros(0, int), np.zeros(2), np.zeros(2), size, 0, 0), np.zeros(0, int), 1
        )
        if outline is None and baseline is None:
            rows.append(nowhere)
            continue
        given = mapped(inward, np.asarray(baseline if outline is None else outline, float) - 0.5)
        if outline is None:
            above, below = np.array([1, 1] if columns else [_ABOVE, _BELOW]) * size
            down = np.array([0, 1])
            given = np.vstack([given - down * above, given[::-1] + down * below])
        inside = _ink_within(writing, given)
        own = np.flatnonzero(inside > np.minimum(0.5 * marks.areas, size**2 / 8))
        body = own[(inside[own] > 0.7 * marks.areas[own]) & (marks.lengths[own] > size / 2)]
        if not len(own):
            rows.append(nowhere)
            continue
        spine = Spine.through(marks, body if len(body) else own, size)
        crossed = share_out(marks, own, [spine], 0)[0] & (inside[own] > 0.25 * marks.areas[own])
        rows.append(Row(spine, own[crossed | (inside[own] > 0.5 * marks.areas[own])], 1))
    return cut_apart(writing, _with_accents(writing, rows))


def ink_outside(writing: Writing, outlines: Sequence[np.ndarray]) -> np.ndarray:
    """(n, 4): boxes of what the outlines leave of the ink and of pictures, less crumbs."""
    marks = writing.marks
    inked = writing.firm | ((marks.heights > _PICTURE * writing.size) & ~writing.pale)
    left = (inked & (marks.areas > 0)).view(np.uint8).take(marks.labels)
    for outline in outlines:
        cv2.fillPoly(left, [np.rint(outline).astype(np.int32)], 0)
    stats = cv2.connectedComponentsWithStats(left)[2][1:]
    pen = marks.typical(marks.pens, writing.firm)
    large = stats[:, 2:4].max(axis=1) >= SMALL * writing.size
    stats = stats[large & (stats[:, 4] >= SMALL * writing.size * pen)]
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
