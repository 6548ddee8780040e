"""Cutting a line's ink into parts finer than any symbol, and listing the runs that could be one."""

from typing import NamedTuple

import cv2
import numpy as np

from inkgraph.ink.band import Band
from inkgraph.ink.marks import Marks
from inkgraph.ink.morphology import grow, pen_width
from inkgraph.kernels import kernel
from inkgraph.read.cutouts import FAINT, Pieces

# In body heights.
CORE = 0.4  # ink this near the middle is cut; the rest goes with whatever it hangs from
STEP = 0.19  # between cuts, at the least
FAR = 0.9  # from the middle: a mark out there is more likely another line's
SMALL = 0.3
STEM = 0.4  # of a symbol: what a stroke of the body's height counts for, even inside a word
SPECK = 0.3  # of a square of the pen's width
SLANT_PIXELS = 20_000
UPRIGHT = 0.05  # how much a line is expected to be so
SHARPEN, BLUR = 1.5, 0.5  # the blur in pen widths
FIRM = 0.5  # of the darkest ink within a pen's width
DIP = 0.8  # the share of the thickness on both sides of a place that comes off its own
SLANTS = np.linspace(-0.8, 0.4, 13)
STACKED = 0.5  # the share of their joint width that two such marks have in common
PALE = 3  # a mark is present by this power of its darkness, beside that of the line's usual mark
MOST_PARTS = 20  # in a run

BODY, LOOSE, STRAY = range(3)  # how readily a run leaves a part out


class Parts(NamedTuple):
    """Part i, from the left along the slant of the writing, is `marks`' number i + 1."""

    marks: Marks
    blots: np.ndarray  # the stretch of firm ink that each was cut from
    wholes: np.ndarray  # and the mark, in which pale ink may join several of those
    kinds: np.ndarray
    lengths: np.ndarray  # of its stroke, in body heights
    presences: np.ndarray  # its share in its mark, times how nearly that is a dot and a whole body
    pen: float
    ink: np.ndarray  # sharpened, as cleaning leaves an example


class Runs(NamedTuple):
    """Run i has the parts from `starts[i]` to `stops[i]`, less some loose ones."""

    starts: np.ndarray
    stops: np.ndarray
    pieces: Pieces
    cuts: np.ndarray  # how many connected marks it takes only a part of
    joins: np.ndarray  # and how many of the line's body it brings together

    @property
    def whole(self) -> np.ndarray:
        """Whether each is one connected mark, with or without loose ones."""
        return (self.cuts == 0) & (self.joins == 0)

    def take(self, runs: np.ndarray) -> "Runs":
        """`runs` are in order."""
        kept = np.isin(self.pieces.owners, runs, kind="table")
        pieces = Pieces(*(each[kept] for each in self.pieces))
        pieces = pieces._replace(owners=np.searchsorted(runs, pieces.owners))
        return Runs(self.starts[runs], self.stops[runs], pieces, self.cuts[runs], self.joins[runs])


