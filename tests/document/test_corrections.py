import pytest
from document.documents import page_reading, pages, seeded
from hypothesis import given
from msgspec.structs import replace

from inkgraph.document import correct, mark_done, reread
from inkgraph.document.data import parts_of
from inkgraph.errors import InkgraphError


def test_a_corrected_glyph_stays_while_the_rest_is_read_anew():
    old = page_reading("ab cd", "ef")
    glyph = old.lines[0].glyphs[2].id
    old = correct(old, glyph, "X")
    assert old.text == "ab Xd\nef"
    page = reread(old, page_reading("AB CD", "EF", top=3))
    assert page.text == "AB XD\nEF"
    assert [g.id for g in page.lines[0].glyphs if g.by == "person"] == [glyph]


def test_an_erased_glyph_does_not_come_back():
    old = page_reading("abc")
    page = correct(old, old.lines[0].glyphs[1].id, "")
    for _ in range(2):
        page = reread(page, page_reading("ABC"))
        assert page.text == "AC"


@pytest.mark.parametrize("later", [("A", "B", "C"), ("A", "", "C")])
def test_a_typed_line_keeps_its_place_even_if_it_is_no_longer_found(later):
    old = page_reading("a", "b", "c")
    page = reread(correct(old, old.lines[1].id, "typed"), page_reading(*later))
    assert page.text == "A\ntyped\nC"
    assert page.lines[1].id == old.lines[1].id


def test_a_line_is_left_alone_while_it_is_done():
    old, new = page_reading("a", "b"), page_reading("A", "B", "C")
    done = mark_done(old, old.lines[0].id)
    assert reread(done, new).text == "a\nB\nC"
    assert reread(mark_done(done, done=False), new).text == "A\nB\nC"
    assert reread(mark_done(old), new).text == "a\nb"


def test_lines_from_a_file_keep_their_layout_and_get_new_text():
    old = page_reading("a", "b")
    old = old.with_lines(
        replace(line, id=f"own_{line.text}", placed_by="file") for line in old.lines
    )
    page = reread(old, page_reading("A", "B", top=2))
    assert page.text == "A\nB"
    assert [(x.id, x.outline) for x in page.lines] == [(x.id, x.outline) for x in old.lines]


@seeded
@given(pages, pages)
def test_no_reading_changes_what_a_person_set(old, new):
    after = list(parts_of(reread(old, new)))
    assert len({part.id for part in after}) == len(after)
    for line in old.lines:
        settled = [line] if line.done or line.by == "person" else []
        for part in settled + [glyph for glyph in line.glyphs if glyph.by == "person"]:
            assert part in after


@pytest.mark.parametrize("change", [lambda p: correct(p, "no", "x"), lambda p: mark_done(p, "no")])
def test_an_unknown_id_is_refused(change):
    with pytest.raises(InkgraphError, match="has the id 'no'"):
        change(page_reading("a"))
