"""Reading one page through the API."""

import csv
import io

import numpy as np
from studio_rig import (
    encoded,
    post,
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
