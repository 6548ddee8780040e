"""Changing the desk's document. Each change is in its file before it is answered."""

from contextlib import suppress
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Request
from pydantic import Base64Bytes, BaseModel, Field

from inkgraph.errors import InkgraphError
from inkgraph.ink.page import MAX_SYMBOLS, Direction
from inkgraph.studio.api.common import Edges, FileName, Label, Strict
from inkgraph.tasks.desk.desk import Desk

MAX_LINE = 10_000  # characters

router = APIRouter(prefix="/desk", tags=["desk"])


async def _desk(request: Request) -> Desk:
    return request.app.state.desk


AtDesk = Annotated[Desk, Depends(_desk)]


class Upload(Strict):
    file: Base64Bytes
    name: FileName = ""


class Added(BaseModel):
    pages: list[str]


class Pages(Strict):
    pages: list[str]


class Order(Strict):
    direction: Direction


class Typing(Strict):
    line: str
    text: str = Field(max_length=MAX_LINE, description="No text hands the line back to the model.")
    done: bool = Field(True, description="Only a line that is done teaches.")
    seen: str | None = Field(None, description="Refuse if someone has typed it since it said this.")


class Marking(Strict):
    line: str | None = Field(None, description="By default, every line.")
    done: bool = True


class Outline(Strict):
    box: Edges
    line: str | None = Field(None, description="The line to redraw. By default, a new one.")


class OneLine(Strict):
    line: str


class Move(OneLine):
    place: int = Field(description="In the reading order, from 0.")


class OneBox(Strict):
    box: Edges


class Drawn(OneBox):
    replacing: Edges | None = None


class Spot(OneBox):
    page: str


class Naming(Strict):
    symbols: list[Spot] = Field(min_length=1, max_length=MAX_SYMBOLS)
    label: Label


class Imported(Strict):
    use: Literal["teach", "reread"]


class Ticket(Strict):
    ticket: str = Field(description="Send it to /api/desk/undo to reverse the change.")


def _saved(desk: Desk, ticket: str) -> Ticket:
    with suppress(InkgraphError, OSError):  # it is saved, whatever is wrong with the model
        desk.clerk.start()
    return Ticket(ticket=ticket)


@router.post("/files")
def add_file(upload: Upload, desk: AtDesk) -> Added:
    """Add the pages of an image, TIFF or PDF; or, after its image, the lines of PAGE or ALTO."""
    return Added(pages=desk.add_file(upload.name, upload.file))


@router.post("/put-away")
def put_away(chosen: Pages, desk: AtDesk) -> Ticket:
    """Hide pages. Adding their file again brings them back, with their text."""
    return _saved(desk, desk.put_away(chosen.pages))


@router.post("/direction")
def set_direction(order: Order, desk: AtDesk) -> Ticket:
    return _saved(desk, desk.set_direction(order.direction))


@router.post("/label")
def label_symbols(naming: Naming, desk: AtDesk) -> Ticket:
    """Name and teach what is in each box."""
    return _saved(desk, desk.label([(s.page, s.box) for s in naming.symbols], naming.label))


@router.post("/undo")
def undo_at_desk(change: Ticket, desk: AtDesk) -> Ticket:
    """Reverse one change, with what it taught. Undoing an undo is a redo."""
    return _saved(desk, desk.undo(change.ticket))


@router.post("/pages/{page}/type")
def type_line(page: str, typing: Typing, desk: AtDesk) -> Ticket:
    """Save a line's text. It is taught, and the page is read again, in the background."""
    return _saved(desk, desk.type(page, typing.line, typing.text, typing.done, typing.seen))


@router.post("/pages/{page}/done")
def mark_done(page: str, marking: Marking, desk: AtDesk) -> Ticket:
    return _saved(desk, desk.mark_done(page, marking.line, marking.done))


@router.post("/pages/{page}/imported")
def use_imported(page: str, imported: Imported, desk: AtDesk) -> Ticket:
    """Teach the text that a PAGE or ALTO file gave, or replace it with a reading."""
    return _saved(desk, desk.accept(page) if imported.use == "teach" else desk.release(page))


@router.post("/pages/{page}/turn")
def turn_page(page: str, desk: AtDesk) -> Ticket:
    """A quarter turn anticlockwise."""
    return _saved(desk, desk.turn(page))


@router.post("/pages/{page}/draw-line")
def draw_line(page: str, outline: Outline, desk: AtDesk) -> Ticket:
    return _saved(desk, desk.draw_line(page, outline.box, outline.line))


@router.post("/pages/{page}/move-line")
def move_line(page: str, move: Move, desk: AtDesk) -> Ticket:
    return _saved(desk, desk.move_line(page, move.line, move.place))


@router.post("/pages/{page}/remove-line")
def remove_line(page: str, chosen: OneLine, desk: AtDesk) -> Ticket:
    return _saved(desk, desk.remove_line(page, chosen.line))


@router.post("/pages/{page}/draw")
def draw_symbol(page: str, drawn: Drawn, desk: AtDesk) -> Ticket:
    """Make one symbol of what is in a box."""
    return _saved(desk, desk.draw(page, drawn.box, drawn.replacing))


@router.post("/pages/{page}/split")
def split_symbol(page: str, chosen: OneBox, desk: AtDesk) -> Ticket:
    return _saved(desk, desk.split(page, chosen.box))


@router.post("/pages/{page}/erase")
def erase_symbol(page: str, chosen: OneBox, desk: AtDesk) -> Ticket:
    return _saved(desk, desk.erase(page, chosen.box))
