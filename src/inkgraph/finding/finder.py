"""What is learned for finding, and the steps from a drawing's ink to the symbols in it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, compress, islice
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from inkgraph.concept.concept import Example
from inkgraph.errors import InkgraphError
from inkgraph.finding.boxes import best_apart, meetings, overlaps, shared_areas, sizes_of
from inkgraph.finding.claims import claimed, voted
from inkgraph.finding.confirm import Concept, Match
from inkgraph.finding.evidence import NESTED, SAME, WITHIN, Norms, confidence_of, terms_of, weighed
from inkgraph.finding.reduce import Reduced, length_of
from inkgraph.finding.scan import Proposals, Scanner
from inkgraph.finding.sheet import Sheet
from inkgraph.finding.slants import strips
from inkgraph.finding.staging import STAGED_SIZE, places_of, staged
from inkgraph.finding.turns import FREE
from inkgraph.finding.votes import Voter
from inkgraph.model.recogniser import Recogniser

MOST_EXAMPLES = 12  # of a class
MOST_CLASSES = 100
_TRUSTED = 0.2  # where classmates cost each other more, reduction may have taken a symbol's own ink
_SETTLED = 0.95  # a find with less confidence may be a slanting symbol, seen amiss
_SUREST = 5  # finds that show how large the symbols of a drawing are
_GRAIN = 0.07  # fine marks that cover so much of a sheet are no pen
_OTHER_PEN = 1.5  # a pen this much wider or finer than any taught may mean another resolution

_FINDERS: "WeakKeyDictionary[Recogniser, Finder]" = WeakKeyDictionary()


class Find(NamedTuple):
    class_: int
    box: np.ndarray
    confidence: float
    vote: float
    match: Match
    slant: float = 0  # degrees anticlockwise, after the match's pose


@dataclass(frozen=True, eq=False)
class Finder:
    chosen: np.ndarray  # the model's examples that were learned from
    pens: np.ndarray  # of their drawings
    scanner: Scanner
    reduced: Reduced
    voter: Voter
    norms: Norms

    @classmethod
    def of(cls, model: Recogniser) -> "Finder":
        """The model's finder, which is learned once and then saved with it."""
        if model not in _FINDERS:
            if not model.finder_arrays:
                new = cls.learned(model.examples, model.labels)
                learned = new.scanner, new.reduced, new.voter, new.norms
                model.finder_arrays[:] = new.chosen, new.pens, *chain(*learned)
            arrays = iter(model.finder_arrays)
            chosen, pens = next(arrays), next(arrays)
            parts = [
                part(*islice(arrays, len(part._fields)))
                for part in (Scanner, Reduced, Voter, Norms)
            ]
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
        scaled = np.array([bool(drawing.boxed) for drawing in drawings])
        scanner = Scanner.of(places, scaled, rng)
        reduced = Reduced.of(places, scanner.rules)
        trusted = np.array([concept.usual < _TRUSTED for concept in _concepts(scanner, reduced)])
        voter = Voter.of(
            places, reduced.bare(places, trusted), scanner.rules, scanner.explore(places), rng
        )
        lengths = np.array([length_of(reduced.concept(i)) for i in range(len(chosen))])
        norms = Norms.of(places, scaled, scanner.rules[:, 1] == FREE, lengths)
        pens = np.array([sheet.pen for sheet in places.sheets])
        return cls(chosen, pens, scanner, reduced, voter, norms)

    @cached_property
    def concepts(self) -> list[Concept]:
        return _concepts(self.scanner, self.reduced)

    def find(self, sheet: Sheet, least: float = 0.5) -> list[Find]:
        """The symbols with at least this confidence, the surest first."""
        finds = self._level(sheet, least)
        if finds and self.norms.turning.all():
            finds = sorted(
                [*finds, *self._slanting(sheet, finds, least)], key=lambda f: -f.confidence
            )
        return _unrivalled(finds)

    def _level(self, sheet: Sheet, least: float) -> list[Find]:
        found, votes = voted(self.voter, sheet, self._propose(sheet))
        claims, matches = claimed(self.voter, self.concepts, sheet, found, votes)
        evidence = weighed(terms_of(claims, self.norms))
        confidence = confidence_of(evidence)
        rows = np.flatnonzero(confidence >= least)
        rows = rows[best_apart(claims.boxes[rows], evidence[rows], SAME)].tolist()
        columns = claims.classes, claims.boxes, confidence, claims.votes, matches
        return [Find(*(column[i] for column in columns)) for i in rows]

    def _slanting(self, sheet: Sheet, level: list[Find], least: float) -> Iterator[Find]:
        """Where symbols come in any quarter turn, they follow their wires to other angles too."""
        taken = np.reshape([find.box for find in level if find.confidence > _SETTLED], (-1, 4))
        size = np.median([np.sqrt(sizes_of(find.box).prod()) for find in level[:_SUREST]])
        for strip in strips(sheet, taken, float(size)):
            for find in self._level(strip.sheet, least):
                box = strip.upright(find.box)
                if strip.holds(find.box) and overlaps(taken, box).max(initial=0) < SAME:
                    frame = np.c_[find.match.frame, [0, 0, 1]] @ strip.frame
                    match = find.match._replace(frame=frame)
                    yield find._replace(box=box, match=match, slant=strip.degrees)

    def _propose(self, sheet: Sheet) -> Proposals:
        usual = self.pens.min() / _OTHER_PEN < sheet.pen < self.pens.max() * _OTHER_PEN
        grain = sheet.pen < self.pens.min() and sheet.ink.mean() > 255 * _GRAIN
        zooms = [0.0] if usual or grain else [0.0, np.log2(sheet.pen / np.median(self.pens))]
        sizes = np.log2([max(STAGED_SIZE / 1.5, 8 * sheet.pen), max(sheet.ink.shape)])
        any_size = np.arange(sizes[0], max(sizes[1], sizes[0] + 1)) - np.log2(STAGED_SIZE)
        return self.scanner.propose(sheet, self.scanner.sought(zooms, any_size.tolist()))


def _evenly(examples: np.ndarray) -> np.ndarray:
    """No more than are used, from the first to the newest."""
    return examples[np.unique(np.linspace(0, len(examples) - 1, MOST_EXAMPLES).round().astype(int))]


def _concepts(scanner: Scanner, reduced: Reduced) -> list[Concept]:
    classes, rules = scanner.sizes[:, 0], enumerate(scanner.rules)
    return [Concept(reduced, np.flatnonzero(classes == k), rule) for k, rule in rules]


def _unrivalled(finds: list[Find]) -> list[Find]:
    """Of finds that lie over each other the first stays, but a small one may stand in a large."""
    boxes = np.reshape([find.box for find in finds], (-1, 4))
    one, other = meetings(boxes, boxes)
    small, large = np.sort(sizes_of(boxes).prod(axis=1)[np.array([one, other])], axis=0)
    nested = shared_areas(boxes[one], boxes[other]) > WITHIN * small
    clash = (overlaps(boxes[one], boxes[other]) > SAME) | (nested & (large < NESTED * small))
    kept = np.ones(len(finds), bool)
    for first, later in sorted(np.c_[one, other][clash & (one < other)].tolist()):
        kept[later] &= not kept[first]
    return list(compress(finds, kept))
