"""Finding the cheapest of a query's candidates, in flat arrays that are sorted by query."""

import numpy as np

from inkgraph.kernels import borrowing_kernel


def best_two(
    query: np.ndarray, class_: np.ndarray, costs: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each pair, its query's cheapest, and the cheapest of another class if there is one."""
    best = cheapest_beside(query, query, costs)
    return best, cheapest_beside(query, query, np.where(class_ == class_[best], np.inf, costs))


def cheapest_beside(query: np.ndarray, group: np.ndarray, costs: np.ndarray) -> np.ndarray:
    """For each item, the first of the cheapest with the same query and group."""
    cheapest = np.empty(len(query), np.int64)
    _find_cheapest(
        np.ascontiguousarray(query), np.ascontiguousarray(group), costs.astype(float), cheapest
    )
    return cheapest


@borrowing_kernel
def _find_cheapest(
    query: np.ndarray, group: np.ndarray, costs: np.ndarray, out: np.ndarray
) -> None:
    first = 0
    for i in range(len(query)):
        first = first if query[first] == query[i] else i
        j, out[i] = first, -1
        while j < len(query) and query[j] == query[i]:
            if group[j] == group[i] and (out[i] < 0 or costs[j] < costs[out[i]]):
                out[i] = j
            j += 1
