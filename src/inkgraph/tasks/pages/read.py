"""Reading a page: every symbol's label and box, in reading order."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, groupby, islice
from typing import Any, NamedTuple

import numpy as np

from inkgraph.errors import ImageError
from inkgraph.explain.decision import Decision
from inkgraph.explain.explanation import Explanation
from inkgraph.formats.images import naming
from inkgraph.graphemes import mirrored_order
from inkgraph.ink import page as pages
from inkgraph.ink.drawing import Drawing, Source, working_pixels
from inkgraph.ink.page import Box, Direction, Line, Page
from inkgraph.model.recogniser import Recogniser
from inkgraph.read.glyph import Choice, Glyph
from inkgraph.read.reader import reader_of
from inkgraph.read.why import WhyRead, why_read
from inkgraph.tasks.models import Model, recogniser_of

READS_WELL = 0.7  # the share of known symbols from which no other way up is tried
CLEARLY = 1.5  # deviations of chance by which another way up must know more symbols


@dataclass(frozen=True)
class ReadSymbol(Decision):
    """A decision, with its box on the page, its own ink, and its word in the row, from 1."""

    box: Box
    drawing: Drawing = field(repr=False)
    word: int = 1
    choice: Choice | None = field(default=None, repr=False, compare=False)


class Record(NamedTuple):
    """One symbol as a line of CSV or JSONL. Pages, rows, columns and words count from 1."""

    file: str
    page: int
    row: int
    column: int
    label: Any
    confidence: float
    known: bool
    left: int
    top: int
    right: int
    bottom: int
    word: int


@dataclass(frozen=True, eq=False)
class Reading:
    """What one page says. `print` it for its text.

    Attributes
    ----------
    rows
        A list of symbols for each row, or each column, in reading order.
    page
        Its `name`, its `number` in the file and the `pixels` that boxes refer to.
    """

    rows: list[list[ReadSymbol]]
    page: Page = field(repr=False)
    model: Recogniser = field(repr=False)

    @property
    def symbols(self) -> list[ReadSymbol]:
        return [symbol for row in self.rows for symbol in row]

    def lines(self, unknown: str | None = None) -> list[str]:
        """The text of each row. `unknown` stands for the symbols that are not known."""
        return [
            " ".join(
                "".join(str(s.label) if s.known or unknown is None else unknown for s in word)
                for word in self.words(row)
            )
            for row in self.rows
        ]

    def words(self, row: Sequence[ReadSymbol]) -> list[list[ReadSymbol]]:
        """A row as its text is spaced: by word gaps if the model was taught from running text, and
        otherwise between all symbols if any label is longer than a character."""
        if reader_of(self.model).spaces_words:
            return [list(word) for _, word in groupby(row, lambda symbol: symbol.word)]
        if self.model.hand is None and any(len(str(label)) != 1 for label in self.model.labels):
            return [[symbol] for symbol in row]
        return [list(row)]

    def text(self, unknown: str | None = None) -> str:
        return "\n".join(self.lines(unknown))

    def __str__(self) -> str:
        return self.text()

    def records(self) -> list[Record]:
        name, number = self.page.name, self.page.number
        return [
            Record(name, number, y, x, s.label, round(s.confidence, 4), s.known, *s.box, s.word)
            for y, row in enumerate(self.rows, 1)
            for x, s in enumerate(row, 1)
        ]

    def explain(self, symbol: ReadSymbol) -> WhyRead | Explanation:
        """Why one of `symbols` was read so. `model.explain(symbol.drawing)` shows its shape."""
        if symbol.choice is None:  # its shape alone decided
            return self.model.explain(symbol.drawing)
        return why_read(self.model, symbol, symbol.choice)


def read_page(
    model: Model, page: Source | Page, direction: Direction | None = None, n_jobs: int | None = None
) -> Reading:
    """Read a page or a single line, cutting it into the symbols that explain its ink best.

    Parameters
    ----------
    page
        A path, a PIL image or an array. For a TIFF or PDF of several pages, use `read_pages`.
    direction : {"ltr", "rtl", "ttb", "ttb-rtl"}, optional
        Rows from the left or the right; or columns, of which the first is at the left or right.
        By default it is that of the lines that the model was taught from, or else "ltr".
    """
    recogniser = recogniser_of(model)
    if not isinstance(page, Page):
        page, *others = islice(pages.read_pages(page, direction or direction_of(recogniser)), 2)
        if others:
            raise ImageError(f"{page.name}: it holds several pages; read them with read_pages")
    best = first = _as_it_lies(recogniser, page, n_jobs)
    if (known := _known(first)) < READS_WELL * len(first.symbols):
        for turn in filter(None, page.likely_turns):
            other = _as_it_lies(recogniser, page.turned(turn), n_jobs)
            chance = CLEARLY * np.sqrt(len(other.symbols) + len(first.symbols))
            if _lead(other) > max(_lead(best), _lead(first) + chance) and _known(other) > known:
                best = other
    return best


def read_pages(
    model: Model, source: Source, direction: Direction | None = None, n_jobs: int | None = None
) -> Iterator[Reading]:
    """`read_page` for each page of a file, lazily."""
    for page in pages.read_pages(source, direction or direction_of(recogniser_of(model))):
        yield read_page(model, page, n_jobs=n_jobs)


def read_rows(
    model: Recogniser, page: Page, lines: Sequence[Line], n_jobs: int | None = None
) -> list[list[ReadSymbol]]:
    """The symbols of some lines of a page, each in reading order."""
    reader = reader_of(model)
    with naming(page.name):
        found = reader.read(lines, page.direction.startswith("ttb"), n_jobs)
    rows = [_symbols(page, line, glyphs) for line, glyphs in zip(lines, found, strict=True)]
    if reader.cutter is model:
        return rows
    decided = iter(model.classify([symbol.drawing for row in rows for symbol in row], n_jobs))
    return [[replace(s, **vars(next(decided)), choice=None) for s in row] for row in rows]


def direction_of(model: Recogniser) -> Direction:
    return reader_of(model).direction


def _as_it_lies(model: Recogniser, page: Page, n_jobs: int | None) -> Reading:
    return Reading([row for row in read_rows(model, page, page.lines, n_jobs) if row], page, model)


def _known(reading: Reading) -> int:
    return sum(symbol.known for symbol in reading.symbols)


def _lead(reading: Reading) -> int:
    """By how many the known symbols outnumber the others."""
    return 2 * _known(reading) - len(reading.symbols)


def _symbols(page: Page, line: Line, glyphs: list[Glyph]) -> list[ReadSymbol]:
    if not glyphs:
        return []
    corners = np.array([glyph.box for glyph in glyphs])[:, [[0, 1], [2, 1], [2, 3], [0, 3]]]
    corners = line.to_page(corners[..., ::-1] if page.direction.startswith("ttb") else corners)
    corners = np.rint(corners).astype(int).clip(0, page.pixels.shape[::-1])
    boxes = np.hstack([corners.min(axis=1), corners.max(axis=1)]).tolist()
    words, order = list(accumulate(int(glyph.starts_word) for glyph in glyphs)), range(len(glyphs))
    if page.direction == "rtl":
        words = [words[-1] - word for word in words]
        order = mirrored_order([glyph.decision.label for glyph in glyphs])  # type: ignore[assignment]
    return [
        ReadSymbol(
            **vars(glyphs[i].decision),
            box=Box(*boxes[i]),
            drawing=Drawing(
                page.name, working_pixels(np.invert(glyphs[i].ink)), size=glyphs[i].size
            ),
            word=words[i] + 1,
            choice=glyphs[i].choice,
        )
        for i in order
    ]
