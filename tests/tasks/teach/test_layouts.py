import pytest
from msgspec.structs import replace
from sheets import sheet

from inkgraph import ConceptClassifier, InkgraphError, document, load, read_page
from inkgraph.ink.page import read_pages
from inkgraph.tasks.teach.transcribed import read_lines

TEXT = "LTZO+LT\nOZ+TLZO\nT+LOZ+L\nZLOT+OZ"


def export(folder, name="page", form="page", label=None, direction="ltr", text=TEXT):
    """An image and its file. With `label`, each glyph is outlined and named by that function."""
    sheet(text).save(folder / f"{name}.png")
    (found,) = read_pages(folder / f"{name}.png", direction)
    page, lines = document.layout_of(found), []
    for line, row, said in zip(page.lines, found.rows, text.splitlines(), strict=True):
        said = said[::-1] if direction == "rtl" else said
        glyphs = [
            document.Glyph(label=label(c), outline=document.outline_of(symbol.box))
            for c, symbol in zip(said, row if label else (), strict=False)
        ]
        lines.append(
            line.reading([document.Word.of(glyphs)]) if label else replace(line, text=said)
        )
    (path := folder / f"{name}.xml").write_bytes(document.to_xml(page.with_lines(lines), form))
    return path


def read_with(examples, text="ZOL+T"):
    return read_page(ConceptClassifier().fit(*examples), sheet(text, seed=5)).text()


@pytest.mark.parametrize("form", ["page", "alto"])
def test_a_file_teaches_from_its_lines(tmp_path, form):
    drawings, labels = read_lines(export(tmp_path, form=form))
    assert "".join(labels) == TEXT.replace("\n", "")
    assert read_with((drawings, labels)) == "ZOL+T"


@pytest.mark.parametrize(("direction", "text"), [("ltr", "ZOL+T"), ("rtl", "T+LOZ")])
def test_glyphs_are_taught_as_they_are_outlined(tmp_path, direction, text):
    path = export(tmp_path, label=str, direction=direction)
    drawings, labels = read_lines(path)
    glyphs = [glyph for line in document.read_xml(path)[0].lines for glyph in line.glyphs]
    assert [d.name for d in drawings] == [f"{path}#{glyph.id}" for glyph in glyphs]
    assert [d.place.line.symbols[d.place.number] for d in drawings] == labels
    assert read_with((drawings, labels)) == text


def test_glyphs_may_be_named_by_words(tmp_path):
    assert read_with(read_lines(export(tmp_path, label=lambda c: c + "x")), "ZO") == "Zx Ox"


def test_glyphs_that_a_mended_text_has_outdated_are_ignored(tmp_path):
    path = export(tmp_path, label=str.lower)
    (page,) = document.read_xml(path)
    mended = page.with_lines(replace(line, text=line.text.upper()) for line in page.lines)
    path.write_bytes(document.to_xml(mended, "page"))
    assert "".join(read_lines(path)[1]) == TEXT.replace("\n", "")


@pytest.mark.filterwarnings("always")
def test_in_a_folder_a_bad_file_is_named_and_a_page_is_taught_once(run, tmp_path):
    (folder := tmp_path / "export").mkdir()
    (folder / "alto").mkdir()
    export(folder, form="alto").rename(folder / "alto" / "page.xml")
    export(folder)
    export(folder, "lost").with_suffix(".png").rename(folder / "other.png")
    (folder / "mets.xml").write_text("<mets/>")
    for _ in range(2):
        status, out, err = run("learn", folder, "--add", "-o", tmp_path / "m.json")
        assert (status, "from 28 examples" in out) == (0, True)
    assert "lost.png' is neither beside it" in err
    assert "other.png" in err
    assert "mets" not in err
    assert len(load(tmp_path / "m.json").classes_) == 5


def test_a_file_with_no_text_is_refused(tmp_path):
    with pytest.raises(InkgraphError, match=r"page\.xml: none of its lines has text"):
        read_lines(export(tmp_path, label=lambda c: ""))
