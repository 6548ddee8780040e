"""The writing on a whole page, freed from its paper, its ruling and the desk around it."""

from typing import NamedTuple

import numpy as np

from inkgraph.errors import ImageError
from inkgraph.ink.clean.paper import ink_depth
from inkgraph.ink.clean.polarity import dark_on_light
from inkgraph.ink.clean.ruling import remove_ruling
from inkgraph.ink.marks import Marks, Writing, bounds, even_shade, find_writing, gaps
from inkgraph.ink.morphology import levels, reduce

MAX_MARKS = 100_000
_FIRST_LOOK_PIXELS = 2_500_000
_SMALLEST_SYMBOL = 22  # pixels; with fewer, the page is looked at again in more detail


class PageInk(NamedTuple):
    """A page's marks, at a resolution `factor` times lower than the page's own."""

    shade: np.ndarray  # uint8; valid within the marks
    marks: Marks
    kept: np.ndarray  # for each mark, whether it is writing
    size: float  # the longer side of a typical mark
    factor: int


def page_ink(grey: np.ndarray) -> PageInk | None:
    """The writing in `grey`, or None if there is none."""
    factor = int(np.ceil(np.sqrt(grey.size / _FIRST_LOOK_PIXELS)))
    ink = _at_scale(grey, factor)
    if ink and factor > 1 and ink.size < _SMALLEST_SYMBOL:
        ink = _at_scale(grey, max(1, int(factor * ink.size / _SMALLEST_SYMBOL)))
    return ink


def _at_scale(grey: np.ndarray, factor: int) -> PageInk | None:
    grey = dark_on_light(reduce(grey, factor))
    window = int(np.clip(max(grey.shape) // 40, 15, 52))
    depth = remove_ruling(ink_depth(grey, window, on_page=True), on_page=True)
    writing, (grain, _) = find_writing(depth), levels(depth)
    if writing and (slivers := _slivers(writing)).any():
        writing = find_writing(depth := depth * ~slivers[writing.marks.labels])
    if writing is None:
        return None
    marks, weights, pen, peak = writing
    kept = (weights > 0) & (weights >= min(0.5 * pen**2, 0.02 * weights.max()))
    if not kept.any():
        return None
    size = _typical_size(_symbol_sizes(marks, pen)[kept], marks.areas[kept])
    if size < 16 and grain > 60:
        return None  # the darkest grains of pure noise
    longest = 8 * _typical_size(marks.sizes[kept], marks.areas[kept])
    kept &= (marks.sizes < longest) & ~_speckle(marks, kept, size)
    kept &= ~_scraps(marks, kept, size)
    if kept.sum() > MAX_MARKS:
        raise ImageError(f"the page is over the limit of {MAX_MARKS:,} separate marks")
    return PageInk(even_shade(depth, peak, pen), marks, kept, size, factor)


def _slivers(writing: Writing) -> np.ndarray:
    """Marks that hug the image's edge: the desk or a scanner's lid, which can outshine the ink.

    So do the symbols of a page that is cropped close, but they are like the others and near them.
    """
    marks = writing.marks
    contacts, sizes, areas = marks.contacts(), marks.sizes, marks.areas
    short, long = sorted(marks.labels.shape)
    strip = short < 0.25 * long  # one row, perhaps cropped close
    hugging = contacts > (0.2 if strip else 0.03) * long
    grazing = (contacts < 0.8 * sizes) & (sizes < 0.75 * long)
    alone = marks.sides_touched().all(axis=1) & (contacts < 0.8 * (short + long))
    others = (writing.weights > 0) & (~hugging | grazing | alone)
    if not (hugging.any() and others.any()):
        return hugging
    size = _typical_size(sizes[others], areas[others])
    alike = (sizes < 2 * size) & (areas < 3 * np.median(areas[others & (sizes >= size)]))
    apart = gaps(marks.boxes, bounds(marks.boxes[others & (sizes >= size / 2)])).max(axis=1)
    return hugging & ~(alike & (apart < 2 * size))


def _scraps(marks: Marks, kept: np.ndarray, size: float) -> np.ndarray:
    """Small marks at the image's edge, unless it is cropped so close that symbols touch it too."""
    touched, small = marks.sides_touched(), marks.sizes <= 0.5 * size
    cropped = touched[kept & ~small].any(axis=0).sum() >= 2
    return touched.any(axis=1) & small & ~cropped


def _symbol_sizes(marks: Marks, pen: float) -> np.ndarray:
    """Each mark's size, but only about its height if it is broad and busy: symbols that touch."""
    widths, heights = marks.extents.T
    busy = (marks.areas > 1.8 * pen * widths) & (heights > 4 * pen)
    return np.where(busy, np.minimum(marks.sizes, 1.1 * heights), marks.sizes)


def _typical_size(sizes: np.ndarray, areas: np.ndarray) -> float:
    """The size of the mark that the median drop of ink belongs to. No few marks dominate."""
    votes = np.minimum(areas, np.sort(areas)[-min(5, 1 + len(areas) // 4)])
    order = np.argsort(sizes)
    total = np.cumsum(votes[order])
    return float(sizes[order][np.searchsorted(total, total[-1] / 2)])


def _speckle(marks: Marks, kept: np.ndarray, size: float) -> np.ndarray:
    """Tiny marks, if there are more of them than any script has dots."""
    tiny = kept & (marks.sizes < 0.2 * size)
    if tiny.sum() < 3 * (kept & ~tiny).sum() + 10:
        return np.zeros_like(tiny)
    return tiny & (marks.areas <= 2.5 * np.percentile(marks.areas[tiny], 75) + 2)
