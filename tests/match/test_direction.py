import drawn
import numpy as np
import pytest

import inkgraph
from inkgraph import ConceptClassifier, Strokes

SHAPES = {"right": [[(0, 50), (50, 50), (100, 50)]], "clockwise": drawn.RING, "zed": drawn.ZED}


def written(strokes, rng, backwards=False):
    slant = np.eye(2) + rng.normal(0, 0.04, (2, 2))
    return Strokes([(np.array(s) @ slant)[:: -1 if backwards else 1] for s in strokes])


def gestures(count, rng):
    pairs = [(name, False) for name in SHAPES] + [("right", True), ("clockwise", True)]
    labels = ["anti" * back + name for name, back in pairs]
    return [written(SHAPES[name], rng, back) for name, back in pairs * count], labels * count


@pytest.mark.parametrize("shots", [1, 4])
def test_direction_tells_twins_apart_as_an_edit_of_its_own(shots, tmp_path):
    rng = np.random.default_rng(shots)
    ConceptClassifier().fit(*gestures(shots, rng)).save(tmp_path / "model")
    model, (queries, labels) = inkgraph.load(tmp_path / "model"), gestures(8, rng)
    assert [(d.label, d.known) for d in model.classify(queries)] == [(x, True) for x in labels]
    rival = model.explain(queries[0].tolist(), against="antiright").runner_up
    assert rival.edits[0].kind == "direction"
    assert sum(edit.cost for edit in rival.edits) == pytest.approx(rival.cost)


def test_direction_counts_for_nothing_else():
    model = ConceptClassifier().fit(*gestures(3, np.random.default_rng(0)))
    there, back = (written(drawn.ZED, np.random.default_rng(1), b) for b in (False, True))
    first, second = model.classify([there, back])
    assert (first.label, first.cost) == (second.label, second.cost)


def test_a_picture_has_no_direction_and_so_is_either_twin():
    model = ConceptClassifier().fit(*gestures(3, np.random.default_rng(0)))
    (decision,) = model.classify([Strokes(SHAPES["right"]).draw()])
    assert {decision.label, decision.alternatives[0].label} == {"right", "antiright"}
    assert decision.confidence < 0.9
