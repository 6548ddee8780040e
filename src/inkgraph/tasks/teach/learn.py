"""Teaching from files, and saving what was taught without losing what was there."""

import os
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from inkgraph.concept.concept import Example
from inkgraph.errors import InkgraphError
from inkgraph.formats.boxes import holds_boxes
from inkgraph.formats.folders import labelled_files, symbol_files
from inkgraph.formats.layouts import layout_files
from inkgraph.ink.drawing import Drawing, ink_digest, read_drawings
from inkgraph.kernels import map_threads
from inkgraph.model.file import study_hand
from inkgraph.model.recogniser import MOST_UNLABELLED, Recogniser, to_examples, to_unlabelled
from inkgraph.model.store import ModelStore
from inkgraph.tasks.pages.scale import on_scale_of
from inkgraph.tasks.teach.label_files import TABLE_SUFFIXES, listed_files
from inkgraph.tasks.teach.labels import identity, label_named, with_examples

if TYPE_CHECKING:
    from inkgraph.ink.page import Direction
    from inkgraph.read.align import Track


def read_labelled(
    source: str | os.PathLike[str], n_jobs: int | None = None
) -> tuple[list[Drawing], list[str]]:
    """Drawings and their labels, as `fit` takes them.

    `source` is a folder with a subfolder for each label, a CSV of paths and labels, or a labelled
    ndjson or InkML file, or a folder of those.
    """
    return _read_files(_labelled_files(Path(source)), n_jobs)


def _read_files(
    files: Sequence[tuple[Path, str | None]], n_jobs: int | None
) -> tuple[list[Drawing], list[str]]:
    found = map_threads(lambda file: list(read_drawings(file[0])), files, n_jobs)
    drawings = [drawing for some in found for drawing in some]
    labels = [
        file[1] or _own_label(d) for file, some in zip(files, found, strict=True) for d in some
    ]
    return drawings, labels


def read_examples(source: str | os.PathLike[str], n_jobs: int | None = None) -> list[Example]:
    """`read_labelled` or `read_boxes`, with each drawing's graph."""
    if holds_boxes(Path(source)):
        from inkgraph.tasks.teach.boxes import read_boxes  # imports OpenCV

        return to_examples(*read_boxes(source), n_jobs=n_jobs)
    return to_examples(*read_labelled(source, n_jobs), n_jobs=n_jobs)


def read_sources(
    sources: Sequence[Path],
    direction: "Direction | None",
    held: Recogniser,
    track: "Track",
    n_jobs: int | None = None,
) -> list[Example]:
    """The examples in all that `learn` is given. Lines that `held` has are not taught again."""
    from inkgraph.tasks.teach.transcribed import is_transcribed, line_examples

    texts = [source for source in sources if not holds_boxes(source) and is_transcribed(source)]
    others = [source for source in sources if source not in texts]
    examples = [example for source in others for example in read_examples(source, n_jobs)]
    for source in filter(Path.is_dir, texts):
        if files := _beside_lines(source):
            examples += to_examples(*_read_files(files, n_jobs), n_jobs=n_jobs)
    if texts:
        lines = list(dict.fromkeys(e.drawing.place.line for e in held.examples if e.drawing.place))
        examples += to_examples(*line_examples(texts, direction, lines, track), n_jobs=n_jobs)
    return examples


def read_unlabelled(
    paths: Sequence[Path],
    model: Recogniser,
    direction: "Direction | None",
    track: Callable[[Sequence[Path]], Iterable[Path]],
    n_jobs: int | None = None,
) -> list[Drawing]:
    """The symbols in files. What `model` does not know on a page is often badly cut, and goes."""
    from inkgraph.tasks.unlabelled import find_symbols  # imports OpenCV

    found = find_symbols(paths, model, MOST_UNLABELLED, direction, track, n_jobs)
    return [symbol.drawing for symbol in found if symbol.known]


def with_unlabelled(
    model: Recogniser, drawings: Sequence[Drawing], n_jobs: int | None = None
) -> Recogniser:
    """The model with these too among the symbols that it labels itself. No ink counts twice."""
    if not drawings:
        return model
    earlier = [example.drawing for example in model.examples if example.inferred]
    unique = {ink_digest(drawing): drawing for drawing in (*earlier, *drawings)}
    for example in model.taught.examples:
        unique.pop(ink_digest(example.drawing), None)
    return model.with_examples([*model.taught.examples, *to_unlabelled([*unique.values()], n_jobs)])


def studied(model: Recogniser) -> Recogniser:
    """The model, once it has learned from its lines and drawings, so that its file holds that."""
    study_hand(model)
    if any(example.drawing.boxed for example in model.examples):
        from inkgraph.finding.finder import MOST_CLASSES, Finder

        if len(model.labels) <= MOST_CLASSES:
            Finder.of(model)
    return model


def extended(model: Recogniser, examples: Sequence[Example]) -> Recogniser:
    """The model with those of the examples that it does not hold yet."""
    if model.labels and not isinstance(model.labels[0], str):
        examples = [replace(e, label=label_named(model, str(e.label))) for e in examples]
    held = set(map(identity, model.taught.examples))
    new = [
        example for example in examples if example.drawing.place or identity(example) not in held
    ]
    answered = {ink_digest(example.drawing) for example in new}
    kept = [e for e in model.examples if not (e.inferred and ink_digest(e.drawing) in answered)]
    return with_examples(model, [*kept, *on_scale_of(model.taught, new)])


def replace_model(path: Path, model: Recogniser) -> Path | None:
    """Save `model`. If the file there holds anything that it lacks, return where that is kept."""
    return ModelStore(path).replace(model, lambda old: not _contents(old) <= _contents(model))


def _labelled_files(source: Path) -> Sequence[tuple[Path, str | None]]:
    """Each file, and its label unless its drawings carry their own."""
    if not source.is_file():
        files = list(symbol_files([source], quiet=True)) if source.is_dir() else []
        if files and all(_has_labels(file) and file.parent == source for file in files):
            return [(file, None) for file in symbol_files([source])]
        return labelled_files(source)
    if source.suffix.lower() in TABLE_SUFFIXES:
        return listed_files(source)
    if _has_labels(source):
        return [(source, None)]
    raise InkgraphError(
        f"{source}: expected a folder, or a .csv, .xml, .ndjson or .inkml file. "
        "A sheet of symbols needs a transcript, or a label for each row"
    )


def _beside_lines(folder: Path) -> list[tuple[Path, str | None]]:
    """The crops in a folder of lines: those in subfolders that hold no transcripts."""
    from inkgraph.tasks.teach.lines import has_transcripts

    if layout_files(folder):  # an export's subfolders hold pages and thumbnails
        return []
    labels = [sub for sub in sorted(folder.iterdir()) if sub.is_dir() and sub.name[0] not in "._@$"]
    return [
        (file, unicodedata.normalize("NFC", label.name))
        for label in labels
        if not has_transcripts(label)
        for file in symbol_files([label], quiet=True)
    ]


def _has_labels(file: Path) -> bool:
    return file.suffix.lower() in (".ndjson", ".inkml")


def _own_label(drawing: Drawing) -> str:
    if not drawing.label:
        raise InkgraphError(f"{drawing.name}: the drawing has no label")
    return unicodedata.normalize("NFC", drawing.label)


def _contents(model: Recogniser) -> set[object]:
    """What a person taught."""
    examples = {(identity(example), example.style) for example in model.taught.examples}
    return {*examples, *(rejection.id for rejection in model.rejections)}
