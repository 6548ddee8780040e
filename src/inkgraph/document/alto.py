"""ALTO: any version in, if it is in pixels, and 4.4 out."""

from typing import Any
from xml.etree.ElementTree import Element

from msgspec.structs import replace

from inkgraph.document.data import (
    Glyph,
    Line,
    Page,
    Part,
    Points,
    Region,
    Who,
    Word,
    box_of,
    id_maker,
    outline_of,
    parts_of,
)
from inkgraph.document.markup import (
    add,
    bytes_of,
    confidence_in,
    confidence_text,
    escaped,
    length_in,
    name_of,
    numbers_in,
    points_in,
    root_of,
    unescaped,
)
from inkgraph.errors import InkgraphError

_NAMESPACE = "http://www.loc.gov/standards/alto/ns-v4#"
_SCHEMA = "http://www.loc.gov/standards/alto/v4/alto-4-4.xsd"
_HOLDS = {"TextBlock": "Text", "Illustration": "Image", "GraphicalElement": "Separator"}
_BOX = ("HPOS", "VPOS", "WIDTH", "HEIGHT")
_OWN_PAGE = "inkgraph_page"  # others number a page by its place in the book, not in its file


def read_pages(root: Element) -> list[Page]:
    unit = (root.findtext(".//{*}MeasurementUnit") or "pixel").strip()
    if unit != "pixel":
        raise InkgraphError(f"it measures in {unit[:20]!r}; export it in pixels")
    image = unescaped(root.findtext(".//{*}fileName")).strip()
    kinds = {tag.get("ID"): unescaped(tag.get("LABEL")) for tag in root.iterfind("{*}Tags/*")}
    order = [entry.get("REF") for entry in root.iterfind("{*}ReadingOrder//{*}ElementRef")]
    ranks = {id: rank for rank, id in enumerate(order)}
    pages = []
    for number, page in enumerate(root.iterfind("{*}Layout/{*}Page"), 1):
        if page.get("ID", "").startswith(_OWN_PAGE):
            number = length_in(page.get("PHYSICAL_IMG_NR"))
        blocks = [element for element in page.iter() if name_of(element) in _HOLDS]
        blocks.sort(key=lambda block: ranks.get(block.get("ID"), len(ranks)))
        ways: list[Any] = [element.get("BASEDIRECTION") for element in page.iter()]
        pages.append(
            Page(
                image=image,
                width=length_in(page.get("WIDTH")),
                height=length_in(page.get("HEIGHT")),
                number=number,
                direction=max(("ltr", "rtl", "ttb"), key=ways.count),
                regions=tuple(_region(block, kinds) for block in blocks),
            )
        )
    return pages


def _region(block: Element, kinds: dict[str | None, str]) -> Region:
    return Region(
        id=block.get("ID", ""),
        outline=_outline(block),
        lines=tuple(_line(line, kinds) for line in block.iterfind("{*}TextLine")),
        kind=_kind(block, kinds),
        holds=_HOLDS[name_of(block)],
    )


def _line(line: Element, kinds: dict[str | None, str]) -> Line:
    outline, level = _outline(line), numbers_in(line.get("BASELINE"))
    left, _, right, _ = box_of(outline)
    old_style = f"{left} {level[0]} {right} {level[0]}" if len(level) == 1 else None
    strings = line.findall("{*}String")
    words = tuple(map(_word, strings))
    hyphen = "".join(unescaped(mark.get("CONTENT")) for mark in line.iterfind("{*}HYP"))
    # eScriptorium puts a whole line's text in one String, which has no id.
    is_whole = len(words) == 1 and not (words[0].id or words[0].glyphs)
    return Line(
        id=line.get("ID", ""),
        outline=outline,
        baseline=points_in(old_style or line.get("BASELINE")),
        text=" ".join(word.text for word in words) + hyphen,
        words=() if is_whole else words,
        kind=_kind(line, kinds),
        by="file",
        placed_by="file",
        done=_is_checked(line),
    )


def _word(string: Element) -> Word:
    by: Who = "person" if _is_checked(string) else "file"
    glyphs: list[Glyph] = []
    for glyph in string.iterfind("{*}Glyph"):
        label, outline = glyph.get("CONTENT", ""), _outline(glyph)
        if glyphs and not (outline or glyph.get("ID")):
            glyphs[-1] = replace(glyphs[-1], label=glyphs[-1].label + label)
        elif label:
            confidence = confidence_in(glyph.get("GC"))
            who = by if confidence is None else "file"
            id = glyph.get("ID", "")
            glyphs.append(Glyph(id=id, outline=outline, label=label, confidence=confidence, by=who))
    return Word(
        id=string.get("ID", ""),
        outline=_outline(string),
        text=unescaped(string.get("CONTENT")),
        confidence=confidence_in(string.get("WC")),
        glyphs=tuple(replace(glyph, label=unescaped(glyph.label)) for glyph in glyphs),
    )


