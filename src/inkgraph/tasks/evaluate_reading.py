"""Measuring a model on transcribed lines and pages: its errors, and what it read as what."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from inkgraph import document
from inkgraph.errors import InkgraphError
from inkgraph.explain.pages import render
from inkgraph.formats.folders import PAGE_SUFFIXES
from inkgraph.formats.layouts import layout_files
from inkgraph.graphemes import SPACE, graphemes, words_of
from inkgraph.ink.page import Direction, Page
from inkgraph.model.recogniser import Recogniser
from inkgraph.read.reader import reader_of
from inkgraph.tasks.pages.overlay import photo_url
from inkgraph.tasks.pages.read import Reading, ReadSymbol, read_pages, read_rows
from inkgraph.tasks.teach.lines import TRANSCRIPT, has_transcripts, transcribed_files, transcript_of
from inkgraph.tasks.teach.transcribed import is_transcribed

ENDINGS = (TRANSCRIPT, ".txt")
SHOWN_SIZE = (1600, 96)  # the most pixels of a line's picture


class Difference(NamedTuple):
    """A stretch of a line. It is right if the two are the same."""

    written: str
    read: str


class ScoredLine(NamedTuple):
    name: str
    written: list[str]  # its symbols, with a SPACE between words
    read: list[str]
    symbols: list[ReadSymbol]  # those of `read` that are not spaces
    picture: str  # a data URL, or "" if nothing was read

    def differences(self, spaces: bool) -> Iterator[Difference]:
        """Symbol by symbol. An empty side is an insertion or a deletion."""
        written, read = (each if spaces else _bare(each) for each in (self.written, self.read))
        for edit in Levenshtein.opcodes(written, read):
            a, b, c, d = edit.src_start, edit.src_end, edit.dest_start, edit.dest_end
            count = max(b - a, d - c)
            yield from map(Difference, written[a:b] or [""] * count, read[c:d] or [""] * count)


@dataclass(frozen=True)
class ReadingEvaluation:
    lines: list[ScoredLine]

    def to_dict(self) -> dict[str, Any]:
        """Errors are edit distances over the number of symbols, or words, that were written."""
        pairs = [pair for line in self.lines for pair in line.differences(spaces=False)]
        wrong = Counter(pair for pair in pairs if pair.written != pair.read)
        right = np.array([pair.written == pair.read for pair in pairs if pair.read], bool)
        symbols = [symbol for line in self.lines for symbol in line.symbols]
        known, confidences = np.array([(s.known, s.confidence) for s in symbols]).reshape(-1, 2).T
        return {
            "lines": len(self.lines),
            "characters": sum(len(_bare(line.written)) for line in self.lines),
            "character_error": self._error(_bare),
            "character_error_with_spaces": self._error(list),
            "word_error": self._error(lambda symbols: "".join(symbols).split()),
            "substitutions": sum(n for pair, n in wrong.items() if all(pair)),
            "insertions": sum(n for pair, n in wrong.items() if not pair.written),
            "deletions": sum(n for pair, n in wrong.items() if not pair.read),
            "right": _mean(right),
            "mean_confidence": _mean(confidences),
            "right_and_known": _mean(known[right]),
            "wrong_but_known": _mean(known[~right]),
            "confusions": [pair._asdict() | {"count": n} for pair, n in wrong.most_common()],
        }

    def to_html(self) -> str:
        """Each line over its transcript and its reading, with the differences marked."""
        return render("lines.html", lines=self.lines, summary=self.to_dict())

    def _error(self, units: Callable[[list[str]], list[str]]) -> float:
        pairs = [(units(line.written), units(line.read)) for line in self.lines]
        return sum(Levenshtein.distance(*pair) for pair in pairs) / sum(len(a) for a, _ in pairs)


def is_readable(source: Path) -> bool:
    # A plain NAME.txt inside a label's subfolder is no transcript.
    top = source.iterdir() if source.is_dir() else [source]
    plain = any(
        file.suffix.lower() in PAGE_SUFFIXES and transcript_of(file, ENDINGS) for file in top
    )
    return plain or is_transcribed(source)


def evaluate_reading(
    model: Recogniser,
    source: Path,
    direction: Direction | None = None,
    n_jobs: int | None = None,
    track: Callable[[Sequence[Any]], Iterable[Any]] = iter,
) -> ReadingEvaluation:
    """Read images that have NAME.gt.txt or NAME.txt beside them, or the lines of PAGE or ALTO."""
    # Labels that are names are parted by spaces in the transcripts.
    named = not model.hand and any(len(graphemes(str(label))) > 1 for label in model.labels)
    lines: list[ScoredLine] = []
    if has_transcripts(source, ENDINGS):
        for image, texts in track(list(transcribed_files([source], ENDINGS))):
            readings = read_pages(model, image, direction, n_jobs)
            rows = [(reading, row) for reading in readings for row in reading.rows]
            for number, (text, found) in enumerate(_paired(texts, rows, named), 1):
                name = f"{image}#{number}" if max(len(texts), len(rows)) > 1 else str(image)
                lines.append(_scored(name, text, found, named))
    else:
        for file in track(layout_files(source)):
            for layout, pixels in document.open_xml(file):
                stated = direction or (
                    reader_of(model).direction if layout.direction == "ltr" else layout.direction
                )
                page = Page(pixels, stated, layout.image, layout.number)
                inks, reading = document.ink_lines(layout, page), Reading([], page, model)
                read = iter(read_rows(model, page, [ink for ink in inks if ink], n_jobs))
                for line, ink in zip(layout.lines, inks, strict=True):
                    row = next(read) if ink else []
                    if line.text.strip():
                        lines.append(_scored(f"{file}#{line.id}", line.text, (reading, row), named))
    if not any(line.written for line in lines):
        raise InkgraphError(f"{source}: there is no transcribed line to test on")
    return ReadingEvaluation(lines)


Row = tuple[Reading, list[ReadSymbol]]


def _paired(texts: list[str], rows: list[Row], named: bool) -> list[tuple[str, Row | None]]:
    """The transcript's lines with the rows that were read, in order. Either may be alone."""
    written = [_bare(_symbols(text, named)) for text in texts]
    read = [list(map(_label, row)) for _, row in rows]
    costs = np.zeros((len(texts) + 1, len(rows) + 1))
    moves = np.zeros((*costs.shape, 2), int)
    for i, j in list(np.ndindex(costs.shape))[1:]:
        options = {}
        if i and j:
            options[1, 1] = costs[i - 1, j - 1] + Levenshtein.distance(written[i - 1], read[j - 1])
        if i:
            options[1, 0] = costs[i - 1, j] + len(written[i - 1])
        if j:
            options[0, 1] = costs[i, j - 1] + len(read[j - 1])
        moves[i, j], costs[i, j] = min(options.items(), key=lambda option: option[1])
    pairs, i, j = [], len(texts), len(rows)
    while i or j:
        takes_text, takes_row = moves[i, j].tolist()
        i, j = i - takes_text, j - takes_row
        pairs.append((texts[i] if takes_text else "", rows[j] if takes_row else None))
    return pairs[::-1]


