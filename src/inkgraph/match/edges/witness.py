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
# (x, y) of each cell, in pixels from the middle of the patch
CELLS = (np.indices((GRID, GRID))[::-1].reshape(2, -1).T - (GRID - 1) / 2) * SIDE / GRID


class Testimony(NamedTuple):
    """What the edges say of each query."""

    votes: np.ndarray  # (queries, classes): about 1 for its class and 0 for the others
    nearness: np.ndarray  # the cosine with the nearest example: 1 for a copy, about 0 for junk
    near: np.ndarray  # (queries, k): the rows of `EdgeWitness.seen` that voted, the nearest first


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
        self.patches, self.origins = examples.pixels, np.arange(len(classes))
        maps = edge_maps(self.patches)
        # The mean of one class or two is too like them to measure from, so an even map joins it.
        kinds = len(np.unique(classes))
        self.mean = (kinds * maps.mean(axis=0) + SIZE**-0.5) / (kinds + 1)
        self.whitening = whitening(scatter_of(examples.pixels, maps, classes)).T.copy()
        if poses is not None and allowed is not None and allowed.any():
            origins, turned = _turned(examples, classes, poses, allowed)
            self.patches, self.origins = (
                np.vstack([self.patches, turned]),
                np.r_[self.origins, origins],
            )
            maps = np.vstack([maps, edge_maps(turned)])
        self.classes = classes[self.origins]
        self.seen = new_table(len(maps), -(-SIZE // WIDTH) * WIDTH)
        self.seen[:, :SIZE], self.seen[:, SIZE:] = self._whitened(maps)[0], 0

    def testify(self, queries: Patches, barred: np.ndarray | None = None) -> Testimony:
        """Query i may not be compared with the example `barred[i]`. Its last row may then be -1."""
        count, size = len(queries.pixels), max(WIDTH, MOST_COSINES // len(self.seen))
        votes = np.zeros((count, self.classes.max() + 1), np.float32)
        examples = self.origins.max() + 1
        voters = min(local.NEIGHBOURS, examples - (barred is not None))
        spare = np.full((count, min(local.NEIGHBOURS, examples)), -1)
        said = Testimony(votes, np.empty(count, np.float32), spare)
        for first in range(0, count, size):
            rows = np.arange(first, min(first + size, count))
            whitened = self._whitened(edge_maps(queries.pixels[rows]))[0]
            cosines = products(whitened, self.seen)
            if len(self.seen) > examples:
                cosines[:, examples:] = _as_turned(cosines[:, examples:])
            if barred is not None:
                cosines[barred[rows, None] == self.origins] = -np.inf
            near = local.nearest(cosines, self.origins, voters)
            cosines = cosines[rows[:, None] - first, near]
            weights = local.solve(self.seen, near, local.affinity(cosines))
            cells = rows[:, None] * votes.shape[1] + self.classes[near]
            np.add.at(votes.reshape(-1), cells.ravel(), weights.ravel())
            said.nearness[rows], said.near[rows, :voters] = cosines[:, 0], near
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

    def evidence(
        self, patch: np.ndarray, near: np.ndarray, favoured: int, other: int
    ) -> np.ndarray:
        """How much each of the `CELLS` of a patch favours one class, if the rows `near` voted.

        The amounts add up to the gap between the two classes' votes.
        """
        maps, near = edge_maps(patch[None]), near[near >= 0]
        whitened, length = self._whitened(maps)
        sides = 1.0 * (self.classes[near] == favoured) - (self.classes[near] == other)
        pulls, seen = local.solve(self.seen, near[None], sides[None])[0], self.seen[near, :SIZE]
        plain = (seen @ whitened[0]).astype(float)
        cosines = np.where(self.origins[near] == near, plain, _as_turned(plain))
        # The kernel is its value at 0, which all cells share, plus a slope times the cosine.
        slopes = (local.affinity(cosines) - local.affinity(0.0)) / (plain + 1e-12)
        towards = (pulls * slopes).astype(np.float32) @ seen @ self.whitening
        amounts = ((maps - self.mean) * towards / length).reshape(GRID, DIRECTIONS, GRID)
        return amounts.sum(axis=1).ravel() + local.affinity(0.0) * pulls.sum() / len(CELLS)

    def _whitened(self, maps: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Unit rows, and the lengths that they had."""
        rows = products(maps - self.mean, self.whitening)
        lengths = np.sqrt(np.square(rows).sum(axis=1))[:, None] + 1e-9
        return rows / lengths, lengths


def _as_turned(cosines: np.ndarray) -> np.ndarray:
    return np.maximum(1 - TURNED * (1 - cosines), np.minimum(cosines, 0))


def _turned(
    examples: Patches, classes: np.ndarray, poses: np.ndarray, allowed: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Some examples of each class in its poses: whose copies they are, and their patches."""
    chosen = even_sample(classes, max(1, MOST_TURNED // allowed.sum()))
    rows = [chosen[allowed[classes[chosen], pose]] for pose in range(len(poses))]
    copies = (examples.take(r).posed(pose) for r, pose in zip(rows, poses, strict=True))
    return np.concatenate(rows), np.vstack([copy.round().astype(np.uint8) for copy in copies])
