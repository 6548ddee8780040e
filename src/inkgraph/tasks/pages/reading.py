"""What a page says: every symbol's label and box, in reading order."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import TYPE_CHECKING, Any, NamedTuple

from inkgraph.explain.decision import Decision
from inkgraph.explain.explanation import Explanation
from inkgraph.ink.drawing import Drawing
from inkgraph.ink.page import Box, Line, Page
from inkgraph.model.recogniser import Recogniser
from inkgraph.read.glyph import Choice
from inkgraph.read.reader import reader_of
from inkgraph.read.why import WhyRead, why_read

if TYPE_CHECKING:
    from inkgraph import document


@dataclass(frozen=True)
class ReadSymbol(Decision):
    """A decision, with its box on the page, its own ink, and its word in the row, from 1.

    `corrected` is true if a person set its label. A line that was typed is one such symbol.
    """

    box: Box
    drawing: Drawing = field(repr=False)
    word: int = 1
    choice: Choice | None = field(default=None, repr=False, compare=False)
    corrected: bool = False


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


def has_names(model: Recogniser) -> bool:
    """Whether its labels are words, so that text has a space between all symbols."""
    return model.hand is None and any(len(str(label)) != 1 for label in model.labels)


@dataclass(frozen=True, eq=False)
class Reading:
    """What one page says. `print` it for its text.

    Attributes
    ----------
    rows
        A list of symbols for each row, or each column, in reading order.
    page
        Its `name`, its `number` in the file and the `pixels` that boxes refer to.
    layout
        Its regions, lines and ids, a line for each row, if it came from XML or a document.
    """

    rows: list[list[ReadSymbol]]
    page: Page = field(repr=False)
    model: Recogniser = field(repr=False)
    found: Sequence[Line] = field(default=(), repr=False)  # for each row, if there is no layout
    layout: "document.Page | None" = field(default=None, repr=False)

    @property
    def symbols(self) -> list[ReadSymbol]:
        return [symbol for row in self.rows for symbol in row]

    @property
    def unread(self) -> list[Box]:
        """Boxes of the ink that no symbol took."""
        return self.page.unread([symbol.box for symbol in self.symbols])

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
        if has_names(self.model):
            return [[symbol] for symbol in row]
        return [list(row)] if row else []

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
