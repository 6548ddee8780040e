"""Boxes of marks to rows of symbols. Geometry only: no pixels are looked at."""

from bisect import bisect, insort
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.spatial import KDTree

from inkgraph.ink.marks import gaps

_NEIGHBOURS = 8
_MINOR = 0.3  # of the typical size: a dot, an accent or a speck


@dataclass(eq=False)
class Group:
    """Marks that are taken for one symbol, and the box around them."""

    marks: list[int]
    left: int
    top: int
    right: int
    bottom: int

    @property
    def box(self) -> tuple[int, int, int, int]:
        return self.left, self.top, self.right, self.bottom

    @property
    def size(self) -> int:
        return max(self.right - self.left, self.bottom - self.top)

    def absorb(self, other: "Group") -> None:
        self.marks += other.marks
        self.left, self.top = min(self.left, other.left), min(self.top, other.top)
        self.right, self.bottom = max(self.right, other.right), max(self.bottom, other.bottom)

    def transpose(self) -> None:
        self.left, self.top, self.right, self.bottom = self.top, self.left, self.bottom, self.right


def arrange(boxes: np.ndarray, size: float, columns: bool) -> list[list[Group]]:
    """Rows from the top, each from the left; or `columns` from the left, each from the top.

    `size` is the longer side of a typical mark.
    """
    groups = _stack(boxes, size)
    size = max(size, float(np.median([group.bottom - group.top for group in groups])))
    for group in groups * columns:
        group.transpose()
    rows = _join_neighbours(_rows(groups, size), size)
    for group in [group for row in rows for group in row] * columns:
        group.transpose()
    return rows


def _centres(boxes: np.ndarray) -> np.ndarray:
    return (boxes[:, :2] + boxes[:, 2:]) / 2


def _neighbours(centres: np.ndarray) -> np.ndarray:
    """(n, k): each point's nearest points, itself among them."""
    return KDTree(centres).query(centres, range(1, min(_NEIGHBOURS, len(centres)) + 1))[1]


def _stack(boxes: np.ndarray, size: float) -> list[Group]:
    """Join the marks that lie over one another, as in i, = and ÷, the closest first."""
    owners = [Group([i], *box) for i, box in enumerate(boxes.tolist())]
    for first, second, closest in _stacked_pairs(boxes, size):
        one, other = owners[first], owners[second]
        if one is not other and _fit_together(one, other, size, closest):
            one.absorb(other)
            for mark in other.marks:
                owners[mark] = one
    return list(dict.fromkeys(owners))


def _stacked_pairs(boxes: np.ndarray, size: float) -> list[list[int]]:
    """(mark, mark, whether nothing is much closer to the smaller), the closest pairs first."""
    near = _neighbours(_centres(boxes))
    first, second = np.repeat(np.arange(len(boxes)), near.shape[1]), near.ravel()
    across, down = gaps(boxes[first], boxes[second]).T
    widths, heights = (boxes[:, 2:] - boxes[:, :2]).T
    sizes = np.maximum(widths, heights)
    smaller = np.where(sizes[first] < sizes[second], first, second)
    overlapping = across <= -0.5 * np.minimum(widths[first], widths[second])
    dot_over = (sizes[smaller] < _MINOR * size) & (across <= 0.2 * size) & (down > 0)
    distances = np.where(first == second, np.inf, np.maximum(across, down).clip(0))
    closest = distances <= 1.5 * distances.reshape(near.shape).min(axis=1)[smaller] + 1
    close = down < np.minimum(0.75 * size, 1.8 * size - heights[first] - heights[second]).clip(0)
    pairs = np.flatnonzero((first != second) & (overlapping | dot_over) & close)
    pairs = pairs[np.argsort((down + across.clip(0))[pairs], kind="stable")]
    return np.stack([first, second, closest], axis=1)[pairs].tolist()


def _fit_together(one: Group, other: Group, size: float, closest: int) -> bool:
    """Whether two groups, one over the other, are no taller than a symbol can be.

    An accent may stand out further, but only from the mark that it is `closest` to.
    """
    low, high = sorted([one.bottom - one.top, other.bottom - other.top])
    joint = max(one.bottom, other.bottom) - min(one.top, other.top)
    accent = closest and min(one.size, other.size) < 0.55 * size and low < 0.4 * size
    return joint <= max((1.8 if accent else 1.3) * size, 1.1 * high)


