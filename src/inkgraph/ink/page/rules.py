"""Ruling, underlines, table grids and form boxes: traced, and lifted from under the writing."""

import cv2
import numpy as np

from inkgraph.ink.page.marks import PageMarks
from inkgraph.ink.page.paper import Darkness
from inkgraph.kernels import inner_kernel, kernel

# In symbol sizes:
_SHORTEST, _SHORTEST_UPRIGHT = 4.5, 6  # shorter lines are strokes, unless they make a frame
_SHORTEST_CROPPED = 2
_THICKEST = 0.6
_SMALLEST_FRAME = 1.25

_SPANS = 0.8  # of a crop's width, or of a frame's side
_UNBROKEN = 0.6  # of the shortest rule: with no mark that is as long, none is looked for
_OBLONG = 0.85  # of the rectangle around it, which a frame encloses
_SLENDER = 12  # a rule is this many times as long as it is broad
_BARE = 0.55  # at least this share of a rule has no writing on it
_STEEPEST = 0.3
_SEEDS = 4  # places along the shortest rule from which it is followed
_SWELLING = 1.4  # times its breadth: where a rule is broader, a stroke hides it
_WAVER = 40  # a rule's middle wavers by one part in this of the thickest's breadth
_PULL, _STEER, _SPREAD = 0.3, 0.02, 0.1  # how quickly a path's place, slope and breadth adapt
_JITTER = 0.8  # pixels
_BLUR = 0.7  # breadths from its middle, within which a bare rule is erased
_DARKER, _GRAIN = 1.5, 20  # a stroke is darker than the first times a rule, plus the second of 255
_UNEVEN, _HEAVIER = 4, 0.2  # a crossing adds this many deviations, and this share, to a rule's ink

_BESIDE, _CROSSED, _RULE = 1, 2, 4  # the flags of a pixel
_COURSE, _MIDDLE, _BREADTH, _DEPTH, _MASS = range(5)  # of a path, in each row


def lift_rules(dark: Darkness, marks: PageMarks, size: float) -> np.ndarray | None:
    """Erase the rules from `dark`, but not where a stroke meets them. Gives a mask of them."""
    image, ruled = dark.image, None
    # In a cropped line, an underline can be no longer than the crop.
    across = min(_SHORTEST * size, max(_SPANS * image.shape[1], _SHORTEST_CROPPED * size))
    jobs: list[tuple[tuple[slice, slice], float, float]] = []
    if marks.lengths.max() > _UNBROKEN * across:
        jobs.append((np.s_[:, :], across, _SHORTEST_UPRIGHT * size))
    for left, top, right, bottom in marks.boxes[_frames(marks, size)].tolist():
        side = _SPANS * min(right - left, bottom - top)
        jobs.append((np.s_[max(top - 2, 0) : bottom + 2, max(left - 2, 0) : right + 2], side, side))
    before = image.copy() if len(jobs) > 1 else image
    least, thickest = dark.least * 2 // 3, max(3, round(_THICKEST * size))

    def traced(part: np.ndarray, shortest: float) -> np.ndarray:
        found = np.zeros(part.shape, np.uint8)
        if shortest < len(part):
            _trace(np.ascontiguousarray(part), least, shortest, thickest, found)
        return found

    for window, across, down in jobs:
        part = before[window]
        upright = traced(part, down)
        level = np.asarray(cv2.transpose(traced(cv2.transpose(part), across)), np.uint8)
        if len(lying := np.flatnonzero((upright | level) > 0)):
            at = np.divmod(lying, part.shape[1])
            one, other = upright[at], level[at]
            # Where two rules cross, each takes the other for a stroke.
            image[window][at] *= (one | other < _RULE) & (one & other & _CROSSED == 0)
            ruled = np.zeros(image.shape, bool) if ruled is None else ruled
            ruled[window][at] = True
    return ruled


def _frames(marks: PageMarks, size: float) -> list[int]:
    """Marks that are oblong, larger than a symbol, and have other marks within them."""
    frames, others = [], marks.boxes[marks.lengths > size / 2]
    for mark in np.flatnonzero(np.minimum(marks.widths, marks.heights) > _SMALLEST_FRAME * size):
        left, top, right, bottom = marks.boxes[mark]
        within = (others[:, 0] > left) & (others[:, 1] > top) & (others[:, 2] < right)
        if (within & (others[:, 3] < bottom)).any():
            own = (marks.labels[top:bottom, left:right] == mark).view(np.uint8)
            outline = cv2.findContours(own, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0][0]
            if cv2.contourArea(outline) > _OBLONG * np.prod(cv2.minAreaRect(outline)[1]):
                frames.append(int(mark))
    return frames


