"""Reading a page."""

import csv
import io

import numpy as np
from playwright.sync_api import expect
from studio_rig import (
    encoded,
    post,
    press,
    visit,
)

from inkgraph.tasks.teach.sample import sample_page


def test_a_page_is_grouped_named_and_exported(client):
    pixels, rows = sample_page()
    page = "pages/" + post(client, "pages", file=encoded(pixels), name="page.png")["id"]
    boxes = [s["box"] for row in post(client, f"{page}/read")["rows"] for s in row]
    names = [f"={label}" for row in rows for label in row]
    for group in post(client, f"{page}/groups"):
        post(client, f"{page}/teach", boxes=group[:2], label=names[boxes.index(group[0])])
    assert post(client, f"{page}/read")["text"].split() == names
    records = csv.DictReader(io.StringIO(client.post(f"/api/{page}/csv", json={}).text))
    assert [record["label"] for record in records] == [f"'{name}" for name in names]


def test_each_page_of_a_tiff_can_be_opened(client):
    file = encoded(sample_page()[0], np.full((40, 50), 255, np.uint8), form="TIFF")
    first, second = (post(client, "pages", file=file, number=number) for number in (1, 2))
    assert (first["has_next"], second["has_next"], second["width"]) == (True, False, 50)
    assert post(client, f"pages/{second['id']}/read")["rows"] == []
    assert client.post("/api/pages", json={"file": file, "number": 3}).status_code == 422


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
