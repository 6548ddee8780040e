import drawn
import numpy as np
import pytest

from inkgraph.graph.extract import to_graphs
from inkgraph.match.elastic.align import Warp, alignment, warp_costs
from inkgraph.match.elastic.shapes import (
    BASIS,
    LOOKS,
    SHARE,
    Looks,
    X,
    Y,
    glances,
    pose_matrices,
    to_shapes,
)
from inkgraph.match.elastic.shortlist import shortlist


def shapes_of(*symbols):
    return to_shapes(to_graphs([drawn.draw(symbol) for symbol in symbols]), Looks())


def test_a_shape_costs_nothing_against_itself():
    shapes, each = shapes_of(drawn.THETA, drawn.DOTTED_BAR, drawn.ZED), np.arange(3)
    assert warp_costs(shapes, each, shapes, each, Warp()) == pytest.approx(0, abs=1e-6)


def test_warping_forgives_a_bend_but_not_another_symbol():
    bent = [[(15, 15), (70, 25), (20, 70), (90, 85)]]
    shapes, i, j = shapes_of(drawn.ZED, bent, drawn.PLUS), np.array([0, 0]), np.array([1, 2])
    rigid, elastic = (warp_costs(shapes, i, shapes, j, Warp(rounds=n)) for n in (0, 6))
    assert elastic[0] < 0.7 * rigid[0]
    assert elastic[1] > 3 * elastic[0]


def test_each_piece_chooses_its_cheapest_partner():
    shapes = shapes_of(drawn.THETA, drawn.TEE)
    a, b = (shapes.table[:, s : s + n] for s, n in zip(shapes.starts, shapes.counts, strict=True))
    rows = [X, Y, *range(LOOKS, BASIS)]
    table = ((a[rows, :, None] - b[rows, None]) ** 2).sum(axis=0)
    found = alignment(shapes, 0, shapes, 1, Warp(rounds=0, slide=0, cap=99))
    assert np.allclose(found.moved.costs, table.min(axis=1) * a[SHARE], rtol=2e-3)
    assert np.allclose(found.fixed.costs, table.min(axis=0) * b[SHARE], rtol=2e-3)


def test_a_pose_undoes_a_turn_at_a_glance():
    image = drawn.draw(drawn.ELL)
    poses = pose_matrices(np.array([0, 90, 180, 270]), np.zeros(4))
    turned = glances(to_graphs([np.rot90(image)]), Looks(), poses)
    likeness = turned @ glances(to_graphs([image]), Looks())[0]
    assert likeness.argmax() == 1
    assert likeness[1] > 0.98


@pytest.mark.parametrize("seed", range(5))
def test_the_shortlist_is_the_nearest_with_a_limit_for_each_class(seed):
    rng = np.random.default_rng(seed)
    query, examples = (rng.random((n, 256), np.float32) / 16 for n in (1, 150))
    classes = rng.integers(5, size=150)
    listed = shortlist(
        query,
        np.zeros((5, 1), np.float32),
        np.zeros((1, 5), np.float32),
        examples,
        classes,
        8,
        2,
        np.array([7]),
    )
    order = [i for i in np.argsort(-examples @ query[0]) if i != 7]
    wanted = [i for k, i in enumerate(order) if (classes[order[:k]] == classes[i]).sum() < 2]
    assert listed.examples[0].tolist() == wanted[:8]
