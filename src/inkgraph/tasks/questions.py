"""What to label next in some files, as rows and pictures to show a person."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from inkgraph.ink.page import Box, Direction
from inkgraph.model.recogniser import Recogniser
from inkgraph.tasks.ask import MOST_COMPARED, ask
from inkgraph.tasks.desk.ask import ask_lines
from inkgraph.tasks.pages.read import Reading, ReadSymbol, read_pages
from inkgraph.tasks.unlabelled import Track, find_symbols, leaving_out, unlabelled_files

COLUMNS = ("rank", "file", "page", *Box._fields, "guess")


class Question(NamedTuple):
    """A file that is one symbol has no page or box. With no model there is no guess."""

    rank: int
    file: str
    guess: Any
    picture: np.ndarray
    page: int | None = None
    box: Box | None = None

    def row(self) -> tuple[Any, ...]:
        """The cells under COLUMNS."""
        return self.rank, self.file, self.page, *(self.box or [None] * 4), self.guess


def symbol_questions(
    model: Recogniser,
    paths: Sequence[Path],
    count: int,
    direction: Direction | None = None,
    track: Track = iter,
    n_jobs: int | None = None,
) -> list[Question]:
    found = find_symbols(paths, model, max(count, MOST_COMPARED), direction, track, n_jobs)
    best = [found[i] for i in ask(model, [symbol.drawing for symbol in found], count, n_jobs)]
    drawings, guesses = [symbol.drawing for symbol in best], [None] * len(best)
    if model.examples:
        guesses = [d.label if d.known else None for d in model.classify(drawings, n_jobs)]
    return [
        Question(rank, drawing.name, guess, drawing.picture(), page, box)
        for rank, ((drawing, page, box, _), guess) in enumerate(zip(best, guesses, strict=True), 1)
    ]


def line_questions(
    model: Recogniser,
    paths: Sequence[Path],
    count: int,
    direction: Direction | None = None,
    track: Track = iter,
    n_jobs: int | None = None,
) -> list[Question]:
    """The lines that are most worth transcribing, each with its reading as the guess."""
    best: list[tuple[list[ReadSymbol], Question]] = []
    for file in track(unlabelled_files(paths)):
        with leaving_out():
            for reading in read_pages(model, file, direction, n_jobs):
                best += [_line(reading, row) for row in ask_lines(reading.rows, count)]
                best = [best[i] for i in ask_lines([row for row, _ in best], count)]
    return [question._replace(rank=rank) for rank, (_, question) in enumerate(best, 1)]


def _line(reading: Reading, number: int) -> tuple[list[ReadSymbol], Question]:
    page, row = reading.page, reading.rows[number]
    boxes = np.array([symbol.box for symbol in row])
    box = Box(*boxes[:, :2].min(axis=0).tolist(), *boxes[:, 2:].max(axis=0).tolist())
    if len(reading.rows) == 1:
        picture = page.pixels
    elif reading.found:  # level, and free of its neighbours
        picture = ~reading.found[number].ink
    else:
        picture = page.pixels[box.top : box.bottom, box.left : box.right].copy()
    return row, Question(0, page.name, reading.lines()[number], picture, page.number, box)


def write_pictures(questions: Sequence[Question], folder: Path) -> None:
    """Each is named by its rank."""
    folder.mkdir(parents=True, exist_ok=True)
    for question in questions:
        Image.fromarray(question.picture).save(folder / f"{question.rank}.png")
