"""Writing that is made of dots: a matrix printer's, or rows of points and colons."""

import cv2
import numpy as np

from inkgraph.ink.page.marks import Marks

_FUSING = 1.8  # dots whose centres are nearer than this many diameters make strokes
_ENOUGH = 6


def like_dots(marks: Marks, firm: np.ndarray, size: float) -> np.ndarray:
    """The marks that are discs of the typical size, if most of the ink is in them."""
    disc = np.pi / 4 * size**2
    dots = firm & (abs(marks.areas - disc) < 0.35 * disc) & (marks.lengths < 1.25 * size + 1)
    dots &= marks.pens > 0.4 * size
    most = dots.sum() >= _ENOUGH and marks.areas[dots].sum() > 0.7 * marks.areas[firm].sum()
    return np.flatnonzero(dots & most)


def join_dots(dark: np.ndarray, marks: Marks, dots: np.ndarray, diameter: float) -> float:
    """Draw strokes between dots that nearly touch, and give 0; or else the size of a symbol."""
    from scipy.spatial import KDTree  # slow to import, and seldom needed

    centres = marks.centres[dots]
    tree = KDTree(centres)
    spacing = float(np.median(tree.query(centres, [2])[0]))
    if spacing > _FUSING * diameter:
        return min(1.4 * spacing, 6 * diameter)
    depth = int(np.median(marks.peaks[dots]))
    for one, other in centres[tree.query_pairs(1.6 * spacing, output_type="ndarray")]:
        # No short cut is drawn across a corner that has a dot of its own.
        if len(tree.query_ball_point((one + other) / 2, 0.6 * np.linalg.norm(one - other))) == 2:
            start, stop = np.rint([one, other]).astype(int).tolist()
            cv2.line(dark, start, stop, depth, max(1, round(diameter) - 2), cv2.LINE_AA)
    return 0.0
