"""The inputs of a batch, as a stream of small items that can be worked on anywhere."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from inkgraph.formats.folders import PAGE_SUFFIXES, SUFFIXES, PathLike, symbol_names

BYTES_A_CHUNK = 2**19  # so that a few large photos are shared out too


class Item(NamedTuple):
    """A file, or one line of an ndjson file."""

    name: str
    size: int = 0
    modified: int = 0  # in nanoseconds
    line: bytes | None = None


Chunk = list[Item]


def file_items(
    paths: Iterable[PathLike], suffixes: frozenset[str] = PAGE_SUFFIXES
) -> Iterator[Item]:
    """An item for each file of these types under `paths`."""
    for name in symbol_names(paths, suffixes):
        try:
            status = os.stat(name)  # noqa: PTH116 (a Path would triple the cost)
        except OSError:
            yield Item(name)  # reading it will say what is wrong
        else:
            yield Item(name, status.st_size, status.st_mtime_ns)


def drawing_items(paths: Iterable[PathLike]) -> Iterator[Item]:
    """`file_items`, but with an item for each line of an ndjson file."""
    for file in file_items(paths, SUFFIXES):
        lines = _lines(file.name) if file.name.lower().endswith(".ndjson") else iter(())
        first = None
        with suppress(OSError):
            first = next(lines, None)
        yield first or file  # if it is empty or unreadable, reading it whole will say so
        yield from lines


def chunked(items: Iterable[Item], most: int) -> Iterator[Chunk]:
    """The items in order, `most` at a time, or fewer if they are large."""
    chunk: Chunk = []
    size = 0
    for item in items:
        chunk.append(item)
        size += item.size
        if len(chunk) == most or size >= BYTES_A_CHUNK:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


def _lines(name: str) -> Iterator[Item]:
    from inkgraph.formats.pen_files import ndjson_lines  # the parsers are slow to import

    for number, line in ndjson_lines(Path(name)):
        yield Item(f"{name}#{number}", len(line), line=line)
