"""How wide and tall each class is and where it sits on the line, so that i is not a comma."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from inkgraph.concept.concept import Example
from inkgraph.graph import geometry as g

# Lengths are in the longer side of the typical symbol.
SLIGHT = 0.25  # added to every extent, since a few pixels say little about a thin one
USUAL = np.array([0.15, 0.12, 0.15])  # deviations of the log width, the log height and the place
UNKNOWN = 0.5  # and of what an example cannot show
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
        boxes = np.array([_box(example) for example in examples])
        extents, frames = (
            boxes[:, 2:] - boxes[:, :2],
            np.array([e.graph.frame[[g.INK_WIDTH, g.INK_HEIGHT]] for e in examples]),
        )
        longer = extents.max(axis=1) + 1
        told = np.array([example.drawing.size or np.nan for example in examples])
        loose = np.isnan(told)
        vague = loose & np.array(
            [
                e.drawing.pixels is None or max(e.drawing.pixels.shape) >= UNSIZED_FROM
                for e in examples
            ]
        )
        units = longer / np.where(vague, 1, told)
        if (crops := loose & ~vague).any():
            units[crops] = np.median(longer[crops])
        places = np.array([np.nan if e.drawing.drop is None else e.drawing.drop for e in examples])
        if crops.any() and np.ptp(frames[crops, 1]) == 0:  # cut from their lines at full height
            drops = ((boxes[:, 1] + boxes[:, 3]) / 2 / units)[crops]
            places[crops] = drops - np.median(drops)
        rows = np.c_[np.log(extents / units[:, None] + SLIGHT), np.nan_to_num(places)]
        unsure = np.c_[vague, vague, np.isnan(places) * np.maximum(1 - extents[:, 1] / units, 0.3)]
        counts = np.bincount(classes)[:, None]
        self.means, doubts = (
            np.stack([np.bincount(classes, c) for c in each.T], axis=1) / counts
            for each in (rows, unsure)
        )
        spread = np.square(rows - self.means[classes]).sum(axis=0) / max(len(rows) - len(counts), 1)
        self.variances = spread + USUAL**2 + (UNKNOWN * doubts) ** 2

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


def _box(example: Example) -> np.ndarray:
    """Of the middle lines of its strokes, in its own pixels."""
    graph = example.graph
    places = graph.segments().reshape(-1, 2) * graph.frame[g.RADIUS] + graph.frame[: g.RADIUS]
    return np.r_[places.min(axis=0), places.max(axis=0)]
