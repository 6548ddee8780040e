import drawn
import numpy as np
import pytest

import inkgraph
from inkgraph.errors import InkgraphError
from inkgraph.model.recogniser import to_examples
from inkgraph.model.store import ModelStore
from inkgraph.tasks.teach.editing import ConflictError, Editor, catalogue, example_id


@pytest.fixture
def editor(tmp_path):
    editor = Editor(ModelStore(tmp_path / "model.json"))
    editor.teach(to_examples([drawn.ELL, drawn.PLUS, drawn.TEE, drawn.ZED], list("abab")))
    return editor


def labels(editor):
    return "".join(str(e.label) for e in ModelStore(editor.store.path).read().examples)


def ids(editor, *places):
    return [example_id(editor.store.read().examples[place]) for place in places]


def test_undo_and_redo_retrace_every_step(editor):
    def revision():
        return catalogue(editor.store.read()).revision

    start = revision()
    tickets = [editor.relabel(ids(editor, 0, 2), "c"), editor.remove(ids(editor, 1, 2))]
    assert labels(editor) == "cb"
    redos = [editor.undo(ticket) for ticket in reversed(tickets)]
    assert (labels(editor), revision()) == ("abab", start)
    for ticket in reversed(redos):
        editor.undo(ticket)
    assert labels(editor) == "cb"


def test_undo_keeps_what_another_program_did_since(editor):
    ticket = editor.relabel(ids(editor, 0), "c")
    Editor(ModelStore(editor.store.path)).teach(to_examples([drawn.RING], ["c"]))
    editor.undo(ticket)
    assert labels(editor) == "ababc"


def test_undo_refuses_if_its_examples_have_moved_or_it_is_spent(editor):
    first = editor.relabel(ids(editor, 0), "c")
    second = editor.relabel(ids(editor, 0), "d")
    with pytest.raises(ConflictError, match="moved or removed"):
        editor.undo(first)
    editor.undo(second)
    with pytest.raises(ConflictError, match="no longer"):
        editor.undo(second)
    assert labels(editor) == "cbab"


def test_one_of_two_identical_examples_can_be_removed(editor):
    editor.teach(to_examples([drawn.ELL], ["a"]))
    editor.remove(ids(editor, 0))
    assert labels(editor) == "abab"


def test_a_typed_label_is_tidied(editor):
    editor.teach(to_examples([drawn.RING] * 3, [" a ", "e\u0301", "\u00e9"]))
    assert editor.store.read().labels == ["a", "b", "\u00e9"]


def test_numeric_labels_stay_numbers(editor):
    model = inkgraph.ConceptClassifier().fit([drawn.ELL], np.array([1], np.uint8))
    model.save(editor.store.path)
    editor.teach(to_examples([drawn.RING, drawn.ZED], ["1", "20"]))
    for name in ("x", "007", "1.5"):
        with pytest.raises(InkgraphError, match="numbers"):
            editor.relabel(ids(editor, 0), name)
    assert inkgraph.load(editor.store.path).classes_.tolist() == [1, 20]
    editor.relabel(ids(editor, 2), "300")
    assert inkgraph.load(editor.store.path).classes_.tolist() == [1, 300]
    editor.remove(ids(editor, 0, 1, 2))
    editor.teach(to_examples([drawn.RING], ["x"]))
    assert labels(editor) == "x"
