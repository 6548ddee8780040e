"""InkML: traces, the groups and views that select them, and the contexts that format them."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeAlias
from xml.etree.ElementTree import Element

import numpy as np

from inkgraph.errors import ImageError
from inkgraph.formats.images import naming
from inkgraph.formats.limits import check_stroke_limits
from inkgraph.formats.pen_files import Entry
from inkgraph.formats.xml_files import read_xml

Data: TypeAlias = "np.ndarray | list[Data]"  # a trace's points, or a group's parts

MAX_VIEWED = 1_000_000  # parts of groups that all the views of a file may select
_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_VALUE = re.compile(
    r"""([!'"]?)\s*([-+]?\s*(?:#[0-9A-Fa-f]+|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)|[TF*?])"""
)


class _Axis(NamedTuple):
    channel: int
    scale: float = 1


def read_inkml(path: Path) -> Iterator[Entry]:
    """Each innermost group or view that has a `truth` annotation, or else the whole file."""
    root = read_xml(path)
    try:
        ink = _Ink(root)
        for number, element in enumerate(ink.labelled(root) or [root], 1):
            whole = element is root
            with naming("" if whole else f"group {number}"):
                lines = list(_traces(ink.data(element), set()))
            yield Entry(lines, _truth(element), None if whole else number)
    except RecursionError:
        raise ImageError("its groups, views or contexts refer to themselves") from None


class _Ink:
    def __init__(self, root: Element) -> None:
        self._by_id = {e.get(_XML_ID, e.get("id")): e for e in root.iter()}
        self._parents = {child: parent for parent in root.iter() for child in parent}
        self._declared = root.find(".//{*}traceFormat")
        self._formats: dict[Element, Element | None] = {}
        self._viewed = 0
        self.data, self.labelled = cache(self._data), cache(self._labelled)
        self._note_formats(root, None)

    def _labelled(self, element: Element) -> list[Element]:
        """The innermost elements with a label, at or under `element`."""
        whole_view = "traceDataRef" in element.attrib and not {"from", "to"} & set(element.attrib)
        parts = [self._target(element, "traceDataRef")] if whole_view else _parts(element)
        inner = list(dict.fromkeys(found for part in parts for found in self.labelled(part)))
        return inner or ([element] if _truth(element) else [])

    def _data(self, element: Element) -> Data:
        if _tag(element) == "trace":
            return [] if element.get("type") == "penUp" else self._points(element)
        if "traceDataRef" not in element.attrib:
            return [self.data(part) for part in _parts(element)]
        viewed = self._target(element, "traceDataRef")
        try:
            ends = (element.get(end, "").replace(":", " ").split() for end in ("from", "to"))
            first, last = ([int(index) for index in end] for end in ends)
        except ValueError:
            raise ImageError("a traceView's range is not made of numbers") from None
        return self._select(self.data(viewed), first, last)

    def _select(self, data: Data, first: Sequence[int], last: Sequence[int]) -> Data:
        """From one place to another, both included. A place counts from 1 at each depth."""
        if not (first or last) or not len(data):
            return data
        low, high = first[0] if first else 1, last[0] if last else len(data)
        if not 1 <= low <= high <= len(data):
            raise ImageError(f"a traceView asks for parts {low} to {high} of {len(data)}")
        if isinstance(data, np.ndarray):
            return data[low - 1 : high]
        self._viewed += high - low
        if self._viewed > MAX_VIEWED:
            raise ImageError(f"its views are over the limit of {MAX_VIEWED:,} parts")
        return [
            self._select(data[i - 1], first[1:] if i == low else (), last[1:] if i == high else ())
            for i in range(low, high + 1)
        ]

    def _note_formats(self, group: Element, current: Element | None) -> None:
        """A trace has the format of its context, else its group's, else the last one before it."""
        for part in group:
            if _tag(part) in ("context", "traceFormat"):
                if _tag(group) != "definitions":
                    current = self._format(part, current)
            elif _tag(part) == "trace":
                self._formats[part] = self._format(part, current)
            elif _tag(part) in ("traceGroup", "traceView", "definitions"):
                self._note_formats(part, self._format(part, current))

    def _format(self, element: Element, inherited: Element | None) -> Element | None:
        if _tag(element) == "traceFormat":
            return element
        for kind in ("traceFormat", "inkSource", "context"):
            if _tag(element) != "definitions" and (own := element.find("{*}" + kind)) is not None:
                return self._format(own, inherited)
            if element.get(kind + "Ref", "").startswith("#Default"):
                return None
            if kind + "Ref" in element.attrib:
                return self._format(self._target(element, kind + "Ref"), None)
        return inherited

    def _points(self, trace: Element) -> np.ndarray:
        text, form = trace.text or "", self._formats.get(trace)
        check_stroke_limits(1, text.count(","))
        rows = [_VALUE.findall(point) for point in text.split(",") if point.strip()]
        if form is None and rows and len(rows[0]) > 2:  # too many for the default, X and Y
            form = self._declared
        axes = self._axes(form)
        try:
            values = [list(_channel([row[axis.channel] for row in rows])) for axis in axes]
        except (IndexError, ValueError, OverflowError):
            raise ImageError("a trace has a point that is not a pair of numbers") from None
        return np.array(values).T * [axis.scale for axis in axes]

    def _axes(self, form: Element | None) -> list[_Axis]:
        channels = [] if form is None else form.findall("{*}channel")
        names = [channel.get("name", "").upper() for channel in channels]
        if form is None or not {"X", "Y"} <= set(names):
            return [_Axis(0), _Axis(1)]
        x, y = names.index("X"), names.index("Y")
        signs = [-1 if channels[i].get("orientation") == "-ve" else 1 for i in (x, y)]
        return [_Axis(x, signs[0]), _Axis(y, signs[1] * _aspect(self._parents[form]))]

    def _target(self, element: Element, attribute: str) -> Element:
        name = element.attrib[attribute]
        if (target := self._by_id.get(name.removeprefix("#"))) is None:
            raise ImageError(f"{attribute} names {name!r}, which is not in the file")
        return target


def _aspect(source: Element) -> float:
    """How much longer a tablet's unit is downwards than across."""
    resolutions = source.iterfind("{*}channelProperties/{*}channelProperty[@name='resolution']")
    dots = {r.get("channel"): r.get("value", "") for r in resolutions if "1/" in r.get("units", "")}
    try:
        return float(dots["X"]) / float(dots["Y"]) or 1
    except (KeyError, ValueError, ZeroDivisionError):
        return 1


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _parts(element: Element) -> list[Element]:
    return [part for part in element if _tag(part) in ("trace", "traceGroup", "traceView")]


def _truth(element: Element) -> str | None:
    return (element.findtext("{*}annotation[@type='truth']") or "").strip() or None


def _traces(data: Data, seen: set[int]) -> Iterator[np.ndarray]:
    """Each trace once, however many views show it."""
    if id(data) not in seen:
        seen.add(id(data))
        if isinstance(data, np.ndarray):
            yield data
        else:
            for part in data:
                yield from _traces(part, seen)


def _channel(values: list[tuple[str, str]]) -> Iterator[float]:
    """Undo InkML's shorthand: after ' a value is a velocity, after " an acceleration."""
    mode, position, velocity, number = "!", 0.0, 0.0, 0.0
    for prefix, written in values:
        mode, text = prefix or mode, "".join(written.split())
        if text != "*":
            number = float.fromhex(text.replace("#", "")) if "#" in text else float(text)
        velocity = {"!": number - position, "'": number, '"': velocity + number}[mode]
        position = number if mode == "!" else position + velocity
        yield position
