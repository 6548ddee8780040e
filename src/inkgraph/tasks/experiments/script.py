"""A made-up script whose symbols touch, written by an imitation of an unsteady hand."""

import numpy as np
from PIL import Image, ImageDraw

from inkgraph.tasks.teach.sample import ALPHABET, handwrite

SCRIPT = dict(zip("→♡⌂☾☆✓", ALPHABET.values(), strict=True))
RADIUS, PEN = 40, 8  # pixels, before the page is halved
SPACE, LEADING = 1.3, 3.6  # radii


def sentences(count: int, rng: np.random.Generator) -> list[str]:
    words = ("".join(rng.choice(list(SCRIPT), rng.integers(2, 6))) for _ in range(4 * count))
    return [" ".join(next(words) for _ in range(4)) for _ in range(count)]


def write(lines: list[str], rng: np.random.Generator) -> Image.Image:
    """A page on which each symbol of a word begins where the one before it ends."""
    width, height = 2.2 * max(map(len, lines)) + 2, LEADING * len(lines) + 1
    page = Image.new("L", (int(RADIUS * width), int(RADIUS * height)), 245)
    pen = ImageDraw.Draw(page)
    for row, line in enumerate(lines):
        x = 1.0
        for symbol in line:
            if symbol not in SCRIPT:
                x += SPACE
                continue
            strokes = handwrite(SCRIPT[symbol], rng)
            xs = np.concatenate(strokes)[:, 0]
            corner = x - xs.min(), LEADING * (row + 0.5) + 0.5 + rng.normal(0, 0.05)
            for stroke in strokes:
                pen.line((RADIUS * (stroke + corner)).ravel().tolist(), 40, PEN, "curve")
            x += np.ptp(xs)
    return page.reduce(2)
