import _thread
import math
import signal
import sys
import threading
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pytest

from inkgraph import InkgraphError, graph_edit_distance, graph_edit_distance_matrix
from inkgraph.match.exact import Costs, adjacency, solve, solver

HARD = nx.gnm_random_graph(40, 200, 1), nx.gnm_random_graph(40, 200, 2)
PATH = nx.path_graph(3)


def coloured(colours, edges=()):
    graph = nx.Graph()
    graph.add_nodes_from((name, {"colour": colour}) for name, colour in colours.items())
    graph.add_weighted_edges_from(edges)
    return graph


@pytest.mark.parametrize(
    ("g1", "g2", "distance"),
    [
        (nx.Graph(), nx.Graph(), 0),
        (nx.Graph(), PATH, 5),
        (nx.cycle_graph(6), nx.wheel_graph(7), 7),
        (nx.cycle_graph(6), nx.disjoint_union(nx.cycle_graph(3), nx.cycle_graph(3)), 4),
        (nx.Graph([(0, 0), (0, 1)]), nx.Graph([(0, 1), (1, 1)]), 0),
        (nx.Graph([(0, 0)]), nx.Graph([(0, 1)]), 3),
        (nx.star_graph(3), nx.path_graph(4), 2),
    ],
)
def test_default_costs_in_both_directions(g1, g2, distance):
    for result in (graph_edit_distance(g1, g2), graph_edit_distance(g2, g1)):
        assert (result.distance, result.lower_bound, result.exact) == (distance, distance, True)


def test_functions_get_attributes_and_the_path_uses_the_graphs_names():
    g1 = coloured({"a": "red", "b": "blue", "c": "red"}, [("a", "b", 1), ("b", "c", 7)])
    g2 = coloured({(0, 0): "blue", (0, 1): "red"}, [((0, 0), (0, 1), 1.5)])
    result = graph_edit_distance(
        g1,
        g2,
        node_subst_cost=lambda a, b: 0 if a["colour"] == b["colour"] else math.inf,
        node_del_cost=lambda node: len(node["colour"]),
        edge_subst_cost=lambda a, b: abs(a["weight"] - b["weight"]),
        edge_del_cost=2,
    )
    assert result.distance == 5.5
    assert result.mapping == {"a": (0, 1), "b": (0, 0)}
    assert result.path[0] == ("delete", "edge", ("b", "c"), None, 2)
    assert ("delete", "node", "c", None, 3) in result.path


def test_match_functions_give_way_to_costs():
    red, blue = coloured({0: "red"}), coloured({0: "blue"})
    assert graph_edit_distance(red, blue, node_match=dict.__eq__).distance == 1
    assert graph_edit_distance(red, blue, node_match=dict.__eq__, node_subst_cost=0).distance == 0


def test_takes_anything_with_to_networkx():
    assert graph_edit_distance(SimpleNamespace(to_networkx=lambda: PATH), PATH).distance == 0


@pytest.mark.parametrize("never", [math.inf, sys.float_info.max])
def test_forbidden_deletions_test_for_a_subgraph(never):
    costs = {"node_del_cost": never, "edge_del_cost": never, "node_ins_cost": 0, "edge_ins_cost": 0}
    assert graph_edit_distance(nx.cycle_graph(5), nx.petersen_graph(), **costs).distance == 0
    absent = graph_edit_distance(nx.cycle_graph(4), nx.petersen_graph(), **costs)
    assert absent.exact and absent.distance == math.inf and absent.path


def test_recognises_a_shuffled_graph_whose_nodes_all_look_alike():
    graph, order = nx.random_regular_graph(3, 50, 1), np.random.default_rng(0).permutation(50)
    shuffled = nx.from_numpy_array(nx.to_numpy_array(graph, order))
    assert graph_edit_distance(graph, shuffled).distance == 0


