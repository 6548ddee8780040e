"""Teach, in a real browser."""

import re

from playwright.sync_api import expect
from studio_rig import MARKUP, load_sample, press, said, taught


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
    expect(page.locator(".pad image")).to_have_attribute("href", re.compile("^data:"))
