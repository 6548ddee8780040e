"""Light writing on a dark panel, within a page of dark writing."""

import cv2
import numpy as np

from inkgraph.ink.morphology import pen_width, square
from inkgraph.ink.page.marks import weighted_median
from inkgraph.ink.page.paper import mask_of, paper_level

_SIDE = 900  # panels are looked for in a picture about this long
_SOLID = 0.95  # of its convex hull
_MOST_LIGHT = 0.45  # of a panel
_EVEN = 0.2  # of its contrast with the paper. A desk varies more
_GROUND = 10, 70  # the percentiles of a panel between which that is measured
_BOLDEST = 0.25  # symbol sizes: a broader pen makes pips
_LARGEST = 0.7  # of the writing, in one mark
_SMALLEST = 7  # pixels of that picture: smaller holes are the counters of bold letters
_FEWEST = 3  # marks, as a bold 8 has two holes


def with_panels_reversed(grey: np.ndarray) -> np.ndarray:
    """`grey`, or a copy in which each such panel is dark writing on the page's own paper."""
    step = -(-max(grey.shape) // _SIDE)
    small = paper_level(grey, 1, step)
    dark = cv2.threshold(small, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]
    outlines, tree = cv2.findContours(dark, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    parents = tree[0, :, 3] if outlines else np.zeros(0, int)
    original = grey
    for panel in np.flatnonzero(np.bincount(parents[parents >= 0]) >= _FEWEST).tolist():
        outline = outlines[panel]
        if cv2.contourArea(outline) < _SOLID * cv2.contourArea(cv2.convexHull(outline)):
            continue
        holes = [outlines[at] for at in np.flatnonzero(parents == panel).tolist()]
        inside, paper = mask_of(outline, small.shape) > 0, int(np.median(small[dark == 0]))
        darker, lighter = np.percentile(small[inside & (dark > 0)], _GROUND)
        if lighter - darker < _EVEN * (paper - lighter) and _is_written(inside, dark, holes):
            grey = grey.copy() if grey is original else grey
            _reverse(grey, (outline[:, 0] + 0.5) * step - 0.5, paper, 2 * step + 1)
    return grey


def _is_written(inside: np.ndarray, dark: np.ndarray, holes: list[np.ndarray]) -> bool:
    """Whether the holes in a dark shape are several strokes, and not pips or a sheet on a desk."""
    light = inside & (dark == 0)
    areas = np.array([cv2.contourArea(hole) for hole in holes])
    extents = np.array([cv2.boundingRect(hole)[2:] for hole in holes])
    size = weighted_median(extents.max(axis=1), areas)
    several = areas.max() < _LARGEST * areas.sum() and light.sum() < _MOST_LIGHT * inside.sum()
    return bool(several and size > _SMALLEST and pen_width(light) < _BOLDEST * size)


def _reverse(grey: np.ndarray, outline: np.ndarray, paper: int, rim: int) -> None:
    inside = mask_of(outline, grey.shape)
    inner = cv2.erode(inside, square(rim))
    grey[cv2.dilate(inside, square(rim)) > inner] = paper
    within = inner > 0
    levels = grey[within].astype(int)
    grey[within] = (paper - (levels - np.median(levels))).clip(0, 255)
