"""Try, in a real browser."""

import drawn
import numpy as np
from playwright.sync_api import expect
from studio_rig import (
    PHONE,
    draw,
    drop,
    encoded,
    fits,
    held,
    hold,
    load_sample,
    press,
    said,
    taught,
    touch,
    visit,
    write,
)

from inkgraph.model.recogniser import to_examples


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
    expect(page.locator(".decided")).to_contain_text("against “house”")
    page.locator(".edits .match").last.hover()
    expect(page.locator("svg .match.lit").first).to_be_attached()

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


def test_a_guess_is_inspected_without_being_taught_and_an_unknown_says_why(page, server):
    load_sample(page)
    visit(page, "Try")
    with held(page, "explain"):  # the answer does not wait for the reasons
        write(page, "house")
        expect(page.locator(".verdict strong")).to_have_text("house")
    page.get_by_label("Why not").select_option("tick")
    expect(page.locator(".decided")).to_contain_text("What decided against “tick”")
    rival = page.locator(".guessed strong").nth(1)
    rival.click()
    expect(page.get_by_label("Why not")).to_have_value(rival.text_content())
    assert len(taught(server)) == 18
    press(page, "Clear")
    draw(page, [np.random.default_rng(1).uniform(-1, 1, (16, 2))])
    expect(page.locator(".decided")).to_contain_text("but it is too far off: ")


def test_a_phone_shows_every_dropped_file_keeps_it_when_touched_and_draws(tab, server):
    page = tab(**PHONE)
    hold(server, to_examples(*drawn.examples({"ell": drawn.ELL, "zed": drawn.ZED})))
    visit(page, "Try")
    expect(page.get_by_text("Draw one of your symbols")).to_be_visible()
    ell, zed = drawn.draw(drawn.ELL), drawn.draw(drawn.ZED)
    drop(page.locator("main"), {"a.tif": encoded(ell, zed, form="TIFF"), "b.png": encoded(zed)})
    expect(page.locator(".tray strong")).to_have_text(["ell", "zed", "zed"])
    expect(page.locator(".stages figure")).to_have_count(3)
    touch(page, page.locator(".pad"), (0.5, 0.5))
    said(page, "Press Clear to draw instead.")
    expect(page.locator(".verdict strong")).to_have_text("ell")

    press(page, "Clear")
    touch(page, page.locator(".pad"), (0.2, 0.2), (0.8, 0.2), (0.2, 0.8), (0.8, 0.8))
    expect(page.locator(".verdict strong")).to_have_text("zed")
    expect(page.locator(".verdict")).to_be_in_viewport(ratio=1)
    assert fits(page) and page.locator("header").bounding_box()["height"] < 100
    visit(page, "Teach")
    page.locator(".example").first.tap()
    assert fits(page) and page.get_by_label("Move to").bounding_box()["width"] > 150
