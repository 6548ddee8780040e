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
from inkgraph.match.scan.hand import Hand
from inkgraph.read.align import Alignment, Track, align, align_by
from inkgraph.read.chain import GAP
from inkgraph.read.cutouts import Spans

MAX_LINES, MAX_SYMBOLS = 5_000, 1_000
NARROWEST = 2  # columns a symbol, on average, below which a transcript cannot be the line's
STRETCH = 3  # typical letters, over which a misfit is averaged
UNCLAIMED = 12.0  # the misfit of a column whose ink no symbol takes
# A line is left out if its worst stretch, or all of it, fits this many times worse than is usual.
WORST_STRETCH, WORST_LINE = 3.0, 3.5
LEAST_STRETCH, LEAST_LINE = 0.6, 0.3  # the usual misfits, at the least
WORST_BY_A_HAND = 3.0  # the mean misfit of a line that is aligned alone
QUOTED = 6  # symbols on each side of the place


class Taught(NamedTuple):
    """What one line gave: its examples, or else why it gave none."""

    drawings: list[Drawing]
    labels: list[str]
    problem: str = ""


class Placed(NamedTuple):
    """Where the symbols of a line lie, or else why that cannot be said."""

    problem: str = ""
    step: float = 1  # the line's pixels to a column
    numbers: np.ndarray = np.zeros(0, int)  # of the symbols that were found
    ends: np.ndarray = np.zeros((2, 0))  # their first columns, and those after their last
    fits: np.ndarray = np.zeros(0)  # from 0 to 1: how like its letter each is


def teach_lines(
    lines: Sequence[TaughtLine], track: Track = iter, symbols: Sequence[Sequence[str]] = ()
) -> list[Taught]:
    """Align all of the lines together. `symbols` may stand in for each line's own."""
    said = list(symbols) or [line.symbols for line in lines]
    return list(map(_examples, lines, said, place_together(lines, track, said)))


def place_together(
    lines: Sequence[TaughtLine], track: Track = iter, symbols: Sequence[Sequence[str]] = ()
) -> list[Placed]:
    """Each line is aligned, and judged, by what the others show of its letters."""
    check_line_count(len(lines))
    said = list(symbols) or [line.symbols for line in lines]
    bands = [band_of(line.ink) for line in lines]
    usual = float(np.median([band.spread for band in bands]))
    steps = [strip.step_of(band, usual) for band in bands]
    problems = [
        _past_limits(s, b.ink.shape[1] / step)
        for s, b, step in zip(said, bands, steps, strict=True)
    ]
    placed = [Placed(problem) for problem in problems]
    if not (fitting := [i for i, problem in enumerate(problems) if not problem]):
        return placed
    numbers = {SPACE: GAP}
    texts = [
        np.array([numbers.setdefault(spelling(s).letter, len(numbers) - 1) for s in said[i]])
        for i in fitting
    ]
    alignments = align([strip.to_strip(bands[i], steps[i]) for i in fitting], texts, track)
    for i, alignment, wrong in zip(fitting, alignments, _misfit_symbols(alignments), strict=True):
        placed[i] = _placed(said[i], alignment, steps[i], wrong)
    return placed


def place_by(hand: Hand, line: TaughtLine) -> Placed:
    """Align one more line of a hand, at a small share of the cost of `place_together`."""
    band = band_of(line.ink)
    step = strip.step_of(band, float(hand.looks.spread))
    if problem := _past_limits(line.symbols, band.ink.shape[1] / step):
        return Placed(problem)
    numbers = {letter: i for i, letter in enumerate(hand.alphabet.parts[0])} | {SPACE: GAP}
    text = np.array([numbers.get(spelling(s).letter, hand.space) for s in line.symbols])
    alignment = align_by(hand.looks, strip.to_strip(band, step), text)
    (stretch,), (whole,) = _misfits([alignment])
    wrong = _worst_symbol(alignment, stretch) if whole > WORST_BY_A_HAND else None
    return _placed(line.symbols, alignment, step, wrong)


def check_line_count(count: int) -> None:
    if count > MAX_LINES:
        raise InkgraphError(f"{count:,} lines are over the limit of {MAX_LINES:,}")


def _past_limits(symbols: Sequence[str], columns: float) -> str:
    if len(symbols) > MAX_SYMBOLS or columns > strip.MAX_COLUMNS:
        return f"the line is over the limit of {MAX_SYMBOLS:,} symbols, or as long as that"
    if columns < NARROWEST * len(symbols):
        return f"its transcript has {len(symbols)} characters, which is more than the line can hold"
    return ""


def _misfits(alignments: list[Alignment]) -> tuple[list[np.ndarray], list[float]]:
    """For each line, how ill it fits around each column, and on the whole."""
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
    return stretches, wholes


def _misfit_symbols(alignments: list[Alignment]) -> list[int | None]:
    """For each line, the symbol where it goes wrong, or None if it fits about as well as most."""
    stretches, wholes = _misfits(alignments)
    stretch_limit = WORST_STRETCH * max(
        np.median([each.max() for each in stretches]), LEAST_STRETCH
    )
    whole_limit = WORST_LINE * max(np.median(wholes), LEAST_LINE)
    return [
        None if stretch.max() < stretch_limit and whole < whole_limit else _worst_symbol(a, stretch)
        for a, stretch, whole in zip(alignments, stretches, wholes, strict=True)
    ]


def _worst_symbol(alignment: Alignment, stretch: np.ndarray) -> int:
    return max(0, int(alignment.owners[: stretch.argmax() + 1].max()))


def _misfit_message(symbols: Sequence[str], at: int) -> str:
    near = symbols[max(0, at - QUOTED) : at + QUOTED + 1]
    quote = (" " if any(len(spelling(s).letter) > 2 for s in near) else "").join(near)
    return f"the ink does not fit the transcript near character {at + 1}, in “{quote.strip()}”"


def _placed(symbols: Sequence[str], alignment: Alignment, step: float, wrong: int | None) -> Placed:
    if wrong is not None:
        return Placed(_misfit_message(symbols, wrong))
    columns = np.flatnonzero(alignment.owners != GAP)
    owners = alignment.owners[columns]
    numbers, firsts, widths = np.unique(owners, return_index=True, return_counts=True)
    misfits = np.bincount(owners, np.nan_to_num(alignment.misfits[columns]))[numbers] / widths
    return Placed("", step, numbers, columns[firsts] + [[0], [1]] * widths, 1 / (1 + misfits))


def _examples(line: TaughtLine, symbols: Sequence[str], placed: Placed) -> Taught:
    problem, step, numbers, ends, _ = placed
    if problem:
        return Taught([], [], problem)
    spans = Spans(line.ink, step, line.is_column)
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
