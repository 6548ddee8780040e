"""The sheet in a photo or scan: where it lies on the desk, and how to look at it squarely."""

from itertools import compress

import cv2
import numpy as np

from inkgraph.ink.page.paper import mask_of, paper_level

_SIDE = 400  # the sheet is looked for in a picture about this long
_DEEPEST_SHADE = 0.4  # of the paper's light. Anything darker is desk
_SQUARE_ENOUGH = 0.03  # of a side's length: a sheet that tapers and turns less is left as it is


def find_sheet(grey: np.ndarray) -> np.ndarray | None:
    """The convex outline of the paper as (n, 2) points, or None if no desk is to be seen."""
    step = max(1, max(grey.shape) // _SIDE)
    fine = paper_level(grey, 1, step)
    paper = paper_level(fine, 9, 1)
    if min(paper.shape) < _SIDE // 8:
        return None
    roots = cv2.sqrt(paper * np.float32(255)).astype(np.uint8)  # so that shade sides with paper
    light = cv2.threshold(roots, 0, 1, cv2.THRESH_OTSU)[1]
    if light.all() or not light.any() or not _is_desk(fine, paper, light):
        return None
    light = cv2.morphologyEx(light, cv2.MORPH_OPEN, np.ones((5, 5), np.uint8))
    outlines = cv2.findContours(light, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    if not outlines:
        return None
    areas = np.array([cv2.contourArea(outline) for outline in outlines])
    sheets = list(compress(outlines, areas >= 0.5 * areas.max()))
    hull = cv2.convexHull(np.concatenate(sheets))[:, 0]
    outside = light[mask_of(hull, light.shape) == 0]
    if outside.size < 0.01 * light.size or outside.mean() > 0.4:  # or a stroke has parted the paper
        return None
    return (hull + 0.5) * step - 0.5


def _is_desk(fine: np.ndarray, paper: np.ndarray, light: np.ndarray) -> bool:
    """A desk ends sharply, and is either darker than shade or bare and all around the sheet."""
    bright, dark = cv2.mean(paper, light)[0], cv2.mean(paper, 1 - light)[0]
    border = cv2.morphologyEx(light, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
    step = cv2.mean(cv2.morphologyEx(paper, cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8)), border)
    rim = np.concatenate([light[0], light[-1], light[:, 0], light[:, -1]])
    if step[0] < 0.4 * (bright - dark) or dark < _DEEPEST_SHADE * bright:
        return step[0] >= 0.4 * (bright - dark)
    strokes = paper - fine
    deepest = [np.percentile(strokes[light == side], 99) for side in (0, 1)]
    return rim.mean() < 0.25 and dark < 0.85 * bright and deepest[0] < deepest[1]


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


def mapped(matrix: np.ndarray, points: np.ndarray) -> np.ndarray:
    """(..., 2) points through a 3 × 3 map."""
    moved = points @ matrix[:, :2].T + matrix[:, 2]
    return moved[..., :2] / moved[..., 2:]
