"""Paths to graphs: smooth and centre them, merge junctions, find corners, and cut pieces."""

import numpy as np

from inkgraph.graph import geometry as g
from inkgraph.graph.corners import CORNER_SPAN, measure_bends, next_corner
from inkgraph.graph.flow import FLOW_SIZE
from inkgraph.graph.graph import Graphs
from inkgraph.graph.junctions import DEGREE, POINT, TINY, merge_nodes
from inkgraph.graph.skeleton import Skeletons
from inkgraph.graph.trace import FIRST, FROM, GREY, INSIDE_X, INSIDE_Y, LAST, TO, Paths, X, Y
from inkgraph.kernels import borrowing_kernel, inner_kernel

# Lengths are in units of the symbol's radius.
STEP = 0.19  # the length of a piece
MOST_STEPS = 110  # a longer drawing gets longer pieces
END_REACH = 1.6  # how far along a stroke its free end is felt
SMOOTHING = 0.17  # passes over the pixels, per pixel of radius

_POINTS, _LINES, _PIECES = range(3)  # columns of `Graphs.starts`


def cut(skeletons: Skeletons, paths: Paths, patches: np.ndarray) -> Graphs:
    """The graphs of `paths`, framed in skeleton pixels. The trail is overwritten."""
    count, runs = len(paths.nodes), paths.starts[-1]
    rows = (paths.runs[runs - 1, LAST] if runs else 0) + 1
    room = rows + count * MOST_STEPS  # a piece for each Line or dot, and one for each step
    out = Graphs(
        np.empty((room, 2), np.float32),
        np.empty((room, 2), np.int32),
        np.empty((room, g.PIECE_COLUMNS), np.float32),
        np.zeros((count, len(g.TRAITS)), np.float32),
        np.zeros((count, g.FRAME_COLUMNS), np.float32),
        np.zeros((count + 1, 3), np.int64),
        patches,
        np.zeros((count, FLOW_SIZE), np.float32),
    )
    nodes = np.empty((paths.nodes.max(initial=0), 4), np.int64)
    _cut(paths, skeletons.pens, out, nodes, *np.empty((2, rows), np.float32))
    points, lines, pieces = out.starts[-1]
    return out._replace(
        points=out.points[:points].copy(),
        lines=out.lines[:lines].copy(),
        pieces=out.pieces[:pieces].copy(),
    )


@borrowing_kernel
def _cut(
    paths: Paths,
    pens: np.ndarray,
    out: Graphs,
    all_nodes: np.ndarray,
    along: np.ndarray,
    bends: np.ndarray,
) -> None:
    trail = paths.trail
    for i in range(len(pens)):
        runs, nodes = paths.runs[paths.starts[i] : paths.starts[i + 1]], all_nodes[: paths.nodes[i]]
        base, cursor, traits = out.starts[i], out.starts[i + 1], out.traits[i]
        for column in range(3):
            cursor[column] = base[column]
        traits[g.LENGTH] = _normalise(trail, runs, along, out.frames[i])
        radius = out.frames[i, g.RADIUS]
        merge_nodes(runs, along, max(TINY, pens[i] / radius), nodes, traits)
        step, span = max(STEP, traits[g.LENGTH] / MOST_STEPS), max(2, round(CORNER_SPAN * radius))
        for r in range(len(runs)):
            first, last, a, b = runs[r, FIRST], runs[r, LAST], runs[r, FROM], runs[r, TO]
            for node, row in ((a, first), (b, last)):
                if node >= 0 and nodes[node, POINT] < 0:
                    dot = nodes[node, DEGREE] == 0
                    row = (first + last) // 2 if dot else row
                    nodes[node, POINT] = _add_point(out.points, trail, row, base, cursor)
                    if dot:
                        _add_dot(out.pieces, trail, row, step, nodes[node, POINT], cursor)
            if a < 0 or nodes[a, DEGREE] == 0:
                continue
            measure_bends(trail, first, last, span, bends)
            free = nodes[a, DEGREE] == 1, nodes[b, DEGREE] == 1
            traits[g.ENDS] += free[0] + free[1]
            start, point = first, nodes[a, POINT]
            while start < last:
                stop = next_corner(bends, start, last, span)
                traits[g.CORNERS] += stop < last
                if stop == last and start == first and a == b:  # a loop needs a second Point
                    stop = (first + last) // 2
                following = nodes[b, POINT]
                if stop < last:
                    following = _add_point(out.points, trail, stop, base, cursor)
                out.lines[cursor[_LINES], 0], out.lines[cursor[_LINES], 1] = point, following
                line = cursor[_LINES] - base[_LINES]
                _add_pieces(out.pieces, trail, along, start, stop, last, step, free, line, cursor)
                cursor[_LINES] += 1
                start, point = stop, following
        _finish(out.pieces[base[_PIECES] : cursor[_PIECES]], out.frames[i])


