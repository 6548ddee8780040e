import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from document.documents import page_reading, pages, seeded
from hypothesis import given
from msgspec.structs import replace

from inkgraph.document import Document, correct
from inkgraph.errors import InkgraphError


@pytest.fixture
def document(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Document("book.inkgraph")


@seeded
@given(page=pages)
def test_any_page_survives_saving(page, document):
    document.path.unlink(missing_ok=True)
    document.save_reading(page)
    assert list(Document(document.path)) == [page]


def test_a_saved_correction_outlasts_a_saved_reading(document):
    line = document.save_reading(page_reading("a", "b")).lines[0]
    document.update("scan.png", 1, lambda page: correct(page, line.id, "typed"))
    document.save_reading(page_reading("A", "B"))
    assert document.page("./scan.png").text == "typed\nB"


def test_pages_come_in_order_and_move_with_their_folder(tmp_path):
    (tmp_path / "one").mkdir()
    for name, number in [("z.pdf", 2), ("a.png", 1), ("z.pdf", 1)]:
        page = page_reading("a", image=str(tmp_path / "one" / name))
        Document(tmp_path / "one" / "book").save_reading(replace(page, number=number))
    moved = (tmp_path / "one").rename(tmp_path / "two")
    wanted = [(str(moved / "z.pdf"), 1), (str(moved / "z.pdf"), 2), (str(moved / "a.png"), 1)]
    assert [(page.image, page.number) for page in Document(moved / "book")] == wanted


def test_writers_do_not_overwrite_each_other(document):
    glyphs = document.save_reading(page_reading("abcdefgh")).lines[0].glyphs

    def mend(glyph):
        Document(document.path).update("scan.png", 1, lambda page: correct(page, glyph.id, "X"))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(mend, glyphs))
    assert document.page("scan.png").text == "X" * 8


def test_a_change_that_fails_changes_nothing(document):
    page = document.save_reading(page_reading("a"))
    with pytest.raises(InkgraphError, match="not valid"):
        document.update("scan.png", 1, lambda page: replace(page, width="wide"))
    with pytest.raises(InkgraphError, match="at 300 × 200"):
        document.save_reading(replace(page, width=600))
    assert list(document) == [page]


def test_looking_makes_no_file(document):
    assert (list(document), document.page("scan.png"), document.path.exists()) == ([], None, False)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        ("application_id = 7", "not an inkgraph document"),
        ("user_version = 2", "newer"),
        (None, "cannot use"),
    ],
)
def test_another_kind_of_file_is_refused_and_left_alone(document, spoil, message):
    document.save_reading(page_reading("a"))
    if spoil:
        with closing(sqlite3.connect(document.path)) as database:
            database.execute(f"PRAGMA {spoil}")
    else:
        document.path.write_text("my notes")
    before = document.path.read_bytes()
    with pytest.raises(InkgraphError, match=message):
        document.save_reading(page_reading("b"))
    assert document.path.read_bytes() == before
