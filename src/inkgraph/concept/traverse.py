"""Pairing a concept's parts with an example's as the paper does, by walking both graphs in step.

This only finds partners. `reduce` then removes whatever has none.
"""

from dataclasses import replace
from itertools import islice, pairwise

import numpy as np

from inkgraph.concept.draft import NONE, Pairing
from inkgraph.concept.paths import Arms, Path, follow, positions, simple_paths, to_arms
from inkgraph.concept.reduce import NEAR
from inkgraph.graph import geometry as g
from inkgraph.graph.attributes import piece_ends
from inkgraph.graph.graph import Graph

# Lengths are in units of a typical symbol's radius.
CLUSTER = 1.0  # the widest cluster of start candidates
REACH, SIMILAR = 3.0, 0.5  # similarity falls to 0 over this distance; ends under 0.5 are removed
APART = 1.0  # paths further apart than this, on average, are not the same stroke
RELABEL = 0.6  # added to that distance for a path that ends at another kind of Point
MOST_PATHS = 200  # tried for one stroke: a tangle has exponentially many


def correspond_by_traversal(concept: Graph, example: Graph) -> Pairing:
    """Align the start Points, pair the endpoints, and walk out from each start along both."""
    walk = _Walk(concept, example)
    starts = [*start_points(concept, example), *walk.ends.items()]
    for first, partner in sorted(starts, key=lambda pair: pair[0] not in walk.ends):
        if first not in walk.reached:
            walk.spread(first, partner)
    return walk.pairing()


def start_points(concept: Graph, example: Graph) -> list[tuple[int, int]]:
    """Common origins, best first: the closest pair of each cluster that has Points of both graphs.

    Ends cluster only with ends and come first, then intersections, each from the top left down.
    """
    from scipy.cluster.hierarchy import fcluster, linkage

    points, ours = np.vstack([concept.points, example.points]), len(concept.points)
    degrees = np.concatenate([concept.degrees, example.degrees])
    ranks = np.where(degrees < 2, 0, np.where(degrees > 2, 1, 2))
    features = np.column_stack([points, 2 * CLUSTER * ranks])
    clusters = fcluster(linkage(features, "complete"), CLUSTER, "distance")
    gaps = _gaps(concept.points, example.points)
    closest: dict[int, tuple[int, int]] = {}
    together = np.argwhere(clusters[:ours, None] == clusters[ours:]).tolist()
    for a, b in sorted(together, key=lambda pair: gaps[pair[0], pair[1]]):
        closest.setdefault(clusters[a], (a, b))
    return sorted(closest.values(), key=lambda pair: (ranks[pair[0]], points[pair[0]] @ (1, 2)))


def endpoint_similarity(concept: Graph, example: Graph) -> np.ndarray:
    """(the concept's ends, the example's): 1 in the same place, falling evenly to 0 at `REACH`."""
    gaps = _gaps(concept.points[concept.degrees < 2], example.points[example.degrees < 2])
    return np.maximum(0, 1 - gaps / REACH)


def pair_endpoints(concept: Graph, example: Graph) -> dict[int, int]:
    """The best one-to-one pairs of ends. One that is left over or too unlike has no partner."""
    from scipy.optimize import linear_sum_assignment

    similarity = endpoint_similarity(concept, example)
    rows, columns = linear_sum_assignment(similarity, maximize=True)
    alike = similarity[rows, columns] >= SIMILAR
    ours, theirs = (np.flatnonzero(graph.degrees < 2) for graph in (concept, example))
    return dict(zip(ours[rows[alike]].tolist(), theirs[columns[alike]].tolist(), strict=True))


def pair_in_order(ours: list[complex], theirs: list[complex]) -> list[tuple[int, int]]:
    """The shorter row is the template: each of its Points gets one of the longer's, in order."""
    if len(ours) > len(theirs):
        return [(i, j) for j, i in pair_in_order(theirs, ours)]
    # best[s] is the cheapest pairing so far that skips at most s of the longer row's Points.
    best: list[tuple[float, list[tuple[int, int]]]] = [(0.0, [])] * (len(theirs) - len(ours) + 1)
    for i, point in enumerate(ours):
        for s, (cost, pairs) in enumerate(best):
            paired = cost + abs(point - theirs[i + s]), [*pairs, (i, i + s)]
            best[s] = min(paired, best[s - 1]) if s else paired
    return best[-1][1]


