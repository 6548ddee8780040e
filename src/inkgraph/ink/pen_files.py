"""Files of pen strokes: Quick, Draw! ndjson and InkML. SVG has a module of its own."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError

import msgspec
import numpy as np
from defusedxml import DefusedXmlException, ElementTree

from inkgraph.errors import ImageError
from inkgraph.formats.images import naming
from inkgraph.ink.strokes import Strokes, check_stroke_limits

MAX_BYTES = 8_000_000  # of an XML file, or of one line of ndjson
_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_INKML_VALUE = re.compile(r"""([!'"]?)\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|[TF*?])""")


class Entry(NamedTuple):
    """One drawing of a file."""

    content: Strokes | np.ndarray
    label: str | None = None
    number: int | None = None  # its place in a file of several


class _Sketch(msgspec.Struct):
    drawing: list[list[list[float]]]  # each stroke is [xs, ys] or [xs, ys, times]
    word: str | int | None = None


def read_ndjson(path: Path) -> Iterator[Entry]:
    """Each line's drawing, labelled by its `word`."""
    for number, line in ndjson_lines(path):
        with naming(f"line {number}"):
            yield sketch_entry(line, number)


def ndjson_lines(path: Path) -> Iterator[tuple[int, bytes]]:
    """Each line that is not blank, with its number. One over the limit is cut just past it."""
    with path.open("rb") as file:
        read = partial(file.readline, MAX_BYTES + 1)
        for number, line in enumerate(iter(read, b""), 1):
            if len(line) > MAX_BYTES and not line.endswith(b"\n"):
                yield number, line
                while (rest := read()) and not rest.endswith(b"\n"):
                    pass
            elif line := line.removeprefix(b"\xef\xbb\xbf").strip():
                yield number, line


def sketch_entry(line: bytes, number: int) -> Entry:
    if len(line) > MAX_BYTES:
        raise ImageError(f"the line is over the limit of {MAX_BYTES:,} bytes")
    try:
        sketch = msgspec.json.decode(line, type=_Sketch)
        lines = [np.array(stroke[:2]).T for stroke in sketch.drawing]
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise ImageError(f"not a Quick, Draw! drawing ({error})") from None
    return Entry(Strokes(lines), None if sketch.word is None else str(sketch.word), number)


def read_xml(path: Path) -> Element:
    """The root of an XML file. Entities are refused, and nothing outside the file is read."""
    if path.stat().st_size > MAX_BYTES:
        raise ImageError(f"the file is over the limit of {MAX_BYTES:,} bytes")
    try:
        return ElementTree.fromstring(path.read_bytes())
    except DefusedXmlException:
        raise ImageError("XML entities are not allowed; save it as plain SVG or InkML") from None
    except (ParseError, ValueError, LookupError) as error:
        raise ImageError(f"not well-formed XML ({error})") from None


def read_inkml(path: Path) -> Iterator[Entry]:
    """Each innermost `traceGroup` that has a `truth` annotation, or else the whole file."""
    root = read_xml(path)
    channels = [c.get("name", "").upper() for c in root.iterfind(".//{*}traceFormat/{*}channel")]
    axes = [channels.index(a) for a in "XY"] if {"X", "Y"} <= set(channels) else [0, 1]
    traces = [t for t in root.iterfind(".//{*}trace") if t.get("type") != "penUp"]
    points = {trace: _trace_points(trace.text or "", axes) for trace in traces}
    by_id = {trace.get(_XML_ID, trace.get("id")): trace for trace in traces}
    groups = [
        group
        for group in root.iterfind(".//{*}traceGroup")
        if _truth(group) and group.find("{*}traceGroup") is None
    ]
    if not groups:
        yield Entry(Strokes(points.values()), _truth(root))
    for number, group in enumerate(groups, 1):
        viewed = (by_id.get(part.get("traceDataRef", "").lstrip("#"), part) for part in group)
        with naming(f"group {number}"):
            strokes = Strokes(points[trace] for trace in dict.fromkeys(viewed) if trace in points)
        yield Entry(strokes, _truth(group), number)


def _truth(element: Element) -> str | None:
    return (element.findtext("{*}annotation[@type='truth']") or "").strip() or None


def _trace_points(text: str, axes: list[int]) -> np.ndarray:
    check_stroke_limits(1, text.count(","))
    rows = [_INKML_VALUE.findall(point) for point in text.split(",") if point.strip()]
    try:
        return np.array([list(_channel([row[axis] for row in rows])) for axis in axes]).T
    except (IndexError, ValueError):
        raise ImageError("a trace has a point that is not a pair of numbers") from None


def _channel(values: list[tuple[str, str]]) -> Iterator[float]:
    """Undo InkML's shorthand: after ' a value is a velocity, after " an acceleration."""
    mode, position, velocity, number = "!", 0.0, 0.0, 0.0
    for prefix, text in values:
        mode = prefix or mode
        number = number if text == "*" else float(text)
        velocity = {"!": number - position, "'": number, '"': velocity + number}[mode]
        position = number if mode == "!" else position + velocity
        yield position
