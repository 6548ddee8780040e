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
    lines: Annotated[
        bool | None,
        Option("--lines/--symbols", help="What to ask about.", show_default="as MODEL was taught"),
    ] = None,
    form: Annotated[Format, Option("--format")] = Format.TABLE,
    direction: options.TaughtDirection = None,
    jobs: options.Jobs = -1,
) -> None:
    """Name the symbols or lines whose labels would help most, the best first."""
    from inkgraph.formats.folders import PAGE_SUFFIXES, suffix_of
    from inkgraph.model.file import read_model
    from inkgraph.model.recogniser import Recogniser
    from inkgraph.tasks.questions import COLUMNS, line_questions, symbol_questions, write_pictures

    model = Recogniser()
    if paths[0].is_file() and suffix_of(paths[0].name) not in {*PAGE_SUFFIXES, ".xml"}:
        model, paths = read_model(paths[0]), paths[1:]
    if not paths:
        raise InkgraphError("give the unlabelled symbols, lines or pages after the model")
    if output and output.exists() and any(output.iterdir()):
        raise InkgraphError(f"{output}: the folder is not empty. Name a new one")
    way: Any = direction.value if direction else None
    lines = model.hand is not None if lines is None else lines
    if lines and not model.examples:
        raise InkgraphError("asking for lines takes a model: transcribe any few, and learn them")
    best = line_questions if lines else symbol_questions
    questions = best(model, paths, count, way, lambda f: track(f, "Reading"), jobs)
    if output:
        write_pictures(questions, output)
        step = "Type NAME.gt.txt beside each" if lines else "Sort into a subfolder for each label"
        say(f"The pictures are in {output}. {step}, and learn the folder.")
    print_rows(COLUMNS, [question.row() for question in questions], form)
