"""What is learned for finding, and the steps from a drawing's ink to the symbols in it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from inkgraph.concept.concept import Example
from inkgraph.errors import InkgraphError
from inkgraph.finding.boxes import best_apart, shared_areas, sizes_of
from inkgraph.finding.confirm import Concept, Match
from inkgraph.finding.evidence import SAME, TURN, WITHIN, confidence_of, weighed
from inkgraph.finding.reduce import Reduced
from inkgraph.finding.scan import Proposals, Scanner
from inkgraph.finding.sheet import Sheet
from inkgraph.finding.staging import STAGED_SIZE, places_of, staged
from inkgraph.finding.strokes import pieces_in
from inkgraph.finding.votes import Voter
from inkgraph.model.recogniser import Recogniser

MOST_EXAMPLES = 12  # of a class
MOST_CLASSES = 100
_CHUNK = 1024  # proposals
_WORTH_A_GRAPH, _RIVALS = 0.19, 3  # a vote; and how many classes are then fitted
_ALIKE = 0.7  # proposals that overlap so much get one graph
_TRUSTED = 0.2  # where classmates cost each other more, reduction may have taken a symbol's own ink
_NESTED = 6  # a symbol may stand in one that has this many times its area
_OTHER_PEN = 1.5  # a pen this much wider or finer than any taught may mean another resolution

_FINDERS: "WeakKeyDictionary[Recogniser, Finder]" = WeakKeyDictionary()


class Find(NamedTuple):
    class_: int
    box: np.ndarray
    confidence: float
    vote: float
    match: Match


@dataclass(frozen=True, eq=False)
class Finder:
    chosen: np.ndarray  # the model's examples that were learned from
    pens: np.ndarray  # of their drawings
    scanner: Scanner
    reduced: Reduced
    voter: Voter

    @classmethod
    def of(cls, model: Recogniser) -> "Finder":
        """The model's finder, which is learned once and then saved with it."""
        if model not in _FINDERS:
            if not model.finder_arrays:
                new = cls.learned(model.examples, model.labels)
                model.finder_arrays[:] = (
                    new.chosen,
                    new.pens,
                    *new.scanner,
                    *new.reduced,
                    *new.voter,
                )
            arrays = iter(model.finder_arrays)
            chosen, pens = next(arrays), next(arrays)
            parts = [part(*islice(arrays, len(part._fields))) for part in (Scanner, Reduced, Voter)]
            _FINDERS[model] = cls(chosen, pens, *parts).heeding(model)  # type: ignore[arg-type]
        return _FINDERS[model]

    def heeding(self, model: Recogniser) -> "Finder":
        """The finder that does not give what was rejected, nor its likes."""
        if not (heeded := [each for each in model.rejections if each.label in model.labels]):
            return self
        classes = np.array([model.labels.index(each.label) for each in heeded])
        rejected = places_of([each.boxed for each in heeded], classes)
        return replace(self, voter=self.voter.against(rejected, self.scanner.rules))

    @classmethod
    def learned(cls, examples: Sequence[Example], labels: list[object]) -> "Finder":
        if not 0 < len(labels) <= MOST_CLASSES:
            raise InkgraphError(
                f"finding takes 1 to {MOST_CLASSES} labels, and the model has {len(labels)}"
            )
        rng, classes = np.random.default_rng(0), np.array([labels.index(e.label) for e in examples])
        members = (np.flatnonzero(classes == k) for k in range(len(labels)))
        chosen = np.concatenate(list(map(_evenly, members)))
        drawings = [examples[i].drawing for i in chosen]
        places = staged(drawings, classes[chosen], rng)
        scanner = Scanner.of(places, np.array([bool(d.boxed) for d in drawings]), rng)
        reduced = Reduced.of(places, scanner.rules)
        trusted = np.array([concept.usual < _TRUSTED for concept in _concepts(scanner, reduced)])
        voter = Voter.of(
            places, reduced.bare(places, trusted), scanner.rules, scanner.explore(places), rng
        )
        return cls(
            chosen, np.array([sheet.pen for sheet in places.sheets]), scanner, reduced, voter
        )

    @cached_property
    def concepts(self) -> list[Concept]:
        return _concepts(self.scanner, self.reduced)

    def find(self, sheet: Sheet, least: float = 0.5) -> list[Find]:
        """The symbols with at least this confidence, the surest first."""
        return self.decide(sheet, *self.vote(sheet, self.propose(sheet)), least)

    def propose(self, sheet: Sheet) -> Proposals:
        usual = self.pens.min() / _OTHER_PEN < sheet.pen < self.pens.max() * _OTHER_PEN
        zooms = [0.0] if usual else [0.0, np.log2(sheet.pen / np.median(self.pens))]
        sizes = np.log2([max(STAGED_SIZE / 1.5, 8 * sheet.pen), max(sheet.ink.shape)])
        any_size = np.arange(sizes[0], max(sizes[1], sizes[0] + 1)) - np.log2(STAGED_SIZE)
        return self.scanner.propose(sheet, self.scanner.sought(zooms, any_size.tolist()))

    def vote(self, sheet: Sheet, found: Proposals) -> tuple[Proposals, np.ndarray]:
        """The proposals that are worth a graph, with their boxes mended, and their votes."""
        boxes, each = [], []
        for first in range(0, len(found.boxes) + 1, _CHUNK):
            settled, points = self.voter.settle(sheet, found.take(slice(first, first + _CHUNK)))
            boxes.append(settled.boxes)
            each.append(self.voter.votes(points))
        found, votes = found._replace(boxes=np.concatenate(boxes)), np.concatenate(each)
        votes[
            (found.turns > 0)[:, None] & (found.classes[:, None] != np.arange(votes.shape[1]))
        ] = 0
        best = votes.max(axis=1) - TURN * (found.turns > 0)
        rows = np.flatnonzero(best > _WORTH_A_GRAPH)
        rows = rows[best_apart(found.boxes[rows], best[rows], _ALIKE)]
        return found.take(rows), votes[rows]

    def decide(self, sheet: Sheet, found: Proposals, votes: np.ndarray, least: float) -> list[Find]:
        matches, costs = {}, np.full(votes.shape, np.inf)
        for i, ink in enumerate(pieces_in(sheet, found.boxes)):
            for k in np.argsort(-votes[i])[:_RIVALS].tolist():
                if votes[i, k] > _WORTH_A_GRAPH / _RIVALS**2:
                    matches[i, k] = self.concepts[k].match(ink, found.turns[i])
                    costs[i, k] = matches[i, k].cost
        usual = np.array([concept.usual for concept in self.concepts])
        classes, evidence = weighed(found, votes, costs, usual, self.scanner)
        confidence = confidence_of(evidence)
        rows = np.flatnonzero(confidence >= least)
        rows = rows[best_apart(found.boxes[rows], evidence[rows], SAME)]
        pairs = zip(rows.tolist(), classes[rows].tolist(), strict=True)
        return _unrivalled(
            [Find(k, found.boxes[i], confidence[i], votes[i, k], matches[i, k]) for i, k in pairs]
        )


