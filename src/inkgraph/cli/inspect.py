"""`inkgraph show` and `inkgraph evaluate`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from inkgraph.cli import options
from inkgraph.cli.output import harmless, print_rows, say, track
from inkgraph.errors import InkgraphError
from inkgraph.files import check_output, write_output

MARKED_LINES = "a page of marked lines"
MOST_CONFUSIONS = 20


def show(
    model: options.Model,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="An .html page with every part's ranges and history."),
    ] = None,
) -> None:
    """Draw each concept, with its counts and ranges."""
    from inkgraph.explain import pages, terminal
    from inkgraph.model.file import read_model

    concepts = (held := read_model(model)).concepts
    if output and output.suffix.lower() != ".html":
        raise InkgraphError(f"{output}: concepts are saved as .html")
    if output:
        if any(example.drawing.boxed for example in held.examples):
            from inkgraph.tasks.drawings.export import concepts_page

            page = concepts_page(held)
        else:
            page = pages.render("concepts.html", concepts=concepts)
        write_output(output, page.encode(errors="backslashreplace"), "a page of concepts")
    for concept in () if output else concepts:
        print(*map(harmless, terminal.concept_lines(concept)), "", sep="\n")
    counts = [
        {"concept": c.name, "examples": len(c.examples), **c.graph.counts()} for c in concepts
    ]
    print_rows(list(counts[0]) if counts else ["concept"], [list(row.values()) for row in counts])


def evaluate(
    paths: Annotated[
        list[Path],
        Argument(
            metavar="[MODEL] SOURCE",
            help="A labelled folder, CSV, .ndjson or .inkml file; or, with a MODEL, lines or "
            "pages with their transcripts, or drawings with their boxes.",
        ),
    ],
    shots: Annotated[int, Option(min=1, help="Examples to teach of each class.")] = 5,
    draws: Annotated[int, Option(min=1, help="How many random draws.")] = 10,
    seed: Annotated[int, Option(min=0)] = 0,
    as_json: Annotated[bool, Option("--json", help="Print the results as JSON.")] = False,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="For lines: an .html page of each over its reading."),
    ] = None,
    direction: options.TaughtDirection = None,
    method: options.Method = options.MethodName.ELASTIC,
    rotate: options.Rotate = None,
    mirror: options.Mirror = None,
    jobs: options.Jobs = -1,
) -> None:
    """Test a model on examples or, with no model, teach random draws and test on the rest."""
    from inkgraph.formats.boxes import holds_boxes
    from inkgraph.model.file import read_model
    from inkgraph.tasks.evaluate import evaluate_draws, evaluate_model
    from inkgraph.tasks.evaluate_reading import is_readable
    from inkgraph.tasks.teach.learn import read_examples

    if len(paths) > 2:
        raise InkgraphError("give one source of examples, or a model and one source")
    say(f"Reading {paths[-1]}")
    if len(paths) == 2 and not output and holds_boxes(paths[1]):
        _evaluate_finding(paths[0], paths[1], as_json)
        return
    if len(paths) == 2 and is_readable(paths[1]):
        _evaluate_reading(paths[0], paths[1], direction, as_json, output, jobs)
        return
    if output:
        raise InkgraphError("--output shows transcribed lines: give a model and a folder of those")
    examples = read_examples(paths[-1], jobs)
    if len(paths) == 2:
        result = evaluate_model(read_model(paths[0]), examples, jobs)
    else:
        settings = options.settings(method, rotate, mirror)
        result = evaluate_draws(
            examples, settings, shots, draws, seed, jobs, lambda d: track(d, "Drawing")
        )
    if as_json:
        print(json.dumps(result.to_dict()))
        return
    spread = f" ± {100 * result.spread:.1f} (sd over {draws} draws of {shots} a class)"
    print(f"Accuracy {result.accuracy:.1%}{spread * (len(paths) == 1)}\n")
    classes = result.per_class()
    print_rows(list(classes[0]), [list(row.values()) for row in classes])
    print("\nConfusion matrix (a row is a true label, a column a predicted one)")
    rows = zip(result.labels, result.confusion.tolist(), strict=True)
    print_rows(["", *result.labels], [[label, *counts] for label, counts in rows])


def _evaluate_finding(model: Path, source: Path, as_json: bool) -> None:
    from inkgraph.model.file import read_model
    from inkgraph.tasks.drawings.score import Mistake, score_finds

    score = score_finds(read_model(model), source)
    if as_json:
        print(json.dumps(score.to_dict()))
        return
    print(f"F1 {score.f1:.1%}, averaged over the labels\n")
    classes = list(score.per_class())
    print_rows(list(classes[0]), [list(row.values()) for row in classes])
    if score.mistakes:
        print()
        print_rows(Mistake._fields, score.mistakes)


def _evaluate_reading(
    model: Path,
    source: Path,
    direction: options.DirectionName | None,
    as_json: bool,
    output: Path | None,
    jobs: int,
) -> None:
    from inkgraph.model.file import read_model
    from inkgraph.tasks.evaluate_reading import evaluate_reading

    if output and output.suffix.lower() != ".html":
        raise InkgraphError(f"{output}: the marked lines are saved as .html")
    if output:
        check_output(output, MARKED_LINES)
    result = evaluate_reading(
        read_model(model),
        source,
        direction.value if direction else None,
        jobs,
        lambda f: track(f, "Reading"),
    )
    if output:
        write_output(output, result.to_html().encode(errors="backslashreplace"), MARKED_LINES)
    found = result.to_dict()
    if as_json:
        print(json.dumps(found))
        return
    print(
        "Character errors {character_error:.1%} of {characters:,} in {lines:,} lines "
        "({character_error_with_spaces:.1%} with spaces); word errors {word_error:.1%}\n"
        "{substitutions} substituted, {insertions} inserted, {deletions} deleted\n".format(**found)
    )
    confusions = found["confusions"][:MOST_CONFUSIONS]
    print_rows(("written", "read", "count"), [list(row.values()) for row in confusions])
