"""A concept in the making: a graph whose parts remember their partners in each example."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from inkgraph.graph import geometry as g
from inkgraph.graph.graph import Graph

NONE = -1  # the partner of a part that an example lacks


class Pairing(NamedTuple):
    """How one example answers to a draft's parts."""

    seen: Graph  # the draft's graph, with every part where the example has or would have it
    points: np.ndarray  # the example's Point for each Point, or NONE
    pieces: np.ndarray  # the example's piece for each piece, or NONE


class Route(NamedTuple):
    """A Line of a reshaped draft: its ends, and the old pieces along it, some perhaps reversed."""

    first: int
    last: int
    pieces: np.ndarray
    reversed: np.ndarray

    def backwards(self) -> "Route":
        return Route(self.last, self.first, self.pieces[::-1], ~self.reversed[::-1])

    def then(self, other: "Route") -> "Route":
        pieces, flips = np.r_[self.pieces, other.pieces], np.r_[self.reversed, other.reversed]
        return Route(self.first, other.last, pieces, flips)


class Draft(NamedTuple):
    graph: Graph
    points: np.ndarray  # (examples so far, Points): `Pairing.points` of each
    pieces: np.ndarray  # (examples so far, pieces)

    @classmethod
    def seeded(cls, graph: Graph) -> "Draft":
        return cls(graph, np.arange(len(graph.points))[None], np.arange(len(graph.pieces))[None])

    def has_line(self) -> np.ndarray:
        """(examples, Lines): whether the example has at least half of the Line's pieces."""
        member = self.graph.owners[:, None] == np.arange(len(self.graph.lines))
        return 2.0 * (self.pieces != NONE) @ member >= member.sum(axis=0)

    def routes(self) -> dict[int, Route]:
        """Each Line as it stands, to be edited and given to `reshaped`."""
        pieces = [np.flatnonzero(self.graph.owners == i) for i in range(len(self.graph.lines))]
        return {
            i: Route(first, last, pieces[i], np.zeros(len(pieces[i]), bool))
            for i, (first, last) in enumerate(self.graph.lines.tolist())
        }

    def dots(self) -> list[int]:
        return (-1 - self.graph.owners[self.graph.owners < 0]).tolist()

    def reshaped(self, routes: list[Route], dots: list[int]) -> "Draft":
        """The draft with only these Lines and dots, and the Points that they use."""
        old = self.graph
        ends = np.array([route[:2] for route in routes], int).reshape(-1, 2)
        kept = np.union1d(ends, np.array(dots, int))
        on_dots = [np.flatnonzero(old.owners == -1 - dot) for dot in dots]
        order = np.concatenate([route.pieces for route in routes] + on_dots)
        pieces = old.pieces[order]
        owners = np.r_[np.arange(len(routes)), -1 - np.searchsorted(kept, dots)]
        pieces[:, g.LINE] = owners.repeat([len(route.pieces) for route in routes] + [1] * len(dots))
        flipped = np.concatenate([route.reversed for route in routes] + [np.zeros(len(dots), bool)])
        pieces[np.flatnonzero(flipped)[:, None], [g.TANGENT_X, g.TANGENT_Y, g.INSIDE]] *= -1
        pieces[:, g.SHARE] /= pieces[:, g.SHARE].sum()
        lines = np.searchsorted(kept, ends).astype(np.int32)
        graph = replace(old, points=old.points[kept], lines=lines, pieces=pieces)
        return Draft(graph, self.points[:, kept], self.pieces[:, order])
