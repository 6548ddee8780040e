"""What several parts of the API take and give."""

import io
from dataclasses import replace
from typing import Annotated

import numpy as np
from fastapi import Depends, Request, Response
from PIL import Image
from pydantic import Base64Bytes, BaseModel, ConfigDict, Field

from inkgraph.errors import ImageError
from inkgraph.explain.decision import Decision
from inkgraph.ink.drawing import Drawing
from inkgraph.ink.strokes import Strokes
from inkgraph.model.recogniser import Recogniser
from inkgraph.tasks.teach.editing import Editor
from inkgraph.tasks.teach.uploads import drawings_in

FOREVER = {"cache-control": "private, max-age=31536000, immutable"}  # for what an id names
ALTERNATIVES = 4

Edge = Annotated[int, Field(ge=0, le=1_000_000)]
Edges = Annotated[tuple[Edge, Edge, Edge, Edge], Field(description="Left, top, right, bottom.")]
Label = Annotated[str, Field(min_length=1, max_length=200)]
FileName = Annotated[str, Field(max_length=1000, description="Kept as text, and never opened.")]


async def _editor(request: Request) -> Editor:
    return request.app.state.editor


Editing = Annotated[Editor, Depends(_editor)]


def _newest(editor: Editing) -> Recogniser:
    return editor.store.read()


Newest = Annotated[Recogniser, Depends(_newest)]


class Strict(BaseModel):
    """A request in which a misspelt field is an error."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Problem(BaseModel):
    detail: str
    retry: bool = Field(False, description="The fault is with the model's file, not the request.")


class Symbol(Strict):
    """Pen strokes, or a file: an image, SVG, InkML or ndjson."""

    strokes: list[list[tuple[float, float]]] | None = Field(
        None, description="Lists of (x, y), y downwards.", examples=[[[[0, 5], [3, 9], [9, 0]]]]
    )
    file: Base64Bytes | None = None
    pixels: Base64Bytes | None = Field(None, description="A PNG from /preview, whatever the name.")
    name: FileName = ""

    def drawings(self) -> list[Drawing]:
        match self.strokes, self.file, self.pixels:
            case list(strokes), None, None:
                return [Drawing(self.name, strokes=Strokes(strokes))]
            case None, bytes(file), None:
                return drawings_in(self.name, file)
            case None, None, bytes(pixels):
                return [replace(each, name=self.name) for each in drawings_in("", pixels)]
        raise ImageError("a symbol has either strokes or a file")

    def drawing(self) -> Drawing:
        drawing, *others = self.drawings()
        if others:
            raise ImageError(f"{self.name}: it holds several drawings, and one was expected")
        return drawing


class Guess(BaseModel):
    label: str
    cost: float
    confidence: float


class Answer(Guess):
    """The best known label. `known` says whether to trust it."""

    known: bool
    alternatives: list[Guess]


def answer(decision: Decision) -> Answer:
    others = [
        Guess(label=str(other.label), cost=other.cost, confidence=other.confidence)
        for other in decision.alternatives[:ALTERNATIVES]
    ]
    return Answer(
        label=str(decision.label),
        cost=decision.cost,
        confidence=decision.confidence,
        known=decision.known,
        alternatives=others,
    )


def printable(text: object) -> str:
    """A path, or a message that holds one, need not be Unicode."""
    return str(text).encode(errors="backslashreplace").decode()


def picture(pixels: np.ndarray, headers: dict[str, str] | None = None) -> Response:
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, "PNG", compress_level=1)
    return Response(buffer.getvalue(), headers=headers, media_type="image/png")
