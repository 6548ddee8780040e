"""Confirming a proposal: the concept that fits its ink best, and which ink that accounts for."""

from typing import NamedTuple

import numpy as np

from inkgraph.finding.boxes import MATRICES, sizes_of, turn_of
from inkgraph.finding.fit import MISSING, NEW_X, NEW_Y, Fits
from inkgraph.finding.reduce import Reduced, within_box
from inkgraph.finding.strokes import HALF, TANGENT_X, TANGENT_Y, segments, turned_pieces
from inkgraph.finding.turns import FREE

_TIE = 0.01  # decides between the poses of a symmetric symbol, in favour of the plainest
_LONE = 0.15  # stands for the cost of a classmate in a class of one
_CLAIM = 0.06  # box sizes
_STEADY = 0.02  # holds a box where its ink says little
_BACK, _THEN = turn_of(MATRICES.swapaxes(1, 2)), turn_of(MATRICES[:, None] @ MATRICES)


class Account(NamedTuple):
    """Three arrays of (n, 2, 2): the ends of short straight pieces, in the drawing's pixels."""

    symbol: np.ndarray  # the ink that the concept fits
    missing: np.ndarray  # the parts of the concept that no ink fits
    ignored: np.ndarray  # other ink in the box, which costs nothing


class Match(NamedTuple):
    cost: float
    example: int
    pose: int  # the turn from the first example of the class
    frame: np.ndarray  # (3, 2): from a piece's x, y and 1 to the drawing's pixels
    shape: np.ndarray  # the concept's pieces, bent onto the ink
    bends: np.ndarray  # how far each of those moved
    missing: np.ndarray  # of each, from 0 to 1
    ink: np.ndarray

    def account(self) -> Account:
        ink, present = within_box(self.ink), self.missing < 0.9
        away = np.linalg.norm(ink[:, None, :2] - self.shape[present, :2], axis=2)
        claimed = (away < _CLAIM + self.shape[present, HALF]).any(axis=1)
        parts = ink[claimed], self.shape[~present], ink[~claimed]
        return Account(*(self.placed(segments(part)) for part in parts))

    def placed(self, points: np.ndarray) -> np.ndarray:
        return points @ self.frame[:2] + self.frame[2]

    def move(self) -> np.ndarray:
        """The move of the box that would spare the concept most of its bending.

        A piece tells only of moves across itself, since it can slide along the ink.
        """
        x, y = (self.shape[:, :2] - self.bends).T
        across, down = -self.shape[:, TANGENT_Y], self.shape[:, TANGENT_X]
        effects = np.array([across, down, across * x, down * y])
        weighted = effects * self.shape[:, HALF] * (1 - self.missing)
        wanted = weighted @ (across * self.bends[:, 0] + down * self.bends[:, 1])
        return np.linalg.solve(weighted @ effects.T + _STEADY * np.eye(4), wanted)


class Concept:
    """The reduced examples of one class, in each turn that is free."""

    def __init__(self, reduced: Reduced, examples: np.ndarray, rule: np.ndarray) -> None:
        turns = np.flatnonzero(rule == FREE)
        self._owners = examples.repeat(len(turns))
        self._shapes = [
            turned_pieces(reduced.concept(i), t) for i in examples for t in turns.tolist()
        ]
        self._fits = Fits.of(self._shapes, [reduced.weights_of(i) for i in self._owners])
        costs = np.array([self._fits.onto(reduced.example(i))[0] for i in examples])
        to_first = turns[(costs[0].reshape(-1, len(turns)) + _ties(turns)).argmin(axis=1)]
        self._poses = turn_of(MATRICES[turns] @ MATRICES[to_first, None].swapaxes(2, 3)).ravel()
        others = np.where(self._owners == examples[:, None], np.inf, costs).min(axis=1)
        self.usual = float(others.mean()) if len(examples) > 1 else _LONE

    def match(self, ink: np.ndarray, box: np.ndarray, turn: int) -> Match:
        """The best fit on these pieces, of the concept in any free turn and then in `turn`."""
        costs, fits = self._fits.onto(turned_pieces(ink, _BACK[turn]))
        poses = _THEN[turn, self._poses]
        best = int(np.argmin(costs + _ties(poses)))
        plain, columns = turned_pieces(self._shapes[best], turn), fits.columns(best)
        shape = plain.copy()
        shape[:, :2] = columns[[NEW_X, NEW_Y]].T @ MATRICES[turn].T
        frame = np.vstack([np.diag(sizes_of(box)), (box[:2] + box[2:]) / 2])
        example, bends = int(self._owners[best]), (shape - plain)[:, :2]
        return Match(
            costs[best], example, int(poses[best]), frame, shape, bends, columns[MISSING], ink
        )


def _ties(turns: np.ndarray) -> np.ndarray:
    return _TIE * np.array([0, 2, 2, 2, 5, 6, 6, 6])[turns]
