"""What a person has said about one drawing, read back from the model, beside what is found."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from inkgraph.finding.boxes import overlaps
from inkgraph.finding.confirm import Account
from inkgraph.finding.sheet import drawn_ink
from inkgraph.ink.page.page import Box
from inkgraph.ink.scene import Boxed, Scene
from inkgraph.model.recogniser import Recogniser
from inkgraph.tasks.drawings.album import Leaf
from inkgraph.tasks.drawings.correct import boxed_example, rejection
from inkgraph.tasks.drawings.find import Found, Symbol, found_in
from inkgraph.tasks.teach.editing import Editor, catalogue, example_id
from inkgraph.tasks.teach.labels import tidy_label

SAME = 0.5  # boxes that overlap so much are round one symbol
LIKELY, POSSIBLE = 0.5, 0.3  # the confidence of a result, and of what is worth asking about


class Mark(NamedTuple):
    """An example or a rejection, by its id, and where it lies."""

    id: str
    label: Hashable
    box: Box


class Marked:
    """A drawing on which boxes are taught and rejected."""

    def __init__(self, leaf: Leaf) -> None:
        self.leaf, self._grey = leaf, leaf.grey()
        self._ink = drawn_ink(self._grey)
        self._corners: WeakKeyDictionary[Scene, tuple[int, int] | None] = WeakKeyDictionary()

    def taught(self, model: Recogniser) -> list[Mark]:
        boxes = ((e, self._box(e.drawing.boxed)) for e in model.examples if e.drawing.boxed)
        return [Mark(example_id(e), e.label, box) for e, box in boxes if box]

    def rejected(self, model: Recogniser) -> list[Mark]:
        boxes = ((r, self._box(r.boxed)) for r in model.rejections if r.label in model.labels)
        return [Mark(r.id, r.label, box) for r, box in boxes if box]

    def found(self, model: Recogniser, least: float = LIKELY) -> Found:
        """The boxes that were taught here, as certain, and then what is found elsewhere in it."""
        name, page, taught = self.leaf.name, self.leaf.page, self.taught(model)
        if not model.examples:
            return Found(name, page, self._grey, [])
        examples, no_ink = catalogue(model).examples, Account(*np.empty((3, 0, 2, 2)))
        certain = [
            Symbol(label, 1.0, box, 0, False, examples[id].drawing, no_ink, 1.0)
            for id, label, box in taught
        ]
        found, rejected = found_in(model, self._grey, name, page, least), self.rejected(model)
        unsettled = [
            each
            for each in found.symbols
            if not _at(each.box, taught + [mark for mark in rejected if mark.label == each.label])
        ]
        return replace(found, symbols=certain + unsettled)

    def teach(self, editor: Editor, box: Box, label: str, instead_of: str | None = None) -> str:
        """Teach a box, over whatever was said of it. `instead_of` is a label to reject."""
        model, label = editor.store.read(), tidy_label(label)
        example = boxed_example(model, self._grey, box, label, self.leaf.name)
        wrong = [rejection(self._grey, box, instead_of)] if instead_of not in (None, label) else []
        denied = [mark for mark in self.rejected(model) if str(mark.label) == label]
        return editor.teach([example], _at(box, self.taught(model)), wrong, _at(box, denied))

    def reject(self, editor: Editor, box: Box, label: str) -> str:
        return editor.teach([], rejections=[rejection(self._grey, box, label)])

    def _box(self, boxed: Boxed) -> Box | None:
        if boxed.scene not in self._corners:
            self._corners[boxed.scene] = _corner_of(boxed.scene.ink, self._ink)
        if not (corner := self._corners[boxed.scene]):
            return None
        return Box(*np.round(np.add(boxed[1:], corner * 2)).astype(int).tolist())


@lru_cache(maxsize=2)
def marked(leaf: Leaf) -> Marked:
    return Marked(leaf)


def lines_of(found: Found) -> list[list[int]]:
    """For each line, the places in `found.symbols` of the likely ones that it joins."""
    likely = [i for i, symbol in enumerate(found.symbols) if symbol.confidence >= LIKELY]
    graph = replace(found, symbols=[found.symbols[i] for i in likely]).to_networkx()
    place = {f"S{node}": i for node, i in enumerate(likely)}
    pairs = [[place[a], place[b]] for a, b in graph.edges() if a in place and b in place]
    return pairs + [[place[end] for end in graph[node]] for node in graph if node not in place]


def _at(box: Box, marks: Sequence[Mark]) -> list[str]:
    return [mark.id for mark in marks if overlaps(np.array(mark.box), np.array(box)) > SAME]


def _corner_of(part: np.ndarray, ink: np.ndarray) -> tuple[int, int] | None:
    """Where a scene lies in a drawing, as (x, y). A model may keep only a cutting of one."""
    (height, width), row = part.shape, int(np.count_nonzero(np.diff(part), axis=1).argmax())
    whole, sought, start = ink.tobytes(), part[row].tobytes(), -1
    while part.any() and (start := whole.find(sought, start + 1)) >= 0:
        top, left = divmod(start - row * ink.shape[1], ink.shape[1])
        if top >= 0 and np.array_equal(ink[top : top + height, left : left + width], part):
            return left, top
    return None
