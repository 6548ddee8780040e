"""Everything that has been taught, and the answers that follow from it."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np

from inkgraph.concept.concept import INFERRED, Concept, Example
from inkgraph.concept.manner import shared
from inkgraph.errors import ImageError, InkgraphError
from inkgraph.explain.case import Case
from inkgraph.explain.decision import Alternative, Decision
from inkgraph.explain.explanation import Explanation
from inkgraph.formats.images import naming
from inkgraph.graph import geometry as g
from inkgraph.graph.extract import graphs_of_inks, to_graphs
from inkgraph.graph.graph import Graphs
from inkgraph.graph.mend import mended
from inkgraph.graph.patches import to_patches
from inkgraph.ink.clean import Inks, to_inks
from inkgraph.ink.drawing import Source, as_drawing, name_of
from inkgraph.ink.scene import Rejection
from inkgraph.kernels import map_threads, thread_count
from inkgraph.match.edges.witness import Testimony
from inkgraph.match.matcher import Hearing, Matcher, Ranking, in_graph
from inkgraph.model import confidence
from inkgraph.model.familiarity import Familiarity
from inkgraph.model.infer import infer
from inkgraph.model.method import METHODS, Settings
from inkgraph.model.views import silhouettes

if TYPE_CHECKING:
    from inkgraph.match.scan.hand import Hand

Answer = TypeVar("Answer")

CHUNK = 256  # images that go through the pipeline together: few enough to stay in the cache
MOST_UNLABELLED = 5000  # more would slow every answer, and add little
NEGATIVE = 0.7  # the other polarity is taken if it leaves this share of the strangeness
MENDABLE = 3.0  # no gap accounts for more strangeness than this


class Judgement(NamedTuple):
    """The numbers behind many decisions. The first two are (queries, classes)."""

    costs: np.ndarray  # estimated, for a class that missed the shortlist
    chances: np.ndarray
    strangeness: np.ndarray  # below 1 for a known symbol


class _Seen(NamedTuple):
    inks: Inks
    views: list[Graphs]  # of the strokes and then, if some class needs them, of the silhouettes


@dataclass(frozen=True, eq=False)
class Recogniser:
    """An immutable model, safe to share between threads. Teaching makes a new one.

    It is `ConceptClassifier` without scikit-learn, which takes longer to import than all the rest.
    """

    settings: Settings = field(default_factory=Settings)
    examples: tuple[Example, ...] = field(default=(), repr=False)
    concepts: tuple[Concept, ...] = field(default=(), repr=False)  # class by class
    label_type: str | None = None  # the NumPy type that numeric labels came in
    rejections: tuple[Rejection, ...] = field(default=(), repr=False)  # only `find` heeds them

    @cached_property
    def labels(self) -> list[Any]:
        return list(dict.fromkeys(concept.label for concept in self.concepts))

    @cached_property
    def matcher(self) -> Matcher:
        if not self.concepts:
            raise InkgraphError("the model is empty: teach it an example first")
        number = {label: i for i, label in enumerate(self.labels)}
        class_of = [number[concept.label] for concept in self.concepts]
        return METHODS[self.settings.method].matcher(self.concepts, class_of)

    @cached_property
    def familiarity(self) -> Familiarity:
        """By the taught examples alone, or a kind that nobody taught would vouch for itself."""
        if self.taught is not self:
            return self.taught.familiarity
        return Familiarity(self.concepts, self.matcher)

    @cached_property
    def hand(self) -> "Hand | None":
        """How the writing runs on, if most of the examples follow another on a transcribed line."""
        if self.taught is not self:
            return self.taught.hand
        examples = self.taught.examples
        drawings = [example.drawing for example in examples]
        lines = [drawing.place.line for drawing in drawings if drawing.place]
        if 2 * (len(lines) - len(set(lines))) <= len(drawings):
            return None
        from inkgraph.match.scan.hand import Hand  # imports OpenCV

        return Hand(drawings, [example.label for example in examples])

    @cached_property
    def finder_arrays(self) -> list[np.ndarray]:
        """What finding has learned from the examples. It is empty until that is first needed."""
        return []

    def with_rejections(self, rejections: Iterable[Rejection]) -> "Recogniser":
        """The model with these rejections in place of its own. Nothing is learned again."""
        model = replace(self, rejections=tuple({each.id: each for each in rejections}.values()))
        vars(model).update(finder_arrays=self.finder_arrays, hand=self.hand)
        return model

    @property
    def taught(self) -> "Recogniser":
        """The model without what it inferred."""
        return self._without_inferred if self.examples and self.examples[-1].inferred else self

    @cached_property
    def _without_inferred(self) -> "Recogniser":
        examples = tuple(example for example in self.examples if not example.inferred)
        concepts = tuple(concept for concept in self.concepts if not concept.inferred)
        return replace(self, examples=examples, concepts=concepts)

    def with_examples(self, examples: Iterable[Example]) -> "Recogniser":
        """The model of these examples. Only the classes whose examples differ are rebuilt.

        Those that are `inferred` go last, and are labelled afresh from the others.
        """
        examples = tuple(examples)
        model = self.taught._with_taught(tuple(e for e in examples if not e.inferred))
        unlabelled = [example for example in examples if example.inferred]
        if not (unlabelled and model.examples):
            return model
        guesses, concepts = infer(
            model.concepts, model.matcher, METHODS[self.settings.method], unlabelled
        )
        return replace(model, examples=model.examples + guesses, concepts=concepts)

    def _with_taught(self, examples: tuple[Example, ...]) -> "Recogniser":
        method = METHODS[self.settings.method]
        given = _by_label(examples)
        check_labels(given)
        outlined = silhouettes(dict(sorted(given.items()))) if method.match.turns else set()
        examples = tuple(example.viewed(example.label in outlined) for example in examples)
        before, after, kept = map(_by_label, (self.examples, examples, self.concepts))
        freedom = self.settings.rotate, self.settings.mirror
        classes = (
            kept[label]
            if before.get(label) == after[label]
            else method.concepts(after[label], *freedom)
            for label in sorted(after)
        )
        concepts = shared(list(chain.from_iterable(classes)), *freedom)
        return replace(self, examples=examples, concepts=tuple(concepts))

    def with_settings(self, settings: Settings) -> "Recogniser":
        if settings.checked() == self.settings:
            return self
        return replace(self, settings=settings, examples=(), concepts=()).with_examples(
            self.examples
        )

    def graphs(self, sources: Sequence[Source], first: int = 0) -> Graphs:
        """The graphs of some images, in the view that most examples are seen in."""
        outlined = sum(example.graph.outlined for example in self.examples)
        return to_graphs(sources, first, 2 * outlined > len(self.examples))

    def edge_scores(self, inks: Inks) -> Testimony:
        """What the edges alone say of clean inks, at a small share of the cost of `judge_inks`."""
        return self.familiarity.matcher.testify(to_patches(inks))

    def judge_inks(
        self, inks: Inks, sizes: np.ndarray | None = None, n_jobs: int | None = None
    ) -> Judgement:
        """Both witnesses on clean inks, none of them blank. `sizes` are as `Drawing.size`."""

        def judge(rows: Any, first: int) -> Judgement:
            chunk = inks.take(rows)
            seen = self._see(chunk, (), first)
            for graphs in seen.views:
                graphs.traits[:, g.SIZE] = np.nan if sizes is None else sizes[rows]
            return self._judge(seen)[1]

        self._prepare()
        none = np.empty((0, len(self.labels))), np.empty((0, len(self.labels))), np.empty(0)
        parts = _map_chunks(judge, range(len(inks.starts)), n_jobs)
        return Judgement(*map(np.concatenate, zip(none, *parts, strict=True)))

    def winners(self, sources: Sequence[Source], n_jobs: int | None = None) -> np.ndarray:
        """Each image's index into `labels`."""
        found = self._map(lambda seen: self.matcher.winners(*seen.views), sources, n_jobs)
        return np.concatenate([np.empty(0, int), *found])

    def probabilities(self, sources: Sequence[Source], n_jobs: int | None = None) -> np.ndarray:
        found = self._map(lambda seen: self._judge(seen)[1].chances, sources, n_jobs)
        return np.concatenate([np.empty((0, len(self.labels))), *found])

    def classify(self, sources: Sequence[Source], n_jobs: int | None = None) -> list[Decision]:
        return list(chain.from_iterable(self._map(self._decide, sources, n_jobs)))

    def explain(self, source: Source, against: Hashable = None) -> Explanation:
        """The decision for one image, with the edits of the winner and of one rival."""
        if against is not None and against not in self.labels:
            raise InkgraphError(f"the model has no label {against!r}")
        drawing = as_drawing(source)
        looked = self._look([drawing])
        hearing = self.matcher.hear(*looked.views)
        (decision,) = self._decide(looked, hearing.ranking)
        seen = [graphs.graph(0) for graphs in looked.views]
        rivals = (against, *(alternative.label for alternative in decision.alternatives))
        rival = next((label for label in rivals if label not in (None, decision.label)), None)
        winner = self._case(hearing, decision.label)
        graph = seen[winner.concept.manner.outlined]
        other = None if rival is None else self._case(hearing, rival)
        if other and (its_graph := seen[other.concept.manner.outlined]) is not graph:
            other = replace(other, edits=[edit.reframed(its_graph, graph) for edit in other.edits])
        spots = np.empty((0, 3))
        if other:
            spots = in_graph(
                hearing.evidence(*map(self.labels.index, (winner.label, rival))), graph
            )
        return Explanation(
            **vars(decision),
            winner=winner,
            runner_up=other,
            drawing=drawing,
            ink=looked.inks.image(0),
            graph=graph,
            edges=spots,
        )

    @cached_property
    def has_silhouettes(self) -> bool:
        return any(concept.manner.outlined for concept in self.concepts)

    def _prepare(self) -> Matcher:
        """Build the matcher once, before any threads race to."""
        return self.matcher

    def _look(self, sources: Sequence[Source], first: int = 0) -> _Seen:
        """Where ink and paper are hard to tell apart, the match decides which is which."""
        negatives: dict[int, np.ndarray] = {}
        inks = to_inks(sources, first, negatives)
        for i, negative in negatives.items():
            with suppress(ImageError):  # one of the two may be too intricate
                _, judged = self._judge(self._see(Inks.of([inks.image(i), negative])))
                voted, other = judged.strangeness
                if other < min(1, NEGATIVE * voted):
                    inks.image(i)[:] = negative
        return self._see(inks, sources, first)

    def _see(self, inks: Inks, sources: Sequence[Source] = (), first: int = 0) -> _Seen:
        views = (False, True) if self.has_silhouettes else (False,)
        return _Seen(inks, [graphs_of_inks(inks, sources, first, outlined) for outlined in views])

    def _map(
        self,
        answer: Callable[[_Seen], Answer],
        sources: Sequence[Source],
        n_jobs: int | None,
    ) -> list[Answer]:
        self._prepare()

        def answer_chunk(chunk: Sequence[Source], first: int) -> Answer:
            return answer(self._look(chunk, first))

        return _map_chunks(answer_chunk, sources, n_jobs)

    def _judge(self, seen: _Seen, ranking: Ranking | None = None) -> tuple[Ranking, Judgement]:
        ranking = ranking or self.matcher.rank(*seen.views)
        by_taught = ranking if self.taught is self else self.taught.matcher.rank(*seen.views)
        strangeness = self.familiarity.strangeness(by_taught, seen.views)
        chances = confidence.probabilities(ranking, strangeness)
        if by_taught is not ranking:
            chances = confidence.tempered(chances, confidence.probabilities(by_taught, strangeness))
        return ranking, Judgement(confidence.every_cost(ranking), chances, strangeness)

    def _known(self, seen: _Seen, ranking: Ranking, strangeness: np.ndarray) -> np.ndarray:
        """A strange symbol gets a second look with its small gaps closed, as the same class."""
        known, winners = strangeness < 1, ranking.winners()
        broken = seen.views[0].traits[:, g.ENDS] >= 2
        if len(rows := np.flatnonzero(~known & broken & (strangeness < MENDABLE))):
            inks = [mended(seen.inks.image(i), seen.views[0].graph(i)) for i in rows.tolist()]
            again, judged = self._judge(self._see(Inks.of(inks)))
            known[rows] = (judged.strangeness < 1) & (again.winners() == winners[rows])
        return known

    def _decide(self, seen: _Seen, ranking: Ranking | None = None) -> list[Decision]:
        ranking, (_, chances, strangeness) = self._judge(seen, ranking)
        known = self._known(seen, ranking, strangeness)
        cells = ranking.costed()
        ranked: list[list[Alternative]] = [[] for _ in known]
        columns = (*cells, ranking.costs[cells], chances[cells])
        for query, class_, cost, chance in zip(*(c.tolist() for c in columns), strict=True):
            ranked[query].append(Alternative(self.labels[class_], cost, chance))
        pairs = zip(ranked, known.tolist(), strict=True)
        return [Decision(*best, is_known, tuple(others)) for (best, *others), is_known in pairs]

    def _case(self, hearing: Hearing, label: Hashable) -> Case:
        class_ = self.labels.index(label)
        path = hearing.edit_path(class_)
        concept = self.concepts[path.concept]
        example = None if path.example is None else concept.examples[path.example]
        edits = sorted(path.edits, key=lambda edit: -edit.cost)
        return Case(
            self.labels[class_], path.cost, edits, concept, example, path.degrees, path.mirrored
        )


