"""Results to stdout and progress to stderr, with the user's text kept as text."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from itertools import islice
from typing import Any, TypeVar

from inkgraph.tasks.spreadsheet import csv_lines, harmless

Item = TypeVar("Item")

_ROWS_A_BLOCK = 1000


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSONL = "jsonl"


def say(message: str) -> None:
    """Progress or an error, on stderr."""
    print(harmless(message), file=sys.stderr, flush=True)


def track(items: Iterable[Item], description: str) -> Iterator[Item]:
    """`items`, with a progress bar if stderr is a terminal."""
    from rich import console, progress

    stderr = console.Console(stderr=True)
    yield from progress.track(
        items, description, console=stderr, transient=True, disable=not stderr.is_terminal
    )


def print_rows(
    columns: Sequence[str], rows: Iterable[Sequence[Any]], form: Format = Format.TABLE
) -> None:
    """Print rows as they come."""
    rows = iter(rows)
    if form is Format.TABLE:
        _print_table(columns, rows)
    else:
        sys.stdout.write(heading(columns, form))
        while block := list(islice(rows, _ROWS_A_BLOCK)):
            sys.stdout.write(as_text(columns, block, form))


def heading(columns: Sequence[str], form: str) -> str:
    """What comes before the first row of `as_text`."""
    return as_text(columns, [columns], form) if form == Format.CSV else ""


def as_text(columns: Sequence[str], rows: Iterable[Sequence[Any]], form: str) -> str:
    """A line for each row: CSV, JSONL, or for any other `form` its cells as they are."""
    if form == Format.JSONL:
        return "".join(json.dumps(dict(zip(columns, row, strict=True))) + "\n" for row in rows)
    if form == Format.CSV:
        return csv_lines(rows)
    return "".join(harmless(" ".join(row)) + "\n" for row in rows)


def _print_table(columns: Sequence[str], rows: Iterator[Sequence[Any]]) -> None:
    from rich.cells import cell_len

    block, widths = [columns, *islice(rows, _ROWS_A_BLOCK)], [0] * len(columns)
    while block:
        lines = [[_table_cell(value) for value in row] for row in block]
        widths = [
            max(width, *(cell_len(line[i]) for line in lines)) for i, width in enumerate(widths)
        ]
        for line in lines:
            cells = zip(line, widths, strict=True)
            print(
                "  ".join(cell + " " * (width - cell_len(cell)) for cell, width in cells).rstrip()
            )
        block = list(islice(rows, _ROWS_A_BLOCK))


def _table_cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.3f}"
    return "" if value is None else harmless(str(value))
