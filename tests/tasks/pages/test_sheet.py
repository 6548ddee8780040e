from dataclasses import replace

import pytest
from PIL import Image
from sheets import save_tiff, sheet

from inkgraph import ConceptClassifier, InkgraphError, read_sheet
from inkgraph.model.recogniser import to_examples
from inkgraph.tasks.pages.scale import on_scale_of
from inkgraph.tasks.pages.sheet import SheetError

PAGE = sheet("LTO\nZ+=")


@pytest.mark.parametrize(
    ("transcript", "labels"),
    [
        ("abc\ndef", "abcdef"),
        ("\r\nab c \r\n\r\nd ef\r\n", "abcdef"),
        ("a A /\n007 =1+1 alpha", ["a", "A", "/", "007", "=1+1", "alpha"]),
        ("e\u0301q\u0307c\n\u200fאבג", ["é", "q\u0307", "c", "א", "ב", "ג"]),
        ("a\nb", "aaabbb"),
        (["abc", "def"], "abcdef"),
        ([[1, 2, 3], [4, 5, 6]], range(1, 7)),
    ],
)
def test_a_transcript_labels_each_symbol(transcript, labels):
    drawings, found = read_sheet(PAGE, transcript)
    assert found == list(labels)
    assert [drawing.name for drawing in drawings[2:4]] == ["#1.3", "#2.1"]


def test_one_label_for_each_row():
    assert read_sheet(PAGE, rows=["one", "two"])[1] == ["one"] * 3 + ["two"] * 3


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ({"transcript": "abcd\ndefgh"}, "row 2 is left out: it has 5 labels, but 3 symbols"),
        ({"transcript": "abc"}, "2 rows were found, but there are labels for 1"),
        ({"rows": "abc"}, "2 rows were found, but there are labels for 3"),
    ],
)
def test_counts_that_disagree_are_named_and_shown(labels, message):
    with pytest.raises(SheetError, match=message) as raised:
        read_sheet(PAGE, **labels)
    assert raised.value.picture.size == PAGE.size
    assert len(raised.value.picture.getcolors(1 << 16)) > len(PAGE.getcolors())


@pytest.mark.parametrize("wrong", ["defg", "de"])
def test_a_row_that_does_not_fit_is_named_and_the_others_are_taught(wrong):
    with pytest.warns(UserWarning, match=f"row 2 is left out: it has {len(wrong)} labels, but 3"):
        assert read_sheet(PAGE, f"abc\n{wrong}")[1] == list("abc")


def test_touching_symbols_are_parted_by_their_transcript():
    text = "LO+ZT\nZO~+TL\nT+ZLO"
    drawings, labels = read_sheet(sheet(text), text.replace("~", ""))
    assert labels == list("LO+ZTZO+TLT+ZLO")
    model = ConceptClassifier().fit(drawings[:5], labels[:5])
    assert model.predict(drawings).tolist() == labels


def test_the_pages_of_a_tiff_share_one_scale(tmp_path):
    tiff = save_tiff(tmp_path / "two.tif", sheet("OOO"), sheet("ooo"))
    drawings, labels = read_sheet(tiff, rows="Oo")
    assert labels == list("OOOooo")
    assert min(d.size for d in drawings[:3]) > 1.3 * max(d.size for d in drawings[3:])


def test_a_new_sheet_takes_the_models_scale_for_both_size_and_drop():
    drawings, labels = read_sheet(PAGE, "abc\ndef")
    model = ConceptClassifier().fit(drawings, labels).as_recogniser()
    halved = [replace(drawing, size=drawing.size / 2, drop=0.1) for drawing in drawings]
    rescaled = [e.drawing for e in on_scale_of(model, to_examples(halved, labels))]
    assert [(d.size, d.drop) for d in rescaled] == [(d.size, 0.2) for d in drawings]


def test_a_sheet_needs_symbols_and_one_kind_of_labels():
    with pytest.raises(InkgraphError, match="no symbols"):
        read_sheet(Image.new("L", (300, 300)), "a")
    with pytest.raises(InkgraphError, match="either"):
        read_sheet(PAGE)
