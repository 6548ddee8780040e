"""Teaching from images of lines that have their transcripts beside them."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from inkgraph.errors import InkgraphError
from inkgraph.formats.folders import PAGE_SUFFIXES, PathLike, symbol_files
from inkgraph.formats.images import naming
from inkgraph.graphemes import SPACE, runs_leftwards, words_of
from inkgraph.ink.drawing import Drawing, grey_of
from inkgraph.ink.page import Direction, Page, line_of
from inkgraph.ink.taught_line import TaughtLine
from inkgraph.read.align import Track
from inkgraph.read.transcripts import check_line_count, teach_lines
from inkgraph.tasks.teach.label_files import read_text

TRANSCRIPT = ".gt.txt"


def aligned_examples(
    lines: Sequence[TaughtLine], beside: Sequence[TaughtLine] = (), track: Track = iter
) -> tuple[list[Drawing], list[str]]:
    """The examples of `lines`. Those `beside` them, taught before, help to align them."""
    taught = teach_lines([*lines, *beside], track)[: len(lines)]
    for line, (_, _, problem) in zip(lines, taught, strict=True):
        if problem:
            _leave_out(line.name, problem)
    if not (drawings := [drawing for each in taught for drawing in each.drawings]):
        raise InkgraphError(f"{lines[0].name}: {taught[0].problem}, and no other line fits either")
    return drawings, [label for each in taught for label in each.labels]


def transcribed_lines(sources: Iterable[PathLike], direction: Direction | None) -> list[TaughtLine]:
    pairs = list(transcribed_files(sources))
    check_line_count(sum(len(texts) for _, texts in pairs))
    leftwards = runs_leftwards("".join(text for _, texts in pairs for text in texts))
    direction = direction or ("rtl" if leftwards else "ltr")
    return [line for image, texts in pairs for line in _lines_in(image, texts, direction)]


def transcribed_files(
    sources: Iterable[PathLike], endings: Sequence[str] = (TRANSCRIPT,)
) -> Iterator[tuple[Path, list[str]]]:
    """Each image and the lines of its transcript."""
    for source in map(Path, sources):
        images = _images(source)
        transcripts = {image: transcript_of(image, endings) for image in images}
        folders = {image.parent for image, transcript in transcripts.items() if transcript}
        for image, transcript in transcripts.items():
            if transcript is None:
                if image.parent in folders or not folders:  # any other folder may be a label's
                    _leave_out(image, f"it has no transcript, {image.stem}{endings[0]}")
            elif texts := [
                SPACE.join(w) for w in map(words_of, read_text(transcript).splitlines()) if w
            ]:
                yield image, texts
            else:
                _leave_out(transcript, "the transcript is empty")


def has_transcripts(source: Path, endings: Sequence[str] = (TRANSCRIPT,)) -> bool:
    return any(transcript_of(image, endings) for image in _images(source, quiet=True))


def transcript_of(image: Path, endings: Sequence[str] = (TRANSCRIPT,)) -> Path | None:
    """NAME.gt.txt goes with NAME.png, and with OCRopus's NAME.bin.png and NAME.nrm.png."""
    stems = image.stem, image.stem.removesuffix(".bin").removesuffix(".nrm")
    paths = (image.with_name(stem + ending) for ending in endings for stem in stems)
    return next((path for path in paths if path.is_file()), None)


def _images(source: Path, quiet: bool = False) -> list[Path]:
    files = symbol_files([source], PAGE_SUFFIXES | {".txt"}, quiet)
    return [file for file in files if file.suffix.lower() in PAGE_SUFFIXES]


def _lines_in(image: Path, texts: list[str], direction: Direction) -> list[TaughtLine]:
    with naming(str(image)):
        pixels = grey_of(image)
        found = Page(pixels, direction).lines if len(texts) > 1 else [line_of(pixels, direction)]
    lines = [line for line in found if line]
    if len(lines) != len(texts):
        mismatch = f"it has {len(lines)} lines of writing, but its transcript has {len(texts)}"
        _leave_out(image, mismatch if lines else "it has no writing")
        return []
    names = [f"{image}#{i + 1}" for i in range(len(lines))] if len(lines) > 1 else [str(image)]
    return [
        TaughtLine(name, np.invert(line.ink), text, direction)
        for name, line, text in zip(names, lines, texts, strict=True)
    ]


def _leave_out(name: object, why: str) -> None:
    warnings.warn(f"{name} is left out: {why}", stacklevel=3)
