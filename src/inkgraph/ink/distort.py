"""Warps of ink images, and seeded random ones that imitate another hand."""

from functools import lru_cache

import numpy as np

from inkgraph.errors import InkgraphError
from inkgraph.kernels import kernel

BEND = 0.05  # the standard deviation of a bend's displacement, as a share of the side
KNOTS = 4  # places along each axis that bend independently
# The deviations of a wobble: its turn in radians and its stretch; its shift and bend in sides.
TURN, STRETCH, SHIFT, WOBBLE = 0.15, 0.084, 0.03, 0.045


def distort(
    images: np.ndarray,
    seed: int | np.random.Generator,
    strength: float = 1.0,
    *,
    scale: float = 0.3,
    shift: float = 0.1,
    rotation: float = 10.0,
    shear: float = 6.0,
) -> np.ndarray:
    """Give each image its own random affine distortion about its centre.

    Parameters
    ----------
    images : (n, h, w) array
        Bright ink on zero. Ink that leaves the frame is lost, so pad a tight crop first.
    seed : int or Generator
        The first images of a batch get the same distortions however long the batch is.
    strength : float
        Multiplies the four limits below.
    scale, shift : float
        The largest change of size and of position along each axis, as shares of the side.
    rotation, shear : float
        The largest angles, in degrees.

    Returns
    -------
    (n, h, w) float32 array
    """
    if not 0 <= strength * scale < 1:
        raise InkgraphError(f"strength × scale must be in [0, 1), not {strength * scale}")
    images = _stack(images)
    draws = strength * np.random.default_rng(seed).uniform(-1, 1, (len(images), 6))
    turn = np.radians(rotation * draws[:, 0])
    lean = turn + np.radians(shear * draws[:, 1])
    linear = np.stack([np.cos(turn), -np.sin(turn), np.sin(lean), np.cos(lean)], axis=1)
    linear = linear.reshape(-1, 2, 2) / (1 + scale * draws[:, None, 2:4])
    offsets = shift * draws[:, 4:] * images.shape[1:]
    return warp(images, np.dstack([linear, offsets]), images.shape[1:])


def bend(images: np.ndarray, seed: int | np.random.Generator, strength: float = 1.0) -> np.ndarray:
    """Give each of (n, h, w) images a smooth random warp that no affine map could undo.

    Consecutive images bend in opposite ways, so that an average over copies has no bias.
    """
    images = _stack(images)
    count, height, width = images.shape
    pulls = np.random.default_rng(seed).normal(0, BEND, ((count + 1) // 2, 2, KNOTS, KNOTS))
    pulls *= strength * np.reshape([height, width], (2, 1, 1))
    pairs = np.stack([pulls, -pulls], axis=1, dtype=np.float32).reshape(-1, 2, KNOTS, KNOTS)
    places = _reach(height) @ pairs[:count] @ _reach(width).T
    places += np.indices((height, width), np.float32)
    return warp_by(images, places)


@lru_cache(4)
def wobbles(count: int, shape: tuple[int, int], strength: float = 1.0) -> np.ndarray:
    """(count, 2, h, w) places for `warp_by`: always the same slight turns, stretches and bends.

    Consecutive ones are opposites. The array is shared, so leave it as it is.
    """
    rng, pairs = np.random.default_rng(0), (count + 1) // 2
    grid = np.indices(shape).reshape(2, -1)
    linear = rng.normal(0, TURN, (pairs, 1, 1)) * [[0, -1], [1, 0]]
    linear += rng.normal(0, STRETCH, (pairs, 2, 2))
    bends = _reach(shape[0]) @ rng.normal(0, WOBBLE, (pairs, 2, KNOTS, KNOTS)) @ _reach(shape[1]).T
    bends = bends.reshape(pairs, 2, -1)
    bends += rng.normal(0, SHIFT, (pairs, 2, 1)) - bends.mean(axis=2, keepdims=True)
    moves = linear @ (grid - grid.mean(axis=1, keepdims=True)) + bends * np.c_[list(shape)]
    places = grid + strength * np.stack([moves, -moves], axis=1)
    return places.reshape(-1, 2, *shape)[:count].astype(np.float32)


def warp(images: np.ndarray, affines: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Resample (n, h, w) images bilinearly into float32 images of `shape`.

    Each of the (n, 2, 3) `affines` maps (row, column, 1) of an output pixel to the (row, column)
    that it is read from. Both are measured from the centre of their image.
    """
    images = _stack(images)
    if np.shape(affines) != (len(images), 2, 3):
        raise InkgraphError(f"Expected one 2×3 matrix per image, not shape {np.shape(affines)}")
    rows, columns = (np.arange(side) - (side - 1) / 2 for side in shape)
    grid = np.array(np.broadcast_arrays(rows[:, None], columns, 1), np.float32).reshape(3, -1)
    matrices = np.array(affines, np.float32)
    matrices[:, :, 2] += (np.array(images.shape[1:]) - 1) / 2
    return warp_by(images, (matrices.reshape(-1, 3) @ grid).reshape(-1, 2, *shape))


def _stack(images: np.ndarray) -> np.ndarray:
    if np.ndim(images) != 3:
        raise InkgraphError(f"Expected images of shape (n, h, w), not {np.shape(images)}")
    return np.asarray(images)


def _reach(side: int) -> np.ndarray:
    """How much each pixel along an axis follows each knot. Every pixel moves as far on average."""
    gaps = np.linspace(0, 1, side)[:, None] - np.linspace(0.08, 0.92, KNOTS)
    reach = np.exp(-((gaps * KNOTS / 0.75) ** 2) / 2, dtype=np.float32)
    return reach / np.linalg.norm(reach, axis=1, keepdims=True)


def warp_by(images: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Read images at (m, 2, h, w) float32 rows and columns: image i at `places[i % m]`."""
    # A border of zeros lets ink fade out at the edge with no special case in the kernel.
    padded = np.zeros((len(images), images.shape[1] + 2, images.shape[2] + 2), np.float32)
    padded[:, 1:-1, 1:-1] = images
    values = np.zeros((len(images), *places.shape[2:]), np.float32)
    _interpolate(padded, places, values)
    return values


@kernel
def _interpolate(padded: np.ndarray, places: np.ndarray, out: np.ndarray) -> None:
    last_row, last_column, one = padded.shape[1] - 1, padded.shape[2] - 1, np.uint32(1)
    for n in range(len(out)):
        image, place = padded[n], places[n % len(places)]
        for row in range(out.shape[1]):
            for column in range(out.shape[2]):
                y, x = place[0, row, column] + 1, place[1, row, column] + 1
                if 0 <= y < last_row and 0 <= x < last_column:
                    i, j = np.uint32(y), np.uint32(x)  # unsigned, to skip the check for wrapping
                    upper = image[i, j] + (x - j) * (image[i, j + one] - image[i, j])
                    below = image[i + one, j]
                    lower = below + (x - j) * (image[i + one, j + one] - below)
                    out[n, row, column] = upper + (y - i) * (lower - upper)
