"""`inkgraph read` and `inkgraph group`."""

import sys
from collections.abc import Iterable, Iterator
from enum import StrEnum
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from inkgraph.cli import batch, options
from inkgraph.cli.output import harmless, say
from inkgraph.errors import InkgraphError
from inkgraph.files import check_output, write_output

if TYPE_CHECKING:
    from inkgraph.tasks.batch.inputs import Item
    from inkgraph.tasks.batch.jobs import Outcome
    from inkgraph.tasks.batch.pages import Read


class PageFormat(StrEnum):
    TEXT = "text"
    CSV = "csv"
    JSONL = "jsonl"
    PAGE = "page"
    ALTO = "alto"


_FILES = (".xml", ".txt", ".csv", ".jsonl")  # any other name for PAGE or ALTO is a folder's

Pages = Annotated[list[Path], Argument(metavar="PAGE...", help="Photos or scans, or folders.")]


def read(
    model: options.Model,
    paths: Annotated[
        list[Path],
        Argument(metavar="PAGE...", help="Images, PDFs, PAGE or ALTO files, or folders."),
    ],
    form: Annotated[PageFormat | None, Option("--format", show_default="text")] = None,
    unknown: Annotated[
        str | None, Option(metavar="MARK", help="In text, print this for an unknown symbol.")
    ] = None,
    direction: options.TaughtDirection = None,
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            help="A resumable file of results or folder of XML, or an .html page of reasons.",
        ),
    ] = None,
    document: Annotated[
        Path | None,
        Option(metavar="FILE", help="Save the readings here. Corrections made in it stand."),
    ] = None,
    jobs: options.Jobs = -1,
    scheduler: batch.Scheduler = None,
) -> None:
    """Read pages or lines: as text, as a record with a box for each symbol, or as PAGE or ALTO."""
    from inkgraph.tasks.batch.pages import XML_FORMATS, Read

    suffix = output.suffix.lower() if output else ""
    for file in (document, output if suffix in (".html", ".xml") else None):
        if file and not file.parent.is_dir():
            raise InkgraphError(f"{file}: there is no folder {file.parent}")
    if form is None and suffix == ".xml":
        raise InkgraphError(f"{output}: give --format page or --format alto")
    form = form or PageFormat(batch.format_of(output, PageFormat.TEXT))
    job = Read(direction.value if direction else None, form.value, unknown, *_saved_in(document))
    if output and suffix == ".html":
        if scheduler or form in XML_FORMATS:
            other = "--scheduler" if scheduler else f"--format {form}"
            raise InkgraphError(f"an .html page is made on its own, here: leave out {other}")
        _read_with_overlay(job, model, paths, output, jobs)
    elif form in XML_FORMATS:
        _read_as_xml(job, model, paths, output, jobs, scheduler)
    else:
        batch.run(job, model, paths, form, output, jobs, scheduler)


def _saved_in(document: Path | None) -> tuple[str, ...]:
    if document is None:
        return ()
    from inkgraph.document import Document

    return str(document.absolute()), Document(document).corrections()


def _read_with_overlay(job: "Read", file: Path, paths: list[Path], output: Path, jobs: int) -> None:
    from inkgraph.model.file import read_model
    from inkgraph.tasks.pages.overlay import writing_overlay

    model, items = read_model(file), _some(job.items(paths))

    def outcomes() -> Iterator["Outcome"]:
        with writing_overlay(output) as add:
            yield from (job.watched(model, [item], jobs, add) for item in items)

    batch.report(job, job.form, outcomes())


def _read_as_xml(
    job: "Read",
    file: Path,
    paths: list[Path],
    output: Path | None,
    jobs: int,
    scheduler: str | None,
) -> None:
    from inkgraph.model.file import encode_model, read_model
    from inkgraph.tasks.batch.page_folder import KIND, PageFolder
    from inkgraph.tasks.batch.results import digest

    model, items = read_model(file), _some(job.items(paths))
    work = partial(batch.work_on, job, model, jobs, scheduler)
    if output and (output.suffix.lower() not in _FILES or output.is_dir()):
        folder = PageFolder(output, paths, f"{digest(encode_model(model))} {job}")
        batch.report(job, job.form, _counted(folder.fill(items, work)))
        say(f"{output} is complete")
        return
    several = InkgraphError("each page is a file of its own: name a folder for them with -o")
    if len(first := list(islice(items, 2))) > 1:
        raise several
    if output:
        check_output(output, KIND)
    ((_, outcome),) = work(iter(first))
    batch.report(job, job.form, [outcome._replace(rows=[])])
    if len(outcome.rows) > 1:
        raise several
    if output:
        write_output(output, outcome.rows[0][-1], KIND)
    else:
        sys.stdout.buffer.write(outcome.rows[0][-1])


def _some(items: Iterator["Item"]) -> Iterator["Item"]:
    if not (first := next(items, None)):
        raise InkgraphError("no images were found there")
    return chain([first], items)


def _counted(outcomes: Iterable["Outcome"]) -> Iterator["Outcome"]:
    done = 0
    for outcome in outcomes:
        yield outcome
        if sys.stderr.isatty():
            print(f"{(done := done + outcome.tried):,} done", end="\r", file=sys.stderr)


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
