"""CSV in which a user's text stays text, whether a spreadsheet opens it or a terminal shows it."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
# What a spreadsheet would run. A lone sign and a plain number are safe, and are common labels.
# Text that only looks guarded is guarded too, so that it can be read back.
_FORMULA = re.compile(r"'*(?![+-]\d+(\.\d+)?\Z)\s*[=+\-@].")


def harmless(text: str) -> str:
    """`text` with the characters that would steer a terminal spelled out."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def csv_lines(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_guarded, row) for row in rows)
    return text.getvalue()


def to_csv(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return csv_lines([columns, *rows])


def unguarded(cell: str) -> str:
    """The text of a cell that is kept from arithmetic: by `csv_lines`, or by hand as ="007"."""
    if cell.startswith("'") and _FORMULA.match(cell):
        return cell[1:]
    return quoted[1] if (quoted := re.fullmatch('="(.+)"', cell)) else cell


def _guarded(value: object) -> object:
    if isinstance(value, str):
        text = harmless(value)
        return "'" * bool(_FORMULA.match(text)) + text
    return str(value).lower() if isinstance(value, bool) else value
