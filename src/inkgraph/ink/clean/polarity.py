"""Whether a photo shows dark ink on light paper, or light ink on a dark board."""

from typing import NamedTuple

import cv2
import numpy as np

from inkgraph.ink.morphology import resize, square


def dark_on_light(grey: np.ndarray) -> np.ndarray:
    """`grey`, inverted if it shows light ink on a dark ground."""
    return cv2.bitwise_not(grey) if ink_is_light(grey) else grey


def ink_is_light(grey: np.ndarray) -> bool:
    """Thin strokes decide if there are any. Otherwise the image's rim is taken for ground."""
    fine = cv2.blur(resize(grey, min(1, 768 / max(grey.shape))), (2, 2))
    coarse = resize(fine, min(1, 64 / max(fine.shape)))
    thin_dark, thin_light = _thin_details(fine)
    dark, light = _differences_from_rim(coarse)
    rim = np.concatenate([fine[0], fine[-1], fine[:, 0], fine[:, -1]])
    lit = _light_area(coarse)
    # The gaps in a light shape on a board are thin and dark too, but a pool of light is convex.
    light_shape = np.percentile(rim, 90) < 110 and light > 4 * dark and lit.convexity < 0.88
    if lit.is_written_sheet or (thin_dark > 4 * thin_light and not light_shape):
        return False
    chalk = thin_light > 8 * thin_dark and np.median(coarse) < 110
    on_wall = np.percentile(rim, 25) > 110 and _light_area(~coarse).is_written_sheet
    if chalk and (dark < light or on_wall):
        return True
    if np.percentile(rim, 90) > 0.9 * fine.max():  # nothing is lighter than the paper
        return False
    return light > dark * float(np.interp(np.median(rim), [60, 160], [1.5, 4]))  # boards are dark


def _thin_details(fine: np.ndarray) -> tuple[float, float]:
    """The energy of the details that are darker, and lighter, than an even ground around them."""
    ground = cv2.medianBlur(resize(fine, min(1, 96 / max(fine.shape))), 9)
    # Beside the edge of a shadow, a sheet or a solid, either side's level counts as ground.
    floor, ceiling, ground = (
        cv2.resize(image, fine.shape[::-1])
        for image in (cv2.erode(ground, square(13)), cv2.dilate(ground, square(13)), ground)
    )
    grain = 3 + 4 * np.median(cv2.absdiff(fine, ground)[::4, ::4])
    dark, light = (
        cv2.norm(cv2.subtract(beyond, np.full_like(fine, min(grain, 40))), cv2.NORM_L2SQR)
        for beyond in (cv2.subtract(floor, fine), cv2.subtract(fine, ceiling))
    )
    slight = fine.size / 200
    return dark + slight, light + slight


class _Area(NamedTuple):
    convexity: float = 1.0
    is_written_sheet: bool = False  # large, roughly oblong, and with something dark on it


def _light_area(coarse: np.ndarray) -> _Area:
    """The shape of the largest light area."""
    light = cv2.threshold(coarse, 0, 1, cv2.THRESH_BINARY | cv2.THRESH_OTSU)[1]
    outlines = cv2.findContours(light, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    if not outlines:
        return _Area()
    outline = max(outlines, key=cv2.contourArea)
    area = cv2.contourArea(outline)
    oblong = area > max(0.12 * coarse.size, 0.88 * float(np.prod(cv2.minAreaRect(outline)[1])))
    unwritten = cv2.mean(light, cv2.fillPoly(np.zeros_like(light), [outline], 1))[0]
    convexity = area / max(1, cv2.contourArea(cv2.convexHull(outline)))
    return _Area(convexity, oblong and 0.6 < unwritten < 0.998)


def _differences_from_rim(coarse: np.ndarray) -> tuple[float, float]:
    """The energy of what is darker, and lighter, than all four ends of its row and column."""
    calm = cv2.medianBlur(coarse, 3)
    ends = np.broadcast_arrays(calm[:1], calm[-1:], calm[:, :1], calm[:, -1:])
    dark, light = cv2.subtract(np.min(ends, 0), coarse), cv2.subtract(coarse, np.max(ends, 0))
    return cv2.norm(dark, cv2.NORM_L2SQR), cv2.norm(light, cv2.NORM_L2SQR)
