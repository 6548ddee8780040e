"""What PAGE and ALTO share: text that XML cannot hold, numbers and lists of points."""

import math
import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from inkgraph.document.data import Points
from inkgraph.errors import InkgraphError

_FURTHEST = 10_000_000  # pixels
# The characters that XML forbids or changes are written as in Office files: _x0001_.
_CODES = "00[01][0-9A-F]|005F|D[89A-F][0-9A-F]{2}|FFF[EF]"
_UNWRITABLE = re.compile(rf"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x(?:{_CODES}))")
_ESCAPE = re.compile(f"_x({_CODES})_")


def escaped(text: str) -> str:
    return _UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def unescaped(text: str | None) -> str:
    return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), text or "")


def name_of(element: Element) -> str:
    """The tag without its namespace, which differs from version to version."""
    return element.tag.rpartition("}")[2]


def numbers_in(text: str | None) -> list[float]:
    """Numbers that are parted by spaces, commas or brackets."""
    try:
        numbers = [float(word) for word in re.findall(r"[^\s,()]+", text or "")]
    except ValueError:
        numbers = [math.nan]
    if not all(abs(number) < _FURTHEST for number in numbers):
        raise InkgraphError(f"{(text or '')[:40]!r} should be numbers, in pixels")
    return numbers


def points_in(text: str | None) -> Points:
    numbers = [round(number) for number in numbers_in(text)]
    if len(numbers) % 2:
        raise InkgraphError(f"{(text or '')[:40]!r} should be pairs of x and y")
    return tuple(zip(numbers[::2], numbers[1::2], strict=True))


def length_in(text: str | None) -> int:
    """A width or height, or 0 if it is not given."""
    return round(next(iter(numbers_in(text)), 0))


def confidence_in(text: str | None) -> float | None:
    """None unless it is from 0 to 1, as both formats ask."""
    return next((number for number in numbers_in(text) if 0 <= number <= 1), None)


def confidence_text(confidence: float | None) -> str | None:
    return None if confidence is None else f"{min(max(confidence, 0), 1):.4f}"


def add(parent: Element, tag: str, text: str | None = None, /, **attributes: object) -> Element:
    """A new child, without the attributes that are None."""
    given = {name: str(value) for name, value in attributes.items() if value is not None}
    child = SubElement(parent, tag, given)
    child.text = text
    return child


def root_of(tag: str, namespace: str, schema: str) -> Element:
    instance = "http://www.w3.org/2001/XMLSchema-instance"
    location = f"{namespace} {schema}"
    return Element(tag, {"xmlns": namespace, "xmlns:xsi": instance, "xsi:schemaLocation": location})


def bytes_of(root: Element) -> bytes:
    indent(root)
    return tostring(root, "UTF-8", xml_declaration=True) + b"\n"
