"""A closer look at a proposal: where its box should be, and how its edges vote."""

from typing import NamedTuple

import numpy as np

from inkgraph.finding.boxes import best_apart, moved, overlaps, turned, turned_moves
from inkgraph.finding.cells import Grid
from inkgraph.finding.evidence import SAME, WITHIN
from inkgraph.finding.hands import redrawn, variants
from inkgraph.finding.lessons import Places, background, compact, jitters
from inkgraph.finding.scan import Proposals
from inkgraph.finding.sheet import Sheet
from inkgraph.finding.turns import BARRED, FREE, free_turns

GRID = Grid(8, 4)
_AXES, _SHRINK = 192, 0.15
_LANDMARKS = 400, 100, 100, 400  # among the copies, their misses, other ink and the proposals
_COPIES, _BARE, _BACKGROUND = (
    90,
    5,
    2000,
)  # of each example, and of each variant of it; of other ink
_SPREADS = 0.7, 1.5, 6  # copies are boxed well, loosely or badly, by turns
_WIDTH = 1.3  # of the kernel, in variances
_RIDGE, _STIFF = 0.06, 0.1  # of the votes, and of the steps
_MISSED, _HIT = 0.45, 0.8  # overlaps with an example that earn no vote, and a whole one
_STEPS, _LONGEST_STEP = 2, 0.3
_SUSPECT = 0.25  # a proposal with this vote may be a symbol that no one boxed
_AGAINST = 0.15  # how much the other proposals count, as ink that is no symbol
_DOUBTED, _ENOUGH = 0.06, 5  # other ink's first weight for each example a class has, up to 5
_REJECTED, _BELOW = 18, 0.3  # copies of a rejected box, and how far below no vote they are sent
_MOST_REJECTED = 1500  # copies in all, which keeps the solving quick


