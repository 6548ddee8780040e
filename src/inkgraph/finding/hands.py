"""The examples as other people might have drawn them, in other drawings."""

import cv2
import numpy as np

from inkgraph.finding.boxes import grown, sizes_of
from inkgraph.finding.cells import Grid
from inkgraph.finding.lessons import WIDE, Places
from inkgraph.finding.sheet import Sheet
from inkgraph.ink.distort import warp_by, wobbles

_WARPS, _WOBBLE, _BULGE = 256, 0.3, 0.12
_OTHER_PENS = 0.25  # the share of copies with a wider pen, and the share with a finer one
_LONGER = np.array([1, 1.3, 1.8, 2.6, 3.6, 5])  # times its width
_MIDDLE = 0.15  # of its width: the part that is drawn out
_LEADS = 0.4  # the chance that a line joins each side
_WRITTEN, _WRITING = 0.7, 0.58  # the chance that it holds a classmate's writing; that one's share


def variants(bare: Places, examples: Places, rng: np.random.Generator) -> Places:
    """Each of `bare`, which stands alone on a square sheet, several times.

    A wide shape may hold any writing, so it is also drawn longer, written in and joined.
    """
    sizes, sheets, boxes = sizes_of(examples.boxes), [], []
    for sheet, box, class_ in zip(bare.sheets, bare.boxes, bare.classes, strict=True):
        mates = np.flatnonzero(examples.classes == class_)
        if np.median(np.divide(*sizes[mates].T)) <= WIDE:
            sheets += [sheet] * len(_LONGER)
            boxes += [box] * len(_LONGER)
            continue
        for times, mate in zip(_LONGER, rng.choice(mates, len(_LONGER)), strict=True):
            ink = _lengthened(sheet, box[2] - box[0], times)
            boxes.append(box + np.array([0, 0, ink.shape[1] - len(ink), 0]))
            for quarters in np.flatnonzero(rng.random(4) < _LEADS).tolist():
                _lead(np.rot90(ink, quarters), round(sheet.pen * times ** (quarters % 2)), rng)
            if rng.random() < _WRITTEN:
                _write(ink, boxes[-1], examples.sheets[examples.on[mate]], examples.boxes[mate])
            sheets.append(Sheet(ink))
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


def _lengthened(sheet: Sheet, width: float, times: float) -> np.ndarray:
    """Drawn out in the middle, so that an oval gets straight sides. Its ends do not fade."""
    half, extra = round(_MIDDLE * width / 2), round((times - 1) * width)
    left, middle, right = np.split(sheet.ink, len(sheet.ink) // 2 + np.array([-half, half]), axis=1)
    ink = np.hstack([left, cv2.resize(middle, (2 * half + extra, len(middle))), right])
    return cv2.dilate(ink, np.ones((1, 1 + round(sheet.pen * (times - 1))), np.uint8))


def _lead(ink: np.ndarray, pen: int, rng: np.random.Generator) -> None:
    """Draw a line from the left edge to the first ink that it meets, if it meets any."""
    row = round(len(ink) * rng.uniform(0.4, 0.6))
    ink[row : row + pen, : np.argmax(ink[row] > 0)] = ink.max()


def _write(ink: np.ndarray, box: np.ndarray, sheet: Sheet, source: np.ndarray) -> None:
    """Put what is in the middle of `source` on `sheet` in the middle of `box`."""
    area, source = grown(np.array([box, source]), _WRITING)
    left, top, right, bottom = area.astype(int)
    ink[top:bottom, left:right] = 255 * sheet.patches(source[None], bottom - top, right - left)[0]
