"""The model file: versioned JSON that holds what the user gave, and a cache of the rest."""

import os
import zlib
from pathlib import Path
from typing import Annotated, Literal
from weakref import WeakKeyDictionary

import msgspec
import numpy as np

from inkgraph.concept.concept import Example
from inkgraph.errors import InkgraphError, ModelFileError
from inkgraph.files import patiently, write_atomically
from inkgraph.formats.images import MAX_PIXELS
from inkgraph.ink.drawing import MAX_SIDE, Drawing
from inkgraph.ink.scene import Boxed, Rejection, Scene
from inkgraph.ink.strokes import Strokes
from inkgraph.ink.taught_line import Direction, Place, TaughtLine
from inkgraph.model import array_cache, cache
from inkgraph.model.method import Settings
from inkgraph.model.recogniser import Recogniser, to_examples

FORMAT, VERSION = "inkgraph model", 2
_SMALL = 64 * 64  # pixels: fewer are stored as they are, being less than their cached graph

Side = Annotated[int, msgspec.Meta(ge=1, le=1_000_000)]
Count = Annotated[int, msgspec.Meta(ge=0)]
Along = Annotated[float, msgspec.Meta(ge=-1e6, le=1e6)]


class _Header(msgspec.Struct):
    format: str
    version: Annotated[int, msgspec.Meta(ge=1)]


class _Parameters(msgspec.Struct, forbid_unknown_fields=True):
    method: str
    rotate: bool | Literal["auto"]
    mirror: bool | Literal["auto"]


class _Pixels(msgspec.Struct, forbid_unknown_fields=True):
    height: Side
    width: Side
    zlib: bytes


