"""Teaching from files, and saving what was taught without losing what was there."""

import os
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from inkgraph.concept.concept import Example
from inkgraph.errors import InkgraphError
from inkgraph.formats.folders import labelled_files, symbol_files
from inkgraph.ink.drawing import Drawing, read_drawings
from inkgraph.kernels import map_threads
from inkgraph.model.recogniser import Recogniser, to_examples
from inkgraph.model.store import ModelStore
from inkgraph.tasks.pages.scale import on_scale_of
from inkgraph.tasks.teach.label_files import TABLE_SUFFIXES, listed_files
from inkgraph.tasks.teach.labels import identity, label_named, with_examples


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
    if model.labels and not isinstance(model.labels[0], str):
        examples = [replace(e, label=label_named(model, str(e.label))) for e in examples]
    held = set(map(identity, model.examples))
    new = [example for example in examples if identity(example) not in held]
    return with_examples(model, [*model.examples, *on_scale_of(model, new)])


def replace_model(path: Path, model: Recogniser) -> Path | None:
    """Save `model`. If the file there holds anything that it lacks, return where that is kept."""
    return ModelStore(path).replace(model, lambda old: not _contents(old) <= _contents(model))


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


def _contents(model: Recogniser) -> set[object]:
    return {(identity(example), example.style) for example in model.examples}
