"""Kernel ridge regression among a query's nearest examples alone.

It votes nearly as one solve over all the examples would, and there is nothing to fit beforehand.
"""

from typing import Any

import numpy as np
from numba.extending import register_jitable

from inkgraph.kernels import borrowing_kernel, inner_kernel
from inkgraph.lanes import WIDTH, load, new_table, spread, store, total

NEIGHBOURS = 2 * WIDTH
RIDGE = 0.05


@register_jitable
def affinity(cosine: Any) -> Any:
    """The kernel: a polynomial that falls like exp(3 (cosine - 1))."""
    base = 0.625 + 0.375 * cosine
    base *= base
    base *= base
    return base * base


def nearest(cosines: np.ndarray, origins: np.ndarray, count: int) -> np.ndarray:
    """The columns of each row's `count` largest values, the largest first.

    Of the columns that have the same `origins`, only the best is taken.
    """
    chosen = np.zeros((len(cosines), count), np.int64)
    _choose(cosines, origins, np.empty(count, np.float32), chosen)
    return chosen


def solve(examples: np.ndarray, near: np.ndarray, values: np.ndarray) -> np.ndarray:
    """For each row of `near`, (K + ridge)⁻¹ values, where K is the kernel among those examples.

    `examples` are unit rows, padded to whole lanes.
    """
    result = np.array(values, np.float32)
    _solve(examples, near, new_table(NEIGHBOURS, NEIGHBOURS), result)
    return result


@borrowing_kernel
def _choose(cosines: np.ndarray, origins: np.ndarray, kept: np.ndarray, chosen: np.ndarray) -> None:
    last = len(kept) - 1
    for query in range(len(cosines)):
        kept[:] = -np.inf
        row, columns = cosines[query], chosen[query]
        for column in range(len(row)):
            if row[column] <= kept[last]:
                continue
            place = min(column, last)
            if origins[column] != column:  # a copy can only take the place of its kin
                for k in range(place):
                    if kept[k] > -np.inf and origins[columns[k]] == origins[column]:
                        place = k
            if row[column] > kept[place]:
                while place > 0 and kept[place - 1] < row[column]:
                    kept[place], columns[place] = kept[place - 1], columns[place - 1]
                    place -= 1
                kept[place], columns[place] = row[column], column


@borrowing_kernel
def _solve(examples: np.ndarray, near: np.ndarray, system: np.ndarray, values: np.ndarray) -> None:
    count = near.shape[1]
    for query in range(len(near)):
        _fill_upper(examples, near[query], system)
        x = values[query]
        for pivot in range(count):  # Gaussian elimination, which needs only the upper triangle
            scale = np.float32(1) / system[pivot, pivot]
            for row in range(pivot + 1, count):
                share = system[pivot, row] * scale
                x[row] -= share * x[pivot]
                for c in range(row // WIDTH * WIDTH, NEIGHBOURS, WIDTH):
                    store(system, row, c, load(system, row, c) - load(system, pivot, c) * share)
        for pivot in range(count - 1, -1, -1):
            x[pivot] /= system[pivot, pivot]
            for row in range(pivot):
                x[row] -= system[row, pivot] * x[pivot]


@inner_kernel
def _fill_upper(examples: np.ndarray, near: np.ndarray, system: np.ndarray) -> None:
    """Two rows by two at a time, which halves the loads."""
    system[:] = 0
    last = len(near) - 1
    for i in range(0, len(near), 2):
        for j in range(i, len(near), 2):
            a, b, c, d = near[i], near[min(i + 1, last)], near[j], near[min(j + 1, last)]
            ac = ad = bc = bd = spread(0)
            for k in range(0, examples.shape[1], WIDTH):
                ac += load(examples, a, k) * load(examples, c, k)
                ad += load(examples, a, k) * load(examples, d, k)
                bc += load(examples, b, k) * load(examples, c, k)
                bd += load(examples, b, k) * load(examples, d, k)
            system[i, j], system[i, j + 1] = total(ac), total(ad)
            system[i + 1, j], system[i + 1, j + 1] = total(bc), total(bd)
    for i in range(len(near)):
        for c in range(0, NEIGHBOURS, WIDTH):
            store(system, i, c, affinity(load(system, i, c)))
        system[i, i] = 1 + RIDGE
