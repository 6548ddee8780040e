"""Teaching from a sheet: a page of symbols, with a transcript or a label for each row."""

import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import repeat
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from inkgraph.errors import InkgraphError
from inkgraph.graphemes import SPACE, graphemes, words_of
from inkgraph.ink.drawing import Drawing, Source
from inkgraph.ink.page import Direction, Page, Symbol, read_pages
from inkgraph.ink.taught_line import TaughtLine
from inkgraph.read.align import Track
from inkgraph.read.transcripts import Taught, teach_lines

LEVELLING_LABELS = 3  # a row with fewer kinds of symbol cannot show which of them sit high or low
# How far a width can be from the usual, for a symbol that neither spacing nor its like vouches for.
ODD_WIDTH, SAME_WIDTH = 1.4, 1.1
MOST_PROBLEMS, MOST_COUNTS = 5, 50  # that a message lists


class SheetError(InkgraphError):
    """A sheet and its labels disagree. `picture` shows the symbols that were found, numbered."""

    picture: Image.Image


def read_sheet(
    sheet: Source,
    transcript: str | Sequence[Sequence[Any]] | None = None,
    *,
    rows: Sequence[Any] | None = None,
    direction: Direction = "ltr",
    track: Track = iter,
) -> tuple[list[Drawing], list[Any]]:
    """A sheet's symbols and their labels, as `fit` takes them. Give `transcript` or `rows`.

    Where a row's symbols touch or fall apart, it is aligned with its labels. One that does not
    fit them is left out, with a warning.

    Parameters
    ----------
    sheet
        A path, a PIL image or an array. The rows of a file's pages follow one another.
    transcript
        Text with a line for each row, of characters or of words, or a list of labels for each.
    rows
        One label for each row.

    Raises
    ------
    SheetError
        If the numbers of rows disagree, or no row fits. Its `picture` shows what was found.
    """
    if (transcript is None) == (rows is None):
        raise InkgraphError("give either a transcript or one label for each row")
    pages = list(read_pages(sheet, direction))
    name, counts = pages[0].name or "the sheet", [len(row) for page in pages for row in page.rows]
    if not counts:
        raise InkgraphError(f"{name}: no symbols were found")
    labels, texts = (
        _transcribed(transcript, counts) if rows is None else (_by_row(rows, counts), [])
    )
    if len(labels) != len(counts):
        raise _error(
            pages, f"{len(counts)} rows were found, but there are labels for {len(labels)}"
        )
    taught = _counted(pages, labels)
    if any(row.problem for row in taught):
        taught = _aligned(pages, labels, texts, taught, track)
    problems = [
        f"row {i} is left out: {row.problem}" for i, row in enumerate(taught, 1) if row.problem
    ]
    if len(problems) == len(taught):
        raise _error(pages, "; ".join(problems[:MOST_PROBLEMS]))
    for problem in problems:
        warnings.warn(f"{name}: {problem}", stacklevel=2)
    return [d for row in taught for d in row.drawings], [it for row in taught for it in row.labels]


def _by_row(labels: Sequence[Any], counts: list[int]) -> list[list[Any]]:
    return [[label] * (counts[i] if i < len(counts) else 1) for i, label in enumerate(labels)]


def _transcribed(transcript: object, counts: list[int]) -> tuple[list[list[Any]], list[str]]:
    """Characters or words, whichever the counts are nearer to, and the text if characters."""
    if not isinstance(transcript, str | Sequence | np.ndarray):
        raise InkgraphError("a transcript is the text itself, or a list of labels for each row")
    lines = transcript.splitlines() if isinstance(transcript, str) else transcript
    if not all(isinstance(line, str) for line in lines):
        return [list(line) for line in lines], []
    words = [line for line in map(words_of, map(str, lines)) if line]
    texts = [SPACE.join(line) for line in words]
    characters = [[symbol for symbol in graphemes(text) if symbol != SPACE] for text in texts]
    if all(len(line) == 1 for line in characters):
        return _by_row([line[0] for line in characters], counts), []

    def miscount(labels: list[list[str]]) -> int:
        return sum(abs(len(line) - count) for line, count in zip(labels, counts, strict=False))

    # In a joined-up hand the marks are whole words too, but no word comes back as labels do.
    named = any(len(line) > 1 for line in words) and miscount(words) < miscount(characters)
    if named and (miscount(words) == 0 or _mostly_repeats(words)):
        return words, []
    return characters, texts


def _mostly_repeats(rows: list[list[str]]) -> bool:
    return len({word for row in rows for word in row}) <= max(len(rows[0]), sum(map(len, rows)) / 2)


