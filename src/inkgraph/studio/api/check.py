"""The audit, with each example given by its id."""

from collections.abc import Iterable

from fastapi import APIRouter
from pydantic import BaseModel, Field

from inkgraph.studio.api.common import Newest
from inkgraph.tasks import audit
from inkgraph.tasks.teach.editing import example_id

router = APIRouter(tags=["check"])


class Suspect(BaseModel):
    example: str
    label: str
    looks_like: str


class Alike(BaseModel):
    labels: list[str]
    examples: list[str]
    differences: list[str]


class Need(BaseModel):
    label: str
    examples: int
    misread: int
    reason: str


class Cell(BaseModel):
    label: str
    given: str
    examples: list[str]


class Findings(BaseModel):
    accuracy: float | None = Field(description="With each example left out in turn.")
    mislabelled: list[Suspect]
    misread: list[Suspect] = Field(description="The others that are misread when left out.")
    duplicates: list[list[str]]
    alike: list[Alike]
    needs: list[Need]
    confusion: list[Cell] = Field(description="Only the cells that hold examples.")


@router.get("/audit")
def check(model: Newest) -> Findings:
    """Likely wrong labels, duplicates, classes that are too alike, and those that need more."""
    found = audit.audit(model)

    def ids(examples: Iterable[int]) -> list[str]:
        return [example_id(found.examples[i]) for i in examples]

    def shown(s: audit.Suspect) -> Suspect:
        return Suspect(
            example=ids([s.example])[0], label=str(s.label), looks_like=str(s.looks_like)
        )

    return Findings(
        accuracy=found.accuracy,
        mislabelled=list(map(shown, found.mislabelled)),
        misread=list(map(shown, found.misread)),
        duplicates=list(map(ids, found.duplicates)),
        alike=[
            Alike(labels=[*map(str, a.labels)], examples=ids(a.examples), differences=a.differences)
            for a in found.alike
        ],
        needs=[
            Need(label=str(n.label), examples=n.examples, misread=n.misread, reason=n.reason)
            for n in found.needs
        ],
        confusion=[
            Cell(label=str(label), given=str(given), examples=ids(cell))
            for (label, given), cell in found.confusion.items()
        ],
    )
