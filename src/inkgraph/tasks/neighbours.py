"""Each example's nearest other example, in its own class and outside it."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from inkgraph.concept.concept import views_of
from inkgraph.kernels import map_threads
from inkgraph.match.sample import even_sample
from inkgraph.model.familiarity import matcher_of
from inkgraph.model.recogniser import CHUNK, Recogniser

USUAL_COST = 0.035  # between two drawings of a symbol, where the examples cannot say
REFERENCES = 64  # of each class, which every example is compared with, so that time stays linear
LEAST_USUAL = USUAL_COST / 3  # so that copies of one drawing do not make every other look odd
DIFFERENCES, WORTH_TELLING = 3, 0.05  # the most edits to name, and their least share of the cost


class Nearest(NamedTuple):
    """For each example, another one and the cost of matching it: inf if there is none."""

    examples: np.ndarray
    costs: np.ndarray


class Neighbours:
    """Examples are matched by both witnesses and alone, since a concept holds the one left out."""

    def __init__(self, model: Recogniser, n_jobs: int | None = None) -> None:
        self.model, self.labels = model, [example.label for example in model.examples]
        number = {label: i for i, label in enumerate(model.labels)}
        self.classes = np.array([number[label] for label in self.labels])
        every = np.arange(len(self.labels))
        self._references = even_sample(self.classes, REFERENCES)
        self._barred = np.full(len(every), -1)
        self._barred[self._references] = np.arange(len(self._references))
        self._matcher = matcher_of([model.examples[i] for i in self._references], model.concepts)
        self.own, self.rival = (
            Nearest(every.copy(), np.full(len(every), np.inf)) for _ in range(2)
        )
        if len(every) > 1:
            map_threads(self._find, np.split(every, every[CHUNK::CHUNK]), n_jobs)
        self.testable = np.isfinite(self.own.costs)
        self.misread = self.testable & (self.rival.costs < self.own.costs)
        self.typical = max(
            float(np.median([USUAL_COST, *self.own.costs[self.testable]])), LEAST_USUAL
        )

    def costs_of(self, example: int) -> tuple[float, float]:
        """What it costs as its rival's class, and as its own."""
        return float(self.rival.costs[example]), float(self.own.costs[example])

    def differences(self, example: int) -> list[str]:
        """The costliest edits that turn its rival into it."""
        rival = int(self.classes[self.rival.examples[example]])
        views = views_of([self.model.examples[example]], self.model.has_silhouettes)
        path = self._matcher.elastic.edit_path(self._matcher.elastic.question(*views), rival)
        costs: Counter[str] = Counter()
        for edit in path.edits:
            costs[edit.note] += edit.cost * (edit.kind != "match")  # type: ignore[assignment]
        least = WORTH_TELLING * path.cost + 1e-4
        return [note for note, cost in costs.most_common(DIFFERENCES) if cost > least]

    def _find(self, rows: np.ndarray) -> None:
        views = views_of([self.model.examples[i] for i in rows], self.model.has_silhouettes)
        asked, _ = self._matcher.question(*views, barred=self._barred[rows])
        own = self.classes[rows, None] == np.arange(len(self.model.labels))
        for nearest, allowed in ((self.own, own), (self.rival, ~own)):
            found = self._matcher.elastic.finalists(asked._replace(allowed=allowed))
            order = np.argsort(found.costs, kind="stable")
            best = order[np.unique(found.queries[order], return_index=True)[1]]
            nearest.examples[rows[found.queries[best]]] = self._references[found.examples[best]]
            nearest.costs[rows[found.queries[best]]] = found.costs[best]
