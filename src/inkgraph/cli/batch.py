"""What `classify` and `read` share: streaming a job's rows to stdout or to a file."""

import logging
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from inkgraph.cli.output import Format, as_text, heading, print_rows, say
from inkgraph.errors import InkgraphError

if TYPE_CHECKING:
    from inkgraph.model.recogniser import Recogniser
    from inkgraph.tasks.batch.inputs import Item
    from inkgraph.tasks.batch.jobs import Job, Outcome
    from inkgraph.tasks.batch.workers import Done

Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Run on this Dask scheduler, as tcp://host:8786.")
]


def format_of(output: Path | None, usual: str) -> str:
    """The format that the name of `output` asks for."""
    if not output or output.suffix.lower() in (".txt", ".html"):
        return usual
    if output.suffix.lower() in (".csv", ".jsonl"):
        return Format(output.suffix[1:].lower())
    raise InkgraphError(f"{output}: name it .csv or .jsonl, or give a --format")


def run(
    job: "Job",
    model_file: Path,
    paths: list[Path],
    form: str,
    output: Path | None,
    jobs: int,
    scheduler: str | None,
) -> None:
    """Do `job` to everything under `paths`. Raises at the end if any of it failed."""
    from inkgraph.model.file import read_model

    if output and form == Format.TABLE:
        raise InkgraphError("a table is for the screen: write a file as csv or jsonl")
    model, items, tally = read_model(model_file), job.items(paths), _Tally()
    if not (first := next(items, None)):
        raise InkgraphError("no images were found there")
    items, work = chain([first], items), partial(work_on, job, model, jobs, scheduler)
    if output:
        for outcome in _write(job, model, form, output, items, work):
            tally.count(outcome)
            if sys.stderr.isatty():
                print(f"{tally.tried:,} done", end="\r", file=sys.stderr)
        say(f"{output} is complete: {tally.tried:,} done")
        tally.check(job)
    else:
        report(job, form, (outcome for _, outcome in work(items)))


def report(job: "Job", form: str, outcomes: Iterable["Outcome"]) -> None:
    """Print the outcomes as they come. Raises at the end if any of them failed."""
    tally = _Tally()
    _print(job, form, map(tally.count, outcomes))
    tally.check(job)


@dataclass
class _Tally:
    tried: int = 0
    failed: int = 0

    def count(self, outcome: "Outcome") -> "Outcome":
        for note in outcome.notes:
            say(note)
        self.tried += outcome.tried
        self.failed += outcome.failed
        return outcome

    def check(self, job: "Job") -> None:
        if self.failed:
            raise InkgraphError(f"{self.failed} of {self.tried} {job.failure}")


def work_on(
    job: "Job", model: "Recogniser", jobs: int, scheduler: str | None, items: Iterator["Item"]
) -> "Done":
    from inkgraph.tasks.batch.inputs import chunked
    from inkgraph.tasks.batch.workers import run_locally

    chunks = chunked(items, job.items_a_chunk)
    if scheduler is None:
        return run_locally(job, model, chunks, jobs)
    from inkgraph.tasks.batch.cluster import run_on_cluster

    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # it logs what it then raises
    return run_on_cluster(job, model, chunks, scheduler)


def _print(job: "Job", form: str, outcomes: Iterable["Outcome"]) -> None:
    if form == Format.TABLE:
        print_rows(job.columns, (row for outcome in outcomes for row in outcome.rows))
        return
    before = heading(job.columns, form)
    for outcome in outcomes:
        print(before + as_text(job.columns, outcome.rows, form), end="", flush=True)
        before = ""


def _write(
    job: "Job",
    model: "Recogniser",
    form: str,
    output: Path,
    items: Iterator["Item"],
    work: Callable[[Iterator["Item"]], "Done"],
) -> Iterator["Outcome"]:
    """The outcomes that `output` already holds, then the others as they are written."""
    from inkgraph.model.file import encode_model
    from inkgraph.tasks.batch.results import digest, open_results

    batch = {
        "another model, or another version of inkgraph": digest(encode_model(model)),
        "other options": f"{job} as {form}",
    }
    with open_results(output, batch) as results:
        before = heading(job.columns, form)
        for outcome in results.skip(items):
            before = ""
            yield outcome
        for chunk, outcome in work(items):
            results.add(chunk, outcome, before + as_text(job.columns, outcome.rows, form))
            before = ""
            yield outcome
        results.finish()
