"""The desk, through its API and in a real browser."""

import shutil
import time

import numpy as np
import pytest
from playwright.sync_api import expect
from studio_rig import MARKUP, PHONE, drop, encoded, held, hold, post, press, said, taught, visit

from inkgraph.tasks.teach.sample import sample_examples, sample_page

PIXELS, ROWS = sample_page()
TEXTS = [" ".join(row) for row in ROWS]


@pytest.fixture
def desk(tab, server):
    """Opens tabs at an empty desk."""
    shutil.rmtree(f"{server.model}.desk", ignore_errors=True)

    def desk(**options):
        visit(page := tab(**options), "Read")
        return page

    return desk


@pytest.fixture
def reading(desk, server):
    """A tab in which the sample model has read the sample page."""
    hold(server, sample_examples())
    press(page := desk(), "Use a sample page")
    expect(line(page, 4)).to_have_value(TEXTS[3])
    return page


def line(page, number):
    return page.get_by_role("textbox", name=f"Line {number}", exact=True)


def glyphs(page, number):
    return page.locator(".line").nth(number - 1).locator("rect.glyph")


def exported(page):
    press(page, "Export…")
    with page.expect_download() as download:
        press(page, "Plain text")
    return download.value.path().read_text("utf-8").splitlines()


def settled(client, page):
    while client.get("/api/desk", params={"page": page}).json()["doing"]:
        time.sleep(0.02)
    return client.get(f"/api/desk/pages/{page}").json()["lines"]


def test_a_typed_line_outlives_the_server_and_its_port(connect):
    client = connect()
    blank = np.full((40, 50), 255, np.uint8)
    file = encoded(PIXELS, blank, form="TIFF")
    page, empty = post(client, "desk/files", file=file, name="book.tif")["pages"]
    post(client, f"desk/pages/{page}/type", line=settled(client, page)[0]["id"], text=TEXTS[0])
    before = settled(client, page)
    assert before[0]["done"] and before[1]["text"] and settled(client, empty) == []
    assert settled(again := connect(), page) == before
    assert again.get("/api/desk/export").text.splitlines()[0] == TEXTS[0]


def test_bad_requests_are_refused_in_words(client):
    (page,) = post(client, "desk/files", file=encoded(PIXELS), name="page.png")["pages"]
    settled(client, page)
    for url, body, status, words in [
        ("files", {"file": "AAAA", "name": "a.png"}, 422, "a.png: not a PNG"),
        ("pages/nowhere/turn", {}, 409, "no longer in the document"),
        (f"pages/{page}/type", {"line": "gone", "text": "a"}, 409, "since been removed"),
        (f"pages/{page}/split", {"box": [9, 9, 2, 2]}, 422, "box"),
        (f"pages/{page}/draw-line", {"box": [5000, 9, 6000, 20]}, 422, "box"),
        ("label", {"symbols": [{"page": page, "box": [0, 0, 9, 9]}], "label": "a"}, 422, "no ink"),
    ]:
        response = client.post(f"/api/desk/{url}", json=body)
        assert response.status_code == status and words in response.json()["detail"]


def test_name_groups_across_a_reload_and_an_undo_then_mend_boxes(desk):
    page = desk()
    groups = page.locator(".groups li:visible")
    press(page, "Use a sample page")
    press(page, "name each shape once")
    expect(groups).to_have_count(6)
    page.keyboard.type("t\n")
    said(page, "Named 5 symbols “t”")
    page.reload()
    expect(groups).to_have_count(5)
    press(page, "Undo")
    expect(groups).to_have_count(6)
    groups.first.locator("input").focus()
    page.keyboard.type("u\nv\nw\nx\ny\nz\n")
    expect(page.get_by_text("No group is left")).to_be_visible()
    read = "".join(exported(page))
    assert len(set(read)) == len(set(zip(read, np.ravel(ROWS), strict=True))) == 6

    press(page, "Check the doubtful symbols")
    expect(page.get_by_label("This symbol is")).to_be_focused()
    glyphs(page, 1).first.click()
    page.keyboard.press("Alt+m")
    expect(glyphs(page, 1)).to_have_count(8)
    page.keyboard.press("Alt+s")
    expect(line(page, 1)).to_have_value(read[:9])
    box = glyphs(page, 1).first.bounding_box()
    page.keyboard.press("Alt+x")
    expect(line(page, 1)).to_have_value(read[1:9])
    page.mouse.move(box["x"], box["y"])
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"], box["y"] + box["height"])
    page.mouse.up()
    expect(line(page, 1)).to_have_value(read[:9])