def _evenly(examples: np.ndarray) -> np.ndarray:
    """No more than are used, from the first to the newest."""
    return examples[np.unique(np.linspace(0, len(examples) - 1, MOST_EXAMPLES).round().astype(int))]


def _concepts(scanner: Scanner, reduced: Reduced) -> list[Concept]:
    classes, rules = scanner.sizes[:, 0], enumerate(scanner.rules)
    return [Concept(reduced, np.flatnonzero(classes == k), rule) for k, rule in rules]


def _unrivalled(finds: list[Find]) -> list[Find]:
    """Of two finds of which one lies in the other, both stay only if each has ink of its own."""
    boxes = np.reshape([find.box for find in finds], (-1, 4))
    areas, kept = sizes_of(boxes).prod(axis=1), np.zeros(len(finds), bool)
    for i, box in enumerate(boxes):
        nested = kept & (shared_areas(boxes, box) > WITHIN * np.minimum(areas, areas[i]))
        pairs = (sorted((i, j), key=areas.__getitem__) for j in np.flatnonzero(nested))
        kept[i] = all(
            areas[outer] > _NESTED * areas[inner] and _stands_clear(boxes[inner], finds[outer])
            for inner, outer in pairs
        )
    return [find for find, stays in zip(finds, kept, strict=True) if stays]


def _stands_clear(box: np.ndarray, outer: Find) -> bool:
    own = (outer.match.shape[:, :2] + 0.5) * sizes_of(outer.box) + outer.box[:2]
    return not ((own > box[:2]) & (own < box[2:])).all(axis=1).any()
