"""Reduction: of each example, only the Lines that its classmates also have."""

from typing import NamedTuple

import cv2
import numpy as np

from inkgraph.finding.boxes import grown, sizes_of
from inkgraph.finding.fit import MISSING, Fits
from inkgraph.finding.lessons import Places
from inkgraph.finding.sheet import Sheet
from inkgraph.finding.strokes import HALF, LINE, pieces_in, segments, turned_pieces
from inkgraph.finding.turns import FREE

_MOST_MISSING = 0.52  # of a Line, on average over the classmates
_LEAST_KEPT = 0.4  # of an example's ink: its core
_MORE_MISSING = 0.35  # than the core is. Writing fits other writing about so well, by chance
_RIVALS, _COMMON = 5, 0.1  # the likest examples of other classes; the weight of what they all have
_RIM = 0.53  # box sizes from its middle
_SIDE, _FRAME = 112, 1.5  # of the sheet of a reduced example: its pixels, and its box sizes
_REACH = 0.06  # box sizes round a Line that go with it


class Reduced(NamedTuple):
    """The pieces of all examples, in order."""

    pieces: np.ndarray
    owners: np.ndarray
    kept: np.ndarray
    weights: np.ndarray  # more for a piece that tells its class from the likest other

    @classmethod
    def of(cls, examples: Places, rules: np.ndarray) -> "Reduced":
        seen = [
            pieces_in(examples.sheets[on], box[None])[0]
            for on, box in zip(examples.on, examples.boxes, strict=True)
        ]
        own = list(map(within_box, seen))
        kept = []
        for i, class_ in enumerate(examples.classes):
            mates = [seen[j] for j in np.flatnonzero(examples.classes == class_) if j != i]
            kept.append(_shared(own[i], mates, np.flatnonzero(rules[class_] == FREE)))
        owners = np.arange(len(own)).repeat(list(map(len, own)))
        weights = [np.ones(len(pieces)) for pieces in own]
        for i, class_ in enumerate(examples.classes):
            rivals = [seen[j] for j in np.flatnonzero(examples.classes != class_)]
            if rivals and kept[i].any():
                weights[i][kept[i]] = _telling(own[i][kept[i]], rivals)
        return cls(np.concatenate(own), owners, np.concatenate(kept), np.concatenate(weights))

    def weights_of(self, example: int) -> np.ndarray:
        return self.weights[(self.owners == example) & self.kept]

    def example(self, example: int) -> np.ndarray:
        return self.pieces[self.owners == example]

    def concept(self, example: int) -> np.ndarray:
        return self.pieces[(self.owners == example) & self.kept]

    def bare(self, examples: Places, trusted: np.ndarray) -> Places:
        """Each example alone on a sheet: if its class is `trusted`, only the ink of its concept."""
        sheets = []
        for i, (on, box) in enumerate(zip(examples.on, examples.boxes, strict=True)):
            sheet = examples.sheets[on]
            mask = np.full((_SIDE, _SIDE), 0 if trusted[examples.classes[i]] else 255, np.uint8)
            ends = np.round((segments(self.concept(i)) / _FRAME + 0.5) * _SIDE).astype(np.int32)
            width = (2 * _REACH + sheet.pen / sizes_of(box).min()) * _SIDE / _FRAME
            cv2.polylines(mask, list(ends), False, 255, min(round(width), _SIDE))
            ink = sheet.patches(grown(box[None], _FRAME), _SIDE, _SIDE)[0] * mask
            sheets.append(Sheet(ink.astype(np.uint8)))
        boxes = np.tile(_SIDE * (0.5 + np.array([-0.5, -0.5, 0.5, 0.5]) / _FRAME), (len(sheets), 1))
        return Places(sheets, np.arange(len(sheets)), boxes, examples.classes)


def _telling(pieces: np.ndarray, rivals: list[np.ndarray]) -> np.ndarray:
    fits = Fits.of([pieces])
    likest = sorted(map(fits.onto, rivals), key=lambda fitted: fitted[0][0])[:_RIVALS]
    return _COMMON + np.mean([fitted.columns(0)[MISSING] for _, fitted in likest], axis=0)


def length_of(pieces: np.ndarray) -> float:
    """Of all the lines in the box."""
    return 2 * float(within_box(pieces)[:, HALF].sum())


def within_box(pieces: np.ndarray) -> np.ndarray:
    return pieces[np.abs(pieces[:, :2]).max(axis=1) < _RIM]


def _shared(pieces: np.ndarray, mates: list[np.ndarray], turns: np.ndarray) -> np.ndarray:
    """Which of the pieces stay. Each classmate is met in whichever of `turns` suits it."""
    if not (mates and len(pieces)):
        return np.ones(len(pieces), bool)
    fits, missing = Fits.of([turned_pieces(pieces, turn) for turn in turns]), []
    for mate in mates:
        costs, fitted = fits.onto(mate)
        missing.append(fitted.columns(int(costs.argmin()))[MISSING])
    lines, lengths = np.unique(pieces[:, LINE], return_inverse=True)[1], pieces[:, HALF] + 1e-3
    lacks = (np.bincount(lines, lengths * np.mean(missing, axis=0)) / np.bincount(lines, lengths))[
        lines
    ]
    order = np.argsort(lacks)
    enough = np.searchsorted(np.cumsum(lengths[order]), _LEAST_KEPT * lengths.sum())
    core = lacks[order[enough]]
    return lacks <= np.clip(_MOST_MISSING, core, core + _MORE_MISSING)
