"""A line's marks as symbols, by their spacing alone. It suits neat sheets, and needs no model."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from inkgraph.ink.page.marks import Marks

_DOT = 0.3  # symbol sizes


@dataclass
class Group:
    """Marks that are taken for one symbol, and their extent along the line."""

    marks: list[int]
    start: int
    stop: int

    @property
    def breadth(self) -> int:
        return self.stop - self.start


def group_marks(
    marks: Marks, rows: list[np.ndarray], size: float, columns: bool
) -> list[list[list[int]]]:
    """For each row, the marks of each symbol.

    Marks join if they lie over one another, or far closer than this page's symbols do.
    """
    stacked = [_joined(_singly(marks, row, size), -np.inf, 0) for row in rows]
    spaces = [b.start - a.stop for row in stacked for a, b in pairwise(row)]
    space = max(0.0, float(np.percentile(spaces, 70))) if spaces else 0.0
    close, widest = min(0.3 * space, 0.45 * size), min(0.8 * size + space, 1.6 * size)
    if columns:  # there, the parts of i and = follow one another
        close, widest = min(0.7 * space, 0.6 * size), 1.4 * size
    return [[group.marks for group in _joined(row, close, widest)] for row in stacked]


def _singly(marks: Marks, row: np.ndarray, size: float) -> list[Group]:
    """Each mark on its own, but for a dot just above a larger one, as on a leaning i."""
    groups = {mark: Group([mark], *marks.boxes[mark, ::2].tolist()) for mark in row.tolist()}
    small = marks.lengths[row] < _DOT * size
    bodies = row[~small]
    left, top, right, _ = marks.boxes[bodies].T
    for dot in row[small].tolist() if len(bodies) else []:
        start, _, stop, bottom = marks.boxes[dot]
        aside = np.where(top >= bottom, np.maximum(left - stop, start - right), np.inf)
        if aside.min() <= 0.2 * size:
            groups[int(bodies[aside.argmin()])].marks += groups.pop(dot).marks
    return sorted(groups.values(), key=lambda group: group.start)


def _joined(row: list[Group], close: float, widest: float) -> list[Group]:
    symbols = row[:1]
    for group in row[1:]:
        last = symbols[-1]
        gap, stop = group.start - min(last.stop, group.stop), max(last.stop, group.stop)
        over = gap <= -0.5 * min(last.breadth, group.breadth)
        if over or (gap < close and stop - last.start <= widest):
            symbols[-1] = Group(last.marks + group.marks, last.start, stop)
        else:
            symbols.append(group)
    return symbols
