"""A model with its document: each change is saved at once, and taught and read behind it."""

import os
import secrets
from collections import OrderedDict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from inkgraph import document
from inkgraph.document import Line, Page
from inkgraph.errors import InkgraphError
from inkgraph.formats.folders import PathLike, suffix_of
from inkgraph.graphemes import SPACE, runs_leftwards, words_of
from inkgraph.ink.page import Direction
from inkgraph.model.store import ModelStore
from inkgraph.tasks.desk import edits, reading, states
from inkgraph.tasks.desk.clerk import Clerk
from inkgraph.tasks.desk.edits import Box
from inkgraph.tasks.desk.folder import Folder
from inkgraph.tasks.desk.undoing import Change
from inkgraph.tasks.teach.editing import UNDO_DEPTH, ConflictError
from inkgraph.tasks.teach.labels import label_named

AMPLE = 3000  # examples, after which a line that was read rightly is not worth its room

Edit = Callable[[Page], Page]


class Desk:
    """The pages kept beside a model file, which need not exist yet.

    A page is known by an id from `add` or `pages`, a line by its `id`, and a symbol by its box.
    Each change is saved before it returns, and gives a ticket that `undo` takes. `catch_up` then
    teaches it and reads the rest again.
    """

    def __init__(self, model: PathLike | ModelStore) -> None:
        self.store = model if isinstance(model, ModelStore) else ModelStore(model)
        self.folder = Folder(self.store.path)
        self.clerk = Clerk(self.store, self.folder)
        self._undoings: OrderedDict[str, Callable[[], str]] = OrderedDict()

    def pages(self) -> list[str]:
        return [summary.id for summary in self.folder.shown()]

    def page(self, id: str) -> Page:
        self.clerk.teacher.follow(self.folder.summaries().values())
        return self.folder.page(id)

    def catch_up(self) -> list[str]:
        """Teach what is new, and read every page with that. Returns what could not be done."""
        while self.clerk.step(everything=True):
            pass
        return self.clerk.problems

    def add(self, *paths: PathLike) -> list[str]:
        """Copy in images, TIFFs, PDFs, and PAGE or ALTO files of them. Returns their pages."""
        files = sorted(map(Path, paths), key=lambda path: suffix_of(os.fspath(path)) == ".xml")
        added = (self.add_file(file.name, file.read_bytes()) for file in files)
        return list(dict.fromkeys(id for ids in added for id in ids))

    def add_file(self, name: str, contents: bytes) -> list[str]:
        if suffix_of(name) == ".xml":
            pages = list(map(self._lay_over, self.folder.layouts_in(name, contents)))
        else:
            pages = self.folder.add_image(name, contents, self._direction())
        ids = [states.page_id(page.image, page.number) for page in pages]
        self.put_away([id for id, page in zip(ids, pages, strict=True) if page.put_away], False)
        return ids

    def put_away(self, pages: Sequence[str], away: bool = True) -> str:
        """Hide pages. Their text and examples stay, and adding the file again brings them back."""
        for id in pages:
            self.folder.update(id, lambda page: replace(page, put_away=away))
        return self._ticket(lambda: self.put_away(pages, not away))

    def type(
        self, page: str, line: str, text: str, done: bool = True, seen: str | None = None
    ) -> str:
        """Set a line's text, which teaches once it is `done`. No text hands it back to the model.

        If someone has typed it since it said `seen`, the change is refused.
        """
        text, model = SPACE.join(words_of(text)), self.store.read()

        def edit(now: Page) -> Page:
            old = edits.line_of(now, line)
            is_set = old.done or states.is_typed(old)
            if is_set and seen is not None and old.text not in (seen, text):
                raise ConflictError(f"meanwhile that line was set to “{old.text}”")
            if not text:
                new = edits.released(old)
            elif text == old.text and old.by == "model" and len(model.examples) >= AMPLE:
                new = edits.marked(old, done)
            elif model.hand is None and (listed := self._named_in_turn(now, old, text)):
                new = replace(listed, done=done)
            else:
                new = edits.typed(old, text, done)
            return edits.with_line(now, line, lambda _: new)

        self.clerk.watch(page, line)
        ticket = self._edit({page: edit})
        if runs_leftwards(text) and not model.examples and self._direction() == "ltr":
            self.set_direction("rtl")
        return ticket

    def accept(self, page: str) -> str:
        """Take the text that a PAGE or ALTO file gave as typed, so that it teaches."""
        return self._each_line(page, edits.accepted, _is_imported)

    def release(self, page: str) -> str:
        """Let the model read the lines whose text a file gave, less any that is done."""
        return self._each_line(page, edits.released, lambda x: _is_imported(x) and not x.done)

    def mark_done(self, page: str, line: str | None = None, done: bool = True) -> str:
        """A line, or every line. The model then leaves it alone."""
        return self._each_line(
            page, lambda x: edits.marked(x, done), lambda x: line in (None, x.id)
        )

    def draw_line(self, page: str, box: Box, line: str | None = None) -> str:
        """Add a line, or give `line` a new outline."""
        if line is None:
            return self._edit({page: lambda now: edits.with_new_line(now, box)})
        return self._edit({page: lambda now: edits.redrawn(now, line, box)})

    def move_line(self, page: str, line: str, place: int) -> str:
        return self._edit({page: lambda now: edits.moved(now, line, place)})

    def remove_line(self, page: str, line: str) -> str:
        return self._edit({page: lambda now: edits.removed(now, line)})

    def label(self, symbols: Iterable[tuple[str, Box]], label: str) -> str:
        """Name and teach the symbol at each (page, box)."""
        name, boxes = str(label_named(self.store.read(), label)), dict[str, list[Box]]()
        for page, box in symbols:
            boxes.setdefault(page, []).append(box)

        def edit(now: Page) -> Page:
            for box in boxes[states.page_id(now.image, now.number)]:
                now = edits.labelled(now, box, name)
            return now

        return self._edit(dict.fromkeys(boxes, edit))

    def draw(self, page: str, box: Box, replacing: Box | None = None) -> str:
        """Make one symbol of what is in a box."""
        return self._edit({page: lambda now: edits.drawn(now, box, replacing)})

    def erase(self, page: str, box: Box) -> str:
        return self._edit({page: lambda now: edits.erased(now, box)})

    def split(self, page: str, box: Box) -> str:
        return self._edit({page: lambda now: edits.split(now, box)})

    def turn(self, page: str, quarters: int = 1) -> str:
        """Turn a page anticlockwise, and find its lines again."""
        self.folder.update(
            page, lambda now: replace(now, quarters=(now.quarters + quarters) % 4, laid_out=False)
        )
        return self._ticket(lambda: self.turn(page, -quarters))

    def set_direction(self, direction: Direction) -> str:
        """The reading order of every page. Corrections stay where they are on the image."""
        return self._set_directions(dict.fromkeys(self.pages(), direction))

    def undo(self, ticket: str) -> str:
        """Reverse one change, and keep all that were made since. Undoing this is a redo."""
        if ticket not in self._undoings:
            raise ConflictError("that change can no longer be undone")
        redo = self._undoings[ticket]()
        self._undoings.pop(ticket, None)
        return redo

    def _direction(self) -> Direction:
        if shown := self.folder.shown():
            return shown[-1].direction
        return hand.direction if (hand := self.store.read().hand) else "ltr"

    def _set_directions(self, directions: Mapping[str, Direction]) -> str:
        summaries = self.folder.summaries()
        before = {id: summaries[id].direction for id in directions}
        for id, direction in directions.items():
            if direction != before[id]:
                self.folder.update(id, partial(replace, direction=direction, laid_out=False))
        return self._ticket(lambda: self._set_directions(before))

    def _lay_over(self, layout: Page) -> Page:
        def edit(now: Page) -> Page:
            unstated = layout.direction == "ltr"
            usual = "rtl" if runs_leftwards(layout.text) else now.direction
            stated = replace(layout, direction=usual) if unstated else layout
            return reading.laid_out(now, stated)

        return self.folder.update(states.page_id(layout.image, layout.number), edit)

    def _named_in_turn(self, page: Page, line: Line, text: str) -> Line | None:
        model = self.store.read()
        if not line.glyphs or states.is_typed(line):
            (line,) = reading.read_lines(model, page, [edits.released(line)])
        return edits.named_in_turn(model, page, line, text)

    def _each_line(
        self, page: str, change: Callable[[Line], Line], chosen: Callable[[Line], bool]
    ) -> str:
        def edit(now: Page) -> Page:
            if not any(map(chosen, now.lines)):
                raise ConflictError("the page has no such line now, so nothing was changed")
            return now.with_lines(change(line) if chosen(line) else line for line in now.lines)

        return self._edit({page: edit})

    def _edit(self, pages: Mapping[str, Edit]) -> str:
        """If one page fails, those before it are put back."""
        changes: dict[str, Change] = {}

        def noting(id: str) -> Edit:
            def edit(old: Page) -> Page:
                new = document.with_ids(pages[id](old))
                changes[id] = Change.between(old, new)
                return new

            return edit

        for done, id in enumerate(pages):
            try:
                self.folder.update(id, noting(id))
            except (InkgraphError, OSError):
                for earlier in list(pages)[:done]:
                    self.folder.update(earlier, changes[earlier].undone)
                raise
        return self._ticket(lambda: self._edit({id: changes[id].undone for id in changes}))

    def _ticket(self, undoing: Callable[[], str]) -> str:
        self._undoings[ticket := secrets.token_hex(8)] = undoing
        if len(self._undoings) > UNDO_DEPTH:
            self._undoings.popitem(last=False)
        return ticket


def _is_imported(line: Line) -> bool:
    return line.by == "file" and bool(line.text)
