"""The examples as other people might have drawn them, in other drawings."""

import cv2
import numpy as np

from inkgraph.finding.boxes import sizes_of
from inkgraph.finding.cells import Grid
from inkgraph.finding.lessons import WIDE, Places
from inkgraph.finding.sheet import Sheet
from inkgraph.ink.distort import warp_by, wobbles

_WARPS, _WOBBLE, _BULGE = 256, 0.3, 0.12
_OTHER_PENS = 0.25  # the share of copies with a wider pen, and the share with a finer one
_LONGER = np.array([1, 1, 1.3, 1.6, 2, 2.5])  # times its width
_MIDDLE = 0.15  # of its width: the part that is drawn out
_LEADS = 0.4  # the chance that a line joins each side


def variants(bare: Places, examples: Places, rng: np.random.Generator) -> Places:
    """Each of `bare`, which stands alone on a square sheet, several times.

    A wide shape may hold any writing, so it is also drawn longer, and joined on any side.
    """
    sizes, sheets, boxes = sizes_of(examples.boxes), [], []
    for sheet, box, class_ in zip(bare.sheets, bare.boxes, bare.classes, strict=True):
        wide = np.median(np.divide(*sizes[examples.classes == class_].T)) > WIDE
        width = box[2] - box[0]
        for extra in np.round(wide * width * (_LONGER - 1)).astype(int):
            ink = _lengthened(sheet.ink, round(_MIDDLE * width / 2), extra)
            for quarters in np.flatnonzero(wide & (rng.random(4) < _LEADS)).tolist():
                _lead(np.rot90(ink, quarters), round(sheet.pen), rng)
            sheets.append(Sheet(ink))
            boxes.append(box + np.array([0, 0, extra, 0]))
    return Places(
        sheets, np.arange(len(sheets)), np.array(boxes), bare.classes.repeat(len(_LONGER))
    )


def redrawn(patches: np.ndarray, grid: Grid, rng: np.random.Generator) -> np.ndarray:
    """Wobbled, with the middle of each side drawn out or pressed together, and in other pens."""
    half = grid.inner * grid.cell / 2
    along = (np.arange(grid.side) + 0.5 - grid.side / 2) / half
    bulge = np.where(np.abs(along) < 1, np.sin(np.pi * along), 0) * half
    places = wobbles(_WARPS, (grid.side, grid.side), _WOBBLE).copy()
    places[:, 0] += rng.uniform(-_BULGE, _BULGE, (_WARPS, 1, 1)) * bulge[:, None]
    places[:, 1] += rng.uniform(-_BULGE, _BULGE, (_WARPS, 1, 1)) * bulge
    patches = warp_by(patches, places)
    soft = cv2.GaussianBlur(patches.reshape(-1, grid.side), (3, 3), 0.8).reshape(patches.shape)
    luck = rng.random(len(patches))
    wider, finer = luck < _OTHER_PENS, luck > 1 - _OTHER_PENS
    patches[wider] = np.minimum(3 * soft[wider], 1)
    patches[finer] *= 0.15 + 0.7 * soft[finer] ** 2
    return patches


def _lengthened(ink: np.ndarray, half: int, extra: int) -> np.ndarray:
    """Drawn out in the middle, as a shape is to hold more writing: an oval gets straight sides."""
    left, middle, right = np.split(ink, ink.shape[1] // 2 + np.array([-half, half]), axis=1)
    return np.hstack([left, cv2.resize(middle, (2 * half + extra, len(ink))), right])


def _lead(ink: np.ndarray, pen: int, rng: np.random.Generator) -> None:
    """Draw a line from the left edge to the first ink that it meets, if it meets any."""
    row = round(len(ink) * rng.uniform(0.4, 0.6))
    firm = ink.max() // 2
    ink[row : row + pen, : np.argmax(ink[row] > firm)] = ink.max()
