import json
from xml.etree import ElementTree

import drawn
import numpy as np
import pytest

from inkgraph import ConceptClassifier, InkgraphError

HOSTILE = '<script>alert("x")</script>\x1b[31m'


@pytest.fixture(scope="module")
def model():
    return ConceptClassifier().fit(*drawn.examples())


def costliest_ink(why, kind, side):
    edit = next(edit for edit in why.edits if edit.kind == kind)
    return why.in_pixels(getattr(edit, side)).mean(axis=(0, 1))


def test_edits_add_up_to_the_cost_that_decided(digit_model, other_digits):
    images = other_digits[0][::10]
    for image, decision in zip(images, digit_model.classify(images), strict=True):
        why = digit_model.explain(image)
        assert (why.label, why.cost) == (decision.label, decision.cost)
        assert (why.runner_up.label, why.runner_up.cost) == decision.alternatives[0][:2]
        for case in (why.winner, why.runner_up):
            assert sum(edit.cost for edit in case.edits) == pytest.approx(case.cost, abs=1e-7)
            assert min(edit.cost for edit in case.edits) >= 0


def test_an_added_stroke_is_called_extra(model):
    why = model.explain(drawn.draw([*drawn.RING, [(40, 50), (60, 50)]]))
    assert why.label == "ring"
    assert np.allclose(costliest_ink(why, "extra", "query_ink"), (50, 50), atol=5)


def test_a_stroke_left_out_is_called_missing(model):
    why = model.explain(drawn.draw([drawn.ring(start=45, stop=315)]))
    assert why.label == "ring"
    assert np.allclose(costliest_ink(why, "missing", "ink"), (80, 50), atol=14)


def test_any_label_can_be_asked_about(model):
    image = drawn.draw(drawn.RING)
    for label in ("ell", "plus", "zed"):
        rival = model.explain(image, against=label).runner_up
        assert rival.label == label
        assert sum(edit.cost for edit in rival.edits) == pytest.approx(rival.cost, abs=1e-7)
    with pytest.raises(InkgraphError, match="no label 'q'"):
        model.explain(image, against="q")


def test_one_class_has_no_runner_up():
    why = ConceptClassifier().fit([drawn.draw(drawn.ELL)], [7]).explain(drawn.draw(drawn.ELL, 1))
    assert (why.label, why.runner_up, why.confidence) == (7, None, 1)
    assert json.loads(why.to_json())["runner_up"] is None
    assert "Why not" not in why.to_html()


def test_labels_stay_text_in_every_format(tmp_path):
    images, _ = drawn.examples({"a": drawn.RING, "b": drawn.ZED}, each=2)
    why = ConceptClassifier().fit(images, [HOSTILE] * 2 + ["b"] * 2).explain(images[0])
    for suffix in (".json", ".svg", ".html"):
        why.save(tmp_path / f"why{suffix}")
    assert json.loads((tmp_path / "why.json").read_bytes())["label"] == HOSTILE
    assert "<script>" in "".join(ElementTree.parse(tmp_path / "why.svg").getroot().itertext())
    page = (tmp_path / "why.html").read_text("utf-8")
    assert "<script" not in page
    assert 'src="http' not in page
    with pytest.raises(InkgraphError, match=r"\.html, \.svg or \.json"):
        why.save(tmp_path / "why.png")


def test_the_edges_point_at_the_stroke_that_tells_two_classes_apart():
    tail = [(70, 70), (92, 92)]
    model = ConceptClassifier().fit(*drawn.examples({"O": drawn.RING, "Q": [*drawn.RING, tail]}))
    why = model.explain(drawn.draw([*drawn.RING, tail], 50))
    strongest = why.in_pixels(why.edges[why.edges[:, 2].argmax(), :2])
    assert np.allclose(strongest, (82, 82), atol=14)
    assert "decided against “O”: a different outline at the bottom right" in str(why)
    assert why.runner_up.edits[0].note == "unlike edges at the bottom right"
    assert not any(edit.kind == "edges" for edit in why.edits)
    assert "What the edges favour" in why.to_html()


@pytest.mark.parametrize(
    "stroke", [[(78, 22), (98, 4)], [(20, 50), (80, 50)], [(35, 35), (35, 65)], [(4, 96), (96, 96)]]
)
def test_a_stroke_that_the_concept_lacks_is_one_edit_that_costs_what_erasing_it_saves(stroke):
    model = ConceptClassifier().fit(*drawn.examples({"ring": drawn.RING}))
    why = model.explain(drawn.draw([*drawn.RING, stroke], 5))
    worst = why.edits[0]
    assert (worst.kind, worst.source) == ("extra", "both")
    assert np.allclose(costliest_ink(why, "extra", "query_ink"), np.mean(stroke, axis=0), atol=8)
    without = model.explain(drawn.draw(drawn.RING, 5))
    before, after = (sum(e.cost for e in w.edits if e.kind != "count") for w in (why, without))
    assert worst.cost == pytest.approx(before - after, rel=0.3)
