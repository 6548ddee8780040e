"""The main jobs from end to end: real digits, and lines of a made-up script."""

import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image
from rapidfuzz.distance import Levenshtein

from inkgraph.explain.explanation import Explanation
from inkgraph.files import write_output, writing_output
from inkgraph.ink.drawing import as_sources
from inkgraph.model.recogniser import Recogniser, to_examples
from inkgraph.tasks.experiments import script
from inkgraph.tasks.experiments.digits import sample_digits
from inkgraph.tasks.pages.overlay import writing_overlay
from inkgraph.tasks.pages.read import read_page
from inkgraph.tasks.teach.learn import replace_model, studied
from inkgraph.tasks.teach.transcribed import read_lines

SHOTS = 5
TAUGHT_LINES, READ_LINES = 10, 4


class Demo(NamedTuple):
    taught: int
    tested: int
    accuracy: float
    images_a_second: float
    why: Explanation
    page: Path
    model: Path


class LinesDemo(NamedTuple):
    text: str
    symbols: int
    errors: int
    page: Path


def run_demo(folder: Path, seed: int = 0) -> Demo:
    """Teach five random digits of each class, classify the rest, and explain one of them."""
    (images, numbers), rng = sample_digits(), np.random.default_rng(seed)
    labels = numbers.astype(str)
    shown = np.concatenate(
        [rng.choice(np.flatnonzero(numbers == n), SHOTS, False) for n in range(10)]
    )
    model = Recogniser().with_examples(to_examples(list(images[shown]), labels[shown].tolist()))
    queries, truth = np.delete(images, shown, axis=0), np.delete(labels, shown)
    why = model.explain(queries[rng.integers(len(queries))])
    start = time.perf_counter()
    right = np.array(model.labels)[model.winners(as_sources(queries))] == truth
    rate = len(queries) / (time.perf_counter() - start)
    folder.mkdir(parents=True, exist_ok=True)
    demo = Demo(
        len(shown),
        len(queries),
        right.mean(),
        rate,
        why,
        folder / "why.html",
        folder / "digits.json",
    )
    with writing_output(demo.page, "an explanation"):
        why.save(demo.page)
    replace_model(demo.model, model)  # it may have been taught more since the last demo
    _save(Image.fromarray(why.drawing.picture()), folder / "digit.png")
    return demo


def run_lines_demo(folder: Path, seed: int = 0) -> LinesDemo:
    """Write lines with their transcripts, teach from them, and read a new page."""
    rng, lines = np.random.default_rng(seed), folder / "lines"
    lines.mkdir(parents=True, exist_ok=True)
    for number, text in enumerate(script.sentences(TAUGHT_LINES, rng), 1):
        _save(script.write([text], rng), lines / f"{number}.png")
        write_output(lines / f"{number}.gt.txt", text.encode(), "a transcript")
    model = studied(Recogniser().with_examples(to_examples(*read_lines(lines))))
    replace_model(folder / "script.json", model)
    written = script.sentences(READ_LINES, rng)
    _save(script.write(written, rng), folder / "page.png")
    reading = read_page(model, folder / "page.png")
    with writing_overlay(folder / "page.html") as add:
        add(reading)
    truth, read = ("".join(text.split()) for text in ("".join(written), reading.text()))
    return LinesDemo(
        reading.text(), len(truth), Levenshtein.distance(truth, read), folder / "page.html"
    )


def _save(image: Image.Image, path: Path) -> None:
    with writing_output(path, "a picture of the demo"):
        image.save(path)
