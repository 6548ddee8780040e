"""Teach, in a real browser."""

import drawn
from playwright.sync_api import expect
from studio_rig import (
    MARKUP,
    drop,
    encoded,
    held,
    hold,
    load_sample,
    press,
    said,
    taught,
    write,
)

from inkgraph.model.recogniser import to_examples
from inkgraph.tasks.teach.sample import ALPHABET


def test_rename_merge_move_delete_and_undo(page, server):
    load_sample(page)
    before = taught(server)
    for old in ("star", "moon"):
        press(page.get_by_role("article", name=old), "Rename or merge")
        page.keyboard.type(f"{MARKUP}\n")
        expect(page.get_by_role("article", name=old)).to_have_count(0)
    merged = page.get_by_role("article", name=MARKUP)
    expect(merged.locator("h2")).to_have_text(MARKUP)
    merged.locator(".example").first.drag_to(page.get_by_role("article", name="arrow"))
    expect(merged).to_contain_text("5 examples")
    merged.locator(".concept").first.click()
    expect(page.get_by_role("dialog").locator("svg")).to_be_visible()
    page.keyboard.press("Escape")
    press(merged, "Delete")
    expect(merged).to_have_count(0)
    for _ in range(4):
        page.keyboard.press("Control+z")
    said(page, f"Undone: Renamed “star” to “{MARKUP}”")
    assert taught(server) == before


def test_teach_by_folder_keyboard_and_camera(page, server, symbol_folder):
    (symbol_folder / "ell" / "Thumbs.db").write_text("not an image")
    (symbol_folder / "ell" / "more.zip").write_text("not an image")
    with page.expect_file_chooser() as chooser:
        press(page, "a folder")
    chooser.value.set_files(symbol_folder)
    expect(page.locator(".class h2")).to_have_text(["ell", "plus", "ring", "zed"])
    expect(page.locator("#problem")).to_contain_text("Left out 1 file. symbols/ell/more.zip")
    press(page, "Dismiss")
    page.locator(".pad").focus()
    for key in ["Space", *["ArrowDown"] * 5, *["ArrowRight"] * 4, "Space"]:
        page.keyboard.press(key)
    expect(page.locator(".guess strong")).to_have_text("ell")
    press(page, "Camera")
    press(page, "Take photo")
    expect(page.locator(".pad.photo")).to_be_visible()
    press(page, "Add the drawing to zed")
    expect(page.get_by_role("article", name="zed").get_by_alt_text("camera.jpg")).to_be_visible()


def test_a_dropped_folder_is_its_classes_once_and_one_undo(page, server):
    load_sample(page)
    files = {f"set/ell/{i}.png": encoded(drawn.draw(drawn.ELL, 30 + i % 2)) for i in range(201)}
    files |= {"set/zed/deep/a.png": encoded(drawn.draw(drawn.ZED))}
    files |= {"set/cover.png": encoded(drawn.draw(drawn.RING))}
    drop(page.get_by_role("article", name="star"), files)  # it takes two requests
    expect(page.locator("#problem")).to_contain_text("Left out 1 file. set/cover.png is in no")
    once = taught(server)
    assert set(once) == {*ALPHABET, "ell", "zed"} and once.count("star") == 3
    drop(page.locator("main"), {"set/zed/a.png": files["set/zed/deep/a.png"]})
    said(page, "The model has that already")
    assert taught(server) == once
    press(page, "Undo")
    said(page, "Undone: Taught from 202 files")
    assert len(taught(server)) == 18


def test_two_tabs_rename_add_and_bring_back(tab, server):
    one, other = tab(), tab()
    load_sample(one)
    for page, seed in ((one, 1), (other, 2)):
        write(page, "star", seed)
    press(one.get_by_role("article", name="star"), "Rename or merge")
    expect(one.get_by_role("dialog").get_by_label("Name")).to_have_value("star")
    press(other, "Add the drawing to star")
    said(other, "Taught “star”")
    write(other, "star", 3)
    with held(other, "add"):
        press(other, "Add the drawing to star")
        one.keyboard.type("sun\n")
        said(one, "Renamed “star” to “sun”")
    expect(other.get_by_role("article", name="sun")).to_contain_text("5 examples")
    assert "star" not in taught(server)

    press(other.get_by_role("article", name="sun"), "Delete")
    said(other, "Deleted “sun”")
    one.reload()
    press(one, "Bring back “sun”")
    said(one, "Brought back “sun”")
    assert taught(server).count("sun") == 5


def test_classes_sort_naturally_can_be_searched_and_keep_their_direction(page, server):
    labels = [*(f"sign {number}" for number in range(1, 12)), "אב"]
    hold(server, to_examples([drawn.ELL] * len(labels), labels))
    expect(page.locator(".class h2")).to_have_text(labels)
    page.get_by_label("Search").fill("N 1")
    expect(page.locator(".class h2")).to_have_text(["sign 1", "sign 10", "sign 11"])
    page.get_by_label("Search").fill("א")
    press(page, "Delete")
    said(page, "Deleted “\u2068אב\u2069”")
