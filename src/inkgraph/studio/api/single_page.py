"""Reading one page for a program, which sends its corrections each time. No document is kept."""

import hashlib
from collections import OrderedDict
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from pydantic import Base64Bytes, BaseModel, Field

from inkgraph.ink.page import MAX_SYMBOLS, Box, Direction, Page
from inkgraph.model.recogniser import Recogniser
from inkgraph.studio.api.common import (
    Answer,
    Edges,
    Editing,
    FileName,
    Label,
    Newest,
    Strict,
    answer,
)
from inkgraph.studio.api.teach import Saved, saved
from inkgraph.tasks.pages import single
from inkgraph.tasks.pages.group import group_drawings
from inkgraph.tasks.pages.read import Reading, Record
from inkgraph.tasks.spreadsheet import to_csv
from inkgraph.tasks.teach.uploads import page_in

OPEN_PAGES = 8

router = APIRouter(tags=["pages"])


class Upload(Strict):
    file: Base64Bytes
    name: FileName = ""
    direction: Direction = "ltr"
    number: int = Field(1, ge=1, le=10_000, description="Which page of a TIFF file.")


class Opened(BaseModel):
    id: str
    width: int
    height: int
    has_next: bool


class Correction(Strict):
    action: single.Action
    box: Edges
    label: Label | None = Field(None, description='With "draw": read the box as this.')


class Corrections(Strict):
    corrections: list[Correction] = Field([], max_length=MAX_SYMBOLS)

    def reading(self, model: Recogniser, page: Page) -> Reading:
        given = [single.Correction(c.action, Box(*c.box), c.label) for c in self.corrections]
        return single.proofread(model, page, given)


class Naming(Strict):
    boxes: list[Edges] = Field(min_length=1, max_length=100)
    label: Label


class PageSymbol(Answer):
    box: Edges


class Transcript(BaseModel):
    rows: list[list[PageSymbol]]
    text: str


async def _open_pages(request: Request) -> OrderedDict[str, Page]:
    return request.app.state.pages


OpenPages = Annotated[OrderedDict[str, Page], Depends(_open_pages)]


async def _page(id: str, pages: OpenPages) -> Page:
    if (page := pages.get(id)) is None:
        raise HTTPException(404, "that page is no longer open: send it again")
    return page


OpenPage = Annotated[Page, Depends(_page)]


@router.post("/pages")
def open_page(upload: Upload, pages: OpenPages) -> Opened:
    """Find the symbols of a photo or scan. The newest eight pages stay open."""
    page, has_next = page_in(upload.name, upload.file, upload.direction, upload.number)
    facts = upload.model_dump_json(exclude={"file"}).encode()
    id = hashlib.sha256(facts + upload.file).hexdigest()[:20]
    pages[id] = page
    if len(pages) > OPEN_PAGES:
        pages.popitem(last=False)
    return Opened(id=id, width=page.pixels.shape[1], height=len(page.pixels), has_next=has_next)


@router.post("/pages/{id}/read")
def read(corrections: Corrections, page: OpenPage, model: Newest) -> Transcript:
    """The page under the newest model. With an empty one, every label is empty."""
    reading = corrections.reading(model, page)
    rows = [[PageSymbol(**dict(answer(s)), box=s.box) for s in row] for row in reading.rows]
    return Transcript(rows=rows, text=reading.text())


@router.post("/pages/{id}/csv", response_class=Response)
def export_csv(corrections: Corrections, page: OpenPage, model: Newest) -> Response:
    """The columns of `inkgraph read --format csv`."""
    records = corrections.reading(model, page).records()
    return Response(to_csv(Record._fields, records), media_type="text/csv")


@router.post("/pages/{id}/groups")
def group(corrections: Corrections, page: OpenPage, model: Newest) -> list[list[Edges]]:
    """The boxes in groups of one shape, the largest first."""
    symbols = corrections.reading(model, page).symbols
    groups = group_drawings([symbol.drawing for symbol in symbols])
    return [[symbols[i].box for i in members] for members in groups]


@router.post("/pages/{id}/teach")
def teach_boxes(naming: Naming, page: OpenPage, editor: Editing) -> Saved:
    """Teach what is in each box, in place of anything that it was taught as before."""
    boxes = [Box(*edges) for edges in naming.boxes]
    return saved(editor, single.teach_boxes(editor, page, boxes, naming.label))
