"""The page as a person uses it: real Chromium, and a real server on loopback."""

import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from studio_rig import draw

from inkgraph.model.file import read_model
from inkgraph.model.recogniser import to_examples
from inkgraph.model.store import ModelStore
from inkgraph.tasks.teach.sample import ALPHABET, handwrite, sample_examples, sample_page

PATIENCE = 120_000  # milliseconds: the first answer may wait for kernels to compile
MARKUP = "<img src=x onerror=alert(1)>"

expect.set_options(timeout=PATIENCE)


@pytest.fixture
def page(browser, server):
    """A tab on an empty model. A script error or a request to anywhere else fails the test."""
    ModelStore(server.model).update(lambda model: model.with_examples([]))
    context, faults = browser.new_context(), []
    context.set_default_timeout(PATIENCE)
    context.on("request", lambda r: server.url in r.url or faults.append(r.url))
    context.on("weberror", lambda error: faults.append(error.error))
    page = context.new_page()
    page.goto(server.url)
    yield page
    context.close()
    assert faults == []


def write(page, label, seed=7):
    strokes = handwrite(ALPHABET[label], np.random.default_rng(seed))
    draw(page, [[*stroke[:: 1 + len(stroke) // 12], stroke[-1]] for stroke in strokes])


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def visit(page, name):
    page.get_by_role("link", name=name).click()
    expect(page.locator("nav [aria-current]")).to_have_text(name)


def said(page, text):
    expect(page.locator("#notice")).to_have_text(text)


def taught(server):
    return [example.label for example in read_model(server.model).examples]


def load_sample(page):
    press(page, "Start with a sample model")
    said(page, "Added the sample")


def paste(page, file):
    script = """bytes => {
        const clipboardData = new DataTransfer();
        clipboardData.items.add(new File([new Uint8Array(bytes)], "pasted.png"));
        dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
    }"""
    page.evaluate(script, list(file.read_bytes()))


def test_teach_recognise_correct_read_and_restart(page, server, tmp_path):
    for label in ("arrow", "tick", "house"):
        write(page, label)
        page.get_by_placeholder("Name this symbol").fill(label)
        page.keyboard.press("Enter")
        said(page, f"Taught “{label}”")

    visit(page, "Try")
    write(page, "arrow", seed=8)
    expect(page.locator(".verdict strong")).to_have_text("arrow")
    page.get_by_label("Why not").select_option("house")
    page.locator(".edits .missing").last.hover()
    expect(page.locator("svg .missing.lit").first).to_be_attached()

    press(page, "Clear")
    write(page, "moon")
    page.get_by_label("Another name").fill("moon")
    page.keyboard.press("Enter")
    expect(page.locator(".verdict strong")).to_have_text("moon")
    press(page, "Clear")
    write(page, "tick", seed=8)
    press(page, "Teach as tick")
    said(page, "Taught “tick”")

    pixels, rows = sample_page()
    Image.fromarray(pixels).save(tmp_path / "page.png")
    truth, words = np.ravel(rows).tolist(), page.locator(".transcript span")
    visit(page, "Read a page")
    paste(page, tmp_path / "page.png")
    for label in ("star", "heart"):
        page.locator(".sheet rect").nth(truth.index(label)).click()
        page.keyboard.type(f"{label}\n")
        expect(words.nth(truth.index(label))).to_have_class("checked")
    expect(words).to_have_text(truth)

    server.kill_and_restart()
    page.reload()
    expect(words).to_have_text(truth)
    expect(page.locator(".transcript .checked")).to_have_count(2)
    with page.expect_download() as download:
        press(page, "Export text")
    assert download.value.path().read_text().splitlines() == [" ".join(row) for row in rows]
    visit(page, "Teach")
    expect(page.locator(".class h2")).to_have_text(sorted(ALPHABET))
    assert taught(server) == ["arrow", "tick", "house", "moon", "tick", "star", "heart"]


def test_name_groups_then_mend_boxes_from_the_keyboard(page, server):
    truth, words = np.ravel(sample_page()[1]).tolist(), page.locator(".transcript span")
    visit(page, "Read a page")
    press(page, "Use a sample page")
    for left, name in enumerate("uvwxyz"):
        expect(page.locator(".groups li")).to_have_count(6 - left)
        page.keyboard.type(f"{name}\n")
    expect(page.get_by_label("This symbol is")).to_be_focused()
    read = words.all_text_contents()
    assert len(set(read)) == len(set(zip(read, truth, strict=True))) == 6

    page.keyboard.press("ArrowDown")
    expect(page.locator(".review h2")).to_contain_text("2 of")
    words.first.click()
    page.keyboard.press("Alt+m")
    expect(words).to_have_count(len(read) - 1)
    page.keyboard.press("Alt+s")
    expect(words).to_have_text(read)
    box = page.locator(".sheet rect").first.bounding_box()
    page.keyboard.press("Alt+x")
    expect(words).to_have_text(read[1:])
    page.mouse.move(box["x"], box["y"])
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"], box["y"] + box["height"])
    page.mouse.up()
    expect(words).to_have_count(len(read))
    press(page, "Undo")
    expect(words).to_have_text(read[1:])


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
    expect(page.locator(".pad image")).to_have_attribute("href", re.compile("^blob:"))


def test_outside_changes_appear_and_a_failed_save_is_shown(page, server):
    expect(page.locator(".welcome")).to_be_visible()
    ModelStore(server.model).update(lambda model: model.with_examples(sample_examples()))
    expect(page.locator(".class")).to_have_count(6)
    write(page, "tick")
    contents = server.model.read_bytes()
    server.model.write_text("overwritten by another program")
    press(page, "Add the drawing to tick")
    expect(page.get_by_role("alert")).to_contain_text("Not saved")
    server.model.write_bytes(contents)
    press(page, "Add the drawing to tick")  # the drawing is still on the pad
    expect(page.get_by_role("article", name="tick")).to_contain_text("4 examples")


def test_check_leads_to_a_wrong_label_and_mends_it(page, server):
    stray = to_examples([handwrite(ALPHABET["star"], np.random.default_rng(3))], ["tick"])
    ModelStore(server.model).update(lambda model: model.with_examples(sample_examples() + stray))
    visit(page, "Check")
    press(page, "1 example of “tick” read as “star”")
    expect(page.get_by_role("status").locator(".example")).to_have_count(1)
    press(page, "Move to “star”")
    expect(page.locator(".verdict strong")).to_have_text("100%")
    assert taught(server)[-1] == "star"


def test_perceive(page):
    visit(page, "Perceive")
    load_sample(page)
    page.get_by_label("Person 1 looks").fill("3")
    page.locator(".plane").click(position={"x": 300, "y": 100})
    write(page, "house")
    expect(page.locator(".outcome")).to_contain_text("settle into a loop")
    expect(page.locator(".settling")).to_contain_text("It settles into “house”")
