"""`inkgraph demo` and `inkgraph learn`."""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, BadParameter, Option

from inkgraph.cli import options
from inkgraph.cli.output import say, track
from inkgraph.errors import InkgraphError
from inkgraph.files import unused_name

if TYPE_CHECKING:
    from inkgraph.concept.concept import Example
    from inkgraph.ink.page import Direction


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
    output: Annotated[Path, Option("--output", "-o", metavar="MODEL", help="The file to write.")],
    sources: Annotated[
        list[Path] | None,
        Argument(
            metavar="SOURCE...",
            help="A folder with a subfolder for each label, or of lines with NAME.gt.txt; a PAGE "
            "or ALTO file, or a folder of them; boxes as COCO, YOLO or Pascal VOC; a CSV of paths "
            "and labels; a labelled .ndjson or .inkml file; or one sheet with "
            "--transcript or --rows.",
        ),
    ] = None,
    add: Annotated[bool, Option("--add", help="Add to MODEL instead of replacing it.")] = False,
    unlabelled: Annotated[
        list[Path] | None,
        Option(
            metavar="PATH", help="More symbols, lines or pages of this writing, with no labels."
        ),
    ] = None,
    forget_inferred: Annotated[
        bool, Option("--forget-inferred", help="With --add: drop what came from unlabelled ones.")
    ] = False,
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
    from inkgraph.tasks.teach.learn import (
        extended,
        read_sources,
        read_unlabelled,
        replace_model,
        studied,
        with_unlabelled,
    )

    if not sources and not (add and output.exists() and (unlabelled or forget_inferred)):
        raise BadParameter(
            "give labelled examples, or --add to a model with --unlabelled or --forget-inferred",
            param_hint="SOURCE",
        )
    sources = sources or []
    way: Direction | None = direction.value if direction else None
    given: dict[str, Any] = {"method": method and method.value, "rotate": rotate, "mirror": mirror}
    changes = {name: value for name, value in given.items() if value is not None}
    held = ModelStore(output).read() if add else Recogniser()
    if sources:
        say(f"Reading {', '.join(map(str, sources))}")
    if transcript is None and rows is None:
        examples = read_sources(sources, way, held, _aligning, jobs)
    else:
        examples = _sheet_examples(sources, transcript, rows, way or "ltr", output)

    @cache
    def taught(old: Recogniser) -> Recogniser:
        old = old.taught if forget_inferred else old
        old = old.with_settings(old.settings._replace(**changes))
        return extended(old, examples) if add else old.with_examples(examples)

    more = []
    if unlabelled:
        more = read_unlabelled(unlabelled, taught(held.taught), way, _reading, jobs)

    def learned(old: Recogniser) -> Recogniser:
        return studied(with_unlabelled(taught(old), more, jobs))

    if add:
        if not output.exists():
            say(f"There is no {output} to add to, so it is a new model.")
        model = ModelStore(output).update(learned)
    elif backup := replace_model(output, model := learned(held)):
        say(f"What {output} held is kept as {backup}. To add to a model, use --add.")
    sizes = len(model.labels), len(model.taught.concepts), len(model.taught.examples)
    print("Learned {} labels, as {} concepts, from {} examples.".format(*sizes))
    if inferred := len(model.examples) - len(model.taught.examples):
        print(f"Inferred the labels of {inferred:,} more symbols.")


def _reading(files: Sequence[Path]) -> Iterable[Path]:
    return track(files, "Reading the unlabelled")


def _aligning(rounds: Sequence[int]) -> Iterable[int]:
    return track(rounds, "Aligning the lines")


def _sheet_examples(
    sheets: list[Path],
    transcript: Path | None,
    rows: str | None,
    direction: "Direction",
    output: Path,
) -> list["Example"]:
    from inkgraph.model.recogniser import to_examples
    from inkgraph.tasks.pages.sheet import SheetError, read_sheet
    from inkgraph.tasks.teach.label_files import read_text

    if len(sheets) != 1:
        raise InkgraphError("teach one sheet at a time, and use --add for the next")
    text = None if transcript is None else read_text(transcript)
    labels = None if rows is None else rows.split()
    try:
        return to_examples(
            *read_sheet(sheets[0], text, rows=labels, direction=direction, track=_aligning)
        )
    except SheetError as error:
        error.picture.save(shown := unused_name(output.with_suffix(".png"), "found"))
        raise InkgraphError(f"{error}. See them in {shown}") from None
