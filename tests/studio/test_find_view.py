"""Find, through the API and in a real browser."""

import csv
import io

import diagrams
import numpy as np
import pytest
from playwright.sync_api import expect
from studio_rig import PHONE, drop, encoded, fits, hold, post, press, said, taught, touch, visit

from inkgraph.model.file import read_model
from inkgraph.model.recogniser import to_examples
from inkgraph.tasks.drawings import correct
from inkgraph.tasks.teach.boxes import read_boxes

PIXELS, SYMBOLS, NETS = diagrams.diagram(0)
BOXES = {label: box.round().astype(int).tolist() for label, box in SYMBOLS}


@pytest.fixture
def drawing(client):
    (opened,) = post(client, "drawings", file=encoded(PIXELS), name="a.png")
    return f"drawings/{opened['id']}"


def marks(client, drawing):
    found = client.get(f"/api/{drawing}/marks").json()
    return [[(mark["label"], mark["box"]) for mark in found[k]] for k in ("taught", "rejected")]


@pytest.mark.parametrize("whole", [20, 0])
def test_verdicts_are_read_back_from_the_model_by_another_server(
    client, connect, drawing, monkeypatch, whole
):
    monkeypatch.setattr(correct, "WHOLE_DRAWINGS", whole)
    lamp, diode = BOXES["lamp"], BOXES["diode"]
    post(client, f"{drawing}/teach", box=lamp, label="diode")
    post(client, f"{drawing}/teach", box=lamp, label="lamp")
    ticket = post(client, f"{drawing}/teach", box=diode, label="diode", instead_of="lamp")["ticket"]
    assert marks(connect(), drawing) == [[("lamp", lamp), ("diode", diode)], [("lamp", diode)]]
    renaming = post(client, "rename", label="lamp", to="bulb")["ticket"]
    assert marks(client, drawing)[1] == [("bulb", diode)]
    for each in (renaming, ticket):
        post(client, "undo", ticket=each)
    assert marks(client, drawing) == [[("lamp", lamp)], []]


def test_each_page_is_kept_once_until_it_is_closed(client, drawing, path):
    post(client, "drawings", file=encoded(PIXELS, PIXELS[::-1], form="TIFF"), name="../b.tif")
    first, second = sorted(client.get("/api/drawings").json(), key=lambda each: each["page"])
    assert (f"drawings/{first['id']}", second["name"], second["page"]) == (drawing, "../b.tif", 2)
    empty = client.post(f"/api/{drawing}/teach", json={"box": [0, 0, 20, 20], "label": "a"})
    assert empty.status_code == 422 and "nothing is drawn" in empty.json()["detail"]
    for each in (first, second):
        post(client, f"drawings/{each['id']}/close")
    assert client.get(f"/api/{drawing}.png").status_code == 404
    assert not path.with_suffix(".drawings").exists()


def test_box_by_touch_then_accept_reject_and_export(tab, server, tmp_path):
    page = tab(**PHONE)
    hold(server, to_examples(*read_boxes(diagrams.write_coco(tmp_path, range(1, 4)))))
    visit(page, "Find")
    drop(page.locator("main"), {"a.png": encoded(PIXELS)})
    for label, box in BOXES.items():
        corners = np.reshape(box, (2, 2)) / PIXELS.shape[::-1]
        touch(page, page.locator(".paper"), *np.linspace(*corners, 3).tolist())
        page.keyboard.type(f"{label}\n")
        said(page, f"Taught “{label}”")
    expect(page.locator(".box.found")).to_have_count(3)
    expect(page.locator(".wires path")).to_have_count(len(NETS))
    assert fits(page)

    page.get_by_role("button", name="lamp, found").tap()
    press(page, "Reject")
    said(page, "Rejected “lamp”")
    page.get_by_role("button", name="diode, found").tap()
    page.keyboard.press("a")
    said(page, "Accepted “diode”")
    assert taught(server)[9:] == [*BOXES, "diode"]
    assert [each.label for each in read_model(server.model).rejections] == ["lamp"]

    page.reload()
    with page.expect_download() as download:
        press(page, "CSV")
    records = csv.DictReader(io.StringIO(download.value.path().read_text()))
    assert sorted(each["label"] for each in records) == ["box", "box", "diode", "diode", "lamp"]
    page.get_by_role("button", name="lamp, rejected").tap()
    press(page, "Take it back")
    expect(page.get_by_role("button", name="lamp, found")).to_be_visible()
