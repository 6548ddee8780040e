"""A matrix product whose every row is the same to the last bit, whatever other rows come with it.

BLAS sums in an order that depends on the shapes, and an answer must not depend on its batch.
"""

import numpy as np

from inkgraph.kernels import borrowing_kernel
from inkgraph.lanes import WIDTH, load, new_table, spread, store


def products(rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    """`rows @ others.T` in float32. Any further columns of `others` are ignored."""
    out = np.empty((len(rows), len(others)), np.float32)
    _multiply(rows, others, new_table(rows.shape[1], WIDTH), new_table(4, WIDTH), out)
    return out


@borrowing_kernel
def _multiply(
    rows: np.ndarray, others: np.ndarray, panel: np.ndarray, sums: np.ndarray, out: np.ndarray
) -> None:
    """A lane for each of sixteen rows, against four others at a time."""
    last = len(others) - 1
    for first in range(0, len(rows), WIDTH):
        count = min(WIDTH, len(rows) - first)
        for lane in range(WIDTH):
            row = rows[first + min(lane, count - 1)]
            for k in range(len(panel)):
                panel[k, lane] = row[k]
        for j in range(0, len(others), 4):
            a, b = others[j], others[min(j + 1, last)]
            c, d = others[min(j + 2, last)], others[min(j + 3, last)]
            by_a = by_b = by_c = by_d = spread(0)
            for k in range(len(panel)):
                values = load(panel, k, 0)
                by_a, by_b = by_a + values * a[k], by_b + values * b[k]
                by_c, by_d = by_c + values * c[k], by_d + values * d[k]
            store(sums, 0, 0, by_a)
            store(sums, 1, 0, by_b)
            store(sums, 2, 0, by_c)
            store(sums, 3, 0, by_d)
            for lane in range(count):
                for k in range(min(4, last + 1 - j)):
                    out[np.uint64(first + lane), np.uint64(j + k)] = sums[k, lane]
