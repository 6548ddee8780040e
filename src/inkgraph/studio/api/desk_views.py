"""What the desk's document holds."""

import io
from collections import Counter
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import quote

from fastapi import APIRouter, Query, Response
from PIL import Image
from pydantic import BaseModel, Field

from inkgraph import document
from inkgraph.document.data import Points, box_of
from inkgraph.ink.page import Direction
from inkgraph.studio.api.common import FOREVER, Answer, Edge, Edges, answer, picture, printable
from inkgraph.studio.api.desk import AtDesk, OneBox
from inkgraph.tasks.desk import review, scans, states
from inkgraph.tasks.desk.export import Format, export
from inkgraph.tasks.desk.review import State
from inkgraph.tasks.teach.sample import sample_page

router = APIRouter(prefix="/desk", tags=["desk"])


class Listed(BaseModel):
    id: str
    name: str
    revision: int
    quarters: int
    laid_out: bool
    lines: int
    done: int


class Contents(BaseModel):
    pages: list[Listed]
    labels: dict[str, int] = Field(description="How often each occurs in the document.")
    doing: str | None = Field(description="What is going on in the background.")
    problems: list[str]


class Glyph(BaseModel):
    box: tuple[int, int, int, int]
    label: str
    state: State
    doubt: float


class Line(BaseModel):
    id: str
    outline: Points
    baseline: Points
    text: str
    by: str
    done: bool
    problem: str
    glyphs: list[Glyph]


class Page(BaseModel):
    width: int
    height: int
    quarters: int
    direction: Direction
    lines: list[Line]


class Occurrence(BaseModel):
    page: str
    line: str
    box: tuple[int, int, int, int]
    state: State


class Occurrences(BaseModel):
    total: int
    symbols: list[Occurrence]


class Reasons(Answer):
    sentences: list[str]


class Useful(BaseModel):
    line: str | None = None
    box: Edges | None = None


@router.get("")
def list_pages(desk: AtDesk, page: str = "", line: str = "", everything: bool = False) -> Contents:
    """`page` is read first, from `line` on. `everything` brings the other pages up to date too."""
    if page:
        desk.clerk.watch(page, line)
    desk.clerk.everything |= everything
    job, shown = desk.clerk.start(), desk.folder.shown()
    bound = {each.image for each in shown if each.number > 1}
    pages = [
        Listed(
            **each._asdict(),
            name=printable(Path(each.image).name) + f", page {each.number}" * (each.image in bound),
        )
        for each in shown
    ]
    labels = sum((each.labels for each in shown), Counter[str]())
    problems = list(map(printable, desk.clerk.problems))
    return Contents(pages=pages, labels=labels, doing=job and job.kind, problems=problems)


@router.get("/sample-page.png", response_class=Response)
def draw_sample_page() -> Response:
    """A page in the sample's symbols."""
    return picture(sample_page()[0])


@router.get("/symbols")
def list_occurrences(
    desk: AtDesk, label: str, most: Annotated[int, Query(ge=0)] = 200
) -> Occurrences:
    """The symbols with one label, the oddest first."""
    found = review.occurrences(desk, label)
    return Occurrences(total=len(found), symbols=[Occurrence(**o._asdict()) for o in found[:most]])


@router.get("/export", response_class=Response)
def export_document(desk: AtDesk, format: Format = "text") -> Response:
    """The whole document, once every page has been read with the newest model."""
    name, contents = export(desk, format)
    attachment = {"content-disposition": f"attachment; filename*=UTF-8''{quote(printable(name))}"}
    return Response(contents, headers=attachment, media_type="application/octet-stream")


@router.get("/pages/{page}.jpg", response_class=Response)
def draw_page(page: str, desk: AtDesk) -> Response:
    return _photo(scans.picture_of(*desk.folder.place(page)))


@router.get("/pages/{page}/cutting.jpg", response_class=Response)
def draw_cutting(
    page: str,
    desk: AtDesk,
    box: Annotated[list[Edge], Query(min_length=4, max_length=4)],
    quarters: int = 0,
) -> Response:
    """A symbol with a little of what is around it, turned anticlockwise by `quarters`."""
    return _photo(scans.cutting_of(*desk.folder.place(page), box, quarters))


@router.get("/pages/{page}")
def get_page(page: str, desk: AtDesk) -> Page:
    saved = desk.page(page)
    return Page(
        width=saved.width,
        height=saved.height,
        quarters=saved.quarters,
        direction=saved.direction,
        lines=list(map(_line, saved.lines)),
    )


@router.get("/pages/{page}/groups")
def list_groups(page: str, desk: AtDesk) -> list[list[Edges]]:
    """The groups of one shape that have no name yet, the largest first."""
    return [list(group) for group in review.unnamed_groups(desk.page(page))]


@router.get("/pages/{page}/useful")
def find_useful(page: str, kind: Literal["line", "symbol"], desk: AtDesk) -> Useful:
    """What would teach the model most."""
    if kind == "symbol":
        return Useful(box=review.useful_symbol(desk.clerk.model(), desk.page(page)))
    return Useful(line=next((line.id for line in review.useful_lines(desk.page(page))), None))


@router.post("/pages/{page}/why")
def explain_symbol(page: str, chosen: OneBox, desk: AtDesk) -> Reasons:
    """What the model reads at a box, whatever a person has set there, and why."""
    decision, sentences = review.why(desk.clerk.model(), desk.page(page), chosen.box)
    return Reasons(**dict(answer(decision)), sentences=sentences)


def _line(line: document.Line) -> Line:
    glyphs = [
        Glyph(
            box=box_of(glyph.outline),
            label=glyph.label,
            state=review.state_of(line, glyph),
            doubt=round(review.doubt_of(glyph), 3),
        )
        for glyph in line.glyphs
    ]
    return Line(
        id=line.id,
        outline=line.outline,
        baseline=line.baseline,
        text=line.text,
        by="model" if states.is_open(line) else line.by,
        done=line.done,
        problem=printable(line.problem),
        glyphs=glyphs,
    )


def _photo(image: Image.Image) -> Response:
    image.save(buffer := io.BytesIO(), "JPEG", quality=88)
    return Response(buffer.getvalue(), headers=FOREVER, media_type="image/jpeg")
