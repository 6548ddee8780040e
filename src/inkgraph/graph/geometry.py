"""The arrays of a Point/Line graph, and what follows from them."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

# Columns of `Graph.pieces`. HALF is half the length, END points out of a free end nearby, INSIDE is
# 1 or -1 on a solid's outline, and LINE is the piece's Line, or -1 - point for a dot.
X, Y, TANGENT_X, TANGENT_Y, HALF, SHARE, END_X, END_Y, INSIDE, LINE = range(10)
PIECE_COLUMNS = 10
MAX_PIECES = 4000  # the matcher numbers pieces with 12 bits

# `Graph.traits`: facts about the whole symbol. The size is NaN off a page.
TRAITS = ("components", "loops", "ends", "corners", "length", "fill", "size")
COMPONENTS, LOOPS, ENDS, CORNERS, LENGTH, FILL, SIZE = range(len(TRAITS))

# `Graph.frame`: a position is at centre + radius * position in an ink of this width and height.
CENTRE_X, CENTRE_Y, RADIUS, EXTENT, INK_WIDTH, INK_HEIGHT, OUTLINED = range(7)
MOMENTS = slice(7, 12)  # of the grey ink, which say how `Graph.patch` was framed
FRAME_COLUMNS = 12

Attributes = dict[str, Any]


def complexity_of(points: Any, lines: Any) -> Any:
    """Nodes plus edges, from counts or arrays of them: each Line is a node with two edges."""
    return points + 3 * lines


@dataclass(frozen=True, eq=False)
class Geometry:
    """A `Graph`, less the ways to export and draw it."""

    points: np.ndarray
    lines: np.ndarray
    pieces: np.ndarray
    traits: np.ndarray
    frame: np.ndarray
    patch: np.ndarray
    flow: np.ndarray

    @cached_property
    def degrees(self) -> np.ndarray:
        """How many Lines meet at each Point."""
        return np.bincount(self.lines.ravel(), minlength=len(self.points))

    @cached_property
    def kinds(self) -> list[str]:
        """Each Point's kind, which follows from its degree. A dot is an end."""
        return [("end", "end", "corner", "intersection")[min(d, 3)] for d in self.degrees]

    @cached_property
    def components(self) -> list[set[int]]:
        """The Points of each connected part."""
        part_of = [{point} for point in range(len(self.points))]
        for a, b in self.lines.tolist():
            if a not in part_of[b]:
                part_of[a] |= part_of[b]
                for point in part_of[b]:
                    part_of[point] = part_of[a]
        return [part for point, part in enumerate(part_of) if point == min(part)]

    @cached_property
    def starts(self) -> list[int]:
        """The Point of each component that has the Start role: its top-left end, if it has one."""
        order = [(d > 1, x + 2 * y) for d, (x, y) in zip(self.degrees, self.points, strict=True)]
        return [min(sorted(part), key=order.__getitem__) for part in self.components]

    @cached_property
    def owners(self) -> np.ndarray:
        """The LINE column as integers."""
        return self.pieces[:, LINE].astype(int)

    @property
    def outlined(self) -> bool:
        """Whether this is the graph of the symbol's silhouette."""
        return bool(self.frame[OUTLINED])

    @property
    def complexity(self) -> int:
        """Nodes plus edges."""
        return complexity_of(len(self.points), len(self.lines))

    def counts(self) -> dict[str, float]:
        """The size of the bipartite graph. A Start is counted as that alone."""
        kinds = Counter("start" if i in self.starts else k for i, k in enumerate(self.kinds))
        nodes, edges = len(self.points) + len(self.lines), 2 * len(self.lines)
        sizes = {"nodes": nodes, "edges": edges, "average_degree": 2 * edges / nodes}
        return sizes | {kind: kinds[kind] for kind in ("start", "end", "corner", "intersection")}

    def segments(self) -> np.ndarray:
        """(n, 2, 2): the two ends of each piece."""
        reach = self.pieces[:, [TANGENT_X, TANGENT_Y]] * self.pieces[:, [HALF]]
        return self.pieces[:, None, [X, Y]] + np.stack([-reach, reach], axis=1)

    def curve(self, line: int) -> np.ndarray:
        """(k, 2): a Line as a polyline from its first Point to its second."""
        segments = self.segments()[self.owners == line]
        joints = (segments[:-1, 1] + segments[1:, 0]) / 2
        first, last = self.points[self.lines[line]]
        return np.vstack([first, joints, last])
