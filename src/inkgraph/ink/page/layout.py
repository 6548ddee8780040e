"""Writing as lines in reading order, each with the marks that are its own."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from inkgraph.ink.page.marks import Marks
from inkgraph.ink.page.regions import find_regions
from inkgraph.ink.page.spines import Spine, find_spines, share_out
from inkgraph.ink.page.writing import STRIP, Writing

_ONE_LINE = 3.5  # symbol sizes
_STRAY = 1.5  # symbol sizes, or spaces: a speck that is further from a line's end is not of it


class Row(NamedTuple):
    spine: Spine
    marks: np.ndarray
    region: int


def lay_out(writing: Writing, backwards: bool, single: bool = False) -> tuple[Writing, list[Row]]:
    """The rows, and `writing` with the marks that join two of them cut apart.

    Columns are read from the right if `backwards`. A `single` line is the heaviest one.
    """
    marks, size = writing.marks, writing.size
    regions = [np.flatnonzero(writing.firm)] if single else find_regions(writing, backwards)
    rows: list[Row] = []
    for number, region in enumerate(regions):
        if spines := find_spines(writing, region):
            shares = share_out(marks, region, spines, size)
            rows += [Row(s, region[on], number) for s, on in zip(spines, shares, strict=True)]
    writing, rows = cut_apart(writing, rows)
    rows = [row for row in rows if len(row.marks)]
    if len(rows) > 1:
        main = max(rows, key=lambda row: row.spine.ink)
        rows = [row for row in rows if row is main or not (single or _is_scrap(writing, row, main))]
    numbers = {old: new for new, old in enumerate(dict.fromkeys(row.region for row in rows), 1)}
    return writing, [
        Row(row.spine, _without_strays(writing, row), numbers[row.region]) for row in rows
    ]


def cut_apart(writing: Writing, rows: list[Row]) -> tuple[Writing, list[Row]]:
    """Give each pixel of a mark that is on several rows to the nearest, as a new mark."""
    marks, count = writing.marks, len(writing.firm)
    owners: dict[int, list[int]] = {}
    for number, row in enumerate(rows):
        for mark in row.marks.tolist():
            owners.setdefault(mark, []).append(number)
    shared = {mark: numbers for mark, numbers in owners.items() if len(numbers) > 1}
    if not shared:
        return writing, rows
    labels, owned = marks.labels.copy(), [row.marks.tolist() for row in rows]
    for mark, numbers in shared.items():
        left, top, right, bottom = marks.boxes[mark]
        window = labels[top:bottom, left:right]
        y, x = np.nonzero(window == mark)
        window[y, x] = count + np.argmin(
            [abs(rows[n].spine.at(x + left) - y - top) for n in numbers], axis=0
        )
        for number in numbers:
            owned[number].append(count)
            count += 1
    marks = Marks.measured(labels, count, writing.dark)
    firm = np.r_[writing.firm, np.ones(count - len(writing.firm), bool)] & (marks.areas > 0)
    rows = [
        row._replace(marks=np.array(own, int)[firm[own]])
        for row, own in zip(rows, owned, strict=True)
    ]
    return replace(writing, marks=marks, firm=firm), rows


def _is_scrap(writing: Writing, row: Row, main: Row) -> bool:
    """Whether a row is what the edge has left of another: mostly cut, and lower or slighter."""
    areas = writing.marks.areas[row.marks]
    cut = areas[writing.at_rim[row.marks]].sum() > 0.5 * areas.sum()
    strip = len(writing.dark) <= STRIP * writing.size
    slight = row.spine.height < 0.8 * main.spine.height or (
        strip and row.spine.ink < 0.5 * main.spine.ink
    )
    no_room = len(writing.dark) <= _ONE_LINE * writing.size and row.spine.ink < 0.2 * main.spine.ink
    return bool((cut and slight) or (no_room and row.spine.height < 0.6 * main.spine.height))


def _without_strays(writing: Writing, row: Row) -> np.ndarray:
    """A row's marks from the left, less specks far beyond its ends. Points and stops stay."""
    marks = writing.marks
    own = row.marks[np.argsort(marks.boxes[row.marks, 0])]
    large = np.flatnonzero(writing.weighty[own])
    if not len(large) or (large[0] == 0 and large[-1] == len(own) - 1):
        return own
    gaps = marks.boxes[own[1:], 0] - np.maximum.accumulate(marks.boxes[own[:-1], 2])
    within = np.sort(gaps[large[0] : large[-1]])
    usual = within[len(within) * 3 // 4] if len(within) else 0
    run = np.r_[0, np.cumsum(gaps > _STRAY * max(writing.size, usual))]
    return own[(run >= run[large[0]]) & (run <= run[large[-1]])]
