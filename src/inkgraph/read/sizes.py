"""How wide and tall each class is and where it sits on the line, so that i is not a comma."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from inkgraph.concept.concept import Example
from inkgraph.ink.clean import to_inks
from inkgraph.ink.morphology import pen_width
from inkgraph.read.cutouts import FAINT

# Lengths are in the longer side of the typical symbol.
SLIGHT = 0.25  # added to every extent, since a few pixels say little about a thin one
USUAL = np.array([0.15, 0.12, 0.15])  # deviations of the log width, the log height and the place
UNKNOWN = 0.5  # and of what an example cannot show
UNPLACED = 0.3  # the least share of that which the place of a tall symbol has
THICKEST = 0.3  # a pen, since a dot is as wide as its own
UNSIZED_FROM = 192  # pixels: a photo this large has been reduced to fit
SAMPLE = 200  # symbols that a scale is judged by
TAILS = 3.0
_SHIFTS = np.linspace(-1.5, 1.5, 101)


class Candidates(NamedTuple):
    """Symbols by their width, height and place, with the (n, k) classes that they may be of."""

    measured: np.ndarray
    classes: np.ndarray
    behind: np.ndarray  # how much less likely each class is than the first, by shape


class Sizes:
    """Strokes and large photos fill their frames, so they show their proportions alone."""

    def __init__(self, examples: Sequence[Example], classes: np.ndarray) -> None:
        drawings = [example.drawing for example in examples]
        inks = to_inks(drawings)
        boxes, pens = map(
            np.array, zip(*map(_measured, map(inks.image, range(len(drawings)))), strict=True)
        )
        extents = boxes[:, 2:] - boxes[:, :2]
        longer, told = extents.max(axis=1), np.array([d.size or np.nan for d in drawings])
        unsized = [d.pixels is None or max(d.pixels.shape) >= UNSIZED_FROM for d in drawings]
        vague = np.isnan(told) & unsized
        units = longer / np.where(vague, 1, told)
        if (crops := np.isnan(told) & ~vague).any():
            units[crops] = np.median(longer[crops])
        # As on a line, lengths are between the middles of strokes, so that the pen does not count.
        pen = min(np.median(pens / units), THICKEST)
        extents, units = (extents / units[:, None] - pen).clip(0) / (1 - pen), units * (1 - pen)
        places = np.array([np.nan if d.drop is None else d.drop for d in drawings])
        if crops.any() and np.ptp(inks.shapes[crops, 0]) == 0:  # cut from lines at full height
            drops = ((boxes[:, 1] + boxes[:, 3]) / 2 / units)[crops]
            places[crops] = drops - np.median(drops)
        rows = np.c_[np.log(extents + SLIGHT), np.nan_to_num(places)]
        unsure = np.c_[vague, vague, np.isnan(places) * np.maximum(1 - extents[:, 1], UNPLACED)]
        counts = np.bincount(classes)[:, None]
        self.means, doubts = (
            np.stack([np.bincount(classes, c) for c in each.T], axis=1) / counts
            for each in (rows, unsure)
        )
        spread = np.square(rows - self.means[classes]).sum(axis=0) / max(len(rows) - len(counts), 1)
        self.variances = spread + USUAL**2 + (UNKNOWN * doubts) ** 2

    def breadths(self, column: bool) -> np.ndarray:
        """The log of each class's extent along the line over that across it."""
        return self.means[:, :2] @ ((-1, 1) if column else (1, -1))

    def costs(
        self, measured: np.ndarray, classes: np.ndarray, unit: float | np.ndarray
    ) -> np.ndarray:
        """(..., 3): the misfit in width, height and place of rows of those, in pixels."""
        measured = measured / unit
        seen = np.concatenate([np.log(measured[..., :2] + SLIGHT), measured[..., 2:]], axis=-1)
        return TAILS * np.log1p((seen - self.means[classes]) ** 2 / self.variances[classes] / TAILS)

    def unit(self, symbols: Candidates, guess: float, trust: float) -> float:
        """The unit under which symbols best suit their classes. `trust` favours `guess`."""
        measured, classes, behind = (each[:: 1 + len(each) // SAMPLE] for each in symbols)
        units = guess * np.exp(_SHIFTS)
        misfits = self.costs(measured[:, None, None], classes[..., None], units[:, None])[..., :2]
        fits = np.exp(-misfits.sum(axis=-1) / 2 - behind[..., None]).max(axis=1)
        return float(units[(np.log(fits + 1e-3).sum(axis=0) - trust * _SHIFTS**2).argmax()])


def _measured(ink: np.ndarray) -> tuple[tuple[int, ...], float]:
    """Its box, and the width of its pen."""
    x, y, width, height = cv2.boundingRect((ink > min(FAINT, ink.max() // 2)).view(np.uint8))
    return (x, y, x + width, y + height), pen_width(ink > ink.max() // 2)