def to_parts(band: Band, body: float) -> Parts:
    wholes, pen = Marks.of(band.ink > FAINT), pen_width(band.ink > band.ink.max() // 2)
    kept = wholes.areas >= min(SPECK * pen**2, wholes.areas.max())
    ys, xs = np.nonzero((wholes.labels > 0) & kept[wholes.labels])
    whole, offsets = wholes.labels[ys, xs], ys - band.middle[xs]
    blot, core = _blots(band.ink, pen, wholes, ys, xs), np.abs(offsets) < CORE * body
    cored = np.bincount(blot, core) > 0
    seeds, along = core | ~cored[blot], xs - _slant(xs, offsets, body) * offsets
    labels = np.zeros(band.ink.shape, np.int32)
    labels[ys[seeds], xs[seeds]] = slabs = _slabs(blot[seeds], along[seeds], core[seeds], body)
    _flood(labels, wholes.labels, np.c_[ys[seeds], xs[seeds]], len(ys))
    part, firsts = labels[ys, xs], np.unique(slabs, return_index=True)[1]
    marks, blot_of, whole_of = _measured(labels, ys, xs), blot[seeds][firsts], whole[seeds][firsts]

    loose = ~cored[blot_of] | (wholes.sizes[whole_of] < SMALL * body)
    far = np.abs(np.bincount(part, offsets)[1:]) / marks.areas[1:] > FAR * body
    lengths = np.bincount(part, band.ink[ys, xs])[1:] / (255 * pen * body)
    dot = np.minimum(wholes.areas[whole_of] / pen**2, 1) ** 2
    full = np.minimum(wholes.extents[whole_of, 1] / body, 1) ** 2 * ~loose
    presences = np.c_[dot, full] * (marks.areas[1:] / wholes.areas[whole_of])[:, None]
    stem = np.minimum(marks.extents[1:, 1] / body, 1) ** 2 * np.minimum(lengths, 1) * ~loose
    presences[:, 1] = np.maximum(presences[:, 1], STEM * stem)
    presences *= _darkness(whole, band.ink[ys, xs])[whole_of, None] ** PALE
    kinds, ink = loose * (LOOSE + far), _sharpened(band.ink, pen)
    return Parts(marks, blot_of, whole_of, kinds, lengths, presences, pen, ink)


def to_runs(parts: Parts, widest: float) -> Runs:
    """Every run that is no wider than `widest` pixels, and each connected mark however wide."""
    boxes = parts.marks.boxes[1:]
    runs, members = _runs(boxes, parts.blots, _stacks(parts), parts.kinds, widest)
    ends = np.zeros(len(members), np.int64), np.full(len(members), parts.marks.labels.shape[1])
    pieces = Pieces(members[:, 0].copy(), members[:, 1] + 1, *ends)
    return Runs(runs[:, 0], runs[:, 1], pieces, runs[:, 2], runs[:, 3])


def islands(parts: Parts, runs: Runs, room: float) -> np.ndarray:
    """The runs that take all of the ink between two gaps of at least `room` pixels."""
    boxes = parts.marks.boxes[1:]
    gaps = np.minimum.accumulate(boxes[::-1, 0])[::-1][1:] - np.maximum.accumulate(boxes[:-1, 2])
    shores = np.r_[True, gaps >= room, True]
    crossed = shores.cumsum()[runs.stops] - shores.cumsum()[runs.starts]
    whole = np.bincount(runs.pieces.owners) == runs.stops - runs.starts
    return np.flatnonzero(shores[runs.starts] & shores[runs.stops] & (crossed == 1) & whole)


def _stacks(parts: Parts) -> np.ndarray:
    """`wholes`, with one number for marks of the body that lie over each other, as in =."""
    count = parts.wholes.max() + 1
    boxes, own = parts.marks.boxes[1:][parts.kinds == BODY], parts.wholes[parts.kinds == BODY]
    lefts, rights = np.full(count, np.inf), np.zeros(count)
    np.minimum.at(lefts, own, boxes[:, 0])
    np.maximum.at(rights, own, boxes[:, 2])
    order = np.argsort(lefts)[: len(np.unique(own))]
    lefts, rights = lefts[order], rights[order]
    shared = np.minimum(rights[1:], rights[:-1]) - lefts[1:]
    apart = shared < STACKED * (np.maximum(rights[1:], rights[:-1]) - lefts[:-1])
    numbers = np.zeros(count, np.int64)
    numbers[order[1:]] = apart.cumsum()
    return numbers[parts.wholes]


def _darkness(marks: np.ndarray, shades: np.ndarray) -> np.ndarray:
    """Of each mark at its darkest, up to 1 for what is usual, from its pixels' marks and shades."""
    peaks = np.zeros(marks.max() + 1, np.uint8)
    np.maximum.at(peaks, marks, shades)
    return np.minimum(peaks / np.median(peaks[marks]), 1)


def _blots(
    ink: np.ndarray, pen: float, wholes: Marks, ys: np.ndarray, xs: np.ndarray
) -> np.ndarray:
    """The blot of each of these pixels. Parting two costs no cut."""
    firm = Marks.of(ink > cv2.convertScaleAbs(grow(ink, round(pen)), alpha=FIRM).clip(FAINT))
    labels = firm.labels
    seeds = labels[ys, xs] > 0
    _flood(labels, wholes.labels, np.c_[ys[seeds], xs[seeds]], len(ys))
    return np.where(labels[ys, xs] > 0, labels[ys, xs], len(firm.areas) + wholes.labels[ys, xs])


def _slabs(blots: np.ndarray, along: np.ndarray, core: np.ndarray, body: float) -> np.ndarray:
    """Cut each blot across its core. Returns each pixel's part, from 1 in order along the line."""
    blots, along = blots.astype(np.int64), (along - along.min()).astype(np.int64)
    cuts = np.sort(_cuts(blots[core], along[core], blots.max() + 1, STEP * body))
    slabs = np.unique(blots + np.searchsorted(cuts, blots << 32 | along), return_inverse=True)[1]
    order = np.argsort(np.bincount(slabs, along) / np.bincount(slabs), kind="stable")
    return np.argsort(order)[slabs] + 1


def _measured(labels: np.ndarray, ys: np.ndarray, xs: np.ndarray) -> Marks:
    own, places = labels[ys, xs], np.c_[xs, ys]
    areas = np.bincount(own)
    boxes = np.tile([*labels.shape[::-1], 0, 0], (len(areas), 1))
    for axis in (0, 1):
        np.minimum.at(boxes[:, axis], own, places[:, axis])
        np.maximum.at(boxes[:, axis + 2], own, places[:, axis] + 1)
    return Marks(labels, boxes, areas)


def _sharpened(ink: np.ndarray, pen: float) -> np.ndarray:
    blurred = cv2.GaussianBlur(ink, (0, 0), BLUR * pen)
    return cv2.max(cv2.addWeighted(ink, 1 + SHARPEN, blurred, -SHARPEN, 0), ink // 4)


def _slant(xs: np.ndarray, offsets: np.ndarray, body: float) -> float:
    """The lean that leaves most room between the symbols. A few diagonal strokes do not sway it."""
    near = np.flatnonzero(np.abs(offsets) < body * FAR)[:: 1 + len(xs) // SLANT_PIXELS]
    xs, offsets = xs[near] + body, offsets[near]
    crowding = [np.sqrt(np.bincount((xs - lean * offsets).astype(int))).sum() for lean in SLANTS]
    return float(SLANTS[np.argmin(crowding * (1 + UPRIGHT * np.abs(SLANTS)))])


@kernel
def _cuts(blots: np.ndarray, along: np.ndarray, count: int, step: float) -> np.ndarray:
    """Where each mark is thinnest, a step apart, as mark << 32 | place."""
    firsts, lasts = np.full(count, 1 << 30), np.zeros(count, np.int64)
    for i in range(len(blots)):
        firsts[blots[i]] = min(firsts[blots[i]], along[i])
        lasts[blots[i]] = max(lasts[blots[i]], along[i])
    ends = np.zeros(count + 1, np.int64)
    for blot in range(count):
        ends[blot + 1] = ends[blot] + max(lasts[blot] - firsts[blot] + 3, 0)
    thickness = np.zeros(ends[-1])
    for i in range(len(blots)):
        at = ends[blots[i]] + along[i] - firsts[blots[i]]
        thickness[at] += 1
        thickness[at + 1] += 2
        thickness[at + 2] += 1
    cuts, reach, clear = [0], int(step), int(0.6 * step) + 2
    for blot in range(count):
        plain = thickness[ends[blot] : ends[blot + 1]]
        own = plain.copy()
        for at in range(len(own)):  # a dip between two stems counts as thin too
            own[at] -= DIP * min(
                plain[max(at - reach, 0) : at + 1].max(), plain[at : at + reach + 1].max()
            )
        own[:clear] = own[-clear:] = np.inf
        while len(own) and own.min() < np.inf:
            at = own.argmin()
            own[max(at - reach, 0) : at + reach + 1] = np.inf
            cuts.append(blot << 32 | firsts[blot] + at - 1)
    return np.array(cuts)


@kernel
def _flood(labels: np.ndarray, blots: np.ndarray, seeds: np.ndarray, pixels: int) -> None:
    """Give the rest of each mark to the part that is nearest along the ink."""
    queue, count = np.empty((pixels, 2), np.int64), len(seeds)
    for i in range(pixels):
        if i == count:
            break
        y, x = (seeds[i, 0], seeds[i, 1]) if i < len(seeds) else (queue[i, 0], queue[i, 1])
        for v in range(max(y - 1, 0), min(y + 2, labels.shape[0])):
            for u in range(max(x - 1, 0), min(x + 2, labels.shape[1])):
                if blots[v, u] and not labels[v, u]:
                    labels[v, u], queue[count, 0], queue[count, 1] = labels[y, x], v, u
                    count += 1


@kernel
def _runs(
    boxes: np.ndarray, blots: np.ndarray, wholes: np.ndarray, kinds: np.ndarray, widest: float
) -> tuple[np.ndarray, np.ndarray]:
    """Rows of (start, stop, cuts, joins), and of (run, part)."""
    sizes, taken = np.zeros(blots.max() + 1, np.int64), np.zeros(blots.max() + 1, np.int64)
    joined = np.zeros(wholes.max() + 1, np.bool_)
    for blot in blots:
        sizes[blot] += 1
    runs, members = [(0, 0, 0, 0)], [(0, 0)]
    for start in range(len(blots)):
        for most in range(kinds[start], STRAY + 1):
            left, right, cuts, joins, differs = boxes[start, 0], 0, 0, 0, False
            stop = min(len(blots), start + max(MOST_PARTS, sizes[blots[start]]))
            for last in range(start, stop):
                if kinds[last] > most:
                    continue
                blot, differs = blots[last], differs or kinds[last] == most
                if kinds[last] == BODY and not joined[wholes[last]]:
                    joins, joined[wholes[last]] = joins + 1, True
                cuts += int(taken[blot] == 0) - int(taken[blot] + 1 == sizes[blot])
                taken[blot] += 1
                left, right = min(left, boxes[last, 0]), max(right, boxes[last, 2])
                narrow = right - left <= widest and last - start < MOST_PARTS
                if differs and (narrow or (cuts == 0 and joins <= 1 and blot == blots[start])):
                    for part in range(start, last + 1):
                        if kinds[part] <= most:
                            members.append((len(runs) - 1, part))
                    runs.append((start, last + 1, cuts, max(joins - 1, 0)))
            for part in range(start, stop):
                taken[blots[part]], joined[wholes[part]] = 0, False
    return np.array(runs)[1:], np.array(members)[1:]
