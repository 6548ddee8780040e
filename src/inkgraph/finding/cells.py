"""The edges in and around a box, on a grid that stretches with it."""

from typing import NamedTuple

import cv2
import numpy as np

from inkgraph.finding.boxes import grown
from inkgraph.finding.sheet import Sheet
from inkgraph.kernels import borrowing_kernel
from inkgraph.lanes import WIDTH
from inkgraph.match.edges.maps import DIRECTIONS, direction_planes

AXES = DIRECTIONS // 2  # opposite directions count as one
_BLUR = 0.6  # pixels of a patch
_FAINT = 0.15  # edges this weak are half believed, and stronger ones count alike
_BATCH = 16  # patches whose planes fit in the cache


class Grid(NamedTuple):
    """A box is `inner` cells a side, of `cell` pixels each, with one more cell all round it."""

    inner: int
    cell: int

    @property
    def window(self) -> int:
        return self.inner + 2

    @property
    def side(self) -> int:
        """Of a patch, in pixels."""
        return (self.inner + 4) * self.cell

    def patches(self, sheet: Sheet, boxes: np.ndarray) -> np.ndarray:
        """Each box with two cells round it. The outer ones keep the patch's rim out of sight."""
        return sheet.patches(grown(boxes, 1 + 4 / self.inner), self.side, self.side)

    def rows(self, patches: np.ndarray) -> np.ndarray:
        """The window of each patch, flattened."""
        parts = np.split(patches, range(_BATCH, len(patches), _BATCH))
        windows = np.concatenate([self.cells(part)[:, 1:-1, 1:-1] for part in parts])
        return windows.reshape(len(patches), np.prod(windows.shape[1:]))

    def cells(self, patches: np.ndarray) -> np.ndarray:
        """(patches, rows, columns, channels): the edges along each axis, and the ink."""
        count, height, width = patches.shape
        soft = (
            cv2.GaussianBlur(patches.reshape(-1, width), (3, 3), _BLUR).reshape(patches.shape)
            if count
            else patches
        )
        channels = AXES + 1
        cells = np.empty((count, height // self.cell, width // self.cell, channels), np.float32)
        whole_lanes = np.zeros((count, height, width + -width % WIDTH), np.float32)
        whole_lanes[..., :width] = soft
        planes = direction_planes(whole_lanes)
        _pool(planes, soft, self.cell, np.empty((channels, width), np.float32), cells)
        _level(cells, np.empty(cells.shape[1:3], np.float32), _FAINT)
        return cells


@borrowing_kernel
def _pool(
    planes: np.ndarray, ink: np.ndarray, cell: int, sums: np.ndarray, cells: np.ndarray
) -> None:
    """Each pixel is shared between the two nearest cells, down and then across."""
    count, height, width = ink.shape
    for i in range(count):
        for row in range(cells.shape[1]):
            sums[:] = 0
            first = row * cell - cell // 2
            for y in range(max(0, first), min(height, first + 2 * cell)):
                share = np.float32((cell - abs(y + 0.5 - (row + 0.5) * cell)) / cell**2)
                for k in range(DIRECTIONS + 1):
                    source = planes[i, y, k] if k < DIRECTIONS else ink[i, y]
                    target = sums[k % AXES if k < DIRECTIONS else AXES]
                    for x in range(width):
                        target[x] += share * source[x]
            out = cells[i, row]
            out[:] = 0
            for step in range(-(cell // 2), 2 * cell - cell // 2):
                share = np.float32((cell - abs(step + 0.5 - 0.5 * cell)) / cell**2)
                for k in range(AXES + 1):
                    for column in range(step < 0, min(len(out), (width - 1 - step) // cell + 1)):
                        out[np.uint64(column), k] += (
                            share * sums[k, np.uint64(column * cell + step)]
                        )


@borrowing_kernel
def _level(cells: np.ndarray, strength: np.ndarray, faint: float) -> None:
    """Divide by the strength of the edges nearby, so that a thin pen counts as a thick one does."""
    count, height, width, channels = cells.shape
    for i in range(count):
        for y in range(height):
            for x in range(width):
                total = np.float32(0)
                for k in range(channels - 1):
                    total += cells[i, y, x, k]
                strength[y, x] = total
        for y in range(height):
            above, here, below = (
                strength[max(y - 1, 0)],
                strength[y],
                strength[min(y + 1, height - 1)],
            )
            for x in range(width):
                if here[x] > 0:
                    a, b = np.uint64(max(x - 1, 0)), np.uint64(min(x + 1, width - 1))
                    near = above[a] + above[x] + above[b] + below[a] + below[x] + below[b]
                    gain = np.float32(1 / ((near + here[a] + here[x] + here[b]) / 9 + faint))
                    for k in range(channels - 1):
                        cells[i, y, x, k] = np.sqrt(cells[i, y, x, k] * gain)
