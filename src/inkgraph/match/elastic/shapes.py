"""Graphs as the matcher reads them: posed, partly deskewed, and laid out in lanes."""

from typing import Any, NamedTuple

import numpy as np

from inkgraph.graph import geometry as g
from inkgraph.graph.graph import Graphs
from inkgraph.kernels import borrowing_kernel, inner_kernel
from inkgraph.lanes import WIDTH, counting, load, new_table, root, spread, store, total

# Rows of `Shapes.table`. The rows from LOOKS to BASIS say what a piece looks like wherever it lies,
# each scaled so that the squared difference between two pieces is a cost.
X, Y, TANGENT_X, TANGENT_Y, HALF, SHARE = range(6)
LOOKS = 6
_AXIS_X, _AXIS_Y, _END_X, _END_Y, _INSIDE_X, _INSIDE_Y, _DOT, _AROUND_X, _AROUND_Y = range(6, 15)
BASIS = 15  # the first of WIDTH rows: how far each of the warp's basis functions moves the piece
ROWS = BASIS + WIDTH

AROUND_REACH = 0.75
BASIS_REACH = 2.0
GLANCE_REACH, GLANCE_GRID, GLANCE_END = 1.08, 0.525, 0.5
GLANCE_SIZE = 8 * 2 * WIDTH  # four directions of stroke and four of ends, at 32 places

_ring = np.exp(1j * np.pi / 3 * np.arange(6))
_knots = np.r_[np.zeros(4), _ring, 1.73 * _ring * np.exp(1j * np.pi / 6)]
_KNOTS = np.array([_knots.real, _knots.imag], np.float32)  # the first three are the affine part's
_places = [(i - 2.5, j - 2.5) for i in range(6) for j in range(6) if i % 5 or j % 5]
_PLACES = np.ascontiguousarray(GLANCE_GRID * np.transpose(_places), np.float32)


class Looks(NamedTuple):
    """How a shape is straightened and warped, and what it costs when two pieces look unlike."""

    deskew: float = 0.6  # the share of the slant that is taken out
    squaring: float = 0.4  # and of the difference between width and height
    stiffness: float = 0.03  # of its warps
    direction: float = 0.2
    end: float = 0.025
    inside: float = 0.05
    dot: float = 0.02
    around: float = 0.5  # where the nearby ink lies, which tells curves and stroke ends apart


class Shapes(NamedTuple):
    """Shape i is `counts[i]` columns of `table` from `starts[i]`, padded to whole lanes."""

    table: np.ndarray
    smoother: np.ndarray  # a row for each piece: what its pull adds to each basis function
    starts: np.ndarray
    counts: np.ndarray
    frames: np.ndarray  # (n, 3, 2): a graph position p becomes (p - frame[2]) @ frame[:2]
    proportions: np.ndarray  # (n, 2): the log of width over height, and the slant, as posed

    def in_graph(self, i: int, positions: np.ndarray) -> np.ndarray:
        """Positions in shape `i`'s frame, in the coordinates of its graph."""
        return positions @ np.linalg.inv(self.frames[i, :2]) + self.frames[i, 2]


def pose_matrices(degrees: np.ndarray, mirrored: np.ndarray) -> np.ndarray:
    """(n, 2, 2) matrices that mirror left to right, and then turn clockwise."""
    cos, sin, flip = np.cos(np.radians(degrees)), np.sin(np.radians(degrees)), 1 - 2.0 * mirrored
    return np.stack([flip * cos, flip * sin, -sin, cos], axis=1).reshape(-1, 2, 2)


UPRIGHT = np.eye(2)[None]


def to_shapes(
    graphs: Graphs, looks: Looks, which: np.ndarray | None = None, poses: np.ndarray | None = None
) -> Shapes:
    """The shapes of all graphs upright, or of the graphs `which`, each in its pose."""
    which = np.arange(len(graphs.traits)) if which is None else which
    poses = UPRIGHT.repeat(len(which), axis=0) if poses is None else poses
    firsts = graphs.starts[which, 2]
    counts = graphs.starts[which + 1, 2] - firsts
    return _laid_out(graphs.pieces, firsts, counts, poses, looks)


def parts_of(pieces: np.ndarray, kept: np.ndarray, looks: Looks, pose: np.ndarray) -> Shapes:
    """The shapes that the (parts, pieces) `kept` of one graph have by themselves."""
    counts, shares = kept.sum(axis=1), (kept * pieces[:, g.SHARE]).sum(axis=1, dtype=float)
    parts = pieces[np.nonzero(kept)[1]]
    parts[:, g.SHARE] /= (shares / pieces[:, g.SHARE].sum(dtype=float)).repeat(counts)
    return _laid_out(parts, counts.cumsum() - counts, counts, pose.repeat(len(kept), axis=0), looks)


