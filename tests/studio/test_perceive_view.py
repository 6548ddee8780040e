"""Perceive, in a real browser."""

import numpy as np
from playwright.sync_api import expect
from studio_rig import (
    draw,
    load_sample,
    press,
    visit,
    write,
)


def test_perceive(page):
    visit(page, "Perceive")
    load_sample(page)
    page.get_by_label("Person 1 looks").fill("3")
    page.locator(".plane").click(position={"x": 300, "y": 100})
    write(page, "house")
    expect(page.locator(".outcome")).to_contain_text("settle into a loop")
    expect(page.locator(".settling")).to_contain_text("It settles into “house”")
    expect(page.locator(".settling .unknown")).to_have_count(0)
    press(page, "Clear")
    draw(page, [np.random.default_rng(1).uniform(-1, 1, (16, 2))])
    expect(page.locator(".settling .unknown")).to_contain_text("unlike anything")
