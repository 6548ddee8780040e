"""Labelled boxes in COCO, YOLO and Pascal VOC files, as labelling tools export them."""

import math
import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import msgspec

from inkgraph.errors import InkgraphError
from inkgraph.formats.folders import IMAGE_SUFFIXES
from inkgraph.formats.images import naming
from inkgraph.formats.xml_files import read_xml

_NAME_FILES = "classes.txt", "obj.names", "_darknet.labels", "data.yaml"
_MOST_BYTES = 500_000_000


class Annotation(NamedTuple):
    """`box` is left, top, right and bottom on an image of `size`, or in pixels if that is None."""

    name: str
    label: str
    box: tuple[float, ...]
    size: tuple[float, float] | None


Boxes = dict[Path, list[Annotation]]  # by image, which may have none


class _Image(msgspec.Struct):
    id: int | str
    file_name: str
    width: float | None = None
    height: float | None = None


class _Category(msgspec.Struct):
    id: int | str
    name: str | int


class _Note(msgspec.Struct):
    image_id: int | str
    category_id: int | str
    bbox: list[float] = []
    id: int | str | None = None
    iscrowd: int | bool = 0


class _Coco(msgspec.Struct):
    images: list[_Image]
    categories: list[_Category]
    annotations: list[_Note]


def holds_boxes(source: Path) -> bool:
    return _reader(source) is not None


def read_annotations(source: Path) -> Boxes:
    """The boxes of a COCO or VOC file, or of a folder of COCO, YOLO or VOC files."""
    if not (read := _reader(source)):
        why = "it holds no COCO, YOLO or Pascal VOC boxes" if source.exists() else "no such file"
        raise InkgraphError(f"{source}: {why}")
    return read()


def _reader(source: Path) -> Callable[[], Boxes] | None:
    if source.is_file():
        if source.name in _NAME_FILES:
            return partial(_yolo, source)
        files = [source]
    else:
        names = next((source / n for n in _NAME_FILES if (source / n).is_file()), None)
        if names and any(file != names for file in source.rglob("*.txt")):
            return partial(_yolo, names)
        files = sorted(
            f for p in ("*.json", "*/*.json", "*.xml", "*/*.xml") for f in source.glob(p)
        )
    coco = [
        f for f in files if f.suffix.lower() == ".json" and (f == source or _says(f, rb'"bbox"'))
    ]
    voc = [f for f in files if f.suffix.lower() == ".xml" and _says(f, rb"<annotation[ >]")]
    if not (coco or voc):
        return None
    read = _coco if coco else _voc

    def merged() -> Boxes:
        boxes: Boxes = {}
        for image, notes in (pair for file in coco or voc for pair in read(file)):
            boxes.setdefault(image, []).extend(notes)
        return boxes

    return merged


def _says(file: Path, pattern: bytes) -> bool:
    return file.is_file() and bool(re.search(pattern, _contents(file)))


def _contents(file: Path) -> bytes:
    if file.stat().st_size > _MOST_BYTES:
        raise InkgraphError(f"{file}: the file is over the limit of {_MOST_BYTES:,} bytes")
    return file.read_bytes().removeprefix(b"\xef\xbb\xbf")


def _image(name: str, beside: Path, wanted_by: str) -> Path:
    """The image that boxes name, wherever the tool that exported them put it."""
    parts, above = Path(name.replace("\\", "/")).parts, beside.resolve().parent
    homes = [beside, *(up / sub for up in (beside, above) for sub in ("images", "JPEGImages"))]
    homes += sorted(above.glob("images/*"))
    for path in (home.joinpath(*parts[i:]) for i in range(len(parts)) for home in homes):
        if path.is_file():
            return path
    raise InkgraphError(f"{wanted_by}: its image {name} is missing")


