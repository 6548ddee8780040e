"""Writing as lines in reading order, each with the marks that are its own."""

from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from inkgraph.ink.page.regions import find_regions
from inkgraph.ink.page.spines import Spine, distances_from, find_spines, share_out
from inkgraph.ink.page.writing import SMALL, Writing

_ONE_LINE = 3  # times its tallest mark: a lower image has no room for a slight second row
# Shares of the main row's height and ink, below which a row is a scrap:
_CUT_HEIGHT, _CUT_INK = 0.8, 0.5  # if the edge cuts it
_CRAMPED_HEIGHT, _CRAMPED_INK = 0.6, 0.2  # if there is no room for it
_CUT_THROUGH = 3  # a mark is cut if the edge meets more than one part in this of its width
_GRAZED = 2  # marks
_CRUMB = 0.7  # symbol sizes
_STRAY = 1.5  # symbol sizes, or spaces: a speck that is further from a line's end is not of it
_SOFT, _BLURRED = 0.55, 0.85  # of the usual step at a stroke's edge, and of that for its darkness
_BLOT, _PICTURE = 1.7, 3  # times the usual pen, and the usual height

Oddity = Literal["blurred", "outsize"]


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
        Row(row.spine, _without_strays(writing, _without_scraps(writing, row)), numbers[row.region])
        for row in rows
    ]


def oddities(writing: Writing, rows: list[Row]) -> list[Oddity | None]:
    """A stain is blurred, and a blot or a picture is outsize. So may some writing be."""
    marks, written = writing.marks, np.concatenate([row.marks for row in rows])
    traits = marks.edges, marks.sharpness, marks.pens, marks.heights
    usual = np.array([marks.typical(trait, written) for trait in traits])

    def oddity(own: np.ndarray) -> Oddity | None:
        edge, sharpness, pen, height = (marks.typical(trait, own) for trait in traits)
        if edge < _SOFT * usual[0] and sharpness < _BLURRED * usual[1]:
            return "blurred"
        return "outsize" if pen > _BLOT * usual[2] or height > _PICTURE * usual[3] else None

    return [oddity(row.marks) for row in rows]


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
    owned = [row.marks.tolist() for row in rows]
    pieces: list[tuple[int, np.ndarray, np.ndarray]] = []
    for mark, numbers in shared.items():
        x, y = marks.pixels_of(mark)
        nearest = np.argmin([abs(rows[number].spine.at(x) - y) for number in numbers], axis=0)
        for at, number in enumerate(numbers):
            owned[number].remove(mark)
            if (own := nearest == at).any():
                owned[number].append(count + len(pieces))
                pieces.append((mark, x[own], y[own]))
    firm = np.r_[writing.firm, np.ones(len(pieces), bool)]
    firm[list(shared)] = False
    rows = [row._replace(marks=np.array(own, int)) for row, own in zip(rows, owned, strict=True)]
    return replace(writing, marks=marks.with_pieces(pieces), firm=firm), rows


def _is_scrap(writing: Writing, row: Row, main: Row) -> bool:
    """Whether a row is what the edge has left of another: mostly cut, and lower or slighter."""
    areas = writing.marks.areas[row.marks]
    # A sheet's outline is only as fine as a stroke, so a sliver of desk may lie just inside it.
    by_edge = writing.at_rim | (writing.on_desk & (writing.inland < SMALL * writing.size))
    cut = areas[by_edge[row.marks]].sum() > areas.sum() / 2
    height, ink = row.spine.height / main.spine.height, row.spine.ink / main.spine.ink
    if cut and (height < _CUT_HEIGHT or (writing.is_strip and ink < _CUT_INK)):
        return True
    tallest = np.clip(writing.marks.heights[main.marks].max(), writing.size, 2 * writing.size)
    cramped = len(writing.dark) <= _ONE_LINE * tallest
    return bool(cramped and height < _CRAMPED_HEIGHT and ink < _CRAMPED_INK)


def _without_scraps(writing: Writing, row: Row) -> np.ndarray:
    """A row's marks, less the feet and heads of a neighbour that the image's edge cuts through.

    The edge of a close crop only grazes the row's own accents, and no more than one or two.
    """
    marks, own = writing.marks, row.marks
    for edge in (marks.labels[0], marks.labels[-1]):
        if len(inked := edge[edge > 0]):
            contact = np.bincount(inked, minlength=len(marks.areas))[own]
            far = distances_from([row.spine], marks, own)[0] > row.spine.height / 2
            off = far & (contact > 0)
            cut = off & (contact > marks.widths[own] / _CUT_THROUGH)
            if cut.sum() > _GRAZED and not off.all():
                own = own[~off]
    return own


def _without_strays(writing: Writing, own: np.ndarray) -> np.ndarray:
    """A row's marks, less specks far beyond its ends. Points and stops stay."""
    marks = writing.marks
    weighty = writing.weighty[own]
    if not weighty.any() or weighty.all():
        return own
    # Pale crumbs are what shows through the paper. They lie on a line, but do not lengthen it.
    links = own[~writing.pale[own] | (marks.heights[own] > _CRUMB * writing.size)]
    links = links[marks.boxes[links, 0].argsort()]
    first, last = np.flatnonzero(writing.weighty[links])[[0, -1]]
    starts, stops = marks.boxes[links, 0], np.maximum.accumulate(marks.boxes[links, 2])
    gaps = starts[1:] - stops[:-1]
    space = np.sort(gaps[first:last])[(last - first) * 3 // 4] if last > first else 0
    run = np.append(0, np.cumsum(gaps > _STRAY * max(writing.size, space)))
    kept = (run >= run[first]) & (run <= run[last])
    left, right = starts[kept][0] - writing.size / 2, stops[kept][-1] + writing.size / 2
    return own[(marks.boxes[own, 2] > left) & (marks.boxes[own, 0] < right)]
