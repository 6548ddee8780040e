"""Perceive, in a real browser."""

from playwright.sync_api import expect
from studio_rig import load_sample, visit, write


def test_perceive(page):
    visit(page, "Perceive")
    load_sample(page)
    page.get_by_label("Person 1 looks").fill("3")
    page.locator(".plane").click(position={"x": 300, "y": 100})
    write(page, "house")
    expect(page.locator(".outcome")).to_contain_text("settle into a loop")
    expect(page.locator(".settling")).to_contain_text("It settles into “house”")