def to_unlabelled(sources: Sequence[Source], n_jobs: int | None = None) -> list[Example]:
    """Read images for `with_examples` to label: all of them, or an even sample of very many."""
    count = min(len(sources), MOST_UNLABELLED)
    sample = [sources[i * len(sources) // count] for i in range(count)]
    with naming("among the unlabelled"):
        return to_examples(sample, [None] * count, [INFERRED] * count, n_jobs)


def check_labels(labels: Iterable[Hashable]) -> None:
    if len({isinstance(label, str) for label in labels}) > 1:
        raise InkgraphError("labels must be all text or all numbers, not a mix")


def to_examples(
    sources: Sequence[Source],
    labels: Sequence[Hashable],
    styles: Sequence[str | None] | None = None,
    n_jobs: int | None = None,
) -> list[Example]:
    """Read labelled images. Raises ImageError, naming the first that is unreadable or blank."""
    styles = [None] * len(sources) if styles is None else styles
    for name, values in (("labels", labels), ("styles", styles)):
        if len(values) != len(sources):
            raise InkgraphError(f"there are {len(sources)} images but {len(values)} {name}")

    def read(i: int) -> Any:
        try:
            return as_drawing(sources[i])
        except ImageError as error:
            raise error if name_of(sources[i]) else ImageError(f"image {i}: {error}") from None

    drawings = map_threads(read, range(len(sources)), n_jobs)
    graphs = chain.from_iterable(map(Graphs.each, _map_chunks(to_graphs, drawings, n_jobs)))
    return list(map(Example, drawings, labels, styles, graphs))


def _map_chunks(
    function: Callable[[Sequence[Any], int], Answer],
    sources: Sequence[Any],
    n_jobs: int | None,
) -> list[Answer]:
    """`function` of each chunk of the sources, and of the index at which it starts."""
    size = max(1, min(CHUNK, -(-len(sources) // thread_count(n_jobs))))
    firsts = range(0, len(sources), size)
    return map_threads(lambda i: function(sources[i : i + size], i), firsts, n_jobs)


def _by_label(items: Iterable[Any]) -> dict[Any, list[Any]]:
    groups: dict[Any, list[Any]] = {}
    for item in items:
        groups.setdefault(item.label, []).append(item)
    return groups
