"""Marking up drawings: boxes that teach, and what is found from them."""

from typing import Annotated, Literal

from fastapi import APIRouter, Depends, HTTPException, Response
from fastapi.responses import FileResponse
from pydantic import Base64Bytes, BaseModel, Field

from inkgraph.ink.page import Box
from inkgraph.studio.api.common import FOREVER, Edges, Editing, FileName, Label, Newest, Strict
from inkgraph.studio.api.teach import Saved, Selection, saved
from inkgraph.tasks.drawings import export
from inkgraph.tasks.drawings.album import Album, Leaf
from inkgraph.tasks.drawings.find import Record
from inkgraph.tasks.drawings.marks import LIKELY, POSSIBLE, lines_of, marked
from inkgraph.tasks.spreadsheet import to_csv

router = APIRouter(prefix="/drawings", tags=["find"])


class DrawingFile(Strict):
    file: Base64Bytes
    name: FileName = ""


class OpenDrawing(BaseModel):
    id: str
    name: str
    page: int
    width: int
    height: int


class Verdict(Strict):
    box: Edges
    label: Label


class BoxLesson(Verdict):
    instead_of: Label | None = Field(None, description="A label that the box is rejected as.")


class Mark(BaseModel):
    id: str
    label: str
    box: Edges


class Marks(BaseModel):
    taught: list[Mark]
    rejected: list[Mark]


class Find(BaseModel):
    label: str
    box: Edges
    confidence: float = Field(description="1 for a box that was taught.")
    likely: bool = Field(description="If not, it is only offered, and is not joined or exported.")
    reason: str
    ink: dict[str, str] = Field(description="SVG path data: symbol, missing and ignored.")


class Finds(BaseModel):
    symbols: list[Find]
    lines: list[list[int]] = Field(description="For each line, the symbols that it joins.")


def _album(editor: Editing) -> Album:
    return Album(editor.store.path)


Kept = Annotated[Album, Depends(_album)]


def _leaf(id: str, album: Kept) -> Leaf:
    if not (leaf := album.leaves().get(id)):
        raise HTTPException(404, "that drawing has been closed")
    return leaf


Chosen = Annotated[Leaf, Depends(_leaf)]


@router.get("")
def list_drawings(album: Kept) -> list[OpenDrawing]:
    return [OpenDrawing(**leaf._asdict()) for leaf in album.leaves().values()]


@router.post("")
def open_drawing(upload: DrawingFile, album: Kept) -> list[OpenDrawing]:
    """Keep each page of an image or a PDF beside the model."""
    return [OpenDrawing(**leaf._asdict()) for leaf in album.add(upload.name, upload.file)]


@router.post("/withdraw")
def withdraw(selection: Selection, editor: Editing) -> Saved:
    """Take back rejections."""
    return saved(editor, editor.teach([], withdrawing=selection.ids))


@router.get("/export.{form}", response_class=Response)
def export_all(form: Literal["csv", "json", "graphml"], album: Kept, model: Newest) -> Response:
    """The taught boxes and the finds of every drawing, in a format of `inkgraph find`."""
    leaves = sorted(album.leaves().values(), key=lambda leaf: (leaf.name, leaf.page))
    pages = (marked(leaf).found(model) for leaf in leaves)
    if form == "csv":
        records = (record for found in pages for record in found.records())
        return Response(to_csv(Record._fields, records), media_type="text/csv")
    document = export.Coco(model.labels) if form == "json" else export.GraphML()
    for found in pages:
        document.add(found)
    return Response(document.text(), media_type="text/plain")


@router.get("/{id}.png", response_class=Response)
def draw(leaf: Chosen) -> Response:
    return FileResponse(leaf.path, headers=FOREVER)


@router.post("/{id}/close")
def close(leaf: Chosen, album: Kept) -> None:
    """Delete the studio's copy. What was taught from it stays in the model."""
    album.remove(leaf)


@router.get("/{id}/marks")
def list_marks(leaf: Chosen, model: Newest) -> Marks:
    """The boxes of this drawing that the model holds."""
    taught, rejected = (
        [Mark(id=mark.id, label=str(mark.label), box=mark.box) for mark in marks]
        for marks in (marked(leaf).taught(model), marked(leaf).rejected(model))
    )
    return Marks(taught=taught, rejected=rejected)


@router.get("/{id}/found")
def find(leaf: Chosen, model: Newest) -> Finds:
    """The taught boxes, then the finds. It takes seconds if the examples have changed."""
    found = marked(leaf).found(model, POSSIBLE)
    symbols = [
        Find(
            label=str(symbol.label),
            box=symbol.box,
            confidence=symbol.confidence,
            likely=symbol.confidence >= LIKELY,
            reason=symbol.explain(),
            ink={name: export.path(ends) for name, ends in symbol.account._asdict().items()},
        )
        for symbol in found.symbols
    ]
    return Finds(symbols=symbols, lines=lines_of(found))


@router.post("/{id}/teach")
def teach_box(lesson: BoxLesson, leaf: Chosen, editor: Editing) -> Saved:
    """Teach a box or accept a find, in place of anything that it was taught as."""
    ticket = marked(leaf).teach(editor, Box(*lesson.box), lesson.label, lesson.instead_of)
    return saved(editor, ticket)


@router.post("/{id}/reject")
def reject_box(verdict: Verdict, leaf: Chosen, editor: Editing) -> Saved:
    """Teach that what is in a box is not this label."""
    return saved(editor, marked(leaf).reject(editor, Box(*verdict.box), verdict.label))
