import drawn
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from inkgraph import ConceptClassifier, Strokes
from inkgraph.match.matcher import Ranking
from inkgraph.model.confidence import probabilities
from inkgraph.model.recogniser import Recogniser
from inkgraph.tasks.teach.sample import ALPHABET, handwrite, sample_examples


def known(model, images):
    return np.mean([decision.known for decision in model.classify(images)])


@pytest.fixture(scope="module")
def junk():
    rng = np.random.default_rng(3)
    scribbles = [drawn.draw([rng.uniform(10, 90, (n, 2))], pen=3) for n in range(12, 32)]
    noise = [rng.integers(0, 256, (side, side), np.uint8) for side in (28, 64, 128) * 10]
    return scribbles + noise + [image > 128 for image in noise]


def test_confidence_is_about_the_share_that_is_right(digit_model, other_digits):
    images, labels = other_digits
    chances = digit_model.predict_proba(images)
    assert np.array_equal(digit_model.classes_[chances.argmax(axis=1)], digit_model.predict(images))
    confidence, right = chances.max(axis=1), chances.argmax(axis=1) == labels
    assert confidence.mean() == pytest.approx(right.mean(), abs=0.03)
    assert right[confidence > 0.97].mean() > 0.98
    assert right[confidence < 0.7].mean() < 0.8


def test_untaught_digits_are_unknown(taught_digits, other_digits):
    (examples, labels), (images, truth) = taught_digits, other_digits
    model = ConceptClassifier().fit(examples[labels < 6], labels[labels < 6])
    assert known(model, images[truth < 6]) > 0.88
    assert known(model, images[truth >= 6]) < 0.3


@pytest.mark.parametrize("shots", [1, 5])
def test_one_class_knows_itself_and_nothing_else(taught_digits, other_digits, junk, shots):
    (examples, labels), (images, truth) = taught_digits, other_digits
    model = ConceptClassifier().fit(examples[labels == 0][:shots], [0] * shots)
    assert known(model, images[truth == 0]) > 0.85
    assert known(model, images[truth != 0]) < 0.25
    assert known(model, junk) == 0


def test_noise_and_scribbles_are_unknown_and_get_little_confidence(digit_model, junk):
    assert known(digit_model, junk) == 0
    assert np.median(digit_model.predict_proba(junk).max(axis=1)) < 0.2


def test_a_hand_is_known_to_a_model_of_nearly_identical_prints(other_digits):
    prints = [Image.new("L", (90, 90)) for _ in range(30)]
    for i, image in enumerate(prints):
        ImageDraw.Draw(image).text((25, 5), str(i // 3), 255, ImageFont.load_default(60 + i % 3))
    assert known(ConceptClassifier().fit(prints, np.arange(30) // 3), other_digits[0]) > 0.7


def test_the_limit_depends_on_the_current_examples_alone(taught_digits):
    images, labels = taught_digits
    model = ConceptClassifier().fit(images[:30], labels[:30])
    model.predict(images)
    assert "familiarity" not in vars(model.recogniser_)
    model.classify(images)
    model.partial_fit(images[30:], labels[30:])
    assert model.classify(images[::-1, ::-1]) == ConceptClassifier().fit(images, labels).classify(
        images[::-1, ::-1]
    )


def test_the_winner_is_the_most_probable_in_a_tie_and_past_the_shortlist():
    costs = np.array([[0, 0, np.inf], [0.1, 0.1, np.inf]])
    ranking = Ranking(costs, np.array([[0.5, 0.5, 0]] * 2), np.array([[1, 2, 0]] * 2))
    chances = probabilities(ranking, np.array([0, 1e6]))
    assert chances.argmax(axis=1).tolist() == [1, 1]
    assert chances.sum(axis=1) == pytest.approx(1)


def outline(*corners):
    points = np.reshape(corners, (-1, 2))
    return np.concatenate(np.linspace(points[:-1], points[1:], 8, axis=1))


CIRCLE, BOX = [np.array(drawn.ring(0, 0, 1))], [outline(-1, -1, 1, -1, 1, 1, -1, 1, -1, -1)]
EVERYDAY = {
    "circle": CIRCLE,
    "diamond": [outline(0, -1, 0.8, 0, 0, 1, -0.8, 0, 0, -1)],
    "box": BOX,
    "triangle": [outline(0, -1, 1, 0.8, -1, 0.8, 0, -1)],
    "cross": [outline(-1, -1, 1, 1), outline(1, -1, -1, 1)],
    "plus": [outline(-1, 0, 1, 0), outline(0, -1, 0, 1)],
    "line": [outline(-1, 0, 1, 0)],
    "zed": [outline(-1, -1, 1, -1, -1, 1, 1, 1)],
    "cup": [np.array(drawn.ring(0, 0, 1, -20, 200))],
    "oval": [CIRCLE[0] * [1, 0.6]],
}


def written(strokes, count, rng):
    return [Strokes(handwrite(strokes, rng)) for _ in range(count)]


def test_everyday_shapes_are_unknown_to_the_sample_alphabet():
    model, rng = Recogniser().with_examples(sample_examples()), np.random.default_rng(5)
    assert max(known(model, written(shape, 10, rng)) for shape in EVERYDAY.values()) <= 0.2
    assert min(known(model, written(shape, 10, rng)) for shape in ALPHABET.values()) >= 0.9


def test_a_circle_is_not_the_one_box_that_was_taught():
    rng = np.random.default_rng(5)
    model = ConceptClassifier().fit(written(BOX, 1, rng), ["box"])
    assert known(model, written(CIRCLE, 20, rng)) <= 0.2
    assert known(model, written(BOX, 20, rng)) >= 0.9


def test_small_gaps_leave_a_digit_known(digit_model, other_digits):
    images, labels = other_digits[0][::2], other_digits[1][::2]
    scratched = np.array(
        [Image.fromarray(i).resize((84, 84), Image.Resampling.BICUBIC) for i in images]
    )
    scratched[:, 30:34] = scratched[:, 54:58] = 0
    assert known(digit_model, scratched[digit_model.predict(scratched) == labels]) > 0.85


def test_a_dash_is_not_a_division_sign():
    dash, dots = [(15, 50), (85, 50)], [[(50, 36)], [(50, 64)]]
    for seed in range(5):
        taught = [
            drawn.draw(s, seed + 1, pen=2 + seed) for s in ([dash], [dash, *dots], drawn.PLUS)
        ]
        queries = [drawn.draw([dash], 100 + pen, pen=pen) for pen in range(2, 10)]
        assert set(ConceptClassifier().fit(taught, list("-÷+")).predict(queries)) == {"-"}


def test_a_class_of_one_example_holds_its_own_beside_one_of_many(taught_digits, other_digits):
    (examples, taught), (images, labels), claims = taught_digits, other_digits, []
    for common, rare in ((3, 5), (4, 9), (1, 7), (8, 2), (0, 6), (7, 4)):
        lesson = [*images[labels == common][:40], examples[taught == rare][0]]
        model = ConceptClassifier().fit(lesson, [common] * 40 + [rare])
        rows = np.r_[np.flatnonzero(labels == common)[40:], np.flatnonzero(labels == rare)[:10]]
        decisions = zip(model.classify(images[rows]), labels[rows], strict=True)
        claims += [(d.label == rare, d.confidence, d.label == label) for d, label in decisions]
    as_rare, confidence, right = np.array(claims).T
    assert right.mean() > 0.85
    assert confidence[as_rare > 0].mean() < right[as_rare > 0].mean() + 0.03
