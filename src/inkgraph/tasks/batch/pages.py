"""Reading pages as a batch. Each page of a file is an item of its own."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, cast

from inkgraph.errors import ImageError, InkgraphError
from inkgraph.formats.folders import PAGE_SUFFIXES, PathLike, suffix_of, symbol_names
from inkgraph.formats.images import naming, page_readers
from inkgraph.ink.page import Direction, Page
from inkgraph.model.recogniser import Recogniser
from inkgraph.tasks.batch.inputs import Chunk, Item, file_items
from inkgraph.tasks.batch.jobs import Outcome
from inkgraph.tasks.pages.read import Reading, Record, direction_of, read_page, read_pages

XML_FORMATS = ("page", "alto")
_BOUND = (".pdf", ".tif", ".tiff")


class Leaf(NamedTuple):
    """An `Item` that is one page of a file of several."""

    name: str
    size: int
    modified: int
    line: None
    number: int


def page_items(paths: Iterable[PathLike]) -> Iterator[Item]:
    """An item for each page. A folder gives its images or, if it has none, its PAGE or ALTO."""
    for file in file_items(chain.from_iterable(map(_or_its_layouts, paths))):
        count = _page_count(file.name) if suffix_of(file.name) in _BOUND else 1
        if count > 1:
            yield from (cast(Item, Leaf(*file[:3], None, n + 1)) for n in range(count))
        else:
            yield file


@dataclass(frozen=True)
class Read:
    """The rows of each page: a record for each symbol; as "text", one cell for each line; and as
    "page" or "alto", one row of the item's name, the page's number and the XML."""

    direction: Direction | None = None
    form: str = "csv"
    unknown: str | None = None
    document: str | None = None
    corrections: str = ""  # the document's digest of them, so that no stale result is resumed

    columns = Record._fields
    items_a_chunk = 4
    failure = "pages could not be read"
    items = staticmethod(page_items)

    def __call__(self, model: Recogniser, chunk: Chunk, n_jobs: int | None = None) -> Outcome:
        return self.watched(model, chunk, n_jobs, lambda reading: None)

    def watched(
        self, model: Recogniser, chunk: Chunk, n_jobs: int | None, watch: Callable[[Reading], None]
    ) -> Outcome:
        """The outcome, with each page's reading shown to `watch` on the way."""
        rows: list[Sequence[Any]] = []
        notes: list[str] = []
        failed = 0
        for item in chunk:
            try:
                for reading in self._readings(model, item, n_jobs):
                    watch(reading)
                    rows += self._rows(item, reading)
                    notes += _doubts(item, reading)
            except InkgraphError as error:
                where = f", on page {item.number}" if isinstance(item, Leaf) else ""
                notes.append(f"error: {error}{where}")
                failed += 1
        return Outcome(rows, len(chunk), failed, notes)

    def _readings(self, model: Recogniser, item: Item, n_jobs: int | None) -> Iterable[Reading]:
        if not isinstance(item, Leaf):
            return read_pages(model, item.name, self.direction, n_jobs, document=self.document)
        with naming(item.name), closing(page_readers(item.name)) as readers:
            if not (read := next(islice(readers, item.number - 1, None), None)):
                raise ImageError("it has changed, and has fewer pages now")
            page = Page(read(), self.direction or direction_of(model), item.name, item.number)
        return [read_page(model, page, n_jobs=n_jobs, document=self.document)]

    def _rows(self, item: Item, reading: Reading) -> list[Sequence[Any]]:
        if self.form in XML_FORMATS:
            from inkgraph.document import to_xml  # which a plain reading need not import
            from inkgraph.tasks.pages.saved import as_page

            return [(item.name, reading.page.number, to_xml(as_page(reading), self.form))]  # type: ignore[arg-type]
        if self.form == "text":
            return [(line,) for line in reading.lines(self.unknown)]
        return list(map(tuple, reading.records()))


def _doubts(item: Item, reading: Reading) -> Iterator[str]:
    symbols, number = reading.symbols, reading.page.number
    if not symbols:
        yield f"{item.name}: no symbols were found on page {number}"
    elif reading.rows[1:] and 2 * sum(symbol.known for symbol in symbols) < len(symbols):
        yield f"{item.name}: most symbols on page {number} are unknown: is it upright, and taught?"


def _or_its_layouts(path: PathLike) -> Sequence[PathLike]:
    if next(symbol_names([path], PAGE_SUFFIXES, quiet=True), None):
        return [path]
    from inkgraph.formats.layouts import layout_files

    return layout_files(Path(path)) or [path]


def _page_count(name: str) -> int:
    """With the first that cannot be reached, so that reading it will say why."""
    count = 0
    with suppress(ImageError):
        for _ in page_readers(name):
            count += 1
        return count
    return count + 1
