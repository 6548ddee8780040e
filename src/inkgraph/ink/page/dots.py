"""Writing that is made of dots: a matrix printer's, or rows of points and colons."""

import cv2
import numpy as np

from inkgraph.ink.page.marks import PageMarks

_ROUND = 0.35  # of a disc's area: how far a dot's may be from it
_LONGEST, _THINNEST = 1.25, 0.4  # diameters: a dot's length, and its pen
_ENOUGH, _MOST = 6, 0.7  # dots, and their share of the ink
_FUSING = 1.8  # dots whose centres are nearer than this many diameters make strokes
_SYMBOL, _LARGEST = (
    1.4,
    6,
)  # a symbol of dots that stay apart: in spacings, and at most in diameters
_NEIGHBOURS = 1.6  # spacings, which takes in the diagonal
_BETWEEN = 0.6  # of the way between two dots: a third within this of their middle is a corner


def like_dots(marks: PageMarks, firm: np.ndarray, size: float) -> np.ndarray:
    """The marks that are discs of the typical size, if most of the ink is in them."""
    disc = np.pi / 4 * size**2
    dots = firm & (abs(marks.areas - disc) < _ROUND * disc) & (marks.lengths < _LONGEST * size + 1)
    dots &= marks.pens > _THINNEST * size
    most = dots.sum() >= _ENOUGH and marks.areas[dots].sum() > _MOST * marks.areas[firm].sum()
    return np.flatnonzero(dots & most)


def join_dots(dark: np.ndarray, marks: PageMarks, dots: np.ndarray, diameter: float) -> float:
    """Draw strokes between dots that nearly touch, and give 0; or else the size of a symbol."""
    from scipy.spatial import KDTree  # slow to import, and seldom needed

    centres = marks.centres[dots]
    tree = KDTree(centres)
    spacing = float(np.median(tree.query(centres, [2])[0]))
    if spacing > _FUSING * diameter:
        return min(_SYMBOL * spacing, _LARGEST * diameter)
    depth = int(np.median(marks.peaks[dots]))
    for one, other in centres[tree.query_pairs(_NEIGHBOURS * spacing, output_type="ndarray")]:
        # No short cut is drawn across a corner that has a dot of its own.
        middle, reach = (one + other) / 2, _BETWEEN * np.linalg.norm(one - other)
        if len(tree.query_ball_point(middle, reach)) == 2:
            start, stop = np.rint([one, other]).astype(int).tolist()
            cv2.line(dark, start, stop, depth, max(1, round(diameter) - 2), cv2.LINE_AA)
    return 0.0
