"""The examples of a model laid back on their lines, as strips with a span for each."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from inkgraph.ink.band import band_of
from inkgraph.ink.clean import to_ink
from inkgraph.ink.drawing import Drawing
from inkgraph.ink.taught_line import TaughtLine
from inkgraph.match.scan import strip

_CROPS_A_LESSON, _BETWEEN_CROPS = 24, 3


class Lesson(NamedTuple):
    strip: np.ndarray
    examples: np.ndarray  # from the left, by their place in the model
    starts: np.ndarray
    stops: np.ndarray


def examples_by_line(drawings: Sequence[Drawing]) -> dict[TaughtLine, dict[int, int]]:
    """For each line, the example of each of its symbols that has one."""
    lines: dict[TaughtLine, dict[int, int]] = {}
    for i, drawing in enumerate(drawings):
        if place := drawing.place:
            lines.setdefault(place.line, {})[place.number] = i
    return {line: dict(sorted(examples.items())) for line, examples in lines.items()}


def to_lessons(
    drawings: Sequence[Drawing], labels: Sequence[Hashable], columns: bool, usual: float = 0
) -> tuple[list[Lesson], float]:
    """The lessons, and the `usual` spread of the lines. Crops are set in lines of their own."""
    lines = {
        line: held for line, held in examples_by_line(drawings).items() if line.is_column == columns
    }
    bands = [band_of(line.ink) for line in lines]
    usual = usual or float(np.median([band.spread for band in bands]))
    lessons = []
    for band, held in zip(bands, lines.values(), strict=True):
        step, examples = strip.step_of(band, usual), np.array(list(held.values()))
        spans = np.array([drawings[i].place[2:] for i in examples]) / step + strip.MARGIN  # type: ignore[index]
        image = strip.to_strip(band, step)
        starts = np.rint(spans[:, 0]).astype(int).clip(0, image.shape[1] - 1)
        stops = np.rint(spans[:, 1]).astype(int).clip(starts + 1, image.shape[1])
        lessons.append(Lesson(image, examples, starts, stops))
    crops = np.setdiff1d(
        np.arange(len(drawings)), np.concatenate([each.examples for each in lessons])
    )
    if len(crops):
        inks = {i: _trimmed(to_ink(drawings[i]), columns) for i in crops.tolist()}
        lessons += _typeset(inks, labels, _rows_taken(lessons, labels))
    return lessons, usual


def _rows_taken(lessons: list[Lesson], labels: Sequence[Hashable]) -> dict[Hashable, np.ndarray]:
    """The height of each label's ink on the lines, and the row of its centre."""
    found: dict[Hashable, list[tuple[float, float]]] = {}
    for lesson in lessons:
        for example, start, stop in zip(*lesson[1:], strict=True):
            _, top, _, height = cv2.boundingRect((lesson.strip[:, start:stop] > 0.5).view(np.uint8))
            found.setdefault(labels[example], []).append((max(height, 1), top + height / 2))
    return {label: np.median(rows, axis=0) for label, rows in found.items()}


def _typeset(
    inks: dict[int, np.ndarray], labels: Sequence[Hashable], taken: dict[Hashable, np.ndarray]
) -> list[Lesson]:
    """A crop takes its label's size and place on the lines, or else the other crops' scale."""
    usual = np.median(list(taken.values()), axis=0)
    zooms = [taken[labels[i]][0] / len(ink) for i, ink in inks.items() if labels[i] in taken]
    zoom = np.median(zooms or [usual[0] / np.median([len(ink) for ink in inks.values()])])
    order, lessons = np.random.default_rng(0).permutation(list(inks)), []
    for examples in np.array_split(order, -(-len(order) // _CROPS_A_LESSON)):
        blocks = []
        for i in examples:
            height, centre = taken.get(labels[i], (zoom * len(inks[i]), usual[1]))
            height = int(np.clip(round(height), 1, strip.HEIGHT))
            width = max(1, round(inks[i].shape[1] * height / len(inks[i])))
            top = int(np.clip(round(centre - height / 2), 0, strip.HEIGHT - height))
            ink = cv2.resize(inks[i], (width, height), interpolation=cv2.INTER_AREA)
            blocks.append(np.pad(ink, ((top, strip.HEIGHT - height - top), (_BETWEEN_CROPS, 0))))
        stops = np.cumsum([block.shape[1] for block in blocks])
        image = np.pad(np.hstack(blocks), ((0, 0), (0, _BETWEEN_CROPS))).astype(np.float32) / 255
        lessons.append(Lesson(image, examples, np.r_[0, stops[:-1]] + _BETWEEN_CROPS, stops))
    return lessons


def _trimmed(ink: np.ndarray, columns: bool) -> np.ndarray:
    x, y, width, height = cv2.boundingRect((ink > ink.max() // 3).view(np.uint8))
    ink = ink[y : y + height, x : x + width]
    return np.ascontiguousarray(ink.T if columns else ink)
