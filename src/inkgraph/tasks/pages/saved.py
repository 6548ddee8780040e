"""A reading as a page of a document, and again as a reading once its corrections are in."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from msgspec import structs

from inkgraph import document
from inkgraph.document.data import Points, box_of
from inkgraph.errors import InkgraphError
from inkgraph.explain.decision import Decision
from inkgraph.formats.folders import PathLike
from inkgraph.ink.drawing import Drawing, working_pixels
from inkgraph.ink.page import Box
from inkgraph.tasks.pages.reading import Reading, ReadSymbol


def as_page(reading: Reading) -> document.Page:
    """The reading as plain data, down to its glyphs."""
    if reading.layout:
        return reading.layout
    return _with_text(document.layout_of(reading.page, reading.found), reading)


def filled_in(layout: document.Page, reading: Reading) -> Reading:
    """A reading that has a row for each line of `layout`, whose finished lines keep their text."""
    layout = structs.replace(layout, direction=reading.page.direction)
    return as_corrected(reading, document.reread(layout, _with_text(layout, reading)))


def saved_in(path: PathLike, reading: Reading) -> Reading:
    """Save a reading in the document at `path`, and return it with the corrections there."""
    if not reading.page.name:
        raise InkgraphError("a document holds pages of files: save the image, and give its path")
    return as_corrected(reading, document.Document(path).save_reading(as_page(reading)))


def glyph_of(decision: Decision, outline: Points) -> document.Glyph:
    label, confidence = str(decision.label), round(decision.confidence, 4)
    return document.Glyph(label=label, outline=outline, confidence=confidence, known=decision.known)


def words_in(reading: Reading, row: Sequence[ReadSymbol]) -> list[document.Word]:
    return [
        document.Word.of([glyph_of(symbol, document.outline_of(symbol.box)) for symbol in word])
        for word in reading.words(row)
    ]


def spelt_by_glyphs(line: document.Line) -> bool:
    return "".join("".join(glyph.label for glyph in line.glyphs).split()) == "".join(
        line.text.split()
    )


def _with_text(layout: document.Page, reading: Reading) -> document.Page:
    pairs = zip(layout.lines, reading.rows, strict=True)
    lines = (line.reading(words_in(reading, row)) for line, row in pairs)
    return document.with_ids(layout.with_lines(lines))


def as_corrected(reading: Reading, page: document.Page) -> Reading:
    """The reading with the lines and glyphs of `page` in place of its own."""
    read = {(symbol.box, str(symbol.label)): symbol for symbol in reading.symbols}
    labels = {str(label): label for label in reading.model.labels}

    def symbol(outline: Points, text: str, word: int, by_hand: bool) -> ReadSymbol:
        box = Box(*box_of(outline))
        if (own := read.get((box, text))) and not by_hand:
            return replace(own, word=word)
        drawing = Drawing(reading.page.name, _crop(reading.page.pixels, box))
        label = labels.get(text, text)
        return ReadSymbol(label, 0.0, 1.0, True, (), box, drawing, word, corrected=True)

    def row(line: document.Line) -> list[ReadSymbol]:
        if not spelt_by_glyphs(line):
            return [symbol(line.outline or line.baseline, line.text, 1, True)] * bool(line.text)
        return [
            symbol(glyph.outline, glyph.label, number, line.done or glyph.by == "person")
            for number, word in enumerate(line.words, 1)
            for glyph in word.glyphs
        ]

    return replace(reading, rows=list(map(row, page.lines)), found=(), layout=page)


def _crop(pixels: np.ndarray, box: Box) -> np.ndarray:
    left, top = np.clip(box[:2], 0, np.array(pixels.shape[::-1]) - 1)
    return working_pixels(pixels[top : max(box.bottom, top + 1), left : max(box.right, left + 1)])
