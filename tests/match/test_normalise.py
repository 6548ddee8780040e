import drawn
import numpy as np
import pytest
from polylines import graph_of

from inkgraph import to_graph
from inkgraph.graph import geometry as g
from inkgraph.graph.attributes import line_attributes, point_attributes
from inkgraph.match.normalise import Normalise, around_the_ink, straightened, whole_image


def places(graph):
    return np.array([[p["normalized_x"], p["normalized_y"]] for p in point_attributes(graph)])


def test_the_canvas_formula():
    graph = graph_of([(-1, -1), (1, -1)])  # at the pixels (20, 10) and (40, 10) of 100 by 80
    graph.frame[[g.CENTRE_X, g.CENTRE_Y, g.RADIUS, g.INK_WIDTH, g.INK_HEIGHT]] = 30, 20, 10, 100, 80
    seen = Normalise(whole_image)(graph)
    assert places(seen) == pytest.approx(np.array([[-30 / 50, -30 / 40], [-10 / 50, -30 / 40]]))
    assert line_attributes(seen)[0]["length"] == pytest.approx(20 / 50)


def test_a_canvas_cut_to_the_ink_ignores_the_margin():
    image, normalise = drawn.draw(drawn.ELL), Normalise(around_the_ink)
    tight, loose = (normalise(to_graph(it)) for it in (image, np.pad(image, ((0, 90), (60, 0)))))
    assert places(loose) == pytest.approx(places(tight), abs=0.03)
    assert np.ptp(places(tight)[:, 1]) == pytest.approx(1.25, abs=0.05)


def test_a_curve_is_split_until_its_lines_are_straight():
    ring = to_graph(drawn.draw(drawn.RING))
    # On a circle of radius 1, a quarter strays 0.29 from its chord and an eighth 0.08.
    assert [len(straightened(ring, limit).lines) for limit in (2, 0.4, 0.15)] == [2, 4, 8]
    assert straightened(ring, 0.15).kinds == ["corner"] * 8
