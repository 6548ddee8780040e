import cv2
import drawn
import numpy as np
import pytest
from PIL import Image
from sheets import LETTERS, save_tiff, sheet

from inkgraph import ConceptClassifier, InkgraphError, read_page, read_pages, read_sheet
from inkgraph.tasks.pages import overlay

TEXT = "LT+O=\nZIOLT\n=+TZI"


def taught(text, seed=1):
    return ConceptClassifier().fit(*read_sheet(sheet(text, seed), text))


@pytest.fixture(scope="module")
def model():
    return taught("LTZO+=I\n" * 3)


def test_a_page_is_read_row_by_row_with_boxes(model):
    reading = read_page(model, sheet(TEXT))
    assert str(reading) == TEXT
    assert all(symbol.known for symbol in reading.symbols)
    for record in reading.records():
        assert record.left < 30 + 120 * record.column < record.right
        assert record.top < 150 * record.row < record.bottom


@pytest.mark.parametrize(
    ("direction", "text"), [("rtl", "OTL\n+=Z"), ("ttb", "LZ\nT=\nO+"), ("ttb-rtl", "O+\nT=\nLZ")]
)
def test_other_reading_orders(model, direction, text):
    assert read_page(model, sheet("LTO\nZ=+", pitch=150), direction).text() == text


def test_touching_symbols_are_parted(model):
    page = sheet("LO~+TZ\nZ+~O~+L")
    reading = read_page(model, page)
    assert [len(row) for row in reading.page.rows] == [4, 3]
    assert reading.text() == "LO+TZ\nZ+O+L"


@pytest.mark.parametrize("text", ["O~+Z~OT\n+~OO~+L", "O~+~O~+L\n+~O~+~OT"])
def test_a_page_on_which_most_symbols_touch(model, text):
    assert read_page(model, sheet(text)).text() == text.replace("~", "")


def test_a_broad_symbol_that_was_taught_stays_whole():
    images, labels = drawn.examples({"O": drawn.RING, "Z": drawn.ZED})
    pairs = [np.array(sheet("O~O", seed))[80:220, 80:300] for seed in range(3)]
    model = ConceptClassifier().fit(images + pairs, labels + ["8"] * 3)
    assert read_page(model, sheet("ZO~OZOZ", seed=9)).text() == "Z8ZOZ"


def test_an_unknown_symbol_keeps_its_best_label_unless_a_mark_is_given():
    reading = read_page(taught("LZO\n" * 3), sheet("LO+Z"))
    assert reading.text(unknown="?") == "LO?Z"
    assert reading.text()[2] in "LZO"


def test_labels_that_are_words_are_spaced():
    model = ConceptClassifier().fit(*drawn.examples())
    assert read_page(model, sheet("LO+")).text() == "ell ring plus"


@pytest.mark.parametrize(
    "lesson", ["oOzZlL\n" * 3, "oOZLOZL\n" * 2 + "zlOZLOZ", "oozzllO\n" * 2 + "ZLozlol"]
)
@pytest.mark.parametrize("capitals", [0.1, 0.5, 0.9])
def test_size_tells_small_letters_from_capitals_whichever_a_page_has_more_of(lesson, capitals):
    rng = np.random.default_rng(0)
    letters = [c.upper() if rng.random() < capitals else c for c in rng.choice(list("oozl"), 60)]
    text = "\n".join(map("".join, np.reshape(letters, (6, 10))))
    read = [symbol.label for symbol in read_page(taught(lesson), sheet(text, seed=2)).symbols]
    assert np.mean(np.array(read) == letters) >= 0.95


def test_a_tiff_is_several_pages(model, tmp_path):
    tiff = save_tiff(tmp_path / "two.tif", sheet("LTO"), sheet("Z+L"))
    assert [(r.page.number, r.text()) for r in read_pages(model, tiff)] == [(1, "LTO"), (2, "Z+L")]
    with pytest.raises(InkgraphError, match="several pages"):
        read_page(model, tiff)


def test_a_blank_page_has_no_rows(model):
    assert read_page(model, Image.new("L", (500, 400), 255)).rows == []


def test_a_page_of_noise_has_no_known_symbol(model):
    noise = np.random.default_rng(0).integers(0, 256, (600, 600), np.uint8)
    assert read_page(model, noise).text(unknown="").strip() == ""


def test_a_patch_too_intricate_for_a_symbol_does_not_spoil_the_page(model):
    page = np.array(sheet("LTO\nZ+L").resize((1800, 1350)))
    y, x = np.indices((240, 240))
    page[330:570, 1450:1690] = 255 * ((x % 6 > 1) & (y % 6 > 1))
    assert read_page(model, page).text(unknown="") == "LTO\nZ+L"


@pytest.mark.parametrize("quarters", [1, 2, 3])
@pytest.mark.parametrize("repeats", [1, 2])
def test_a_page_is_turned_the_way_that_reads_best(model, quarters, repeats):
    text = "\n".join(["LTZLIT+", "TLIOLTL", "ILTL=TZ"] * repeats)
    upright = read_page(model, sheet(text))
    turned = read_page(model, np.rot90(np.array(sheet(text)), quarters))
    assert (upright.text(), turned.text()) == (text, text)
    assert (upright.page.quarters, turned.page.quarters) == (0, 4 - quarters)


def test_a_blot_is_left_unread_but_an_untaught_symbol_on_its_own_is_unknown():
    model, page = taught("LZO\n" * 3), np.array(sheet("LOZL\nZOLO\n+\nLLOZ"))
    page = np.pad(page, ((0, 150), (0, 0)), constant_values=255)
    cv2.ellipse(page, ((300, 780), (70, 45), 30), 0, -1)
    reading = read_page(model, page)
    assert reading.text(unknown="?") == "LOZL\nZOLO\n?\nLLOZ"
    assert reading.unread == [pytest.approx((268, 754, 333, 807), abs=3)]


def overlay_of(path, *readings):
    with overlay.writing_overlay(path) as add:
        for reading in readings:
            add(reading)
    return path.read_text("utf-8")


def test_the_overlay_explains_every_symbol_and_keeps_labels_as_text(tmp_path):
    model = ConceptClassifier().fit(*drawn.examples({"<u>": LETTERS["L"], "&": LETTERS["O"]}))
    html = overlay_of(tmp_path / "page.html", read_page(model, sheet("LOL")))
    assert html.count("<section popover") == html.count("This is “") == 3
    assert "<u>" not in html


def test_a_long_overlay_boxes_everything_and_pictures_the_least_sure(model, tmp_path, monkeypatch):
    for name, value in {"MOST_PICTURED": 2, "MOST_EXPLAINED": 3, "FEW": 1}.items():
        monkeypatch.setattr(overlay, name, value)
    reading = read_page(model, sheet("LTOZ+"))
    html = overlay_of(tmp_path / "page.html", reading, reading)
    assert [html.count(it) for it in ("<b>", "<section", 'alt="Its ink"')] == [10, 6, 2]


def test_ink_that_no_symbol_took_is_shown(model, tmp_path):
    reading = read_page(model, sheet("LTO"))
    assert reading.unread == []
    taken = reading.rows[0].pop(1)
    assert reading.unread == [pytest.approx(taken.box, abs=2)]
    assert overlay_of(tmp_path / "page.html", reading).count("Left unread") == 1


def test_something_that_is_not_a_model_is_named():
    with pytest.raises(InkgraphError, match="expected a model"):
        read_page("model.json", sheet("L"))
