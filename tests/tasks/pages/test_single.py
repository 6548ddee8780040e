import pytest

from inkgraph.errors import ImageError
from inkgraph.ink.page import Box, Page
from inkgraph.model.recogniser import Recogniser
from inkgraph.model.store import ModelStore
from inkgraph.tasks.pages.single import Correction, proofread, teach_boxes
from inkgraph.tasks.teach.editing import Editor, example_id
from inkgraph.tasks.teach.sample import sample_examples, sample_page

PIXELS, ROWS = sample_page()


@pytest.fixture(scope="module")
def model():
    return Recogniser().with_examples(sample_examples())


@pytest.fixture(scope="module", params=["ltr", "rtl", "ttb", "ttb-rtl"])
def page(request):
    return Page(PIXELS, request.param)


def around(*symbols):
    left, top, right, bottom = zip(*(symbol.box for symbol in symbols), strict=True)
    return Box(min(left) - 2, min(top) - 2, max(right) + 2, max(bottom) + 2)


def test_the_sample_model_reads_the_sample_page(model):
    assert proofread(model, Page(PIXELS), []).lines() == [" ".join(row) for row in ROWS]


def test_splitting_undoes_merging(model, page):
    plain, box = proofread(model, page, []), around(*page.rows[1][1:3])
    merged = proofread(model, page, [Correction("draw", box)])
    assert merged.rows[1][1].box == box and len(merged.symbols) == len(plain.symbols) - 1
    split = proofread(model, page, [Correction("draw", box), Correction("split", box)])
    assert split.text() == plain.text()


def test_redrawn_boxes_find_their_row_and_order(model, page):
    row = page.rows[1]
    steps = [Correction("erase", around(*row))]
    assert len(proofread(model, page, steps).rows) == len(page.rows) - 1
    steps += [Correction("draw", around(symbol)) for symbol in row[1::2] + row[::2]]
    assert proofread(model, page, steps).text() == proofread(model, page, []).text()


def test_a_given_label_stands_and_an_empty_box_is_refused(model):
    page = Page(PIXELS)
    named = proofread(model, page, [Correction("draw", page.symbols[3].box, "mine")])
    assert named.lines()[0].split() == [*ROWS[0][:3], "mine", *ROWS[0][4:]]
    with pytest.raises(ImageError, match="no ink"):
        proofread(model, page, [Correction("draw", Box(0, 0, 30, 30))])


def test_naming_a_box_again_replaces_the_mistake(tmp_path):
    editor, page = Editor(ModelStore(tmp_path / "model.json")), Page(PIXELS)
    teach_boxes(editor, page, [symbol.box for symbol in page.symbols[:2]], "slip")
    teach_boxes(editor, page, [page.symbols[0].box], "right")
    assert [example.label for example in editor.store.read().examples] == ["slip", "right"]


def test_a_given_label_follows_its_class_when_that_is_renamed(tmp_path):
    editor, page = Editor(ModelStore(tmp_path / "model.json")), Page(PIXELS)
    named = Correction("draw", page.symbols[0].box, "old")
    teach_boxes(editor, page, [named.box], "old")
    editor.relabel(map(example_id, editor.store.read().examples), "new")
    assert proofread(editor.store.read(), page, [named]).symbols[0].label == "new"


def test_an_example_knows_its_place_on_its_own_page(tmp_path):
    editor, page = Editor(ModelStore(tmp_path / "model.json")), Page(PIXELS, name="scan.png")
    namesake, box = Page(PIXELS // 2 + 127, name="scan.png"), page.symbols[0].box
    teach_boxes(editor, page, [box], "slip")
    teach_boxes(editor, namesake, [box], "other")
    teach_boxes(editor, page, [box._replace(right=box.right - 3)], "right")
    assert {example.label for example in editor.store.read().examples} == {"other", "right"}
