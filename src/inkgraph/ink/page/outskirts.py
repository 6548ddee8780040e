"""Marks that are not the page's own: its edge, its binding, and scraps of the facing page."""

import cv2
import numpy as np

from inkgraph.ink.page.grid import CELLS, TALLEST, Grid, grown
from inkgraph.ink.page.writing import SMALL, Writing

# In symbol sizes:
_SLIVER = 0.3  # from a sliver's middle to the edge
_APART = 1.5  # marks that are closer are judged together
_MARGIN = 3.5  # prose keeps this far from the edge
_BAR = 8  # a bold mark that is longer is a strip of desk
_LOWEST, _LONGEST = 0.6, 2  # a mark that is like a symbol

_BOLD = 2  # times the usual pen
_NEXT = 4  # spaces, within which a symbol is next to the rest
_ASIDE = 0.15  # of the ink. A cluster that has more is always kept
_FACING = 3  # marks that are cut off, which show another page
_FEW = 5  # marks


def outskirts(writing: Writing, grid: Grid) -> np.ndarray:
    """Which marks are at the edge, apart from the writing, and unlike it or cut off."""
    marks, size = writing.marks, writing.size
    bold = marks.pens > _BOLD * marks.typical(marks.pens, writing.firm)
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
        """For each cluster, the sum over its marks."""
        return np.bincount(cluster, values * own, count)

    aside = _in_margins(writing, grid)
    edgy = touching | aside
    ink = total(marks.areas * ~desk)
    outer = (total(edgy) > 0) & (ink < _ASIDE * ink.sum())
    outer[[0, ink.argmax()]] = False
    # The outer symbols of a sheet that is cropped close touch the edge too, but are no further off.
    step = round(_NEXT * grid.space) + 2 * reach
    inner = grown(grid.covered(large & ~outer[cluster]), step, step)
    cropped = (total(grid.under_marks(inner)) > 0) & (total(aside) == 0) & (not grid.is_prose)
    alike = grid.body & (marks.heights > _LOWEST * size) & ~bold
    cut = touching | (writing.inland < marks.lengths)
    unlike = total(marks.areas * (alike & (~cut | cropped[cluster]))) < ink / 2
    facing = (total(large & cut) >= _FACING) & ~cropped
    dirt = grid.is_prose & (total(large & (writing.inland > _MARGIN * size)) == 0)
    outer &= unlike | facing | (dirt & (total(alike) < _FEW))
    return ~own | desk | outer[cluster] | (edgy & (cluster == 0))


def _slivers(writing: Writing, bold: np.ndarray) -> np.ndarray:
    """Marks that lie along the edge. In an image that is cropped close, symbols may."""
    along = writing.inland < _SLIVER * writing.size
    if writing.on_desk:
        return along | (writing.at_rim & bold)
    symbols = writing.weighty & (writing.marks.lengths < _LONGEST * writing.size)
    return along & writing.at_rim & ~(symbols & writing.at_rim & ~along).any()


def _in_margins(writing: Writing, grid: Grid) -> np.ndarray:
    """Marks around prose, or to the left or right of a table."""
    if grid.is_prose:
        return grid.beside_the_text() | (writing.inland < _MARGIN * writing.size)
    left, right = writing.table or (-np.inf, np.inf)
    return (writing.marks.centres[:, 0] < left) | (writing.marks.centres[:, 0] > right)
