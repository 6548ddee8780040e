"""Changing the model. Each change is in the model file before it is answered."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from inkgraph.concept.concept import Example
from inkgraph.errors import ImageError
from inkgraph.model.recogniser import to_examples
from inkgraph.studio.api.common import Editing, Label, Strict, Symbol, printable
from inkgraph.studio.api.model import Contents, contents
from inkgraph.tasks.teach.editing import Editor
from inkgraph.tasks.teach.sample import sample_examples
from inkgraph.tasks.teach.uploads import MAX_DRAWINGS

router = APIRouter(tags=["teach"])


class LabelledSymbol(Symbol):
    label: Label | None = Field(None, description="By default, the ndjson or InkML file's own.")

    def examples(self, label: str | None) -> list[Example]:
        drawings = self.drawings()
        labels = [label or drawing.label for drawing in drawings]
        if not all(labels):
            raise ImageError(f"{self.name or 'the drawing'} has no label")
        return to_examples(drawings, labels)


class Lesson(Strict):
    examples: list[LabelledSymbol] = Field(min_length=1, max_length=MAX_DRAWINGS)

    def read(self, label: str | None = None) -> tuple[list[Example], list[str]]:
        """The examples, and why any could not be read. It is an error only if none can."""
        examples: list[Example] = []
        skipped = []
        for symbol in self.examples:
            try:
                examples += symbol.examples(label or symbol.label)
            except ImageError as error:
                skipped.append(str(error))
        if not examples:
            raise ImageError(skipped[0])
        return examples, skipped


class Addition(Lesson):
    into: str | None = Field(None, description="The class for all, even if since renamed.")
    joining: str | None = Field(None, description="An earlier addition's ticket, to undo as one.")


class Renaming(Strict):
    label: str
    to: Label


class Selection(Strict):
    ids: list[str] = Field(min_length=1)


class Choice(Selection):
    kept: str


class Move(Selection):
    label: Label


class Undo(Strict):
    ticket: str


class Saved(BaseModel):
    ticket: str = Field(description="Send it to /api/undo to reverse this change.")
    model: Contents
    skipped: list[str] = Field(description="Why each unreadable example was left out.")


class Added(Saved):
    added: int
    held: int = Field(description="How many the model had already.")


class Restored(BaseModel):
    model: Contents
    backup: str | None = Field(description="Where a damaged file was put.")


def saved(editor: Editor, ticket: str, skipped: list[str] | None = None) -> Saved:
    return Saved(ticket=ticket, model=contents(editor), skipped=skipped or [])


@router.post("/teach")
def teach(lesson: Lesson, editor: Editing) -> Saved:
    """Add examples. A new label starts a class. It is an error only if none can be read."""
    examples, skipped = lesson.read()
    return saved(editor, editor.teach(examples), skipped)


@router.post("/add")
def add(addition: Addition, editor: Editing) -> Added:
    """As /teach, but like `learn --add` it leaves out what the model holds already."""
    examples, skipped = addition.read(addition.into and editor.present_name(addition.into))
    ticket, added = editor.add(examples, addition.joining)
    return Added(**dict(saved(editor, ticket, skipped)), added=added, held=len(examples) - added)


@router.post("/sample")
def teach_sample(editor: Editing) -> Saved:
    """Add six sample symbols, unless they are there."""
    return saved(editor, editor.add(sample_examples())[0])


@router.post("/move")
def move(move: Move, editor: Editing) -> Saved:
    """Give examples another label."""
    return saved(editor, editor.relabel(move.ids, move.label))


@router.post("/rename")
def rename(renaming: Renaming, editor: Editing) -> Saved:
    """Give a whole class another label. That of another class merges the two."""
    return saved(editor, editor.rename(renaming.label, renaming.to))


@router.post("/keep")
def keep(choice: Choice, editor: Editing) -> Saved:
    """Of some examples, remove all but one."""
    return saved(editor, editor.keep_only(choice.kept, choice.ids))


@router.post("/remove")
def remove(selection: Selection, editor: Editing) -> Saved:
    """Remove examples. A class goes with its last one."""
    return saved(editor, editor.remove(selection.ids))


@router.post("/undo")
def undo(undo: Undo, editor: Editing) -> Saved:
    """Reverse one change and keep all others. Undoing an undo is a redo."""
    return saved(editor, editor.undo(undo.ticket))


@router.post("/restore")
def restore(editor: Editing) -> Restored:
    """Write the last good model over a file that is damaged or gone."""
    backup = editor.store.restore()
    return Restored(model=contents(editor), backup=printable(backup) if backup else None)
