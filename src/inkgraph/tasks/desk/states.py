"""What a line of a desk waits for, and which of its glyphs are lessons for the model."""

import hashlib
from functools import lru_cache
from pathlib import Path

from msgspec.structs import replace

from inkgraph.document import Glyph, Line, Page
from inkgraph.document.corrections import is_settled
from inkgraph.document.data import box_of


@lru_cache(maxsize=64)
def page_id(image: str, number: int) -> str:
    """Each file has a folder with a random name, so no two desks have an id in common."""
    return hashlib.sha256(ascii((Path(image).parts[-2:], number)).encode()).hexdigest()[:10]


def name_on(page: Page, part: Glyph | Line) -> str:
    """The name of what is taught from a part, which says where it is: `scan.jpg#PAGE@PLACE`."""
    place = ",".join(map(str, box_of(part.outline))) if isinstance(part, Glyph) else part.id
    return f"{Path(page.image).name}#{page_id(page.image, page.number)}@{place}"


def page_named_in(name: str) -> str:
    return name.rpartition("#")[2].partition("@")[0]


def is_typed(line: Line) -> bool:
    return line.by == "person"


def is_open(line: Line) -> bool:
    """Whether the model may read it. Text that came in a file stays until a person lets it go."""
    return not (is_settled(line) or (line.by == "file" and line.text))


def takes_labels(line: Line) -> bool:
    """Whether its text follows from its glyphs."""
    return not is_typed(line) and bool(line.glyphs or not line.text.strip())


def is_transcript(line: Line) -> bool:
    """Whether it teaches as a whole. Until it is done, it may be only half typed."""
    return is_typed(line) and line.done and bool(line.text)


def needs_aligning(line: Line) -> bool:
    return is_transcript(line) and not (line.words or line.problem)


def labelled(line: Line) -> list[Glyph]:
    """The glyphs that were named one by one."""
    return [] if is_typed(line) else [glyph for glyph in line.glyphs if glyph.by == "person"]


def lessons_of(line: Line) -> list[Glyph]:
    return line.glyphs if is_transcript(line) else labelled(line)


def lessons_by_name(page: Page) -> dict[str, str]:
    """The label for each name that an example from the page may have."""
    glyphs = (glyph for line in page.lines for glyph in (*lessons_of(line), *line.forgotten))
    return {name_on(page, glyph): glyph.label for glyph in glyphs}


def needs_teaching(line: Line) -> bool:
    untaught = not all(glyph.taught for glyph in lessons_of(line))
    return needs_aligning(line) or (untaught and not line.problem)


def as_taught(line: Line, taught: bool) -> Line:
    lessons = set(lessons_of(line))
    words = (
        replace(w, glyphs=tuple(replace(g, taught=taught and g in lessons) for g in w.glyphs))
        for w in line.words
    )
    return replace(line, words=tuple(words))
