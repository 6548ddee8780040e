"""Slow and failing saves, restarts and undo, in a real browser."""

import re

from playwright.sync_api import expect
from studio_rig import draw, held, hold, load_sample, press, said, taught, visit, write

from inkgraph.model.file import read_model
from inkgraph.tasks.teach.sample import ALPHABET, sample_examples


def name_it(page, label):
    page.get_by_placeholder("Name this symbol").fill(label)
    page.keyboard.press("Enter")


def test_a_double_click_or_a_second_enter_is_one_action(page, server):
    page.get_by_role("button", name="Start with a sample model").dblclick(delay=60)
    said(page, "Added the sample")
    page.get_by_role("button", name="Delete").first.dblclick(delay=100)
    said(page, "Deleted “arrow”")
    write(page, "arrow")
    with held(page, "add"):
        name_it(page, "dart")
        name_it(page, "dart")
    said(page, "Taught “dart”")
    expect(page.locator("#saved")).to_have_text("Saved in model.json")
    assert taught(server) == [e.label for e in sample_examples()[3:]] + ["dart"]


def test_nothing_is_dropped_during_a_slow_save(page, server):
    with held(page, "add"):
        for label in ("tick", "moon"):
            write(page, label)
            name_it(page, label)
        page.wait_for_event("response", lambda response: response.url.endswith("revision"))
        expect(page.locator("#saved")).to_have_text("Saving…")
    expect(page.locator("#saved")).to_have_text("Saved in model.json")
    assert taught(server) == ["tick", "moon"]
    assert [len(e.drawing.strokes) for e in read_model(server.model).examples] == [1, 2]


def test_a_late_failure_is_not_hidden_by_a_success_and_can_be_tried_again(page, server):
    with held(page, "add") as waiting:
        for label in ("tick", "moon"):
            write(page, label)
            name_it(page, label)
        waiting[0].fulfill(status=507, json={"detail": "No space left", "retry": True})
    said(page, "Taught “moon”")
    expect(page.locator("#saved")).to_have_text("Not saved")
    expect(page.locator("#unsaved")).to_contain_text("Not saved: Taught “tick”. No space left")
    press(page, "Try again")
    expect(page.locator("#saved")).to_have_text("Saved in model.json")
    assert taught(server) == ["moon", "tick"]


def test_a_damaged_file_is_reported_kept_and_restored(page, server):
    hold(server, sample_examples())
    expect(page.locator(".class")).to_have_count(6)
    write(page, "tick")
    server.model.write_text("overwritten")
    press(page, "Add the drawing to tick")
    expect(page.locator("#unsaved")).to_contain_text("Not saved")
    expect(page.locator(".pad:not(.spent) .ink")).to_have_attribute("d", re.compile("M"))
    press(page, "Dismiss")
    page.reload()
    expect(page.locator("#saved")).to_have_text("Cannot open the model")
    press(page, "Restore the last good version")
    expect(page.locator(".class")).to_have_count(6)
    assert server.model.with_name("model.old.json").read_text() == "overwritten"


def test_a_deleted_file_is_reported_and_saved_again(page, server):
    load_sample(page)
    server.model.unlink()
    expect(page.locator("#saved")).to_have_text("File deleted")
    press(page, "Save it again")
    expect(page.locator("#saved")).to_have_text("Saved in model.json")
    assert len(taught(server)) == 18


def test_the_page_recovers_when_the_server_is_back(page, server):
    load_sample(page)
    visit(page, "Try")
    with server.stopped():
        write(page, "house")
        expect(page.locator("#trouble")).to_contain_text("Not connected")
        visit(page, "Perceive")
    expect(page.locator(".plane .basins")).to_be_visible()
    visit(page, "Try")
    expect(page.locator(".verdict strong")).to_have_text("house")
    expect(page.locator("#trouble")).to_be_empty()
    expect(page.get_by_role("button", name="Undo", exact=True)).to_be_disabled()


def test_ctrl_z_takes_the_last_stroke_before_the_last_change(page, server):
    load_sample(page)
    draw(page, ALPHABET["arrow"])
    ink = page.locator(".pad .ink")
    for keys, strokes in [("z", 1), ("Shift+z", 2), ("z", 1), ("z", 0)]:
        page.keyboard.press(f"Control+{keys}")
        assert ink.get_attribute("d").count("M") == strokes
    assert len(taught(server)) == 18
    page.reload()
    expect(page.locator(".class")).to_have_count(6)
    page.keyboard.press("Control+z")
    said(page, "Undone: Added the sample")
