"""Reading pages as a batch."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from inkgraph.errors import ImageError
from inkgraph.ink.page import Direction
from inkgraph.model.recogniser import Recogniser
from inkgraph.tasks.batch.inputs import Chunk, file_items
from inkgraph.tasks.batch.jobs import Outcome
from inkgraph.tasks.pages.read import Reading, Record, read_pages


@dataclass(frozen=True)
class Read:
    """A record for each symbol of each page or, as `text`, a one-cell row for each line."""

    direction: Direction | None = None
    text: bool = False
    unknown: str | None = None

    columns = Record._fields
    items_a_chunk = 4
    failure = "files could not be read"
    items = staticmethod(file_items)

    def __call__(self, model: Recogniser, chunk: Chunk, n_jobs: int | None = None) -> Outcome:
        return self.watched(model, chunk, n_jobs, lambda reading: None)

    def watched(
        self, model: Recogniser, chunk: Chunk, n_jobs: int | None, watch: Callable[[Reading], None]
    ) -> Outcome:
        """The outcome, with each page's reading shown to `watch` on the way."""
        rows, notes, failed = [], [], 0
        for file in chunk:
            try:
                for reading in read_pages(model, file.name, self.direction, n_jobs):
                    watch(reading)
                    rows += self._rows(reading)
                    if not reading.rows:
                        page = reading.page.number
                        notes.append(f"{file.name}: no symbols were found on page {page}")
            except ImageError as error:
                notes.append(f"error: {error}")
                failed += 1
        return Outcome(rows, len(chunk), failed, notes)

    def _rows(self, reading: Reading) -> list[Sequence[Any]]:
        if self.text:
            return [(line,) for line in reading.lines(self.unknown)]
        return list(map(tuple, reading.records()))
