"""Changing a saved model example by example, with undo, while others may be changing it too.

A change names the examples that it means, so it never touches work that its author has not seen.
"""

import hashlib
import secrets
from collections import Counter, OrderedDict
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from inkgraph.concept.concept import Concept, Example
from inkgraph.errors import InkgraphError
from inkgraph.ink.scene import Rejection
from inkgraph.model.recogniser import Recogniser
from inkgraph.model.store import ModelStore
from inkgraph.tasks.teach.labels import identity, label_named, with_examples

Labelled = TypeVar("Labelled", Example, Rejection)

UNDO_DEPTH = 1000

_IDS: WeakKeyDictionary[Example, str] = WeakKeyDictionary()


class ConflictError(InkgraphError):
    """What a change refers to has been changed by someone else."""


class Catalogue(NamedTuple):
    """A model's parts by their ids, which depend on content alone and so outlive a process."""

    revision: str
    examples: dict[str, Example]
    concepts: dict[str, Concept]


class Deleted(NamedTuple):
    """A class that undoing `ticket` brings back."""

    label: Hashable
    examples: int
    ticket: str


class _Change(NamedTuple):
    added: list[str]
    removed: list[tuple[int, Example]]  # each with the place that it had
    rejected: set[str]
    withdrawn: list[Rejection]


_Edit = Callable[[Recogniser], Iterable[Labelled]]


class Editor:
    """Each method saves before it returns, and returns a ticket that `undo` takes."""

    def __init__(self, store: ModelStore) -> None:
        self.store = store
        self.run = secrets.token_hex(8)  # tickets are good for as long as this stays the same
        self._changes: OrderedDict[str, _Change] = OrderedDict()
        self._renamed: dict[str, str] = {}

    def teach(
        self,
        examples: Sequence[Example],
        replacing: Iterable[str] = (),
        rejections: Sequence[Rejection] = (),
        withdrawing: Collection[str] = (),
    ) -> str:
        """Add examples and rejections, whose labels are text, in place of those with some ids."""
        return self._save(
            lambda model: _without(model, replacing) + _labelled(model, examples),
            lambda model: _standing(model, withdrawing) + _labelled(model, rejections),
        )

    def add(self, examples: Sequence[Example], joining: str | None = None) -> tuple[str, int]:
        """Teach those that the model does not hold yet, and count them.

        The ticket also undoes the `add` that returned `joining`.
        """

        def edit(model: Recogniser) -> list[Example]:
            held = set(map(identity, model.examples))
            new = [e for e in _labelled(model, examples) if identity(e) not in held]
            return [*model.examples, *new]

        ticket = self._save(edit)
        added = self._changes[ticket].added
        count = len(added)
        if joining and joining in self._changes and not self._changes[joining].removed:
            added += self._changes.pop(joining).added
        return ticket, count

    def remove(self, ids: Iterable[str]) -> str:
        return self.teach([], replacing=ids)

    def relabel(self, ids: Iterable[str], name: str) -> str:
        """Move examples to a class."""

        def edit(model: Recogniser) -> list[Example]:
            moved, label = _chosen(model, ids), label_named(model, name)
            # A guess that a person moves on its own becomes a taught example.
            changes: dict[str, Any] = {"style": None} if all(e.inferred for e in moved) else {}
            return [replace(e, label=label, **changes) if e in moved else e for e in model.examples]

        return self._save(edit)

    def rename(self, old: str, new: str) -> str:
        """Move a whole class, with whatever anyone has added to it meanwhile."""

        def moved(model: Recogniser, items: Iterable[Labelled]) -> list[Labelled]:
            if (was := label_named(model, old)) not in model.labels:
                raise ConflictError(f"“{old}” has since been renamed or deleted")
            label = label_named(model, new)
            return [replace(each, label=label) if each.label == was else each for each in items]

        ticket = self._save(lambda m: moved(m, m.examples), lambda m: moved(m, m.rejections))
        self._renamed[old] = str(label_named(self.store.read(), new))
        return ticket

    def present_name(self, name: str) -> str:
        """What the class that someone last saw as `name` is called now."""
        labels, seen = set(map(str, self.store.read().labels)), set()
        while name not in labels and name in self._renamed and name not in seen:
            seen.add(name)
            name = self._renamed[name]
        return name

    def keep_only(self, id: str, among: Collection[str]) -> str:
        """Of the examples with some ids, remove all but one. Doing it twice does no more."""

        def edit(model: Recogniser) -> list[Example]:
            (kept,) = _chosen(model, [id])
            return [e for e in model.examples if e is kept or example_id(e) not in among]

        return self._save(edit)

    def deleted(self) -> list[Deleted]:
        """The classes that went with their last examples and have not come back, newest first."""
        present, found = set(self.store.read().labels), {}
        for ticket, change in list(self._changes.items()):
            counts = Counter(example.label for _, example in change.removed)
            if not change.added and len(counts) == 1 and not present & counts.keys():
                ((label, count),) = counts.items()
                found[label] = Deleted(label, count, ticket)
        return list(reversed(found.values()))

    def undo(self, ticket: str) -> str:
        """Reverse one change, and keep all that were made since. Undoing this is a redo."""
        if not (change := self._changes.get(ticket)):
            raise ConflictError("that change can no longer be undone")

        def edit(model: Recogniser) -> list[Example]:
            if ticket not in self._changes:  # another tab was quicker
                raise ConflictError("that change has been undone already")
            examples = _without(model, change.added)
            for place, example in change.removed:
                examples.insert(place, example)
            return examples

        redo = self._save(edit, lambda model: _standing(model, change.rejected) + change.withdrawn)
        self._changes.pop(ticket, None)
        return redo

    def _save(
        self, examples: _Edit[Example], rejections: _Edit[Rejection] = lambda m: m.rejections
    ) -> str:
        ticket = secrets.token_hex(8)

        def changed(model: Recogniser) -> Recogniser:
            wanted, new = tuple(examples(model)), model.with_rejections(rejections(model))
            before, after = set(model.examples), set(wanted)
            self._changes[ticket] = _Change(
                [example_id(e) for e in wanted if e not in before],
                [(place, e) for place, e in enumerate(model.examples) if e not in after],
                {each.id for each in new.rejections} - {each.id for each in model.rejections},
                _standing(model, {each.id for each in new.rejections}),
            )
            if len(self._changes) > UNDO_DEPTH:
                self._changes.popitem(last=False)
            return new if wanted == model.examples else with_examples(new, wanted)

        self.store.update(changed)
        return ticket


