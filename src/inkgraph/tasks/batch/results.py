"""A file of results that an interrupted batch can go on with.

It is only ever appended to. A hidden journal beside it names the batch, and then has a line for
each chunk that was written whole, so that those can be skipped. Whatever the file holds past
them is worked out again, and must agree with what is there.
"""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock, Timeout

from inkgraph.errors import InkgraphError
from inkgraph.formats.folders import PAGE_SUFFIXES
from inkgraph.tasks.batch.inputs import Chunk, Item
from inkgraph.tasks.batch.jobs import Outcome

PATIENCE = 2.0  # seconds for the processes of a killed run to let go of the lock
_CHANGED = "it was changed after it was written, or is from other inputs"


class Results:
    """Call `skip`, then `add` for each remaining chunk, then `finish`."""

    def __init__(self, path: Path, file: BinaryIO, journal: BinaryIO) -> None:
        self._path, self._file, self._journal = path, file, journal

    def skip(self, items: Iterator[Item]) -> Iterator[Outcome]:
        """Take the items that were done before, and give their outcomes, without the rows."""
        while (line := self._journal.readline()).endswith(b"\n"):
            try:
                count, inputs, length, written, *outcome = json.loads(line)
            except ValueError:  # as after a power cut
                break
            text = self._file.read(length)
            if len(text) < length:
                self._file.seek(-len(text), os.SEEK_CUR)
                break
            if digest(text) != written:
                raise _refusal(self._path, _CHANGED)
            if _digest_of(list(islice(items, count))) != inputs:
                raise _refusal(self._path, "it is from other inputs, or they have changed")
            yield Outcome([], *outcome)
        self._journal.truncate(self._journal.seek(-len(line), os.SEEK_CUR))

    def add(self, chunk: Chunk, outcome: Outcome, rows: str) -> None:
        """Write as much of a chunk's `rows` as the file does not hold yet."""
        text = rows.encode(errors="backslashreplace")
        held = self._file.read(len(text))
        if not text.startswith(held):
            raise _refusal(self._path, _CHANGED)
        _append(self._file, text[len(held) :])
        entry = (len(chunk), _digest_of(chunk), len(text), digest(text), *outcome[1:])
        _append(self._journal, _line(entry))

    def finish(self) -> None:
        if self._file.read(1):
            raise _refusal(self._path, _CHANGED)
        os.fsync(self._file.fileno())


@contextmanager
def open_results(path: Path, batch: dict[str, str]) -> Iterator[Results]:
    """New results, or those that a run with the same `batch` of model and options left."""
    if path.suffix.lower() in PAGE_SUFFIXES or (path.exists() and not path.is_file()):
        raise InkgraphError(f"{path}: results go in a file such as results.csv or results.jsonl")
    real = path.resolve()
    journal_path = real.with_name(f".{real.name}.journal")
    with ExitStack() as stack:
        file = stack.enter_context(path.open("a+b"))
        try:
            stack.enter_context(FileLock(journal_path.with_suffix(".lock"), PATIENCE))
        except Timeout:
            raise InkgraphError(f"{path}: another run is writing to it") from None
        begun = path.stat().st_size > 0
        if begun and not journal_path.exists():
            raise _refusal(path, "it already exists, with no journal of a batch to resume")
        journal = stack.enter_context(journal_path.open("r+b" if begun else "w+b"))
        for what, value in batch.items():
            if not begun:
                _append(journal, _line([what, value]))
            elif journal.readline() != _line([what, value]):
                raise _refusal(path, f"it was written with {what}")
        file.seek(0)
        yield Results(path, file, journal)


def digest(contents: bytes) -> str:
    return hashlib.sha256(contents).hexdigest()[:24]


def _digest_of(chunk: Chunk) -> str:
    return digest(ascii(list(map(tuple, chunk))).encode())


def _line(values: object) -> bytes:
    return json.dumps(values).encode() + b"\n"


def _append(file: BinaryIO, contents: bytes) -> None:
    file.write(contents)
    file.flush()


def _refusal(path: Path, reason: str) -> InkgraphError:
    return InkgraphError(f"{path}: {reason}. Delete it to start again, or name another file")
