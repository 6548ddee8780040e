"""What a person does to a page, and the rule that no later reading undoes it."""

from msgspec.structs import replace

from inkgraph.document.data import Glyph, Line, Page, Points, Region, Word, box_of, with_ids
from inkgraph.errors import InkgraphError

_SAME_PLACE = 0.5  # of a box's area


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
            if not _is_held(line):
                place = (twins[-1][0], twins[-1][1] + 1) if twins else place
                continue
            held.append(_updated(line, [rows[r][at] for r, at in twins], new.direction))
            for r, at in reversed(twins):
                del rows[r][at]
            if not twins and place is None:
                regions.insert(0, region)
                rows.insert(0, [])
            r, at = twins[0] if twins else place or (0, 0)
            rows[r].insert(at, held[-1])
            place = r, at + 1
    filled = [replace(region, lines=tuple(row)) for region, row in zip(regions, rows, strict=True)]
    first = [*held, *(g for line in held for g in line.glyphs if g.by == "person")]
    first += [part for line in held if _is_settled(line) for part in (*line.words, *line.glyphs)]
    return with_ids(replace(new, regions=(*filled, *_pictures(old, new))), first)


def set_by_hand(line: Line) -> tuple[object, ...]:
    """What a person has set on a line: all of it, or some glyphs and erasures, or nothing."""
    if _is_settled(line):
        return (line,)
    return *line.erased, *(glyph for glyph in line.glyphs if glyph.by == "person")


def _swapped(word: Word, old: Glyph, new: Glyph) -> Word:
    if old not in word.glyphs:
        return word
    return Word.of([g for g in (new if g is old else g for g in word.glyphs) if g.label], word.id)


def _pictures(old: Page, new: Page) -> list[Region]:
    """Regions that are not text, which no reading finds."""
    return [r for r in old.regions if r.holds != "Text" and not r.lines and r not in new.regions]


def _is_settled(line: Line) -> bool:
    return line.done or line.by == "person"


def _is_held(line: Line) -> bool:
    return bool(set_by_hand(line)) or line.placed_by != "model"


def _is_twin(new: Line, old: Line) -> bool:
    """Whether `new` is a reading of `old` or of a part of it."""
    if "model" not in (new.placed_by, old.placed_by):  # the outlines in a file may overlap
        same = (new.outline, new.baseline) == (old.outline, old.baseline)
        return same and (new.id == old.id or bool(new.outline or new.baseline))
    return _share_within(new.outline, old.outline or old.baseline) > _SAME_PLACE


def _updated(line: Line, readings: list[Line], direction: str) -> Line:
    """`line` with the words of `readings`, but for the glyphs that a person set or erased."""
    if _is_settled(line) or not readings:
        return line
    own = [glyph for glyph in line.glyphs if glyph.by == "person"]
    taken = [*line.erased, *(glyph.outline for glyph in own)]
    words = [word for reading in readings for word in reading.words]
    if not taken:
        return replace(line.reading(words), text=" ".join(reading.text for reading in readings))
    axis, sign = int(direction.startswith("ttb")), -1 if direction == "rtl" else 1

    def along(glyph: Glyph) -> int:
        return sign * sum(box_of(glyph.outline)[axis::2])

    read = [(number, glyph) for number, word in enumerate(words) for glyph in word.glyphs]
    kept = [pair for pair in read if not any(_collide(pair[1].outline, spot) for spot in taken)]
    for glyph in own:
        word = min(read, key=lambda pair: abs(along(pair[1]) - along(glyph)), default=(0,))[0]
        kept.append((word, glyph))
    grouped: dict[int, list[Glyph]] = {}
    for word, glyph in sorted(kept, key=lambda pair: (pair[0], along(pair[1]))):
        grouped.setdefault(word, []).append(glyph)
    return line.reading(map(Word.of, grouped.values()))


def _collide(one: Points, other: Points) -> bool:
    return max(_share_within(one, other), _share_within(other, one)) > _SAME_PLACE


def _share_within(inner: Points, outer: Points) -> float:
    """How much of the box around `inner` is in the box around `outer`."""
    left, top, right, bottom = box_of(inner)
    x0, y0, x1, y1 = box_of(outer)
    across, down = min(right, x1) - max(left, x0) + 1, min(bottom, y1) - max(top, y0) + 1
    return max(across, 0) * max(down, 0) / ((right - left + 1) * (bottom - top + 1))
