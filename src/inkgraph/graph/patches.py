"""A symbol's grey ink in a small square: centred, scaled, and partly deskewed and squared."""

from typing import NamedTuple

import numpy as np

from inkgraph.ink.clean import Inks
from inkgraph.ink.distort import warp
from inkgraph.kernels import borrowing_kernel
from inkgraph.lanes import WIDTH, counting, least, load, new_table, spread, store

SIDE = 2 * WIDTH
REACH = 2.5  # from the middle to the border, in standard deviations of the ink
DESKEW, SQUARING = 0.6, 0.5  # the shares that are taken out of the slant and of the proportions
BLUR, INK_BLUR = 1.5, 1.35  # how far ink spreads: in the patch's pixels, and at least in its own

_COVARIANCE = np.array([[2, 3], [3, 4]])  # columns of the moments


class Patches(NamedTuple):
    pixels: np.ndarray  # (n, SIDE, SIDE) uint8
    moments: np.ndarray  # (n, 5): the ink's mean x and y, and its covariances xx, xy and yy

    def take(self, rows: np.ndarray | slice) -> "Patches":
        return Patches(self.pixels[rows], self.moments[rows])

    def in_ink(self, i: int, offsets: np.ndarray) -> np.ndarray:
        """(x, y) offsets from the middle of patch i, as pixels of its ink."""
        return offsets @ _steps(self.moments[i, _COVARIANCE]) + self.moments[i, :2]

    def posed(self, pose: np.ndarray) -> np.ndarray:
        """(n, SIDE, SIDE): each symbol as it would be framed after a (2, 2) turn or mirroring."""
        covariances = self.moments[:, _COVARIANCE]
        linear = _steps(pose.T @ covariances @ pose) @ pose.T @ np.linalg.inv(_steps(covariances))
        affines = np.pad(linear.swapaxes(1, 2)[:, ::-1, ::-1], ((0, 0), (0, 0), (0, 1)))
        return warp(self.pixels, affines, (SIDE, SIDE))


def to_patches(inks: Inks, window: float | None = None) -> Patches:
    """With a `window`, each shows that many pixels a side about its centre, as they are."""
    count = len(inks.starts)
    patches = Patches(np.empty((count, SIDE, SIDE), np.uint8), np.empty((count, 5), np.float32))
    _measure(*inks, patches.moments)
    if window:
        patches.moments[:, _COVARIANCE] = np.eye(2) * (window / 2 / REACH) ** 2
    steps = _steps(patches.moments[:, _COVARIANCE])
    _frame(
        *inks, patches.moments, steps, new_table(1, SIDE**2), patches.pixels.reshape(-1, SIDE**2)
    )
    return patches


def _steps(covariances: np.ndarray) -> np.ndarray:
    xx, xy, yy = covariances[..., 0, 0], covariances[..., 0, 1], covariances[..., 1, 1]
    shear = DESKEW * xy / np.maximum(xx, yy)  # the larger, or a flat symbol would be sheared
    xx = xx + shear * shear * yy - 2 * shear * xy
    wider = ((xx + 0.05 * yy) / (yy + 0.05 * xx)) ** (SQUARING / 4)
    step = 2 * REACH / SIDE * np.sqrt((xx / wider**2 + yy * wider**2) / 2)
    steps = [step * wider, 0 * step, shear * step / wider, step / wider]
    return np.stack(steps, axis=-1).reshape(covariances.shape)


@borrowing_kernel
def _measure(pixels: np.ndarray, starts: np.ndarray, shapes: np.ndarray, out: np.ndarray) -> None:
    for i in range(len(starts)):
        mass, x, y, xx, xy, yy = 1e-9, 0.0, 0.0, 0.0, 0.0, 0.0
        for row in range(shapes[i, 0]):
            ink = pixels[starts[i] + row * shapes[i, 1] :]
            weight = first = second = 0
            for column in range(shapes[i, 1]):
                weight += ink[column]
                first += ink[column] * column
                second += ink[column] * column * column
            mass, x, xx = mass + weight, x + first, xx + second
            y, xy, yy = y + weight * row, xy + first * row, yy + weight * row * row
        x, y = x / mass, y / mass
        # The mean is rounded to what float32 holds exactly, so that a shift changes nothing.
        out[i, 0], out[i, 1] = np.rint(256 * x) / 256, np.rint(256 * y) / 256
        out[i, 3] = np.rint((xy / mass - x * y) * 2**20) / 2**20
        out[i, 2], out[i, 4] = xx / mass - x * x + 1 / 12, yy / mass - y * y + 1 / 12  # a pixel's


@borrowing_kernel
def _frame(
    pixels: np.ndarray,
    starts: np.ndarray,
    shapes: np.ndarray,
    moments: np.ndarray,
    steps: np.ndarray,
    grey: np.ndarray,
    out: np.ndarray,
) -> None:
    """Let each ink pixel fall on the patch as a soft spot, so that no hairline is missed."""
    middle = (SIDE - 1) / 2
    for i in range(len(starts)):
        across, down, shear = 1 / steps[i, 0, 0], 1 / steps[i, 1, 1], steps[i, 1, 0]
        wide, tall = max(BLUR, INK_BLUR * across), max(BLUR, INK_BLUR * down)
        pitch = np.float32(across / wide)
        grey[:] = 0
        for row in range(shapes[i, 0]):
            ink, y = pixels[starts[i] + row * shapes[i, 1] :], (row - moments[i, 1]) * down
            places = counting(shear * y * across - middle) * (1 / wide)
            left = right = spread(0)
            for column in range(shapes[i, 1]):
                if ink[column]:
                    away = places - (np.float32(column) - moments[i, 0]) * pitch
                    near = max(1 - away * away, 0)
                    left += near * near * ink[column]
                    away += WIDTH / wide
                    near = max(1 - away * away, 0)
                    right += near * near * ink[column]
            for k in range(
                max(0, int(y + middle - tall + 1)), min(SIDE, int(y + middle + tall + 1))
            ):
                share = max(1 - ((k - middle - y) / tall) ** 2, 0) ** 2
                for at, half in ((k * SIDE, left), (k * SIDE + WIDTH, right)):
                    store(grey, 0, at, load(grey, 0, at) + half * share)
        peak = spread(1e-6)
        for k in range(0, SIDE * SIDE, WIDTH):
            peak = max(peak, load(grey, 0, k))
        scale = np.float32(-255.4) / least(0 - peak)
        for k in range(SIDE * SIDE):
            out[i, k] = np.uint8(np.int32(grey[0, k] * scale))
