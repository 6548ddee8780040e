import csv
import io
import json
import zipfile

import numpy as np
import pytest
from handwriting import texts, write
from PIL import Image
from sheets import save_tiff, sheet

import inkgraph
from inkgraph import document
from inkgraph.document.data import box_of
from inkgraph.errors import InkgraphError
from inkgraph.model.file import read_model
from inkgraph.model.recogniser import Recogniser
from inkgraph.tasks.desk import review
from inkgraph.tasks.desk.ask import ask_lines
from inkgraph.tasks.desk.desk import Desk
from inkgraph.tasks.desk.export import export
from inkgraph.tasks.teach.editing import ConflictError, Editor, example_id

SIGNS = "LTZOL\nOZTLT\nZLOTO"
PROSE = texts(13, 3)


def page_of(lines):
    images = [write(text, seed) for seed, text in enumerate(lines)]
    page = Image.new("L", (max(image.width for image in images) + 80, 100 * len(lines) + 80), 255)
    for row, image in enumerate(images):
        page.paste(image, (40, 40 + 100 * row))
    return page


def opened(folder, image, name="page.png"):
    image.save(folder / name)
    desk = Desk(folder / "model.json")
    (page,) = desk.add(folder / name)
    assert desk.catch_up() == []
    return desk, page


@pytest.fixture
def signs(tmp_path):
    """A desk on which the first line of separate signs has been typed."""
    desk, page = opened(tmp_path, sheet(SIGNS))
    desk.type(page, desk.page(page).lines[0].id, "LTZOL")
    assert text(desk) == SIGNS
    return desk, page


@pytest.fixture(scope="module")
def prose(tmp_path_factory):
    desk, page = opened(tmp_path_factory.mktemp("prose"), page_of(PROSE))
    for line, said in zip(desk.page(page).lines, PROSE[:9], strict=False):
        desk.type(page, line.id, said)
    assert desk.catch_up() == []
    return desk, page


def text(desk):
    return export(desk, "text")[1].decode().rstrip("\n")


def box(desk, page, row, column):
    return box_of(desk.page(page).lines[row].glyphs[column].outline)


def labels(desk):
    desk.catch_up()
    return sorted(example.label for example in read_model(desk.store.path).examples)


def ids(desk, label):
    return [example_id(e) for e in desk.store.read().examples if e.label == label]


def test_typed_lines_teach_the_rest(prose):
    desk, _ = prose
    assert text(desk).splitlines() == PROSE
    assert labels(desk) == sorted("".join(PROSE[:9]).replace(" ", ""))


def test_a_line_is_saved_before_it_is_taught_and_undo_takes_both_back(prose):
    desk, page = prose
    before, line = labels(desk), desk.page(page).lines[9]
    ticket = desk.type(page, line.id, PROSE[9])
    again = Desk(desk.store.path)  # as after a crash
    assert again.page(page).lines[9].done and len(again.store.read().examples) == len(before)
    assert len(labels(again)) == len(before) + len(PROSE[9].replace(" ", ""))
    desk.undo(ticket)
    assert labels(desk) == before and not desk.page(page).lines[9].done


def test_a_draft_reads_the_new_line_but_is_never_saved(prose):
    desk, page = prose
    desk.clerk.model()
    ticket = desk.type(page, desk.page(page).lines[10].id, PROSE[10].replace("o", "ø"))
    desk.clerk.step()
    draft, saved = desk.clerk.model(), read_model(desk.store.path)
    afresh = Recogniser().with_examples(saved.examples)
    assert draft.hand is not desk.store.read().hand and "ø" in draft.hand.alphabet.parts[0]
    assert desk.page(page).lines[12].text.replace("ø", "o") == PROSE[12]
    assert all(map(np.array_equal, saved.hand.looks.arrays(), afresh.hand.looks.arrays()))
    desk.undo(ticket)


def test_text_that_is_not_the_lines_is_kept_but_not_taught(prose):
    desk, page = prose
    before = labels(desk)
    ticket = desk.type(page, desk.page(page).lines[11].id, PROSE[0])
    assert labels(desk) == before
    line = desk.page(page).lines[11]
    assert line.text == PROSE[0] and "does not fit" in line.problem
    desk.undo(ticket)


def test_relabelling_in_a_typed_line_mends_its_text_and_its_example(prose):
    desk, page = prose
    ticket = desk.label([(page, box(desk, page, 2, 0))], "W")
    assert text(desk).splitlines()[2] == "W" + PROSE[2][1:] and labels(desk).count("W") == 1
    desk.undo(ticket)
    assert text(desk).splitlines() == PROSE and "W" not in labels(desk)