class _Line(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    text: Annotated[str, msgspec.Meta(max_length=100_000)]
    direction: Direction
    pixels: _Pixels


class _Place(msgspec.Struct, forbid_unknown_fields=True):
    line: Count
    number: Count
    start: Along
    stop: Along


class _Boxed(msgspec.Struct, forbid_unknown_fields=True):
    scene: Count
    box: tuple[Along, Along, Along, Along]


class _Rejection(msgspec.Struct, forbid_unknown_fields=True):
    label: str | bool | int | float
    pixels: _Pixels
    box: tuple[Along, Along, Along, Along]


class _Example(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    label: str | bool | int | float
    name: str = ""
    style: str | None = None
    size: Annotated[float, msgspec.Meta(ge=1e-6, le=1e6)] | None = None
    pixels: _Pixels | None = None
    strokes: list[list[tuple[float, float]]] | None = None
    drop: Annotated[float, msgspec.Meta(ge=-1e6, le=1e6)] | None = None
    place: _Place | None = None
    boxed: _Boxed | None = None


class _File(_Header, forbid_unknown_fields=True):
    parameters: _Parameters
    label_type: (
        Annotated[str, msgspec.Meta(pattern=r"^(u?int(8|16|32|64)|float(16|32|64))$")] | None
    )
    examples: list[_Example]
    lines: list[_Line] = []  # format 1 is format 2 with no lines or scenes
    scenes: list[_Pixels] = []
    rejections: list[_Rejection] = []
    cache: msgspec.Raw = msgspec.Raw(b"null")
    hand: msgspec.Raw = msgspec.Raw(b"null")
    finder: msgspec.Raw = msgspec.Raw(b"null")


_PACKED: WeakKeyDictionary[TaughtLine | Scene, _Pixels] = WeakKeyDictionary()


def write_model(model: Recogniser, path: str | os.PathLike[str]) -> None:
    """Save atomically."""
    study_hand(model)
    write_atomically(path, encode_model(model))


def study_hand(model: Recogniser) -> None:
    """Learn the looks of its lines now, so that no reader of its file has to."""
    if model.hand:
        model.hand.looks  # noqa: B018


def read_model(path: str | os.PathLike[str]) -> Recogniser:
    """Open a model file. Raises ModelFileError, naming it, if it is not a whole model."""
    try:
        return decode_model(patiently(Path(path).read_bytes))
    except ModelFileError as error:
        raise ModelFileError(f"{path}: {error}") from None


def encode_model(model: Recogniser) -> bytes:
    places = (example.drawing.place for example in model.examples)
    numbers = {line: i for i, line in enumerate(dict.fromkeys(p.line for p in places if p))}
    boxes = (example.drawing.boxed for example in model.examples)
    drawn = {scene: i for i, scene in enumerate(dict.fromkeys(b.scene for b in boxes if b))}
    scenes = [_packed_once(scene, scene.ink, 6) for scene in drawn]
    parameters, examples = (
        _Parameters(*model.settings),
        [_record(e, numbers, drawn) for e in model.examples],
    )
    lines = [
        _Line(_text(each.name), each.text, each.direction, _packed_once(each, each.pixels))
        for each in numbers
    ]
    rejections = [
        _Rejection(each.label, _packed(each.boxed.scene.ink), each.boxed[1:])  # type: ignore[arg-type]
        for each in model.rejections
    ]
    # Nothing is learned for this, since an editor saves after every change.
    looks = model.hand.looks.arrays() if model.hand and "looks" in vars(model.hand) else []
    try:
        given = _given(parameters, examples, lines, scenes)
        stored = [cache.encode(model, given)]
        stored += [array_cache.encode(arrays, given) for arrays in (looks, model.finder_arrays)]
    except UnicodeError as error:
        raise ModelFileError(f"a label or style is not valid text: {error}") from None
    return msgspec.json.encode(
        _File(
            FORMAT,
            VERSION,
            parameters,
            model.label_type,
            examples,
            lines,
            scenes,
            rejections,
            *map(msgspec.Raw, stored),
        )
    )


def decode_model(contents: bytes) -> Recogniser:
    try:
        return _model(_parsed(contents.removeprefix(b"\xef\xbb\xbf")))  # as Notepad saves it
    except ModelFileError:
        raise
    except (ValueError, OverflowError, RecursionError, zlib.error, msgspec.DecodeError) as error:
        raise ModelFileError(f"this is not an inkgraph model, or it is damaged: {error}") from None


def _parsed(contents: bytes) -> _File:
    try:
        file = msgspec.json.decode(contents, type=_File)
    except msgspec.ValidationError:
        _check(msgspec.json.decode(contents, type=_Header))  # which may be the cause
        raise
    _check(file)
    return file


def _check(header: _Header) -> None:
    if header.format != FORMAT:
        raise ModelFileError("this is not an inkgraph model")
    if header.version > VERSION:
        raise ModelFileError(
            f"this model is from a newer version of inkgraph (format {header.version}; "
            f"this one reads up to {VERSION}). Upgrade inkgraph to open it"
        )


def _model(file: _File) -> Recogniser:
    empty = Recogniser(
        Settings(*msgspec.structs.astuple(file.parameters)).checked(), label_type=file.label_type
    )
    lines = [
        TaughtLine(line.name, _unpacked(line.pixels, MAX_PIXELS), line.text, line.direction)
        for line in file.lines
    ]
    scenes = [Scene(_unpacked(scene, MAX_PIXELS)) for scene in file.scenes]
    _PACKED.update(zip(lines, (line.pixels for line in file.lines), strict=True))
    _PACKED.update(zip(scenes, file.scenes, strict=True))
    drawings = [_drawing(example, lines, scenes) for example in file.examples]
    labels, styles = [e.label for e in file.examples], [e.style for e in file.examples]
    if file.label_type and np.array(labels, file.label_type).tolist() != labels:
        raise InkgraphError(f"its labels are not of the type {file.label_type}")
    given = _given(file.parameters, file.examples, file.lines, file.scenes)
    cached = cache.decode(file.cache, given, empty, drawings, labels, styles)
    model = cached or empty.with_examples(to_examples(drawings, labels, styles))
    if (looks := array_cache.decode(file.hand, given)) and model.hand:
        model.hand.restore(looks)
    model.finder_arrays.extend(array_cache.decode(file.finder, given))
    return model.with_rejections(map(_rejection, file.rejections)) if file.rejections else model


def _given(
    parameters: _Parameters, examples: list[_Example], lines: list[_Line], scenes: list[_Pixels]
) -> bytes:
    """All that the cache depends on."""
    return msgspec.msgpack.encode((parameters.method, examples, lines, scenes))


def _record(example: Example, lines: dict[TaughtLine, int], scenes: dict[Scene, int]) -> _Example:
    drawing = example.drawing
    record = _Example(example.label, _text(drawing.name), example.style)  # type: ignore[arg-type]
    record.size, record.drop = drawing.size and float(drawing.size), drawing.drop
    if place := drawing.place:
        record.place = _Place(lines[place.line], *place[1:])
    if boxed := drawing.boxed:
        record.boxed = _Boxed(scenes[boxed.scene], boxed[1:])
    if drawing.strokes is not None:
        record.strokes = [[(x, y) for x, y in stroke] for stroke in drawing.strokes.tolist()]
    elif drawing.pixels is not None:
        record.pixels = _packed(drawing.pixels)
    return record


def _drawing(record: _Example, lines: list[TaughtLine], scenes: list[Scene]) -> Drawing:
    pixels = None if record.pixels is None else _unpacked(record.pixels, MAX_SIDE**2)
    strokes = None if record.strokes is None else Strokes(record.strokes)
    place = None
    if at := record.place:
        if at.line >= len(lines):
            raise InkgraphError("an example's place is on a line that is not there")
        place = Place(lines[at.line], at.number, at.start, at.stop)
    boxed = _boxed(record.boxed, scenes) if record.boxed else None
    return Drawing(record.name, pixels, strokes, record.size, None, record.drop, place, boxed)


def _boxed(record: _Boxed, scenes: list[Scene]) -> Boxed:
    left, top, right, bottom = record.box
    if record.scene >= len(scenes) or min(right - left, bottom - top) < 1:
        raise InkgraphError("an example's box is empty, or is in a drawing that is not there")
    return Boxed(scenes[record.scene], *record.box)


def _rejection(record: _Rejection) -> Rejection:
    scene = Scene(_unpacked(record.pixels, MAX_PIXELS))
    return Rejection(record.label, _boxed(_Boxed(0, record.box), [scene]))


def _text(name: str) -> str:
    return name.encode(errors="backslashreplace").decode()  # a path need not be Unicode


def _packed(pixels: np.ndarray, effort: int = 1) -> _Pixels:
    packed = zlib.compress(pixels.tobytes(), effort if pixels.size > _SMALL else 0)
    return _Pixels(len(pixels), pixels.shape[1], packed)


def _packed_once(owner: TaughtLine | Scene, pixels: np.ndarray, effort: int = 1) -> _Pixels:
    """An editor saves after every change, and lines and scenes are large."""
    if owner not in _PACKED:
        _PACKED[owner] = _packed(pixels, effort)
    return _PACKED[owner]


def _unpacked(packed: _Pixels, most: int) -> np.ndarray:
    if packed.height * packed.width > most:
        raise InkgraphError(
            f"a height of {packed.height} and a width of {packed.width} are too large"
        )
    inflater = zlib.decompressobj()
    raw = inflater.decompress(packed.zlib, packed.height * packed.width + 1)
    if not inflater.eof:
        raise InkgraphError("an image's pixels are cut short or too many")
    return np.frombuffer(raw, np.uint8).reshape(packed.height, packed.width)
