"""Reading pages: which way up, which lines are writing, and what they say."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, islice
from typing import TYPE_CHECKING

import numpy as np

from inkgraph.errors import ImageError
from inkgraph.formats.folders import PathLike, suffix_of
from inkgraph.formats.images import naming
from inkgraph.graphemes import mirrored_order
from inkgraph.ink import page as pages
from inkgraph.ink.drawing import Drawing, Source, name_of, working_pixels
from inkgraph.ink.page import Box, Direction, Line, Page
from inkgraph.model.recogniser import Recogniser
from inkgraph.read.glyph import Glyph
from inkgraph.read.reader import reader_of
from inkgraph.tasks.models import Model, recogniser_of
from inkgraph.tasks.pages.reading import Reading, ReadSymbol, Record

if TYPE_CHECKING:
    from inkgraph.document import Page as Layout

__all__ = ["ReadSymbol", "Reading", "Record", "read_page", "read_pages", "read_rows"]

# How well a reading must go, from 0 to 1, for no other way up to be tried. A page of few lines is
# held to less, as it would have to be read again in full.
READS_WELL, FEW_READ_WELL = 0.8, 0.7
PROBE = 3  # lines, which show whether another way up is worth reading
CLEARLY = 1.5  # deviations of chance by which another way up must be better
SLIGHT = 6  # symbols: a line with more is never taken for dirt


def read_page(
    model: Model,
    page: Source | Page,
    direction: Direction | None = None,
    n_jobs: int | None = None,
    *,
    document: PathLike | None = None,
) -> Reading:
    """Read a page or a single line, cutting it into the symbols that explain its ink best.

    Parameters
    ----------
    page
        A path, a PIL image or an array. A PAGE or ALTO file is read within its own lines.
        For a TIFF or PDF of several pages, use `read_pages`.
    direction : {"ltr", "rtl", "ttb", "ttb-rtl"}, optional
        Rows from the left or the right; or columns, of which the first is at the left or right.
        By default it is that of the lines that the model was taught from, or else "ltr".
    document
        A file to save the reading in. What was corrected there stands, and is in the result.
    """
    recogniser = recogniser_of(model)
    if isinstance(page, Page):
        return _saved(_upright(recogniser, page, n_jobs), document)
    first, *others = islice(_unread_pages(recogniser, page, direction), 2)
    if others:
        raise ImageError(f"{name_of(page)}: it holds several pages; read them with read_pages")
    return _saved(_read(recogniser, *first, n_jobs), document)


def read_pages(
    model: Model,
    source: Source,
    direction: Direction | None = None,
    n_jobs: int | None = None,
    *,
    document: PathLike | None = None,
) -> Iterator[Reading]:
    """`read_page` for each page of a file, lazily."""
    recogniser = recogniser_of(model)
    for page, layout in _unread_pages(recogniser, source, direction):
        yield _saved(_read(recogniser, page, layout, n_jobs), document)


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


def _unread_pages(
    model: Recogniser, source: Source, direction: Direction | None
) -> Iterator[tuple[Page, "Layout | None"]]:
    if suffix_of(name := name_of(source)) != ".xml":
        for page in pages.read_pages(source, direction or direction_of(model)):
            yield page, None
        return
    from inkgraph.document import open_xml  # which a plain reading need not import

    for layout, pixels in open_xml(name):
        stated = direction_of(model) if layout.direction == "ltr" else layout.direction
        yield Page(pixels, direction or stated, layout.image, layout.number), layout


def _read(model: Recogniser, page: Page, layout: "Layout | None", n_jobs: int | None) -> Reading:
    if layout is None:
        return _upright(model, page, n_jobs)
    from inkgraph.document import ink_lines
    from inkgraph.tasks.pages.saved import filled_in

    lines = ink_lines(layout, page)
    rows = iter(read_rows(model, page, list(filter(None, lines)), n_jobs))
    return filled_in(layout, Reading([next(rows) if line else [] for line in lines], page, model))


def _saved(reading: Reading, document: PathLike | None) -> Reading:
    if document is None:
        return reading
    from inkgraph.tasks.pages.saved import saved_in

    return saved_in(document, reading)


def _upright(model: Recogniser, page: Page, n_jobs: int | None) -> Reading:
    """The page as it lies, unless it reads clearly better some other way up."""
    best = first = _as_it_lies(model, page, n_jobs)
    given, long = _sureness(first.rows), len(page.lines) > PROBE
    if not len(given) or given.mean() >= (READS_WELL if long else FEW_READ_WELL):
        return first
    if not _is_clearly_better(np.ones(len(given)), given):  # too few symbols to tell
        return first
    for turn in filter(None, page.likely_turns):
        turned = page.turned(turn)
        if long:
            lines = _upside_down(_sample(page.lines)) if turn == 2 else _sample(turned.lines)
            probe = _sureness(read_rows(model, page, lines, n_jobs))
            if probe.sum() <= len(probe) * _sureness(best.rows).mean():
                continue
        other = _as_it_lies(model, turned, n_jobs)
        sureness = _sureness(other.rows)
        if _is_clearly_better(sureness, given) and sureness.mean() > _sureness(best.rows).mean():
            best = other
    return best


def _sureness(rows: Sequence[Sequence[ReadSymbol]]) -> np.ndarray:
    return np.array([symbol.confidence * symbol.known for row in rows for symbol in row])


def _is_clearly_better(other: np.ndarray, given: np.ndarray) -> bool:
    """Each starts with one symbol right and one wrong, so that a few prove little."""
    counts = np.array([len(other), len(given)]) + 2
    sums = np.array([other.sum(), given.sum()]) + 1
    share = sums.sum() / counts.sum()
    chance = np.sqrt(share * (1 - share) * (1 / counts).sum())
    return sums[0] > sums[1] and sums[0] / counts[0] - sums[1] / counts[1] > CLEARLY * chance


def _sample(lines: Sequence[Line]) -> list[Line]:
    middle = max(len(lines) - PROBE, 0) // 2
    return list(lines[middle : middle + PROBE])


def _upside_down(lines: Sequence[Line]) -> list[Line]:
    """Good for labels, though not for boxes."""
    return [replace(line, ink=line.ink[::-1, ::-1].copy()) for line in lines]


def _as_it_lies(model: Recogniser, page: Page, n_jobs: int | None) -> Reading:
    rows = read_rows(model, page, page.lines, n_jobs)
    kept = [i for i, row in enumerate(rows) if row]
    kept = [i for i in kept if not _is_dirt(page, i, rows[i])] or kept
    return Reading([rows[i] for i in kept], page, model, [page.lines[i] for i in kept])


def _is_dirt(page: Page, line: int, row: Sequence[ReadSymbol]) -> bool:
    """Whether a short line neither looks like the page's writing nor reads as any."""
    if len(row) > SLIGHT or not (oddity := page.oddities[line]):
        return False
    known = sum(symbol.known for symbol in row)
    return known < SLIGHT / 2 if oddity == "blurred" else known <= len(row) / 2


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
