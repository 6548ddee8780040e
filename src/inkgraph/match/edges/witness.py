"""What the edges of a symbol's grey ink say of its class, and where they say it."""

from typing import NamedTuple

import numpy as np

from inkgraph.graph.patches import SIDE, Patches
from inkgraph.lanes import WIDTH, new_table
from inkgraph.match.edges import local
from inkgraph.match.edges.maps import DIRECTIONS, GRID, SIZE, edge_maps
from inkgraph.match.edges.products import products
from inkgraph.match.edges.whitening import scatter_of, whitening

MOST_COSINES = 1 << 22  # held at once
_UPRIGHT = np.eye(2)[None]
_CELLS = (np.indices((GRID, GRID))[::-1].reshape(2, -1).T - (GRID - 1) / 2) * SIDE / GRID


class Testimony(NamedTuple):
    """What the edges say of each query."""

    votes: np.ndarray  # (queries, classes): about 1 for its class and 0 for the others
    nearness: np.ndarray  # the cosine with the nearest example: 1 for a copy, about 0 for junk
    nearest: np.ndarray  # that example


class EdgeWitness:
    """Compares whitened edge maps. Time and memory are linear in the examples.

    Besides upright, the examples of class c are compared with a query in each of the
    (p, 2, 2) `poses` for which `allowed[c, p]`.
    """

    def __init__(
        self,
        examples: Patches,
        classes: np.ndarray,
        poses: np.ndarray = _UPRIGHT[:0],
        allowed: np.ndarray | None = None,
    ) -> None:
        self.classes, self.poses = classes, np.concatenate([_UPRIGHT, poses])
        maps = edge_maps(examples.pixels)
        # An even map counts as one more example, so that a lone example has a direction.
        self.mean = (maps.sum(axis=0) + SIZE**-0.5) / (len(maps) + 1)
        self.whitening = whitening(scatter_of(examples.pixels, maps, classes)).T.copy()
        self.seen = new_table(len(maps), -(-SIZE // WIDTH) * WIDTH)
        self.seen[:, :SIZE], self.seen[:, SIZE:] = self._whitened(maps)[0], 0
        allowed = np.ones((classes.max() + 1, len(poses)), bool) if allowed is None else allowed
        self.turning = np.flatnonzero(allowed[classes].any(axis=1))
        self.forbidden = np.where(allowed[classes[self.turning]].T, 0, -4).astype(np.float32)

    def testify(self, queries: Patches, barred: np.ndarray | None = None) -> Testimony:
        """Query i may not be compared with the example `barred[i]`."""
        count = len(queries.pixels)
        votes = np.zeros((count, self.classes.max() + 1), np.float32)
        said = Testimony(votes, np.empty(count, np.float32), np.empty(count, int))
        size = max(1, MOST_COSINES // (len(self.poses) * (len(self.seen) + SIDE**2)))
        for first in range(0, count, size):
            rows = np.arange(first, min(first + size, count))
            cosines = self._cosines(queries.take(rows))[0]
            if barred is not None:
                cosines[rows - first, barred[rows]] = -np.inf
            near = local.nearest(
                cosines, min(local.NEIGHBOURS, len(self.seen) - (barred is not None))
            )
            cosines = np.take_along_axis(cosines, near, axis=1)
            weights = local.solve(self.seen, near, local.affinity(cosines))
            cells = rows[:, None] * votes.shape[1] + self.classes[near]
            np.add.at(votes.reshape(-1), cells.ravel(), weights.ravel())
            said.nearness[rows], said.nearest[rows] = cosines[:, 0], near[:, 0]
        return said

    def evidence(self, query: Patches, favoured: int, other: int) -> np.ndarray:
        """(spots, 3): x and y in one query's ink, and how much each spot favours one class.

        The amounts add up to the gap between the two classes' votes.
        """
        cosines, turned = self._cosines(query)
        near = local.nearest(cosines, min(local.NEIGHBOURS, len(self.seen)))
        pose = np.zeros(len(self.seen), int)
        if len(self.turning):
            pose[self.turning] = (turned[0].argmax(axis=0) + 1) * (
                turned[0].max(axis=0) == cosines[0, self.turning]
            )
        sides = 1.0 * (self.classes[near] == favoured) - (self.classes[near] == other)
        pulls, cosines = local.solve(self.seen, near, sides)[0], cosines[0, near[0]].astype(float)
        # The kernel is its value at 0, which all spots share, plus a slope times the cosine.
        slopes = (local.affinity(cosines) - local.affinity(0.0)) / np.where(cosines, cosines, 1)
        used, column = np.unique(pose[near[0]], return_inverse=True)
        maps = edge_maps(query.posed(self.poses[used]))
        towards = (np.eye(len(used))[column].T * pulls * slopes) @ self.seen[near[0], :SIZE]
        amounts = (maps - self.mean) * (towards @ self.whitening) / self._whitened(maps)[1]
        amounts = amounts.reshape(-1, GRID, DIRECTIONS, GRID).sum(axis=2).ravel()
        amounts += local.affinity(0.0) * pulls.sum() / len(amounts)
        places = _CELLS @ query.steps(self.poses[used])[0] + query.moments[0, :2]
        return np.column_stack([places.reshape(-1, 2), amounts])

    def _cosines(self, queries: Patches) -> tuple[np.ndarray, np.ndarray]:
        """With each example in its best pose, and with each turning example in each other pose."""
        cosines = products(self._whitened(edge_maps(queries.pixels))[0], self.seen)
        if not len(self.turning):
            return cosines, cosines[:0]
        posed = self._whitened(edge_maps(queries.posed(self.poses[1:])))[0]
        turned = products(posed, self.seen[self.turning]).reshape(-1, *self.forbidden.shape)
        turned += self.forbidden
        cosines[:, self.turning] = np.maximum(cosines[:, self.turning], turned.max(axis=1))
        return cosines, turned

    def _whitened(self, maps: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Unit rows, and the lengths that they had."""
        rows = products(maps - self.mean, self.whitening)
        lengths = np.sqrt(np.square(rows).sum(axis=1))[:, None] + 1e-9
        return rows / lengths, lengths
