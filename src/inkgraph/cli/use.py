"""`inkgraph classify` and `inkgraph explain`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from inkgraph.cli import batch, options
from inkgraph.cli.output import Format, harmless, print_rows
from inkgraph.files import writing_output


def classify(
    model: options.Model,
    paths: Annotated[list[Path], Argument(metavar="PATH...", help="Images, or folders of them.")],
    form: Annotated[
        Format | None, Option("--format", show_default="a table, or as the output is named")
    ] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="A .csv or .jsonl file. Run again to resume writing it."),
    ] = None,
    jobs: options.Jobs = -1,
    scheduler: batch.Scheduler = None,
) -> None:
    """Label images. One that cannot be read gets an error in its row, and the exit status is 1."""
    from inkgraph.tasks.batch.jobs import Classify

    chosen = form or batch.format_of(output, Format.TABLE)
    batch.run(Classify(), model, paths, chosen, output, jobs, scheduler)


def explain(
    model: options.Model,
    image: Annotated[Path, Argument(help="One symbol.")],
    output: Annotated[
        Path | None, Option("--output", "-o", help="A .html, .svg or .json file.")
    ] = None,
    against: Annotated[str | None, Option(metavar="LABEL", help="Say why not this label.")] = None,
) -> None:
    """Say why an image gets its label."""
    from inkgraph.model.file import read_model
    from inkgraph.tasks.teach.labels import label_named

    recogniser = read_model(model)
    why = recogniser.explain(image, label_named(recogniser, against) if against else None)
    if output:
        with writing_output(output, "an explanation"):
            why.save(output)
    print(*map(harmless, why.sentences), sep="\n")
    if not output:
        print()
        rows = [
            (e.source, e.kind, " ".join(e.parts), " ".join(e.query_parts), f"{e.cost:.4f}", e.note)
            for e in why.edits
        ]
        print_rows(("against", "kind", "its parts", "the image's", "cost", "edit"), rows)
