"""`inkgraph demo` and `inkgraph learn`."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from inkgraph.cli import options
from inkgraph.cli.output import say, track
from inkgraph.errors import InkgraphError
from inkgraph.files import unused_name

if TYPE_CHECKING:
    from inkgraph.concept.concept import Example


def demo(
    output: Annotated[Path, Option("--output", "-o", help="A folder for its files.")] = Path(
        "inkgraph-demo"
    ),
    seed: Annotated[int, Option(min=0, help="Chooses the examples.")] = 0,
) -> None:
    """Teach 5 real digits a class, classify 4,950 others, then learn and read a script."""
    from inkgraph.tasks.experiments.demo import TAUGHT_LINES, run_demo, run_lines_demo

    say("Teaching 5 random digits of each class.")
    done = run_demo(output, seed)
    print(f"Taught {done.taught} digits and classified {done.tested:,} others:", end=" ")
    print(f"{done.accuracy:.1%} right, at {done.images_a_second:,.0f} a second on one core.")
    print(f"\n{done.why}\n\nOpen {done.page} to see why. The model is {done.model}.")
    say(f"Teaching {TAUGHT_LINES} transcribed lines of a made-up script.")
    read = run_lines_demo(output, seed)
    print(f"\nRead a page of {read.symbols} touching symbols, with {read.errors} wrong:\n")
    print(f"{read.text}\n\nOpen {read.page} and choose a symbol to see why.")


def learn(
    sources: Annotated[
        list[Path],
        Argument(
            metavar="SOURCE...",
            help="A folder with a subfolder for each label, or of lines with NAME.gt.txt; a PAGE "
            "or ALTO file, or a folder of them; boxes as COCO, YOLO or Pascal VOC; a CSV of paths "
            "and labels; a labelled .ndjson or .inkml file; or one sheet with "
            "--transcript or --rows.",
        ),
    ],
    output: Annotated[Path, Option("--output", "-o", metavar="MODEL", help="The file to write.")],
    add: Annotated[bool, Option("--add", help="Add to MODEL instead of replacing it.")] = False,
    transcript: Annotated[
        Path | None, Option(metavar="FILE", help="The sheet's text, with a line for each row.")
    ] = None,
    rows: Annotated[
        str | None, Option(metavar="LABELS", help='A label for each row, as in "alpha beta".')
    ] = None,
    direction: options.TaughtDirection = None,
    method: Annotated[
        options.MethodName | None,
        Option(help="The default method, or the published one.", show_default="elastic"),
    ] = None,
    rotate: options.Rotate = None,
    mirror: options.Mirror = None,
    jobs: options.Jobs = -1,
) -> None:
    """Learn symbols from examples. An old MODEL that holds others is kept as a backup."""
    from inkgraph.model.recogniser import Recogniser
    from inkgraph.model.store import ModelStore
    from inkgraph.tasks.teach.learn import extended, read_sources, replace_model, studied

    def configured(model: Recogniser) -> Recogniser:
        given: dict[str, Any] = {
            "method": method and method.value,
            "rotate": rotate,
            "mirror": mirror,
        }
        changes = {name: value for name, value in given.items() if value is not None}
        return model.with_settings(model.settings._replace(**changes))

    say(f"Reading {', '.join(map(str, sources))}")
    if transcript is None and rows is None:
        held = ModelStore(output).read() if add else Recogniser()
        examples = read_sources(
            sources, direction.value if direction else None, held, _aligning, jobs
        )
    else:
        examples = _sheet_examples(
            sources, transcript, rows, direction or options.DirectionName.LTR, output
        )
    if add:
        if not output.exists():
            say(f"There is no {output} to add to, so it is a new model.")
        model = ModelStore(output).update(lambda old: studied(extended(configured(old), examples)))
    elif backup := replace_model(
        output, model := studied(configured(Recogniser()).with_examples(examples))
    ):
        say(f"What {output} held is kept as {backup}. To add to a model, use --add.")
    sizes = len(model.labels), len(model.concepts), len(model.examples)
    print("Learned {} labels, as {} concepts, from {} examples.".format(*sizes))


def _aligning(rounds: Sequence[int]) -> Iterable[int]:
    return track(rounds, "Aligning the lines")


def _sheet_examples(
    sheets: list[Path],
    transcript: Path | None,
    rows: str | None,
    direction: options.DirectionName,
    output: Path,
) -> list["Example"]:
    from inkgraph.model.recogniser import to_examples
    from inkgraph.tasks.pages.sheet import SheetError, read_sheet
    from inkgraph.tasks.teach.label_files import read_text

    if len(sheets) > 1:
        raise InkgraphError("teach one sheet at a time, and use --add for the next")
    text = None if transcript is None else read_text(transcript)
    labels = None if rows is None else rows.split()
    try:
        return to_examples(
            *read_sheet(sheets[0], text, rows=labels, direction=direction.value, track=_aligning)
        )
    except SheetError as error:
        error.picture.save(shown := unused_name(output.with_suffix(".png"), "found"))
        raise InkgraphError(f"{error}. See them in {shown}") from None
