"""PAGE XML: any version in, and that of 2019 out."""

import re
from datetime import UTC, datetime
from typing import Any
from xml.etree.ElementTree import Element

from inkgraph.document.data import Glyph, Line, Page, Points, Region, Who, Word, id_maker, parts_of
from inkgraph.document.markup import (
    add,
    bytes_of,
    confidence_in,
    confidence_text,
    escaped,
    length_in,
    name_of,
    points_in,
    root_of,
    unescaped,
)

_NAMESPACE = "http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15"
_DIRECTIONS: dict[Any, tuple[str, str]] = {  # along a line, and from one line to the next
    "ltr": ("left-to-right", "top-to-bottom"),
    "rtl": ("right-to-left", "top-to-bottom"),
    "ttb": ("top-to-bottom", "left-to-right"),
    "ttb-rtl": ("top-to-bottom", "right-to-left"),
}
_HOLDS = "Text Image LineDrawing Graphic Table Chart Map Separator Maths Chem Music Advert Noise"


def read_pages(root: Element) -> list[Page]:
    return [_page(page) for page in root.iterfind("{*}Page")]


def _page(page: Element) -> Page:
    stated = next((e for e in page.iter() if e.get("readingDirection")), page)
    ways = stated.get("readingDirection"), stated.get("textLineOrder")
    directions = [name for name, both in _DIRECTIONS.items() if both[0] == ways[0]] or ["ltr"]
    return Page(
        image=unescaped(page.get("imageFilename")),
        width=length_in(page.get("imageWidth")),
        height=length_in(page.get("imageHeight")),
        number=length_in(_custom(page, "inkgraph").get("page")) or 1,
        direction=directions[-(ways[1] == "right-to-left")],
        regions=tuple(map(_region, _regions_in_order(page))),
    )


def _regions_in_order(page: Element) -> list[Element]:
    """Regions within others, and Transkribus's table cells, follow the one that they are in."""
    ranks: dict[str | None, int] = {}
    waiting = page.findall("{*}ReadingOrder")
    while waiting:
        entry = waiting.pop()
        ranks.setdefault(entry.get("regionRef"), len(ranks))
        waiting += sorted(entry, key=lambda child: length_in(child.get("index")))[::-1]
    ranks.pop(None, None)

    def within(parent: Element) -> list[Element]:
        found = [e for e in parent if name_of(e).endswith(("Region", "TableCell"))]
        found.sort(key=lambda e: ranks.get(e.get("id"), len(ranks) + 1))
        return [region for outer in found for region in (outer, *within(outer))]

    return within(page)


def _region(region: Element) -> Region:
    lines = region.findall("{*}TextLine")
    places = [line.get("index") or _custom(line, "readingOrder").get("index") for line in lines]
    if all(places):
        lines = [
            lines[at] for at in sorted(range(len(lines)), key=lambda at: length_in(places[at]))
        ]
    return Region(
        id=region.get("id", ""),
        outline=_points(region, "Coords"),
        lines=tuple(map(_line, lines)),
        kind=_custom(region, "structure").get("type", region.get("type", "")),
        holds="Text"
        if lines
        else name_of(region).removesuffix("Region").replace("TableCell", "Text"),
    )


def _line(line: Element) -> Line:
    words = tuple(map(_word, line.iterfind("{*}Word")))
    return Line(
        id=line.get("id", ""),
        outline=_points(line, "Coords"),
        baseline=_points(line, "Baseline"),
        text=_text(line)[0] or " ".join(word.text for word in words if word.text),
        words=words,
        kind=_custom(line, "structure").get("type", ""),
        by=_who(line),
        placed_by="file",
        done="done" in _custom(line, "inkgraph"),
    )


def _word(word: Element) -> Word:
    glyphs = tuple(glyph for glyph in map(_glyph, word.iterfind("{*}Glyph")) if glyph.label)
    text, confidence = _text(word)
    return Word(
        id=word.get("id", ""),
        outline=_points(word, "Coords"),
        text=text or "".join(glyph.label for glyph in glyphs),
        confidence=confidence,
        glyphs=glyphs,
    )


def _glyph(glyph: Element) -> Glyph:
    label, confidence = _text(glyph)
    return Glyph(
        id=glyph.get("id", ""),
        outline=_points(glyph, "Coords"),
        label=label,
        confidence=confidence,
        known="unknown" not in _custom(glyph, "inkgraph"),
        by=_who(glyph),
    )


