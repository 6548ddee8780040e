"""The work that follows a person's change: teaching it, and reading again, most urgent first."""

import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace as changed
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from inkgraph.errors import InkgraphError
from inkgraph.match.scan.hand import Hand
from inkgraph.model.recogniser import Recogniser
from inkgraph.model.store import ModelStore
from inkgraph.tasks.desk import reading, states
from inkgraph.tasks.desk.folder import Folder, Summary
from inkgraph.tasks.desk.teacher import FEW_LINES, Teacher
from inkgraph.tasks.teach.editing import catalogue

IN_VIEW = 12  # lines, which are read before anything else is done
WATCHED = 4  # pages, for as many tabs
GROWTH = 1.25  # of the lines of a hand, after which it is learned afresh,
MOST_DRAFTED = 40  # or after this many more
DRAFTS = 4  # that are kept, so that a change which is undone need not be unlearned
RETRY = 5.0  # seconds


class Job(NamedTuple):
    kind: str  # "teaching", "reading" or "tidying"
    page: str
    run: Callable[[], object]


class Clerk:
    """What is left to do is worked out from the files, so nothing is lost if it is interrupted."""

    def __init__(self, store: ModelStore, folder: Folder) -> None:
        self.store, self.folder, self.teacher = store, folder, Teacher(store, folder, self.model)
        self.everything = False  # whether pages that nobody watches are wanted up to date
        self._watched: dict[str, str] = {}  # each page's first line in view, the newest last
        self._failures: dict[tuple[str, str], tuple[float, str]] = {}
        self._read_as = self._draft = Recogniser()
        self._hands: deque[Hand] = deque(maxlen=DRAFTS)
        self._aligned = 0  # lines that the hand had when they were last aligned together
        self._untidy = ""  # the page that was last taught from
        self._working, self._drafting, self._running = (threading.Lock() for _ in range(3))

    def watch(self, page: str, line: str = "") -> None:
        others = [(id, first) for id, first in self._watched.items() if id != page]
        self._watched = dict([*others, (page, line or self._watched.get(page, ""))][-WATCHED:])

    @property
    def problems(self) -> list[str]:
        return list(dict.fromkeys(message for _, message in list(self._failures.values())))

    def model(self) -> Recogniser:
        """The newest model, to read with. Its hand may be a draft."""
        with self._drafting:
            if (model := self.store.read()) is not self._read_as:
                draft = model
                if own := model.hand:
                    hand = next(filter(None, map(own.drafted_from, reversed(self._hands))), own)
                    hand.looks  # noqa: B018 (learned once, and not by each thread)
                    self._hands.append(hand)
                    vars(draft := changed(model))["hand"] = hand
                self._read_as, self._draft = model, draft
            return self._draft

    def next_job(self, everything: bool = False) -> Job | None:
        self.teacher.follow(self.folder.summaries().values())
        jobs, now = self._jobs(everything or self.everything), time.monotonic()
        wanted = {job[:2] for job in jobs}
        self._failures = {key: each for key, each in list(self._failures.items()) if key in wanted}
        return next((job for job in jobs if self._failures.get(job[:2], (0,))[0] < now), None)

    def step(self, everything: bool = False) -> bool:
        """Do the most urgent thing, if there is any. A failure is noted, and tried again later."""
        with self._working:
            if not (job := self.next_job(everything)):
                return False
            try:
                job.run()
                self._failures.pop(job[:2], None)
            except Exception as error:
                self._failures[job[:2]] = time.monotonic() + RETRY, _sentence(job, error)
                if not isinstance(error, InkgraphError | OSError):
                    raise
            return True

    def start(self) -> Job | None:
        """Work in the background until nothing is left. Returns what comes first."""

        def work() -> None:
            try:
                while self.step():
                    pass
            except (InkgraphError, OSError):  # a file is damaged, which the next request reports
                pass
            finally:
                self._running.release()

        if (job := self.next_job()) and self._running.acquire(blocking=False):
            threading.Thread(target=work, daemon=True).start()
        return job

    def _jobs(self, everything: bool) -> list[Job]:
        model, summaries = self.store.read(), self.folder.summaries()
        revision = catalogue(model).revision
        watched = [summaries[id] for id in reversed(self._watched) if id in summaries]
        stale = [s for s in summaries.values() if not s.laid_out or s.read_by - {revision}]
        self.everything &= any(not summary.put_away for summary in stale)

        def read(summary: Summary) -> Job:
            work = self._read if summary.laid_out else self._lay_out
            return Job("reading", summary.id, partial(work, summary.id))

        behind = filter(self.teacher.is_behind, summaries.values())
        jobs = [Job("teaching", each.id, partial(self._teach, each.id)) for each in behind]
        jobs += [read(each) for each in watched if each in stale]
        if self._untidy in summaries and (lines := len(model.hand.lines) if model.hand else 0):
            due = min(GROWTH * self._aligned, self._aligned + MOST_DRAFTED)
            if lines >= max(due, FEW_LINES + 1):
                jobs.append(Job("tidying", self._untidy, partial(self._tidy, lines)))
        if watched and model.hand and not any(hand.has_sums for hand in list(self._hands)):
            jobs.append(Job("tidying", watched[0].id, self._prepare))
        unread = (s for s in stale if everything or not s.laid_out or "" in s.read_by)
        return jobs + [read(each) for each in unread if not each.put_away]

    def _teach(self, id: str) -> None:
        before = self.store.read().hand
        self.teacher.teach(id, before and (self._draft.hand or self.model().hand))
        after = self.store.read().hand
        if after and len(after.lines) > (len(before.lines) if before else 0):
            self._untidy = id
            self._aligned = self._aligned or max(len(after.lines), FEW_LINES)
        if id in self._watched:  # or a quick typist would never see a line improve
            self._read(id)

    def _prepare(self) -> None:
        """Before the first line is typed, so that it does not wait."""
        if hand := self.model().hand:
            hand.learn_sums()

    def _tidy(self, lines: int) -> None:
        self.teacher.realign(self._untidy)
        self._aligned, self._untidy = lines, ""

    def _lay_out(self, id: str) -> None:
        page = self.folder.page(id)
        layout = reading.fresh_layout(self.store.read() if page.width else self.model(), page)
        self.folder.update(id, lambda now: reading.laid_out(now, layout) if now == page else now)

    def _read(self, id: str) -> None:
        model, page = self.model(), self.folder.page(id)
        revision, ids = catalogue(model).revision, [line.id for line in page.lines]
        first = ids.index(line) if (line := self._watched.get(id)) in ids else 0
        lines = page.lines[first:] + page.lines[:first]
        stale = [line for line in lines if states.is_open(line) and line.read_by != revision]
        stale = stale[:IN_VIEW] if model.hand else stale
        read = reading.read_lines(model, page, stale) if stale else []
        self.folder.swap(page, {line.id: replace(line, read_by=revision) for line in read})


def _sentence(job: Job, error: Exception) -> str:
    cause = f"{error.filename}: {error.strerror}" if isinstance(error, OSError) else error
    if job.kind == "reading":
        return f"A page cannot be read: {cause}"
    return f"Your text is saved, but the model has not learned it yet: {cause}"
