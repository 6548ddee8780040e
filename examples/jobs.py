"""Read a page, find symbols in a drawing and tell gestures apart, and draw each result.

python examples/jobs.py docs/images
"""

import json
import sys
import tempfile
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from PIL import Image, ImageDraw

import inkgraph
from inkgraph.tasks.experiments import script
from inkgraph.tasks.teach.sample import ALPHABET, handwrite

BLUE = "#1f6feb"
RADIUS, STEP = 26, 130  # pixels: of a drawn symbol, and from one to the next


def save_marked(image, records, path):
    """The image with each record's box, and its label under that."""
    figure, axes = plt.subplots(figsize=(9, 9 * image.height / image.width))
    axes.imshow(image, cmap="gray", vmin=0, vmax=255)
    for it in records:
        extent = it.right - it.left, it.bottom - it.top
        axes.add_patch(plt.Rectangle((it.left, it.top), *extent, fill=False, color=BLUE, lw=0.7))
        axes.text((it.left + it.right) / 2, it.bottom + 3, it.label, c=BLUE, ha="center", va="top")
    axes.set_axis_off()
    figure.savefig(path, bbox_inches="tight", pad_inches=0, dpi=110)


def reading(scratch, rng, path):
    for number, text in enumerate(script.sentences(10, rng)):
        script.write([text], rng).save(scratch / f"{number}.png")
        (scratch / f"{number}.gt.txt").write_text(text, "utf-8")
    model = inkgraph.ConceptClassifier().fit(*inkgraph.read_lines(scratch))
    page = script.write(script.sentences(3, rng), rng)
    save_marked(page, inkgraph.read_page(model, page).records(), path)


def wired(labels, rng):
    """Symbols on one wire, and their boxes."""
    image, boxes = Image.new("L", (STEP * (len(labels) + 1), STEP), 250), []
    pen, last = ImageDraw.Draw(image), (STEP / 3, STEP / 2)
    for number, label in enumerate(labels, 1):
        centre = STEP * np.array([number, rng.normal(0.45, 0.04)])
        strokes = [centre + RADIUS * stroke for stroke in handwrite(ALPHABET[label], rng)]
        points = np.concatenate(strokes)
        left, right = points[points[:, 0].argmin()], points[points[:, 0].argmax()]
        for stroke in (*strokes, np.array([last, left])):
            pen.line(stroke.ravel().tolist(), 40, 3, "curve")
        last = right
        boxes.append([*(points.min(axis=0) - 2), *(np.ptp(points, axis=0) + 4)])
    return image, boxes


def finding(scratch, rng, path):
    kinds = ["heart", "house", "star"]
    image, boxes = wired(kinds * 5, rng)
    image.save(scratch / "taught.png")
    coco = {
        "images": [{"id": 0, "file_name": "taught.png"}],
        "categories": [{"id": i, "name": kind} for i, kind in enumerate(kinds)],
        "annotations": [
            {"id": i, "image_id": 0, "category_id": i % 3, "bbox": box}
            for i, box in enumerate(boxes)
        ],
    }
    (scratch / "boxes.json").write_text(json.dumps(coco))
    model = inkgraph.ConceptClassifier().fit(*inkgraph.read_boxes(scratch / "boxes.json"))
    drawing = wired(["house", "star", "heart", "star", "house", "heart"], rng)[0]
    save_marked(drawing, inkgraph.find(model, drawing).records(), path)


def gestures(_, rng, path):
    turn = np.linspace(0, 5.8, 40)
    ring, dash = np.c_[np.sin(turn), -np.cos(turn)], np.linspace((-1, 0), (1, 0), 20)
    shapes = {"redo": ring, "undo": ring[::-1], "next": dash, "back": dash[::-1]}
    shapes["accept"] = ALPHABET["tick"][0]
    examples = [handwrite([shape], rng) for shape in shapes.values() for _ in range(3)]
    model = inkgraph.ConceptClassifier().fit(examples, np.repeat(list(shapes), 3))
    figure, row = plt.subplots(1, len(shapes), figsize=(9, 1.6))
    for axes, shape in zip(row, shapes.values(), strict=True):
        (stroke,) = drawn = handwrite([shape], rng)
        axes.plot(*stroke.T, "0.15", marker="o", markevery=[0])
        axes.set(xlim=(-1.4, 1.4), ylim=(1.4, -1.4), aspect=1)
        axes.set_title(model.predict([drawn])[0], color=BLUE)
        axes.set_axis_off()
    figure.savefig(path, bbox_inches="tight", dpi=90)


for job in (reading, finding, gestures):
    with tempfile.TemporaryDirectory() as folder:
        job(Path(folder), np.random.default_rng(0), Path(sys.argv[1], f"{job.__name__}.png"))
