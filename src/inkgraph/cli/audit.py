"""`inkgraph audit`."""

import json
from collections.abc import Sequence
from typing import Annotated, Any

from typer import Option

from inkgraph.cli import options
from inkgraph.cli.output import harmless, print_rows


def audit(
    model: options.Model,
    as_json: Annotated[bool, Option("--json", help="Print everything as JSON.")] = False,
    jobs: options.Jobs = -1,
) -> None:
    """Find wrong labels, duplicates, classes that are too alike, and what to teach next."""
    from inkgraph.model.file import read_model
    from inkgraph.tasks import audit as task

    found = task.audit(read_model(model), jobs)
    if as_json:
        print(json.dumps(found.to_dict()))
        return
    if found.accuracy is not None:
        print(f"Left out one at a time, {found.accuracy:.1%} of the examples are read rightly.\n")
    columns = ("example", "label", "looks like", "cost as that", "cost as its label")
    wrong, misread = (
        [(found.name(example), *rest) for example, *rest in suspects]
        for suspects in (found.mislabelled, found.misread)
    )
    if wrong or not misread:
        _section("Probably mislabelled", columns, wrong)
    if misread:
        _section("Misread when left out, so check their labels", columns, misread)
    _section(
        "Duplicates",
        ("group", "example", "label"),
        [
            (number, found.name(i), found.examples[i].label)
            for number, group in enumerate(found.duplicates, 1)
            for i in group
        ],
    )
    _section(
        "Classes that are too alike",
        ("this", "and this", "cost", "what separates the first from the second"),
        [
            (*pair.labels, pair.cost, "; ".join(pair.differences) or "nothing")
            for pair in found.alike
        ],
    )
    need = found.needs[0]
    print(harmless(f"Teach another “{need.label}” next: {need.reason}."))


def _section(title: str, columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    print(f"{title}:" if rows else f"{title}: none")
    if rows:
        print_rows(columns, rows)
    print()
