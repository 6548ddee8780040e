import drawn
import numpy as np
import pytest
from PIL import Image

from inkgraph import to_graph
from inkgraph.errors import ImageError
from inkgraph.graph import geometry as g
from inkgraph.graph.extract import to_graphs
from inkgraph.tasks.experiments.digits import sample_digits


def assert_sound(graph):
    assert np.isfinite(graph.pieces).all()
    assert graph.pieces[:, g.SHARE].sum() == pytest.approx(1, abs=1e-4)
    assert (graph.lines[:, 0] != graph.lines[:, 1]).all()
    dots = {-1 - point for point in np.flatnonzero(graph.degrees == 0)}
    assert set(graph.owners) == set(range(len(graph.lines))) | dots
    assert graph.traits[g.COMPONENTS] == len(graph.components) == len(graph.starts)
    assert graph.traits[g.LOOPS] == len(graph.lines) - len(graph.points) + len(graph.components)


@pytest.mark.parametrize(
    ("strokes", "ends", "corners", "intersections", "lines"),
    [
        (drawn.BAR, 2, 0, 0, 1),
        (drawn.ELL, 2, 1, 0, 2),
        (drawn.TEE, 3, 0, 1, 3),
        (drawn.PLUS, 4, 0, 1, 4),
        (drawn.RING, 0, 2, 0, 2),
        (drawn.THETA, 0, 0, 2, 3),
        (drawn.EQUALS, 4, 0, 0, 2),
        (drawn.DOTTED_BAR, 3, 0, 0, 1),
    ],
)
def test_simple_symbols_give_their_graphs(strokes, ends, corners, intersections, lines):
    graph = to_graph(drawn.draw(strokes))
    counts = [graph.kinds.count(kind) for kind in ("end", "corner", "intersection")]
    assert (counts, len(graph.lines)) == ([ends, corners, intersections], lines)
    assert_sound(graph)


def test_points_lie_on_the_ink():
    graph = to_graph(drawn.draw(drawn.ELL))
    pixels = graph.points * graph.frame[g.RADIUS] + graph.frame[: g.RADIUS]
    assert np.allclose(sorted(pixels.tolist(), key=sum), drawn.ELL[0], atol=3)


def test_a_solid_gives_its_outline_and_a_stroke_beside_it_stays_a_stroke():
    y, x = np.mgrid[:100, :100]
    note = np.maximum(
        drawn.draw([[(58, 5), (58, 78)]], pen=3), 255 * (np.hypot(x - 43, y - 78) < 16)
    )
    graph = to_graph(note.astype(np.uint8))
    outlined = graph.pieces[:, g.INSIDE] != 0
    assert graph.traits[g.LOOPS] == 1
    assert graph.traits[g.FILL] > 0.3
    assert graph.pieces[outlined, g.Y].min() > graph.pieces[~outlined, g.Y].min() + 1


def test_every_source_and_polarity_gives_the_same_graph(tmp_path):
    image = drawn.draw(drawn.THETA)
    Image.fromarray(255 - image).save(tmp_path / "theta.png")
    colour = np.dstack([255 - image] * 3)
    for source in (
        255 - image,
        image / 255,
        colour,
        Image.fromarray(image),
        tmp_path / "theta.png",
    ):
        assert np.array_equal(to_graph(source).pieces, to_graph(image).pieces)


def test_every_real_digit_gives_a_sound_graph():
    for graph in to_graphs(sample_digits()[0][::5]).each():
        assert_sound(graph)


@pytest.mark.parametrize("seed", range(30))
def test_noise_of_any_shape_gives_a_sound_graph(seed):
    rng = np.random.default_rng(seed)
    image = rng.random(rng.choice([5, 9, 30, 100, 250], 2)) < rng.uniform(0.02, 0.5)
    image[0, 0], image[2, 2] = False, True
    assert_sound(to_graph(image))


@pytest.mark.parametrize("seed", range(40))
def test_a_tiny_blot_gives_a_sound_graph(seed):
    rng = np.random.default_rng(seed)
    blot = rng.integers(100, 256, rng.integers(1, 6, 2), np.uint8)
    assert_sound(to_graph(np.pad(blot, 9)))


@pytest.mark.parametrize("radius", [1, 1.5, 2, 3, 5, 9])
def test_a_lone_dot_of_any_size_is_one_solid(radius):
    y, x = np.mgrid[:30, :30]
    graph = to_graph(np.hypot(x - 15, y - 15) <= radius)
    assert graph.traits[g.COMPONENTS] == graph.traits[g.LOOPS] == 1
    assert graph.traits[g.FILL] > 0.5


def test_one_pixel_of_ink_gives_a_graph():
    assert_sound(to_graph(np.pad([[255]], 9).astype(np.uint8)))


@pytest.mark.parametrize("value", [0, 255])
def test_an_empty_or_full_image_is_blank(value):
    with pytest.raises(ImageError, match="blank"):
        to_graph(np.full((20, 20), value, np.uint8))
