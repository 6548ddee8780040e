"""Lines of a small made-up hand, whose letters touch and may carry accents."""

import unicodedata

import numpy as np
from PIL import Image, ImageDraw

from inkgraph.tasks.teach.sample import handwrite


def _path(*corners):
    points = np.reshape(corners, (-1, 2))
    return np.concatenate(np.linspace(points[:-1], points[1:], 6, axis=1))


_TURN = np.linspace(0, 2 * np.pi, 24)
_RING = np.c_[0.7 * np.cos(_TURN), np.sin(_TURN)]
STROKES = {
    "o": [_RING],
    "e": [_path(0.6, -1, -0.6, -1, -0.6, 1, 0.6, 1), _path(-0.6, 0, 0.4, 0)],
    "a": [_path(-0.8, 1, 0, -1, 0.8, 1), _path(-0.4, 0.2, 0.4, 0.2)],
    "z": [_path(-0.7, -1, 0.7, -1, -0.7, 1, 0.7, 1)],
    "x": [_path(-0.7, -1, 0.7, 1), _path(0.7, -1, -0.7, 1)],
    "b": [_RING, _path(-0.7, -2.2, -0.7, 1)],
    "p": [_RING, _path(-0.7, -1, -0.7, 2.2)],
    "W": [_path(-1.4, -2, -0.7, 1, 0, -1, 0.7, 1, 1.4, -2), _path(-1.4, -0.5, 1.4, -0.5)],
    "i": [_path(0, -1, 0, 1)],
    ",": [_path(0, 0.9, 0, 1.6)],
    "'": [_path(0, -1.6, 0, -0.9)],
    "\u0301": [_path(-0.25, -1.55, 0.35, -2.15)],
    "\u0302": [_path(-0.45, -1.55, 0, -2.1, 0.45, -1.55)],
}
LETTERS = list("oeazxbp")


def texts(count, seed, letters=LETTERS, words=4):
    rng = np.random.default_rng(seed)
    return [
        " ".join("".join(rng.choice(letters, rng.integers(2, 6))) for _ in range(words))
        for _ in range(count)
    ]


def write(text, seed=0, gap=0.15, radius=14, column=False):
    """One line, dark on white. At the usual `gap`, in radii, many neighbours touch."""
    rng, strokes, at, centre = np.random.default_rng(seed), [], 1.5, 0
    along = int(column)
    for symbol in unicodedata.normalize("NFD", text):
        if symbol == " ":
            at += 1.3
            continue
        drawn = handwrite(STROKES[symbol], rng)
        if not unicodedata.combining(symbol):
            places = np.concatenate(drawn)[:, along]
            centre, at = at - places.min(), at + np.ptp(places) + gap
        strokes += [stroke + np.roll((centre, 3.5), along) for stroke in drawn]
    size = np.roll((int(2 * radius * (at + 1.5)), 14 * radius), along)
    page = Image.new("L", size.tolist(), 255)
    for stroke in strokes:
        points = (2 * radius * stroke).ravel().tolist()
        ImageDraw.Draw(page).line(points, 0, radius // 2, "curve")
    return page.reduce(2)


def save_lines(folder, lines, said=None, **manner):
    folder.mkdir(exist_ok=True)
    for i, text in enumerate(lines):
        write(text, i, **manner).save(folder / f"{i}.png")
        (folder / f"{i}.gt.txt").write_text((said or lines)[i] + "\n", "utf-8")
    return folder


def crops(labels, shots=3):
    """Tight crops, which show each symbol's size but not its place."""
    images = [write(label, seed) for label in labels for seed in range(shots)]
    boxes = [np.add(image.point(lambda v: v < 200).getbbox(), (-4, -4, 4, 4)) for image in images]
    cut = [image.crop(box.tolist()) for image, box in zip(images, boxes, strict=True)]
    return cut, [label for label in labels for _ in range(shots)]