class Voter(NamedTuple):
    mean: np.ndarray
    axes: np.ndarray
    landmarks: np.ndarray
    weights: np.ndarray  # (landmarks, classes)
    steps: np.ndarray  # (classes, axes + 1, 4): from a box's edges to the move that mends it

    @classmethod
    def of(
        cls,
        examples: Places,
        bare: Places,
        rules: np.ndarray,
        explored: list[tuple[Sheet, Proposals]],
        rng: np.random.Generator,
    ) -> "Voter":
        """Kernel ridge on copies of the examples, against what else their drawings propose."""
        copies = examples.repeated(_COPIES).then(variants(bare, examples, rng).repeated(_BARE))
        moves = jitters(len(copies.on), 0.04, 0.06, rng) * np.resize(_SPREADS, (len(copies.on), 1))
        off, turns = copies.moved(moves), free_turns(rules, copies.classes, rng)
        rows = GRID.rows(redrawn(turned(off.patches(GRID), turns), GRID, rng))
        ground = background(examples, _BACKGROUND, rng)
        others = GRID.rows(ground.patches(GRID))
        mean, axes = _main_axes(np.r_[others, rows[:: len(_SPREADS)]])
        points, others = (rows - mean) @ axes, (others - mean) @ axes

        overlap = overlaps(off.boxes, copies.boxes)
        back = turned_moves(np.c_[-moves[:, :2] * np.exp(-moves[:, 2:]), -moves[:, 2:]], turns)
        near = [(copies.classes == k) & (overlap > _MISSED) for k in range(len(rules))]
        steps = np.array([_regression(points[rows], back[rows]) for rows in near])
        voter = cls(mean, axes, points[:0], points[:0], steps)

        settled = [voter.settle(sheet, found) for sheet, found in explored]
        proposed = np.concatenate([points for _, points in settled])
        pools = zip((points[::3], points[2::3], others, proposed), _LANDMARKS, strict=True)
        landmarks = compact(np.concatenate([rng.permutation(pool)[:n] for pool, n in pools]))
        wanted = np.eye(len(rules), dtype=np.float32)[copies.classes]
        wanted *= np.clip((overlap - _MISSED) / (_HIT - _MISSED), 0, 1)[:, None]
        known, around, unlabelled = (_likeness(p, landmarks) for p in (points, others, proposed))
        gram = known.T @ known + _RIDGE * _likeness(landmarks, landmarks)
        gram, sums = gram + 1e-3 * np.eye(len(landmarks)), known.T @ wanted

        # Ink with no box may be a symbol all the same, and then must not be learned as background.
        doubted = _DOUBTED * min(len(examples.on) / len(rules), _ENOUGH)
        first = np.linalg.solve(gram + doubted * (around.T @ around), sums).astype(np.float32)
        ends = np.cumsum([len(points) for _, points in settled])
        each = np.split((unlabelled @ first).max(axis=1), ends[:-1])
        clear, free = [], np.ones(len(others), bool)
        for i, ((found, _), votes) in enumerate(zip(settled, each, strict=True)):
            suspects = _suspects(found.boxes, votes)
            clear.append(_clear_of(found.boxes, suspects))
            free[ground.on == i] = _clear_of(ground.boxes[ground.on == i], suspects)
        around, unlabelled = around[free], unlabelled[np.concatenate(clear)]
        gram += around.T @ around + _AGAINST * (unlabelled.T @ unlabelled)
        weights = np.linalg.solve(gram, sums).astype(np.float32)
        return voter._replace(landmarks=landmarks, weights=weights)

    def against(self, rejected: Places, rules: np.ndarray) -> "Voter":
        """The voter that gives each of these no vote for its class, and is otherwise least changed.

        They become landmarks, and the votes at the old ones are held where they are.
        """
        count = int(np.clip(_MOST_REJECTED // len(rejected.on), 1, _REJECTED))
        moves = jitters(count, 0.04, 0.08, np.random.default_rng(0))
        moves *= np.linspace(0, 2, count)[:, None]
        copies = rejected.repeated(count).moved(np.tile(moves, (len(rejected.on), 1)))
        rows, turns = np.nonzero(rules[copies.classes] != BARRED)
        points = self._points(turned(copies.patches(GRID)[rows], turns, back=True))
        wrong = self.votes(points) * np.eye(len(rules))[copies.classes[rows]]
        voted = np.flatnonzero(wrong.max(axis=1) > _SUSPECT / 2)
        spare = (turns > 0) & (rules[copies.classes[rows], turns] == FREE)  # only for its likes
        voted = voted[np.lexsort((rows[voted] % count, spare[voted]))][:_MOST_REJECTED]
        wrong += _BELOW * (wrong > 0)
        landmarks = np.r_[self.landmarks, points[voted]]
        gram = _likeness(landmarks, landmarks)
        gram += np.diag(np.where(np.arange(len(gram)) < len(self.landmarks), _RIDGE, _RIDGE / 5))
        change = np.linalg.solve(gram, np.r_[0 * self.weights, wrong[voted]])
        weights = np.r_[self.weights, 0 * wrong[voted]] - change
        return self._replace(landmarks=landmarks, weights=weights.astype(np.float32))

    def settle(self, sheet: Sheet, found: Proposals) -> tuple[Proposals, np.ndarray]:
        """The proposals with their boxes mended, and the edges in those as points."""
        for _ in range(_STEPS):
            points, moves = self._points(_upright(sheet, found)), np.empty((len(found.boxes), 4))
            for k, step in enumerate(self.steps):
                moves[found.classes == k] = points[found.classes == k] @ step[:-1] + step[-1]
            moves = turned_moves(moves.clip(-_LONGEST_STEP, _LONGEST_STEP), found.turns)
            found = found._replace(boxes=moved(found.boxes, moves))
        return found, self._points(_upright(sheet, found))

    def votes(self, points: np.ndarray) -> np.ndarray:
        """(points, classes): about 1 for a box like the examples, and 0 for other ink."""
        return _likeness(points, self.landmarks) @ self.weights

    def votes_at(self, sheet: Sheet, found: Proposals) -> np.ndarray:
        """The vote for each box's own class, where it stands."""
        votes = self.votes(self._points(_upright(sheet, found)))
        return votes[np.arange(len(votes)), found.classes]

    def _points(self, patches: np.ndarray) -> np.ndarray:
        return (GRID.rows(patches) - self.mean) @ self.axes


def _upright(sheet: Sheet, found: Proposals) -> np.ndarray:
    return turned(GRID.patches(sheet, found.boxes), found.turns, back=True)


def _suspects(boxes: np.ndarray, votes: np.ndarray) -> np.ndarray:
    boxes, votes = boxes[votes > _SUSPECT], votes[votes > _SUSPECT]
    return boxes[best_apart(boxes, votes, SAME, WITHIN)]


def _clear_of(boxes: np.ndarray, others: np.ndarray) -> np.ndarray:
    return overlaps(boxes[:, None], others).max(axis=1, initial=0) < _MISSED


def _main_axes(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Half whitened, and scaled to the kernel's width."""
    mean = rows.mean(axis=0)
    variances, axes = np.linalg.eigh((rows - mean).T @ (rows - mean) / len(rows))
    gains = (variances[-_AXES:] + _SHRINK * variances.mean() + 1e-9) ** -0.25
    gains /= np.sqrt(_WIDTH * (variances[-_AXES:] * gains**2).sum() + 1e-9)
    return mean, compact(axes[:, -_AXES:] * gains)


def _regression(points: np.ndarray, moves: np.ndarray) -> np.ndarray:
    points = np.c_[points, np.ones(len(points))]
    ridge = _STIFF * len(points) / _AXES * np.eye(points.shape[1])
    return np.linalg.solve(points.T @ points + ridge, points.T @ moves).astype(np.float32)


def _likeness(points: np.ndarray, landmarks: np.ndarray) -> np.ndarray:
    near = points @ (2 * landmarks.T)
    near -= np.square(points).sum(axis=1, keepdims=True)
    near -= np.square(landmarks).sum(axis=1)
    return np.exp(near, out=near)
