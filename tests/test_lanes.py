import numba
import numpy as np
import pytest

from inkgraph import lanes
from inkgraph.lanes import gather, least, load, store, tag, tagged_in_turn, total


def test_arithmetic_agrees_with_numpy():
    @numba.njit
    def compute(table):
        a, b = load(table, 0, 0), load(table, 1, 0)
        store(table, 2, 0, lanes.root(max(min(a * b - 1, 2 / b), 0) + lanes.counting(3)))
        return total(a), least(b)

    table = np.random.default_rng(0).uniform(0.5, 3, (3, 16)).astype(np.float32)
    a, b = table[:2]
    assert np.allclose(compute(table), (a.sum(), b.min()))
    assert np.allclose(table[2], np.sqrt(np.clip(a * b - 1, 0, 2 / b) + np.arange(3, 19)))


def test_a_minimum_of_tagged_values_says_where_it_was():
    @numba.njit
    def compute(table):
        values = tagged_in_turn(load(table, 0, 0), 16)
        store(table, 0, 16, gather(table, 1, values))
        return tag(least(values))

    table = np.random.default_rng(1).uniform(1, 9, (2, 32)).astype(np.float32)
    assert compute(table) == 16 + table[0, :16].argmin()
    assert np.array_equal(table[0, 16:], table[1, 16:])


def test_tables_start_on_a_cache_line():
    assert all(lanes.new_table(rows, 16).ctypes.data % 64 == 0 for rows in range(1, 20))


def test_a_bounds_check_sees_every_lane():
    @numba.njit(boundscheck=True)
    def copy(table, row, source, target, first_tag):
        values = load(table, row, source)
        store(table, 0, target, gather(table, 0, tagged_in_turn(values, first_tag)))

    table = np.ones((2, 20), np.float32)
    copy(table, 1, 4, 4, 4)
    for outside in ((2, 0, 0, 0), (0, 5, 0, 0), (0, -1, 0, 0), (0, 0, 5, 0), (0, 0, 0, 5)):
        with pytest.raises(IndexError):
            copy(table, *outside)
