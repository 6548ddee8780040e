"""Confirming a proposal: the concept that fits its ink best, and which ink that accounts for."""

from typing import NamedTuple

import numpy as np

from inkgraph.finding.boxes import MATRICES, sizes_of, turn_of
from inkgraph.finding.fit import MISSING, NEW_X, NEW_Y, Fits
from inkgraph.finding.reduce import Reduced, within_box
from inkgraph.finding.strokes import HALF, segments, turned_pieces
from inkgraph.finding.turns import FREE

_TIE = 0.01  # decides between the poses of a symmetric symbol, in favour of the plainest
_LONE = 0.15  # stands for the cost of a classmate in a class of one
_CLAIM = 0.06  # box sizes


class Account(NamedTuple):
    """Three arrays of (n, 2, 2): the ends of short straight pieces, in the drawing's pixels."""

    symbol: np.ndarray  # the ink that the concept fits
    missing: np.ndarray  # the parts of the concept that no ink fits
    ignored: np.ndarray  # other ink in the box, which costs nothing


class Match(NamedTuple):
    cost: float
    example: int
    pose: int  # the turn from the first example of the class
    shape: np.ndarray  # the concept's pieces, bent onto the ink
    missing: np.ndarray  # of each of those, from 0 to 1
    ink: np.ndarray

    def account(self, box: np.ndarray) -> Account:
        ink, present = within_box(self.ink), self.missing < 0.9
        away = np.linalg.norm(ink[:, None, :2] - self.shape[present, :2], axis=2)
        claimed = (away < _CLAIM + self.shape[present, HALF]).any(axis=1)
        parts = ink[claimed], self.shape[~present], ink[~claimed]
        return Account(*((segments(part) + 0.5) * sizes_of(box) + box[:2] for part in parts))


class Concept:
    """The reduced examples of one class, in each turn that is free."""

    def __init__(self, reduced: Reduced, examples: np.ndarray, rule: np.ndarray) -> None:
        turns = np.flatnonzero(rule == FREE)
        self._owners = examples.repeat(len(turns))
        self._shapes = [
            turned_pieces(reduced.concept(i), t) for i in examples for t in turns.tolist()
        ]
        self._fits = Fits.of(self._shapes, [reduced.weights_of(i) for i in self._owners])
        costs = np.array(
            [self._fits.onto(reduced.pieces[reduced.owners == i])[0] for i in examples]
        )
        to_first = turns[(costs[0].reshape(-1, len(turns)) + _ties(turns)).argmin(axis=1)]
        self._poses = turn_of(MATRICES[turns] @ MATRICES[to_first, None].swapaxes(2, 3)).ravel()
        others = np.where(self._owners == examples[:, None], np.inf, costs).min(axis=1)
        self.usual = float(others.mean()) if len(examples) > 1 else _LONE

    def match(self, ink: np.ndarray, turn: int) -> Match:
        """The best fit on these pieces, of the concept in any free turn and then in `turn`."""
        costs, fits = self._fits.onto(turned_pieces(ink, int(turn_of(MATRICES[turn].T))))
        poses = turn_of(MATRICES[turn] @ MATRICES[self._poses])
        best = int(np.argmin(costs + _ties(poses)))
        shape, columns = self._shapes[best].copy(), fits.columns(best)
        shape[:, :2] = columns[[NEW_X, NEW_Y]].T
        shape, pose = turned_pieces(shape, turn), int(poses[best])
        return Match(costs[best], int(self._owners[best]), pose, shape, columns[MISSING], ink)


def _ties(turns: np.ndarray) -> np.ndarray:
    return _TIE * np.array([0, 2, 2, 2, 5, 6, 6, 6])[turns]
