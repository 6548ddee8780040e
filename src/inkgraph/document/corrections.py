"""What a person does to a page, and the rule that no later reading undoes it."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from inkgraph.document.data import Glyph, Line, Page, Points, Region, Word, box_of, with_ids
from inkgraph.errors import InkgraphError

_SAME_PLACE = 0.5  # of a box's area
_SAME_BOX = 0.7  # of the area of each of two


def correct(page: Page, id: str, text: str) -> Page:
    """Set the text of the line, or the label of the glyph, with this id. "" erases a glyph."""
    lines = page.lines
    for at, line in enumerate(lines):
        if line.id == id:
            words = line.words if text == line.text else ()
            lines[at] = replace(line, text=text, words=words, by="person")
            return page.with_lines(lines)
        for glyph in line.glyphs:
            if glyph.id == id:
                mended = Glyph(id=id, outline=glyph.outline, label=text, by="person")
                words = tuple(_swapped(word, glyph, mended) for word in line.words)
                erased = line.erased if text else (*line.erased, glyph.outline)
                read = line.reading(word for word in words if word.text)
                lines[at] = replace(read, erased=erased, by=line.by)
                return page.with_lines(lines)
    raise InkgraphError(f"{page.image}: no line or glyph has the id {id!r}")


def mark_done(page: Page, id: str | None = None, done: bool = True) -> Page:
    """Mark the line with this id, or every line, as right; or take that back."""
    if id is not None and all(line.id != id for line in page.lines):
        raise InkgraphError(f"{page.image}: no line has the id {id!r}")
    return page.with_lines(
        replace(line, done=done) if id in (None, line.id) else line for line in page.lines
    )


def reread(old: Page, new: Page) -> Page:
    """A later reading of a page, with all that a person set or marked done on it put back.

    Things are matched by their place, so the reading may have found other lines than before.
    """
    if old.lines and all(line.done for line in old.lines):
        return old
    regions = [replace(region, lines=()) for region in new.regions]
    rows = [list(region.lines) for region in new.regions]
    held: list[Line] = []
    place: tuple[int, int] | None = None  # just after the last line that was matched
    for region in old.regions:
        for line in region.lines:
            twins = [
                (r, at)
                for r, row in enumerate(rows)
                for at, other in enumerate(row)
                if _is_twin(other, line) and not any(other is kept for kept in held)
            ]
            # The boxes around sloping lines overlap, so a line that is found again is no other.
            twins = [(r, at) for r, at in twins if rows[r][at].outline == line.outline] or twins
            if not _is_held(line):
                place = (twins[-1][0], twins[-1][1] + 1) if twins else place
                continue
            held.append(line_reread(new, line, [rows[r][at] for r, at in twins]))
            for r, at in reversed(twins):
                del rows[r][at]
            if not twins and place is None:
                regions.insert(0, region)
                rows.insert(0, [])
            r, at = twins[0] if twins else place or (0, 0)
            rows[r].insert(at, held[-1])
            place = r, at + 1
    filled = [replace(region, lines=tuple(row)) for region, row in zip(regions, rows, strict=True)]
    first = [*held, *(g for line in held for g in line.glyphs if g.by_hand)]
    first += [part for line in held if is_settled(line) for part in (*line.words, *line.glyphs)]
    return with_ids(replace(new, regions=(*filled, *_pictures(old, new))), first)


def set_by_hand(line: Line) -> tuple[object, ...]:
    """What a person has set on a line: all of it, or some glyphs and erasures, or nothing."""
    if is_settled(line):
        return (line,)
    return *line.erased, *(glyph for glyph in line.glyphs if glyph.by_hand)


def line_reread(page: Page, line: Line, readings: list[Line]) -> Line:
    """`line` with the words of `readings`, but for the glyphs that a person set or erased."""
    if is_settled(line) or not readings:
        return line
    read = line.reading(word for reading in readings for word in reading.words)
    if not set_by_hand(line):
        return replace(read, text=" ".join(reading.text for reading in readings))
    for spot in line.erased:
        read = without_glyphs(read, glyphs_at(read.glyphs, spot))
    for glyph in line.glyphs:
        if glyph.by_hand:
            others = [other for other in read.glyphs if not other.by_hand]
            read = with_glyph(page, read, glyph, glyphs_at(others, glyph.outline))
    return read


def glyphs_at(glyphs: Sequence[Glyph], spot: Points) -> list[Glyph]:
    """The glyph that has about this box, or else all that lie mostly in it or around it."""
    shares = [(_share_within(g.outline, spot), _share_within(spot, g.outline)) for g in glyphs]
    if shares and min(best := max(shares, key=min)) > _SAME_BOX:
        return [glyphs[shares.index(best)]]
    return [g for g, both in zip(glyphs, shares, strict=True) if max(both) > _SAME_PLACE]


def with_glyph(page: Page, line: Line, glyph: Glyph, replacing: Sequence[Glyph] = ()) -> Line:
    """The line with `glyph` in the place of others, or else in the word that is nearest."""
    here, glyphs = page.along(glyph.outline), line.glyphs
    if not glyphs:
        return spelling_out(line, [Word.of([glyph])])
    near = min(replacing or glyphs, key=lambda other: abs(page.along(other.outline) - here))
    pair = (near, glyph) if page.along(near.outline) < here else (glyph, near)
    words = (
        Word.of([g for old in word.glyphs for g in (pair if old is near else [old])], word.id)
        if any(old is near for old in word.glyphs)
        else word
        for word in line.words
    )
    return without_glyphs(replace(line, words=tuple(words)), replacing)


def without_glyphs(line: Line, gone: Sequence[Glyph]) -> Line:
    ids, words = set(map(id, gone)), []
    for word in line.words:
        kept = [glyph for glyph in word.glyphs if id(glyph) not in ids]
        words += [word] if len(kept) == len(word.glyphs) else [Word.of(kept, word.id)] * bool(kept)
    return spelling_out(line, words)


def spelling_out(line: Line, words: Iterable[Word]) -> Line:
    """The line with these words and their text, which is still by whoever set it."""
    return replace(line.reading(words), by=line.by)


def _swapped(word: Word, old: Glyph, new: Glyph) -> Word:
    if old not in word.glyphs:
        return word
    return Word.of([g for g in (new if g is old else g for g in word.glyphs) if g.label], word.id)


def _pictures(old: Page, new: Page) -> list[Region]:
    """Regions that are not text, which no reading finds."""
    return [r for r in old.regions if r.holds != "Text" and not r.lines and r not in new.regions]


def is_settled(line: Line) -> bool:
    return line.done or line.by == "person"


def _is_held(line: Line) -> bool:
    return bool(set_by_hand(line)) or line.placed_by != "model"


def _is_twin(new: Line, old: Line) -> bool:
    """Whether `new` is a reading of `old` or of a part of it."""
    if "model" not in (new.placed_by, old.placed_by):  # the outlines in a file may overlap
        same = (new.outline, new.baseline) == (old.outline, old.baseline)
        return same and (new.id == old.id or bool(new.outline or new.baseline))
    return _share_within(new.outline, old.outline or old.baseline) > _SAME_PLACE


def _share_within(inner: Points, outer: Points) -> float:
    """How much of the box around `inner` is in the box around `outer`."""
    left, top, right, bottom = box_of(inner)
    x0, y0, x1, y1 = box_of(outer)
    across, down = min(right, x1) - max(left, x0) + 1, min(bottom, y1) - max(top, y0) + 1
    return max(across, 0) * max(down, 0) / ((right - left + 1) * (bottom - top + 1))
