"""Crops again without the scraps of their neighbours, which a line keeps apart from them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from inkgraph.concept.concept import Example
from inkgraph.graph.geometry import COMPONENTS
from inkgraph.ink.clean import to_ink
from inkgraph.ink.marks import Marks
from inkgraph.ink.morphology import grow
from inkgraph.model.recogniser import to_examples
from inkgraph.read.cutouts import FAINT


def trimmed(examples: Sequence[Example]) -> list[Example]:
    """One more example for each crop that may have a scrap in it. The crop itself still counts."""
    drawings, labels = [], []
    for example in examples:
        if example.drawing.pixels is None or example.graph.traits[COMPONENTS] < 2:
            continue
        ink = to_ink(example.drawing)
        marks = Marks.of(ink > FAINT)
        if (scraps := _scraps(marks)).any():
            own = ink * (grow(scraps[marks.labels].view(np.uint8), 1) == 0)
            drawings.append(replace(example.drawing, pixels=np.invert(own)))
            labels.append(example.label)
    return to_examples(drawings, labels)


def _scraps(marks: Marks) -> np.ndarray:
    """The marks beside the largest that a side of the crop cuts through."""
    left, top, right, bottom = marks.boxes.T
    main, middles = marks.areas.argmax(), (top + bottom) / 2
    sides = np.c_[left == 0, right == marks.labels.shape[1]] & (marks.areas > 0)[:, None]
    scraps = sides.any(axis=1) & (top[main] < middles) & (middles < bottom[main])
    scraps[main] = False
    # A crop that is tight on both sides cuts nothing: what touches them is the symbol's own.
    return scraps & ~sides.any(axis=0).all()
