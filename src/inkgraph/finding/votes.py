"""A closer look at a proposal: where its box should be, and how its edges vote."""

from typing import NamedTuple

import numpy as np

from inkgraph.finding.boxes import best_apart, moved, overlaps, turned, turned_moves
from inkgraph.finding.cells import Grid
from inkgraph.finding.lessons import Places, background, compact, jitters
from inkgraph.finding.scan import Proposals
from inkgraph.finding.sheet import Sheet
from inkgraph.finding.turns import BARRED, free_turns
from inkgraph.ink.distort import warp_by, wobbles

GRID = Grid(8, 4)
_AXES, _SHRINK = 192, 0.15
_LANDMARKS = 400, 100, 100, 400  # among the copies, their misses, other ink and the proposals
_COPIES, _BARE, _BACKGROUND = 90, 30, 2000  # of each example, and of it reduced; of other ink
_SPREADS = 0.7, 1.5, 6  # copies are boxed well, loosely or badly, by turns
_HANDS, _WOBBLE, _BULGE = 256, 0.3, 0.12
_WIDTH = 1.3  # of the kernel, in variances
_RIDGE, _STIFF = 0.06, 0.1  # of the votes, and of the steps
_MISSED, _HIT = 0.45, 0.8  # overlaps with an example that earn no vote, and a whole one
_STEPS, _LONGEST_STEP = 2, 0.3
_SUSPECT = 0.25  # a proposal with this vote may be a symbol that no one boxed
_AGAINST = 0.15  # how much the other proposals count, as ink that is no symbol
_REJECTED = 6  # copies of a rejected box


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
        copies = examples.repeated(_COPIES).then(bare.repeated(_BARE))
        moves = jitters(len(copies.on), 0.04, 0.06, rng) * np.resize(_SPREADS, (len(copies.on), 1))
        off, turns = copies.moved(moves), free_turns(rules, copies.classes, rng)
        rows = GRID.rows(warp_by(turned(off.patches(GRID), turns), _hands(rng)))
        others = GRID.rows(background(examples, _BACKGROUND, rng).patches(GRID))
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
        known, unlabelled = (
            _likeness(np.r_[points, others], landmarks),
            _likeness(proposed, landmarks),
        )
        gram = (
            known.T @ known
            + _RIDGE * _likeness(landmarks, landmarks)
            + 1e-3 * np.eye(len(landmarks))
        )
        sums = known[: len(points)].T @ wanted

        votes = (unlabelled @ np.linalg.solve(gram, sums).astype(np.float32)).max(axis=1)
        each = np.split(votes, np.cumsum([len(points) for _, points in settled]))
        clear = np.concatenate(
            [_unsuspected(f.boxes, v) for (f, _), v in zip(settled, each, strict=False)]
        )
        gram += _AGAINST * (unlabelled[clear].T @ unlabelled[clear])
        weights = np.linalg.solve(gram, sums).astype(np.float32)
        return voter._replace(landmarks=landmarks, weights=weights)

    def against(self, rejected: Places, rules: np.ndarray) -> "Voter":
        """The voter that gives each of these no vote for its class, and is otherwise least changed.

        They become landmarks, and the votes at the old ones are held where they are.
        """
        moves = jitters(_REJECTED, 0.02, 0.03, np.random.default_rng(0))
        copies = rejected.repeated(_REJECTED).moved(np.tile(moves, (len(rejected.on), 1)))
        rows, turns = np.nonzero(rules[copies.classes] != BARRED)
        points = self._points(turned(copies.patches(GRID)[rows], turns, back=True))
        wrong = self.votes(points) * np.eye(len(rules))[copies.classes[rows]]
        voted = wrong.max(axis=1) > _SUSPECT / 2
        landmarks = np.r_[self.landmarks, points[voted]]
        gram = _likeness(landmarks, landmarks) + _RIDGE * np.eye(len(landmarks))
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

    def _points(self, patches: np.ndarray) -> np.ndarray:
        return (GRID.rows(patches) - self.mean) @ self.axes


def _upright(sheet: Sheet, found: Proposals) -> np.ndarray:
    return turned(GRID.patches(sheet, found.boxes), found.turns, back=True)


def _unsuspected(boxes: np.ndarray, votes: np.ndarray) -> np.ndarray:
    suspects = np.flatnonzero(votes > _SUSPECT)
    suspects = suspects[best_apart(boxes[suspects], votes[suspects], 0.3, 0.7)]
    return overlaps(boxes[:, None], boxes[suspects]).max(axis=1, initial=0) < 0.4


def _hands(rng: np.random.Generator) -> np.ndarray:
    """Warps for `warp_by`: wobbles, with the middle of each side drawn out or pressed together."""
    half = GRID.inner * GRID.cell / 2
    along = (np.arange(GRID.side) + 0.5 - GRID.side / 2) / half
    bulge = np.where(np.abs(along) < 1, np.sin(np.pi * along), 0) * half
    places = wobbles(_HANDS, (GRID.side, GRID.side), _WOBBLE).copy()
    places[:, 0] += rng.uniform(-_BULGE, _BULGE, (_HANDS, 1, 1)) * bulge[:, None]
    places[:, 1] += rng.uniform(-_BULGE, _BULGE, (_HANDS, 1, 1)) * bulge
    return places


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
