"""The curves that lines of writing follow, and the marks on each. Only boxes are looked at."""

from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from inkgraph.errors import ImageError
from inkgraph.ink.page.marks import PageMarks, weighted_median
from inkgraph.ink.page.writing import SMALL, Writing

MAX_LINES = 2_000

# In symbol sizes:
_CELL = 0.25
_TALL = 1.9
_ALONG, _ACROSS = 1.5, 0.35  # how far a mark's pull on a ridge reaches
_SAME_LINE, _SAME_LEVEL = 0.8, 0.5  # between the middles of two parts
_BESIDE = 2  # parts with less of a gap, or of an overlap, are side by side
_ACCENTS = 1.5  # how far from its line's middle a small mark may be
_LOW = 0.7  # the height of a row of accents
_STIFFNESS, _KNOTS = 5, 2  # a line bends over about the first, and has a point at each second
_LOOSEST = 3  # the step between pale marks or dots that are writing
_LOWEST_PALE = 0.6

_LEVELLING = 0.1  # stiffnesses squared: marks that spread less show little of a slope
_DRIFT = 20  # across a gap, a line may rise or fall by one part in this
_SLIGHT = 0.3  # of a line's ink
_SHARED = 0.6  # of the lighter line's ink
_FAINTEST = 0.02  # of a mark's density: a lower ridge is none
_EVEN = 1.4  # the longest step between dots over the shortest
_HANGING = 1.25  # accents stand this many times further above letters than anything hangs below
_NEAREST_FIRST = np.array([0, 1, -1, 2, -2, 3, -3])  # cells from a mark to its ridge
_PADDING = 4  # cells above and below, which leave room for those


