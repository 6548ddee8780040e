"""Examples of letters with marks that were only ever taught on other letters."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from inkgraph.concept.concept import Example
from inkgraph.graphemes import Spelling, spelling, takes_marks
from inkgraph.ink.clean import to_ink
from inkgraph.ink.drawing import Drawing, working_pixels
from inkgraph.ink.marks import Marks
from inkgraph.model.recogniser import to_examples
from inkgraph.read.cutouts import BORDER, FAINT

EACH = 2  # grafts of a pair
MOST_PAIRS = 400  # the letters that are known to take marks come first


class _Split(NamedTuple):
    """A letter and its mark, tightly cut. Both are upside down if the mark is below."""

    letter: np.ndarray
    mark: np.ndarray
    gap: int


def grafts(examples: Sequence[Example]) -> list[Example]:
    spellings = {label: spelling(label) for label in dict.fromkeys(e.label for e in examples)}
    if not any(any(each[1:]) for each in spellings.values()):
        return []
    letters: dict[str, list[tuple[Example, np.ndarray]]] = {}
    marks: dict[Spelling, list[_Split]] = {}
    for example in sorted(examples, key=lambda example: not any(spellings[example.label][1:])):
        letter, above, below = spellings[example.label]
        if takes_marks(letter) and not (above and below):
            ink = _tight(to_ink(example.drawing))
            if not (above or below):
                letters.setdefault(letter, []).append((example, ink))
            elif split := _split(ink[::-1] if below else ink):
                marks.setdefault(Spelling("", above, below), []).append(split)
                letters.setdefault(letter, []).append(
                    (example, split.letter[:: -1 if below else 1])
                )
    pairs = (mark._replace(letter=letter) for letter in letters for mark in marks)
    new = [pair for pair in pairs if pair.label not in spellings][:MOST_PAIRS]
    made = [
        (_grafted(*host, donor, bool(pair.below)), pair.label)
        for pair in new
        for host, donor in zip(
            letters[pair.letter][:EACH], marks[pair._replace(letter="")] * EACH, strict=False
        )
    ]
    return to_examples([drawing for drawing, _ in made], [label for _, label in made])


def _split(ink: np.ndarray) -> _Split | None:
    """The mark is whatever stands clear above the largest stroke."""
    found = Marks.of(ink > FAINT)
    over = (found.boxes[:, 1] + found.boxes[:, 3]) / 2 < found.boxes[found.areas.argmax(), 1]
    over[0] = False
    if not over.any():
        return None
    gap = found.boxes[~over, 1][1:].min() - found.boxes[over, 3].max()
    return _Split(
        _tight(ink * ~over[found.labels]), _tight(ink * over[found.labels]), max(int(gap), 1)
    )


def _grafted(host: Example, letter: np.ndarray, donor: _Split, below: bool) -> Drawing:
    flip, zoom = -1 if below else 1, np.sqrt(np.clip(len(letter) / len(donor.letter), 0.5, 2))
    mark = cv2.resize(
        donor.mark, np.ceil(zoom * np.array(donor.mark.shape[::-1])).astype(int).tolist()
    )
    width = max(mark.shape[1], letter.shape[1])
    rows = [
        np.pad(part, ((0, under), ((spare := width - part.shape[1]) // 2, spare - spare // 2)))
        for part, under in ((mark, round(zoom * donor.gap)), (letter[::flip], 0))
    ]
    ink, size = np.vstack(rows)[::flip], host.drawing.size
    size = size and size * max(ink.shape) / max(_tight(to_ink(host.drawing)).shape)
    return Drawing(host.name, working_pixels(np.invert(np.pad(ink, BORDER))), size=size)


def _tight(ink: np.ndarray) -> np.ndarray:
    x, y, width, height = cv2.boundingRect((ink > min(FAINT, ink.max() - 1)).view(np.uint8))
    return ink[y : y + height, x : x + width]
