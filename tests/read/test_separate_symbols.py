import numpy as np
import pytest
from handwriting import LETTERS, crops, texts, write
from PIL import Image, ImageDraw
from rapidfuzz.distance import Levenshtein

from inkgraph import ConceptClassifier, read_page, read_sheet
from inkgraph.model.recogniser import to_examples
from inkgraph.read.trim import trimmed


@pytest.fixture(scope="module")
def model():
    return ConceptClassifier().fit(*crops([*LETTERS, "i", ",", "ó", "ê"]))


@pytest.mark.parametrize("radius", [10, 14, 45])
def test_touching_symbols_are_parted_at_any_scale(model, radius):
    lines = texts(3, 1)
    read = [read_page(model, write(text, 9, 0.22, radius)).text() for text in lines]
    assert (
        sum(Levenshtein.distance(a, b.replace(" ", "")) for a, b in zip(read, lines, strict=True))
        <= 2
    )


def test_size_tells_a_comma_from_a_stroke_and_word_gaps_are_reported(model):
    reading = read_page(model, write("oi,x zia,e", 4, gap=0.6))
    assert reading.text() == "oi,xzia,e"
    assert [symbol.word for symbol in reading.symbols] == [1] * 4 + [2] * 5


@pytest.mark.parametrize("taught", ["crops", "sheet"])
def test_place_on_the_line_tells_twins_apart(taught):
    if taught == "crops":  # cut from their lines at full height
        examples = [write(label, seed) for label in "ox,'" for seed in range(2)], list("ooxx,,''")
    else:
        examples = read_sheet(write("ox,x'ox,o'x", gap=1.5), "ox,x'ox,o'x")
    text = "ox'xo,xo'o,x"
    assert read_page(ConceptClassifier().fit(*examples), write(text, 4, gap=0.8)).text() == text


def test_a_mark_is_read_on_another_letter(model):
    reading = read_page(model, write("xôzéao", 3, gap=0.6))
    assert reading.text() == "xôzéao"
    why = reading.explain(reading.symbols[1])
    assert "the letter “o” with the mark “◌\u0302”, as on “ê”" in str(why)
    assert sum(why.terms.values()) == pytest.approx(reading.symbols[1].cost)


def test_specks_and_scraps_are_passed_over_and_a_broken_stroke_is_joined(model):
    line = write("oxzab", 2, gap=0.6)
    pen = ImageDraw.Draw(line)
    pen.line([(31, 0), (31, line.height)], 255, 2)
    pen.arc((60, line.height - 8, 90, line.height + 20), 180, 360, 0, 3)
    pen.point([(18, 40), (110, 25), (150, 72)], 0)
    assert read_page(model, line).text() == "oxzab"


def test_ink_never_comes_back_as_nothing(model):
    line = Image.new("L", (200, 80), 255)
    ImageDraw.Draw(line).line([(70, 40), (90, 30), (100, 45), (120, 30)], 0, 3)
    assert read_page(model, line).text(unknown="?") == "?"


def test_the_papers_method_labels_what_the_default_cuts():
    model = ConceptClassifier("paper").fit(*crops("oxz", 2))
    reading = read_page(model, np.array(write("zoxo", 1, gap=0.8)))
    assert reading.text() == "zoxo"
    assert reading.explain(reading.symbols[0]).cost == pytest.approx(reading.symbols[0].cost)


def test_a_crop_with_a_scrap_of_its_neighbour_also_counts_without():
    crop = np.full((60, 50), 255, np.uint8)
    crop[8:52, 10:14] = crop[8:12, 10:40] = 0
    plain = to_examples([crop.copy()], ["r"])
    crop[28:48, 44:] = 0
    (more,) = trimmed(to_examples([crop], ["r"]))
    assert more.label == "r"
    assert more.graph.kinds == plain[0].graph.kinds
    assert not trimmed(plain)
    assert not trimmed(to_examples([crop[:, 10:]], ["r"]))  # tight on both sides


def dotted(image, shade, *places):
    for x, y in places:
        ImageDraw.Draw(image).ellipse((x - 2, y - 2, x + 2, y + 2), shade)
    return image


def test_a_solid_dot_is_measured_alike_as_an_example_and_on_a_line():
    images, labels = crops("oxz")
    dot = dotted(Image.new("L", (20, 20), 255), 0, (10, 10))
    model = ConceptClassifier().fit([*images, dot], [*labels, "."])
    line = write("ox  zo  xz", 1, gap=0.8)
    reading = read_page(model, dotted(line, 0, (line.width // 3, line.height // 2)))
    assert reading.text() == "ox.zoxz"
    assert reading.explain(reading.symbols[2]).terms["size"] < 1


@pytest.mark.parametrize(("shade", "text"), [(0, "ox:zoxz"), (150, "oxzoxz")])
def test_what_shows_through_the_paper_is_passed_over(shade, text):
    images, labels = crops("oxz")
    colon = dotted(Image.new("L", (20, 40), 255), 0, (10, 10), (10, 30))
    model = ConceptClassifier().fit([*images, colon], [*labels, ":"])
    line = write("ox  zo  xz", 1, gap=0.8)
    x, y = line.width // 3, line.height // 2
    assert read_page(model, dotted(line, shade, (x, y - 9), (x + 4, y + 9))).text() == text


def test_an_untaught_symbol_of_stacked_strokes_is_unknown_and_not_lost():
    line = write("ox     zo", 1, gap=0.8)
    x, y = line.width // 2, line.height // 2
    for drop in (-7, 7):
        ImageDraw.Draw(line).line([(x - 12, y + drop), (x + 12, y + drop)], 0, 3)
    assert read_page(ConceptClassifier().fit(*crops("oxz")), line).text(unknown="?") == "ox?zo"