def test_typed_text_follows_a_merged_class_but_outlasts_its_examples(prose):
    desk, page = prose
    editor = Editor(desk.store)
    for change, expected in [
        (lambda: editor.relabel(ids(desk, "x"), "z"), [said.replace("x", "z") for said in PROSE]),
        (lambda: editor.relabel(ids(desk, "o")[:1], "e"), PROSE),
        (lambda: editor.remove(ids(desk, "o")), PROSE),
    ]:
        ticket = change()
        assert desk.page(page).text.splitlines()[:9] == expected[:9]
        editor.undo(ticket)
        assert desk.page(page).text.splitlines()[:9] == PROSE[:9]


def test_a_line_from_the_right_is_typed_as_it_is_read(tmp_path):
    hebrew = [said[::-1].translate(str.maketrans("oeazxbp", "אבגדהוז")) for said in PROSE[:6]]
    desk, page = opened(tmp_path, page_of(PROSE[:6]))
    for line, said in zip(desk.page(page).lines, hebrew[:5], strict=False):
        desk.type(page, line.id, said)
    assert text(desk).splitlines() == hebrew and desk.page(page).direction == "rtl"
    assert box(desk, page, 0, 0)[0] > box(desk, page, 0, 1)[0]


def test_a_wrong_label_follows_its_example(signs):
    desk, page = signs
    editor, wrong = Editor(desk.store), desk.label([(page, box(desk, page, 1, 2))], "#")
    assert text(desk).splitlines()[1][2] == "#"
    renamed = editor.relabel(ids(desk, "#"), "%")
    assert text(desk).splitlines()[1][2] == "%"
    deleted = editor.remove(ids(desk, "%"))
    assert text(desk) == SIGNS
    editor.undo(deleted)
    editor.undo(renamed)
    assert text(desk).splitlines()[1][2] == "#"
    desk.undo(wrong)
    assert text(desk) == SIGNS and labels(desk) == sorted("LTZOL")


@pytest.mark.parametrize("act", ["erase", "split"])
def test_a_box_takes_its_example_with_it(signs, act):
    desk, page = signs
    ticket = getattr(desk, act)(page, box(desk, page, 0, 1))
    assert labels(desk) == sorted("LZOL")
    assert len(desk.page(page).lines[0].glyphs) == {"erase": 4, "split": 6}[act]
    desk.undo(ticket)
    assert labels(desk) == sorted("LTZOL") and text(desk) == SIGNS


def test_boxes_are_merged_and_drawn_again(signs):
    desk, page = signs
    first, second = box(desk, page, 1, 0), box(desk, page, 1, 1)
    both = first[0], min(first[1], second[1]), second[2], max(first[3], second[3])
    desk.draw(page, both)
    assert text(desk).splitlines()[1][1:] == "TLT"
    desk.draw(page, first, replacing=both)
    assert text(desk) == SIGNS
    with pytest.raises(InkgraphError, match="no ink"):
        desk.draw(page, (0, 0, 30, 30))


def test_labels_survive_every_reading_order_and_a_turn(signs):
    desk, page = signs
    desk.mark_done(page, done=False)
    spot = box(desk, page, 1, 0)
    desk.label([(page, spot)], "#")
    for change in (
        *(lambda d=d: desk.set_direction(d) for d in ("rtl", "ttb", "ttb-rtl", "ltr")),
        lambda: desk.turn(page, 2),
    ):
        change()
        assert labels(desk) == sorted("LTZOL#")
        glyphs = [glyph for line in desk.page(page).lines for glyph in line.glyphs]
        assert len(glyphs) == 15
        assert [g.label for g in glyphs if box_of(g.outline) == spot] == ["#"]


def test_two_desks_share_the_document_and_neither_overwrites_the_other(signs):
    desk, page = signs
    other, (_, second, third) = Desk(desk.store.path), desk.page(page).lines
    ticket = desk.type(page, second.id, "OZTLL", seen=second.text)
    other.type(page, third.id, "ZLOTT", seen=third.text)
    with pytest.raises(ConflictError, match="OZTLL"):
        other.type(page, second.id, "OOOOO", seen=second.text)
    desk.undo(ticket)
    assert desk.page(page).lines[2].text == "ZLOTT" and not desk.page(page).lines[1].done


def test_lines_are_moved_removed_and_drawn(signs):
    desk, page = signs
    lines, rows = desk.page(page).lines, SIGNS.splitlines()
    moved = desk.move_line(page, lines[2].id, 0)
    assert text(desk).splitlines() == [rows[2], *rows[:2]]
    desk.undo(moved)
    desk.draw_line(page, np.add(box_of(lines[1].outline), (0, -110, 0, 110)).tolist())  # roomy
    assert len(text(desk).splitlines()) == 4
    desk.remove_line(page, lines[1].id)
    assert text(desk) == SIGNS
    left, top, _, bottom = box_of(lines[2].outline)
    desk.draw_line(page, (left, top, box(desk, page, 2, 1)[2] + 9, bottom), lines[2].id)
    assert text(desk).splitlines()[2] == "ZL"


