"""Teaching from boxes that mark some of the symbols in whole drawings."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from inkgraph.errors import InkgraphError
from inkgraph.finding.sheet import drawn_ink
from inkgraph.formats.boxes import Annotation, read_annotations
from inkgraph.formats.images import naming, shrink
from inkgraph.ink.drawing import MAX_SIDE, Drawing, grey_of
from inkgraph.ink.scene import Boxed, Scene
from inkgraph.tasks.teach.labels import tidy_label

WHOLE_DRAWINGS = 20  # that a model keeps. Of any more, it keeps what lies round each box
_ROUND_A_BOX = 0.75  # box sizes
_SMALLEST = 4  # pixels
_SAME_SHAPE = 0.02


def read_boxes(source: str | os.PathLike[str]) -> tuple[list[Drawing], list[str]]:
    """The boxed symbols of drawings and their labels, as `fit` takes them.

    `source` is a COCO file, a Pascal VOC file, or a folder exported as COCO, YOLO or VOC.
    Ink with no box is taken as unlabelled, so a few boxes of each symbol are enough.
    """
    drawings, labels = list[Drawing](), list[str]()
    boxed = [(image, notes) for image, notes in read_annotations(Path(source)).items() if notes]
    if not boxed:
        raise InkgraphError(f"{os.fspath(source)}: it has no boxes")
    for number, (image, notes) in enumerate(boxed):
        with naming(f"{notes[0].name}: {image}"):
            grey = grey_of(image)
        drawings += boxed_drawings(str(image), grey, notes, number < WHOLE_DRAWINGS)
        labels += map(label_of, notes)
    return drawings, labels


def boxed_drawings(
    name: str, grey: np.ndarray, notes: Sequence[Annotation], whole: bool = True
) -> Iterator[Drawing]:
    scene = Scene(drawn_ink(grey))
    for number, note in enumerate(notes, 1):
        yield boxed_drawing(f"{name}#{number}", scene, note, whole)


def boxed_drawing(name: str, scene: Scene, note: Annotation, whole: bool) -> Drawing:
    box = box_on(note, scene.ink.shape)
    left, top, right, bottom = np.round(box).astype(int)
    crop = scene.ink[top:bottom, left:right]
    if crop.min() == crop.max():
        raise InkgraphError(f"{note.name}: its box is empty: nothing is drawn in it")
    boxed = Boxed(scene, *box.tolist()) if whole else with_surroundings(scene, box)
    return Drawing(name, ~shrink(np.pad(crop, max(crop.shape) // 8), MAX_SIDE), boxed=boxed)


def box_on(note: Annotation, shape: tuple[int, ...]) -> np.ndarray:
    """The box in the pixels of its image, which may have been resized since."""
    size, box = np.array(shape[::-1]), np.array(note.box, float)
    if box.shape != (4,) or not np.isfinite(box).all():
        raise InkgraphError(f"{note.name}: a box is four numbers: left, top, right and bottom")
    if note.size:
        across, down = size / note.size
        if note.size != (1, 1) and abs(across / down - 1) > _SAME_SHAPE:
            sizes = "{:g} × {:g}, but the file is {} × {}".format(*note.size, *size)
            raise InkgraphError(f"{note.name}: its image should be {sizes}")
        box *= [across, down, across, down]
    if (box[2:] - box[:2]).min() < _SMALLEST:
        raise InkgraphError(f"{note.name}: its box is empty: it is under {_SMALLEST} pixels across")
    inside = box.clip(0, np.tile(size, 2))
    if (inside[2:] - inside[:2] < 0.75 * (box[2:] - box[:2])).any():
        raise InkgraphError(
            f"{note.name}: its box is off its image of {size[0]} × {size[1]} pixels"
        )
    return inside


def label_of(note: Annotation) -> str:
    if not (label := tidy_label(note.label)):
        raise InkgraphError(f"{note.name}: its category has no name")
    return label


def with_surroundings(scene: Scene, box: np.ndarray) -> Boxed:
    margin = _ROUND_A_BOX * (box[2:] - box[:2])
    left, top, right, bottom = np.r_[box[:2] - margin, box[2:] + margin].clip(0).astype(int)
    return Boxed(Scene(scene.ink[top:bottom, left:right].copy()), *(box - [left, top] * 2).tolist())
