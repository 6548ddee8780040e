"""Ranking classes by elastic matching, with the effort spent on close calls."""

from typing import NamedTuple

import numpy as np

from inkgraph.graph.geometry import complexity_of
from inkgraph.graph.graph import Graph, Graphs
from inkgraph.match.elastic import edits, traits
from inkgraph.match.elastic.align import Warp, two_way_costs, warp_costs
from inkgraph.match.elastic.cheapest import best_two, cheapest_beside
from inkgraph.match.elastic.departure import Variants, departures, stretches_of
from inkgraph.match.elastic.emphasis import emphasis
from inkgraph.match.elastic.poses import AT_A_GLANCE, TILT, poses_for
from inkgraph.match.elastic.shapes import Looks, Shapes, glances, to_shapes
from inkgraph.match.elastic.shortlist import Shortlist, shortlist
from inkgraph.match.elastic.trial import trial_pairs
from inkgraph.match.elastic.weights import example_weights
from inkgraph.match.matcher import Edit, EditPath, Ranking, Templates

CONCEPT_SHARE = 0.35  # of a class's cost; the rest is its nearest example's
PLACES, PLACES_A_CLASS = 24, 4  # on the shortlist; twice as many when a symbol may turn
MANY_CLASSES = 500  # and twice as many again for a larger alphabet
GLANCE_MARGIN = 1.33  # examples up to this many times as far as the nearest are aligned one way
GLANCE_SLACK = 0.15  # added to each distance first, since a glance misses small parts
CLASS_MARGIN, EXAMPLE_MARGIN = 1.4, 1.3  # those up to this many times as costly, the other way too
PLAIN_MARGIN = 1.7  # a class that is this many times as near as all others at a glance has won
SURE_MARGIN = 2.0  # and so has one that is this many times as cheap one way
DOUBT_AT_A_GLANCE = 0.15  # what a doubt adds to a glance's distance
NO_COST = 1e-3  # added to a cost while a doubt multiplies it, so that a perfect fit can be doubted

LOOKS, WARP = Looks(), Warp()


class Question(NamedTuple):
    """Queries, and the terms on which they are matched."""

    graphs: Graphs
    outlines: Graphs | None  # the same as silhouettes
    # From other witnesses, (queries, classes): the log of a factor for the cost of the ink.
    # Traits are spared, as those witnesses may be blind to them.
    doubts: np.ndarray
    barred: np.ndarray | None = None  # for each query, an example that it may not match, or -1
    with_concepts: bool = True
    allowed: np.ndarray | None = None  # (queries, classes): those that it may match

    def view(self, outlined: bool) -> Graphs:
        return self.outlines if outlined and self.outlines else self.graphs


class Finalists(NamedTuple):
    """Each class that was costed in full for a query, with the example and pose that it chose."""

    queries: np.ndarray
    classes: np.ndarray
    examples: np.ndarray
    poses: np.ndarray
    costs: np.ndarray
    hints: np.ndarray  # (queries, all classes)


class _Candidates(NamedTuple):
    """Pairs of a posed query and an example, sorted by query."""

    query: np.ndarray
    class_: np.ndarray
    example: np.ndarray
    pose: np.ndarray
    shape: np.ndarray  # of the query in that pose
    overall: np.ndarray  # the cost of the traits and the pose
    ink: np.ndarray  # the cost of the ink, as far as it is known

    def take(self, rows: np.ndarray) -> "_Candidates":
        return _Candidates(*(column[rows] for column in self))


class FirstPass(NamedTuple):
    """What is known once the likely examples have been aligned one way."""

    pairs: _Candidates
    shapes: Shapes
    sure: np.ndarray  # each query's winner, or -1 if it is still open
    contenders: np.ndarray  # (queries, classes): those that may yet win an open query
    hints: np.ndarray

    def still_open(self) -> "FirstPass":
        return self._replace(pairs=self.pairs.take(self.sure[self.pairs.query] < 0))


