import json

import diagrams
import numpy as np
import pytest

import inkgraph
from inkgraph.tasks.teach import boxes


@pytest.fixture
def coco(tmp_path):
    return diagrams.write_coco(tmp_path / "set", range(2))


def boxed(source):
    drawings, labels = inkgraph.read_boxes(source)
    return labels, np.array([drawing.boxed[1:] for drawing in drawings])


def as_yolo(folder, seed, symbols):
    (folder / "labels").mkdir(exist_ok=True)
    (folder / "classes.txt").write_text("\n".join(diagrams.SHAPES))
    rows = [
        [
            [*diagrams.SHAPES].index(label),
            *np.r_[(b[:2] + b[2:]) / 2, b[2:] - b[:2]] / ([480, 280] * 2),
        ]
        for label, b in symbols
    ]
    (folder / f"labels/{seed}.txt").write_text("\n".join(" ".join(map(str, r)) for r in rows))


def as_yolo_with_yaml(folder, seed, symbols):
    as_yolo(folder, seed, symbols)
    (folder / "classes.txt").unlink()
    (folder / "README.txt").write_text("Exported today")
    (folder / "data.yaml").write_text(f"nc: 3\nnames: {[*diagrams.SHAPES]}\n")


def as_voc(folder, seed, symbols):
    item = "<object><name>{}</name><bndbox><xmin>{}</xmin><ymin>{}</ymin><xmax>{}</xmax><ymax>{}"
    items = "".join(item.format(label, *b) + "</ymax></bndbox></object>" for label, b in symbols)
    (folder / "Annotations").mkdir(exist_ok=True)
    text = f"<annotation><filename>{seed}.png</filename>{items}</annotation>"
    (folder / f"Annotations/{seed}.xml").write_text(text)


@pytest.mark.parametrize("export", [as_yolo, as_yolo_with_yaml, as_voc])
def test_every_format_gives_the_same_boxes(coco, export):
    labels, edges = boxed(coco)
    coco.unlink()
    for seed in range(2):
        export(coco.parent, seed, dict(diagrams.diagram(seed).symbols).items())
    assert boxed(coco.parent)[0] == labels
    assert boxed(coco.parent)[1] == pytest.approx(edges)


def test_images_are_found_though_the_file_names_another_machines_folders(coco):
    labels, _ = boxed(coco)
    coco.write_text("\ufeff" + coco.read_text().replace("images/", r"C:\\upload\\7\\"), "utf-8")
    assert boxed(coco)[0] == labels


def test_past_the_first_drawings_only_the_surroundings_of_a_box_are_kept(coco, monkeypatch):
    monkeypatch.setattr(boxes, "WHOLE_DRAWINGS", 1)
    drawings, _ = inkgraph.read_boxes(coco)
    scene, left, _, right, _ = drawings[-1].boxed
    assert drawings[0].boxed.scene.ink.shape == (280, 480)
    assert 0 < left < right < scene.ink.shape[1] < 3 * (right - left)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"bbox": [470, 10, 50, 50]}, "its box is off its image"),
        ({"bbox": [10, 10, 0, 50]}, "its box is empty"),
        ({"bbox": [0, 0, 20, 20]}, "its box is empty: nothing is drawn"),
        ({"bbox": [1, 2]}, "expected 4 numbers"),
        ({"category_id": 9}, "its category 9 is unknown"),
        ({"image_id": 9}, "its image 9 is not listed"),
        ({}, "its image images/1.png is missing"),
    ],
)
def test_a_bad_annotation_is_named_and_no_model_is_touched(coco, run, change, message):
    given, model = json.loads(coco.read_text()), coco.with_name("model.json")
    given["annotations"][3] |= change
    coco.write_text(json.dumps(given))
    if not change:
        (coco.parent / "images/1.png").unlink()
    model.write_text("as it was")
    status, _, error = run("learn", coco, "-o", model)
    assert status == 1
    assert f"annotation 4: {message}" in error
    assert model.read_text() == "as it was"
