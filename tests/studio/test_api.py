import base64
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import drawn
import httpx
import numpy as np
import pytest
from studio_rig import MARKUP, encoded, post, written

import inkgraph
from inkgraph.model import store
from inkgraph.tasks.teach.sample import ALPHABET


def teach(client, **symbols):
    return post(client, "teach", examples=[{"label": k, "strokes": v} for k, v in symbols.items()])


def test_a_change_is_in_the_file_and_answers_are_the_librarys(client, path):
    teach(client, ell=drawn.ELL, plus=drawn.PLUS, zed=drawn.ZED)
    expected = inkgraph.load(path).explain(drawn.TEE, against="zed")
    why = post(client, "explain", strokes=drawn.TEE, against="zed")
    assert (why["label"], why["cost"]) == (expected.label, expected.cost)
    assert why["runner_up"]["label"] == expected.runner_up.label
    assert sum(edit["cost"] for edit in why["winner"]["edits"]) == pytest.approx(why["cost"], 1e-4)


def test_unreadable_files_are_named_and_the_rest_are_taught(client):
    svg = b'<svg xmlns="http://www.w3.org/2000/svg"><path d="M0 0V9H9V8H1V0"/></svg>'
    files = {"a.png": encoded(drawn.draw(drawn.ELL)), "b.SVG": base64.b64encode(svg).decode()}
    files |= {"notes.png": "bm90ZXM=", "blank.png": encoded(np.zeros((30, 30), np.uint8))}
    examples = [{"label": "ell", "name": name, "file": file} for name, file in files.items()]
    saved = post(client, "teach", examples=examples)
    assert [e["name"] for e in saved["model"]["classes"][0]["examples"]] == ["a.png", "b.SVG"]
    assert [reason.split(":")[0] for reason in saved["skipped"]] == ["notes.png", "blank.png"]


def test_a_pen_file_gives_its_own_labels(client):
    lines = [f'{{"word": "{word}", "drawing": [[[0, 9], [0, 9]]]}}' for word in "ab"]
    file = base64.b64encode("\n".join(lines).encode()).decode()
    saved = post(client, "teach", examples=[{"name": "x.ndjson", "file": file}])
    assert [class_["label"] for class_ in saved["model"]["classes"]] == ["a", "b"]


@pytest.mark.parametrize(
    ("example", "cause"),
    [
        ('"label": " ", "strokes": [[[0, 0], [1, 1]]]', "cannot be empty"),
        ('"label": "\\ud800", "strokes": [[[0, 0], [1, 1]]]', "label"),
        ('"strokes": [[[0, 0], [1, 1]]]', "no label"),
        ('"label": "a", "strokes": []', "blank"),
        ('"label": "a", "strokes": [[[NaN, 0]]]', "finite"),
        ('"label": "a", "file": "a"', "ase64"),
        ('"label": "a"', "either strokes or a file"),
    ],
)
def test_bad_input_gets_a_sentence_and_saves_nothing(client, path, example, cause):
    body, headers = f'{{"examples": [{{{example}}}]}}', {"content-type": "application/json"}
    response = client.post("/api/teach", content=body, headers=headers)
    assert response.status_code == 422 and cause in response.json()["detail"]
    assert not path.exists()


def test_a_failed_save_is_an_error_and_changes_nothing(client, monkeypatch):
    before = teach(client, ell=drawn.ELL)["model"]

    def full(path, _):
        raise OSError(28, "No space left on device", str(path))

    monkeypatch.setattr(store, "write_atomically", full)
    response = client.post("/api/sample")
    assert response.status_code == 507 and "No space left" in response.json()["detail"]
    assert client.get("/api/model").json() == before


def test_a_stale_change_is_a_conflict(connect):
    one, other = connect(), connect()
    ids = [teach(one, ell=drawn.ELL)["model"]["classes"][0]["examples"][0]["id"]]
    post(other, "move", ids=ids, label="corner")
    assert one.post("/api/remove", json={"ids": ids}).status_code == 409
    assert one.get("/api/model").json()["classes"][0]["label"] == "corner"


