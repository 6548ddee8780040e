import drawn
import numpy as np
import pytest

from inkgraph import ConceptClassifier, InkgraphError, Strokes
from inkgraph.model.file import decode_model, encode_model
from inkgraph.model.recogniser import Recogniser, to_examples
from inkgraph.tasks.teach.labels import label_named
from inkgraph.tasks.teach.learn import extended


def model_of(labels):
    return ConceptClassifier().fit([drawn.ELL, drawn.ZED], labels).recogniser_


@pytest.mark.parametrize(
    ("labels", "typed", "meant"),
    [
        ([False, True], "false", False),
        (np.uint8([1, 2]), " 300 ", 300),
        (np.uint8([1, 2]), "-1", -1),
        (np.float32([1, 2]), "1", 1.0),
        (np.float16([1, 2]), "100000", 1e5),
        (["1", "a b"], "a\u00a0 b", "a b"),
        (["1", "2"], "007", "007"),
    ],
)
def test_typed_text_becomes_a_label_of_the_models_kind(labels, typed, meant):
    model = model_of(labels)
    label = label_named(model, typed)
    assert (label, type(label)) == (meant, type(meant))
    grown = extended(model, to_examples([drawn.RING], [str(label)]))
    assert decode_model(encode_model(grown)).examples[-1].label == meant


@pytest.mark.parametrize(
    ("labels", "typed"),
    [([False, True], "no"), ([False, True], "2"), ([1, 2], "1_0"), ([1.0, 2.0], "nan")],
)
def test_text_that_is_not_of_the_models_kind_is_refused(labels, typed):
    with pytest.raises(InkgraphError, match="cannot take"):
        label_named(model_of(labels), typed)


def test_an_example_is_its_label_and_its_ink_down_to_the_direction():
    swipe = [(0.1, 0.0), (5.3, 0.1), (9.7, 0.0)]
    right, left = to_examples([Strokes([swipe]), Strokes([swipe[::-1]])], ["swipe"] * 2)
    saved = decode_model(encode_model(Recogniser().with_examples([right])))
    assert len(extended(saved, [right]).examples) == 1
    assert len(extended(saved, [left]).examples) == 2