def test_a_slow_save_neither_blocks_typing_nor_moves_the_next_label(reading, server):
    page = reading
    with held(page, "desk/label"):
        glyphs(page, 1).nth(0).click()
        page.keyboard.type("first\n")
        glyphs(page, 2).nth(4).click()
        page.keyboard.type("sec")
        expect(page.locator("#saved")).to_have_text("Saving…")
    expect(line(page, 1)).to_have_value(" ".join(["first", *ROWS[0][1:]]))
    page.keyboard.type("ond\n")
    with held(page, "desk/pages/*/type"):
        line(page, 3).press("Enter")
        page.keyboard.press("End")
        page.keyboard.type(" and")
    expect(page.locator(".line").nth(2)).to_have_attribute("data-state", "done")
    assert line(page, 4).input_value().endswith(" and")
    page.keyboard.press("Escape")
    assert exported(page)[1].split()[4] == "second"
    assert {"first", "second"} < set(taught(server))


def test_two_tabs_see_each_other_and_a_clash_loses_neither_text(reading, desk):
    first, second = reading, desk()
    mine, theirs = (" ".join([name, *ROWS[0][1:]]) for name in ("מגן", "x"))
    line(second, 1).fill(theirs)
    line(first, 1).fill(mine)
    first.keyboard.press("Enter")
    expect(second.locator(".pages")).to_contain_text("1 of 4 lines")
    second.keyboard.press("Enter")
    expect(second.locator("#unsaved")).to_contain_text("meanwhile that line was set to")
    expect(line(second, 1)).to_have_value(theirs)
    expect(second.locator(".line").first).to_have_attribute("data-state", "unsaved")
    line(second, 1).press("Enter")
    expect(line(first, 1)).to_have_value(theirs)


def test_review_relabels_many_across_all_the_dropped_pages(desk, server):
    hold(server, sample_examples())
    page = desk()
    files = {"b.png": encoded(PIXELS[:280]), "a.png": encoded(PIXELS), "c.png": "AAAA"}
    drop(page.locator("main"), files)
    expect(page.locator(".pages strong")).to_have_text(["a.png", "b.png"])
    expect(page.locator("#problem")).to_contain_text("Left out 1 file. c.png")
    stars = int((np.array(ROWS + ROWS[:2]) == "star").sum())
    press(page, "Symbols")
    press(page, f"star {stars}")
    expect(page.locator(".occurrences button")).to_have_count(stars)
    press(page, "All")
    page.get_by_label("They are").fill(MARKUP)
    press(page, "Relabel")
    said(page, f"Named {stars} symbols “{MARKUP}”")
    assert "\n".join(exported(page)).count(MARKUP) == stars
    press(page, "Undo")
    expect(page.get_by_role("button", name=f"star {stars}")).to_be_visible()
    assert exported(page) == TEXTS + TEXTS[:2] and MARKUP not in taught(server)


def test_by_touch_at_the_size_of_a_phone(reading, desk):
    page = desk(**PHONE)
    whole = "0 0 1100 550"
    expect(page.locator(".sheet")).to_have_attribute("viewBox", whole)
    page.get_by_label("Zoom in").tap()
    expect(page.locator(".sheet")).not_to_have_attribute("viewBox", whole)
    glyphs(page, 2).nth(3).evaluate("glyph => glyph.scrollIntoView({ block: 'center' })")
    glyphs(page, 2).nth(3).tap()
    expect(page.locator(".why")).to_contain_text(f"This is “{ROWS[1][3]}”")
    expect(page.get_by_label("This symbol is")).to_be_in_viewport()
    page.get_by_role("button", name="Close").tap()
    page.get_by_label("Line 2 is done").tap()
    expect(reading.locator(".pages")).to_contain_text("1 of 4 lines")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