def example_id(example: Example) -> str:
    """Its identity, and what tells copies of it apart, so that the right one can be removed."""
    if example not in _IDS:
        _IDS[example] = _digest(
            identity(example), example.style, example.name, example.drawing.size
        )
    return _IDS[example]


def concept_id(concept: Concept) -> str:
    return _digest(concept.style, *map(example_id, concept.examples))


@lru_cache(maxsize=2)
def catalogue(model: Recogniser) -> Catalogue:
    ids = [example_id(example) for example in model.examples]
    return Catalogue(
        _digest(model.settings, *ids, *(each.id for each in model.rejections)),
        dict(zip(ids, model.examples, strict=True)),
        {concept_id(concept): concept for concept in model.concepts},
    )


def _labelled(model: Recogniser, items: Sequence[Labelled]) -> list[Labelled]:
    return [replace(each, label=label_named(model, str(each.label))) for each in items]


def _standing(model: Recogniser, withdrawn: Collection[str]) -> list[Rejection]:
    return [each for each in model.rejections if each.id not in withdrawn]


def _chosen(model: Recogniser, ids: Iterable[str]) -> set[Example]:
    """An example for each id. Identical examples share an id, and the newest goes first."""
    wanted, chosen = Counter(ids), set()
    for example in reversed(model.examples):
        if wanted[example_id(example)]:
            wanted[example_id(example)] -= 1
            chosen.add(example)
    if wanted.total():
        raise ConflictError("that example has since been moved or removed, so nothing was changed")
    return chosen


def _without(model: Recogniser, ids: Iterable[str]) -> list[Example]:
    gone = _chosen(model, ids)
    return [example for example in model.examples if example not in gone]


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:20]
