"""The structural operators: endpoint removal, intersection merging and path pruning."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from inkgraph.concept.draft import NONE, Draft, Route
from inkgraph.graph.geometry import HALF

ENDPOINT_REMOVAL = "endpoint removal"
INTERSECTION_MERGING = "intersection merging"
PATH_PRUNING = "path pruning"

NEAR = 0.5  # two intersections joined by a shorter Line may be one crossing


class Reduction(NamedTuple):
    """One part that an operator removed."""

    operator: str
    part: str  # its name in the graph of the step before, such as "L2"
    ink: np.ndarray  # (k, 2, 2) segments; a Point is one of no length


def reduce(draft: Draft, allowed_misses: int) -> tuple[Draft, list[Reduction]]:
    """Remove the parts that more than `allowed_misses` examples lack. Some ink always remains.

    A Point's kind follows from its degree, so an intersection that loses a Line is relabelled.
    """
    weak_points = (draft.points == NONE).sum(axis=0) > allowed_misses
    weak_lines = (~draft.has_line()).sum(axis=0) > allowed_misses
    if not (weak_points.any() or weak_lines.any()):
        return draft, []
    work = _Reducer(draft)
    work.remove_dots(weak_points)
    work.remove_lines(weak_lines)
    work.merge_intersections(weak_points)
    work.prune_corners(weak_points)
    return draft.reshaped(list(work.routes.values()), work.dots), work.done


class _Reducer:
    def __init__(self, draft: Draft) -> None:
        self.graph, self.routes, self.dots = draft.graph, draft.routes(), draft.dots()
        self.done: list[Reduction] = []

    def remove_dots(self, weak: np.ndarray) -> None:
        for dot in list(self.dots):
            if weak[dot] and len(self.routes) + len(self.dots) > 1:
                self.dots.remove(dot)
                self._note_point(ENDPOINT_REMOVAL, dot)

    def remove_lines(self, weak: np.ndarray) -> None:
        """A branch goes with its endpoint. A Line between other Points is a pruned path."""
        for line in sorted(
            np.flatnonzero(weak).tolist(), key=lambda line: self._length(self.routes[line])
        ):
            if len(self.routes) + len(self.dots) > 1:
                branch = min(len(self._arms()[end]) for end in self.routes[line][:2]) == 1
                ink = self.graph.segments()[self.routes.pop(line).pieces]
                self.done.append(
                    Reduction(ENDPOINT_REMOVAL if branch else PATH_PRUNING, f"L{line}", ink)
                )

    def merge_intersections(self, weak: np.ndarray) -> None:
        """Fold a weak intersection into one next to it. Another Line takes over the ink between."""
        for point in np.flatnonzero(weak).tolist():
            arms = self._arms()
            if len(arms[point]) < 3:
                continue
            outward = {line: self._from(point, line) for line in arms[point]}
            link = min(outward, key=lambda line: self._length(outward[line]))
            bridge = outward.pop(link)
            parallel = any(route.last == bridge.last for route in outward.values())
            if parallel or len(arms[bridge.last]) < 3 or self._length(bridge) > NEAR:
                continue
            del self.routes[link]
            self.routes |= {
                line: route._replace(first=bridge.last) for line, route in outward.items()
            }
            heir = min(outward)
            self.routes[heir] = bridge.backwards().then(outward[heir])
            self._note_point(INTERSECTION_MERGING, point)

    def prune_corners(self, weak: np.ndarray) -> None:
        """Join the two Lines at a weak corner, so the path has as few Points as the examples'."""
        for point in np.flatnonzero(weak).tolist():
            if len(lines := self._arms()[point]) == 2:
                joined = self._from(point, lines[0]).backwards().then(self._from(point, lines[1]))
                if joined.first != joined.last:
                    self.routes[lines[0]] = joined
                    del self.routes[lines[1]]
                    self._note_point(PATH_PRUNING, point)

    def _arms(self) -> dict[int, list[int]]:
        arms = defaultdict(list)
        for line, route in self.routes.items():
            arms[route.first].append(line)
            arms[route.last].append(line)
        return arms

    def _from(self, point: int, line: int) -> Route:
        route = self.routes[line]
        return route if route.first == point else route.backwards()

    def _length(self, route: Route) -> float:
        return 2 * float(self.graph.pieces[route.pieces, HALF].sum())

    def _note_point(self, operator: str, point: int) -> None:
        self.done.append(Reduction(operator, f"P{point}", self.graph.points[[[point, point]]]))
