import drawn
import numpy as np
import pytest

import inkgraph
from inkgraph import ConceptClassifier, InkgraphError, Strokes
from inkgraph.model import recogniser
from inkgraph.tasks.teach.sample import handwrite


@pytest.fixture(scope="module")
def lesson(taught_digits):
    labels, firsts = np.unique(taught_digits[1], return_index=True)
    return taught_digits[0][firsts], labels


@pytest.fixture(scope="module")
def model(lesson, other_digits):
    return ConceptClassifier().fit(*lesson, unlabelled=other_digits[0])


def test_unlabelled_digits_help_with_themselves_and_with_new_ones(
    model, lesson, other_digits, taught_digits
):
    alone = ConceptClassifier().fit(*lesson)
    assert model.score(*other_digits) > alone.score(*other_digits) + 0.03
    assert model.score(*taught_digits) >= alone.score(*taught_digits)
    assert model.score(*lesson) == 1


def test_a_guess_is_marked_and_is_no_evidence_for_itself(model, other_digits):
    assert [example.inferred for example in model.examples_] == [False] * 10 + [True] * 500
    explanations = list(map(model.explain, other_digits[0][::100]))
    assert any("unlabelled example" in str(why) for why in explanations)
    for why, decision in zip(explanations, model.classify(other_digits[0][::100]), strict=True):
        assert why.cost == decision.cost > 0.005
        for case in (why.winner, why.runner_up):
            assert sum(edit.cost for edit in case.edits) == pytest.approx(case.cost)


def test_guesses_are_saved_and_can_be_dropped(model, lesson, other_digits, tmp_path):
    model.save(tmp_path / "model")
    opened, images = inkgraph.load(tmp_path / "model"), other_digits[0][::10]
    assert opened.classify(images) == model.classify(images)
    assert len(inkgraph.audit(opened).examples) == 10
    assert opened.forget(inferred=True).classify(images) == ConceptClassifier().fit(
        *lesson
    ).classify(images)


def test_an_untaught_kind_stays_unknown_until_it_is_taught():
    images, labels = drawn.examples({"O": drawn.RING, "L": drawn.ELL}, each=1)
    zeds, _ = drawn.examples({"Z": drawn.ZED}, each=20, first_seed=50)
    model = ConceptClassifier().fit(images, labels, unlabelled=zeds[1:])
    assert not any(decision.known for decision in model.classify(zeds))
    assert set(model.partial_fit(zeds[:1], ["Z"]).predict(zeds)) == {"Z"}
    assert {example.label for example in model.examples_ if example.inferred} == {"Z"}
    assert model.forget("Z").classes_.tolist() == ["L", "O"]


def test_very_many_are_sampled_and_bad_ones_are_named(lesson, other_digits, monkeypatch):
    monkeypatch.setattr(recogniser, "MOST_UNLABELLED", 50)
    assert len(ConceptClassifier().fit(*lesson, unlabelled=other_digits[0]).examples_) == 60
    with pytest.warns(UserWarning, match="fewer than 40"):
        assert len(ConceptClassifier().fit(*lesson, unlabelled=other_digits[0][:9]).examples_) == 10
    with pytest.raises(InkgraphError, match=r"unlabelled.*blank"):
        ConceptClassifier().fit(*lesson, unlabelled=np.zeros((1, 28, 28)))
    with pytest.raises(InkgraphError, match="cannot learn from unlabelled"):
        ConceptClassifier("paper").fit(*lesson, unlabelled=other_digits[0][:3])


def test_a_taught_label_outranks_any_number_of_guesses(lesson, other_digits):
    images, labels = other_digits
    odd = images[labels == 1][:1]
    model = ConceptClassifier().fit([*lesson[0], *odd], [*lesson[1], 7], unlabelled=images)
    assert model.predict(odd) == [7]


def test_guesses_keep_the_direction_of_the_pen():
    rng, swipe = np.random.default_rng(0), np.linspace((-1, 0), (1, 0), 9)
    right, left = (
        [Strokes(handwrite([line], rng)) for _ in range(count)]
        for line, count in ((swipe, 60), (swipe[::-1], 12))
    )
    model = ConceptClassifier().fit(
        right[:3] + left[:3], list("rrrlll"), unlabelled=right[3:] + left[3:]
    )
    assert [e.label for e in model.examples_ if e.inferred] == ["r"] * 57 + ["l"] * 9
