"""Finding a saved page's lines and reading them, around what a person has set."""

from collections.abc import Sequence
from dataclasses import replace as changed
from functools import lru_cache
from statistics import median

import cv2
import numpy as np
from msgspec.structs import replace

from inkgraph import document
from inkgraph.document import Glyph, Line, Page, Word, outline_of
from inkgraph.document.corrections import (
    glyphs_at,
    is_settled,
    line_reread,
    spelling_out,
    with_glyph,
)
from inkgraph.document.data import Points, box_of
from inkgraph.errors import ImageError
from inkgraph.ink import page as ink
from inkgraph.ink.drawing import Drawing
from inkgraph.model.recogniser import Recogniser
from inkgraph.tasks.desk import states
from inkgraph.tasks.desk.scans import found_lines, inks_of, scan_of
from inkgraph.tasks.pages.read import Reading, ReadSymbol, read_page, read_rows
from inkgraph.tasks.pages.reading import has_names
from inkgraph.tasks.pages.saved import glyph_of, words_in


def fresh_layout(model: Recogniser, page: Page) -> Page | None:
    """The lines in its image, unless a file gave them. The first time, a model turns it upright."""
    scan, only = scan_of(page), None
    if any(line.placed_by == "file" for line in page.lines):
        return None
    if model.examples and not page.width:
        reading = read_page(model, scan)
        scan, only = reading.page, reading.found
    return replace(document.layout_of(scan, only), image=page.image, quarters=scan.quarters)


def laid_out(page: Page, layout: Page | None) -> Page:
    """The page with the lines of `layout`, which may run another way. Corrections move to them."""
    loose = [x for x in page.lines if layout and not is_settled(x) and x.placed_by != "person"]
    held = page.with_lines(
        Line(id=line.id, outline=line.outline)
        if line in loose
        else _reordered(layout or page, line)
        for line in page.lines
    )
    new = document.reread(held, layout) if layout else held
    lines = new.lines
    for old in loose if lines else []:
        for glyph in (glyph for glyph in old.glyphs if glyph.by_hand):
            if states.takes_labels(lines[at := line_at(new, glyph.outline)]):
                given = [other for other in lines[at].glyphs if not other.by_hand]
                lines[at] = with_glyph(new, lines[at], glyph, glyphs_at(given, glyph.outline))
        for glyph in old.forgotten:
            at = line_at(new, glyph.outline)
            lines[at] = replace(lines[at], forgotten=(*lines[at].forgotten, glyph))
        for spot in old.erased:
            at = line_at(new, spot)
            lines[at] = replace(lines[at], erased=(*lines[at].erased, spot))
    return replace(new.with_lines(lines), laid_out=True, put_away=page.put_away)


def line_at(page: Page, spot: Points) -> int:
    """The place of the line that has a glyph with this box, or else that the box is deepest in."""
    box, lines = box_of(spot), page.lines
    for at, line in enumerate(lines):
        if any(box_of(glyph.outline) == box for glyph in line.glyphs):
            return at
    return int(np.argmax([depth_in(line, spot) for line in lines]))


def depth_in(line: Line, spot: Points) -> float:
    """How far the middle of `spot` is inside a line's outline. It is negative outside."""
    outline = np.array(line.outline or line.baseline or [(0, 0)], np.float32)
    return cv2.pointPolygonTest(outline, np.reshape(box_of(spot), (2, 2)).mean(0).tolist(), True)


def rows_of(model: Recogniser, page: Page, lines: Sequence[Line]) -> list[list[ReadSymbol]]:
    """Each line as the model alone reads it. With no hand, all of the page has a say in each."""
    inks = inks_of(page)
    read = lines if model.hand else page.lines
    rows = _rows(model, scan_of(page), tuple(filter(None, (inks[line.id] for line in read))))
    return [rows.get(inks[line.id], []) for line in lines]


def read_lines(model: Recogniser, page: Page, lines: Sequence[Line]) -> list[Line]:
    """Open lines as the model reads them. An empty one gives boxes with no labels."""
    if not model.examples:
        return [line_reread(page, _unlabelled(line), [_boxed(page, line)]) for line in lines]
    reading = Reading(rows_of(model, page, lines), scan_of(page), model)
    read = []
    for line, row in zip(lines, reading.rows, strict=True):
        line = _boxes_read(model, page, line, row)
        read.append(spaced(model, line_reread(page, line, [line.reading(words_in(reading, row))])))
    return read


def drawing_of(page: Page, glyph: Glyph, row: Sequence[ReadSymbol]) -> Drawing:
    """The ink in a glyph's box, sized on the scale of the `row` that a model read on its line."""
    box = box_of(glyph.outline)
    drawing = changed(scan_of(page).drawing_at(box), name=states.name_on(page, glyph))
    if scales := [s.drawing.size / s.box.side for s in row if s.drawing.size]:
        return changed(drawing, size=round(ink.Box(*box).side * median(scales), 3))
    return drawing


def spaced(model: Recogniser, line: Line) -> Line:
    if has_names(model) and states.is_open(line):
        return spelling_out(line, (Word.of([glyph]) for glyph in line.glyphs))
    return line


def blank(glyph: Glyph) -> Glyph:
    """Its box alone."""
    return Glyph(outline=glyph.outline, label="", known=False, placed_by=glyph.placed_by)


@lru_cache(maxsize=2)
def _rows(
    model: Recogniser, scan: ink.Page, inks: tuple[ink.Line, ...]
) -> dict[ink.Line | None, list[ReadSymbol]]:
    return dict(zip(inks, read_rows(model, scan, inks), strict=True)) if inks else {}


def _reordered(page: Page, line: Line) -> Line:
    """A line that stays when its page runs another way: a typed one must be aligned again."""
    if states.is_typed(line):
        return replace(line, words=(), problem="")
    if line.by == "file":
        return line

    def along(part: Word | Glyph) -> float:
        return page.along(part.outline)

    words = (Word.of(sorted(word.glyphs, key=along)) for word in sorted(line.words, key=along))
    return replace(spelling_out(line, words), read_by="")


def _boxed(page: Page, line: Line) -> Line:
    """The line cut by its spacing alone."""
    scan = scan_of(page)
    if (at := found_lines(scan).get(line.outline)) is not None:
        boxes = [outline_of(symbol.box) for symbol in scan.rows[at]]
    else:
        boxes = [box for s in scan.symbols if depth_in(line, box := outline_of(s.box)) > 0]
    glyphs = [Glyph(outline=box, label="", known=False) for box in sorted(boxes, key=page.along)]
    return line.reading([Word.of(glyphs)] * bool(glyphs))


def _unlabelled(line: Line) -> Line:
    words = (Word.of([g if g.by == "person" else blank(g) for g in w.glyphs]) for w in line.words)
    return spelling_out(line, words)


def _boxes_read(model: Recogniser, page: Page, line: Line, row: Sequence[ReadSymbol]) -> Line:
    """The line with a label for each box that a person drew and did not name."""

    def read(glyph: Glyph) -> Glyph:
        if glyph.by == "person" or not glyph.by_hand:
            return glyph
        try:
            (decision,) = model.classify([drawing_of(page, glyph, row)])
        except ImageError:
            return blank(glyph)
        return replace(glyph_of(decision, glyph.outline), placed_by="person")

    return spelling_out(line, (Word.of(list(map(read, word.glyphs))) for word in line.words))
