"""The sheet in a photo or scan: where it lies on the desk, and how to look at it squarely."""

import cv2
import numpy as np

from inkgraph.ink.morphology import close, grow, square, steepness
from inkgraph.ink.page.marks import weighted_median
from inkgraph.ink.page.paper import mask_of, paper_level
from inkgraph.ink.page.view import corners_of, sides_of

_SIDE = 500  # the sheet is looked for in a picture about this long
_STROKE = 13  # of its pixels, at most
_STEP = 0.1  # of the light: a sharper change is the edge of a sheet or of a shadow
_GRAIN = 14  # of 255, which clean paper stays within
_DIMMEST = 0.35  # of the brightest paper. In less light, contrast counts for less
_NOISE = 4  # of 255: a change that means nothing, however dim the light
_DARKEST, _INKLESS = 99.8, 0.7  # the percentile of full ink, and the share of it that wood lacks
_FILLS = 0.99  # of the image

_CRUMB, _SLENDER = 3, 6  # a mark of writing has more pixels, and is less times as long as broad
_FULL = 0.6  # of the best area's ink: paler pixels do not count as writing
_WRITTEN, _SECOND_SHEET = 0.015, 0.25  # of the ink in the best area
_SPARSEST = 0.12  # of its density
_ROUGHEST = 2  # times its grain
_FEW = 12  # marks. With no darker desk around them, so few do not show a sheet
_BARE = 0.4  # the share of an area, from its lightest, that shows its grain
_INK_GRAINS, _SURE_INK = 4, 120  # ink is this many times as deep as the grain, or this, of 255

_AT_FRAME = 0.01  # of the image's length
_MOST_CUT_OFF = 0.1  # of the outline, which may run along the image's frame
_CROOKED = 0.03  # of the outline's length: how far it may stray from four straight sides,
_FOUR_SIDED = 0.88  # which hold this share of its area
_SQUARE_ENOUGH = 0.03  # of a side's length: a sheet that tapers and turns less is left as it is
_MOST_TAPER = 1.6  # a side over the one opposite