def test_groups_wait_until_they_are_named(tmp_path):
    desk, page = opened(tmp_path, sheet(SIGNS))
    groups = review.unnamed_groups(desk.page(page))
    ticket = desk.label([(page, each) for each in groups[1]], "sign one")
    desk.catch_up()
    assert len(groups) == 4 and review.unnamed_groups(desk.page(page)) == groups[:1] + groups[2:]
    assert review.useful_symbol(desk.clerk.model(), desk.page(page)) not in groups[1]
    desk.undo(ticket)
    assert review.unnamed_groups(desk.page(page)) == groups and labels(desk) == []


def test_the_odd_one_comes_first_in_review_and_its_line_is_asked_for(signs, tmp_path):
    desk, _ = signs
    sheet("OLO\nOΘO", seed=1).save(tmp_path / "other.png")
    (other,) = desk.add(tmp_path / "other.png")
    desk.catch_up()
    saved = desk.page(other)
    first = review.occurrences(desk, saved.lines[1].glyphs[1].label)[0]
    assert (first.page, first.box) == (other, box(desk, other, 1, 1))
    assert review.useful_lines(saved) == [saved.lines[1]] and ask_lines([[]], 3) == []
    decision, sentences = review.why(desk.clerk.model(), saved, box(desk, other, 0, 1))
    assert decision.label == "L" and "“L”" in sentences[0]


def test_every_format_holds_every_page(signs, tmp_path):
    desk, page = signs
    desk.label([(page, box(desk, page, 2, 4))], "=")
    desk.add(save_tiff(tmp_path / "book.tif", sheet("TZ"), sheet("LZ")))
    assert (lines := text(desk).splitlines())[3:] == ["TZ", "LZ"]
    rows = list(csv.DictReader(io.StringIO(export(desk, "csv")[1].decode("utf-8-sig"))))
    records = list(map(json.loads, export(desk, "jsonl")[1].splitlines()))
    assert [r["label"] for r in rows] == [r["label"] for r in records] == list("".join(lines))
    assert export(desk, "html")[1].count(b"<article>") == 3
    for format in ("page", "alto"):
        zipfile.ZipFile(io.BytesIO(export(desk, format)[1])).extractall(tmp_path / format)
        names = "page.xml", "book_0001.xml", "book_0002.xml"
        read = [document.read_xml(tmp_path / format / name)[0].text for name in names]
        assert "\n".join(read).splitlines() == lines


def test_a_layout_keeps_its_text_until_it_is_taught_or_let_go(signs, tmp_path):
    first, _ = signs
    (tmp_path / "page.xml").write_bytes(export(first, "page")[1].replace(b">Z", b">T"))
    desk = Desk(tmp_path / "second.json")
    with pytest.raises(InkgraphError, match=r"page\.xml: it describes the image page\.png"):
        desk.add(tmp_path / "page.xml")
    (page,) = desk.add(tmp_path / "page.xml", tmp_path / "page.png")
    assert text(desk).splitlines()[2] == "TLOTO"
    desk.label([(page, box(desk, page, 0, 2))], "Z")
    desk.release(page)
    assert text(desk).splitlines()[2] == "ZLOTO"


def test_a_file_is_kept_once_under_a_safe_name_and_comes_back_with_its_text(signs, tmp_path):
    desk, page = signs
    desk.put_away([page])
    assert desk.pages() == [] and desk.add(tmp_path / "page.png") == [page] == desk.pages()
    desk.add_file("../../up.png", (tmp_path / "page.png").read_bytes())
    with pytest.raises(InkgraphError, match=r"^notes\.txt: not a PNG"):
        desk.add_file("notes.txt", b"words")
    assert sorted(path.name for path in desk.folder.path.glob("*/*")) == ["page.png", "up.png"]
    assert text(desk) == f"{SIGNS}\n{SIGNS}"
    copy = next(desk.folder.path.glob("*/page.png"))
    reading = inkgraph.read_page(desk.store.read(), copy, document=desk.folder.document.path)
    assert reading.text() == SIGNS and reading.symbols[0].corrected


def test_a_model_that_cannot_be_saved_is_reported_and_taught_later(signs, monkeypatch):
    desk, page = signs

    def fail(change):
        raise OSError(28, "No space left on device", "model.json")

    monkeypatch.setattr(desk.store, "update", fail)
    desk.label([(page, box(desk, page, 1, 0))], "#")
    (problem,) = desk.catch_up()
    with pytest.warns(UserWarning, match="No space left"):
        assert "is saved" in problem and text(desk).splitlines()[1] == "#ZTLT"
    assert "#" in labels(Desk(desk.store.path))
