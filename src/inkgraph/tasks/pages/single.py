"""A page as the model reads it, with a person's corrections laid over that."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from statistics import median
from typing import Literal, NamedTuple

import numpy as np

from inkgraph.concept.concept import Example
from inkgraph.errors import InkgraphError
from inkgraph.explain.decision import Decision
from inkgraph.ink.drawing import Drawing
from inkgraph.ink.page import Box, Page
from inkgraph.model.recogniser import Recogniser, to_examples
from inkgraph.tasks.pages.read import Reading, ReadSymbol, read_page
from inkgraph.tasks.teach.editing import Editor, example_id

Action = Literal["draw", "erase", "split"]

_SAME_PLACE = 0.7  # of the area of two boxes, which they share
_SAME_ROW = 0.6  # of the heights of a box and a row together, between their middles
_NARROWEST = 4  # pixels, for a box to be split
_UNREAD = Decision("", 0.0, 0.0, False, ())  # all that an empty model can say


class Correction(NamedTuple):
    """Drawing a box makes what is in it one symbol, which is read as `label` if there is one."""

    action: Action
    box: Box
    label: str | None = None


def proofread(model: Recogniser, page: Page, corrections: Sequence[Correction]) -> Reading:
    """Apply the corrections in order. They name places, so they hold whatever the model learns."""
    proof = _Proof(model, page)
    for action, box, label in corrections:
        if action == "draw":
            proof.draw(box, label)
        elif action == "split":
            proof.split(box)
        else:
            proof.erase(box)
    return Reading([row for row in proof.rows if row], page, model)


def teach_boxes(editor: Editor, page: Page, boxes: Sequence[Box], label: str) -> str:
    """Teach these symbols of a page, in place of anything that they were taught as before."""
    proof = _Proof(editor.store.read(), page)
    drawings = [proof.drawing_at(box) for box in boxes]
    earlier = set(filter(None, map(proof.example_at, boxes)))
    mistaken = [example_id(example) for example in earlier]
    return editor.teach(to_examples(drawings, [label] * len(boxes)), replacing=mistaken)


@lru_cache(maxsize=2)
def _first_reading(model: Recogniser, page: Page) -> list[list[ReadSymbol]]:
    if model.examples:
        return read_page(model, page).rows
    return [[_read_as(_UNREAD, s.box, s.drawing) for s in row] for row in page.rows]


class _Proof:
    def __init__(self, model: Recogniser, page: Page) -> None:
        self.model, self.page = model, page
        self.rows = [list(row) for row in _first_reading(model, page)]
        self._found = {symbol.box: symbol for row in self.rows for symbol in row}
        self._along = int(page.direction.startswith("ttb"))  # the axis that a row runs along

    def symbol_at(self, box: Box) -> ReadSymbol:
        if box in self._found:
            return self._found[box]
        drawing = self.drawing_at(box)
        decision = self.model.classify([drawing])[0] if self.model.examples else _UNREAD
        return _read_as(decision, box, drawing)

    def drawing_at(self, box: Box) -> Drawing:
        """Its name says which page and box it is from. Its size is on the model's scale."""
        name, size = self._prefix + ",".join(map(str, box)), round(Box(*box).side * self._scale, 3)
        return replace(self.page.drawing_at(box), name=name, size=size)

    def example_at(self, box: Box) -> Example | None:
        """The example that this symbol was taught as, though its box may have moved a little."""
        if box in self._taught:
            return self._taught[box]
        place = max(self._taught, key=lambda other: _overlap(box, other), default=None)
        return self._taught[place] if place and _overlap(box, place) > _SAME_PLACE else None

    def draw(self, box: Box, label: str | None = None) -> None:
        symbol = self.symbol_at(box)
        if label is not None:
            example = self.example_at(box)  # its class may have been renamed since
            named = example.label if example else label
            symbol = replace(symbol, label=named, confidence=1.0, known=True)
        for row in self.rows:
            if box in (boxes := [other.box for other in row]):
                row[boxes.index(box)] = symbol
                return
        self._insert(symbol)

    def erase(self, box: Box) -> None:
        for row in self.rows:
            row[:] = [symbol for symbol in row if not _holds(box, symbol.box)]

    def split(self, box: Box) -> None:
        """Cut where there is least ink, near the middle."""
        start, stop = box[self._along :: 2]
        ink = self._darkness(box).sum(axis=self._along)
        if len(ink) < _NARROWEST:
            raise InkgraphError("that box is too small to split")
        off_centre = np.abs(np.linspace(-1, 1, len(ink)))
        cut = start + int(np.argmin(ink / (ink.max() + 1) + off_centre**2))
        self.erase(box)
        for low, high in ((start, cut), (cut, stop)):
            edges = {"top": low, "bottom": high} if self._along else {"left": low, "right": high}
            self.draw(box._replace(**edges))

    def _insert(self, symbol: ReadSymbol) -> None:
        row = self._row_for(symbol.box)
        self.erase(symbol.box)
        row.append(symbol)
        row.sort(key=lambda s: _centre(s.box, self._along), reverse=self.page.direction == "rtl")

    @cached_property
    def _prefix(self) -> str:
        """Uploads may share a name, so the page is also known by a checksum."""
        return f"{self.page.name}#{zlib.crc32(self.page.pixels.tobytes()):08x}@"

    @cached_property
    def _taught(self) -> dict[Box, Example]:
        pattern = re.compile(re.escape(self._prefix) + ",".join([r"(\d+)"] * 4))
        places = ((pattern.fullmatch(example.name), example) for example in self.model.examples)
        return {Box(*map(int, place.groups())): example for place, example in places if place}

    @cached_property
    def _scale(self) -> float:
        scales = [(s.drawing.size or 1) / s.box.side for s in self._found.values()]
        return median(scales or [1 / max(self.page.pixels.shape)])

    def _darkness(self, box: Box) -> np.ndarray:
        pixels = self.page.pixels[box.top : box.bottom, box.left : box.right]
        return np.abs(pixels - np.median(pixels)) if pixels.size else pixels

    def _row_for(self, box: Box) -> list[ReadSymbol]:
        """The row that passes through the box where it is nearest, or else a new one."""
        along, across = self._along, 1 - self._along
        rows = self.rows = [row for row in self.rows if row]
        here = _centre(box, across)
        nearest = [
            min((s.box for s in row), key=lambda b: abs(_centre(b, along) - _centre(box, along)))
            for row in rows
        ]
        gaps = [_centre(other, across) - here for other in nearest]
        if rows:
            i = int(np.abs(gaps).argmin())
            breadth = median(s.box[across + 2] - s.box[across] for s in rows[i])
            if abs(gaps[i]) < _SAME_ROW * (breadth + box[across + 2] - box[across]):
                return rows[i]
        place = sum(gap > 0 if self.page.direction == "ttb-rtl" else gap < 0 for gap in gaps)
        rows.insert(place, [])
        return rows[place]


def _read_as(decision: Decision, box: Box, drawing: Drawing) -> ReadSymbol:
    return ReadSymbol(**vars(decision), box=box, drawing=drawing)


def _centre(box: Box, axis: int) -> float:
    return (box[axis] + box[axis + 2]) / 2


def _overlap(one: Box, other: Box) -> float:
    def area(left: int, top: int, right: int, bottom: int) -> int:
        return max(right - left, 0) * max(bottom - top, 0)

    shared = area(*map(max, one[:2], other[:2]), *map(min, one[2:], other[2:]))
    return shared / max(area(*one) + area(*other) - shared, 1)


def _holds(box: Box, other: Box) -> bool:
    return all(box[axis] <= _centre(other, axis) <= box[axis + 2] for axis in (0, 1))