def test_a_label_stays_text_in_pictures(client):
    (class_,) = teach(client, **{MARKUP: drawn.ELL})["model"]["classes"]
    picture = post(client, "explain", strokes=drawn.ELL)["winner"]["pictures"]["concept"]
    assert MARKUP in ElementTree.fromstring(picture)[0].text
    assert "<img" not in client.get(f"/api/concepts/{class_['concepts'][0]['id']}.svg").text


def test_a_damaged_drawing_settles_into_its_concept(client):
    post(client, "sample")
    settling = post(client, "settle", strokes=written("house"))
    assert (settling["label"], settling["settled"]) == ("house", True)


def test_starts_of_one_basin_share_an_orbit(client):
    grid = np.array(post(client, "basins", seed=4, nsteps=[2, 1])["grid"])
    orbits = {}
    for row, column in np.random.default_rng(0).integers(len(grid), size=(20, 2)).tolist():
        start = [(column + 0.5) / len(grid), (row + 0.5) / len(grid)]
        orbit = post(client, "dialogue", seed=4, nsteps=[2, 1], start=start)["orbit"]
        orbit = np.sort(orbit, axis=0)
        assert np.allclose(orbits.setdefault(grid[row, column], orbit), orbit, atol=1e-4)
    assert len(orbits) > 1


def test_the_schema_is_served(client):
    assert {"/api/teach", "/api/explain"} <= set(client.get("/openapi.json").json()["paths"])


def test_eight_clients_get_the_answers_of_one_and_lose_no_change(server):
    questions = [written(label, seed) for label in ALPHABET for seed in range(3)]

    def ask(_):
        with httpx.Client(base_url=server.url, timeout=300, trust_env=False) as client:
            return [post(client, "explain", strokes=strokes) for strokes in questions]

    with httpx.Client(base_url=server.url, timeout=300, trust_env=False) as client:
        post(client, "sample")
        with ThreadPoolExecutor(8) as pool:
            assert list(pool.map(ask, range(8))) == [ask(0)] * 8
            list(pool.map(lambda label: teach(client, **{label: drawn.ELL}), "ABCDEFGH"))
    assert set("ABCDEFGH") < set(inkgraph.load(server.model).classes_)


def test_keeping_one_copy_twice_keeps_one_and_never_none(client):
    for label in ("ell", "ell", "corner"):
        classes = teach(client, **{label: drawn.ELL})["model"]["classes"]
    ids = [example["id"] for class_ in classes for example in class_["examples"]]
    for _ in range(2):
        (class_,) = post(client, "keep", ids=ids, kept=ids[-1])["model"]["classes"]
    assert (class_["label"], len(class_["examples"])) == ("ell", 1)
    assert client.post("/api/keep", json={"ids": ids, "kept": ids[0]}).status_code == 409


def test_the_sample_is_added_once(client):
    assert post(client, "sample")["model"] == post(client, "sample")["model"]


def test_a_preview_stands_for_its_file(client):
    file = {"name": "a.tif", "file": encoded(drawn.draw(drawn.ELL, 300), form="TIFF")}
    (preview,) = post(client, "preview", **file)
    assert post(client, "add", into="ell", examples=[file])["added"] == 1
    assert post(client, "add", into="ell", examples=[preview["symbol"]])["held"] == 1


def test_differences_add_up_and_the_one_that_decided_leads(client):
    teach(client, O=drawn.RING, Q=[*drawn.RING, [(70, 70), (99, 99)]])
    why = post(client, "explain", strokes=drawn.RING)
    case = why["runner_up"]
    assert sum(each["cost"] for each in case["differences"]) == pytest.approx(case["cost"], 1e-4)
    assert why["sentences"][1] == why["decided"]
    assert "against “Q”" in why["decided"] and "at the bottom right" in why["decided"]
    assert "Lower is better" in why["sentences"][2]
