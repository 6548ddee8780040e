"""Answers, and the reasons for them."""

from fastapi import APIRouter
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field

from inkgraph.explain import explanation
from inkgraph.explain.pictures import case_picture, data_url, edges_picture
from inkgraph.graph.graph import Graph
from inkgraph.model.recogniser import Recogniser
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


class Case(BaseModel):
    label: str
    cost: float
    edits: list[Edit] = Field(description="Costliest first. They add up to `cost`.")
    pictures: dict[str, str] = Field(
        description="SVG of the symbol over each source. `data-edit` is an index into `edits`."
    )


class Explanation(Answer):
    sentences: list[str]
    winner: Case
    runner_up: Case | None
    edges: str | None = Field(description="SVG of where the edges favour either of the two.")


class Preview(BaseModel):
    picture: str = Field(description="A PNG data URL.")


@router.post("/preview")
def preview(symbol: Symbol) -> Preview:
    """A symbol as it was read, in a form that any browser shows."""
    return Preview(picture=data_url(symbol.drawing().picture()))


@router.post("/classify")
def classify(batch: Batch, model: Newest) -> list[Answer]:
    """An answer for each symbol, in order."""
    return list(map(answer, model.classify([symbol.drawing() for symbol in batch.symbols])))


@router.post("/explain")
async def explain(question: Question, editor: Editing) -> Explanation:
    """The answer for one symbol, with the edits and pictures behind it."""
    # A pen is waiting for this, so it makes one trip to a thread where other routes make three.
    return await run_in_threadpool(lambda: _explanation(question, editor.store.read()))


def _explanation(question: Question, model: Recogniser) -> Explanation:
    against = label_named(model, question.against) if question.against else None
    why = model.explain(question.drawing(), against)
    return Explanation(
        **dict(answer(why)),
        sentences=why.sentences,
        winner=_case(why.winner, why.graph),
        runner_up=_case(why.runner_up, why.graph) if why.runner_up else None,
        edges=edges_picture(why) if len(why.edges) else None,
    )


def _case(case: explanation.Case, query: Graph) -> Case:
    sources = ["concept", "example"] if case.example else ["concept"]
    return Case(
        label=str(case.label),
        cost=case.cost,
        edits=[Edit.model_validate(edit, from_attributes=True) for edit in case.edits],
        pictures={source: case_picture(case, query, source) for source in sources},
    )