def _slant(centres: np.ndarray) -> float:
    """The usual slope from a symbol to the next one along."""
    steps = centres[_neighbours(centres)] - centres[:, None]
    along = np.abs(steps[..., 1]) < 0.6 * np.abs(steps[..., 0])
    nearest = steps[np.arange(len(steps)), along.argmax(axis=1)][along.any(axis=1)]
    return float(np.median(nearest[:, 1] / nearest[:, 0])) if len(nearest) > 2 else 0.0


def _rows(groups: list[Group], size: float) -> list[list[Group]]:
    """The rows from the top. Only a symbol, or an even run of dots, makes one."""
    centres = _centres(np.array([group.box for group in groups]))
    major = np.array([group.size >= _MINOR * size for group in groups])
    levels = centres[:, 1] - _slant(centres[major]) * centres[:, 0]
    order = np.argsort(centres[:, 0], kind="stable").tolist()
    rows, dots = _follow(order, levels, major, 0.75 * size)
    heads = sorted((float(levels[row[0]]), number) for number, row in enumerate(rows))
    loose: list[int] = []
    for dot in dots:  # they came before their row's first symbol, or have no row
        at = _nearest(heads, float(levels[dot]), 0.75 * size)
        (loose if at is None else rows[heads[at][1]]).append(dot)
    runs, _ = _follow(loose, levels, ~major, 0.2 * size)
    rows += [run for run in runs if _is_dotted(centres[run, 0], size)]
    whole: list[list[int]] = []
    last = -np.inf
    for level, members in sorted((float(np.median(levels[row])), row) for row in rows):
        if level - last > 0.6 * size:
            whole.append([])
        whole[-1] += members
        last = level
    return [sorted((groups[i] for i in row), key=lambda group: group.left) for row in whole]


def _follow(
    order: list[int], levels: np.ndarray, leads: np.ndarray, reach: float
) -> tuple[list[list[int]], list[int]]:
    """Rows that may slant or wave, each begun and steered by `leads`, and what is left over."""
    rows: list[list[int]] = []
    left_over = []
    heads: list[tuple[float, int]] = []  # sorted: the level where a row should go on, and the row
    for i in order:
        level = float(levels[i])
        if (at := _nearest(heads, level, reach)) is not None:
            head, row = heads[at]
            rows[row].append(i)
            heads[at] = ((head + level) / 2 if leads[i] else head, row)
        elif leads[i]:
            insort(heads, (level, len(rows)))
            rows.append([i])
        else:
            left_over.append(i)
    return rows, left_over


def _nearest(heads: list[tuple[float, int]], level: float, reach: float) -> int | None:
    at = bisect(heads, (level, 0))
    if at and (at == len(heads) or level - heads[at - 1][0] < heads[at][0] - level):
        at -= 1
    return at if heads and abs(heads[at][0] - level) < reach else None


def _is_dotted(places: np.ndarray, size: float) -> bool:
    """Whether dots are spaced as a pen places them, which dust is not."""
    steps = np.diff(places)
    return len(steps) > 1 and 0.3 * size < steps.max() < min(3 * size, 1.4 * steps.min())


def _join_neighbours(rows: list[list[Group]], size: float) -> list[list[Group]]:
    """Join side-by-side parts that are far closer than this page's symbols are."""
    spaces = [b.left - a.right for row in rows for a, b in pairwise(row)]
    spacing = max(0.0, float(np.percentile(spaces, 70))) if spaces else 0.0
    close, widest = min(0.3 * spacing, 0.45 * size), min(0.8 * size + spacing, 1.6 * size)
    joined = []
    for row in rows:
        symbols = row[:1]
        for group in row[1:]:
            last = symbols[-1]
            gap = group.left - min(last.right, group.right)
            narrower = min(last.right - last.left, group.right - group.left)
            width = max(last.right, group.right) - last.left
            if gap <= -0.6 * narrower or (gap < close and width <= widest):
                last.absorb(group)
            else:
                symbols.append(group)
        joined.append(_without_strays(symbols, size, spacing))
    return joined


def _without_strays(row: list[Group], size: float, spacing: float) -> list[Group]:
    """Drop dots that lie far from the rest of the row. A full stop or a leading point stays."""
    first = next((i for i, group in enumerate(row) if group.size >= _MINOR * size), None)
    if first is None:
        return row
    reach = 1.5 * spacing + 0.5 * size
    while first and row[first].left - row[first - 1].right < reach:
        first -= 1
    kept = [row[first]]
    for group in row[first + 1 :]:
        if group.size >= _MINOR * size or group.left - kept[-1].right < reach:
            kept.append(group)
    return kept
