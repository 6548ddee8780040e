"""Skeleton to paths: the runs of pixels between ends and junctions."""

from typing import NamedTuple

import numpy as np

from inkgraph.graph.skeleton import SOLID, Skeletons
from inkgraph.kernels import borrowing_kernel, inner_kernel

X, Y, GREY, INSIDE_X, INSIDE_Y = range(5)  # columns of `Paths.trail`; inside points to solid ink
FIRST, LAST, FROM, TO = range(4)  # columns of `Paths.runs`: rows of the trail, and node numbers

SPUR, SPUR_PIXELS = 0.3, 1.5  # a branch no longer than this many pens, plus pixels, is an artefact
FORK = 1.85  # and so are two from one junction up to this many: the corners of a blunt end

# A pixel's links are eight bits, clockwise from east. Bit d ^ 4 is the way back along bit d.
_ACROSS, _DOWN = np.array([[1, 1, 0, -1, -1, -1, 0, 1], [0, 1, 1, 1, 0, -1, -1, -1]])
_LOWEST_BIT = np.array([(links & -links).bit_length() - 1 for links in range(256)])
_BIT_COUNT = np.array([links.bit_count() for links in range(256)], np.uint8)


class Paths(NamedTuple):
    """The paths of many skeletons. Skeleton i has the runs `starts[i] : starts[i + 1]`.

    A run from a node to itself is a ring or, with one pixel, a dot.
    """

    trail: np.ndarray
    runs: np.ndarray
    starts: np.ndarray
    nodes: np.ndarray  # how many each skeleton has; it numbers them from 0


def trace(skeletons: Skeletons) -> Paths:
    """Walk every link of every skeleton once."""
    count, pixels = len(skeletons.widths), np.count_nonzero(skeletons.marks)
    paths = Paths(
        np.empty((4 * pixels, 5), np.float32),
        np.empty((2 * pixels, 4), np.int64),
        np.zeros(count + 1, np.int64),
        np.zeros(count, np.int64),
    )
    largest = np.diff(skeletons.starts).max(initial=0) + 1
    marks, scratch = skeletons.marks, np.empty((4, largest), np.int32)
    _trace(
        marks,
        marks.view(np.uint64),
        skeletons.starts,
        skeletons.widths,
        skeletons.pens,
        paths,
        *scratch,
    )
    return paths


