"""`inkgraph ask`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from inkgraph.cli import options
from inkgraph.cli.output import Format, print_rows, say, track
from inkgraph.errors import InkgraphError


def ask(
    paths: Annotated[
        list[Path],
        Argument(metavar="[MODEL] PATH...", help="Unlabelled symbols, lines or pages, or folders."),
    ],
    count: Annotated[int, Option("--count", "-n", min=1, help="How many to ask about.")] = 10,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FOLDER", help="A new folder for their pictures."),
    ] = None,
    form: Annotated[Format, Option("--format")] = Format.TABLE,
    direction: options.TaughtDirection = None,
    jobs: options.Jobs = -1,
) -> None:
    """Name the symbols whose labels would help most, the best first."""
    from inkgraph.formats.folders import PAGE_SUFFIXES, suffix_of
    from inkgraph.model.file import read_model
    from inkgraph.model.recogniser import Recogniser
    from inkgraph.tasks.questions import COLUMNS, symbol_questions, write_pictures

    model = Recogniser()
    if paths[0].is_file() and suffix_of(paths[0].name) not in {*PAGE_SUFFIXES, ".xml"}:
        model, paths = read_model(paths[0]), paths[1:]
    if not paths:
        raise InkgraphError("give the unlabelled symbols, lines or pages after the model")
    if output and output.exists() and any(output.iterdir()):
        raise InkgraphError(f"{output}: the folder is not empty. Name a new one")
    way: Any = direction.value if direction else None
    questions = symbol_questions(model, paths, count, way, lambda f: track(f, "Reading"), jobs)
    if output:
        write_pictures(questions, output)
        say(f"Move each picture in {output} to a subfolder named after its label, and learn it.")
    print_rows(COLUMNS, [question.row() for question in questions], form)
