"""Looking over a document symbol by symbol: reasons, odd ones, look-alikes and what to ask."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from inkgraph.document import Glyph, Line, Page, outline_of
from inkgraph.document.corrections import glyphs_at
from inkgraph.document.data import box_of
from inkgraph.errors import InkgraphError
from inkgraph.explain.decision import Decision
from inkgraph.ink import page as ink
from inkgraph.model.recogniser import Recogniser
from inkgraph.tasks.ask import ask
from inkgraph.tasks.desk import reading, states
from inkgraph.tasks.desk.ask import ask_lines, doubt_of
from inkgraph.tasks.desk.desk import Desk
from inkgraph.tasks.desk.edits import Box
from inkgraph.tasks.desk.scans import KEPT, scan_of
from inkgraph.tasks.pages.group import group_drawings
from inkgraph.tasks.pages.overlay import DOUBTFUL
from inkgraph.tasks.pages.read import Reading

SHORTLIST = 30  # lines, among whose symbols the most useful is sought

State = Literal["checked", "sure", "unsure"]  # the first by a person


class Occurrence(NamedTuple):
    page: str
    line: str
    box: Box
    state: State
    oddity: float


def state_of(line: Line, glyph: Glyph) -> State:
    if glyph.by == "person" or (line.done and glyph.label):
        return "checked"
    return "sure" if doubt_of(glyph) <= 1 - DOUBTFUL else "unsure"


def occurrences(desk: Desk, label: str) -> list[Occurrence]:
    """Each symbol of the document that has this label, the oddest first."""
    found = [
        Occurrence(each.id, line.id, box_of(glyph.outline), state_of(line, glyph), _oddity(glyph))
        for each in desk.folder.shown()
        if label in each.labels
        for line in desk.folder.page(each.id).lines
        for glyph in line.glyphs
        if glyph.label == label
    ]
    return sorted(found, key=lambda occurrence: -occurrence.oddity)


def why(model: Recogniser, page: Page, box: Box) -> tuple[Decision, list[str]]:
    """What the model alone reads at a box, and its reasons."""
    if not (model.examples and page.lines):
        raise InkgraphError("nothing is read there yet")
    (row,) = reading.rows_of(model, page, [page.lines[reading.line_at(page, outline_of(box))]])
    glyphs = [Glyph(outline=outline_of(symbol.box), label="") for symbol in row]
    if len(there := glyphs_at(glyphs, outline_of(box))) == 1:
        symbol = row[glyphs.index(there[0])]
        return symbol, Reading([row], scan_of(page), model).explain(symbol).sentences
    alone = model.explain(reading.drawing_of(page, Glyph(outline=outline_of(box), label=""), row))
    return alone, alone.sentences


def useful_lines(page: Page, count: int = 1) -> list[Line]:
    """The lines that the model would gain most from having typed."""
    lines = [line for line in page.lines if states.is_open(line)]
    return [lines[i] for i in ask_lines([line.glyphs for line in lines], count)]


def useful_symbol(model: Recogniser, page: Page) -> ink.Box | None:
    """The box of the symbol that the model would gain most from having named."""
    lines = useful_lines(page, SHORTLIST)
    named = [glyph for line in lines for glyph in states.labelled(line)]
    symbols: Sequence[ink.Symbol | reading.ReadSymbol] = scan_of(page).symbols
    if model.examples:
        read = [symbol for row in reading.rows_of(model, page, lines) for symbol in row]
        symbols = [symbol for symbol in read if doubt_of(symbol) > 1 - DOUBTFUL] or read
    symbols = [symbol for symbol in symbols if not glyphs_at(named, outline_of(symbol.box))]
    best = ask(model, [symbol.drawing for symbol in symbols], 1) if symbols else []
    return symbols[best[0]].box if len(best) else None


def unnamed_groups(page: Page) -> list[list[ink.Box]]:
    """The page's symbols in groups of one shape, less each group that has a named member."""
    named = {box_of(glyph.outline) for line in page.lines for glyph in states.labelled(line)}
    return [group for group in _groups(scan_of(page)) if named.isdisjoint(group)]


@lru_cache(maxsize=KEPT)
def _groups(scan: ink.Page) -> list[list[ink.Box]]:
    symbols = scan.symbols
    groups = group_drawings([symbol.drawing for symbol in symbols])
    return [[symbols[i].box for i in group] for group in groups]


def _oddity(glyph: Glyph) -> float:
    return doubt_of(glyph) if glyph.fit is None else 1 - glyph.fit
