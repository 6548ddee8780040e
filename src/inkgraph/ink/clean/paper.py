"""Telling ink from paper, whatever the light: shadow, solid areas and the desk."""

import cv2
import numpy as np

from inkgraph.ink.clean.desk import cropped_paper, find_desk, touching_frame
from inkgraph.ink.morphology import close, close_within, grow, levels, square, steepness

_COARSE_WINDOW = 13  # broad areas are judged at a scale where the window is about this wide
_NO_ROOM_FOR_DESK = 48  # in an image this small, a dim side is only dim light


def ink_depth(grey: np.ndarray, window: int, on_page: bool = False) -> np.ndarray:
    """How much of the paper's light each pixel of dark-on-light `grey` takes away, as uint8.

    Dark areas wider than `window` are shadow, unless they are as sharp and deep as ink.
    """
    calm = cv2.medianBlur(grey, 3) if min(grey.shape) > 32 else grey
    smooth = cv2.GaussianBlur(grey, (3, 3), 0.55) if max(grey.shape) > 48 else grey
    if not on_page and (cropped := cropped_paper(calm, window)) is not None:
        return _depth(smooth, cropped)
    paper = close(calm, window)
    step = max(1, window // _COARSE_WINDOW)
    coarse = np.ascontiguousarray(paper[::step, ::step])
    darkest = np.ascontiguousarray(cv2.erode(calm, square(step))[::step, ::step])
    depth = _depth(smooth, paper)
    behind, least = _paper_behind_solids(coarse, darkest, window // step)
    if on_page:  # there, what runs off the image is desk
        behind *= 1 - touching_frame((behind > 0).view(np.uint8))
    desk = np.zeros_like(coarse)
    if max(grey.shape) > _NO_ROOM_FOR_DESK:
        desk = find_desk(np.maximum(coarse, behind), depth[::step, ::step], behind > 0)
    if behind.any():
        solid = _depth(smooth, cv2.resize(behind, grey.shape[::-1]))
        depth = cv2.max(depth, solid * (solid > least))
    elif _is_bare(smooth, calm, paper, window):
        return np.zeros_like(depth)
    if desk.any():
        bare = np.median(depth[::step, ::step][desk == 0])
        depth[cv2.resize(grow(desk, window // step // 2), grey.shape[::-1]) > 0] = bare
    return depth


def _is_bare(grey: np.ndarray, calm: np.ndarray, paper: np.ndarray, window: int) -> bool:
    """Whether there is only grain. Judged before dividing by the light, which would magnify it."""
    grain, peak = levels(cv2.subtract(paper, grey))
    if min(2 * grain, 16) <= peak < 40:  # light that fades towards the edge leaves a faint band
        grain, peak = levels(cv2.subtract(close_within(calm, window), grey))
    return peak < min(2 * grain, 16)


def _depth(grey: np.ndarray, paper: np.ndarray) -> np.ndarray:
    lit = cv2.max(paper, np.full_like(paper, 40))  # in near darkness, a ratio is all noise
    return cv2.divide(cv2.subtract(paper, grey), lit, scale=255)


def _paper_behind_solids(
    paper: np.ndarray, grey: np.ndarray, window: int
) -> tuple[np.ndarray, float]:
    """The paper's level at ink too broad for the window (else 0), and that ink's least depth."""
    breadth = min(4 * window, max(paper.shape) // 4)
    behind = np.maximum(close_within(paper, breadth), _fill_hollows(paper))
    broad = _depth(paper, behind)
    deepest = int(broad.max())
    if deepest < 16:
        return np.zeros_like(paper), 0
    ink_level = levels(_depth(grey, behind))[1]
    reach = max(1, window // 3)
    steep = steepness(broad, reach) > np.maximum(grow(broad, reach) // 2, 12)
    # At one of these cuts, a solid parts from the shadow around it along its sharp edge.
    cuts = [share * deepest for share in (0.8, 0.6, 0.4, 0.25)]
    trials = [(*_sharp_areas(broad, cut, steep, 0.5 * ink_level), cut) for cut in cuts]
    solid, _, cut = max(trials, key=lambda trial: trial[1])
    return behind * grow(solid, window // 2), 0.9 * min(cut, 0.65 * deepest)


def _sharp_areas(
    broad: np.ndarray, cut: float, steep: np.ndarray, least: float
) -> tuple[np.ndarray, float]:
    """The deep areas above `cut` with a steep rim, and by how much steep rim outruns soft."""
    mask = (broad > cut).view(np.uint8)
    count, labels = cv2.connectedComponents(mask)
    rim = (mask > cv2.erode(mask, square(3))).nonzero()
    balance = np.bincount(labels[rim], np.where(steep[rim], 1, -4), count)
    inside = mask.nonzero()
    found = (balance > 0) & (np.bincount(labels[inside], broad[inside] - least, count) > 0)
    return found[np.asarray(labels, np.int32)].view(np.uint8), float(balance[found].sum())


def _fill_hollows(paper: np.ndarray) -> np.ndarray:
    """Raise each area that has brighter paper on all four sides. A shadow comes from a side."""
    filled = np.full_like(paper, 255)
    for turns in range(4):
        view = np.rot90(filled, turns)
        np.minimum(view, np.maximum.accumulate(np.rot90(paper, turns)), out=view)
    return filled