def test_a_budget_gives_the_same_answer_however_it_is_sliced(monkeypatch):
    first = graph_edit_distance(*HARD, budget=3_000_000)
    assert not first.exact and first.lower_bound < first.distance
    assert first.distance <= graph_edit_distance(*HARD, budget=0).distance
    monkeypatch.setattr(solver, "_SLICE", 1)
    assert graph_edit_distance(*HARD, budget=3_000_000) == first


def test_a_timeout_still_gives_a_path():
    result = graph_edit_distance(*HARD, budget=None, timeout=0.01)
    assert not result.exact and sum(edit.cost for edit in result.path) == result.distance


@pytest.mark.parametrize(
    "search",
    [
        lambda: graph_edit_distance(*HARD, budget=None),
        lambda: graph_edit_distance_matrix(HARD, budget=None),
    ],
)
def test_ctrl_c_stops_an_endless_search(search, request):
    # A process started in the background ignores Ctrl-C, and would search for ever.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    graph_edit_distance(PATH, PATH)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.1, _thread.interrupt_main).start()
        search()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"g1": nx.DiGraph()}, "One graph is directed"),
        ({"g2": nx.MultiGraph([(0, 1)] * 201)}, "201 parallel edges"),
        ({"g1": np.eye(3)}, "not ndarray"),
        ({"g1": nx.empty_graph(1_001)}, "1,001 nodes"),
        ({"g1": nx.complete_graph(90), "g2": nx.complete_graph(90)}, "4,005 edges"),
        ({"node_del_cost": [1, -1, 1]}, "node_del_cost is -1.0 for 1"),
        ({"edge_subst_cost": lambda a, b: math.nan}, r"is nan for \(0, 1\) and \(0, 1\)"),
        ({"node_ins_cost": lambda node: "dear"}, "node_ins_cost must give one number"),
        ({"node_subst_cost": np.ones(3)}, r"shape \(3,\), not \(3, 3\)"),
        ({"budget": -1}, "budget must be"),
        ({"timeout": math.nan}, "timeout must be"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(InkgraphError, match=message):
        graph_edit_distance(**{"g1": PATH, "g2": PATH} | arguments)


@pytest.mark.parametrize("costs", [{}, {"node_ins_cost": 3}])
def test_the_matrix_equals_the_pairs(costs):
    graphs = [nx.gnm_random_graph(n, n + 1, n) for n in range(8)]
    expected = [[graph_edit_distance(a, b, **costs).distance for b in graphs] for a in graphs]
    square = graph_edit_distance_matrix(graphs, **costs)
    assert square.distance.tolist() == expected and square.exact.all()
    assert graph_edit_distance_matrix(graphs[:2], graphs, **costs).distance.tolist() == expected[:2]
    assert graph_edit_distance_matrix([], graphs).distance.shape == (0, 8)


def test_the_matrix_passes_on_errors():
    with pytest.raises(KeyError, match="colour"):
        graph_edit_distance_matrix([PATH, PATH], node_del_cost=lambda node: node["colour"])
    with pytest.raises(InkgraphError, match="list of graphs"):
        graph_edit_distance_matrix(PATH, PATH)


def test_arrays_in_and_out():
    stroke, dot = adjacency(3, [(0, 2), (1, 2)]), adjacency(1, [])
    subst, no_edges = np.array([[0.5], [0.25], [np.inf]]), np.zeros((2, 0))
    costs = Costs(subst, np.ones(3), np.ones(1), no_edges, np.full(2, 0.125), np.zeros(0))
    found = solve(stroke, dot, costs)
    assert found.mapping.tolist() == [-1, 0, -1] and found.edge_mapping.tolist() == [-1, -1]
    assert found.exact and found.cost == 2.5
    with pytest.raises(InkgraphError, match="shapes"):
        solve(dot, stroke, costs)
    with pytest.raises(InkgraphError, match="NaN"):
        solve(stroke, dot, costs._replace(node_subst=subst * np.nan))


@pytest.mark.parametrize("edges", [[(0, 1), (1, 0)], [(0, 2)], [(0, -1)]])
def test_an_edge_list_must_be_a_simple_graph(edges):
    with pytest.raises(InkgraphError, match="distinct pairs"):
        adjacency(2, edges)