def _who(element: Element) -> Who:
    return "person" if "corrected" in _custom(element, "inkgraph") else "file"


def _text(element: Element) -> tuple[str, float | None]:
    """Of several readings, the one of lowest index is the main one."""
    readings = element.findall("{*}TextEquiv")
    if not readings:
        return "", None
    main = min(readings, key=lambda reading: length_in(reading.get("index")))
    return unescaped(main.findtext("{*}Unicode")), confidence_in(main.get("conf"))


def _points(element: Element, tag: str) -> Points:
    if (holder := element.find("{*}" + tag)) is None:
        return ()
    older = " ".join(f"{point.get('x')},{point.get('y')}" for point in holder.iterfind("{*}Point"))
    return points_in(holder.get("points", older))


def _custom(element: Element, group: str) -> dict[str, str]:
    """The entries of one group in `custom="structure {type:heading;} readingOrder {index:0;}"`."""
    found = re.search(rf"\b{group}\s*{{([^{{}}]*)}}", element.get("custom", ""))
    entries = (entry.partition(":") for entry in (found[1] if found else "").split(";"))
    return {
        name.strip(): re.sub(r"\\u([0-9a-f]{4})", lambda code: chr(int(code[1], 16)), value.strip())
        for name, _, value in entries
    }


def write_page(page: Page) -> bytes:
    root = root_of("PcGts", _NAMESPACE, f"{_NAMESPACE}/pagecontent.xsd")
    about, now = add(root, "Metadata"), datetime.now(UTC).isoformat(timespec="seconds")
    for tag, text in (("Creator", "inkgraph"), ("Created", now), ("LastChange", now)):
        add(about, tag, text)
    along, across = _DIRECTIONS[page.direction]
    sheet = add(
        root,
        "Page",
        imageFilename=escaped(page.image),
        imageWidth=page.width,
        imageHeight=page.height,
        readingDirection=along,
        textLineOrder=across,
        custom=f"inkgraph {{page:{page.number};}}" if page.number > 1 else None,
    )
    if page.regions:
        unused = id_maker(part.id for part in parts_of(page))
        order = add(add(sheet, "ReadingOrder"), "OrderedGroup", id=unused("order"))
        for index, region in enumerate(page.regions):
            add(order, "RegionRefIndexed", index=index, regionRef=region.id)
    for region in page.regions:
        holds = "Text" if region.lines else region.holds
        tag = f"{holds if holds in _HOLDS.split() else 'Unknown'}Region"
        block = _add_part(sheet, tag, region, region.kind)
        for line in region.lines:
            _add_line(block, line)
        if region.lines:
            _add_text(block, "\n".join(line.text for line in region.lines))
    return bytes_of(root)


def _add_line(block: Element, line: Line) -> None:
    row = _add_part(
        block, "TextLine", line, line.kind, corrected=line.by == "person", done=line.done
    )
    if line.baseline:
        add(row, "Baseline", points=_points_text(line.baseline))
    for word in line.words:
        holder = _add_part(row, "Word", word)
        for glyph in word.glyphs:
            symbol = _add_part(
                holder, "Glyph", glyph, corrected=glyph.by == "person", unknown=not glyph.known
            )
            _add_text(symbol, glyph.label, glyph.confidence)
        _add_text(holder, word.text, word.confidence)
    _add_text(row, line.text)


def _add_part(
    parent: Element, tag: str, part: Region | Line | Word | Glyph, kind: str = "", **flags: bool
) -> Element:
    kind = re.sub(
        r"[\x00-\x20;:{}\\\ud800-\udfff\ufffe\uffff]|\s", lambda c: f"\\u{ord(c[0]):04x}", kind
    )
    marks = " ".join(f"{name}:true;" for name, on in flags.items() if on)
    groups = [f"structure {{type:{kind};}}"] * bool(kind) + [f"inkgraph {{{marks}}}"] * bool(marks)
    element = add(parent, tag, id=part.id, custom=" ".join(groups) or None)
    add(element, "Coords", points=_points_text(part.outline))
    return element


def _add_text(parent: Element, text: str, confidence: float | None = None) -> None:
    add(add(parent, "TextEquiv", conf=confidence_text(confidence)), "Unicode", escaped(text))


def _points_text(points: Points) -> str:
    """The schema asks for two points at least, and no negative number."""
    enough = points if len(points) > 1 else 2 * (points or ((0, 0),))
    return " ".join(f"{max(x, 0)},{max(y, 0)}" for x, y in enough)