def _counted(pages: list[Page], labels: list[list[Any]]) -> list[Taught]:
    """The rows whose spacing alone gives a symbol for each label. A file's pages share a scale."""
    rows = [(row, max(page.pixels.shape)) for page in pages for row in page.rows]
    typical = np.median([_side(symbol) / scale for row, scale in rows for symbol in row])
    taught = []
    for y, ((row, scale), its_labels) in enumerate(zip(rows, labels, strict=True), 1):
        if len(row) != len(its_labels):
            problem = f"it has {len(its_labels)} labels, but {len(row)} symbols were found"
            taught.append(Taught([], [], problem))
            continue
        unit, drops = float(typical * scale), [None] * len(row)
        if len(set(its_labels)) >= LEVELLING_LABELS and not pages[0].direction.startswith("ttb"):
            drops = (_drops(row) / unit).round(3).tolist()
        drawings = [
            replace(
                s.drawing,
                name=f"{pages[0].name}#{y}.{x}",
                size=round(_side(s) / unit, 3),
                drop=drop,
            )
            for x, (s, drop) in enumerate(zip(row, drops, strict=True), 1)
        ]
        taught.append(Taught(drawings, its_labels))
    return taught


def _drops(row: list[Symbol]) -> np.ndarray:
    """How far each symbol's centre is below the straight line through those of the larger ones."""
    boxes = np.array([symbol.box for symbol in row])
    xs, ys = (boxes[:, :2] + boxes[:, 2:]).T / 2
    return ys - np.polyval(np.polyfit(xs, ys, 1, w=(boxes[:, 3] - boxes[:, 1]) ** 2), xs)


def _aligned(
    pages: list[Page],
    labels: list[list[Any]],
    texts: list[str],
    counted: list[Taught],
    track: Track,
) -> list[Taught]:
    """Running text if most rows' counts disagree, and else a sheet with some rows to mend."""
    name, direction = pages[0].name, pages[0].direction
    rows_with = Counter(label for row in labels for label in set(row))
    vouched = np.mean([rows_with[label] > 1 for row in labels for label in row])
    running = bool(texts) and min(np.mean([bool(row.problem) for row in counted]), vouched) > 0.5
    inks = [line.ink for page in pages for line in page.lines]
    lines = [
        TaughtLine(f"{name}#{y + 1}", np.invert(ink), texts[y] if running else "", direction)
        for y, ink in enumerate(inks)
    ]
    if running:
        return teach_lines(lines, track)
    order = -1 if direction == "rtl" else 1
    aligned = teach_lines(lines, track, [list(map(str, row[::order])) for row in labels])
    axis = 0 if direction.startswith("ttb") else 1
    spaced = [[s.drawing.picture().shape[axis] for s in row] for page in pages for row in page.rows]
    usual = np.median([width for row in spaced for width in row])
    unit = np.median([d.size or 1 for row in aligned for d in row.drawings] or [1]).item()

    def is_sound(drawing: Drawing, label: Any, found: list[int]) -> bool:
        ratios = np.abs(np.log(drawing.picture().shape[axis] / np.r_[usual, found]))
        return (
            rows_with[label] > 1
            or ratios[0] < np.log(ODD_WIDTH)
            or ratios.min() < np.log(SAME_WIDTH)
        )

    def mended(row: Taught, found: Taught, wanted: list[Any], widths: list[int]) -> Taught:
        drawings = found.drawings[::order]
        if len(drawings) < len(wanted) or not all(map(is_sound, drawings, wanted, repeat(widths))):
            return row._replace(problem=", and ".join(filter(None, (row.problem, found.problem))))
        return Taught(
            [replace(d, size=round((d.size or 1) / unit, 3), place=None) for d in drawings], wanted
        )

    rows = zip(counted, aligned, labels, spaced, strict=True)
    return [mended(*row) if row[0].problem else row[0] for row in rows]


def _error(pages: list[Page], problem: str) -> SheetError:
    counts = [len(row) for page in pages for row in page.rows]
    found = ", ".join(map(str, counts[:MOST_COUNTS])) + ", …" * (len(counts) > MOST_COUNTS)
    error = SheetError(f"{pages[0].name or 'the sheet'}: {problem}. The rows hold {found}")
    error.picture = _found_on(next(page for page in pages if page.rows))
    return error


def _found_on(page: Page) -> Image.Image:
    """The page with a box around each symbol, numbered by its row and its place there."""
    picture = Image.fromarray(page.pixels).convert("RGB")
    side = float(np.median([_side(symbol) for symbol in page.symbols]))
    pen, font = ImageDraw.Draw(picture), ImageFont.load_default(max(10, side / 3))
    for y, row in enumerate(page.rows, 1):
        colour = ("#0969da", "#cf222e")[y % 2]
        for x, symbol in enumerate(row, 1):
            pen.rectangle(symbol.box, outline=colour, width=1 + int(side / 40))
            pen.text(
                symbol.box[:2], f"{y}.{x}", colour, font, "ld", stroke_width=1, stroke_fill="white"
            )
    return picture


def _side(symbol: Symbol) -> int:
    return max(symbol.box.right - symbol.box.left, symbol.box.bottom - symbol.box.top)
