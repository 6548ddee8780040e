"""The sheet in a photo or scan: where it lies on the desk, and how to look at it squarely."""

import cv2
import numpy as np

from inkgraph.ink.page.marks import weighted_median
from inkgraph.ink.page.paper import mask_of, paper_level

_SIDE = 500  # the sheet is looked for in a picture about this long
_STROKE = 13  # of its pixels, at most
_STEP = 0.1  # of the light: a sharper change is the edge of a sheet or of a shadow
_GRAIN = 14  # of 255, which clean paper stays within
_DIMMEST = 0.35  # of the brightest paper. In less light, contrast counts for less
_WRITTEN, _SECOND_SHEET = 0.015, 0.25  # of the ink in the best area
_FEW = 12  # marks. With no darker desk around them, so few do not show a sheet
_SPARSEST = 0.12  # of its density
_SQUARE_ENOUGH = 0.03  # of a side's length: a sheet that tapers and turns less is left as it is
_MOST_TAPER = 1.6


def find_sheet(grey: np.ndarray) -> np.ndarray | None:
    """The convex outline of the paper as (n, 2) points, or None if it fills the image.

    Sharp changes of light part the image into areas. The sheet is those that are written on,
    however deep in shade.
    """
    step = -(-max(grey.shape) // _SIDE)
    fine = paper_level(grey, 1, step)
    paper = paper_level(fine, _STROKE, 1)
    rise = cv2.morphologyEx(paper, cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8))
    even = cv2.compare(rise, cv2.convertScaleAbs(paper, None, _STEP, 4), cv2.CMP_LT)
    even = cv2.subtract(even, _grained(fine, paper))
    if even.all() or not even.any():
        return None
    count, areas = cv2.connectedComponents(even, connectivity=4)
    ink = _writing_in(areas, count, fine, paper)
    if not ink.any():
        return None
    sheet = (ink >= _WRITTEN * ink.max()).view(np.uint8).take(areas)
    # Only a shadow's edge parts the areas of one sheet. A label that lies beside it is left out.
    _, sheets = cv2.connectedComponents(cv2.dilate(sheet, np.ones((9, 9), np.uint8)))
    shares = np.bincount(
        sheets.ravel(), (ink / np.bincount(areas.ravel()).clip(1)).take(areas).ravel()
    )
    sheet *= (shares >= _SECOND_SHEET * shares.max()).take(sheets)
    sheet = cv2.dilate(sheet, np.ones((3, 3), np.uint8))
    outlines = cv2.findContours(sheet, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    hull = cv2.convexHull(np.concatenate(outlines))[:, 0]
    return None if mask_of(hull, sheet.shape).mean() > 0.99 * 255 else (hull + 0.5) * step - 0.5


def _grained(fine: np.ndarray, paper: np.ndarray) -> np.ndarray:
    """A mask of wood or cloth, which has neither clean paper nor full ink anywhere near."""
    depth, near = cv2.divide(paper - fine, paper, scale=255), (_STROKE, _STROKE)
    clean = cv2.blur((depth < _GRAIN) * np.uint8(255), near)
    full = np.percentile(cv2.subtract(paper, fine)[::2, ::2], 99.8)
    inkless = cv2.dilate(paper - fine, np.ones(near, np.uint8)) < 0.7 * full
    grained = ((clean < 255 // 4) & inkless) * np.uint8(255)
    closed = cv2.morphologyEx(grained, cv2.MORPH_CLOSE, np.ones(near, np.uint8))
    return cv2.morphologyEx(closed, cv2.MORPH_OPEN, np.ones(near, np.uint8))


def _writing_in(areas: np.ndarray, count: int, fine: np.ndarray, paper: np.ndarray) -> np.ndarray:
    """For each area, its ink in small marks, if they and their ground are like the best's."""
    depth = cv2.divide(
        paper - fine, cv2.max(paper, np.full_like(paper, _DIMMEST * paper.max())), scale=255
    )
    counts = np.bincount(
        (areas[::2, ::2] * 64 + depth[::2, ::2] // 4).ravel(), minlength=64 * count
    )
    below = counts.reshape(count, 64).cumsum(axis=1)
    grain = 4 * (below < 0.4 * below[:, -1:]).sum(axis=1) + 2
    least = np.minimum(4 * grain + 4, 120).astype(np.uint8)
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
    small = (pixels > 3) & (spans.max(axis=1) < 6 * spans.min(axis=1)) & (area > 0)
    if not small.any():
        return np.zeros(count)
    best = np.bincount(
        area[mark], small[mark] * (paper - fine).take(inked).astype(float) ** 2
    ).argmax()
    own = small & (area == best)
    frame = np.r_[paper[0], paper[-1], paper[:, 0], paper[:, -1]]
    if own.sum() < _FEW and np.median(frame) > (1 - _STEP) * np.median(paper[areas == best]):
        return np.zeros(count)  # crumbs in or beside a stroke that is too broad to be seen as ink
    full = weighted_median(peak[own], (pixels * peak)[own])
    ink = np.bincount(area[mark], small[mark] & (depth.take(inked) > 0.6 * full), count)
    density = ink / below[:, -1].clip(1)
    return ink * (density >= _SPARSEST * density[best]) * (grain <= 2 * grain[best] + 4)


def squaring(outline: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """The 3 × 3 map that undoes a sheet's perspective, if all four of its sides are in view."""
    corners = _corners(outline)
    cut_off = (outline < 0.01 * max(shape)) | (outline > np.array(shape[::-1]) - 0.01 * max(shape))
    sides = np.linalg.norm(np.roll(outline, -1, axis=0) - outline, axis=1)
    along_frame = sides[(cut_off & np.roll(cut_off, -1, axis=0)).any(axis=1)].sum()
    if corners is None or along_frame > 0.1 * sides.sum():
        return np.eye(3)
    top, right, bottom, left = np.linalg.norm(np.roll(corners, -1, axis=0) - corners, axis=1)
    width, height = max(top, bottom), max(left, right)
    if max(width / min(top, bottom), height / min(left, right)) > _MOST_TAPER:
        return np.eye(3)  # a shadow has cut off a corner
    square = np.array([(0, 0), (width, 0), (width, height), (0, height)])
    moves = square - corners
    if np.ptp(moves, axis=0).max() < _SQUARE_ENOUGH * max(width, height):
        return np.eye(3)
    return cv2.getPerspectiveTransform(corners.astype(np.float32), square.astype(np.float32))


def _corners(outline: np.ndarray) -> np.ndarray | None:
    """Clockwise from the top left, or None if `outline` is far from having four sides."""
    points = outline.astype(np.float32)
    corners = cv2.approxPolyDP(points, 0.03 * cv2.arcLength(points, True), True)[:, 0]
    if len(corners) != 4 or cv2.contourArea(corners) < 0.88 * cv2.contourArea(points):
        return None
    if cv2.contourArea(corners, oriented=True) < 0:
        corners = corners[::-1]
    sides = np.roll(corners, -1, axis=0) - corners
    across = sides - np.roll(sides, 2, axis=0)
    return np.roll(corners, -int(np.argmax(across[:, 0] / np.linalg.norm(across, axis=1))), axis=0)
