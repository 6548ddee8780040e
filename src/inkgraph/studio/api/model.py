"""What the model holds."""

from collections.abc import Mapping
from typing import TypeVar

from fastapi import APIRouter, HTTPException, Response
from pydantic import BaseModel, Field

from inkgraph.explain.formation import step_picture
from inkgraph.model.recogniser import Recogniser
from inkgraph.studio.api.common import FOREVER, Editing, Newest, picture, printable
from inkgraph.tasks.teach.editing import Editor, catalogue, concept_id, example_id

Item = TypeVar("Item")

router = APIRouter(tags=["model"])


class Example(BaseModel):
    id: str
    name: str


class Concept(BaseModel):
    id: str
    style: str
    examples: list[str]


class Class(BaseModel):
    label: str
    examples: list[Example] = []
    concepts: list[Concept] = []


class Revision(BaseModel):
    revision: str = Field(description="Changes whenever the model does, whoever changed it.")
    on_disk: bool = Field(description="False if the file has been deleted.")
    run: str = Field(description="Changes when the studio is restarted, which ends all tickets.")


class Deleted(BaseModel):
    label: str
    examples: int
    ticket: str = Field(description="Send it to /api/undo to bring the class back.")


class Contents(Revision):
    path: str
    classes: list[Class]
    deleted: list[Deleted]


class Step(BaseModel):
    picture: str = Field(description="SVG, with what this step removed in red.")
    reductions: list[str]


def contents(editor: Editor) -> Contents:
    model = editor.store.read()
    classes = {label: Class(label=str(label)) for label in model.labels}
    for example in model.examples:
        classes[example.label].examples.append(Example(id=example_id(example), name=example.name))
    for concept in model.concepts:
        members = [example_id(example) for example in concept.examples]
        listed = Concept(id=concept_id(concept), style=concept.style, examples=members)
        classes[concept.label].concepts.append(listed)
    return Contents(
        **dict(_revision(editor, model)),
        path=printable(editor.store.path.resolve()),
        classes=list(classes.values()),
        deleted=[Deleted(label=str(a), examples=b, ticket=c) for a, b, c in editor.deleted()],
    )


def _revision(editor: Editor, model: Recogniser) -> Revision:
    revision = catalogue(model).revision
    return Revision(revision=revision, on_disk=editor.store.is_on_disk, run=editor.run)


@router.get("/model")
def list_classes(editor: Editing) -> Contents:
    """Every class, with the ids of its examples and concepts."""
    return contents(editor)


@router.get("/revision")
def get_revision(editor: Editing, model: Newest) -> Revision:
    """A cheap way to notice a change from another tab or program."""
    return _revision(editor, model)


@router.get("/examples/{id}.png", response_class=Response)
def draw_example(id: str, model: Newest) -> Response:
    return picture(_find(catalogue(model).examples, id).drawing.picture(), FOREVER)


@router.get("/concepts/{id}.svg", response_class=Response)
def draw_concept(id: str, model: Newest) -> Response:
    svg = _find(catalogue(model).concepts, id).graph.to_svg()
    return Response(svg, media_type="image/svg+xml")


@router.get("/concepts/{id}/steps")
def replay_concept(id: str, model: Newest) -> list[Step]:
    """The concept after each of its examples."""
    return [
        Step(picture=step_picture(step), reductions=[r.operator for r in step.reductions])
        for step in _find(catalogue(model).concepts, id).history
    ]


def _find(items: Mapping[str, Item], id: str) -> Item:
    if id not in items:
        raise HTTPException(404, "the model no longer holds that")
    return items[id]
