"""Files of pen strokes: what they have in common, and Quick, Draw! ndjson."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from inkgraph.errors import ImageError
from inkgraph.formats.images import naming

MAX_BYTES = 8_000_000  # of one line of ndjson


class Entry(NamedTuple):
    """One drawing of a file."""

    lines: list[np.ndarray]  # each stroke's (x, y) points
    label: str | None = None
    number: int | None = None  # its place in a file of several


class _Sketch(msgspec.Struct):
    drawing: list[list[list[float]]]  # each stroke is [xs, ys] or [xs, ys, times]
    word: str | int | None = None


def read_ndjson(path: Path) -> Iterator[Entry]:
    """Each line's drawing, labelled by its `word`."""
    for number, line in ndjson_lines(path):
        with naming(f"line {number}"):
            yield sketch_entry(line, number)


def ndjson_lines(path: Path) -> Iterator[tuple[int, bytes]]:
    """Each line that is not blank, with its number. One over the limit is cut just past it."""
    with path.open("rb") as file:
        read = partial(file.readline, MAX_BYTES + 1)
        for number, line in enumerate(iter(read, b""), 1):
            if len(line) > MAX_BYTES and not line.endswith(b"\n"):
                yield number, line
                while (rest := read()) and not rest.endswith(b"\n"):
                    pass
            elif line := line.removeprefix(b"\xef\xbb\xbf").strip():
                yield number, line


def sketch_entry(line: bytes, number: int) -> Entry:
    if len(line) > MAX_BYTES:
        raise ImageError(f"the line is over the limit of {MAX_BYTES:,} bytes")
    try:
        sketch = msgspec.json.decode(line, type=_Sketch)
        lines = [np.array(stroke[:2]).T for stroke in sketch.drawing]
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise ImageError(f"not a Quick, Draw! drawing ({error})") from None
    return Entry(lines, None if sketch.word is None else str(sketch.word), number)
