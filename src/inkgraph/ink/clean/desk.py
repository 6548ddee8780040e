"""Dark areas that run off the image: the desk around a sheet, or a tightly cropped symbol."""

import cv2
import numpy as np

from inkgraph.ink.morphology import close, grow, levels, pen_width, square, steepness


def cropped_paper(grey: np.ndarray, window: int) -> np.ndarray | None:
    """The paper's level behind ink that runs off the image, where it would pass for shadow."""
    dark = _dark_side(grey)
    band = 2 + max(grey.shape) // 30
    touched = [edge.mean() for edge in (dark[:band], dark[-band:], dark[:, :band], dark[:, -band:])]
    if not any(touched) or np.mean(touched) > 0.7:
        return None
    sample = dark[:: 1 + len(dark) // 256, :: 1 + len(dark) // 256]
    step = cv2.mean(grey, 1 - dark)[0] - cv2.mean(grey, dark)[0]
    broad = cv2.erode(sample, square(1 + max(sample.shape) // 4)).any()
    if broad and (not all(touched) or _has_darker_marks(grey[dark > 0], step)):
        return None  # neither a stroke nor a filled shape
    outer = touching_frame(dark)
    if _fades_out(grey, outer, step):
        return None
    if 0 < 3 * pen_width(dark > outer) < pen_width(outer > 0) and (dark > outer).mean() > 0.002:
        return None
    # Finer writing on either side of the divide means that the dark side is shadow or desk.
    paper = close(grey, window)
    detail = cv2.subtract(paper, grey)
    clear = (grow(dark, 2 + window // 4) == 0) | (grow(paper, window) < _divide(grey))
    if (detail[clear] > max(0.12 * step, levels(detail)[0])).sum() > 0.003 * grey.size:
        return None
    floor = int(np.percentile(grey[dark == 0], 40))
    behind = np.maximum(close(grey, max(grey.shape) // 2), floor)
    return np.maximum(paper, behind * grow(dark, 1 + window // 4))


def _has_darker_marks(shades: np.ndarray, step: float) -> bool:
    darkest, usual = np.percentile(shades, [1, 50])
    return bool(usual - darkest > 0.35 * step)


def _fades_out(grey: np.ndarray, area: np.ndarray, step: float) -> bool:
    """Whether `area` ends softly, as the corners of a vignette do, and not with an edge of ink."""
    rim = area > cv2.erode(area, square(3))
    reach = 1 + max(grey.shape) // 48
    return bool(rim.any() and np.median(steepness(grey, reach)[rim]) < 0.4 * step)


def find_desk(paper: np.ndarray, depth: np.ndarray, solid: np.ndarray) -> np.ndarray:
    """The dark surround of a sheet. Unlike a shadow, it is grainy, or very dark and unwritten."""
    dark = _dark_side(paper)
    none = np.zeros_like(dark)
    if not 0.03 < dark.mean() < 0.93:
        return none
    darkness = cv2.mean(paper, dark)[0] / max(1, cv2.mean(paper, 1 - dark)[0])
    if darkness > 0.8:
        return none
    desk = touching_frame(close(dark, max(dark.shape) // 20))  # light flecks are desk too
    sheet = cv2.erode(1 - (dark | desk), square(5))
    inner = cv2.erode(desk, square(5))
    bare = (inner > 0) & ~solid
    if not (sheet.any() and bare.any()):
        return none
    on_sheet, on_desk = depth[sheet > 0], depth[inner > 0]
    grain = np.percentile(on_sheet, 60)
    ink = max(12, 4 * grain, 0.5 * levels(on_sheet)[1])
    written = int(np.count_nonzero((on_sheet > ink) | solid[sheet > 0]))
    grainy = np.percentile(depth[bare], 60) > 1.3 * grain / max(darkness, 0.1) + 5
    cluttered = np.count_nonzero((on_desk > ink) | solid[inner > 0]) / max(written, 1)
    rim = steepness(paper, 2)[desk > cv2.erode(desk, square(3))]
    sharp = rim.size and np.median(rim) > 0.5 * cv2.mean(paper, sheet)[0]
    unused = (darkness < 0.45 and cluttered < 0.05) or (darkness < 0.38 and sharp and cluttered < 1)
    return desk if written > 4 and (grainy or unused) else none


def touching_frame(mask: np.ndarray) -> np.ndarray:
    """The parts of `mask` that are joined to the image's edge."""
    labels = cv2.connectedComponents(np.pad(mask, 1, constant_values=1))[1]
    return (labels[1:-1, 1:-1] == labels[0, 0]).view(np.uint8)


def _divide(grey: np.ndarray) -> float:
    return cv2.threshold(grey, 0, 1, cv2.THRESH_OTSU)[0]


def _dark_side(grey: np.ndarray) -> np.ndarray:
    return (grey <= int(_divide(grey))).view(np.uint8)
