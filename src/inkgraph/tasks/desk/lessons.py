"""From a page's typed lines and labels to examples, and from changed examples back to labels."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np
from msgspec.structs import replace

from inkgraph.concept.concept import Example
from inkgraph.document import Glyph, Line, Page, Word
from inkgraph.document.corrections import glyphs_at, with_glyph
from inkgraph.graphemes import SPACE, graphemes, mirrored_order, words_of
from inkgraph.ink import page as ink
from inkgraph.ink.page.view import corners_of
from inkgraph.ink.taught_line import TaughtLine
from inkgraph.match.scan.strip import MARGIN
from inkgraph.model.recogniser import Recogniser, to_examples
from inkgraph.read.cutouts import FAINT
from inkgraph.read.transcripts import Placed
from inkgraph.tasks.desk import states
from inkgraph.tasks.desk.reading import blank, drawing_of, rows_of
from inkgraph.tasks.desk.scans import inks_of
from inkgraph.tasks.teach.labels import label_named
from inkgraph.tasks.teach.layouts import Outlined, glyph_examples


@lru_cache(maxsize=2)
def examples_by_page(model: Recogniser) -> dict[str, dict[str, Example]]:
    """By the id of the page that each may be from, and then by name."""
    found: dict[str, dict[str, Example]] = {}
    for example in model.taught.examples:
        found.setdefault(states.page_named_in(example.name), {})[example.name] = example
    return found


def transcript_of(page: Page, line: Line, found: ink.Line) -> TaughtLine:
    text = SPACE.join(words_of(line.text))
    return TaughtLine(states.name_on(page, line), np.invert(found.ink), text, page.direction)


def aligned(line: Line, transcript: TaughtLine, found: ink.Line, placed: Placed) -> Line:
    """A typed line with a glyph for each character, or else with the reason why it has none."""
    if placed.problem:
        return replace(line, words=(), problem=placed.problem)
    inked, count = transcript.ink > FAINT, len(transcript.symbols)
    ends = (placed.ends - MARGIN) * placed.step
    starts, stops = (np.interp(range(count), placed.numbers, each) for each in ends)
    fits = dict(zip(placed.numbers.tolist(), placed.fits.round(3).tolist(), strict=True))

    def glyph(number: int) -> Glyph:
        start, stop = np.clip([starts[number], stops[number]], 0, inked.shape[1])
        rows = np.flatnonzero(inked[:, round(start) : round(stop)].any(axis=1))
        top, bottom = (rows[0], rows[-1] + 1) if len(rows) else (0, len(inked))
        corners = corners_of((start, top, stop, bottom))
        corners = found.to_page(corners[:, ::-1] if transcript.is_column else corners)
        return Glyph(
            outline=tuple(map(tuple, np.rint(corners).clip(0).astype(int).tolist())),
            label=transcript.symbols[number],
            known=number in fits and bool(len(rows)),
            fit=fits.get(number, 0.0),
        )

    said = graphemes(transcript.text)
    order = np.argsort(mirrored_order(said)) if transcript.direction == "rtl" else range(count)
    words: list[list[Glyph]] = [[]]
    for symbol, number in zip(said, map(int, order), strict=True):
        words.append([]) if symbol == SPACE else words[-1].append(glyph(number))
    return replace(line, words=tuple(map(Word.of, words)), problem="")


def examples_of(model: Recogniser, page: Page, line: Line) -> list[Example]:
    """What a line has yet to teach. A typed one teaches all of itself again."""
    if not states.is_typed(line):
        glyphs = [glyph for glyph in states.labelled(line) if not glyph.taught]
        row = rows_of(model, page, [line])[0] if model.examples else []
        pairs = [(drawing_of(page, glyph, row), glyph.label) for glyph in glyphs]
    elif (found := inks_of(page)[line.id]) and line.text and line.glyphs:
        transcript = transcript_of(page, line, found)
        glyphs = [glyph for glyph in line.glyphs if glyph.label]
        named = [replace(g, id=states.name_on(page, g).rpartition("#")[2]) for g in glyphs]
        along = [found.from_page(glyph.outline)[:, int(transcript.is_column)] for glyph in named]
        spans = np.array([(each.min(), each.max()) for each in along])
        pairs = list(glyph_examples([Outlined(transcript, named, spans)]))
    else:
        return []
    labels = [label_named(model, label) for _, label in pairs]
    return to_examples([drawing for drawing, _ in pairs], labels)


def is_as_aligned(page: Page, line: Line, examples: Mapping[str, Example]) -> bool:
    """Whether nobody has touched a typed line's glyphs or examples, so it may be aligned again."""
    taught = ((glyph, examples.get(states.name_on(page, glyph))) for glyph in line.glyphs)
    return not (line.erased and line.words) and not any(
        glyph.by_hand or (glyph.known and (not example or str(example.label) != glyph.label))
        for glyph, example in taught
    )


def following(model: Recogniser, page: Page, line: Line) -> Line:
    """The line with each label as its example now has it. One with none waits in `forgotten`."""
    examples = examples_by_page(model).get(states.page_id(page.image, page.number), {})
    if not states.takes_labels(line):
        return _renamed(set(map(str, model.labels)), page, line, examples)
    for glyph in states.labelled(line):
        example = examples.get(states.name_on(page, glyph))
        if glyph.taught and not example:
            line = with_glyph(page, line, blank(glyph), [glyph])
            line = replace(line, forgotten=(*line.forgotten, glyph), done=False, read_by="")
        elif glyph.taught and example and str(example.label) != glyph.label:
            line = with_glyph(page, line, replace(glyph, label=str(example.label)), [glyph])
    for glyph in line.forgotten:
        if example := examples.get(states.name_on(page, glyph)):
            back = replace(glyph, label=str(example.label), taught=True)
            line = with_glyph(page, line, back, glyphs_at(line.glyphs, glyph.outline))
            line = replace(line, forgotten=_without(line.forgotten, glyph), read_by="")
    return line


def _renamed(labels: set[str], page: Page, line: Line, examples: Mapping[str, Example]) -> Line:
    """Typed text follows a whole class, but not one example, which may only have been ill cut.

    What has followed once goes on following, so that undoing a merge undoes it here too.
    """
    for glyph in line.glyphs:
        example = examples.get(states.name_on(page, glyph))
        moved = glyph.taught and example and str(example.label) != glyph.label
        if example and moved and (glyph.by == "person" or glyph.label not in labels):
            new = replace(glyph, label=str(example.label), by="person")
            line = with_glyph(page, line, new, [glyph])
    return line


def _without(glyphs: Sequence[Glyph], gone: Glyph) -> tuple[Glyph, ...]:
    return tuple(glyph for glyph in glyphs if glyph is not gone)
