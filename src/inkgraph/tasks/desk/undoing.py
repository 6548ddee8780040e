"""Taking back one change to a page, and keeping all that has happened to its other lines."""

from typing import NamedTuple

from msgspec.structs import replace

from inkgraph.document import Line, Page, Region
from inkgraph.tasks.desk import states
from inkgraph.tasks.teach.editing import ConflictError


class Change(NamedTuple):
    """The lines that differ, as they were and as they became, and the order if that differs."""

    before: dict[str, Line]
    after: dict[str, Line]
    regions: list[tuple[Region, list[str]]] | None

    @classmethod
    def between(cls, old: Page, new: Page) -> "Change":
        before, after = ({line.id: line for line in page.lines} for page in (old, new))
        return cls(
            {id: line for id, line in before.items() if after.get(id) != line},
            {id: line for id, line in after.items() if before.get(id) != line},
            _order(old) if _order(old) != _order(new) else None,
        )

    def undone(self, page: Page) -> Page:
        lines = {line.id: line for line in page.lines}
        for id, line in self.after.items():
            if id not in lines or _set_by_hand(lines.pop(id)) != _set_by_hand(line):
                raise _conflict()
        for id, line in self.before.items():
            lines[id] = replace(states.as_taught(line, False), read_by="")
        order = _order(page) if self.regions is None else self.regions
        if lines.keys() != {id for _, ids in order for id in ids}:
            raise _conflict()
        regions = (replace(region, lines=tuple(lines[id] for id in ids)) for region, ids in order)
        return replace(page, regions=tuple(regions))


def _order(page: Page) -> list[tuple[Region, list[str]]]:
    return [(replace(r, lines=()), [line.id for line in r.lines]) for r in page.regions]


def _set_by_hand(line: Line) -> object:
    """What neither teaching nor reading changes."""
    if states.is_typed(line):
        return line.outline, line.done, line.text
    labels = {(glyph.outline, glyph.label) for glyph in (*states.labelled(line), *line.forgotten)}
    boxes = {glyph.outline for glyph in line.glyphs if glyph.placed_by == "person"}
    return line.outline, line.done, labels, boxes, set(line.erased)


def _conflict() -> ConflictError:
    return ConflictError("that line has been changed since, so this can no longer be undone")
