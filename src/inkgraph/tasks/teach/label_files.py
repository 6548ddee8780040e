"""Labels that people type: a CSV of paths and labels, as spreadsheets save it, and plain text."""

import csv
import io
import os
import re
import unicodedata
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import webencodings

from inkgraph.errors import InkgraphError
from inkgraph.formats.folders import PAGE_SUFFIXES, suffix_of
from inkgraph.tasks.spreadsheet import unguarded
from inkgraph.tasks.teach.labels import tidy_label

TABLE_SUFFIXES = frozenset({".csv", ".tsv", ".txt"})
MAX_BYTES = 100_000_000
_SAMPLE = 20_000  # characters that the separator is judged by
# In a few languages, and with no dot or slash, which a mistyped path would have.
_FILE_HEADING = re.compile(
    r"(?i)\A[^./\\]*(file|path|image|img|photo|picture|scan|name|datei|bild|pfad|fich|archivo)s?"
    r"[^./\\0-9]*\Z"
)
_NOTE = re.compile(r" |\Asep=|\A```")
_LABEL_HEADINGS = ("label", "class", "symbol", "character", "category", "digit", "letter")


class _Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def read_text(path: str | os.PathLike[str]) -> str:
    """The contents of a UTF-8 file, or of a UTF-16 one with its byte order mark."""
    if Path(path).stat().st_size > MAX_BYTES:
        raise InkgraphError(f"{path}: the file is over the limit of {MAX_BYTES:,} bytes")
    try:
        return webencodings.decode(Path(path).read_bytes(), "utf-8", errors="strict")[0]
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InkgraphError(f"{path}: line {line} is not UTF-8. Save the file as UTF-8") from None


def listed_files(table: str | os.PathLike[str]) -> list[tuple[Path, str]]:
    """(path, label) for each row of a CSV. Paths start from its folder, or else this one."""
    text, folder = read_text(table).replace("\0", ""), Path(table).parent
    try:
        entries = _entries(_rows(text), folder)
        return [(_locate(name, folder, line), label) for line, name, label in entries]
    except (InkgraphError, csv.Error) as error:
        raise InkgraphError(f"{table}: {error}") from None


def _rows(text: str) -> list[_Row]:
    from clevercsv import Sniffer  # slow to import

    dialect = Sniffer().sniff(text[:_SAMPLE], list(",;\t|"))
    delimiter = (dialect and dialect.delimiter) or ","
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    rows, line = [], 1
    for cells in reader:
        rows.append(_Row(line, [_checked(cell, line, delimiter) for cell in cells]))
        line = reader.line_num + 1
    return [row for row in rows if any(row.cells)]


def _checked(cell: str, line: int, delimiter: str) -> str:
    """A note may run over several lines, but a cell that holds rows began with a stray quote."""
    later = (part for rest in cell.splitlines()[1:] for part in rest.split(delimiter))
    if any(map(_names_an_image, later)):
        raise InkgraphError(f'line {line} has a quote that is not closed. Write a lone " as """"')
    return unguarded(cell.strip())


def _names_an_image(cell: str) -> bool:
    return suffix_of(cell.strip(' "')) in PAGE_SUFFIXES


def _entries(rows: list[_Row], folder: Path) -> list[tuple[int, str, str]]:
    """Line, file name and label, without the title, the headings and any notes."""
    named = [(row, i) for row in rows for i, cell in enumerate(row.cells) if _names_an_image(cell)]
    if not named:
        raise InkgraphError(
            "no column holds the names of images. A row is like: photos/1.png,alpha"
        )
    files = next((i for row, i in named if _find(row.cell(i), folder)), named[0][1])
    rows = [row for row in rows if not _is_note(row)]
    start, headings = _heading_row(rows, files)
    rows = [row for row in rows if row.line > start and row.cells != headings]
    labels = _label_column(headings, rows, files)
    for row in rows:
        if headings and any(row.cells[len(headings) :]):
            raise InkgraphError(f"line {row.line} has more cells than there are headings")
        if not row.cell(files) or not row.cell(labels):
            raise InkgraphError(f"line {row.line} has no {'label' if row.cell(files) else 'path'}")
    return [(row.line, row.cell(files), tidy_label(row.cell(labels))) for row in rows]


def _is_note(row: _Row) -> bool:
    """Words, Excel's `sep=` or a Markdown fence, alone in the first column. One word is a row."""
    text, *others = row.cells
    return not any(others) and not _names_an_image(text) and bool(_NOTE.search(text))


def _heading_row(rows: list[_Row], files: int) -> _Row:
    """The last row above the images that names a column. No other can be told from a bad row."""
    above = takewhile(lambda row: not _names_an_image(row.cell(files)), rows)
    headed = [
        row
        for row in above
        if _FILE_HEADING.search(row.cell(files)) or _label_heading(row.cells, files) is not None
    ]
    return headed[-1] if headed else _Row(0, [])


def _label_heading(headings: list[str], files: int) -> int | None:
    named = [heading.lower().removesuffix("s") for heading in headings]
    for heading in _LABEL_HEADINGS:
        if (wanted := heading.removesuffix("s")) in named and named.index(wanted) != files:
            return named.index(wanted)
    return None


def _label_column(headings: list[str], rows: list[_Row], files: int) -> int:
    if (column := _label_heading(headings, files)) is not None:
        return column
    others = {i for row in rows for i, cell in enumerate(row.cells) if cell} - {files}
    if len(others) != 1:
        raise InkgraphError(
            'cannot tell which column holds the labels. Give it the heading "label"'
        )
    return others.pop()


def _find(name: str, folder: Path) -> Path | None:
    portable = name.replace("\\", "/")  # as Windows writes it; and macOS may take é apart
    spellings = (name, *(unicodedata.normalize(form, portable) for form in ("NFC", "NFD")))
    paths = (base / spelling for base in (folder, Path()) for spelling in spellings)
    return next(filter(os.path.isfile, paths), None)


def _locate(name: str, folder: Path, line: int) -> Path:
    if path := _find(name, folder):
        return path
    hint = "" if _names_an_image(name) else '. If this row is the headings, call one "label"'
    raise InkgraphError(f"line {line}: there is no file {folder / name}{hint}")
