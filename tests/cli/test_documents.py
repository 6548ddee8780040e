"""Whole documents through `inkgraph read`."""

import json
from pathlib import Path

import pytest
from msgspec.structs import replace
from sheets import save_tiff, sheet

from inkgraph import ConceptClassifier, document, load, read_page, read_sheet
from inkgraph.ink.page import read_pages
from inkgraph.tasks.batch import pages

LESSON = "LTZO+LT\nOZ+TLZO\nT+LOZ+L\nZLOT+OZ"
TEXTS = ["ZOL+T\nTLO+Z", "LLOZT", "+TZ\nOLZ"]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("documents") / "model.json"
    ConceptClassifier().fit(*read_sheet(sheet(LESSON), LESSON)).save(path)
    return path


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scans = [sheet(text, seed) for seed, text in enumerate(TEXTS, 1)]
    scans[0].save("scans.pdf", save_all=True, append_images=scans[1:])
    scans[0].save("one.png")


def transcribe(image, text, **changes):
    (found,) = read_pages(image)
    page = document.layout_of(found)
    lines = zip(page.lines, text.splitlines(), strict=True)
    page = page.with_lines(
        replace(line, id=f"my_{said[0]}{line.id}", text=said) for line, said in lines
    )
    page = page.with_lines([replace(page.lines[0], **changes), *page.lines[1:]])
    Path(image).with_suffix(".xml").write_bytes(document.to_xml(page, "page"))


def texts_in(folder):
    return [document.read_xml(file)[0].text for file in sorted(Path(folder).rglob("*.xml"))]


def test_learn_from_page_xml_then_read_a_pdf_as_alto(run):
    sheet(LESSON).save("page.png")
    transcribe("page.png", LESSON)
    assert run("learn", "page.xml", "-o", "m.json")[0] == 0
    assert run("read", "m.json", "scans.pdf", "--format", "alto", "-o", "alto")[0] == 0
    assert texts_in("alto") == TEXTS
    ((page, _),) = document.open_xml("alto/scans_0003.xml")
    assert (page.number, len(page.lines[0].glyphs)) == (3, 3)


@pytest.mark.parametrize("form", ["page", "alto"])
def test_one_page_goes_to_stdout_or_a_file_and_several_need_a_folder(run, model, form):
    status, out, _ = run("read", model, "one.png", "--format", form)
    assert (status, run("read", model, "one.png", "--format", form, "-o", "one.xml")[0]) == (0, 0)
    assert out == Path("one.xml").read_text("utf-8")
    assert texts_in(".") == TEXTS[:1]
    status, out, err = run("read", model, "scans.pdf", "--format", form)
    assert (status, out, "name a folder" in err) == (1, "", True)


def test_xml_keeps_its_layout_and_ids_and_its_finished_lines(run, model):
    transcribe("one.png", "x typed\nyy", done=True)
    assert run("read", model, "one.xml")[1] == "x typed\nTLO+Z\n"
    run("read", model, "one.xml", "--format", "alto", "-o", "out")
    (before,), (after,) = map(document.read_xml, ("one.xml", "out/one.xml"))
    assert [(a.id, a.outline, a.baseline) for a in after.lines] == [
        (b.id, b.outline, b.baseline) for b in before.lines
    ]
    assert after.text == "x typed\nTLO+Z"


def test_a_folder_is_resumed_and_a_file_that_was_edited_is_kept(run, model, monkeypatch):
    command = "read", model, "scans.pdf", "--format", "page", "-o", "out", "-j", 1
    run(*command)
    Path("out/scans_0002.xml").unlink()
    Path("out/scans_0003.xml").write_text("mine")
    read = []

    def watched(model, page, **options):
        read.append(page.number)
        return read_page(model, page, **options)

    monkeypatch.setattr(pages, "read_page", watched)
    status, _, err = run(*command)
    assert (status, read, "1 of 3" in err) == (1, [2], True)
    assert Path("out/scans_0003.xml").read_text() == "mine"
    assert document.read_xml("out/scans_0002.xml")[0].text == TEXTS[1]


def test_images_of_one_name_get_a_file_each(run, model):
    for name, text in zip(["a/1.jpg", "a/1.png", "b/1.png"], TEXTS, strict=True):
        Path(name).parent.mkdir(exist_ok=True)
        sheet(text).save(name)
    assert run("read", model, "a", "b", "--format", "alto", "-o", "out")[0] == 0
    assert sorted(texts_in("out")) == sorted(TEXTS)


def test_a_bad_page_spoils_no_other_page_of_its_file(run, model):
    save_tiff("three.tif", sheet("LTO"), sheet("L").resize((30_001, 8)), sheet("Z+L"))
    status, out, err = run("read", model, "three.tif")
    assert (status, out) == (1, "LTO\nZ+L\n")
    assert "three.tif: the page is over the limit" in err
    assert "on page 2" in err


def test_a_page_that_is_mostly_unknown_is_not_passed_off_as_read(run, model):
    sheet("===\n=L=").save("odd.png")
    assert "most symbols on page 1 are unknown" in run("read", model, "odd.png")[2]
    assert not run("read", model, "one.png")[2]


def test_corrections_last_for_the_command_line_and_python_alike(run, model):
    command = "read", model, "scans.pdf", "--document", "book.inkgraph"
    assert run(*command, "-o", "book.txt")[0] == 0
    book = document.Document("book.inkgraph")
    assert [page.text for page in book] == TEXTS
    first, second = book.page("scans.pdf").lines
    book.update("scans.pdf", 1, lambda page: document.correct(page, first.glyphs[1].id, "Q"))
    book.update("scans.pdf", 1, lambda page: document.correct(page, second.id, "as typed"))
    assert run(*command)[1].startswith("ZQL+T\nas typed\nLLOZT\n")
    assert "Delete it" in run(*command, "-o", "book.txt")[2]
    assert json.loads(run(*command, "--format", "jsonl")[1].splitlines()[1])["label"] == "Q"
    run(*command, "-o", "book.html")
    html = Path("book.html").read_text("utf-8")
    assert (html.count("<article>"), html.count('class="corrected"')) == (3, 2)
    reading = next(pages.read_pages(load(model), "scans.pdf", document="book.inkgraph"))
    assert reading.text() == "ZQL+T\nas typed"


@pytest.mark.parametrize("option", [("--document", "no/book"), ("-o", "no/book.html")])
def test_a_missing_folder_is_named_before_any_page_is_read(run, model, option):
    assert run("read", model, "scans.pdf", *option)[1:] == (
        "",
        f"error: {Path(option[1])}: there is no folder no\n",
    )
