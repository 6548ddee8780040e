"""Seeded drawings of symbols on wires, with their boxes and connections."""

import json
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image

_ROUND = [(np.cos(a), np.sin(a)) for a in np.linspace(0, 2 * np.pi, 24)]
SHAPES = {
    "lamp": [_ROUND, [(-0.7, -0.7), (0.7, 0.7)], [(-0.7, 0.7), (0.7, -0.7)]],
    "diode": [[(-1, -1), (1, 0), (-1, 1), (-1, -1)], [(1, -1), (1, 1)]],
    "box": [[(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]],
}


class Diagram(NamedTuple):
    pixels: np.ndarray
    symbols: list[tuple[str, np.ndarray]]
    nets: set[frozenset[int]]


def draw(pixels, lines, centre, half, rng):
    for line in lines:
        points = centre + half * (np.array(line) + rng.normal(0, 0.025, (len(line), 2)))
        cv2.polylines(pixels, [points.round().astype(np.int32)], False, 30, 2, cv2.LINE_AA)


def diagram(seed):
    """Two rows of three symbols. Wires join neighbours in a row, and a rung may join two wires."""
    rng = np.random.default_rng(seed)
    pixels, symbols, wires = np.full((280, 480), 240, np.uint8), [], {}
    for i, label in enumerate(rng.permutation([*SHAPES] * 2).tolist()):
        centre, half = np.array([80 + 160 * (i % 3), 70 + 140 * (i // 3)]), rng.uniform(21, 28)
        draw(pixels, SHAPES[label], centre, half, rng)
        if label == "box":  # writing, which no two boxes share
            draw(pixels, [rng.uniform(-0.55, 0.55, (5, 2))], centre, half, rng)
        if i % 3 and rng.random() < 0.8:
            start, stop = symbols[-1][1][2] - 2, centre[0] - half
            cv2.line(pixels, (int(start), centre[1]), (int(stop), centre[1]), 30, 2)
            wires[i] = {i - 1, i}
        symbols.append((label, np.r_[centre - half - 2, centre + half + 2]))
    for i in (1, 2):
        if i in wires and i + 3 in wires and rng.random() < 0.5:
            cv2.line(pixels, (160 * i, 70), (160 * i, 210), 30, 2)
            wires[i] |= wires.pop(i + 3)
    return Diagram(pixels, symbols, set(map(frozenset, wires.values())))


def write_coco(folder, seeds, every=False):
    """The drawings and boxes.json, with one symbol of each label boxed in each, or `every` one."""
    coco = {"images": [], "annotations": []}
    coco["categories"] = [{"id": i, "name": label} for i, label in enumerate(SHAPES)]
    (folder / "images").mkdir(parents=True)
    for seed in seeds:
        pixels, symbols, _ = diagram(seed)
        Image.fromarray(pixels).save(folder / f"images/{seed}.png")
        coco["images"].append(
            {"id": seed, "file_name": f"images/{seed}.png", "width": 480, "height": 280}
        )
        for label, box in symbols if every else dict(symbols).items():
            note = {"id": len(coco["annotations"]) + 1, "image_id": seed}
            note |= {"category_id": [*SHAPES].index(label), "bbox": [*box[:2], *box[2:] - box[:2]]}
            coco["annotations"].append(note)
    (folder / "boxes.json").write_text(json.dumps(coco))
    return folder / "boxes.json"
