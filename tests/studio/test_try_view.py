"""Try, in a real browser."""

from playwright.sync_api import expect
from studio_rig import press, said, taught, visit, write


def test_teach_recognise_and_correct(page, server):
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

    assert taught(server) == ["arrow", "tick", "house", "moon", "tick"]