@inner_kernel
def _normalise(
    trail: np.ndarray, runs: np.ndarray, along: np.ndarray, frame: np.ndarray
) -> np.float32:
    """Smooth the runs, centre them and scale them to radius 1. Returns their total length."""
    first, last = runs[0, FIRST], runs[-1, LAST]
    sum_x = sum_y = squares = 0.0
    for k in range(np.uint64(first), np.uint64(last + 1)):
        sum_x, sum_y = sum_x + trail[k, X], sum_y + trail[k, Y]
        squares += trail[k, X] ** 2 + trail[k, Y] ** 2
    centre_x, centre_y = sum_x / (last + 1 - first), sum_y / (last + 1 - first)
    radius = np.sqrt(squares / (last + 1 - first) - centre_x**2 - centre_y**2 + 2)
    frame[g.CENTRE_X], frame[g.CENTRE_Y], frame[g.RADIUS] = centre_x, centre_y, radius
    shrink, third, length = np.float32(1 / radius), np.float32(1 / 3), np.float32(0)
    for k in range(np.uint64(first), np.uint64(last + 1)):
        trail[k, X] = (trail[k, X] - frame[g.CENTRE_X]) * shrink
        trail[k, Y] = (trail[k, Y] - frame[g.CENTRE_Y]) * shrink
    for r in range(len(runs)):
        run, distances = trail[runs[r, FIRST] : runs[r, LAST] + 1], along[runs[r, FIRST] :]
        for _ in range(max(2, round(SMOOTHING * radius))):
            x, y = run[0, X], run[0, Y]
            for k in range(len(run) - 2):
                mean_x = (x + run[k + 1, X] + run[k + 2, X]) * third
                mean_y = (y + run[k + 1, Y] + run[k + 2, Y]) * third
                x, y = run[k + 1, X], run[k + 1, Y]
                run[k + 1, X], run[k + 1, Y] = mean_x, mean_y
        distances[0] = distance = np.float32(0)
        for k in range(len(run) - 1):
            distance += np.sqrt((run[k + 1, X] - run[k, X]) ** 2 + (run[k + 1, Y] - run[k, Y]) ** 2)
            distances[k + 1] = distance
        length += distance
    return length


@inner_kernel
def _add_point(
    points: np.ndarray, trail: np.ndarray, row: int, base: np.ndarray, cursor: np.ndarray
) -> int:
    points[cursor[_POINTS], 0], points[cursor[_POINTS], 1] = trail[row, X], trail[row, Y]
    cursor[_POINTS] += 1
    return cursor[_POINTS] - base[_POINTS] - 1


@inner_kernel
def _add_dot(
    pieces: np.ndarray, trail: np.ndarray, row: int, step: float, point: int, cursor: np.ndarray
) -> None:
    piece = pieces[cursor[_PIECES]]
    piece[:] = 0
    piece[g.X], piece[g.Y], piece[g.LINE] = trail[row, X], trail[row, Y], -1 - point
    piece[g.SHARE] = step * trail[row, GREY]
    cursor[_PIECES] += 1


@inner_kernel
def _add_pieces(
    pieces: np.ndarray,
    trail: np.ndarray,
    along: np.ndarray,
    start: int,
    stop: int,
    last: int,
    step: float,
    free: tuple[bool, bool],
    line: int,
    cursor: np.ndarray,
) -> None:
    """Cut the Line from row `start` to `stop`, of a run that ends at `last`, into equal pieces."""
    count = max(1, int((along[stop] - along[start]) / step + 0.5))
    length = max((along[stop] - along[start]) / count, 1e-4)
    k, x, y = start, trail[start, X], trail[start, Y]
    for q in range(count):
        goal, from_row = along[start] + (q + 1) * length, k
        while k < stop - 1 and along[np.uint64(k + 1)] < goal:
            k += 1
        part = min((goal - along[k]) / max(along[k + 1] - along[k], 1e-9), 1)
        dx = trail[k, X] + part * (trail[k + 1, X] - trail[k, X]) - x
        dy = trail[k, Y] + part * (trail[k + 1, Y] - trail[k, Y]) - y
        chord, middle = np.sqrt(dx * dx + dy * dy) + 1e-9, (from_row + k + 1) // 2
        outward = free[1] * max(0, 1 - (along[last] - goal) / END_REACH)
        outward -= free[0] * max(0, 1 - (goal - length) / END_REACH)
        inside = trail[middle, INSIDE_Y] * dx - trail[middle, INSIDE_X] * dy
        at = np.uint64(cursor[_PIECES])
        pieces[at, g.X], pieces[at, g.Y], pieces[at, g.HALF] = x + dx / 2, y + dy / 2, chord / 2
        pieces[at, g.TANGENT_X], pieces[at, g.TANGENT_Y] = dx / chord, dy / chord
        pieces[at, g.END_X], pieces[at, g.END_Y] = outward * dx / chord, outward * dy / chord
        pieces[at, g.SHARE], pieces[at, g.LINE] = length * trail[middle, GREY], line
        pieces[at, g.INSIDE] = np.sign(inside)
        x, y = np.float32(x + dx), np.float32(y + dy)
        cursor[_PIECES] += 1


@inner_kernel
def _finish(pieces: np.ndarray, frame: np.ndarray) -> None:
    """Make the shares add up to 1, and note how far the symbol reaches."""
    weight, extent = 0.0, TINY
    for k in range(len(pieces)):
        weight += pieces[k, g.SHARE]
        across = abs(pieces[k, g.X]) + abs(pieces[k, g.TANGENT_X]) * pieces[k, g.HALF]
        down = abs(pieces[k, g.Y]) + abs(pieces[k, g.TANGENT_Y]) * pieces[k, g.HALF]
        extent = max(extent, across, down)
    for k in range(len(pieces)):
        pieces[k, g.SHARE] /= weight
    frame[g.EXTENT] = extent
