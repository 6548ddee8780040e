"""The command line: thin, with no logic of its own."""

import atexit
import gc
import io
import os
import sys
import warnings

import typer

from inkgraph.cli import ask, audit, conn, find, inspect, pages, paper, studio, teach, use
from inkgraph.cli.output import say
from inkgraph.errors import InkgraphError

# Commands import the library when they run, so that `--help` is quick.
app = typer.Typer(
    help="Learn hand-drawn symbols from a few examples, and see why they were recognised.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (teach.demo, teach.learn, use.classify, use.explain, inspect.show, inspect.evaluate):
    app.command()(command)
app.command()(pages.read)
app.command()(pages.group)
app.command()(find.find)
app.command()(find.search)
app.command()(ask.ask)
app.command()(audit.audit)
app.command()(paper.reproduce)
app.command()(studio.studio)
app.add_typer(conn.app, name="conn")


def main() -> None:
    # --jobs spreads the work. These libraries' own threads only spin on arrays as small as ours.
    for threads in ("OPENCV_FOR_THREADS_NUM", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(threads, "1")
    gc.set_threshold(100_000)  # starting makes many objects and next to no garbage
    atexit.register(gc.freeze)  # and ending frees them all, with no need to search among them
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    warnings.showwarning = lambda message, *_, **__: say(f"warning: {message}")
    try:
        app(prog_name="inkgraph")
    except (InkgraphError, OSError) as error:
        named = isinstance(error, OSError) and error.filename
        say(f"error: {error.filename}: {error.strerror}" if named else f"error: {error}")  # type: ignore[union-attr]
        sys.exit(1)