def _laid_out(
    pieces: np.ndarray, firsts: np.ndarray, counts: np.ndarray, poses: np.ndarray, looks: Looks
) -> Shapes:
    room = -(-counts // WIDTH) * WIDTH
    columns = room.sum() | WIDTH  # an odd stride keeps the rows from sharing cache lines
    shapes = Shapes(
        new_table(ROWS, columns),
        new_table(columns, WIDTH),
        room.cumsum() - room,
        counts,
        np.empty((len(counts), 3, 2)),
        np.empty((len(counts), 2)),
    )
    _lay_out(pieces, firsts, poses, looks, new_table(WIDTH, WIDTH), shapes)
    return shapes


def glances(graphs: Graphs, looks: Looks, poses: np.ndarray = UPRIGHT) -> np.ndarray:
    """A blurred map of each graph's directions in each pose, as unit rows, graph by graph."""
    starts = graphs.starts[:, 2].copy()
    result = new_table((len(starts) - 1) * len(poses), GLANCE_SIZE)
    table = np.empty((BASIS, np.diff(starts).max() + WIDTH), np.float32)
    plain = looks._replace(direction=4.0, end=GLANCE_END**2, inside=1.0, dot=0.25)
    _glance(graphs.pieces, starts, poses, plain, table, np.empty((3, 2)), result)
    return result


@inner_kernel
def _straighten(
    pieces: np.ndarray, pose: np.ndarray, looks: Looks, frame: np.ndarray
) -> tuple[float, float]:
    """Find the frame that poses, deskews and scales the pieces. Returns their proportions."""
    x = y = xx = xy = yy = 0.0
    for k in range(len(pieces)):
        px, py, share = pieces[k, g.X], pieces[k, g.Y], pieces[k, g.SHARE]
        x, y = x + share * px, y + share * py
        xx, xy, yy = xx + share * px * px, xy + share * px * py, yy + share * py * py
    xx, xy, yy = xx - x * x + 0.005, xy - x * y, yy - y * y + 0.005
    a, b, c, d = pose[0, 0], pose[0, 1], pose[1, 0], pose[1, 1]
    wide, tall = a * a * xx + 2 * a * c * xy + c * c * yy, b * b * xx + 2 * b * d * xy + d * d * yy
    slant = a * b * xx + (a * d + b * c) * xy + c * d * yy
    shear = looks.deskew * slant / max(wide, tall)  # the larger, or a flat symbol would be sheared
    upright = wide - 2 * shear * slant + shear * shear * tall
    widen = ((tall + 0.15 * upright) / (upright + 0.15 * tall)) ** (looks.squaring / 2)
    scale = 1 / np.sqrt(max(upright * widen * widen + tall, 0.25))
    frame[0, 0], frame[0, 1] = (a - shear * b) * widen * scale, b * scale
    frame[1, 0], frame[1, 1] = (c - shear * d) * widen * scale, d * scale
    frame[2, 0], frame[2, 1] = x, y
    return 0.5 * np.log((wide + 0.05 * tall) / (tall + 0.05 * wide)), 2 * slant / (wide + tall)


@inner_kernel
def _place(pieces: np.ndarray, frame: np.ndarray, looks: Looks, table: np.ndarray, at: int) -> None:
    """Write the pieces, seen in `frame`, to the columns from `at`."""
    for k in range(0, len(pieces), WIDTH):
        for row in range(BASIS):
            store(table, row, at + k, 0)
        store(table, _DOT, at + k, 100)  # nothing chooses the padding as a partner
    a, b, c, d = frame[0, 0], frame[0, 1], frame[1, 0], frame[1, 1]
    axis, inside = np.sqrt(looks.direction / 4), np.sqrt(looks.inside) * np.sign(a * d - b * c)
    for k in range(len(pieces)):
        piece, column = pieces[k], np.uint64(at + k)
        x, y = piece[g.X] - frame[2, 0], piece[g.Y] - frame[2, 1]
        u, v = piece[g.TANGENT_X], piece[g.TANGENT_Y]
        outward = (piece[g.END_X] * u + piece[g.END_Y] * v) * np.sqrt(looks.end)
        u, v = u * a + v * c, u * b + v * d
        stretch = np.sqrt(u * u + v * v) + 1e-9
        u, v = u / stretch, v / stretch
        table[X, column], table[Y, column] = x * a + y * c, x * b + y * d
        table[TANGENT_X, column], table[TANGENT_Y, column] = u, v
        table[HALF, column], table[SHARE, column] = piece[g.HALF] * stretch, piece[g.SHARE]
        table[_AXIS_X, column], table[_AXIS_Y, column] = (u * u - v * v) * axis, 2 * u * v * axis
        table[_END_X, column], table[_END_Y, column] = outward * u, outward * v
        table[_INSIDE_X, column] = -v * piece[g.INSIDE] * inside
        table[_INSIDE_Y, column] = u * piece[g.INSIDE] * inside
        table[_DOT, column] = (piece[g.LINE] < 0) * np.sqrt(looks.dot)


@borrowing_kernel
def _lay_out(
    all_pieces: np.ndarray,
    firsts: np.ndarray,
    poses: np.ndarray,
    looks: Looks,
    system: np.ndarray,
    out: Shapes,
) -> None:
    table = out.table
    for i in range(len(firsts)):
        start, stop = out.starts[i], out.starts[i] + out.counts[i]
        pieces = all_pieces[firsts[i] : firsts[i] + out.counts[i]]
        proportions = _straighten(pieces, poses[i], looks, out.frames[i])
        out.proportions[i, 0], out.proportions[i, 1] = proportions
        _place(pieces, out.frames[i], looks, table, start)
        for c in range(start, stop, WIDTH):
            x, y = load(table, X, c), load(table, Y, c)
            ink, around_x, around_y = spread(1e-3), spread(0), spread(0)
            for k in range(np.uint64(start), np.uint64(stop)):
                dx, dy = table[X, k] - x, table[Y, k] - y
                near = max(1 - (dx * dx + dy * dy) * (1 / AROUND_REACH**2), 0)
                near = near * near * table[SHARE, k]
                ink, around_x, around_y = ink + near, around_x + near * dx, around_y + near * dy
            scale = np.sqrt(looks.around) / ink
            store(table, _AROUND_X, c, around_x * scale)
            store(table, _AROUND_Y, c, around_y * scale)
            store(table, BASIS, c, 1)
            store(table, BASIS + 1, c, x)
            store(table, BASIS + 2, c, y)
            for knot in range(3, WIDTH):
                dx, dy = x - _KNOTS[0, knot], y - _KNOTS[1, knot]
                near = max(1 - (dx * dx + dy * dy) * (1 / BASIS_REACH**2), 0)
                store(table, BASIS + knot, c, near * near * near)
        _find_smoother(table, start, stop, looks.stiffness, system, out.smoother)


@inner_kernel
def _find_smoother(
    table: np.ndarray, start: int, stop: int, stiffness: float, system: np.ndarray, out: np.ndarray
) -> None:
    """Solve, once for all warps of a shape, the ridge regression of its moves on the basis."""
    for k in range(np.uint64(start), np.uint64(stop)):
        for knot in range(WIDTH):
            out[k, knot] = table[BASIS + knot, k]
    for row in range(WIDTH):
        sums = _unit(row) * stiffness
        for k in range(np.uint64(start), np.uint64(stop)):
            sums += load(out, k, 0) * (out[k, row] * table[SHARE, k])
        store(system, row, 0, sums)
    for pivot in range(WIDTH):  # Gauss-Jordan elimination, with columns stored as rows
        column = (load(system, pivot, 0) - _unit(pivot)) * (np.float32(1) / system[pivot, pivot])
        for row in range(pivot + 1, WIDTH):
            store(system, row, 0, load(system, row, 0) - column * system[np.uint64(row), pivot])
        for k in range(np.uint64(start), np.uint64(stop)):
            store(out, k, 0, load(out, k, 0) - column * out[k, pivot])


@inner_kernel
def _unit(lane: int) -> Any:
    away = counting(0) - lane
    return max(1 - away * away, 0)


@borrowing_kernel
def _glance(
    all_pieces: np.ndarray,
    starts: np.ndarray,
    poses: np.ndarray,
    looks: Looks,
    table: np.ndarray,
    frame: np.ndarray,
    out: np.ndarray,
) -> None:
    for row in range(len(out)):
        graph, pose = divmod(row, len(poses))
        pieces = all_pieces[starts[graph] : starts[graph + 1]]
        _straighten(pieces, poses[pose], looks, frame)
        _place(pieces, frame, looks, table, np.int64(0))
        for c in range(0, GLANCE_SIZE, WIDTH):
            store(out, row, c, 0)
        for k in range(len(pieces)):
            ends = table[_END_X, k] + table[_INSIDE_X, k], table[_END_Y, k] + table[_INSIDE_Y, k]
            channels, dot = (table[_AXIS_X, k], table[_AXIS_Y, k], ends[0], ends[1]), table[_DOT, k]
            for c in range(0, 2 * WIDTH, WIDTH):
                dx, dy = load(_PLACES, 0, c) - table[X, k], load(_PLACES, 1, c) - table[Y, k]
                near = max(1 - (dx * dx + dy * dy) * (1 / GLANCE_REACH**2), 0)
                near = (near * near) * (near * near) * table[SHARE, k]
                for channel in range(4):  # each is split by its sign
                    at, value = 4 * WIDTH * channel + c, spread(channels[channel])
                    for column, part in ((at, max(value, dot)), (at + 2 * WIDTH, min(value, -dot))):
                        store(out, row, column, load(out, row, column) + near * part * part)
        weight = spread(1e-9)
        for c in range(0, GLANCE_SIZE, WIDTH):
            weight += load(out, row, c)
        for c in range(0, GLANCE_SIZE, WIDTH):
            store(out, row, c, root(load(out, row, c) * (1 / total(weight))))
