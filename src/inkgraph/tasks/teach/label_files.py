"""Labels that people type: a CSV of paths and labels, as spreadsheets save it, and plain text."""

import csv
import io
import json
import os
import re
import unicodedata
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from inkgraph.errors import InkgraphError
from inkgraph.formats.folders import SUFFIXES
from inkgraph.tasks.spreadsheet import unguarded
from inkgraph.tasks.teach.labels import tidy_label

TABLE_SUFFIXES = frozenset({".csv", ".tsv", ".txt"})
MAX_BYTES = 100_000_000
_LABEL_HEADINGS = ("label", "class", "symbol", "character", "category", "digit", "letter")
_FILE_NAME = re.compile(r"\.[A-Za-z]\w{1,5}\Z")


class _Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def read_text(path: str | os.PathLike[str]) -> str:
    """The contents of a UTF-8 or UTF-16 file."""
    if Path(path).stat().st_size > MAX_BYTES:
        raise InkgraphError(f"{path}: the file is over the limit of {MAX_BYTES:,} bytes")
    contents = Path(path).read_bytes()
    try:
        return contents.decode(json.detect_encoding(contents))
    except UnicodeDecodeError as error:
        line = contents.count(b"\n", 0, error.start) + 1
        raise InkgraphError(f"{path}: line {line} is not UTF-8. Save the file as UTF-8") from None


def listed_files(table: str | os.PathLike[str]) -> list[tuple[Path, str]]:
    """(path, label) for each row of a CSV. Paths start from its folder, or else this one."""
    text = read_text(table).replace("\0", "")
    try:
        rows = max((_rows(text, delimiter) for delimiter in ",;\t|"), key=_fitness)
        return [
            (_locate(name, Path(table).parent, line), label) for line, name, label in _entries(rows)
        ]
    except (InkgraphError, csv.Error) as error:
        raise InkgraphError(f"{table}: {error}") from None


def _rows(text: str, delimiter: str) -> list[_Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    rows = (_Row(reader.line_num, [unguarded(cell.strip()) for cell in cells]) for cells in reader)
    return [row for row in rows if any(row.cells)]


def _fitness(rows: list[_Row]) -> int:
    """The right delimiter sets the most file names in a cell beside another."""
    return sum(len(row.cells) > 1 and any(map(_names_a_symbol, row.cells)) for row in rows)


def _names_a_symbol(cell: str) -> bool:
    return f".{cell.rpartition('.')[2].lower()}" in SUFFIXES and "." in cell


def _entries(rows: list[_Row]) -> list[tuple[int, str, str]]:
    """Line, file name and label, without the title, the headings and any notes."""
    votes = Counter(i for row in rows for i, cell in enumerate(row.cells) if _names_a_symbol(cell))
    if not votes:
        raise InkgraphError(
            "no column holds the names of images. A row is like: photos/1.png,alpha"
        )
    files = max(votes, key=votes.__getitem__)

    def is_note(row: _Row) -> bool:
        return sum(map(bool, row.cells)) == 1 and not _names_a_symbol(row.cell(files))

    rows = [row for row in rows if not is_note(row)]
    first = next(i for i, row in enumerate(rows) if _FILE_NAME.search(row.cell(files)))
    headings = rows[first - 1].cells if first else []
    rows = [row for row in rows[first:] if row.cells != headings]
    labels = _label_column(headings, rows, files)
    for row in rows:
        if headings and any(row.cells[len(headings) :]):
            raise InkgraphError(f"line {row.line} has more cells than there are headings")
        if not row.cell(files) or not row.cell(labels):
            raise InkgraphError(f"line {row.line} has no {'label' if row.cell(files) else 'path'}")
    return [(row.line, row.cell(files), tidy_label(row.cell(labels))) for row in rows]


def _label_column(headings: list[str], rows: list[_Row], files: int) -> int:
    named = [heading.lower().removesuffix("s") for heading in headings]
    for heading in _LABEL_HEADINGS:
        if (wanted := heading.removesuffix("s")) in named and named.index(wanted) != files:
            return named.index(wanted)
    others = {i for row in rows for i, cell in enumerate(row.cells) if cell} - {files}
    if len(others) != 1:
        raise InkgraphError(
            'cannot tell which column holds the labels. Give it the heading "label"'
        )
    return others.pop()


def _locate(name: str, folder: Path, line: int) -> Path:
    portable = name.replace("\\", "/")  # as Windows writes it; and macOS may take é apart
    spellings = (name, *(unicodedata.normalize(form, portable) for form in ("NFC", "NFD")))
    for path in (base / spelling for base in (folder, Path()) for spelling in spellings):
        if path.is_file():
            return path
    raise InkgraphError(f"line {line}: there is no file {folder / portable}")