@kernel
def _trace(dark: np.ndarray, least: int, shortest: float, thickest: int, found: np.ndarray) -> None:
    """Mark in `found` the rules that run down `dark`."""
    seen = np.zeros(dark.shape, np.bool_)
    path = np.empty((len(dark), _MASS + 1))
    for top in range(0, len(dark), int(shortest / _SEEDS) + 1):
        stop = 0
        for x in range(dark.shape[1]):
            if x < stop or dark[top, x] <= least:
                continue
            start, stop, _ = _run(dark[top], x, least, thickest)
            if stop - start > thickest or seen[top, (start + stop) // 2]:
                continue
            middle, breadth = (start + stop - 1) / 2, stop - start
            last = _follow(dark, least, thickest, top, 1, middle, breadth, path, seen)
            if last - top > shortest / _SEEDS:
                first = _follow(dark, least, thickest, top, -1, middle, breadth, path, seen)
                if last - first >= shortest:
                    rows = slice(first, last + 1)
                    _mark(dark[rows], path[rows], thickest, found[rows])


@inner_kernel
def _run(row: np.ndarray, x: int, least: int, longest: int) -> tuple[int, int, int]:
    """The stretch around `x` that is at least half as dark as its darkest, and that darkness."""
    start, stop, depth = x, x + 1, row[x]
    while stop < len(row) and stop - x <= longest and row[stop] > max(least, depth // 2):
        depth = max(depth, row[stop])
        stop += 1
    while start > 0 and x - start <= longest and row[start - 1] > max(least, depth // 2):
        start -= 1
        depth = max(depth, row[start])
    while row[start] < depth // 2:
        start += 1
    while row[stop - 1] < depth // 2:
        stop -= 1
    return start, stop, depth


@inner_kernel
def _follow(
    dark: np.ndarray,
    least: int,
    thickest: int,
    y: int,
    step: int,
    middle: float,
    breadth: float,
    path: np.ndarray,
    seen: np.ndarray,
) -> int:
    """Go along a thin line, straight on through gaps and strokes. Returns its last row."""
    slope, last, gap, clear, hidden = 0.0, y, 0, 0, 0
    while 0 <= y < len(dark) and -1 < middle < dark.shape[1] and gap <= thickest // 3 + 1:
        x = min(max(int(middle + 0.5), 0), dark.shape[1] - 1)
        for beside in (max(x - 1, 0), min(x + 1, dark.shape[1] - 1)):
            if dark[y, x] <= least < dark[y, beside]:
                x = beside
        path[y] = 0
        path[y, _COURSE] = path[y, _MIDDLE] = middle
        gap += 1
        if dark[y, x] > least:
            start, stop, path[y, _DEPTH] = _run(dark[y], x, least, thickest)
            for inked in range(max(start - 1, 0), min(stop + 1, dark.shape[1])):
                path[y, _MASS] += dark[y, inked]
            path[y, _BREADTH], path[y, _MIDDLE] = stop - start, (start + stop - 1) / 2
            gap, last, off = 0, y, path[y, _MIDDLE] - middle
            thin = stop - start <= min(_SWELLING * breadth + 1, thickest)
            if thin and abs(off) <= 1 + breadth / 3 + thickest / _WAVER:
                clear += 1
                seen[y, start:stop] = True
                middle += _PULL * off
                slope = min(max(slope + _STEER * off, -_STEEPEST), _STEEPEST)
                breadth += _SPREAD * (stop - start - breadth)
            else:
                hidden += 1
                if hidden > 2 * clear + thickest // 2 + 2:
                    break
        middle += slope
        y += step
    return last


@kernel
def _mark(dark: np.ndarray, path: np.ndarray, thickest: int, found: np.ndarray) -> None:
    """If `path` is a rule, mark it: as bare, or as crossed where it holds more ink than usual."""
    breadth, mass = _median(path[:, _BREADTH]), _median(path[:, _MASS])
    if breadth > min(thickest, len(path) / _SLENDER):
        return
    if _bare_rows(path, breadth, mass, thickest) < _BARE * len(path):
        return
    darkest = _DARKER * _median(path[:, _DEPTH]) + _GRAIN
    uneven = _median(np.abs(path[:, _MASS] - mass))
    most = mass + min(max(_UNEVEN * uneven, _HEAVIER * mass), mass)
    for y in range(len(path)):
        if path[y, _MASS] <= most:
            reach = _BLUR * min(max(breadth, path[y, _BREADTH]), 2 * breadth) + 1
            middle, state = path[y, _MIDDLE], _RULE
        else:
            middle, reach, state = path[y, _COURSE], breadth / 2 + 1, _CROSSED
        start, stop = int(middle - reach - 1), int(middle + reach + 3)
        for x in range(max(start, 0), min(stop, found.shape[1])):
            if dark[y, x] <= darkest:
                found[y, x] |= state if abs(x - middle) <= reach else _BESIDE


@inner_kernel
def _bare_rows(path: np.ndarray, breadth: float, mass: float, thickest: int) -> int:
    """In how many rows `path` runs straight, and holds about its usual ink."""
    bare, span = 0, min(2 * thickest, len(path) // 4 + 1)
    leeway = _JITTER + 0.1 * breadth + thickest / _WAVER
    for y in range(len(path)):
        before, after = max(y - span, 0), min(y + span, len(path) - 1)
        rise = (path[after, _COURSE] - path[before, _COURSE]) / (after - before)
        off = path[y, _MIDDLE] - path[before, _COURSE] - rise * (y - before)
        bare += abs(off) <= leeway and abs(path[y, _MASS] - mass) < mass / 2
    return bare


@kernel
def _median(values: np.ndarray) -> float:
    """By bisection, which compiles many times faster than NumPy's."""
    low, high = -1, 1 << 16
    while high - low > 1:
        middle, below = (low + high) // 2, 0
        for value in values:
            below += value <= middle
        low, high = (middle, high) if 2 * below < len(values) else (low, middle)
    return high