def find_sheet(grey: np.ndarray) -> np.ndarray | None:
    """The convex outline of the paper as (n, 2) points, or None if it fills the image.

    Sharp changes of light part the image into areas. The sheet is those that are written on,
    however deep in shade.
    """
    step = -(-max(grey.shape) // _SIDE)
    fine = paper_level(grey, 1, step)
    paper = paper_level(fine, _STROKE, 1)
    even = cv2.compare(
        steepness(paper, 2), cv2.convertScaleAbs(paper, None, _STEP, _NOISE), cv2.CMP_LT
    )
    even = cv2.subtract(even, _grained(fine, paper))
    if even.all() or not even.any():
        return None
    count, areas = cv2.connectedComponents(even, connectivity=4)
    ink = _writing_in(areas, count, fine, paper)
    if not ink.any():
        return None
    sheet = (ink >= _WRITTEN * ink.max()).view(np.uint8).take(areas)
    # Only a shadow's edge parts the areas of one sheet. A label that lies beside it is left out.
    _, sheets = cv2.connectedComponents(grow(sheet, 4))
    density = ink / np.bincount(areas.ravel()).clip(1)
    shares = np.bincount(sheets.ravel(), density.take(areas).ravel())
    sheet = grow(sheet * (shares >= _SECOND_SHEET * shares.max()).take(sheets), 1)
    outlines = cv2.findContours(sheet, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    hull = cv2.convexHull(np.concatenate(outlines))[:, 0]
    return None if mask_of(hull, sheet.shape).mean() > _FILLS * 255 else (hull + 0.5) * step - 0.5


def _grained(fine: np.ndarray, paper: np.ndarray) -> np.ndarray:
    """A mask of wood or cloth, which has neither clean paper nor full ink anywhere near."""
    loss = paper - fine
    depth = cv2.divide(loss, paper, scale=255)
    clean = cv2.blur((depth < _GRAIN) * np.uint8(255), (_STROKE, _STROKE))
    full = np.percentile(loss[::2, ::2], _DARKEST)
    inkless = cv2.dilate(loss, square(_STROKE)) < _INKLESS * full
    grained = ((clean < 255 // 4) & inkless) * np.uint8(255)
    return cv2.morphologyEx(close(grained, _STROKE), cv2.MORPH_OPEN, square(_STROKE))


def _writing_in(areas: np.ndarray, count: int, fine: np.ndarray, paper: np.ndarray) -> np.ndarray:
    """For each area, its ink in small marks, if they and their ground are like the best's."""
    loss, light = paper - fine, cv2.max(paper, np.full_like(paper, _DIMMEST * paper.max()))
    depth = cv2.divide(loss, light, scale=255)
    grain, extent = _grain_of(areas, count, depth)
    least = np.minimum(_INK_GRAINS * grain + _NOISE, _SURE_INK).astype(np.uint8)
    least[0] = 255
    _, labels, stats, _ = cv2.connectedComponentsWithStats(
        cv2.compare(depth, least.take(areas), cv2.CMP_GT)
    )
    inked = np.flatnonzero(labels)
    mark = labels.take(inked).astype(int)
    area, peak = np.zeros((2, len(stats)), int)
    area[mark] = areas.take(inked)
    np.maximum.at(peak, mark, depth.take(inked))
    spans, pixels = stats[:, 2:4], stats[:, 4]
    small = (pixels > _CRUMB) & (spans.max(axis=1) < _SLENDER * spans.min(axis=1)) & (area > 0)
    if not small.any():
        return np.zeros(count)
    best = np.bincount(area[mark], small[mark] * loss.take(inked).astype(float) ** 2).argmax()
    own = small & (area == best)
    frame = np.r_[paper[0], paper[-1], paper[:, 0], paper[:, -1]]
    if own.sum() < _FEW and np.median(frame) > (1 - _STEP) * np.median(paper[areas == best]):
        return np.zeros(count)  # crumbs in or beside a stroke that is too broad to be seen as ink
    full = weighted_median(peak[own], (pixels * peak)[own])
    ink = np.bincount(area[mark], small[mark] & (depth.take(inked) > _FULL * full), count)
    density = ink / extent.clip(1)
    smooth = grain <= _ROUGHEST * grain[best] + _NOISE
    return ink * (smooth & (density >= _SPARSEST * density[best]))


def _grain_of(areas: np.ndarray, count: int, depth: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each area, the depth of its grain, and how many of its pixels were sampled."""
    levels = 256 // _NOISE
    sample = areas[::2, ::2] * levels + depth[::2, ::2] // _NOISE
    below = np.bincount(sample.ravel(), minlength=count * levels).reshape(count, -1).cumsum(axis=1)
    return _NOISE * (below < _BARE * below[:, -1:]).sum(axis=1) + _NOISE // 2, below[:, -1]


def squaring(outline: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """The 3 × 3 map that undoes a sheet's perspective, if all four of its sides are in view."""
    corners, near = _corners(outline), _AT_FRAME * max(shape)
    cut_off = (outline < near) | (outline > np.array(shape[::-1]) - near)
    sides = np.linalg.norm(sides_of(outline), axis=1)
    along_frame = sides[(cut_off & np.roll(cut_off, -1, axis=0)).any(axis=1)].sum()
    if corners is None or along_frame > _MOST_CUT_OFF * sides.sum():
        return np.eye(3)
    top, right, bottom, left = np.linalg.norm(sides_of(corners), axis=1)
    width, height = max(top, bottom), max(left, right)
    if max(width / min(top, bottom), height / min(left, right)) > _MOST_TAPER:
        return np.eye(3)  # a shadow has cut off a corner
    level = corners_of((0, 0, width, height))
    if np.ptp(level - corners, axis=0).max() < _SQUARE_ENOUGH * max(width, height):
        return np.eye(3)
    return cv2.getPerspectiveTransform(corners.astype(np.float32), level.astype(np.float32))


def _corners(outline: np.ndarray) -> np.ndarray | None:
    """Clockwise from the top left, or None if `outline` is far from having four sides."""
    points = outline.astype(np.float32)
    corners = cv2.approxPolyDP(points, _CROOKED * cv2.arcLength(points, True), True)[:, 0]
    if len(corners) != 4 or cv2.contourArea(corners) < _FOUR_SIDED * cv2.contourArea(points):
        return None
    if cv2.contourArea(corners, oriented=True) < 0:
        corners = corners[::-1]
    sides = sides_of(corners)
    across = sides - np.roll(sides, 2, axis=0)
    return np.roll(corners, -int(np.argmax(across[:, 0] / np.linalg.norm(across, axis=1))), axis=0)