def _is_checked(element: Element) -> bool:
    return element.get("CS") in ("true", "1")


def _kind(element: Element, kinds: dict[str | None, str]) -> str:
    return next((kinds[tag] for tag in element.get("TAGREFS", "").split() if tag in kinds), "")


def _outline(element: Element) -> Points:
    if (polygon := element.find("{*}Shape/{*}Polygon")) is not None and polygon.get("POINTS"):
        return points_in(polygon.get("POINTS"))
    if not all(map(element.get, _BOX)):
        return ()
    left, top, width, height = (length_in(element.get(name)) for name in _BOX)
    return outline_of((left, top, left + width, top + height))


def write_page(page: Page) -> bytes:
    root = root_of("alto", _NAMESPACE, _SCHEMA)
    unused = id_maker(part.id for part in parts_of(page))
    about = add(root, "Description")
    add(about, "MeasurementUnit", "pixel")
    add(add(about, "sourceImageInformation"), "fileName", escaped(page.image))
    software = add(add(about, "Processing", ID=unused("reading")), "processingSoftware")
    add(software, "softwareName", "inkgraph")
    kinds = dict.fromkeys(
        filter(None, [r.kind for r in page.regions] + [x.kind for x in page.lines])
    )
    tags = {kind: unused(f"tag{number}") for number, kind in enumerate(kinds, 1)}
    if tags:
        holder = add(root, "Tags")
        for kind, id in tags.items():
            add(holder, "OtherTag", ID=id, LABEL=escaped(kind))
    size = {"WIDTH": page.width, "HEIGHT": page.height}
    sheet = add(
        add(root, "Layout"), "Page", ID=unused(_OWN_PAGE), PHYSICAL_IMG_NR=page.number, **size
    )
    space = add(sheet, "PrintSpace", HPOS=0, VPOS=0, **size)
    blocks = {holds: tag for tag, holds in _HOLDS.items()}
    for region in page.regions:
        tag = "TextBlock" if region.lines else blocks.get(region.holds, "Illustration")
        block = _add_part(space, tag, region, TAGREFS=tags.get(region.kind))
        for line in region.lines:
            row = _add_part(
                block,
                "TextLine",
                line,
                TAGREFS=tags.get(line.kind),
                BASELINE=_points_text(line.baseline) or None,
                BASEDIRECTION=None if page.direction == "ltr" else page.direction[:3],
                CS="true" if line.done or line.by == "person" else None,
            )
            _add_words(row, line)
    return bytes_of(root)


def _add_words(row: Element, line: Line) -> None:
    if not line.words or line.text != " ".join(word.text for word in line.words):
        add(row, "String", CONTENT=escaped(line.text), **_box(line.outline))
        return
    for number, word in enumerate(line.words):
        if number:
            add(row, "SP")
        checked = "true" if any(glyph.by == "person" for glyph in word.glyphs) else None
        confidence = confidence_text(word.confidence)
        string = _add_part(
            row, "String", word, CONTENT=escaped(word.text), WC=confidence, CS=checked
        )
        for glyph in word.glyphs:
            # A Glyph may hold one code point only. The rest follow, with no id or box of their own.
            first, *rest = list(escaped(glyph.label) or " ")
            sure = None if glyph.by == "person" else confidence_text(glyph.confidence)
            _add_part(string, "Glyph", glyph, CONTENT=first, GC=sure)
            for character in rest:
                add(string, "Glyph", CONTENT=character)


def _add_part(parent: Element, tag: str, part: Part, **attributes: object) -> Element:
    element = add(parent, tag, ID=part.id, **_box(part.outline), **attributes)
    is_box = part.outline == outline_of(box_of(part.outline))
    if part.outline and (isinstance(part, Line) or not is_box):  # kraken needs a line's polygon
        add(add(element, "Shape"), "Polygon", POINTS=_points_text(part.outline))
    return element


def _box(outline: Points) -> dict[str, int]:
    left, top, right, bottom = box_of(outline)
    return dict(zip(_BOX, (left, top, right - left, bottom - top), strict=True)) if outline else {}


def _points_text(points: Points) -> str:
    return " ".join(f"{x} {y}" for x, y in points)
