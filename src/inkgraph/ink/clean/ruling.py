"""Removing the printed lines of ruled and squared paper, and keeping the strokes on them."""

import cv2
import numpy as np

from inkgraph.ink.clean.long_lines import Line, crossing_lines, long_lines
from inkgraph.ink.clean.plain import COARSE, PALE
from inkgraph.ink.morphology import disc, levels, pen_width

_CLOSE_UP = 256
_FINE = 0.6  # of the ink that the pen leaves; a lone printed line has less


def remove_ruling(depth: np.ndarray) -> np.ndarray:
    """`depth` without its printed lines, or `depth` itself if it has none."""
    grain, peak = levels(depth)
    faint, close_up = int(max(0.7 * grain, 0.1 * peak)), max(depth.shape) <= _CLOSE_UP
    if close_up and not _may_be_ruled(depth, faint, peak):
        return depth
    if max(depth.shape) <= COARSE and (unruled := remove_coarse_ruling(depth)) is not depth:
        return unruled
    lines = long_lines(depth, faint, 0.85 if close_up else 0.35)
    if not lines:
        return depth
    fine = 2 * np.percentile([line.weight for line in lines], 25)
    suspects = [line for line in lines if line.spans or line.weight <= fine]
    rest = _erase(depth, suspects)
    printed = _printed(suspects, rest, peak)
    if not printed:
        return depth
    if len(printed) < len(suspects):
        rest = _erase(depth, printed)
    pale = 1.3 * np.median([line.level for line in printed])
    written = levels(rest)[1]
    if written < 0.25 * pale and written < 16:
        return np.zeros_like(depth)
    if pale < 0.5 * written:  # then scraps of line that were missed can go by shade alone
        rest = _mend(depth, rest * (rest > pale), 1)
    return rest


def _may_be_ruled(depth: np.ndarray, faint: int, peak: int) -> bool:
    """Ruling crosses a close-up. So may a stroke, but that is as dark as the rest, and alone."""
    coarse = max(depth.shape) <= COARSE
    level = int((PALE if coarse else _FINE) * peak)
    counts = [crossing_lines(view, faint, level) for view in (depth, cv2.transpose(depth))]
    return any(pale > 1 if coarse else pale or lines > 1 for lines, pale in counts)


def remove_coarse_ruling(depth: np.ndarray) -> np.ndarray:
    """`remove_ruling` for lines as wide as the pen, which only their paler shade gives away."""
    peak = int(np.percentile(depth, 99))
    rows, columns = _pale_rows(depth, peak), _pale_rows(depth.T, peak)
    if not any(np.count_nonzero(np.diff(line[1:-1] > 0)) >= 3 for line in (rows, columns)):
        return depth  # fewer than two lines are clear of the edges
    printed = np.maximum(rows[:, None], columns)
    rest = np.clip((depth - printed) * peak / (peak - printed), 0, 255).astype(np.uint8)
    width, height = cv2.boundingRect((rest > peak // 3).view(np.uint8))[2:]
    # Ink that fills the image is a tight crop, and the lines are its own thin strokes.
    return rest if max(height / depth.shape[0], width / depth.shape[1]) < 0.85 else depth


def _pale_rows(depth: np.ndarray, peak: int) -> np.ndarray:
    """The level of the thin, pale line that fills each row, or 0."""
    least, usual = np.percentile(depth, [12, 25], axis=1)
    filled = (least > 0.1 * peak) & (least > 0.7 * usual)
    broad = np.convolve(filled, np.ones(3))[1:-1] == 3
    dark = filled & (usual >= PALE * peak)
    beside_a_stroke = np.convolve(broad | dark, np.ones(3))[1:-1] > 0
    return usual * (filled & ~beside_a_stroke)


def _erase(depth: np.ndarray, lines: list[Line]) -> np.ndarray:
    """Wipe what the lines account for, then mend the strokes that crossed them."""
    allowed = np.zeros((2, *depth.shape), np.uint8)
    for line in lines:
        plane = allowed[int(line.upright)]
        plane[line.pixels] = np.maximum(plane[line.pixels], min(255, int(1.3 * line.level) + 4))
    rest = depth * (depth > cv2.add(allowed[0], allowed[1]))
    return _mend(depth, rest, int(np.median([line.radius for line in lines])) + 1)


def _mend(depth: np.ndarray, rest: np.ndarray, radius: int) -> np.ndarray:
    return cv2.min(depth, cv2.dilate(rest, disc(radius)))


def _printed(lines: list[Line], rest: np.ndarray, peak: int) -> list[Line]:
    """The lines that are not part of the writing, judged against the `rest` of the ink."""
    rest_peak = levels(rest)[1]
    ink = rest > max(rest_peak // 2, peak // 4)
    pen = pen_width(ink)
    line_width = float(np.median([line.length / line.slenderness for line in lines]))
    written = np.count_nonzero(ink) > max(4 * pen**2, 20 * line_width**2)
    pen_weight = rest_peak * pen if written else max(line.weight for line in lines)
    cropped = _is_cropped(ink, pen)
    crossing = np.bincount([line.upright for line in lines if line.crosses], minlength=2)
    fine = [line for line in lines if line.weight < _FINE * pen_weight]
    finely_ruled = any(line.crosses for line in fine)
    # The lines of a sheet that lies on a desk stop short of the image's edges.
    on_sheet = not finely_ruled and sum(line.slenderness > 80 for line in fine) >= 6
    heavy = 1.8 * np.median([line.weight for line in lines])

    def is_printed(line: Line) -> bool:
        peers = crossing[int(line.upright)] if line.spans else 0
        finer = line.weight < _FINE * pen_weight and (on_sheet or (finely_ruled and line.spans))
        repeated = (peers >= 4 and line.slenderness > 40) or (
            peers >= 2 and line.slenderness > 20 and written and not cropped
        )
        return bool(finer or (repeated and line.weight < heavy))

    return [line for line in lines if is_printed(line)]


def _is_cropped(ink: np.ndarray, pen: float) -> bool:
    """Whether strokes reach two opposite edges of the image."""
    left, top, right, bottom = (
        np.count_nonzero(edge) >= max(1, pen / 2)
        for edge in (ink[:, 0], ink[0], ink[:, -1], ink[-1])
    )
    return bool((left and right) or (top and bottom))
