"""What the edges of a symbol's grey ink say of its class, and where they say it."""

from typing import NamedTuple

import numpy as np

from inkgraph.graph.patches import SIDE, Patches
from inkgraph.lanes import WIDTH, new_table
from inkgraph.match.edges import local
from inkgraph.match.edges.maps import DIRECTIONS, GRID, SIZE, edge_maps
from inkgraph.match.edges.products import products
from inkgraph.match.edges.whitening import scatter_of, whitening
from inkgraph.match.sample import even_sample

MOST_COSINES = 1 << 22  # held at once
TURNED = 1.6  # a turned copy counts as this many times as far, since one of many is near by luck
MOST_TURNED = 16_384  # copies of examples, though a class that turns always gets one in each pose
_CELLS = (np.indices((GRID, GRID))[::-1].reshape(2, -1).T - (GRID - 1) / 2) * SIDE / GRID


class Testimony(NamedTuple):
    """What the edges say of each query."""

    votes: np.ndarray  # (queries, classes): about 1 for its class and 0 for the others
    nearness: np.ndarray  # the cosine with the nearest example: 1 for a copy, about 0 for junk
    nearest: np.ndarray  # that example


class EdgeWitness:
    """Compares whitened edge maps. Time and memory are linear in the examples.

    The examples of class c count also in each of the (p, 2, 2) `poses` for which `allowed[c, p]`.
    """

    def __init__(
        self,
        examples: Patches,
        classes: np.ndarray,
        poses: np.ndarray | None = None,
        allowed: np.ndarray | None = None,
    ) -> None:
        maps, self.origins = edge_maps(examples.pixels), np.arange(len(classes))
        # The mean of one class or two is too like them to measure from, so an even map joins it.
        kinds = len(np.unique(classes))
        self.mean = (kinds * maps.mean(axis=0) + SIZE**-0.5) / (kinds + 1)
        self.whitening = whitening(scatter_of(examples.pixels, maps, classes)).T.copy()
        if poses is not None and allowed is not None and allowed.any():
            origins, turned = _turned(examples, classes, poses, allowed)
            maps, self.origins = np.vstack([maps, *turned]), np.r_[self.origins, origins]
        self.classes = classes[self.origins]
        self.seen = new_table(len(maps), -(-SIZE // WIDTH) * WIDTH)
        self.seen[:, :SIZE], self.seen[:, SIZE:] = self._whitened(maps)[0], 0

    def testify(self, queries: Patches, barred: np.ndarray | None = None) -> Testimony:
        """Query i may not be compared with the example `barred[i]`."""
        count, size = len(queries.pixels), max(WIDTH, MOST_COSINES // len(self.seen))
        votes = np.zeros((count, self.classes.max() + 1), np.float32)
        said = Testimony(votes, np.empty(count, np.float32), np.empty(count, int))
        for first in range(0, count, size):
            rows = np.arange(first, min(first + size, count))
            cosines = self._cosines(self._whitened(edge_maps(queries.pixels[rows]))[0])
            if barred is not None:
                cosines[barred[rows, None] == self.origins] = -np.inf
            near = self._nearest(cosines, barred is not None)
            cosines = np.take_along_axis(cosines, near, axis=1)
            weights = local.solve(self.seen, near, local.affinity(cosines))
            cells = rows[:, None] * votes.shape[1] + self.classes[near]
            np.add.at(votes.reshape(-1), cells.ravel(), weights.ravel())
            said.nearness[rows], said.nearest[rows] = cosines[:, 0], self.origins[near[:, 0]]
        return said

    def neighbours(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        """Each example's nearest others, and its cosines with them."""
        each, found = np.arange(len(self.seen)), []
        for rows in np.array_split(each, -(-(len(each) ** 2) // MOST_COSINES)):
            cosines = products(self.seen[rows], self.seen)
            cosines[np.arange(len(rows)), rows] = -np.inf
            near = local.nearest(cosines, each, min(count, len(each) - 1))
            found.append((near, np.take_along_axis(cosines, near, axis=1)))
        return np.vstack([near for near, _ in found]), np.vstack([values for _, values in found])

    def evidence(self, query: Patches, favoured: int, other: int, barred: int = -1) -> np.ndarray:
        """(spots, 3): x and y in one query's ink, and how much each spot favours one class.

        The amounts add up to the gap between the two classes' votes.
        """
        maps = edge_maps(query.pixels)
        whitened, length = self._whitened(maps)
        cosines = self._cosines(whitened)
        cosines[0, self.origins == barred] = -np.inf
        near = self._nearest(cosines, barred >= 0)
        sides = 1.0 * (self.classes[near] == favoured) - (self.classes[near] == other)
        pulls, cosines = local.solve(self.seen, near, sides)[0], cosines[0, near[0]].astype(float)
        # The kernel is its value at 0, which all spots share, plus a slope times the cosine.
        seen = self.seen[near[0], :SIZE]
        slopes = (local.affinity(cosines) - local.affinity(0.0)) / (seen @ whitened[0] + 1e-12)
        towards = (pulls * slopes).astype(np.float32) @ seen @ self.whitening
        amounts = (
            ((maps - self.mean) * towards / length).reshape(GRID, DIRECTIONS, GRID).sum(axis=1)
        )
        amounts += local.affinity(0.0) * pulls.sum() / amounts.size
        return np.column_stack([query.in_ink(0, _CELLS), amounts.ravel()])

    def _cosines(self, whitened: np.ndarray) -> np.ndarray:
        cosines = products(whitened, self.seen)
        copies = cosines[:, self.origins.max() + 1 :]
        copies[:] = np.maximum(1 - TURNED * (1 - copies), np.minimum(copies, 0))
        return cosines

    def _nearest(self, cosines: np.ndarray, barred: int = 0) -> np.ndarray:
        count = min(local.NEIGHBOURS, self.origins.max() + 1 - barred)
        return local.nearest(cosines, self.origins, count)

    def _whitened(self, maps: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Unit rows, and the lengths that they had."""
        rows = products(maps - self.mean, self.whitening)
        lengths = np.sqrt(np.square(rows).sum(axis=1))[:, None] + 1e-9
        return rows / lengths, lengths


def _turned(
    examples: Patches, classes: np.ndarray, poses: np.ndarray, allowed: np.ndarray
) -> tuple[np.ndarray, list[np.ndarray]]:
    """Some examples of each class in its poses: whose copies they are, and their maps."""
    chosen = even_sample(classes, max(1, MOST_TURNED // allowed.sum()))
    rows = [chosen[allowed[classes[chosen], pose]] for pose in range(len(poses))]
    maps = [edge_maps(examples.take(r).posed(pose)) for r, pose in zip(rows, poses, strict=True)]
    return np.concatenate(rows), maps
