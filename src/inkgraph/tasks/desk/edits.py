"""What a person does at a desk, each as a function from a page to a page."""

import secrets
from collections.abc import Callable, Sequence

import numpy as np
from msgspec.structs import replace

from inkgraph.document import Glyph, Line, Page, Region, Word, outline_of
from inkgraph.document.corrections import glyphs_at, spelling_out, with_glyph, without_glyphs
from inkgraph.document.data import box_of
from inkgraph.errors import InkgraphError
from inkgraph.graphemes import SPACE, graphemes, words_of
from inkgraph.model.recogniser import Recogniser
from inkgraph.tasks.desk import states
from inkgraph.tasks.desk.reading import depth_in, line_at
from inkgraph.tasks.desk.scans import scan_of
from inkgraph.tasks.pages.reading import has_names
from inkgraph.tasks.pages.saved import spelt_by_glyphs
from inkgraph.tasks.teach.editing import ConflictError

SQUARISH = 1.5  # a symbol is seldom longer than this, beside its height, and a word seldom shorter
APART = 0.15  # of their height: the letters of a word are closer
NARROWEST = 4  # pixels of a box that can be split

Box = Sequence[int]


def line_of(page: Page, id: str) -> Line:
    if line := next((line for line in page.lines if line.id == id), None):
        return line
    raise ConflictError("that line has since been removed or found afresh, so nothing was changed")


def with_line(page: Page, id: str, change: Callable[[Line], Line]) -> Page:
    new = change(line_of(page, id))
    return page.with_lines(new if line.id == id else line for line in page.lines)


def typed(line: Line, text: str, done: bool) -> Line:
    if states.is_typed(line) and text == line.text:
        return marked(line, done)
    return replace(released(line), text=text, by="person", done=done)


def accepted(line: Line) -> Line:
    """Text from a file, as if it had been typed. Glyphs with names cannot be aligned, and stay."""
    new = typed(line, line.text, True)
    named = any(len(graphemes(glyph.label)) > 1 for glyph in line.glyphs)
    return replace(new, words=line.words) if named and spelt_by_glyphs(line) else new


def named_in_turn(model: Recogniser, page: Page, line: Line, text: str) -> Line | None:
    """The line with a label for each box, if `text` lists separate symbols and is not prose."""
    words, glyphs = words_of(text), line.glyphs
    known = set(map(str, model.labels))
    listed = has_names(model) and 2 * sum(word in known for word in words) > len(words)
    if listed and len(words) != len(glyphs):
        raise InkgraphError(
            f"the line has {len(glyphs)} boxes, and this names {len(words)}. "
            "Mend the text, or click a box to split, merge or remove it"
        )
    if not (listed or (glyphs and (model.examples or _stand_apart(page, glyphs)))):
        return None
    if listed or (len(words) == len(glyphs) > 1 and _stand_apart(page, glyphs)):
        groups = [[word] for word in words]
    elif len(graphemes(text)) == len(glyphs) and SPACE not in text:
        groups = [graphemes(text)]
    else:
        return None
    boxes = iter(glyphs)
    named = (Word.of([_named(next(boxes), label) for label in group]) for group in groups)
    return replace(line.reading(named), forgotten=(), problem="")


def released(line: Line) -> Line:
    """Its place alone, for the model to read again."""
    return Line(
        id=line.id,
        outline=line.outline,
        baseline=line.baseline,
        kind=line.kind,
        placed_by=line.placed_by,
    )


def marked(line: Line, done: bool) -> Line:
    new = replace(line, done=done)
    return states.as_taught(new, False) if states.is_typed(line) and done != line.done else new


def on_page(page: Page, box: Box) -> Box:
    """The part of a box that is on the page."""
    left, top, right, bottom = np.clip(box, 0, (page.width, page.height) * 2).tolist()
    if left >= right or top >= bottom:
        raise InkgraphError("that box is empty, or is off the page")
    return left, top, right, bottom


def redrawn(page: Page, id: str, box: Box) -> Page:
    """Typed text stays, and is aligned with the new ink."""
    line, box = line_of(page, id), on_page(page, box)
    line = replace(line, outline=outline_of(box), baseline=(), placed_by="person", problem="")
    new = replace(line, words=()) if states.is_typed(line) else replace(line, read_by="")
    return with_line(page, id, lambda _: new)


def with_new_line(page: Page, box: Box) -> Page:
    """It goes before or after the line that is nearest."""
    box = on_page(page, box)
    new = Line(id=f"l{secrets.token_hex(4)}", outline=outline_of(box), placed_by="person")
    if not page.lines:
        return replace(page, regions=(*page.regions, Region(outline=new.outline, lines=(new,))))
    near = max(page.lines, key=lambda line: depth_in(line, new.outline))
    return _beside(page, near, new, page.across(new.outline) > page.across(near.outline))


def removed(page: Page, id: str) -> Page:
    """A line that was drawn over it had only a share of their ink, and is read again."""
    page = _without(page, id)
    return page.with_lines(
        replace(line, read_by="") if line.placed_by == "person" else line for line in page.lines
    )


def moved(page: Page, id: str, place: int) -> Page:
    """With that line at `place` in the reading order, from 0, in the region that it comes to."""
    line, lines = line_of(page, id), page.lines
    near = lines[min(max(place, 0), len(lines) - 1)]
    if near is line:
        return page
    return _beside(_without(page, id), near, line, place > lines.index(line))


