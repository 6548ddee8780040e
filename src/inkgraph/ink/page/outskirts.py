"""Marks that are not the page's own: its edge, its binding, and scraps of the facing page."""

import cv2
import numpy as np

from inkgraph.ink.page.grid import CELLS, TALLEST, Grid, grown
from inkgraph.ink.page.writing import SMALL, Writing

_SLIVER = 0.3  # symbol sizes, as are the next three. From a sliver's middle to the edge
_APART = 1.5  # marks that are closer are judged together
_MARGIN = 3.5  # prose keeps this far from the edge
_BAR = 8
_ASIDE = 0.15  # of the ink. A cluster that has more is always kept
_FEW = 5  # marks


def outskirts(writing: Writing, grid: Grid) -> np.ndarray:
    """Which marks are at the edge, apart from the writing, and unlike it or cut off."""
    marks, size = writing.marks, writing.size
    bold = marks.pens > 2 * marks.typical(marks.pens, writing.firm)
    slivers = _slivers(writing, bold)
    # A strip of desk that shows within the sheet's outline is as good as its edge.
    desk = writing.on_desk & bold & (marks.lengths > _BAR * size)
    giants = writing.at_rim & (marks.heights > TALLEST * size) & ~desk
    own = writing.firm & ~slivers & ~giants
    touching, large = writing.at_rim | desk, own & (marks.lengths > SMALL * size)
    reach = round(_APART * CELLS)
    count, cells = cv2.connectedComponents(grown(grid.covered(large), reach, reach))
    cluster = grid.under_marks(cells) * own

    def total(values: np.ndarray) -> np.ndarray:
        return np.bincount(cluster, values * own, count)

    aside = _in_margins(writing, grid)
    edgy = touching | aside
    ink = total(marks.areas * ~desk)
    outer = (total(edgy) > 0) & (ink < _ASIDE * ink.sum())
    outer[[0, ink.argmax()]] = False
    # The outer symbols of a sheet that is cropped close touch the edge too, but are no further off.
    step = round(4 * grid.space) + 2 * reach
    inner = grown(grid.covered(large & ~outer[cluster]), step, step)
    cropped = (total(grid.under_marks(inner)) > 0) & (total(aside) == 0) & (not grid.is_prose)
    alike = grid.body & (marks.heights > 0.6 * size) & ~bold
    cut = touching | (writing.inland < marks.lengths)
    unlike = total(marks.areas * (alike & (~cut | cropped[cluster]))) < ink / 2
    facing = (total(large & cut) >= 3) & ~cropped
    dirt = grid.is_prose & (total(large & (writing.inland > _MARGIN * size)) == 0)
    outer &= unlike | facing | (dirt & (total(alike) < _FEW))
    return ~own | desk | outer[cluster] | (edgy & (cluster == 0))


def _slivers(writing: Writing, bold: np.ndarray) -> np.ndarray:
    """Marks that lie along the edge. In an image that is cropped close, symbols may."""
    along = writing.inland < _SLIVER * writing.size
    if writing.on_desk:
        return along | (writing.at_rim & bold)
    symbols = writing.weighty & (writing.marks.lengths < 2 * writing.size)
    return along & writing.at_rim & ~(symbols & writing.at_rim & ~along).any()


def _in_margins(writing: Writing, grid: Grid) -> np.ndarray:
    if grid.is_prose:
        return grid.beside_the_text() | (writing.inland < _MARGIN * writing.size)
    left, right = writing.table or (-np.inf, np.inf)
    return (writing.marks.centres[:, 0] < left) | (writing.marks.centres[:, 0] > right)