class ElasticMatcher:
    """A class costs its nearest example, that example's concept, its traits and any turn."""

    def __init__(self, templates: Templates) -> None:
        self.templates = templates
        self.classes = templates.classes
        self.poses = poses_for(templates.manners)
        self.examples = to_shapes(templates.examples, LOOKS)
        self.concepts = to_shapes(templates.concepts, LOOKS)
        self.glances = glances(templates.examples, LOOKS)
        self.weights = example_weights(self.examples, self.glances, self.classes, WARP)
        # A concept of one example is that example, so it is matched only once.
        self.alone = np.bincount(templates.concept_of) == 1
        measured = traits.measure(templates.examples.traits, self.examples.proportions)
        self.trait_costs = traits.TraitCosts(measured, templates.concept_of)
        trial = trial_pairs(self.examples, self.glances, self.classes, WARP)
        self.trait_costs.weights *= emphasis(trial, measured, self.trait_costs)
        self.usual_cost = np.median(trial.costs[0]) if len(trial.each) else np.inf  # of a classmate
        self.expected = traits.centres(measured, templates.concept_of)
        points, lines, _ = np.diff(templates.concepts.starts, axis=0).T
        self.complexities = complexity_of(points, lines)

    def question(self, queries: Graphs, outlines: Graphs | None = None) -> Question:
        """For the graphs alone, with no other witness."""
        return Question(queries, outlines, np.zeros((len(queries.traits), len(self.poses.costs))))

    def ranking(self, finalists: Finalists) -> Ranking:
        costs = np.full(finalists.hints.shape, np.inf)
        complexities = np.zeros(costs.shape, np.int32)
        cells = finalists.queries, finalists.classes
        costs[cells] = finalists.costs
        complexities[cells] = self.complexities[self.templates.concept_of[finalists.examples]]
        return Ranking(costs, finalists.hints, complexities)

    def first_pass(self, asked: Question, *, winners_only: bool = False) -> FirstPass:
        """Glance at every example, and align the likely ones one way."""
        listed = self._shortlist(asked)
        distances = listed.by_class + GLANCE_SLACK
        sure = _only(distances <= PLAIN_MARGIN * distances.min(axis=1, keepdims=True))
        if winners_only:
            listed.distances[sure >= 0] = np.inf
        pairs, shapes = self._align_one_way(asked, listed)
        costs, contenders = self._costs(pairs, asked), np.zeros(distances.shape, bool)
        close = costs <= SURE_MARGIN * costs[cheapest_beside(pairs.query, pairs.query, costs)]
        contenders[pairs.query[close], pairs.class_[close]] = True
        sure = np.where(sure < 0, _only(contenders), sure)
        contenders[sure >= 0] = False
        return FirstPass(pairs, shapes, sure, contenders, listed.by_class)

    def finalists(self, asked: Question, first: FirstPass | None = None) -> Finalists:
        """Cost the close calls in full. Since any `first` pass, the doubts may have changed."""
        pairs, shapes, sure, _, hints = first or self.first_pass(asked)
        costs = self._costs(pairs, asked)
        best, second = best_two(pairs.query, pairs.class_, costs)
        leading = costs[cheapest_beside(pairs.query, pairs.class_, costs)]
        close = (leading <= CLASS_MARGIN * costs[best]) | (leading == costs[second])
        close |= pairs.class_ == sure[pairs.query]
        pairs = pairs.take(close & (costs <= EXAMPLE_MARGIN * leading))
        backward = warp_costs(shapes, pairs.shape, self.examples, pairs.example, WARP)
        pairs = pairs._replace(ink=(pairs.ink + backward) / 2)
        cheapest = cheapest_beside(pairs.query, pairs.class_, self._costs(pairs, asked))
        pairs = pairs.take(cheapest == np.arange(len(cheapest)))
        if asked.with_concepts:
            pairs = self._with_concepts(pairs, shapes)
        costs = self._costs(pairs, asked)
        # A sure winner stays the winner, or the answer would depend on how much was asked.
        won, bar = pairs.class_ == sure[pairs.query], np.full(len(sure), -np.inf)
        bar[pairs.query[won]] = costs[won]
        kept = won | (costs > bar[pairs.query])
        pairs = pairs.take(kept)
        return Finalists(pairs.query, pairs.class_, pairs.example, pairs.pose, costs[kept], hints)

    def winners(self, asked: Question, first: FirstPass) -> np.ndarray:
        """The winners of `finalists`, without finishing the costs of those that are sure."""
        if first.sure.min() >= 0:
            return first.sure
        close = self.ranking(self.finalists(asked, first.still_open()))
        return np.where(first.sure < 0, close.winners(), first.sure)

    def edit_path(self, asked: Question, class_: int, found: Finalists | None = None) -> EditPath:
        """For one query. The cost includes any doubt, and the edits leave that to its witness.

        A class that is not among those `found` is costed by itself.
        """
        if found is None or class_ not in found.classes:
            alone = np.arange(len(self.poses.costs))[None] == class_
            found = self.finalists(asked._replace(allowed=alone))
        query = asked.view(self.templates.manners[class_].outlined).graph(0)
        row = found.classes.tolist().index(class_)
        example, pose = int(found.examples[row]), int(found.poses[row])
        concept = int(self.templates.concept_of[example])
        place = example - self.templates.concept_of.tolist().index(concept)
        return EditPath(
            float(found.costs[row]),
            self._edits(query, concept, example, pose),
            concept,
            None if self.alone[concept] else place,
            *self.poses.undone(pose),
        )

    def _edits(self, query: Graph, concept: int, example: int, pose: int) -> list[Edit]:
        weight, alone = float(self.weights[example]), self.alone[concept]
        asked = Variants.of(query, stretches_of(query), LOOKS, self.poses.matrices[[pose]])
        nearest = None if alone else self.templates.examples.graph(example)
        worst = departures(asked, self.templates.concepts.graph(concept), nearest, LOOKS, WARP)
        shares = {"concept": weight * CONCEPT_SHARE, "example": weight * (1 - CONCEPT_SHARE)}
        path = edits.ink_edits({"concept": weight} if alone else shares, asked, worst, WARP)
        pair = traits.measure(query.traits, asked.shapes.proportions[0]), self.expected[concept]
        path += edits.trait_edits(*pair, weight * self.trait_costs(*pair))
        price = weight * float(self.poses.costs[self.classes[example], pose])
        return path + edits.pose_edits(*self.poses.undone(pose), price)

    def _shortlist(self, asked: Question) -> Shortlist:
        count, poses = len(asked.doubts), self.poses
        looked = [
            glances(asked.view(outlined), LOOKS, poses.matrices[poses.outlined == outlined])
            for outlined in np.unique(poses.outlined)
        ]
        looks = np.hstack([view.reshape(count, -1) for view in looked]) if looked[1:] else looked[0]
        penalties = DOUBT_AT_A_GLANCE * asked.doubts
        if asked.allowed is not None:
            penalties = np.where(asked.allowed, penalties, np.inf)
        room = 2 if abs(poses.degrees).max() > TILT else 1
        return shortlist(
            looks.reshape(-1, self.glances.shape[1]),
            (AT_A_GLANCE * poses.costs).astype(np.float32),
            penalties.astype(np.float32),
            self.glances,
            self.classes,
            room * PLACES * (2 if len(poses.costs) > MANY_CLASSES else 1),
            room * PLACES_A_CLASS,
            np.full(count, -1) if asked.barred is None else asked.barred,
        )

    def _align_one_way(self, asked: Question, listed: Shortlist) -> tuple[_Candidates, Shapes]:
        """Warp the examples that looked nearest onto their queries."""
        cells = np.nonzero(np.isfinite(listed.distances))
        classes = self.classes[listed.examples[cells]]
        distances = listed.distances[cells] + GLANCE_SLACK
        best, second = best_two(cells[0], classes, distances)
        near = (distances <= GLANCE_MARGIN * distances[best]) | (distances == distances[second])
        query, example, pose = (
            cells[0][near],
            listed.examples[cells][near],
            listed.poses[cells][near],
        )
        posed, shape = np.unique(query * len(self.poses.degrees) + pose, return_inverse=True)
        which, posed = np.divmod(posed, len(self.poses.degrees))
        queries = asked.graphs
        if asked.outlines:
            which += len(asked.doubts) * self.poses.outlined[posed]
            queries = queries.then(asked.outlines)
        shapes = to_shapes(queries, LOOKS, which, self.poses.matrices[posed])
        measured = traits.measure(queries.traits[which], shapes.proportions)[shape]
        expected = self.expected[self.templates.concept_of[example]]
        overall = (
            self.trait_costs(measured, expected).sum(axis=1) + self.poses.costs[classes[near], pose]
        )
        ink = warp_costs(self.examples, example, shapes, shape, WARP)
        return _Candidates(query, classes[near], example, pose, shape, overall, ink), shapes

    def _with_concepts(self, pairs: _Candidates, shapes: Shapes) -> _Candidates:
        """Blend the cost of each example's ink with its concept's."""
        concept = self.templates.concept_of[pairs.example]
        shared = ~self.alone[concept]
        costs = two_way_costs(self.concepts, concept[shared], shapes, pairs.shape[shared], WARP)
        ink = pairs.ink.copy()
        ink[shared] += CONCEPT_SHARE * (costs - ink[shared])
        return pairs._replace(ink=ink)

    def _costs(self, pairs: _Candidates, asked: Question) -> np.ndarray:
        raised = np.expm1(asked.doubts[pairs.query, pairs.class_], dtype=float)
        doubted = pairs.ink + (pairs.ink + NO_COST) * raised
        return self.weights[pairs.example] * (doubted + pairs.overall)


def _only(chosen: np.ndarray) -> np.ndarray:
    """Each row's true column, or -1 if it has not just one."""
    return np.where(chosen.sum(axis=1) == 1, chosen.argmax(axis=1), -1)