class _Walk:
    """The partners found so far, and where the example has each of the concept's parts."""

    def __init__(self, concept: Graph, example: Graph) -> None:
        self.concept, self.example = concept, example
        self.ends = pair_endpoints(concept, example)
        self.ours, self.theirs = _without_odd_ends(concept, self.ends), to_arms(example)
        self.anchors: dict[int, int] = {}  # two merging intersections share one of the example's
        self.reached: set[int] = set()
        self.walked: set[int] = set()
        self.points = np.full(len(concept.points), NONE)
        self.pieces = np.full(len(concept.pieces), NONE)
        self.places, self.ink = positions(concept.points), piece_ends(concept)

    def spread(self, first: int, partner: int) -> None:
        """Pair every path that can be reached from a pair of Points."""
        self._anchor(first, partner)
        if not self.concept.degrees[first]:
            self._pair_dot(first, partner)
        waiting = [first]
        for point in waiting:
            for arm in self.ours[point]:
                if arm.lines[0] in self.walked:
                    continue
                path = follow(self.ours, arm, self.anchors)
                self.walked.update(path.lines)
                self.reached.update(path.points[:-1])
                if match := self._best_match(path):
                    self._anchor(path.points[-1], match.points[-1])
                    self._pair_path(path, match)
                    waiting.append(path.points[-1])

    def pairing(self) -> Pairing:
        pieces, chords = self.concept.pieces.copy(), self.ink[:, 1] - self.ink[:, 0]
        tangents = _xy(chords / np.maximum(abs(chords), 1e-9))
        backwards = (tangents * pieces[:, [g.TANGENT_X, g.TANGENT_Y]]).sum(axis=1) < 0
        pieces[:, [g.TANGENT_X, g.TANGENT_Y]] = np.where(backwards[:, None], -tangents, tangents)
        pieces[:, [g.X, g.Y]], pieces[:, g.HALF] = _xy(self.ink.mean(axis=1)), abs(chords) / 2
        points, traits = _xy(self.places), self.example.traits
        seen = replace(self.concept, points=points, pieces=pieces, traits=traits)
        return Pairing(seen, self.points, self.pieces)

    def _anchor(self, point: int, partner: int) -> None:
        if point not in self.anchors and partner not in self.anchors.values():
            self.points[point] = partner
        self.anchors.setdefault(point, partner)
        self.reached.add(point)
        self.places[point] = complex(*self.example.points[partner])

    def _best_match(self, path: Path) -> Path | None:
        """The example's simple path that is most like `path`, from and to any partners it has."""
        first, last, length = self.anchors[path.points[0]], path.points[-1], path.length
        goal = self.anchors.get(last)
        paths = islice(simple_paths(self.theirs, first, 2 * length + NEAR), MOST_PATHS)
        candidates = [other for other in paths if self._arrives(other, goal)]
        if length <= NEAR and len(self.theirs[first]) > 3 and goal in (None, first):
            candidates.append(_standing_still(self.theirs[first][0]))  # two intersections are one
        if not candidates:
            return None
        gaps = abs(np.array([other.probes() for other in candidates]) - path.probes()).mean(axis=1)
        degree = min(len(self.ours[last]), 3)
        relabelled = [min(len(self.theirs[other.points[-1]]), 3) != degree for other in candidates]
        best = (gaps + RELABEL * np.array(relabelled)).argmin()
        return candidates[best] if gaps[best] <= APART else None

    def _arrives(self, path: Path, goal: int | None) -> bool:
        """Two intersections of the example that lie close together count as one."""
        if goal is None or goal == path.points[-1]:
            return True
        gap = abs(path.curve[-1] - complex(*self.example.points[goal]))
        return gap <= NEAR and self.example.degrees[[goal, path.points[-1]]].min() > 2

    def _pair_path(self, path: Path, match: Path) -> None:
        """Pair the Points along two paths, and spread the pieces evenly between those."""
        inner = ([p.curve[mark] for mark in p.marks[1:-1]] for p in (path, match))
        pairs = [(i + 1, j + 1) for i, j in pair_in_order(*inner)]
        for i, j in pairs:
            self.points[path.points[i]] = match.points[j]
        knots = [(path.marks[i], match.marks[j]) for i, j in [(0, 0), *pairs, (-1, -1)]]
        for (a, c), (b, d) in pairwise(knots):
            steps = (c + round(k * (d - c - 1) / max(b - a - 1, 1)) for k in range(b - a))
            self.pieces[list(path.pieces[a:b])] = [match.pieces[step] for step in steps]
        ours, theirs = np.transpose(knots)
        curve = match.at(np.interp(np.arange(len(path.curve)), ours, theirs))
        self.places[list(path.points)] = curve[list(path.marks)]
        self.ink[list(path.pieces)] = np.column_stack([curve[:-1], curve[1:]])

    def _pair_dot(self, dot: int, partner: int) -> None:
        piece, theirs = self.concept.owners == -1 - dot, self.example.pieces[:, [g.X, g.Y]]
        self.pieces[piece] = _gaps(self.example.points[[partner]], theirs).argmin()
        self.ink[piece] = self.places[dot]


def _without_odd_ends(graph: Graph, paired: dict[int, int]) -> Arms:
    """The arms that are left when each end with no partner goes, as far as the next Point."""
    arms = to_arms(graph)
    odd = {out[0].lines for point, out in enumerate(arms) if len(out) == 1 and point not in paired}
    return [[arm for arm in out if arm.lines not in odd] for out in arms]


def _standing_still(arm: Path) -> Path:
    """A path of no length at the arm's first Point."""
    return Path(arm.points[:1] * 2, (0, 1), (), arm.pieces[:1], arm.curve[:1] * 2)


def _gaps(ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    return abs(positions(ours)[:, None] - positions(theirs))


def _xy(places: np.ndarray) -> np.ndarray:
    return np.column_stack([places.real, places.imag]).astype(np.float32)