def _coco(file: Path) -> Iterator[tuple[Path, list[Annotation]]]:
    try:
        coco = msgspec.json.decode(_contents(file), type=_Coco, strict=False)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InkgraphError(f"{file}: this is not a COCO file of boxes ({error})") from None
    labels = {str(category.id): str(category.name) for category in coco.categories}
    listed = {str(image.id): image for image in coco.images}
    if len(listed) < len(coco.images) or len(labels) < len(coco.categories):
        raise InkgraphError(f"{file}: two images, or two categories, have the same id")
    notes: dict[str, list[Annotation]] = {key: [] for key in listed}
    for number, note in enumerate(coco.annotations, 1):
        name = f"{file}: annotation {number if note.id is None else note.id}"
        if not (image := listed.get(str(note.image_id))):
            raise InkgraphError(f"{name}: its image {note.image_id} is not listed")
        if str(note.category_id) not in labels:
            raise InkgraphError(f"{name}: its category {note.category_id} is unknown")
        if not note.iscrowd:
            x, y, width, height = _numbers(note.bbox, 4, name)
            box, label = (x, y, x + width, y + height), labels[str(note.category_id)]
            notes[str(image.id)].append(
                Annotation(name, label, box, _size(image.width, image.height))
            )
    for key, image in listed.items():
        wanted_by = notes[key][0].name if notes[key] else f"{file}: image {key}"
        yield _image(image.file_name, file.parent, wanted_by), notes[key]


def _voc(file: Path) -> Iterator[tuple[Path, list[Annotation]]]:
    with naming(str(file)):
        root, notes = read_xml(file), []
    size = _size(
        *_numbers([root.findtext(f"size/{s}") or 0 for s in ("width", "height")], 2, str(file))
    )
    for number, item in enumerate(root.findall("object"), 1):
        name = f"{file}: object {number}"
        box = _numbers(
            [item.findtext(f"bndbox/{s}") for s in ("xmin", "ymin", "xmax", "ymax")], 4, name
        )
        notes.append(Annotation(name, item.findtext("name") or "", box, size))
    yield _image((root.findtext("filename") or "").strip(), file.parent, str(file)), notes


def _yolo(names_file: Path) -> Boxes:
    labels, root, boxes = _yolo_names(names_file), names_file.parent, {}
    listing = cache(
        lambda folder: {f.stem: f for f in folder.glob("*") if f.suffix.lower() in IMAGE_SUFFIXES}
    )
    for file in sorted(root.rglob("*.txt")):
        inner = file.parent.relative_to(root).parts
        twin = root.joinpath(*("images" if part == "labels" else part for part in inner))
        image = listing(file.parent).get(file.stem) or listing(twin).get(file.stem)
        text = _contents(file).decode(errors="replace")
        if file == names_file or not (image or re.match(r"\s*\d+([ \t]+[-\d.e]+){4}", text)):
            continue  # a list of images, or a note
        if not image:
            raise InkgraphError(f"{file}: its image is missing")
        lines = enumerate(text.splitlines(), 1)
        boxes[image] = [
            _yolo_box(line, f"{file}: line {n}", labels) for n, line in lines if line.strip()
        ]
    return boxes


def _yolo_box(line: str, name: str, labels: dict[str, str]) -> Annotation:
    class_, *words = line.split()
    if class_ not in labels:
        raise InkgraphError(f"{name}: its category {class_} is unknown")
    if len(words) >= 6 and len(words) % 2 == 0:  # an outline
        points = _numbers(words, len(words), name)
        box = min(points[::2]), min(points[1::2]), max(points[::2]), max(points[1::2])
    else:
        x, y, width, height = _numbers(words[:4], 4, name)
        box = x - width / 2, y - height / 2, x + width / 2, y + height / 2
    return Annotation(name, labels[class_], box, (1, 1))


def _yolo_names(file: Path) -> dict[str, str]:
    try:
        text = _contents(file).decode()
        names = _yaml_names(text) if file.suffix == ".yaml" else text.strip().splitlines()
    except (UnicodeError, msgspec.DecodeError) as error:
        raise InkgraphError(f"{file}: its names cannot be read ({error})") from None
    return {
        str(k): str(v) for k, v in (names.items() if isinstance(names, dict) else enumerate(names))
    }


class _Dataset(msgspec.Struct):
    names: list[str | int] | dict[int, str | int]


def _yaml_names(text: str) -> list[str | int] | dict[int, str | int]:
    return msgspec.yaml.decode(text, type=_Dataset).names


def _numbers(values: list, count: int, name: str) -> tuple[float, ...]:
    try:
        numbers = tuple(map(float, values))
    except (TypeError, ValueError):
        numbers = ()
    if len(numbers) != count or not all(map(math.isfinite, numbers)):
        raise InkgraphError(f"{name}: expected {count} numbers, not {values}")
    return numbers


def _size(width: float | None, height: float | None) -> tuple[float, float] | None:
    return (width, height) if width and height and min(width, height) > 0 else None
