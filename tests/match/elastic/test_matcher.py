import drawn
import numpy as np
import pytest
from PIL import Image

from inkgraph import ConceptClassifier
from inkgraph.ink.drawing import Drawing
from inkgraph.match.elastic.matcher import ElasticMatcher
from inkgraph.match.matcher import Ranking

BOX = [(15, 15), (85, 15), (85, 85), (15, 85), (15, 15)]
EFF = [[(70, 10), (30, 10), (30, 90)], [(30, 45), (60, 45)]]
HOOK = [[(60, 10), (60, 70), *drawn.ring(42, 70, 18, 0, 180)]]
SMALL_DIFFERENCES = {
    "dots": {n: [[(20 + 20 * i, 50)] for i in range(n)] for n in (2, 3, 4)},
    "teeth": {
        n: [[(10 + 40 * i / n, 40 + 20 * (i % 2)) for i in range(2 * n + 1)]] for n in (3, 4)
    },
    "arrowhead": {0: drawn.BAR, 1: [*drawn.BAR, [(42, 20), (50, 10), (58, 20)]]},
    "proportions": {0: [BOX], 1: [[(x, 20 + 0.6 * y) for x, y in BOX]]},
    "frame": {0: [BOX, [(38, 50), (62, 50)]], 1: [BOX, [(50, 50)]], 2: [BOX]},
    "gap": {0: drawn.RING, 1: [drawn.ring(start=15, stop=345)]},
}


def turned(image, degrees):
    return Image.fromarray(image).rotate(-degrees, Image.Resampling.BICUBIC, expand=True)


@pytest.mark.parametrize("alphabet", SMALL_DIFFERENCES.values(), ids=SMALL_DIFFERENCES)
def test_small_differences_are_told_apart(alphabet):
    model = ConceptClassifier().fit(*drawn.examples(alphabet))
    assert model.score(*drawn.examples(alphabet, each=10, first_seed=100)) >= 0.95


def test_a_class_that_differs_by_a_dot_stays_on_the_shortlist():
    bars = {f"bar {n}": [[(50, 10), (50 + n, 90)]] for n in range(3)}
    alphabet = bars | {"i": [[(50, 10)], [(50, 25), (50, 90)]]}
    images, _ = drawn.examples({"i": alphabet["i"]}, each=30, first_seed=100)
    assert set(ConceptClassifier().fit(*drawn.examples(alphabet)).predict(images)) == {"i"}


def test_size_counts_only_where_both_sides_come_from_a_page():
    images, _ = drawn.examples({"o": drawn.RING}, each=8)
    sized = [Drawing(pixels=image, size=(0.7, 1.3)[i % 2]) for i, image in enumerate(images)]
    model = ConceptClassifier().fit(sized[:4], list("oOoO"))
    assert model.predict(sized[4:]).tolist() == list("oOoO")
    assert not any("size" in edit.note for edit in model.explain(images[5]).edits)


def test_a_tilt_is_tolerated_but_a_turn_still_counts():
    angles, bar = [0, 45, 90, 135], drawn.draw(drawn.BAR)
    model = ConceptClassifier().fit([turned(bar, angle) for angle in angles], angles)
    assert model.predict([turned(bar, angle + 12) for angle in angles]).tolist() == angles
    images, labels = drawn.examples(first_seed=50)
    tilted = [turned(image, 25) for image in images]
    assert ConceptClassifier().fit(*drawn.examples()).score(tilted, labels) == 1


@pytest.mark.parametrize("mirrored", [False, True])
def test_a_free_turn_is_found_and_shown(mirrored):
    image = drawn.draw(EFF)
    model = ConceptClassifier(rotate=True, mirror=True).fit([image, drawn.draw(HOOK)], ["F", "J"])
    why = model.explain(turned(np.fliplr(image) if mirrored else image, 120))
    assert (why.label, why.winner.mirrored) == ("F", mirrored)
    assert why.winner.degrees == pytest.approx(120, abs=10)
    assert "clockwise" in str(why)
    assert sum(edit.cost for edit in why.edits) == pytest.approx(why.cost, abs=1e-7)


def test_turning_is_chosen_only_when_the_examples_are_turned():
    images, labels = drawn.examples({"F": EFF, "J": HOOK, "T": drawn.TEE, "L": drawn.ELL}, each=4)
    spun = [turned(image, 90 * i + 7 * (i // 4)) for i, image in enumerate(images)]
    assert not any(c.manner.rotate for c in ConceptClassifier().fit(images, labels).concepts_)
    assert ConceptClassifier().fit(spun, labels).score([turned(i, 50) for i in images], labels) == 1


def test_one_mislabelled_example_does_little_harm(digit_model, taught_digits, other_digits):
    images, labels = taught_digits
    wrong = [np.where(np.arange(50) == i, (labels + 3) % 10, labels) for i in range(5)]
    scores = [ConceptClassifier().fit(images, y).score(*other_digits) for y in wrong]
    assert np.mean(scores) > digit_model.score(*other_digits) - 0.01


def test_concepts_alone_read_digits(digit_model, other_digits):
    model = digit_model.recogniser_
    alone = ElasticMatcher(model.matcher.templates.concepts_alone())
    asked = alone.question(model.graphs(other_digits[0]))
    assert np.mean(alone.winners(asked, alone.first_pass(asked)) == other_digits[1]) > 0.91
    assert len(model.concepts) <= 20


def test_a_tie_goes_to_the_more_complex_concept():
    ranking = Ranking(np.array([[1.0, 1.0, 2.0]]), np.zeros((1, 3)), np.array([[5, 9, 20]]))
    assert ranking.winners().tolist() == [1]
    assert ranking.costed()[1].tolist() == [1, 0, 2]
