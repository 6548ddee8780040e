"""Bringing a model in step with the lessons of a document. The document is saved first, always."""

from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path

from msgspec.structs import replace

from inkgraph.concept.concept import Example
from inkgraph.document import Line, Page
from inkgraph.errors import InkgraphError
from inkgraph.match.scan.hand import Hand
from inkgraph.model.recogniser import Recogniser
from inkgraph.model.store import ModelStore
from inkgraph.read.transcripts import place_by, place_together
from inkgraph.tasks.desk import lessons, states
from inkgraph.tasks.desk.folder import Folder, Summary
from inkgraph.tasks.desk.scans import inks_of
from inkgraph.tasks.teach.labels import with_examples
from inkgraph.tasks.teach.transcribed import HELPING_LINES

FEW_LINES = 8  # a hand of fewer is too poor a guide, so all are aligned again with each new one
NO_INK = "there is no writing in its outline"

Changes = list[tuple[Page, list[Line]]]  # pages as they were seen, and lines to put in them


class Teacher:
    """`reader` gives the newest model, ready to read with."""

    def __init__(self, store: ModelStore, folder: Folder, reader: Callable[[], Recogniser]) -> None:
        self.store, self.folder, self.reader = store, folder, reader
        self._followed = Recogniser(), set[tuple[str, int]]()  # the pages that agree with a model

    def follow(self, summaries: Iterable[Summary]) -> None:
        """Make labels agree with what has been done to their examples elsewhere."""
        newest, followed = self.store.read(), self._followed
        if followed[0] is not newest:
            self._followed = followed = newest, set()
        for summary in summaries:
            if (state := (summary.id, summary.revision)) in followed[1]:
                continue
            if _may_differ(newest, summary):
                # The model is read second, so it has whatever the page says was taught.
                page, model = self.folder.page(summary.id), self.store.read()
                pairs = ((line, lessons.following(model, page, line)) for line in page.lines)
                self.folder.swap(page, {new.id: new for old, new in pairs if new != old})
            followed[1].add(state)

    def is_behind(self, summary: Summary) -> bool:
        taught = lessons.examples_by_page(self.store.read()).get(summary.id, {})
        return summary.laid_out and (
            summary.needs_teaching or not taught.keys() <= summary.lessons.keys()
        )

    def teach(self, id: str, hand: Hand | None) -> None:
        """Teach what is new on a page, and take back what is no longer on it."""
        page = self.folder.page(id)
        lines = [line for line in page.lines if states.needs_teaching(line)]
        typed = [line for line in lines if states.needs_aligning(line)]
        guides = hand and hand.direction == page.direction and len(hand.lines) >= FEW_LINES
        if typed and not (guides and len(typed) < FEW_LINES):
            return self.realign(id)
        inks = inks_of(page)
        for line in typed:
            if not (hand and (ink := inks[line.id])):
                return self.realign(id)
            transcript = lessons.transcript_of(page, line, ink)
            if (placed := place_by(hand, transcript)).problem:
                return self.realign(id)  # it may be in another hand, which its like will bear out
            lines[lines.index(line)] = lessons.aligned(line, transcript, ink, placed)
        return self._save([(page, lines)])

    def realign(self, id: str) -> None:
        """Align the typed lines of a page, and some of the pages before it, all together."""
        model, transcripts, chosen = self.store.read(), [], []
        inks_of(self.folder.page(id))  # which says why, if its image is lost
        for page, lines in (changes := self._typed_lines(id)):
            inks = inks_of(page)
            for at, line in enumerate(lines):
                if ink := inks[line.id]:
                    transcripts.append(lessons.transcript_of(page, line, ink))
                    chosen.append((lines, at, ink))
                else:
                    lines[at] = replace(line, words=(), problem=NO_INK)
        names = {transcript.name for transcript in transcripts}
        held = [line for line in model.hand.lines if line.name not in names] if model.hand else []
        beside = held[::-1][: max(HELPING_LINES - len(transcripts), 0)]
        places = place_together([*transcripts, *beside]) if transcripts else []
        for (lines, at, ink), transcript, placed in zip(chosen, transcripts, places, strict=False):
            lines[at] = lessons.aligned(lines[at], transcript, ink, placed)
        self._save(changes)

    def _typed_lines(self, id: str) -> Changes:
        summaries, found = self.folder.summaries(), Changes()
        examples, ids = lessons.examples_by_page(self.store.read()), list(summaries)
        for each in (summaries[other] for other in ids[ids.index(id) :: -1]):
            room = HELPING_LINES - sum(len(lines) for _, lines in found)
            if each.transcripts and each.laid_out and room > 0 and Path(each.image).exists():
                page, taught = self.folder.page(each.id), examples.get(each.id, {})
                typed = filter(states.is_transcript, page.lines)
                lines = [line for line in typed if lessons.is_as_aligned(page, line, taught)]
                found.append((page, lines[-room:] if found else lines))
        return found

    def _save(self, changes: Changes) -> None:
        added: list[Example] = []
        names: dict[str, Collection[str]] = {}
        for page, lines in changes:
            for at, line in enumerate(lines):
                model = self.store.read() if states.is_typed(line) else self.reader()
                try:
                    added += lessons.examples_of(model, page, line)
                    lines[at] = states.as_taught(line, True)
                except InkgraphError as error:
                    lines[at] = replace(line, problem=str(error))
            by_id = {line.id: line for line in lines}
            after = page.with_lines(by_id.get(old.id, old) for old in page.lines)
            names[states.page_id(page.image, page.number)] = states.lessons_by_name(after)
        self.store.update(lambda newest: _taught(newest, added, names))
        for page, lines in changes:
            self.folder.swap(page, {line.id: line for line in lines})


def _may_differ(model: Recogniser, summary: Summary) -> bool:
    taught = lessons.examples_by_page(model).get(summary.id, {})
    labels = ((summary.lessons.get(name), str(example.label)) for name, example in taught.items())
    return summary.has_labels or any(ours != theirs for ours, theirs in labels)


def _taught(
    model: Recogniser, added: Sequence[Example], names: dict[str, Collection[str]]
) -> Recogniser:
    """`names` are those that the examples of each page may have."""
    replaced = {example.name for example in added}

    def stays(name: str) -> bool:
        return name not in replaced and name in names.get(states.page_named_in(name), {name})

    kept = [example for example in model.examples if stays(example.name)]
    unchanged = not added and len(kept) == len(model.examples)
    return model if unchanged else with_examples(model, [*kept, *added])
