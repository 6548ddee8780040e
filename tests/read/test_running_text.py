from itertools import pairwise

import pytest
from handwriting import LETTERS, crops, save_lines, texts, write
from PIL import Image
from rapidfuzz.distance import Levenshtein

import inkgraph
from inkgraph import ConceptClassifier, read_lines, read_page
from inkgraph.read import reader

NEW = texts(4, 1)


def errors(model, lines, direction=None, **manner):
    read = [read_page(model, write(t, 99, **manner), direction).text() for t in lines]
    return sum(map(Levenshtein.distance, read, lines))


@pytest.mark.parametrize("radius", [10, 14, 17, 40])
def test_new_lines_are_read_with_their_spaces_at_any_scale(model, radius):
    assert errors(model, NEW, radius=radius) <= 1


def test_records_count_words_and_box_each_symbol(model):
    records = read_page(model, write("oxe zab", 5)).records()
    assert [(r.label, r.word) for r in records] == list(
        zip("oxezab", [1] * 3 + [2] * 3, strict=True)
    )
    assert all(a.left < b.left and a.right < b.right for a, b in pairwise(records))
    assert records[5].top < records[4].top - 10


def test_a_page_is_read_line_by_line(model):
    page = Image.new("L", (700, 500), 255)
    for i, text in enumerate(NEW):
        page.paste(write(text, i), (20, 20 + 100 * i))
    assert Levenshtein.distance(read_page(model, page).text(), "\n".join(NEW)) <= 1


def test_a_mark_is_read_on_a_letter_that_it_was_never_taught_on(model):
    reading = read_page(model, write("xôz béa", 3))
    assert reading.text() == "xôz béa"
    assert "the letter “o” with the mark “◌\u0302”, as on “ê”" in str(
        reading.explain(reading.symbols[1])
    )


def test_an_untaught_symbol_is_unknown_and_its_neighbours_are_known(model):
    text = read_page(model, write("oxz W zap", 2)).text(unknown="?")
    assert text.replace("??", "?") == "oxz ? zap"


def test_context_helps_with_twins_and_says_so(tmp_path):
    """Two labels are written alike, and only the last letter but one tells them apart."""
    lines = texts(12, 2, ["zao", "xao", "e"], words=2)
    said = [line.replace("xao", "xa0") for line in lines]
    model = ConceptClassifier().fit(*read_lines(save_lines(tmp_path, lines, said)))
    reading = read_page(model, write("zao xao ezaoxao xaoxao zaozao exaozao", 7))
    whys = [reading.explain(symbol) for symbol in reading.symbols]
    truth = "zaoxa0ezaoxa0xa0xa0zaozaoexa0zao"
    with_context, by_ink = zip(*((why.label, why.by_ink) for why in whys), strict=True)
    assert Levenshtein.distance(with_context, truth) < Levenshtein.distance(by_ink, truth)
    assert all(("Context changed" in str(why)) == (why.by_ink != why.label) for why in whys)
    twins = 0
    for symbol, why in zip(reading.symbols, whys, strict=True):
        assert sum(why.terms.values()) == pytest.approx(symbol.cost, abs=1e-3)
        if symbol.label in "o0" and symbol.alternatives:
            twins += 1
            twin = symbol.alternatives[0]
            assert why.rival == twin.label
            assert sum(why.leads.values()) == pytest.approx(twin.cost - symbol.cost, abs=1e-2)
    assert twins


def test_context_does_not_overrule_clear_ink(tmp_path):
    lines = [" ".join(["oeazxbp"[i % 3 :]] * 3) for i in range(8)]
    model = ConceptClassifier().fit(*read_lines(save_lines(tmp_path, lines)))
    read = read_page(model, write("pbx zaeo ooxx", 1)).text()
    assert read.replace(" ", "") == "pbxzaeoooxx"


def test_a_script_that_runs_leftwards_needs_no_option(tmp_path):
    hebrew, lines = str.maketrans("".join(LETTERS), "אבגדהוז"), texts(8, 3)
    said = [line[::-1].translate(hebrew) for line in lines]
    model = ConceptClassifier().fit(*read_lines(save_lines(tmp_path, lines, said)))
    reading = read_page(model, write("oxe zab", 5))
    assert reading.text() == "baz exo".translate(hebrew)
    assert [symbol.word for symbol in reading.symbols] == [1, 1, 1, 2, 2, 2]


def test_columns_are_taught_and_read(tmp_path):
    lines = texts(8, 4, list("oeazx"), words=3)
    model = ConceptClassifier().fit(
        *read_lines(save_lines(tmp_path, lines, column=True, gap=0.4), "ttb")
    )
    assert errors(model, texts(2, 5, list("oeazx"), 2), column=True, gap=0.4) <= 1
    assert read_page(model, write("oxeza", gap=0.8), "ltr").text() == "oxeza"


@pytest.mark.parametrize(
    "taught", [list("oxezap"), ["oxe zap boz"], ["zbpoe", "eapaxo", "oxzoe", "pxbaz"]]
)
def test_single_letters_one_line_or_lines_with_no_spaces_are_enough(taught, tmp_path):
    model = ConceptClassifier().fit(*read_lines(save_lines(tmp_path, taught)))
    assert read_page(model, write("zap oxe", 5, gap=0.15)).text().replace(" ", "") == "zapoxe"


def test_crops_join_a_model_of_lines(lines):
    model = ConceptClassifier().fit(*read_lines(lines)).partial_fit(*crops("Wo"))
    assert read_page(model, write("oxW zap", 2)).text() == "oxW zap"


def test_a_forgotten_letter_is_no_longer_read(lines):
    model = ConceptClassifier().fit(*read_lines(lines)).forget("x")
    read = read_page(model, write("oz x ape", 2)).text(unknown="?")
    assert read.replace("??", "?") == "oz ? ape"


def test_a_saved_model_reads_alike_without_learning_again(model, tmp_path):
    model.save(tmp_path / "m.json")
    loaded, line = inkgraph.load(tmp_path / "m.json"), write(NEW[0], 1)
    assert "looks" in vars(loaded.as_recogniser().hand)
    assert read_page(loaded, line).rows == read_page(model, line).rows


def test_a_line_past_the_limit_is_refused(model, monkeypatch):
    monkeypatch.setattr(reader, "MAX_LENGTH", 5)
    with pytest.raises(inkgraph.InkgraphError, match="limit of 5 times"):
        read_page(model, write(NEW[0]))
