"""The edit distances between many graphs, on all cores."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import combinations_with_replacement, product
from threading import Event
from typing import Any, NamedTuple

import networkx as nx
import numpy as np

from inkgraph.errors import InkgraphError
from inkgraph.kernels import thread_count
from inkgraph.match.exact.distance import search_limits, timer
from inkgraph.match.exact.problem import Costs
from inkgraph.match.exact.solver import DEFAULT_BUDGET
from inkgraph.match.exact.tables import CostModel, Indexed, index, search


class EditDistances(NamedTuple):
    """Three arrays, each with a row for every first graph and a column for every second."""

    distance: np.ndarray
    lower_bound: np.ndarray
    exact: np.ndarray


def graph_edit_distance_matrix(
    graphs: Iterable[Any],
    others: Iterable[Any] | None = None,
    *,
    upper_bound: float | None = None,
    budget: float | None = DEFAULT_BUDGET,
    timeout: float | None = None,
    n_jobs: int | None = -1,
    **costs: Any,
) -> EditDistances:
    """`graph_edit_distance` from each of `graphs` to each of `others`, by default themselves.

    It takes the same costs, and the limits apply to each pair. Cost functions are called from
    `n_jobs` threads.
    """
    steps, most, seconds = search_limits(budget=budget, upper_bound=upper_bound, timeout=timeout)
    model, stop = CostModel(**costs), Event()
    rows = _index_all(graphs)
    columns = rows if others is None else _index_all(others)
    bounds = np.empty((2, len(rows), len(columns)))

    def bound(i: int, j: int, tables: Costs) -> tuple[float, float]:
        expired = timer(seconds)
        found = search(rows[i], columns[j], tables, steps, most, lambda: stop.is_set() or expired())
        return found.cost, found.lower_bound

    def work() -> None:
        for i, j in pairs:  # shared, so that a slow pair holds up one thread only
            if stop.is_set():
                return
            forth = model.tabulate(rows[i], columns[j])
            bounds[:, i, j] = bound(i, j, forth)
            if others is None and i != j:
                back = model.tabulate(rows[j], rows[i])
                bounds[:, j, i] = bounds[:, i, j] if _mirrors(forth, back) else bound(j, i, back)

    pairs: Iterable[tuple[int, int]] = (
        combinations_with_replacement(range(len(rows)), 2)
        if others is None
        else product(range(len(rows)), range(len(columns)))
    )
    threads = thread_count(n_jobs)
    with ThreadPoolExecutor(threads) as pool:
        try:
            running = {pool.submit(work) for _ in range(threads)}
            while running:  # on Windows, an endless wait would not notice Ctrl-C
                finished, running = wait(running, timeout=0.1)
                for worker in finished:
                    worker.result()
        finally:
            stop.set()  # after Ctrl-C or an error, the pool would wait for every search
    return EditDistances(bounds[0], bounds[1], bounds[0] == bounds[1])


def _index_all(graphs: Iterable[Any]) -> list[Indexed]:
    if isinstance(graphs, nx.Graph) or not isinstance(graphs, Iterable):
        raise InkgraphError(f"Expected a list of graphs, not one {type(graphs).__name__}.")
    return [index(graph) for graph in graphs]


def _mirrors(forth: Costs, back: Costs) -> bool:
    """Whether each edit one way costs as much as undoing it, so that one search serves both."""
    undo = (back.node_subst.T, back.node_ins, back.node_del)
    undo_edges = (back.edge_subst.T, back.edge_ins, back.edge_del)
    return all(map(np.array_equal, forth, undo + undo_edges))
