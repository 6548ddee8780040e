import numpy as np
import pytest
from polylines import graph_of

from inkgraph.concept.fold import Folding, final_draft, fold
from inkgraph.concept.ranges import Range, summarise
from inkgraph.concept.traverse import (
    correspond_by_traversal,
    endpoint_similarity,
    pair_endpoints,
    pair_in_order,
    start_points,
)

STRICT = Folding(correspond_by_traversal, support=1)
BAR = [(0, -1), (0, 1)]
SQUARE = [(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]


def folded(*graphs):
    """The last graph, and (operator, part) for all that was removed."""
    steps = fold(graphs, STRICT)
    return steps[-1].graph, [removed[:2] for step in steps for removed in step.reductions]


def test_the_start_is_the_top_left_cluster_of_ends_that_both_graphs_have():
    concept = graph_of([(1, 1), (1, -1), (-1, -1)])
    assert start_points(concept, graph_of([(-0.8, -1), (1, -1), (1, 0.8)])) == [
        (2, 0),
        (0, 2),
        (1, 1),
    ]
    assert start_points(concept, graph_of([(0.5, -1), (1, -1), (1, 0.8)]))[0] == (0, 2)


def test_a_ring_starts_at_a_corner_and_is_walked_the_same_way_round():
    backwards = graph_of([(1, 1), (1, -1), (-1, -1), (-1, 1), (1, 1)])
    assert start_points(graph_of(SQUARE), backwards)[0] == (0, 2)
    pairing = correspond_by_traversal(graph_of(SQUARE), backwards)
    assert pairing.points.tolist() == [2, 1, 0, 3]
    assert pairing.pieces[:8].tolist() == [7, 6, 5, 4, 3, 2, 1, 0]


def test_endpoint_similarity_falls_with_distance_and_has_a_threshold():
    concept, example = graph_of(BAR), graph_of([(0, -0.7), (0, 2.8)])
    expected = [[1 - 0.3 / 3, 0], [1 - 1.7 / 3, 1 - 1.8 / 3]]
    assert endpoint_similarity(concept, example) == pytest.approx(np.array(expected))
    assert pair_endpoints(concept, example) == {0: 0}


def test_a_redundant_endpoint_goes_with_its_path_and_its_intersection_becomes_a_corner():
    ell = [(0, -1), (0, 1), (1, 1)]
    graph, removed = folded(graph_of(ell, [(0, 1), (-1, 1)]), graph_of(ell))
    assert removed == [("endpoint removal", "L2")]
    assert graph.kinds == ["end", "corner", "end"]


def test_a_branch_that_only_the_example_has_changes_nothing():
    graph, removed = folded(graph_of(BAR), graph_of([(0, -1), (0, 0), (0, 1)], [(0, 0), (1, 0)]))
    assert not removed
    assert graph.points.tolist() == [[0, -1], [0, 1]]


def test_two_intersections_that_the_example_has_as_one_are_merged():
    up, down = (0, -0.1), (0, 0.1)
    split = graph_of([(0, -1), up, down, (0, 1)], [(-1, -0.1), up], [down, (1, 0.1)])
    cross = graph_of([(0, -1), (0, 0), (0, 1)], [(-1, 0), (0, 0), (1, 0)])
    graph, removed = folded(split, cross)
    assert [operator for operator, _ in removed] == ["intersection merging"]
    assert sorted(graph.degrees) == [1, 1, 1, 1, 4]
    assert not folded(cross, split)[1]


def test_a_loop_that_the_example_lacks_is_pruned_and_its_intersection_becomes_an_end():
    stem = [(0, -1), (0, 0)]
    six = graph_of(stem, [(0, 0), (1, 0), (1, 1), (0, 0)])
    graph, removed = folded(six, graph_of(stem))
    assert sorted(part for _, part in removed) == ["L1", "L2", "L3"]
    assert graph.kinds == ["end", "end"]


def test_a_loop_survives_an_example_that_has_its_crossing_as_two_intersections():
    here, there, loop = (0, 0), (-0.3, 0), [(-1, -0.4), (-1, 0.4)]
    tails = [(0.5, -1), here, (0.5, 1)]
    split = graph_of(tails, [here, there, *loop, there])
    assert not folded(graph_of(tails, [here, *loop, here]), split)[1]


def test_the_shorter_row_of_points_is_the_template():
    assert pair_in_order([1, 5], [0, 2.5, 4, 5.5]) == [(0, 0), (1, 3)]
    assert pair_in_order([0, 2.5, 4, 5.5], [3.9]) == [(2, 0)]
    assert pair_in_order([3, 0], [0, 3]) == [(0, 0), (1, 1)]


@pytest.mark.parametrize("order", [1, -1])
def test_path_pruning_leaves_the_shorter_path_whichever_comes_first(order):
    long = graph_of([(-1, -1), (0, -1.2), (1, -1), (0, 1)])
    short = graph_of([(-1, -1), (0.8, -1), (0, 1)])
    graph, removed = folded(*[long, short][::order])
    assert removed == [("path pruning", "P1")] * (order == 1)
    assert graph.points == pytest.approx(np.array([(-1, -1), (0.9, -1), (0, 1)]))


def test_of_two_paths_between_the_same_points_the_more_alike_is_the_partner():
    left, right = [(0, -1), (-1, 0), (0, 1)], [(0, -1), (1, 0), (0, 1)]
    pairing = correspond_by_traversal(graph_of(left, right, BAR), graph_of(BAR, right, left))
    assert pairing.points.tolist() == [0, 3, 1, 2]


def test_each_component_is_walked_from_a_start_of_its_own():
    upper, lower = [(-1, -1), (1, -1)], [(-1, 1), (1, 1)]
    pairing = correspond_by_traversal(graph_of(upper, lower), graph_of(lower, upper))
    assert pairing.points.tolist() == [2, 3, 0, 1]


def test_the_ranges_of_section_v_f():
    """Three samples with 2, 4 and 2 ends, and one end at the paper's coordinates."""
    top, a, b = (0, -1), (0, -0.6), (0, -0.2)
    samples = [
        graph_of([top, (-0.7, 0.3)]),
        graph_of([top, a, b, (0.2, 0.9)], [a, (1, -0.6)], [b, (1, -0.2)]),
        graph_of([top, (-0.5, 0.7)]),
    ]
    summary = summarise(final_draft(samples, STRICT), samples)
    end, line = summary.points[1].attributes, summary.lines[0].attributes
    assert end["normalized_x"] == pytest.approx(Range(-0.7, 0.2, -0.33), abs=0.005)
    assert end["normalized_y"] == pytest.approx(Range(0.3, 0.9, 0.63), abs=0.005)
    assert summary.attributes["endpoint_count"] == pytest.approx(Range(2, 4, 2.67), abs=0.005)
    assert summary.attributes["intersection_count"] == pytest.approx(Range(0, 2, 0.67), abs=0.005)
    assert summary.attributes["contour_type"] == "open"
    assert "horizontal_direction" not in line
    assert line["vertical_direction"] == "down"
    assert line["length"][:2] == pytest.approx(
        (np.hypot(0.7, 1.3), 0.8 + np.hypot(0.2, 1.1)), rel=0.01
    )
