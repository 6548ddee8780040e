"""Finding symbols in drawings as a batch."""

from collections.abc import Callable
from dataclasses import dataclass

from inkgraph.errors import ImageError
from inkgraph.model.recogniser import Recogniser
from inkgraph.tasks.batch.inputs import Chunk, file_items
from inkgraph.tasks.batch.jobs import Outcome
from inkgraph.tasks.drawings.find import Found, Record, find_in_pages


@dataclass(frozen=True)
class FindAll:
    """A record for each symbol that is found on each page, with at least this confidence."""

    least: float = 0.5

    columns = Record._fields
    items_a_chunk = 4
    failure = "files could not be searched"
    items = staticmethod(file_items)

    def __call__(self, model: Recogniser, chunk: Chunk, n_jobs: int | None = None) -> Outcome:
        return self.watched(model, chunk, lambda found: None)

    def watched(self, model: Recogniser, chunk: Chunk, watch: Callable[[Found], None]) -> Outcome:
        """The outcome, with each page's finds shown to `watch` on the way."""
        rows: list[tuple] = []
        notes = []
        for file in chunk:
            try:
                for found in find_in_pages(model, file.name, self.least):
                    watch(found)
                    rows += map(tuple, found.records())
            except ImageError as error:
                notes.append(f"error: {error}")
        return Outcome(rows, len(chunk), len(notes), notes)
