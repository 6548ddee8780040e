import json
import pickle

import drawn
import numpy as np
import pytest

import inkgraph
from inkgraph import ConceptClassifier, InkgraphError
from inkgraph.concept import concept as concept_module


def paper(**parameters):
    return ConceptClassifier("paper", **parameters)


@pytest.fixture(scope="module")
def model(taught_digits):
    return paper().fit(*taught_digits)


@pytest.fixture(scope="module")
def queries(other_digits):
    return other_digits[0][::20]


def test_it_reads_real_digits(model, other_digits):
    assert model.score(*other_digits) > 0.6  # all ten digits, where chance is 0.1


def test_explanations_add_up_and_agree_with_decisions(model, queries):
    for image, decision in zip(queries, model.classify(queries), strict=True):
        why = model.explain(image)
        assert (why.label, why.cost) == (decision.label, decision.cost)
        assert why.runner_up.cost == decision.alternatives[0].cost
        for case in (why.winner, why.runner_up, model.explain(image, against=4).runner_up):
            assert sum(edit.cost for edit in case.edits) == pytest.approx(case.cost)
            assert case.example is None
    assert (model.classes_[model.predict_proba(queries).argmax(1)] == model.predict(queries)).all()


def test_edits_lie_on_the_graph_as_it_was_given(model, queries):
    why = model.explain(queries[3])
    strokes = [e for e in why.edits if len(e.query_ink) and np.ptp(e.query_ink, axis=1).any()]
    ink = np.concatenate([edit.query_ink for edit in strokes])
    assert np.sort(ink, axis=0) == pytest.approx(np.sort(why.graph.segments(), axis=0), abs=1e-4)
    named = {part for edit in why.edits for part in edit.query_parts}
    assert named == set(why.graph.to_networkx())


def test_partial_fit_equals_fit_and_forgetting_equals_never_teaching(model, taught_digits, queries):
    images, labels = taught_digits
    grown = paper().fit(queries[:3], [0, 1, 77]).partial_fit(images[:20], labels[:20])
    grown.partial_fit(images[20:], labels[20:]).forget(examples=range(3))
    assert grown.classify(queries) == model.classify(queries)


def test_a_saved_model_decides_the_same_with_its_cache_and_without(
    model, queries, tmp_path, monkeypatch
):
    path = tmp_path / "model.json"
    model.save(path)
    expected = model.classify(queries)
    with monkeypatch.context() as patch:
        patch.delattr(concept_module, "fold")
        assert inkgraph.load(path).classify(queries) == expected
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {"cache": None}))
    assert inkgraph.load(path).classify(queries) == expected
    assert pickle.loads(pickle.dumps(model)).classify(queries) == expected


def test_like_examples_share_a_concept_and_each_brings_ten_copies():
    images = [drawn.draw(symbol, seed) for symbol in (drawn.ELL, drawn.TEE) for seed in (1, 2)]
    concepts = paper().fit(images, ["a"] * 4).concepts_
    assert [len(concept.examples) for concept in concepts] == [2, 2]
    assert [sample.copy for sample in concepts[0].samples] == [*range(11)] * 2
    assert {line.support for line in concepts[0].summary.lines} == {22}


def test_a_named_style_is_one_concept_that_keeps_only_what_all_have():
    images = [drawn.draw([*drawn.ELL, [(25, 45), (60, 45)]]), drawn.draw(drawn.ELL)]
    (concept,) = paper().fit(images, ["L"] * 2, styles=["plain"] * 2).concepts_
    assert concept.name == "L/plain"
    assert sorted(concept.graph.kinds) == ["corner", "end", "end"]


def test_pen_strokes_teach_it_to_read_shaded_photos():
    alphabet = drawn.ALPHABET | {"i": drawn.DOTTED_BAR, "=": drawn.EQUALS}
    model = paper().fit(list(alphabet.values()), list(alphabet))
    light = np.linspace(150, 230, 500)
    inks = (np.pad(drawn.draw(it, 1), ((250, 50), (40, 360))) for it in alphabet.values())
    photos = [(light * (1 - ink / 400)).astype(np.uint8) for ink in inks]
    assert model.predict(photos).tolist() == list(alphabet)


def test_a_lone_dot_can_be_taught():
    model = paper().fit([[[(50, 50)]], drawn.BAR], [".", "|"])
    assert model.predict([drawn.draw([[(40, 60)]], pen=9)]).tolist() == ["."]


def test_noise_is_answered_or_refused(model):
    noise = np.random.default_rng(0).integers(0, 2, (3, 28, 28), np.uint8) * 255
    assert not any(decision.known for decision in model.classify(noise))
    assert len(paper().fit(noise, [0, 0, 1]).predict(noise)) == 3
    mesh = np.zeros((96, 96), np.uint8)
    mesh[::6] = mesh[:, ::6] = 255
    with pytest.raises(InkgraphError, match="too intricate to match exactly"):
        model.predict([np.pad(mesh, 8)])


@pytest.mark.parametrize("name", ["rotate", "mirror"])
def test_free_turning_and_mirroring_are_refused(name):
    with pytest.raises(InkgraphError, match=f"leave {name} off"):
        paper(**{name: True}).fit(*drawn.examples())


def test_the_command_line(run, symbol_folder, tmp_path):
    path, page = tmp_path / "model.json", tmp_path / "page.html"
    assert run("learn", symbol_folder, "-o", path, "--method", "paper")[0] == 0
    assert "ring/1" in run("show", path)[1]
    assert run("show", path, "-o", page)[0] == 0
    assert "How ring/1 formed" in page.read_text("utf-8")
    assert "“zed”" in run("explain", path, next((symbol_folder / "zed").iterdir()))[1]
