"""A folder with an XML file for each page, which an interrupted batch can go on with.

A hidden journal has a digest of each file together with all that it was made from. So a page is
read again if its image, the model or an option has changed, or its file is gone.
"""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from inkgraph.errors import InkgraphError
from inkgraph.files import check_output, write_output
from inkgraph.tasks.batch.inputs import Item
from inkgraph.tasks.batch.jobs import Outcome
from inkgraph.tasks.batch.results import digest
from inkgraph.tasks.batch.workers import Done

JOURNAL = ".inkgraph-pages"
KIND = "a page of XML"


class PageFolder:
    """Files are named after their `sources`, and lie in subfolders as those do."""

    def __init__(self, path: Path, sources: Sequence[Path], batch: str) -> None:
        if path.exists() and not path.is_dir():
            raise InkgraphError(f"{path}: it is a file, and these pages need a folder")
        self._path, self._batch, self._journal = path, batch, path / JOURNAL
        self._root = os.path.commonpath(
            [os.path.abspath(each if each.is_dir() else each.parent) for each in sources]  # noqa: PTH100
        )
        self._owners: dict[
            str, str
        ] = {}  # of each name, less its suffix, the first file to have it
        self._done = (
            set(self._journal.read_text("ascii", "replace").split())
            if self._journal.exists()
            else set()
        )

    def fill(
        self, items: Iterable[Item], work: Callable[[Iterator[Item]], Done]
    ) -> Iterator[Outcome]:
        """Write the pages that are not there yet. The outcomes are of all, and have no rows."""
        passed: list[Outcome] = []

        def wanted() -> Iterator[Item]:
            for item in items:
                file = self._file(item, getattr(item, "number", 0))
                try:
                    if file.is_file() and self._entry(item, file.read_bytes()) in self._done:
                        passed.append(Outcome([], 1, 0))
                    else:
                        check_output(file, KIND)
                        yield item
                except InkgraphError as error:
                    passed.append(Outcome([], 1, 1, [f"error: {error}"]))

        for chunk, outcome in work(wanted()):
            pages = Counter(name for name, _, _ in outcome.rows)
            for name, number, contents in outcome.rows:
                item = next(
                    it
                    for it in chunk
                    if it.name == name and getattr(it, "number", number) == number
                )
                several = hasattr(item, "number") or pages[name] > chunk.count(item)
                self._write(item, self._file(item, number * several), contents)
            yield from (*passed, outcome._replace(rows=[]))
            passed.clear()
        yield from passed

    def _write(self, item: Item, file: Path, contents: bytes) -> None:
        file.parent.mkdir(parents=True, exist_ok=True)
        write_output(file, contents, KIND)
        with self._journal.open("a", encoding="ascii") as journal:
            print(self._entry(item, contents), file=journal)

    def _file(self, item: Item, number: int) -> Path:
        """scan.xml, or scans_0012.xml for one page of several; scan.png.xml beside scan.jpg."""
        whole = os.path.relpath(item.name, self._root)
        stem = os.path.splitext(whole)[0]  # noqa: PTH122
        stem = stem if self._owners.setdefault(stem.casefold(), whole) == whole else whole
        return self._path / (f"{stem}_{number:04}.xml" if number else f"{stem}.xml")

    def _entry(self, item: Item, contents: bytes) -> str:
        return digest(ascii((self._batch, tuple(item))).encode() + contents)
