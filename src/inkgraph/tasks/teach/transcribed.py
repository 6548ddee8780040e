"""Teaching from transcribed writing of any kind: images of lines, and PAGE and ALTO files."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from inkgraph.errors import InkgraphError
from inkgraph.formats.folders import PathLike
from inkgraph.formats.layouts import layout_files
from inkgraph.ink.drawing import Drawing
from inkgraph.ink.taught_line import Direction, TaughtLine
from inkgraph.read.align import Track
from inkgraph.tasks.teach.layouts import glyph_examples, outlined_lines
from inkgraph.tasks.teach.lines import aligned_examples, has_transcripts, transcribed_lines

HELPING_LINES = 60  # of those that need no aligning, aligned again beside the others


def read_lines(
    source: PathLike | Iterable[PathLike], direction: Direction | None = None
) -> tuple[list[Drawing], list[str]]:
    """A drawing and a label for each character of some transcribed lines, as `fit` takes them.

    A line that has no transcript, or does not fit it, is left out with a warning that names it.

    Parameters
    ----------
    source
        A PAGE or ALTO file, an image that has `NAME.gt.txt` beside it, or a folder or list of
        those. Where a file outlines a line's glyphs, they are taught as they are.
    direction : {"ltr", "rtl", "ttb", "ttb-rtl"}, optional
        By default, what a PAGE or ALTO file states, or else rows that run as the script does.
    """
    sources = [source] if isinstance(source, str | os.PathLike) else source
    return line_examples(list(map(Path, sources)), direction)


def is_transcribed(source: Path) -> bool:
    return bool(layout_files(source)) or has_transcripts(source)


def line_examples(
    sources: Sequence[Path],
    direction: Direction | None,
    held: Sequence[TaughtLine] = (),
    track: Track = iter,
) -> tuple[list[Drawing], list[str]]:
    """The examples of those lines in `sources` that are not among the `held`."""
    outlined = [line for source in sources for line in outlined_lines(source, direction)]
    images = [source for source in sources if has_transcripts(source) or not layout_files(source)]
    lines = transcribed_lines(images, direction) + [it.line for it in outlined if not it.glyphs]
    if not (lines or outlined):
        raise InkgraphError(
            "there is no line with writing and a transcript in NAME.gt.txt, PAGE or ALTO"
        )
    known = set(map(_key, held))
    lines = [line for line in lines if _key(line) not in known]
    outlined = [it for it in outlined if it.glyphs and _key(it.line) not in known]
    given = list(glyph_examples(outlined)) if outlined else []
    beside = [*held, *dict.fromkeys(d.place.line for d, _ in given if d.place)][-HELPING_LINES:]
    drawings, labels = aligned_examples(lines, beside, track) if lines else ([], [])
    return drawings + [drawing for drawing, _ in given], labels + [label for _, label in given]


def _key(line: TaughtLine) -> tuple[str, bytes]:
    return line.text, line.pixels.tobytes()
