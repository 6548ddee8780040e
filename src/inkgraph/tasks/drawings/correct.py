"""Correcting finds one box at a time: teaching a symbol, and rejecting what is none."""

from collections.abc import Hashable, Sequence

from inkgraph.concept.concept import Example
from inkgraph.finding.sheet import drawn_ink
from inkgraph.formats.boxes import Annotation
from inkgraph.ink.drawing import Source, grey_of, name_of
from inkgraph.ink.scene import Rejection, Scene
from inkgraph.model.recogniser import Recogniser, to_examples
from inkgraph.tasks.teach.boxes import WHOLE_DRAWINGS, box_on, boxed_drawing, with_surroundings


def boxed_example(
    model: Recogniser, drawing: Source, box: Sequence[float], label: Hashable, name: str = ""
) -> Example:
    """An example for `model`, which keeps a drawing once however many boxes are taught in it."""
    ink, name = drawn_ink(grey_of(drawing)), name or name_of(drawing)
    held = dict.fromkeys(e.drawing.boxed.scene for e in model.examples if e.drawing.boxed)
    same = (scene for scene in held if scene.ink.shape == ink.shape and (scene.ink == ink).all())
    scene, note = next(same, Scene(ink)), Annotation(name or "the example", "", tuple(box), None)
    whole = scene in held or len(held) < WHOLE_DRAWINGS
    number = 1 + sum(e.name.rpartition("#")[0] == name for e in model.examples)
    return to_examples([boxed_drawing(f"{name}#{number}", scene, note, whole)], [label])[0]


def rejection(drawing: Source, box: Sequence[float], label: Hashable) -> Rejection:
    """That what is in this box is not `label`, for `Recogniser.with_rejections`."""
    scene = Scene(drawn_ink(grey_of(drawing)))
    note = Annotation(name_of(drawing) or "the rejection", "", tuple(box), None)
    return Rejection(label, with_surroundings(scene, box_on(note, scene.ink.shape)))
