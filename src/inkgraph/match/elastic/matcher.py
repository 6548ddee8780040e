"""Ranking classes by elastic matching, with the effort spent on close calls."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from inkgraph.graph.geometry import complexity_of
from inkgraph.graph.graph import Graph, Graphs
from inkgraph.match.elastic import edits, traits
from inkgraph.match.elastic.align import Warp, two_way_costs, warp_costs
from inkgraph.match.elastic.cheapest import best_two, cheapest_beside
from inkgraph.match.elastic.emphasis import emphasis
from inkgraph.match.elastic.poses import AT_A_GLANCE, TILT, poses_for
from inkgraph.match.elastic.shapes import Looks, Shapes, glances, to_shapes
from inkgraph.match.elastic.shortlist import Shortlist, shortlist
from inkgraph.match.elastic.weights import example_weights
from inkgraph.match.matcher import Edit, EditPath, Ranking, Templates

CONCEPT_SHARE = 0.35  # of a class's cost; the rest is its nearest example's
PLACES, PLACES_A_CLASS = 24, 4  # on the shortlist; twice as many when a symbol may turn
MANY_CLASSES = 500  # and twice as many again for a larger alphabet
GLANCE_MARGIN = 1.33  # examples up to this many times as far as the nearest are aligned one way
GLANCE_SLACK = 0.15  # added to each distance first, since a glance misses small parts
CLASS_MARGIN, EXAMPLE_MARGIN = 1.4, 1.3  # those up to this many times as costly, the other way too
SURE_MARGIN = 2.0  # a class that is this many times as cheap as all others one way has won
DOUBT_AT_A_GLANCE = 0.15  # what a doubt adds to a glance's distance
NO_COST = 1e-3  # added to a cost while a doubt multiplies it, so that a perfect fit can be doubted

LOOKS, WARP = Looks(), Warp()


class Question(NamedTuple):
    """Queries, and the terms on which they are matched."""

    graphs: Graphs
    outlines: Graphs | None = None  # the same as silhouettes
    # From other witnesses, (queries, classes): the log of a factor for the cost of the ink.
    # Traits are spared, as those witnesses may be blind to them.
    doubts: np.ndarray | None = None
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
    factor: np.ndarray  # from the doubt about its class

    def take(self, rows: np.ndarray) -> "_Candidates":
        return _Candidates(*(column[rows] for column in self))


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
        examples = self.examples, self.glances, self.classes
        self.trait_costs.weights *= emphasis(*examples, measured, self.trait_costs, WARP)
        self.expected = traits.centres(measured, templates.concept_of)
        points, lines, _ = np.diff(templates.concepts.starts, axis=0).T
        self.complexities = complexity_of(points, lines)

    def rank(self, queries: Graphs, outlines: Graphs | None = None) -> Ranking:
        return self.ranking(self.finalists(Question(queries, outlines)))

    def ranking(self, finalists: Finalists) -> Ranking:
        costs = np.full(finalists.hints.shape, np.inf)
        complexities = np.zeros(costs.shape, np.int32)
        cells = finalists.queries, finalists.classes
        costs[cells] = finalists.costs
        complexities[cells] = self.complexities[self.templates.concept_of[finalists.examples]]
        return Ranking(costs, finalists.hints, complexities)

    def finalists(self, asked: Question) -> Finalists:
        """Glance at every example, align the likely ones one way, and finish the close calls."""
        return self._finish(*self._first_pass(asked), asked.with_concepts)

    def winners(self, asked: Question) -> np.ndarray:
        """The winners of `finalists`, without finishing the costs of those that are sure."""
        pairs, shapes, sure, hints = self._first_pass(asked)
        close = self._finish(
            pairs.take(sure[pairs.query] < 0), shapes, sure, hints, asked.with_concepts
        )
        return np.where(sure < 0, self.ranking(close).winners(), sure)

    def _first_pass(self, asked: Question) -> tuple[_Candidates, Shapes, np.ndarray, np.ndarray]:
        """The pairs that are left, their shapes, each query's sure winner or -1, and the hints."""
        count = len(asked.graphs.traits)
        doubts = np.zeros((count, len(self.poses.costs))) if asked.doubts is None else asked.doubts
        listed = self._shortlist(asked, doubts)
        pairs, shapes = self._align_one_way(asked, listed, doubts)
        costs, sure = self._costs(pairs), np.full(count, -1)
        best, second = best_two(pairs.query, pairs.class_, costs)
        clear = best[costs[second] > SURE_MARGIN * costs[best]]
        sure[pairs.query[clear]] = pairs.class_[clear]
        leading = costs[cheapest_beside(pairs.query, pairs.class_, costs)]
        close = (leading <= CLASS_MARGIN * costs[best]) | (leading == costs[second])
        return (
            pairs.take(close & (costs <= EXAMPLE_MARGIN * leading)),
            shapes,
            sure,
            listed.by_class,
        )

    def _finish(
        self,
        pairs: _Candidates,
        shapes: Shapes,
        sure: np.ndarray,
        hints: np.ndarray,
        with_concepts: bool,
    ) -> Finalists:
        backward = warp_costs(shapes, pairs.shape, self.examples, pairs.example, WARP)
        pairs = pairs._replace(ink=(pairs.ink + backward) / 2)
        pairs = pairs.take(
            np.unique(cheapest_beside(pairs.query, pairs.class_, self._costs(pairs)))
        )
        costs = self._costs(self._with_concepts(pairs, shapes) if with_concepts else pairs)
        # A sure winner stays the winner, or the answer would depend on how much was asked.
        won, bar = pairs.class_ == sure[pairs.query], np.full(len(sure), -np.inf)
        bar[pairs.query[won]] = costs[won]
        kept = won | (costs > bar[pairs.query])
        pairs = pairs.take(kept)
        return Finalists(pairs.query, pairs.class_, pairs.example, pairs.pose, costs[kept], hints)

    def edit_path(self, asked: Question, class_: int) -> EditPath:
        """For one query. The cost includes any doubt, and the edits leave that to its witness."""
        found = self.finalists(asked)
        if class_ not in found.classes:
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
        queries = Graphs.join([query])
        shape = to_shapes(queries, LOOKS, poses=self.poses.matrices[[pose]])
        share = 1.0 if self.alone[concept] else CONCEPT_SHARE
        sources = [
            ("concept", share, self.templates.concepts.graph(concept), self.concepts, concept),
            ("example", 1 - share, self.templates.examples.graph(example), self.examples, example),
        ]
        path = edits.ink_edits(query, [edits.compare(*s, shape, WARP) for s in sources if s[1]])
        measured = traits.measure(queries.traits, shape.proportions)[0]
        path += edits.trait_edits(measured, self.expected[concept], self.trait_costs)
        price = float(self.poses.costs[self.classes[example], pose])
        path += edits.pose_edits(*self.poses.undone(pose), price)
        return [replace(edit, cost=float(self.weights[example]) * edit.cost) for edit in path]

    def _shortlist(self, asked: Question, doubts: np.ndarray) -> Shortlist:
        count, poses = len(doubts), self.poses
        looked = [
            glances(asked.view(outlined), LOOKS, poses.matrices[poses.outlined == outlined])
            for outlined in np.unique(poses.outlined)
        ]
        looks = np.hstack([view.reshape(count, -1) for view in looked]) if looked[1:] else looked[0]
        penalties = DOUBT_AT_A_GLANCE * doubts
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

    def _align_one_way(
        self, asked: Question, listed: Shortlist, doubts: np.ndarray
    ) -> tuple[_Candidates, Shapes]:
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
            which += len(doubts) * self.poses.outlined[posed]
            queries = queries.then(asked.outlines)
        shapes = to_shapes(queries, LOOKS, which, self.poses.matrices[posed])
        measured = traits.measure(queries.traits[which], shapes.proportions)[shape]
        expected = self.expected[self.templates.concept_of[example]]
        overall = (
            self.trait_costs(measured, expected).sum(axis=1) + self.poses.costs[classes[near], pose]
        )
        ink = warp_costs(self.examples, example, shapes, shape, WARP)
        factor = np.exp(doubts[query, classes[near]], dtype=float)
        return _Candidates(query, classes[near], example, pose, shape, overall, ink, factor), shapes

    def _with_concepts(self, pairs: _Candidates, shapes: Shapes) -> _Candidates:
        """Blend the cost of each example's ink with its concept's."""
        concept = self.templates.concept_of[pairs.example]
        shared = ~self.alone[concept]
        costs = two_way_costs(self.concepts, concept[shared], shapes, pairs.shape[shared], WARP)
        ink = pairs.ink.copy()
        ink[shared] += CONCEPT_SHARE * (costs - ink[shared])
        return pairs._replace(ink=ink)

    def _costs(self, pairs: _Candidates) -> np.ndarray:
        doubted = pairs.ink + (pairs.ink + NO_COST) * (pairs.factor - 1)
        return self.weights[pairs.example] * (doubted + pairs.overall)
