"""Grey ink to the directions of its gradient, and a patch to one row of numbers."""

from functools import cache

import numpy as np

from inkgraph.graph.patches import SIDE
from inkgraph.kernels import borrowing_kernel
from inkgraph.lanes import WIDTH, load, new_table, spread, store

DIRECTIONS = 8  # clockwise from the right, in steps of 45°, towards the ink
GRID, POOLING = 7, 0.55  # cells along a patch's side, and the deviation of each in cells
SIZE = GRID * DIRECTIONS * GRID

_REACH = 3.2  # deviations from the middle of a cell, past which a pixel's share is next to nothing
_BATCH = 16  # patches whose planes fit in the cache


def direction_planes(grey: np.ndarray) -> np.ndarray:
    """Split the Sobel gradient at each pixel between the two nearest of eight directions.

    `grey` is (..., height, width), bright on zero, with paper assumed all round it.
    Returns (..., height, DIRECTIONS, width) float32.
    """
    *batch, height, width = grey.shape
    count, room = int(np.prod(batch)), -(-width // WIDTH) * WIDTH
    padded = np.zeros((count, height + 2, room + 2), np.float32)
    padded[:, 1:-1, 1 : width + 1] = grey.reshape(count, height, width)
    planes = new_table(count * height * DIRECTIONS, room)
    _split(padded, planes)
    return planes.reshape(*batch, height, DIRECTIONS, room)[..., :width]


def pooling(length: int, cells: int, deviation: float = POOLING) -> np.ndarray:
    """(cells, length): how much each pixel along an axis counts in each overlapping cell."""
    away = (np.arange(length) + 0.5) * cells / length - 0.5 - np.arange(cells)[:, None]
    weights = np.exp(-0.5 * (away / deviation) ** 2)
    return np.where(weights > 1e-6, weights, 0).astype(np.float32)  # denormal numbers are slow


def edge_maps(patches: np.ndarray) -> np.ndarray:
    """(n, SIZE) unit rows, each a flattened (GRID, DIRECTIONS, GRID), from (n, SIDE, SIDE)."""
    maps = pooled(patches, GRID, POOLING)
    return np.sqrt(maps, out=maps)


def pooled(patches: np.ndarray, cells: int, deviation: float) -> np.ndarray:
    """Rows that add up to 1, each a flattened (cells, DIRECTIONS, cells). At most WIDTH cells."""
    maps = np.empty((len(patches), cells * DIRECTIONS * cells), np.float32)
    pool, reach = _lanes(cells, deviation), int(_REACH * deviation * SIDE / cells)
    scratch = new_table(cells, DIRECTIONS * SIDE), new_table(1, maps.shape[1] + WIDTH)
    for first in range(0, len(patches), _BATCH):
        planes = direction_planes(patches[first : first + _BATCH])
        planes = planes.reshape(len(planes), SIDE, -1)
        _pool(planes, pool, reach, *scratch, maps[first : first + _BATCH])
    maps /= maps.sum(axis=1, keepdims=True) + 1e-9
    return maps


@cache
def _lanes(cells: int, deviation: float) -> np.ndarray:
    """(pixels, lanes): `pooling` with a lane for each cell."""
    return np.pad(pooling(SIDE, cells, deviation), ((0, WIDTH - cells), (0, 0))).T.copy()


@borrowing_kernel
def _pool(
    planes: np.ndarray,
    pool: np.ndarray,
    reach: int,
    rows: np.ndarray,
    cells: np.ndarray,
    maps: np.ndarray,
) -> None:
    """Down and then across, each with two sums at once so that neither waits for its last step."""
    grid = len(rows)
    for i in range(len(planes)):
        plane, out = planes[i], maps[i]
        for cell in range(grid):
            middle = int((cell + 0.5) * SIDE / grid)
            for c in range(0, DIRECTIONS * SIDE, SIDE):
                left = right = spread(0)
                for y in range(max(0, middle - reach), min(SIDE, middle + reach + 1)):
                    share = pool[np.uint64(y), np.uint64(cell)]
                    left, right = (
                        left + load(plane, y, c) * share,
                        right + load(plane, y, c + WIDTH) * share,
                    )
                store(rows, cell, c, left)
                store(rows, cell, c + WIDTH, right)
        for k in range(grid * DIRECTIONS):
            row, left, right = rows[k // DIRECTIONS, k % DIRECTIONS * SIDE :], spread(0), spread(0)
            for x in range(WIDTH):
                left += load(pool, x, 0) * row[x]
                right += load(pool, x + WIDTH, 0) * row[x + WIDTH]
            store(cells, 0, k * grid, left + right)
        for k in range(len(out)):
            out[k] = cells[0, k]


@borrowing_kernel
def _split(padded: np.ndarray, planes: np.ndarray) -> None:
    height = padded.shape[1] - 2
    for i in range(len(padded)):
        grey = padded[i]
        for row in range(height):
            at = (i * height + row) * DIRECTIONS
            for c in range(0, planes.shape[1], WIDTH):
                falling = load(grey, row + 2, c + 2) - load(grey, row, c)
                rising = load(grey, row, c + 2) - load(grey, row + 2, c)
                x = falling + rising + 2 * (load(grey, row + 1, c + 2) - load(grey, row + 1, c))
                y = falling - rising + 2 * (load(grey, row + 2, c + 1) - load(grey, row, c + 1))
                for quarter in range(0, DIRECTIONS, 2):
                    store(planes, at + quarter, c, max(x - max(y, 0 - y), 0))
                    store(planes, at + quarter + 1, c, max(min(x, y), 0) * 2**0.5)
                    x, y = y, 0 - x
