"""Answers, and the reasons for them."""

from typing import Any

from fastapi import APIRouter
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from inkgraph.explain import explanation
from inkgraph.explain.pictures import case_picture, data_url, edges_picture
from inkgraph.explain.sentences import deciding, differences
from inkgraph.graph.graph import Graph
from inkgraph.ink.drawing import Drawing
from inkgraph.studio.api.common import Answer, Editing, Newest, Strict, Symbol, answer
from inkgraph.tasks.teach.labels import label_named
from inkgraph.tasks.teach.uploads import MAX_DRAWINGS

router = APIRouter(tags=["recognise"])


class Batch(Strict):
    symbols: list[Symbol] = Field(max_length=MAX_DRAWINGS)


class Question(Symbol):
    against: str | None = Field(None, description="Say why not this label, not the runner-up.")


class Edit(BaseModel):
    source: str
    kind: str
    cost: float
    note: str


class Difference(BaseModel):
    kind: str
    note: str
    cost: float
    edits: list[int] = Field(description="Indices into the case's `edits`.")


class Case(BaseModel):
    label: str
    cost: float
    edits: list[Edit] = Field(description="Costliest first. They add up to `cost`.")
    differences: list[Difference] = Field(description="The same, grouped and in plain words.")
    pictures: dict[str, str] = Field(
        description="SVG of the symbol over each source. `data-edit` is an index into `edits`."
    )


class Stages(BaseModel):
    ink: str = Field(description="A PNG data URL of what was taken for ink.")
    graph: str = Field(description="SVG of the strokes that were found in it.")


class Explanation(Answer):
    decided: str = Field(description="The one or two differences that mattered most.")
    sentences: list[str]
    winner: Case
    runner_up: Case | None
    edges: str | None = Field(description="SVG of where the edges favour either of the two.")
    stages: Stages | None = Field(description="How an image was understood. Null for strokes.")


class Preview(BaseModel):
    picture: str = Field(description="A PNG data URL.")
    symbol: dict[str, Any] = Field(description="This drawing alone, as the other routes take it.")


@router.post("/preview")
def preview(symbol: Symbol) -> list[Preview]:
    """Each drawing in a file, in a form that any browser shows."""
    return list(map(_preview, symbol.drawings()))


@router.post("/classify")
async def classify(batch: Batch, editor: Editing) -> list[Answer]:
    """An answer for each symbol, in order."""

    def answers() -> list[Answer]:
        drawings = [symbol.drawing() for symbol in batch.symbols]
        return list(map(answer, editor.store.read().classify(drawings)))

    # A pen is waiting for this, so it makes one trip to a thread where other routes make three.
    return await run_in_threadpool(answers)


@router.post("/explain")
def explain(question: Question, model: Newest) -> Explanation:
    """The answer for one symbol, with the edits and pictures behind it."""
    against = label_named(model, question.against) if question.against else None
    why = model.explain(question.drawing(), against)
    is_image = why.drawing.strokes is None
    return Explanation(
        **dict(answer(why)),
        decided=deciding(why),
        sentences=why.sentences,
        winner=_case(why.winner, why.graph),
        runner_up=_case(why.runner_up, why.graph) if why.runner_up else None,
        edges=edges_picture(why) if len(why.edges) else None,
        stages=Stages(ink=data_url(255 - why.ink), graph=why.graph.to_svg()) if is_image else None,
    )


def _preview(drawing: Drawing) -> Preview:
    picture, strokes = data_url(drawing.picture()), drawing.strokes
    ink = {"pixels": picture.split(",")[1]} if strokes is None else {"strokes": strokes.tolist()}
    return Preview(picture=picture, symbol={"name": drawing.name, **ink})


def _case(case: explanation.Case, query: Graph) -> Case:
    sources = ["concept", "example"] if case.example else ["concept"]
    return Case(
        label=str(case.label),
        cost=case.cost,
        edits=[Edit.model_validate(edit, from_attributes=True) for edit in case.edits],
        differences=[Difference(**each._asdict()) for each in differences(case)],
        pictures={source: case_picture(case, query, source) for source in sources},
    )