def _scored(name: str, text: str, found: Row | None, named: bool) -> ScoredLine:
    if not (found and found[1]):
        return ScoredLine(name, _symbols(text, named), [], [], "")
    reading, row = found
    words = groupby(row, lambda symbol: id(symbol) if named else symbol.word)
    read = [label for _, word in words for label in (SPACE, *map(_label, word))][1:]
    boxes = np.array([symbol.box for symbol in row])
    (left, top), (right, bottom) = boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)
    pixels = reading.page.pixels[top : bottom + 1, left : right + 1]
    picture = photo_url(pixels, SHOWN_SIZE if right - left >= bottom - top else SHOWN_SIZE[::-1])
    symbols = [replace(symbol, choice=None) for symbol in row]
    return ScoredLine(name, _symbols(text, named), read, symbols, picture)


def _label(symbol: ReadSymbol) -> str:
    """Spelt as a transcript's symbols are."""
    return unicodedata.normalize("NFC", str(symbol.label))


def _symbols(text: str, named: bool) -> list[str]:
    if not named:
        return graphemes(text)
    return [symbol for word in words_of(text) for symbol in (SPACE, word)][1:]


def _bare(symbols: list[str]) -> list[str]:
    return [symbol for symbol in symbols if symbol != SPACE]


def _mean(values: np.ndarray) -> float | None:
    return float(values.mean()) if len(values) else None
