"""A line's marks as symbols, by their spacing alone. It suits neat sheets, and needs no model."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from inkgraph.ink.page.marks import PageMarks

# In symbol sizes:
_DOT, _LEAN = 0.3, 0.2  # the length of a dot, and how far aside of its stem it may be
_WIDEST_GAP = 0.45  # within a symbol of a row
_BODY, _WIDEST = 0.8, 1.6  # that symbol is no wider than the first and a space, or than the second
_COLUMN_GAP, _TALLEST = 0.6, 1.35  # the gap within a symbol of a column, and its height

_CLOSE = 0.3  # spaces
_LARGER = 70  # the percentile of gaps that is a space, and of a column's groups that is whole
_DUST, _FAINT = 0.5, 0.02  # dust has less than these shares of a pen's dot and of the most ink


@dataclass
class Group:
    """Marks that are taken for one symbol, and their extent along the line."""

    marks: list[int]
    start: int
    stop: int

    @property
    def breadth(self) -> int:
        return self.stop - self.start

    def joined(self, later: "Group") -> "Group":
        return Group(self.marks + later.marks, self.start, max(self.stop, later.stop))


def group_marks(
    marks: PageMarks, rows: list[np.ndarray], size: float, columns: bool
) -> list[list[list[int]]]:
    """For each row, the marks of each symbol.

    Marks join if they lie over one another, or far closer than this page's symbols do.
    """
    stacked = [_without_dust(marks, row, _stacked(_singly(marks, row, size))) for row in rows]
    if not any(stacked):
        return []
    extents = marks.extents([group.marks for row in stacked for group in row])
    # In a column the parts of a symbol follow one another, so only the larger groups are whole.
    whole = np.percentile(extents.max(axis=1), _LARGER) if columns else np.median(extents[:, 1])
    size = max(size, float(whole))
    spaces = [b.start - a.stop for row in stacked for a, b in pairwise(row)]
    space = max(0.0, float(np.percentile(spaces, _LARGER))) if spaces else 0.0
    if columns:
        close, widest = _COLUMN_GAP * size, _TALLEST * size
    else:
        close = min(_CLOSE * space, _WIDEST_GAP * size)
        widest = min(_BODY * size + space, _WIDEST * size)
    return [[group.marks for group in _joined(row, close, widest)] for row in stacked]


def _without_dust(marks: PageMarks, row: np.ndarray, groups: list[Group]) -> list[Group]:
    """Less the groups that hold less ink than the row's pen leaves in a dot."""
    pen, peak = (marks.typical(values, row) for values in (marks.pens, marks.peaks))
    inks = [marks.areas[group.marks] @ marks.peaks[group.marks] for group in groups]
    least = min(_DUST * pen**2 * peak, _FAINT * max(inks))
    return [group for group, ink in zip(groups, inks, strict=True) if ink >= least]


def _singly(marks: PageMarks, row: np.ndarray, size: float) -> list[Group]:
    """Each mark on its own, but for a dot just above a larger one, as on a leaning i."""
    groups = {mark: Group([mark], *marks.boxes[mark, ::2].tolist()) for mark in row.tolist()}
    small = marks.lengths[row] < _DOT * size
    bodies = row[~small]
    left, top, right, _ = marks.boxes[bodies].T
    for dot in row[small].tolist() if len(bodies) else []:
        start, _, stop, bottom = marks.boxes[dot]
        aside = np.where(top >= bottom, np.maximum(left - stop, start - right), np.inf)
        if aside.min() <= _LEAN * size:
            groups[int(bodies[aside.argmin()])].marks += groups.pop(dot).marks
    return sorted(groups.values(), key=lambda group: group.start)


def _stacked(row: list[Group]) -> list[Group]:
    symbols = row[:1]
    for group in row[1:]:
        last = symbols[-1]
        if min(last.stop, group.stop) - group.start >= min(last.breadth, group.breadth) / 2:
            symbols[-1] = last.joined(group)
        else:
            symbols.append(group)
    return symbols


def _joined(row: list[Group], close: float, widest: float) -> list[Group]:
    """Close the narrowest gaps first, as long as no symbol gets too wide."""
    groups = dict(enumerate(row))  # by the place of its first part
    ends = list(range(len(row)))  # for the part at either end of a group, the one at the other
    for gap, at in sorted((b.start - a.stop, at) for at, (a, b) in enumerate(pairwise(row))):
        first, last = ends[at], ends[at + 1]
        if gap < close and (both := groups[first].joined(groups[at + 1])).breadth <= widest:
            groups[first], ends[first], ends[last] = both, last, first
            del groups[at + 1]
    return list(groups.values())
