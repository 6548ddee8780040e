"""Descriptions of images whose dot products serve as a similarity."""

import numpy as np

from inkgraph.errors import InkgraphError
from inkgraph.ink.distort import warp
from inkgraph.kernels import borrowing_kernel
from inkgraph.lanes import WIDTH, least, load, new_table, spread, store

SIDE = 18  # pixels across the aligned image
CELLS = 6  # places across it at which edges are counted
DIRECTIONS = 8
REACH = 2.2  # half of its width, in standard deviations of the ink
FLOOR = 0.12  # ink fainter than this share of the brightest is noise
STRETCH = 0.5  # how far a narrow symbol is widened toward a square

_centres = (np.arange(CELLS) + 0.5) * SIDE / CELLS - 0.5
_offsets = (np.arange(SIDE) - _centres[:, None]) / (0.5 * SIDE / CELLS)
_POOL = np.zeros((SIDE, WIDTH), np.float32)  # what each row or column gives to each cell
_POOL[:, :CELLS] = np.exp(-(_offsets.T**2) / 2).round(12)


def pixel_features(batch: np.ndarray) -> np.ndarray:
    """Each item as a unit vector, so that similarity is the plain cosine. Any shape will do."""
    rows = batch.reshape(len(batch), -1).astype(np.float32)
    rows /= np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None] + 1e-12
    return rows


def aligned_features(images: np.ndarray) -> np.ndarray:
    """Which way the edges of the ink face in each region, once place, size and slant are undone."""
    if images.ndim != 3:
        raise InkgraphError(
            f"Expected images of shape (n, h, w), not {images.shape}. "
            'For plain vectors, use similarity="cosine".'
        )
    ink = np.array(images, np.float32, order="C")
    _drop_noise(ink.reshape(len(ink), -1))
    ink, frames = np.ascontiguousarray(_reduce(ink)), np.empty((len(ink), 2, 3))
    _find_frames(ink, frames)
    pooled = np.empty((len(ink), DIRECTIONS, CELLS, CELLS), np.float32)
    room = new_table(DIRECTIONS, WIDTH), new_table(DIRECTIONS * CELLS, WIDTH)
    _pool_edges(warp(ink, frames, (SIDE + 2, SIDE + 2)), _POOL, *room, pooled)
    return pixel_features(np.sqrt(pooled, out=pooled))


def _reduce(ink: np.ndarray) -> np.ndarray:
    """Sum blocks of a large image, as its thin strokes would slip between the samples."""
    block = max(ink.shape[1:]) // (SIDE + 6)
    for axis in (1, 2) if block > 1 else ():
        ink = np.add.reduceat(ink, np.arange(0, ink.shape[axis], block), axis)
    return ink


@borrowing_kernel
def _drop_noise(images: np.ndarray) -> None:
    for n in range(len(images)):
        image, peak = images[n], spread(0)
        for i in range(0, len(image) - WIDTH + 1, WIDTH):
            peak = max(peak, load(images, n, i))
        for i in range(len(image) // WIDTH * WIDTH, len(image)):
            peak = max(peak, image[i])
        floor = np.float32(-FLOOR) * least(0 - peak)
        for i in range(len(image)):
            image[i] = image[i] - floor if image[i] > floor else 0


@borrowing_kernel
def _find_frames(ink: np.ndarray, frames: np.ndarray) -> None:
    """For each image, the affine map from an upright, centred frame onto its ink."""
    height, width = ink.shape[1:]
    for n in range(len(ink)):
        mass, y, x, yy, xy, xx = 1e-12, 0.0, 0.0, 0.0, 0.0, 0.0
        for i in range(height):
            row, down = ink[n, i], i - (height - 1) / 2
            weight = first = second = 0.0
            for j in range(width):
                square, across = row[j] * row[j], j - (width - 1) / 2  # faint noise has little say
                weight += square
                first += square * across
                second += square * across * across
            mass, x, xx = mass + weight, x + first, xx + second
            y, xy, yy = y + weight * down, xy + first * down, yy + weight * down * down
        y, x = y / mass, x / mass
        yy, xy, xx = yy / mass - y * y + 0.5, xy / mass - x * y, xx / mass - x * x + 0.5
        slant = xy / max(yy, xx)  # by the larger variance, or flat symbols would be sheared
        xx += slant * slant * yy - 2 * slant * xy
        step = 2 * REACH / SIDE * max(yy, xx) ** ((1 - STRETCH) / 2)
        tall, wide = step * yy ** (STRETCH / 2), step * xx ** (STRETCH / 2)
        frames[n, 0, 0], frames[n, 0, 1], frames[n, 0, 2] = tall, 0, y
        frames[n, 1, 0], frames[n, 1, 1], frames[n, 1, 2] = slant * tall, wide, x


@borrowing_kernel
def _pool_edges(
    images: np.ndarray, pool: np.ndarray, row: np.ndarray, cells: np.ndarray, out: np.ndarray
) -> None:
    """Share each pixel's Sobel gradient between the two nearest directions, and among the cells.

    A lane is a column of cells.
    """
    for n in range(len(images)):
        for k in range(len(cells)):
            store(cells, k, 0, 0)
        for i in range(SIDE):
            above, level, below = images[n, i], images[n, i + 1], images[n, i + 2]
            for way in range(DIRECTIONS):
                store(row, way, 0, 0)
            for j in range(SIDE):
                falling, rising = below[j + 2] - above[j], below[j] - above[j + 2]
                dy = falling + rising + np.float32(2) * (below[j + 1] - above[j + 1])
                dx = falling - rising + np.float32(2) * (level[j + 2] - level[j])
                up, left, shares = int(dy < 0), int(dx < 0), load(pool, j, 0)
                axis, slope = up if abs(dy) > abs(dx) else 2 + left, 4 + 2 * up + left
                store(row, axis, 0, load(row, axis, 0) + shares * abs(abs(dy) - abs(dx)))
                store(
                    row, slope, 0, load(row, slope, 0) + shares * (2**0.5 * min(abs(dy), abs(dx)))
                )
            for way in range(DIRECTIONS):
                for cell in range(CELLS):
                    k = way * CELLS + cell
                    store(cells, k, 0, load(cells, k, 0) + load(row, way, 0) * pool[i, cell])
        for k in range(len(cells)):
            for column in range(CELLS):
                out[n, k // CELLS, k % CELLS, column] = cells[k, column]