def labelled(page: Page, box: Box, label: str) -> Page:
    """The box is what a person saw, so it stands even if the line has been read again since."""

    def change(line: Line) -> Line:
        there = glyphs_at(line.glyphs, outline_of(box))
        same = next((glyph for glyph in there if box_of(glyph.outline) == tuple(box)), None)
        if not same:
            scan_of(page).drawing_at(box)  # which refuses a box with no ink
        glyph = _named(same or Glyph(outline=outline_of(box), label=""), label)
        return with_glyph(page, line, glyph, there)

    return _at(page, box, change)


def drawn(page: Page, box: Box, replacing: Box | None = None) -> Page:
    """What is in the box becomes one symbol. Away from every line, it starts one."""
    scan_of(page).drawing_at(box := on_page(page, box))
    spot, side = outline_of(box), min(box[2] - box[0], box[3] - box[1])
    if all(depth_in(line, spot) < -side / 2 for line in page.lines):
        page = with_new_line(page, box)

    def change(line: Line) -> Line:
        there = [glyph for glyph in line.glyphs if glyphs_at([glyph], spot)]
        glyph = Glyph(outline=spot, label="", known=False, placed_by="person")
        if not states.is_open(line):  # no reading will come, and its text must not shrink
            label = "".join(old.label for old in there)
            glyph = replace(glyph, label=label, known=len(there) == 1)
        return with_glyph(page, line, glyph, there)

    page = _at(page, box, change)
    others = {box_of(glyph.outline) for line in page.lines for glyph in line.glyphs} - {tuple(box)}
    return erased(page, replacing) if replacing and tuple(replacing) in others else page


def erased(page: Page, box: Box) -> Page:
    def change(line: Line) -> Line:
        line = without_glyphs(line, glyphs_at(line.glyphs, outline_of(box)))
        return replace(line, erased=(*line.erased, outline_of(box)))

    return _at(page, box, change)


def split(page: Page, box: Box) -> Page:
    """Cut where there is least ink, near the middle."""
    axis, box = _axis(page), on_page(page, box)
    pixels = scan_of(page).pixels[box[1] : box[3], box[0] : box[2]]
    if pixels.shape[1 - axis] < NARROWEST:
        raise InkgraphError("that box is too small to split")
    ink = np.abs(pixels - np.median(pixels)).sum(axis=axis)
    off_centre = np.linspace(-1, 1, len(ink)) ** 2
    halves = list(box), list(box)
    halves[0][axis + 2] = halves[1][axis] = box[axis] + int(
        np.argmin(ink / (ink.max() + 1) + off_centre)
    )

    def change(line: Line) -> Line:
        there = glyphs_at(line.glyphs, outline_of(box))
        kept = "" if states.is_open(line) else "".join(old.label for old in there)
        first, second = (
            Glyph(outline=outline, label="", known=False, placed_by="person")
            for outline in sorted(map(outline_of, halves), key=page.along)
        )
        line = with_glyph(page, line, replace(first, label=kept), there)
        return with_glyph(page, line, second)

    return _at(page, box, change)


def _at(page: Page, box: Box, change: Callable[[Line], Line]) -> Page:
    """Change the glyphs of the line that a box is on."""
    spot = outline_of(box)
    if not page.lines:
        raise ConflictError("the page has no line there")
    line = page.lines[line_at(page, spot)]
    if line.text.strip() and not line.glyphs:
        raise ConflictError("that line's text is not tied to its symbols, so mend the text itself")
    new = change(line)
    forgotten = tuple(glyph for glyph in line.forgotten if not glyphs_at([glyph], spot))
    new = replace(spelling_out(new, new.words), forgotten=forgotten, read_by="", problem="")
    return with_line(page, line.id, lambda _: new)


def _named(glyph: Glyph, label: str) -> Glyph:
    return Glyph(outline=glyph.outline, label=label, by="person", placed_by=glyph.placed_by)


def _without(page: Page, id: str) -> Page:
    gone = line_of(page, id)
    regions = (replace(r, lines=tuple(x for x in r.lines if x is not gone)) for r in page.regions)
    return replace(page, regions=tuple(regions))


def _beside(page: Page, near: Line, new: Line, after: bool) -> Page:
    pair = (near, new) if after else (new, near)
    regions = (
        replace(r, lines=tuple(x for old in r.lines for x in (pair if old is near else [old])))
        for r in page.regions
    )
    return replace(page, regions=tuple(regions))


def _axis(page: Page) -> int:
    """That of the image along which its lines run."""
    return (page.quarters + page.direction.startswith("ttb")) % 2


def _stand_apart(page: Page, glyphs: Sequence[Glyph]) -> bool:
    """Whether the boxes are those of separate symbols, and neither of words nor of their parts."""
    boxes, axis = np.array([box_of(glyph.outline) for glyph in glyphs]), _axis(page)
    starts, stops = np.sort(boxes[:, axis]), np.sort(boxes[:, axis + 2])
    height = np.median(boxes[:, 3 - axis] - boxes[:, 1 - axis])
    gap = np.median(starts[1:] - stops[:-1]) if glyphs[1:] else height
    return bool(np.median(stops - starts) < SQUARISH * height and gap > APART * height)