@dataclass(eq=False)
class Spine:
    """The middle of a line, which goes on level beyond its ends."""

    members: np.ndarray  # the marks that it was fitted to
    xs: np.ndarray
    ys: np.ndarray
    height: float  # of a typical member
    ink: float
    reach: float  # how far from the middle its longer strokes go

    @classmethod
    def through(cls, marks: PageMarks, members: np.ndarray, size: float) -> "Spine":
        """A straight line is fitted around each of a few points, and held level if it is short."""
        (x, y), areas = marks.centres[members].T, marks.areas[members]
        left, right = marks.boxes[members, 0].min(), marks.boxes[members, 2].max()
        xs = np.linspace(left, right, 2 + int((right - left) / (_KNOTS * size)))
        apart = (x - xs[:, None]) / (_STIFFNESS * size)
        weights = np.exp(-0.5 * (apart**2 - (apart**2).min(axis=1, keepdims=True))) * areas
        weights /= weights.sum(axis=1, keepdims=True)
        middle, level = (weights * apart).sum(axis=1), weights @ y
        apart -= middle[:, None]
        slope = (weights * apart) @ y / ((weights * apart**2).sum(axis=1) + _LEVELLING)
        height = weighted_median(marks.heights[members], areas)
        ys = level - slope * middle
        reaches = np.sort(np.abs(marks.boxes[members, 1::2].T - np.interp(x, xs, ys)).max(axis=0))
        return cls(members, xs, ys, height, float(areas.sum()), reaches[len(reaches) * 9 // 10])

    def at(self, x: np.ndarray) -> np.ndarray:
        return np.interp(x, self.xs, self.ys)


def find_spines(writing: Writing, region: np.ndarray) -> list[Spine]:
    """The lines of a region, from the top.

    Marks of the usual kind make them. Tall ones, pale ones and dots do so only where there is none.
    """
    marks, size = writing.marks, writing.size
    weighty, tall = writing.weighty[region], marks.heights[region] > _TALL * size
    spines = _unshared(
        marks,
        region[weighty & (marks.heights[region] < 2 * _TALL * size)],
        _lines(marks, region[weighty & ~tall], size),
        size,
    )

    def apart(kind: np.ndarray, distance: float) -> np.ndarray:
        rest = region[kind]
        return rest[distances_from(spines, marks, rest).min(axis=0, initial=np.inf) > distance]

    if len(rest := apart(weighty & tall, 0)):
        spines += _lines(marks, rest, float(np.median(marks.heights[rest])))
    pale = apart(~weighty & (marks.heights[region] >= SMALL * size), _SAME_LINE * size)
    spines += [s for s in _lines(marks, pale, size) if _is_close_set(marks, s, size)]
    dots = apart((marks.lengths[region] < SMALL * size) & ~writing.pale[region], _SAME_LINE * size)
    if len(dots) > 2 or not spines:
        spines += [s for s in _lines(marks, dots, size) if not spines or _is_dotted(marks, s, size)]
    return _from_the_top(spines)


def _unshared(
    marks: PageMarks, region: np.ndarray, spines: list[Spine], size: float
) -> list[Spine]:
    """Two lines that mostly cross the same marks are one: of tall symbols, some of them broken."""
    spines = _from_the_top(spines)
    if len(spines) < 2:
        return spines
    crossed = distances_from(spines, marks, region) == 0
    ink, shared = crossed @ marks.areas[region], (crossed[1:] & crossed[:-1]) @ marks.areas[region]
    starts = np.flatnonzero(shared <= _SHARED * np.minimum(ink[1:], ink[:-1])) + 1
    return [
        spines[run[0]]
        if len(run) == 1
        else Spine.through(marks, region[crossed[run].any(axis=0)], size)
        for run in np.split(np.arange(len(spines)), starts)
    ]


def share_out(
    marks: PageMarks,
    region: np.ndarray,
    spines: list[Spine],
    size: float,
    allowed: np.ndarray | bool = True,
) -> np.ndarray:
    """(spine, mark of `region`): whether the mark is on that line. Some are on two, or none."""
    distances = np.where(allowed, distances_from(spines, marks, region), np.inf)
    heights = np.array([max(spine.height, size) for spine in spines])[:, None]
    nearest = distances.argmin(axis=0) == np.arange(len(spines))[:, None]
    return (distances == 0) | (nearest & (distances < _ACCENTS * heights))


def distances_from(spines: list[Spine], marks: PageMarks, chosen: np.ndarray) -> np.ndarray:
    """(spine, mark): how far the mark's box is above or below the spine."""
    x, (_, top, _, bottom) = marks.centres[chosen, 0], marks.boxes[chosen].T
    levels = np.array([spine.at(x) for spine in spines], np.float32).reshape(len(spines), len(x))
    return np.maximum(_HANGING * (top - levels), levels - bottom).clip(0)


def _lines(marks: PageMarks, chosen: np.ndarray, size: float) -> list[Spine]:
    if not len(chosen):
        return []
    spines = [Spine.through(marks, members, size) for members in _ridges(marks, chosen, size)]
    count = 0
    while 1 < len(spines) != count:  # a line that has grown may now reach another part of itself
        count, spines = len(spines), _gathered(marks, spines, size)
    return spines


def _ridges(marks: PageMarks, chosen: np.ndarray, size: float) -> list[np.ndarray]:
    """The marks on each ridge of ink, once every mark is flattened to its middle and smeared."""
    cell, corner = _CELL * size, marks.boxes[chosen, :2].min(axis=0)
    x, y = ((marks.centres[chosen] - corner) / cell + (0, _PADDING + 0.5)).astype(int).T
    left, right = ((marks.boxes[chosen, ::2] - corner[0]) / cell).astype(int).T
    steps = np.zeros((y.max() + _PADDING + 1, right.max() + 2))
    density = marks.areas[chosen] / (right + 1 - left)
    np.add.at(steps, (y, left), density)
    np.add.at(steps, (y, right + 1), -density)
    votes = np.cumsum(steps, axis=1).round(2).astype(np.float32)
    smear = cv2.GaussianBlur(
        votes, (0, 0), _ALONG / _CELL, None, _ACROSS / _CELL, cv2.BORDER_CONSTANT
    )
    above, middle, below = smear[:-2], smear[1:-1], smear[2:]
    crest = np.zeros(smear.shape, np.uint8)
    crest[1:-1] = (middle > above) & (middle >= below) & (middle > _FAINTEST * np.median(density))
    near = cv2.connectedComponents(crest)[1][y[:, None] + _NEAREST_FIRST, x[:, None]]
    ridge = near[np.arange(len(x)), (near > 0).argmax(axis=1)]
    ridge = np.where(ridge > 0, ridge, -chosen)  # a mark that is off every ridge stands alone
    order = np.argsort(ridge, kind="stable")
    return np.split(chosen[order], np.flatnonzero(np.diff(ridge[order])) + 1)


def _gathered(marks: PageMarks, parts: list[Spine], size: float) -> list[Spine]:
    """Heaviest first, each part goes on a line at its level, is left as accents, or starts one."""
    lines: list[Spine] = []
    xs = np.arange(0, marks.labels.shape[1] + size, size)
    levels = np.empty((min(len(parts), MAX_LINES), len(xs)))
    for part in sorted(parts, key=lambda part: -part.ink):
        if lines:
            offsets = np.abs(levels[: len(lines), (part.xs / size).astype(int)] - part.ys)
            at = int(offsets.mean(axis=1).argmin())
            line, fate = lines[at], _fate(part, lines[at], offsets[at], size)
            if fate == "joins":
                lines[at] = Spine.through(marks, np.r_[line.members, part.members], size)
                levels[at] = lines[at].at(xs)
            if fate != "apart":
                continue
        if len(lines) == MAX_LINES:
            raise ImageError(f"the page is over the limit of {MAX_LINES:,} lines")
        levels[len(lines)] = part.at(xs)
        lines.append(part)
    return lines


def _fate(
    part: Spine, line: Spine, offsets: np.ndarray, size: float
) -> Literal["joins", "accents", "apart"]:
    """What `part` is to a heavier `line`, given how far each of its points is from that level."""
    gap = max(line.xs[0] - part.xs[-1], part.xs[0] - line.xs[-1])
    nearer_end = -1 if part.xs[0] < line.xs[0] else 0
    offset = offsets.mean() if gap < 0 else offsets[nearer_end]
    slight = part.ink < _SLIGHT * line.ink
    if offset < _SAME_LINE * size + min(max(gap, 0) / _DRIFT, size / 2):
        over_it = gap <= -_BESIDE * size and offset >= _SAME_LEVEL * size
        return "accents" if slight and over_it else "joins"
    if slight:
        low = part.height < _LOW * size
        reach = max(part.height / 2 + line.reach, _ACCENTS * size if low else 0)
    else:
        reach = (part.height + line.height) / 2
    return "accents" if gap < _BESIDE * size and offset < reach else "apart"


def _is_close_set(marks: PageMarks, spine: Spine, size: float) -> bool:
    """Whether pale marks are several and side by side, as writing is and dirt is not."""
    steps = np.diff(np.sort(marks.centres[spine.members, 0]))
    return (
        len(steps) > 1 and np.median(steps) < _LOOSEST * size and spine.height > _LOWEST_PALE * size
    )


def _is_dotted(marks: PageMarks, spine: Spine, size: float) -> bool:
    """Whether dots are spaced as a pen places them, which dust is not."""
    steps = np.diff(np.sort(marks.centres[spine.members, 0]))
    steps = steps[steps > _CELL * size]  # the two of a colon count once
    return len(steps) > 1 and steps.max() < min(_LOOSEST * size, _EVEN * steps.min())


def _from_the_top(spines: list[Spine]) -> list[Spine]:
    """Each is compared with the heaviest at its own place, as lines may all slope or bend."""
    if len(spines) < 2:
        return spines
    main = max(spines, key=lambda spine: spine.ink)
    return sorted(spines, key=lambda spine: float(np.mean(spine.ys - main.at(spine.xs))))
