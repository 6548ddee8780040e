"""Each example's nearest other example, in its own class and outside it."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from inkgraph.graph.graph import Graphs
from inkgraph.kernels import map_threads
from inkgraph.model.familiarity import matcher_of
from inkgraph.model.recogniser import CHUNK, Recogniser

USUAL_COST = 0.035  # between two drawings of a symbol, where the examples cannot say


class Nearest(NamedTuple):
    """For each example, another one and the cost of matching it: inf if there is none."""

    examples: np.ndarray
    costs: np.ndarray


class Neighbours:
    """Examples are matched elastically and alone, since a concept holds the one left out."""

    def __init__(self, model: Recogniser, n_jobs: int | None = None) -> None:
        self.model, self.labels = model, [example.label for example in model.examples]
        number = {label: i for i, label in enumerate(model.labels)}
        self.classes = np.array([number[label] for label in self.labels])
        every = np.arange(len(self.labels))
        self._matcher = matcher_of(
            model.examples, model.settings.rotate, model.settings.mirror
        ).elastic
        self.own, self.rival = (Nearest(every.copy(), np.full(len(every), np.inf)) for _ in "or")
        map_threads(self._find_own, range(len(number)), n_jobs)
        if len(number) > 1:
            map_threads(self._find_rivals, np.split(every, every[CHUNK::CHUNK]), n_jobs)
        self.testable = np.isfinite(self.own.costs)
        self.misread = self.testable & (self.rival.costs < self.own.costs)
        self.typical = float(np.median([USUAL_COST, *self.own.costs[self.testable]]))
        self.typical = max(self.typical, USUAL_COST / 3)

    def costs_of(self, example: int) -> tuple[float, float]:
        """What it costs as its rival's class, and as its own."""
        return float(self.rival.costs[example]), float(self.own.costs[example])

    def differences(self, example: int) -> list[str]:
        """The costliest edits that turn its rival into it."""
        rival = self.classes[self.rival.examples[example]]
        path = self._matcher.edit_path(self.model.examples[example].graph, int(rival))
        costs: Counter[str] = Counter()
        for edit in path.edits:
            costs[edit.note] += edit.cost * (edit.kind != "match")  # type: ignore[assignment]
        return [note for note, cost in costs.most_common(3) if cost > 0.05 * path.cost + 1e-4]

    def _find_own(self, class_: int) -> None:
        members = np.flatnonzero(self.classes == class_)
        if len(members) > 1:
            examples = [self.model.examples[i] for i in members]
            matcher = matcher_of(examples, self._matcher.rotate, self._matcher.mirror).elastic
            found = matcher.finalists(matcher.templates.examples, np.arange(len(members)))
            self.own.examples[members[found.queries]] = members[found.examples]
            self.own.costs[members[found.queries]] = found.costs

    def _find_rivals(self, rows: np.ndarray) -> None:
        graphs = Graphs.join([self.model.examples[i].graph for i in rows])
        found = self._matcher.finalists(graphs, rows)
        rivals = np.flatnonzero(found.classes != self.classes[rows[found.queries]])
        rivals = rivals[np.argsort(found.costs[rivals])]
        rivals = rivals[np.unique(found.queries[rivals], return_index=True)[1]]
        self.rival.examples[rows[found.queries[rivals]]] = found.examples[rivals]
        self.rival.costs[rows[found.queries[rivals]]] = found.costs[rivals]
