"""Directed graphs and multigraphs, against brute force and against networkx."""

import math
from itertools import combinations, permutations

import networkx as nx
import numpy as np
import pytest

from inkgraph import graph_edit_distance, graph_edit_distance_matrix

KINDS = [nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph]


def random_graph(kind, rng, loops=True, most=4):
    graph, nodes = kind(), int(rng.integers(most + 1))
    graph.add_nodes_from(rng.permutation(nodes).tolist())
    for u, v in rng.integers(nodes, size=(rng.integers(7), 2)).tolist() if nodes else ():
        if loops or u != v:
            graph.add_edge(u, v)
    return graph


def mappings(first, second):
    for size in range(min(len(first), len(second)) + 1):
        for kept in combinations(first, size):
            yield from (dict(zip(kept, to, strict=True)) for to in permutations(second, size))


def price(mapping, first, second, substitute, delete, insert):
    total = sum(substitute[a, mapping[a]] if a in mapping else delete[a] for a in first)
    return total + sum(insert[b] for b in second if b not in mapping.values())


def brute_force(g1, g2, tables):
    def edges_by_ends(graph, name):
        found = {}
        for number, edge in enumerate(graph.edges):
            ends = tuple(map(name, edge[:2]))
            found.setdefault(ends if graph.is_directed() else frozenset(ends), []).append(number)
        return found

    def cost(mapping):
        old, new = edges_by_ends(g1, lambda u: mapping.get(u, ~u)), edges_by_ends(g2, int)
        order = {list(g1).index(u): list(g2).index(v) for u, v in mapping.items()}
        total = price(order, range(len(g1)), range(len(g2)), *tables[:3])
        for ends in {*old, *new}:
            sides = old.get(ends, []), new.get(ends, [])
            total += min(price(way, *sides, *tables[3:]) for way in mappings(*sides))
        return total

    return min(map(cost, mappings(g1, g2)))


@pytest.mark.parametrize("forbidden", [0, 0.25])
@pytest.mark.parametrize("kind", KINDS)
def test_any_costs_agree_with_brute_force_and_the_path_is_true(kind, forbidden):
    for seed in range(80):
        rng = np.random.default_rng(seed)
        g1, g2, costs = random_graph(kind, rng), random_graph(kind, rng), {}
        for part in ("node", "edge"):
            a, b = (len(getattr(graph, f"{part}s")) for graph in (g1, g2))
            for edit, shape in {"subst": (a, b), "del": a, "ins": b}.items():
                table = np.where(rng.random(shape) < forbidden, np.inf, rng.random(shape))
                costs[f"{part}_{edit}_cost"] = table
        result = graph_edit_distance(g1, g2, **costs)
        assert result.exact, seed
        assert math.isclose(result.distance, brute_force(g1, g2, [*costs.values()])), seed
        assert math.isclose(result.distance, sum(edit.cost for edit in result.path)), seed
        edits = [edit for edit in result.path if edit.part == "edge"]
        assert sorted(edit.source for edit in edits if edit.source) == sorted(g1.edges)
        assert sorted(edit.target for edit in edits if edit.target) == sorted(g2.edges)
        ends = list if g1.is_directed() else set
        for edit in edits:
            if edit.kind == "substitute":
                assert ends(map(result.mapping.get, edit.source[:2])) == ends(edit.target[:2])


@pytest.mark.parametrize("kind", KINDS)
def test_default_costs_agree_with_networkx(kind):
    """With no loops, which networkx may turn into other edges."""
    rng = np.random.default_rng(0)
    graphs = [random_graph(kind, rng, loops=False, most=5) for _ in range(9)]
    expected = [[nx.graph_edit_distance(a, b) for b in graphs] for a in graphs]
    assert graph_edit_distance_matrix(graphs).distance.tolist() == expected


def test_directions_and_parallel_edges_count_and_have_their_attributes():
    outward, inward = nx.DiGraph([(0, 1), (0, 2)]), nx.DiGraph([(1, 0), (2, 0)])
    assert graph_edit_distance(outward, inward).distance == 2
    twice = nx.MultiGraph([(0, 1, {"wire": "red"}), (0, 1, {"wire": "blue"})])
    once = nx.Graph([(0, 1, {"wire": "blue"})])
    result = graph_edit_distance(twice, once, edge_match=dict.__eq__)
    assert result.distance == 1
    assert result.path[0] == ("delete", "edge", (0, 1, 0), None, 1)


def test_a_shuffled_directed_graph_is_recognised_and_its_reverse_is_not():
    graph = nx.gnm_random_graph(30, 70, 1, directed=True)
    order = np.random.default_rng(0).permutation(30)
    shuffled = nx.from_numpy_array(nx.to_numpy_array(graph, order), create_using=nx.DiGraph)
    assert graph_edit_distance(graph, shuffled).distance == 0
    assert graph_edit_distance(graph, graph.reverse(), upper_bound=0).lower_bound > 0
