import json
import shutil
import unicodedata

import numpy as np
import pytest
from handwriting import crops, save_lines, texts, write
from PIL import Image

import inkgraph
from inkgraph import ConceptClassifier, InkgraphError, read_lines, read_sheet
from inkgraph.graphemes import Spelling, graphemes, mirrored_order, spelling
from inkgraph.read import transcripts


@pytest.fixture
def folder(lines, tmp_path):
    return shutil.copytree(lines, tmp_path / "lines")


def test_each_character_becomes_an_example_of_its_own_ink(model):
    plain = [example for example in model.examples_ if example.label in "oeazxbp"]
    read = ConceptClassifier().fit(*crops("oeazxbp")).predict([e.drawing for e in plain])
    assert np.mean(read == [example.label for example in plain]) > 0.95
    assert model.examples_[1].name.endswith("0.png#2")


@pytest.mark.parametrize(
    ("form", "encoding"), [("NFD", "utf-8"), ("NFC", "utf-8-sig"), ("NFC", "utf-16")]
)
def test_any_spelling_of_a_transcript_teaches_the_same(model, folder, form, encoding):
    for file in folder.glob("*.txt"):
        text = unicodedata.normalize(form, file.read_text("utf-8")).replace(" ", " \u00a0")
        file.write_text(text + "\r\n", encoding)
    drawings, labels = read_lines(folder)
    assert labels == [example.label for example in model.examples_]
    assert [d.place[1:] for d in drawings] == [e.drawing.place[1:] for e in model.examples_]


def test_a_line_that_does_not_fit_is_named_with_the_place(folder):
    write("oxe zapb oaze xxo", 1).save(folder / "odd.png")
    (folder / "odd.gt.txt").write_text("oxe zapb oaze bep")
    with pytest.warns(UserWarning, match=r"odd.png is left out: .* near character 1[5-7]") as said:
        drawings, _ = read_lines(folder)
    assert len(said) == 1
    assert not any("odd" in drawing.name for drawing in drawings)


@pytest.mark.parametrize(
    ("image", "text", "message"),
    [
        (write("oxe"), None, "bad.png is left out: it has no transcript"),
        (write("oxe"), " \n", "bad.gt.txt is left out: the transcript is empty"),
        (write("oxe"), "oxe" * 40, "bad.png is left out: .* more than the line can hold"),
        (write("oxe"), "oxe" * 400, "bad.png is left out: .* limit of 1,000 symbols"),
        (Image.new("L", (300, 60), 255), "oxe", "bad.png is left out: it has no writing"),
    ],
)
def test_a_bad_pair_is_named_and_the_rest_are_taught(tmp_path, image, text, message):
    save_lines(tmp_path, ["oxe zap", "pax ezo"])
    image.save(tmp_path / "bad.png")
    if text:
        (tmp_path / "bad.gt.txt").write_text(text)
    with pytest.warns(UserWarning, match=message):
        assert "".join(read_lines(tmp_path)[1]) == "oxezappaxezo"


def test_an_undecodable_transcript_or_too_many_lines_stop_it(folder, monkeypatch):
    monkeypatch.setattr(transcripts, "MAX_LINES", 3)
    with pytest.raises(InkgraphError, match="14 lines are over the limit of 3"):
        read_lines(folder)
    (folder / "2.gt.txt").write_bytes("óx".encode("latin-1"))
    with pytest.raises(InkgraphError, match=r"2.gt.txt: line 1 is not UTF-8"):
        read_lines(folder)


def test_a_page_of_joined_writing_is_taught_from_its_transcript():
    lines, page = texts(8, 6), Image.new("L", (700, 850), 255)
    for i, text in enumerate(lines):
        page.paste(write(text, i, gap=0), (20, 20 + 100 * i))
    model = ConceptClassifier().fit(*read_sheet(page, "\n".join(lines)))
    assert inkgraph.read_page(model, write("oxe zap bo", 9, gap=0)).text() == "oxe zap bo"


def test_the_commands_mix_lines_and_crops_add_a_line_and_evaluate(run, folder, tmp_path):
    (folder / "W").mkdir()
    for i, image in enumerate(crops("W")[0]):
        image.save(folder / "W" / f"{i}.png")
    model, more = tmp_path / "m.json", save_lines(tmp_path / "more", ["zax bop"])
    assert run("learn", folder, "-o", model)[0] == 0
    before = len(inkgraph.load(model).examples_)
    for _ in range(2):
        assert f"from {before + 6} examples" in run("learn", more, "--add", "-o", model)[1]
    tests = save_lines(tmp_path / "tests", ["oxW zap", "bez ax"], ["oxW zap", "b<z axo"])
    found = json.loads(run("evaluate", model, tests, "--json", "-o", tmp_path / "e.html")[1])
    assert (found["characters"], found["character_error"], found["word_error"]) == (12, 2 / 12, 0.5)
    assert (found["substitutions"], found["insertions"], found["deletions"]) == (1, 0, 1)
    assert {"written": "<", "read": "e", "count": 1} in found["confusions"]
    assert "b<del>&lt;</del>z" in (tmp_path / "e.html").read_text("utf-8")


def test_labels_are_graphemes_made_of_a_letter_and_marks():
    assert graphemes("\ufeffa\u0301q\u0303  👩\u200d🔬 x \u0364") == [
        "á",
        "q\u0303",
        " ",
        "👩\u200d🔬",
        " ",
        "x\u0364",
    ]
    assert spelling("ᾷ") == Spelling("α", "\u0342", "\u0345")
    assert [spelling(label).label for label in ("ᾷ", "한", "día", 7)] == ["ᾷ", "한", "día", 7]
    assert mirrored_order("אב12ג") == [4, 2, 3, 1, 0]
