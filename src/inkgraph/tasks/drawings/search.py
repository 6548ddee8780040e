"""Search by example: the likes of one boxed symbol, in many pages."""

import os
import warnings
from collections.abc import Iterable, Sequence

from inkgraph.errors import InkgraphError
from inkgraph.formats.folders import PathLike
from inkgraph.formats.images import naming
from inkgraph.ink.drawing import Source, grey_of, name_of
from inkgraph.model.recogniser import Recogniser
from inkgraph.tasks.batch.drawings import FindAll
from inkgraph.tasks.batch.inputs import chunked
from inkgraph.tasks.batch.workers import run_locally
from inkgraph.tasks.drawings.correct import boxed_example
from inkgraph.tasks.drawings.find import Record

_LEAST = 0.05  # one example says little of how its likes vary, so faint ones are ranked too


def search(
    image: Source,
    box: Sequence[float],
    pages: PathLike | Iterable[PathLike],
    most: int = 50,
    n_jobs: int | None = None,
) -> list[Record]:
    """The `most` symbols of `pages` that are likest to the one in `box` of `image`, best first.

    `box` is left, top, right and bottom in pixels. `pages` are images, PDF files or folders.
    A file that cannot be read gives a warning, and the others are still searched.
    """
    with naming(name := name_of(image)):
        grey = grey_of(image)
    model = Recogniser().with_examples([boxed_example(Recogniser(), grey, box, "like", name)])
    job, best, tried = FindAll(_LEAST), list[Record](), 0
    items = job.items([pages] if isinstance(pages, str | os.PathLike) else pages)
    for _, outcome in run_locally(job, model, chunked(items, job.items_a_chunk), n_jobs):
        for error in outcome.notes:
            warnings.warn(error.removeprefix("error: "), stacklevel=2)
        best = sorted([*best, *map(Record._make, outcome.rows)], key=lambda r: -r.confidence)[:most]
        tried += outcome.tried - outcome.failed
    if not tried:
        raise InkgraphError("no pages could be read there")
    return best
