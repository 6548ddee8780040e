"""`inkgraph read` and `inkgraph group`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from inkgraph.cli import batch, options
from inkgraph.cli.output import harmless
from inkgraph.errors import InkgraphError
from inkgraph.files import check_output, write_output

if TYPE_CHECKING:
    from inkgraph.tasks.batch.pages import Read
    from inkgraph.tasks.pages.read import Reading


class PageFormat(StrEnum):
    TEXT = "text"
    CSV = "csv"
    JSONL = "jsonl"


OVERLAY = "a page of readings"

Pages = Annotated[list[Path], Argument(metavar="PAGE...", help="Photos or scans, or folders.")]


def read(
    model: options.Model,
    paths: Pages,
    form: Annotated[PageFormat | None, Option("--format", show_default="text")] = None,
    unknown: Annotated[
        str | None, Option(metavar="MARK", help="In text, print this for an unknown symbol.")
    ] = None,
    direction: options.TaughtDirection = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="A resumable file of results, or an .html page of reasons."),
    ] = None,
    jobs: options.Jobs = -1,
    scheduler: batch.Scheduler = None,
) -> None:
    """Read pages or lines: a line of text for each row, or a record with a box for each symbol."""
    from inkgraph.tasks.batch.pages import Read

    form = form or PageFormat(batch.format_of(output, PageFormat.TEXT))
    job = Read(direction.value if direction else None, form is PageFormat.TEXT, unknown)
    if not output or output.suffix.lower() != ".html":
        batch.run(job, model, paths, form, output, jobs, scheduler)
    elif scheduler:
        raise InkgraphError("an .html page is made on this machine: leave out --scheduler")
    else:
        _read_with_overlay(job, model, paths, form, output, jobs)


def _read_with_overlay(
    job: "Read", model: Path, paths: list[Path], form: str, output: Path, jobs: int
) -> None:
    from inkgraph.model.file import read_model
    from inkgraph.tasks.pages.overlay import overlay

    if not (files := list(job.items(paths))):
        raise InkgraphError("no images were found there")
    check_output(output, OVERLAY)
    readings: list[Reading] = []
    outcome = job.watched(read_model(model), files, jobs, readings.append)
    if readings:
        write_output(output, overlay(readings).encode(errors="backslashreplace"), OVERLAY)
    batch.report(job, form, [outcome])


def group(
    paths: Pages,
    output: Annotated[Path, Option("--output", "-o", metavar="FOLDER", help="A new folder.")],
    direction: options.Direction = options.DirectionName.LTR,
    jobs: options.Jobs = -1,
) -> None:
    """Sort the symbols of pages into folders by shape, to rename and then `learn`."""
    from inkgraph.formats.folders import PAGE_SUFFIXES, symbol_files
    from inkgraph.ink.page import read_pages
    from inkgraph.tasks.pages.group import group_drawings, write_groups

    pages = (
        page
        for file in symbol_files(paths, PAGE_SUFFIXES)
        for page in read_pages(file, direction.value)
    )
    drawings = [symbol.drawing for page in pages for symbol in page.symbols]
    if not drawings:
        raise InkgraphError("no symbols were found there")
    groups = group_drawings(drawings, jobs)
    write_groups([[drawings[i] for i in group] for group in groups], output)
    print(harmless(f"Sorted {len(drawings)} symbols into {len(groups)} folders in {output}."))
    print("Name each folder after its symbol, merge or delete the rest, and run `inkgraph learn`.")
