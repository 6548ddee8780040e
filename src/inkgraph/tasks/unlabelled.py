"""The symbols in files that nobody labelled, whether each holds one, a line or a page."""

import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from math import log
from pathlib import Path
from statistics import median_low
from typing import NamedTuple

import numpy as np

from inkgraph.errors import ImageError, InkgraphError
from inkgraph.formats.folders import PAGE_SUFFIXES, STROKE_SUFFIXES, suffix_of, symbol_files
from inkgraph.formats.layouts import SUFFIX as XML
from inkgraph.graph.extract import to_graphs
from inkgraph.ink import page as pages
from inkgraph.ink.drawing import Drawing, read_drawings
from inkgraph.ink.page import Box, Direction
from inkgraph.model.recogniser import CHUNK, Recogniser
from inkgraph.tasks.pages.read import read_pages

LEAST_IN_A_LINE = 4  # symbols that spacing finds. One symbol may well be in three parts
VOTERS = 9  # files that speak for all the others of their folder and size
SIZES = 64  # the ratio of the largest to the smallest file that vote together

Track = Callable[[Sequence[Path]], Iterable[Path]]


class Found(NamedTuple):
    """One symbol. If it was cut from a line or page it has a box, and may not be `known`."""

    drawing: Drawing
    page: int | None = None
    box: Box | None = None
    known: bool = True


def unlabelled_files(paths: Sequence[Path]) -> list[Path]:
    if missing := [path for path in paths if not path.exists()]:
        raise InkgraphError(f"{missing[0]}: there is no such file or folder")
    if not (files := list(dict.fromkeys(symbol_files(paths, PAGE_SUFFIXES)))):
        raise InkgraphError(f"{', '.join(map(str, paths))}: no images were found there")
    return files


def find_symbols(
    paths: Sequence[Path],
    model: Recogniser,
    enough: int,
    direction: Direction | None = None,
    track: Track = iter,
    n_jobs: int | None = None,
) -> list[Found]:
    """The symbols of the files, or of a random choice of files if fewer hold `enough`.

    Lines and pages are cut by `model`, or by their spacing if it is empty.
    A file that cannot be read is left out, with a warning.
    """
    files = unlabelled_files(paths)
    writing, count = _lines_and_pages(files, direction or "ltr"), 0
    found: dict[Path, list[Found]] = {}
    for file in track([files[i] for i in np.random.default_rng(0).permutation(len(files))]):
        with leaving_out():
            cut = _cut(file, model, direction, n_jobs) if file in writing else None
            found[file] = list(map(Found, read_drawings(file)) if cut is None else cut)
        if (count := count + len(found.get(file, ()))) >= enough:
            break
    symbols = [symbol for file in files for symbol in found.get(file, ())]
    chunks = (symbols[i : i + CHUNK] for i in range(0, len(symbols), CHUNK))
    if not (usable := [symbol for chunk in chunks for symbol in _usable(chunk)]):
        raise InkgraphError(f"{', '.join(map(str, paths))}: no symbols were found there")
    return usable


def _lines_and_pages(files: Sequence[Path], direction: Direction) -> set[Path]:
    """One picture can mislead, so the files of a folder that are of about one size vote."""
    folders, groups = defaultdict(list), defaultdict(list)
    for file in files:
        if suffix_of(file.name) not in {*STROKE_SUFFIXES, XML}:
            with suppress(OSError):
                folders[file.parent].append((file, file.stat().st_size + 1))
    for folder, members in folders.items():
        usual = median_low(size for _, size in members)
        few = len(members) < VOTERS  # then they vote with those of the folders beside theirs
        for file, size in members:
            groups[folder.parent if few else folder, few, round(log(size / usual, SIZES))].append(
                file
            )
    chosen = {file for file in files if suffix_of(file.name) == XML}
    for group in groups.values():
        voters = group[:: -(-len(group) // VOTERS)]
        if median_low(_count(file, direction) for file in voters) >= LEAST_IN_A_LINE:
            chosen.update(group)
    return chosen


def _count(file: Path, direction: Direction) -> int:
    """The symbols on the first page that has any."""
    with suppress(ImageError):
        return next(filter(None, (len(p.symbols) for p in pages.read_pages(file, direction))), 0)
    return 0


def _cut(
    file: Path, model: Recogniser, direction: Direction | None, n_jobs: int | None
) -> Iterator[Found]:
    if model.examples:
        for reading in read_pages(model, file, direction, n_jobs):
            yield from (
                Found(s.drawing, reading.page.number, s.box, s.known) for s in reading.symbols
            )
    else:
        for page in pages.read_pages(file, direction or "ltr"):
            yield from (Found(s.drawing, page.number, s.box) for s in page.symbols)


def _usable(symbols: Sequence[Found]) -> Sequence[Found]:
    """Less the blank and the too intricate, which halving finds."""
    with suppress(ImageError) if (half := len(symbols) // 2) else leaving_out():
        to_graphs([symbol.drawing for symbol in symbols])
        return symbols
    return [*_usable(symbols[:half]), *_usable(symbols[half:])] if half else []


@contextmanager
def leaving_out() -> Iterator[None]:
    """Warn of a bad image, and go on."""
    try:
        yield
    except ImageError as error:
        warnings.warn(f"{error}, so it is left out", stacklevel=1)
