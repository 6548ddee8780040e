"""Scoring finds against drawings in which every symbol is boxed."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from inkgraph.errors import InkgraphError
from inkgraph.finding.boxes import overlaps
from inkgraph.formats.boxes import read_annotations
from inkgraph.model.recogniser import Recogniser
from inkgraph.tasks.drawings.find import Found, find
from inkgraph.tasks.teach.boxes import box_on, label_of

HIT = 0.5  # the overlap at which a find is right


class Mistake(NamedTuple):
    file: str
    mistake: str  # "missed", or "false" for a find that has no box
    label: str
    left: int
    top: int
    right: int
    bottom: int


@dataclass
class Score:
    right: Counter[str] = field(default_factory=Counter)
    mistakes: list[Mistake] = field(default_factory=list)

    def add(self, found: Found, truth: Iterable[tuple[str, np.ndarray]]) -> None:
        """The surest find takes its box first, and a box is taken only once."""
        left = list(truth)
        for symbol in found.symbols:
            label, boxes = str(symbol.label), np.reshape([box for _, box in left], (-1, 4))
            fits = overlaps(boxes, np.array(symbol.box)) * [name == label for name, _ in left]
            if fits.max(initial=0) >= HIT:
                del left[fits.argmax()]
                self.right[label] += 1
            else:
                self.mistakes.append(Mistake(found.file, "false", label, *symbol.box))
        self.mistakes += [
            Mistake(found.file, "missed", name, *map(round, box)) for name, box in left
        ]

    def per_class(self) -> Iterator[dict[str, Any]]:
        wrong = Counter((mistake.label, mistake.mistake) for mistake in self.mistakes)
        for label in sorted({*self.right, *(label for label, _ in wrong)}):
            right = self.right[label]
            true, claimed = right + wrong[label, "missed"], right + wrong[label, "false"]
            shares = {"precision": right / max(claimed, 1), "recall": right / max(true, 1)}
            yield {"label": label, "boxes": true, **shares, "f1": 2 * right / (true + claimed)}

    @property
    def f1(self) -> float:
        """The mean over the classes that have boxes."""
        return float(np.mean([row["f1"] for row in self.per_class() if row["boxes"]]))

    def to_dict(self) -> dict[str, Any]:
        mistakes = [mistake._asdict() for mistake in self.mistakes]
        return {"f1": self.f1, "classes": list(self.per_class()), "mistakes": mistakes}


def score_finds(model: Recogniser, source: str | os.PathLike[str]) -> Score:
    score, truth = Score(), read_annotations(Path(source))
    if not any(truth.values()):
        raise InkgraphError(f"{os.fspath(source)}: it has no boxes")
    for image, notes in truth.items():
        found = find(model, image)
        score.add(found, [(label_of(note), box_on(note, found.pixels.shape)) for note in notes])
    return score
