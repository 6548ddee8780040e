"""What PAGE and ALTO files can teach: transcribed lines, some with an outline for each glyph."""

import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from inkgraph import document
from inkgraph.errors import InkgraphError
from inkgraph.formats.folders import PAGE_SUFFIXES, symbol_files
from inkgraph.formats.layouts import layout_files
from inkgraph.graphemes import SPACE, graphemes, mirrored_order, runs_leftwards, words_of
from inkgraph.ink.band import band_of
from inkgraph.ink.drawing import Drawing, working_pixels
from inkgraph.ink.page import Line, Page
from inkgraph.ink.taught_line import Direction, Place, TaughtLine
from inkgraph.match.scan import strip
from inkgraph.read.cutouts import Spans
from inkgraph.read.transcripts import check_line_count
from inkgraph.tasks.teach.lines import transcript_of

COVERED = 0.8  # of a line's ink. Glyphs that take in less only point at their letters


class Outlined(NamedTuple):
    """A line, with its glyphs and their two ends along it if they can be taught as they are."""

    line: TaughtLine
    glyphs: Sequence[document.Glyph] = ()
    spans: np.ndarray = np.zeros((0, 2))


def outlined_lines(source: Path, direction: Direction | None) -> list[Outlined]:
    """The lines that have text, in a file or a folder. Among several, a bad file is left out."""
    found: list[Outlined] = []
    taken = set()  # Transkribus exports a page as both PAGE and ALTO
    for file in (files := layout_files(source)):
        try:
            for page, pixels in document.open_xml(file):
                if not page.text.strip():
                    raise InkgraphError(f"{file}: none of its lines has text")
                if (key := (Path(page.image).resolve(), page.number)) not in taken:
                    taken.add(key)
                    found += _lines_of(file, page, pixels, direction)
        except InkgraphError as error:
            if len(files) == 1:
                raise
            warnings.warn(f"{error}. It is left out", stacklevel=2)
        check_line_count(len(found))
    if files and source.is_dir():
        for image in symbol_files([source], PAGE_SUFFIXES, quiet=True):
            if (image.resolve(), 1) not in taken and not transcript_of(image):
                warnings.warn(f"{image} is left out: no file gives its text", stacklevel=2)
    return found


def glyph_examples(outlined: Sequence[Outlined]) -> Iterator[tuple[Drawing, str]]:
    """The drawing and label of each glyph, less those that a model marked as unknown."""
    bands = [band_of(each.line.ink) for each in outlined]
    usual = float(np.median([band.spread for band in bands]))
    for (line, glyphs, spans), band in zip(outlined, bands, strict=True):
        ink = Spans(line.ink, step := strip.step_of(band, usual), line.is_column)
        inks, boxes = ink.cut_out(*(spans.T / step + strip.MARGIN))
        sizes = ink.sizes(boxes)
        numbers = _numbers(line, glyphs)
        for i, glyph in enumerate(glyphs):
            if glyph.known and sizes[i]:
                place = Place(line, numbers[i], *spans[i].round(2).tolist()) if numbers else None
                name, size = f"{line.name.rpartition('#')[0]}#{glyph.id}", sizes[i]
                pixels = working_pixels(np.invert(inks.image(i)))
                yield Drawing(name, pixels, size=size, place=place), _label(glyph)


def _lines_of(
    file: Path, page: document.Page, pixels: np.ndarray, direction: Direction | None
) -> Iterator[Outlined]:
    unstated = page.direction == "ltr"
    direction = direction or ("rtl" if unstated and runs_leftwards(page.text) else page.direction)
    inks = document.ink_lines(page, Page(pixels, direction, page.image, page.number))
    for line, found in zip(page.lines, inks, strict=True):
        name, text = f"{file}#{line.id}", SPACE.join(words_of(line.text))
        if text and found:
            taught = TaughtLine(name, np.invert(found.ink), text, direction)
            yield _with_glyphs(taught, line.glyphs, found)
        elif text:
            warnings.warn(f"{name} is left out: there is no writing in its outline", stacklevel=2)


def _with_glyphs(line: TaughtLine, glyphs: Sequence[document.Glyph], found: Line) -> Outlined:
    """Glyphs count if they spell the text, which may have been mended since, and hold its ink."""
    glyphs = [glyph for glyph in glyphs if _label(glyph)]
    labels = list(map(_label, glyphs))
    named = any(len(graphemes(label)) > 1 for label in labels)
    spelt = "".join(labels).replace(SPACE, "") == line.text.replace(SPACE, "")
    if not (spelt and (named or _numbers(line, glyphs)) and all(g.outline for g in glyphs)):
        return Outlined(line)
    along = [found.from_page(glyph.outline)[:, int(line.is_column)] for glyph in glyphs]
    weights = line.ink.sum(axis=0)
    spans = np.array([(each.min(), each.max()) for each in along]).clip(0, len(weights))
    xs = np.arange(len(weights)) + 0.5
    covered = ((xs > spans[:, :1]) & (xs < spans[:, 1:])).any(axis=0)
    holds_ink = weights @ covered > COVERED * weights.sum()
    return Outlined(line, glyphs, spans) if holds_ink else Outlined(line)


def _numbers(line: TaughtLine, glyphs: Sequence[document.Glyph]) -> list[int]:
    """Where each glyph is among `line.symbols`. Empty unless each is one character."""
    said = graphemes(line.text)
    if list(map(_label, glyphs)) != [symbol for symbol in said if symbol != SPACE]:
        return []
    places = np.argsort(mirrored_order(said)) if line.direction == "rtl" else range(len(said))
    return [int(place) for place, symbol in zip(places, said, strict=True) if symbol != SPACE]


def _label(glyph: document.Glyph) -> str:
    return SPACE.join(words_of(glyph.label))
