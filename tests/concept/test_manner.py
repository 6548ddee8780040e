import drawn
import numpy as np
import pytest
from PIL import Image, ImageDraw

import inkgraph
from inkgraph import ConceptClassifier
from inkgraph.explain.terminal import concept_lines

SIX = [[(65, 10), (35, 35), (28, 65), *drawn.ring(50, 68, 22, 180, -180)]]
ARROW = [[(10, 50), (90, 50)], [(66, 26), (90, 50), (66, 74)]]
ZIGZAG = [[(5, 50), (22, 50), (30, 30), (42, 70), (54, 30), (66, 70), (74, 50), (95, 50)]]
EARTH = [[(50, 5), (50, 50)], [(10, 50), (90, 50)], [(26, 68), (74, 68)], [(42, 86), (58, 86)]]
FLAG = [[(30, 90), (30, 10), (80, 28), (30, 46)]]


def turned(strokes, degrees, rng):
    image = Image.fromarray(drawn.draw(strokes, int(rng.integers(1, 10**6))))
    return np.array(image.rotate(degrees, Image.Resampling.BICUBIC, expand=True))


def ringed(lines, rng):
    return turned([*drawn.RING, *lines], 0, rng)


def shaded(sides, degrees, rng, streaks=2):
    """A polygon that was filled in by hand, with streaks left inside."""
    image, turn = Image.new("L", (120, 120)), degrees + rng.normal(0, 3)
    canvas = ImageDraw.Draw(image)
    canvas.regular_polygon((60, 60, 52), sides, turn, fill=255)
    for streak in rng.uniform(40, 80, (streaks, 4)):
        canvas.line(streak.tolist(), 0, 4)
    canvas.regular_polygon((60, 60, 52), sides, turn, outline=255, width=5)
    return np.array(image)


def steady_classes(count, rng):
    """Classes that a turn, a mirror or a silhouette would make one."""
    dash, bar = [(32, 50), (68, 50)], [(50, 32), (50, 68)]
    makers = {f"arrow {d}": (turned, ARROW, d) for d in (0, 90, 180, 270)}
    makers |= {"6": (turned, SIX, 0), "9": (turned, SIX, 180)}
    makers |= {"+": (turned, drawn.PLUS, 0), "x": (turned, drawn.PLUS, 45)}
    makers |= {"o": (ringed, []), "o-": (ringed, [dash]), "o+": (ringed, [dash, bar])}
    makers |= {"up": (shaded, 3, 0), "down": (shaded, 3, 180)}
    labels = np.repeat(list(makers), count).tolist()
    return [makers[label][0](*makers[label][1:], rng) for label in labels], labels


def unrelated_classes(rng):
    lessons = {
        "zigzag": [turned(ZIGZAG, 72 * i, rng) for i in range(5)],
        "earth": [turned(EARTH, 72 * i, rng) for i in range(5)],
        "flag": [turned(FLAG, 0, rng)[:, :: (-1) ** i] for i in range(4)],
    }
    for sides, degrees in ((4, 0), (4, 45), (5, 0), (6, 0), (7, 0), (8, 0)):
        lessons[f"{sides} at {degrees}"] = [shaded(sides, degrees, rng) for _ in range(5)]
    bar = np.pad(np.full((24, 90), 255, np.uint8), 15)
    lessons["slab"] = [np.array(Image.fromarray(bar).rotate(36 * i, expand=True)) for i in range(5)]
    return [i for images in lessons.values() for i in images], [
        k for k, v in lessons.items() for _ in v
    ]


@pytest.mark.parametrize("seed", range(3))
def test_unrelated_classes_leave_the_old_ones_as_accurate(seed):
    rng = np.random.default_rng(seed)
    model = ConceptClassifier().fit(*steady_classes(1 + seed, rng))
    queries = steady_classes(10, rng)
    before = model.score(*queries)
    assert model.partial_fit(*unrelated_classes(rng)).score(*queries) >= before - 0.02 > 0.9
    manners = {concept.label: concept.manner for concept in model.concepts_}
    assert manners["earth"].rotate and manners["flag"] == (False, "auto", False)
    assert manners["6"] == manners["o+"] == (False, False, False)
    new = [turned(EARTH, 110, rng), turned(ZIGZAG, 40, rng), shaded(5, 0, rng)]
    assert model.predict(new).tolist() == ["earth", "zigzag", "5 at 0"]


def test_each_class_says_how_it_is_compared_and_every_view_is_explained(tmp_path):
    rng = np.random.default_rng(0)
    model = ConceptClassifier().fit(*steady_classes(2, rng)).partial_fit(*unrelated_classes(rng))
    model.save(tmp_path / "model")
    told = {
        c.label: "\n".join(concept_lines(c)) for c in inkgraph.load(tmp_path / "model").concepts_
    }
    assert "by its strokes, upright" in told["6"]
    assert "by its strokes, at any angle" in told["earth"]
    assert "also mirrored" in told["flag"]
    assert "as a silhouette" in told["5 at 0"]
    why = model.explain(shaded(5, 0, rng), against="o")
    assert "silhouette" in str(why)
    for case in (why.winner, why.runner_up):
        assert sum(edit.cost for edit in case.edits) == pytest.approx(case.cost)
        ink = why.in_pixels(np.concatenate([edit.query_ink for edit in case.edits]))
        assert np.allclose([ink[..., 0].min(), ink[..., 0].max()], [11, 109], atol=5)
    model.set_params(rotate=False, mirror=False)
    assert not any(c.manner.rotate or c.manner.mirror for c in model.concepts_)


def test_one_turned_example_does_not_turn_its_class():
    rng = np.random.default_rng(0)
    images = [turned(SIX, 180 * (i == 2), rng) for i in range(5)]
    assert not any(c.manner.rotate for c in ConceptClassifier().fit(images, [6] * 5).concepts_)
