"""What a batch does to each chunk of its inputs. A bad input spoils only its own row."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple, Protocol

from inkgraph.errors import ImageError
from inkgraph.formats.folders import PathLike
from inkgraph.formats.images import naming
from inkgraph.ink.drawing import Drawing, read_drawings
from inkgraph.ink.strokes import Strokes
from inkgraph.model.recogniser import CHUNK, Recogniser
from inkgraph.tasks.batch.inputs import Chunk, Item, drawing_items


class Row(NamedTuple):
    """One image's label, or the error that it gave."""

    file: str
    label: Any = None
    confidence: float | None = None
    known: bool | None = None
    error: str | None = None


class Outcome(NamedTuple):
    """What one chunk gave."""

    rows: Sequence[Sequence[Any]]
    tried: int
    failed: int
    notes: Sequence[str] = ()  # what the rows have no place for


class Job(Protocol):
    """A kind of batch. It is pickled for the workers, and its `repr` identifies it on resuming."""

    @property
    def columns(self) -> Sequence[str]: ...
    @property
    def items_a_chunk(self) -> int: ...
    @property
    def failure(self) -> str: ...
    def items(self, paths: Iterable[PathLike]) -> Iterator[Item]: ...
    def __call__(self, model: Recogniser, chunk: Chunk, n_jobs: int | None = None) -> Outcome: ...


@dataclass(frozen=True)
class Classify:
    """A row for each drawing in each file."""

    columns = Row._fields
    items_a_chunk = CHUNK
    failure = "images could not be classified"
    items = staticmethod(drawing_items)

    def __call__(self, model: Recogniser, chunk: Chunk, n_jobs: int | None = None) -> Outcome:
        rows = list(classify_rows(model, _drawings(chunk), n_jobs))
        return Outcome(list(map(tuple, rows)), len(rows), sum(bool(row.error) for row in rows))


def classify_rows(
    model: Recogniser, drawings: Iterable[Drawing | Row], n_jobs: int | None = None
) -> Iterator[Row]:
    """A row for each drawing. A row among them, for one that was unreadable, is passed on."""
    drawings = iter(drawings)
    while some := list(islice(drawings, CHUNK)):
        rows = iter(_rows(model, [it for it in some if isinstance(it, Drawing)], n_jobs))
        yield from (next(rows) if isinstance(it, Drawing) else it for it in some)


def _drawings(chunk: Chunk) -> Iterator[Drawing | Row]:
    for item in chunk:
        try:
            yield from read_drawings(item.name) if item.line is None else [_sketch(item)]
        except ImageError as error:
            yield Row(item.name, error=str(error))


def _sketch(item: Item) -> Drawing:
    from inkgraph.formats.pen_files import sketch_entry  # the parsers are slow to import

    with naming(item.name):
        return Drawing(item.name, strokes=Strokes(sketch_entry(item.line, 0).lines))  # type: ignore[arg-type]


def _rows(model: Recogniser, drawings: list[Drawing], n_jobs: int | None) -> list[Row]:
    try:
        decided = zip(drawings, model.classify(drawings, n_jobs), strict=True)
    except ImageError as error:
        if len(drawings) == 1:
            return [Row(drawings[0].name, error=str(error))]
        half = len(drawings) // 2
        return _rows(model, drawings[:half], None) + _rows(model, drawings[half:], None)
    return [Row(drawing.name, d.label, round(d.confidence, 4), d.known) for drawing, d in decided]
