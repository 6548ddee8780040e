"""`inkgraph find` and `inkgraph search`."""

import os
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from inkgraph.cli import batch, options
from inkgraph.cli.output import Format, print_rows
from inkgraph.errors import InkgraphError
from inkgraph.files import check_output, write_output

if TYPE_CHECKING:
    from inkgraph.tasks.drawings.find import Found


class FindFormat(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSONL = "jsonl"
    COCO = "coco"
    GRAPHML = "graphml"


_DOCUMENTS = {".json": FindFormat.COCO, ".graphml": FindFormat.GRAPHML}
_OUTPUT = "A resumable .csv or .jsonl; COCO .json; .graphml; or an .html page of reasons."
_KIND = "a file of finds"

Drawings = Annotated[list[Path], Argument(metavar="DRAWING...", help="Images, PDFs or folders.")]


def find(
    model: options.Model,
    paths: Drawings,
    form: Annotated[FindFormat | None, Option("--format", show_default="table")] = None,
    output: Annotated[Path | None, Option("--output", "-o", help=_OUTPUT)] = None,
    jobs: options.Jobs = -1,
    scheduler: batch.Scheduler = None,
) -> None:
    """Find the taught symbols inside drawings: circuits, diagrams or music."""
    from inkgraph.tasks.batch.drawings import FindAll

    suffix = output.suffix.lower() if output else ""
    form = form or _DOCUMENTS.get(suffix) or FindFormat(batch.format_of(output, FindFormat.TABLE))
    if suffix != ".html" and form not in _DOCUMENTS.values():
        batch.run(FindAll(), model, paths, form, output, jobs, scheduler)
    elif scheduler:
        raise InkgraphError("only csv and jsonl are made on a cluster: leave out --scheduler")
    else:
        _find_as_documents(model, paths, form, output)


def _find_as_documents(model_file: Path, paths: list[Path], form: str, output: Path | None) -> None:
    from inkgraph.model.file import read_model
    from inkgraph.tasks.batch.drawings import FindAll
    from inkgraph.tasks.drawings.export import Coco, GraphML, overlay

    job, model, pages = FindAll(), read_model(model_file), list["Found"]()
    if not (files := list(job.items(paths))):
        raise InkgraphError("no images were found there")
    if output:
        check_output(output, _KIND)
    as_page = bool(output and output.suffix.lower() == ".html")
    home = output.parent if output and not as_page else Path()  # COCO's paths start from its file
    coco = Coco(model.labels, lambda file: Path(os.path.relpath(file, home)).as_posix())
    document = (
        coco if form == FindFormat.COCO else GraphML() if form == FindFormat.GRAPHML else None
    )

    def watch(found: "Found") -> None:
        pages.extend([found] * as_page)
        if document:
            document.add(found)

    outcome = job.watched(model, files, watch)
    if output and (pages or outcome.failed < outcome.tried):
        text = document.text() if document and not as_page else overlay(pages)
        write_output(output, text.encode(errors="backslashreplace"), _KIND)
    if document and (as_page or not output):
        print(document.text(), end="")
    batch.report(job, form, [outcome._replace(rows=[]) if document else outcome])


def search(
    image: Annotated[Path, Argument(metavar="IMAGE", help="The page that holds the example.")],
    paths: Drawings,
    box: Annotated[
        tuple[int, int, int, int],
        Option(metavar="LEFT TOP RIGHT BOTTOM", help="Where the example is, in pixels."),
    ],
    most: Annotated[int, Option(min=1, help="How many to list.")] = 50,
    form: Annotated[Format, Option("--format")] = Format.TABLE,
    jobs: options.Jobs = -1,
) -> None:
    """List the likes of one boxed symbol in pages, best first. It needs no model."""
    from inkgraph.tasks.drawings.find import Record
    from inkgraph.tasks.drawings.search import search

    print_rows(Record._fields, search(image, box, paths, most, jobs), form)
