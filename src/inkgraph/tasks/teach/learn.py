"""Teaching from files, and saving what was taught without losing what was there."""

import os
import shutil
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from inkgraph.concept.concept import Example
from inkgraph.errors import InkgraphError, ModelFileError
from inkgraph.formats.folders import labelled_files, symbol_files
from inkgraph.ink.drawing import Drawing, read_drawings
from inkgraph.kernels import map_threads
from inkgraph.model.recogniser import Recogniser, to_examples
from inkgraph.model.store import ModelStore
from inkgraph.tasks.pages.scale import on_scale_of
from inkgraph.tasks.teach.label_files import TABLE_SUFFIXES, listed_files


def read_labelled(
    source: str | os.PathLike[str], n_jobs: int | None = None
) -> tuple[list[Drawing], list[str]]:
    """Drawings and their labels, as `fit` takes them.

    `source` is a folder with a subfolder for each label, a CSV of paths and labels, or a labelled
    ndjson or InkML file, or a folder of those.
    """
    files = _labelled_files(Path(source))
    found = map_threads(lambda file: list(read_drawings(file[0])), files, n_jobs)
    drawings = [drawing for some in found for drawing in some]
    labels = [
        file[1] or _own_label(d) for file, some in zip(files, found, strict=True) for d in some
    ]
    return drawings, labels


def read_examples(source: str | os.PathLike[str], n_jobs: int | None = None) -> list[Example]:
    """`read_labelled`, with each drawing's graph."""
    return to_examples(*read_labelled(source, n_jobs), n_jobs=n_jobs)


def extended(model: Recogniser, examples: Sequence[Example]) -> Recogniser:
    """The model with those of the examples that it does not hold yet."""
    held = set(map(_identity, model.examples))
    new = [example for example in examples if _identity(example) not in held]
    if model.labels and not isinstance(model.labels[0], str):
        numbers = {str(label): label for label in model.labels}
        new = [replace(e, label=_as_number(str(e.label), numbers)) for e in new]
        if any(example.label not in model.labels for example in new):
            model = replace(model, label_type=None)  # the new label may not fit it
    return model.with_examples([*model.examples, *on_scale_of(model, new)])


def replace_model(path: Path, model: Recogniser) -> Path | None:
    """Save `model`. If the file there holds anything that it lacks, return where that is kept."""
    store, backup = ModelStore(path), None
    try:
        store.read()
    except ModelFileError:
        backup = path.rename(unused_name(path, "old"))

    def swap(old: Recogniser) -> Recogniser:
        nonlocal backup
        if _contents(old) - _contents(model):
            shutil.copy2(path, backup := unused_name(path, "old"))
        return model

    store.update(swap)
    return backup


def unused_name(path: Path, word: str) -> Path:
    """model.old.json, or else model.old2.json, and so on."""
    names = (path.with_suffix(f".{word}{n if n > 1 else ''}{path.suffix}") for n in count(1))
    return next(name for name in names if not os.path.lexists(name))


def _labelled_files(source: Path) -> Sequence[tuple[Path, str | None]]:
    """Each file, and its label unless its drawings carry their own."""
    if not source.is_file():
        files = list(symbol_files([source])) if source.is_dir() else []
        if files and all(_has_labels(file) and file.parent == source for file in files):
            return [(file, None) for file in files]
        return labelled_files(source)
    if source.suffix.lower() in TABLE_SUFFIXES:
        return listed_files(source)
    if _has_labels(source):
        return [(source, None)]
    raise InkgraphError(
        f"{source}: expected a folder, or a .csv, .ndjson or .inkml file. "
        "A sheet of symbols needs a transcript, or a label for each row"
    )


def _has_labels(file: Path) -> bool:
    return file.suffix.lower() in (".ndjson", ".inkml")


def _own_label(drawing: Drawing) -> str:
    if not drawing.label:
        raise InkgraphError(f"{drawing.name}: the drawing has no label")
    return unicodedata.normalize("NFC", drawing.label)


def _as_number(label: str, numbers: dict[str, Any]) -> Any:
    if label in numbers:
        return numbers[label]
    if not label.removeprefix("-").isdecimal() or str(int(label)) != label:
        raise InkgraphError(f"the model's labels are numbers, so it cannot take {label!r}")
    return int(label)


def _identity(example: Example) -> tuple[str, tuple[int, ...], bytes]:
    """Its label and its ink, whatever its file is now called."""
    picture = example.drawing.picture()
    return str(example.label), picture.shape, picture.tobytes()


def _contents(model: Recogniser) -> set[object]:
    return {(_identity(example), example.style) for example in model.examples}
