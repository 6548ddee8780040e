"""Transcribed lines to examples, less the lines that do not fit what they are said to say."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from inkgraph.errors import InkgraphError
from inkgraph.graphemes import SPACE, spelling
from inkgraph.ink.band import band_of
from inkgraph.ink.drawing import Drawing, working_pixels
from inkgraph.ink.taught_line import Place, TaughtLine
from inkgraph.match.scan import strip
from inkgraph.read.align import Alignment, Track, align
from inkgraph.read.chain import GAP
from inkgraph.read.cutouts import Spans

MAX_LINES, MAX_SYMBOLS = 5_000, 1_000
NARROWEST = 2  # columns a symbol, on average, below which a transcript cannot be the line's
STRETCH = 3  # typical letters, over which a misfit is averaged
UNCLAIMED = 12.0  # the misfit of a column whose ink no symbol takes
# A line is left out if its worst stretch, or all of it, fits this many times worse than is usual.
WORST_STRETCH, WORST_LINE = 3.0, 3.5
LEAST_STRETCH, LEAST_LINE = 0.6, 0.3  # the usual misfits, at the least
QUOTED = 6  # symbols on each side of the place


class Taught(NamedTuple):
    """What one line gave: its examples, or else why it gave none."""

    drawings: list[Drawing]
    labels: list[str]
    problem: str = ""


def teach_lines(
    lines: Sequence[TaughtLine], track: Track = iter, symbols: Sequence[Sequence[str]] = ()
) -> list[Taught]:
    """Align all of the lines together. `symbols` may stand in for each line's own."""
    check_line_count(len(lines))
    said = list(symbols) or [line.symbols for line in lines]
    bands = [band_of(line.ink) for line in lines]
    usual = float(np.median([band.spread for band in bands]))
    steps = [strip.step_of(band, usual) for band in bands]
    problems = [
        _past_limits(s, b.ink.shape[1] / step)
        for s, b, step in zip(said, bands, steps, strict=True)
    ]
    taught = [Taught([], [], problem) for problem in problems]
    if not (fitting := [i for i, problem in enumerate(problems) if not problem]):
        return taught
    numbers = {SPACE: GAP}
    texts = [
        np.array([numbers.setdefault(spelling(s).letter, len(numbers) - 1) for s in said[i]])
        for i in fitting
    ]
    alignments = align([strip.to_strip(bands[i], steps[i]) for i in fitting], texts, track)
    for i, alignment, wrong in zip(fitting, alignments, _misfit_symbols(alignments), strict=True):
        if wrong is None:
            taught[i] = _examples(lines[i], said[i], alignment.owners, steps[i])
        else:
            taught[i] = Taught([], [], _misfit_message(said[i], wrong))
    return taught


def check_line_count(count: int) -> None:
    if count > MAX_LINES:
        raise InkgraphError(f"{count:,} lines are over the limit of {MAX_LINES:,}")


def _past_limits(symbols: Sequence[str], columns: float) -> str:
    if len(symbols) > MAX_SYMBOLS or columns > strip.MAX_COLUMNS:
        return f"the line is over the limit of {MAX_SYMBOLS:,} symbols, or as long as that"
    if columns < NARROWEST * len(symbols):
        return f"its transcript has {len(symbols)} characters, which is more than the line can hold"
    return ""


def _misfit_symbols(alignments: list[Alignment]) -> list[int | None]:
    """For each line, the symbol where it goes wrong, or None if it fits about as well as most."""
    widths = np.concatenate([np.bincount(a.owners[a.owners != GAP]) for a in alignments])
    window = np.ones(round(STRETCH * np.median(widths[widths > 0])))
    stretches, wholes = [], []
    for owners, misfits, inked in alignments:
        misfits = np.where(owners == GAP, UNCLAIMED * (inked == 1), np.minimum(misfits, UNCLAIMED))
        # An initial or a filler at either end spoils no letter.
        inner = (
            np.maximum.accumulate(owners != GAP) & np.maximum.accumulate(owners[::-1] != GAP)[::-1]
        )
        stretch = np.convolve(np.nan_to_num(misfits) * inner, window / len(window))
        stretches.append(stretch[len(window) // 2 :][: len(owners)])
        wholes.append(np.nansum(misfits) / max(np.isfinite(misfits) @ inked, 1))
    stretch_limit = WORST_STRETCH * max(
        np.median([each.max() for each in stretches]), LEAST_STRETCH
    )
    whole_limit = WORST_LINE * max(np.median(wholes), LEAST_LINE)
    found: list[int | None] = []
    for (owners, _, _), stretch, whole in zip(alignments, stretches, wholes, strict=True):
        fits = stretch.max() < stretch_limit and whole < whole_limit
        found.append(None if fits else max(0, int(owners[: stretch.argmax() + 1].max())))
    return found


def _misfit_message(symbols: Sequence[str], at: int) -> str:
    near = symbols[max(0, at - QUOTED) : at + QUOTED + 1]
    quote = (" " if any(len(spelling(s).letter) > 2 for s in near) else "").join(near)
    return f"the ink does not fit the transcript near character {at + 1}, in “{quote.strip()}”"


def _examples(line: TaughtLine, symbols: Sequence[str], owners: np.ndarray, step: float) -> Taught:
    columns = np.flatnonzero(owners != GAP)
    numbers, firsts, widths = np.unique(owners[columns], return_index=True, return_counts=True)
    spans, ends = Spans(line.ink, step, line.is_column), columns[firsts] + [[0], [1]] * widths
    (inks, boxes), (starts, stops) = spans.cut_out(*ends), spans.in_pixels(ends).round(2).tolist()
    sizes = spans.sizes(boxes)
    taught = Taught([], [])
    for i in np.flatnonzero(sizes).tolist():
        number = int(numbers[i])
        count = len(symbols) - number if line.direction == "rtl" else number + 1
        place = Place(line, number, starts[i], stops[i])
        name = f"{line.name}{'.' if '#' in line.name else '#'}{count}"
        pixels = working_pixels(np.invert(inks.image(i)))
        taught.drawings.append(Drawing(name, pixels, size=sizes[i], place=place))
        taught.labels.append(symbols[number])
    return taught