@borrowing_kernel
def _trace(
    all_marks: np.ndarray,
    words: np.ndarray,
    starts: np.ndarray,
    widths: np.ndarray,
    pens: np.ndarray,
    out: Paths,
    pixels: np.ndarray,
    links: np.ndarray,
    degrees: np.ndarray,
    nodes: np.ndarray,
) -> None:
    run = row = 0
    trail, runs = out.trail, out.runs
    for i in range(len(widths)):
        marks, width = all_marks[starts[i] : starts[i + 1]], widths[i]
        count = _link(marks, words[starts[i] // 8 : starts[i + 1] // 8], width, pixels, links)
        for k in range(count):
            degrees[pixels[k]], nodes[pixels[k]] = _BIT_COUNT[links[pixels[k]]], -1
        _prune(pixels[:count], width, pens[i], links, degrees, nodes)
        for k in range(2 * count):  # what the first pass leaves are rings with no junction
            start, rings = np.int64(pixels[k if k < count else k - count]), k >= count
            if (degrees[start] == 2) != rings:
                continue
            while links[start] or (degrees[start] == 0 and nodes[start] < 0):
                runs[run, FIRST] = row
                end, row = _walk(marks, width, start, links, degrees, trail, row)
                for node in (start, end):
                    if nodes[node] < 0:
                        nodes[node] = out.nodes[i]
                        out.nodes[i] += 1
                runs[run, LAST], runs[run, FROM], runs[run, TO] = row - 1, nodes[start], nodes[end]
                run += 1
        out.starts[i + 1] = run


@inner_kernel
def _link(
    marks: np.ndarray, words: np.ndarray, width: int, pixels: np.ndarray, links: np.ndarray
) -> int:
    """List the skeleton's pixels and link each to its neighbours. Returns how many there are."""
    count = 0
    for word in range(len(words)):
        if words[word]:
            for at in range(8 * word, 8 * word + 8):
                pixels[np.uint64(count)] = at
                count += marks[np.uint64(at)] > SOLID
    for k in range(count):
        near = 0
        for way in range(8):
            near |= (marks[np.uint64(pixels[k] + _ACROSS[way] + _DOWN[way] * width)] > SOLID) << way
        straight = near & 0b01010101  # a diagonal counts only where no straight way leads there
        links[pixels[k]] = near & ~(straight << 1 | straight >> 1 | straight << 7)
    return count


@inner_kernel
def _prune(
    pixels: np.ndarray,
    width: int,
    pen: float,
    links: np.ndarray,
    degrees: np.ndarray,
    prongs: np.ndarray,
) -> None:
    """Unlink forks and spurs. `prongs` is -1 at every pixel, before and after."""
    for end in pixels:
        if degrees[end] == 1:
            junction = _follow(end, width, int(FORK * pen), links, degrees)
            if degrees[junction] == 3 and prongs[junction] >= 0:
                _unlink(np.int64(end), junction, width, links, degrees)
                _unlink(np.int64(prongs[junction]), junction, width, links, degrees)
            prongs[junction] = end
    for end in pixels:
        prongs[end] = -1
        if degrees[end] == 1:
            junction = _follow(end, width, int(SPUR * pen + SPUR_PIXELS), links, degrees)
            if degrees[junction] > 2:
                _unlink(np.int64(end), junction, width, links, degrees)


@inner_kernel
def _follow(end: int, width: int, longest: int, links: np.ndarray, degrees: np.ndarray) -> np.int64:
    """The next node from `end`, or the pixel `longest` steps along."""
    at, back = np.int64(end), np.int64(0)
    for _ in range(longest):
        way = _LOWEST_BIT[links[at] & ~back]
        at, back = at + _ACROSS[way] + _DOWN[way] * width, 1 << (way ^ 4)
        if degrees[at] != 2:
            break
    return at


@inner_kernel
def _unlink(end: int, junction: int, width: int, links: np.ndarray, degrees: np.ndarray) -> None:
    while end != junction:
        way = _LOWEST_BIT[links[end]]
        links[end], degrees[end] = 0, 2  # with no links and this degree, no walk starts here
        end += _ACROSS[way] + _DOWN[way] * width
        links[end] &= ~(1 << (way ^ 4))
    degrees[junction] -= 1


@inner_kernel
def _walk(
    marks: np.ndarray,
    width: int,
    start: int,
    links: np.ndarray,
    degrees: np.ndarray,
    trail: np.ndarray,
    row: int,
) -> tuple[np.int64, int]:
    """Follow and use up links from `start` to the next node. Returns it, and the next free row."""
    at, y, x, first = np.int64(start), start // width, start % width, row
    while True:
        here, step = np.uint64(at), np.uint64(row)
        trail[step, X], trail[step, Y], trail[step, GREY] = x, y, marks[here]
        trail[step, INSIDE_X] = _solid(marks, at + 1) - _solid(marks, at - 1)
        trail[step, INSIDE_Y] = _solid(marks, at + width) - _solid(marks, at - width)
        row += 1
        if not links[here] or (degrees[here] != 2 and row > first + 1):
            return at, row
        way = np.uint64(_LOWEST_BIT[np.uint64(links[here])])
        links[here] &= ~(1 << way)
        x, y = x + _ACROSS[way], y + _DOWN[way]
        at = y * width + x
        links[np.uint64(at)] &= ~(1 << (way ^ 4))


@inner_kernel
def _solid(marks: np.ndarray, at: int) -> int:
    return 1 if marks[np.uint64(at)] == SOLID else 0
