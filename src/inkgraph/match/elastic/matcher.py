"""Ranking classes by elastic matching, with the effort spent on close calls."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from inkgraph.graph.geometry import complexity_of
from inkgraph.graph.graph import Graph, Graphs
from inkgraph.match.elastic import edits, traits
from inkgraph.match.elastic.align import Warp, two_way_costs, warp_costs
from inkgraph.match.elastic.emphasis import emphasis
from inkgraph.match.elastic.poses import choose_freedom, poses_for
from inkgraph.match.elastic.shapes import Looks, Shapes, glances, to_shapes
from inkgraph.match.elastic.shortlist import Shortlist, shortlist
from inkgraph.match.elastic.weights import example_weights
from inkgraph.match.matcher import Choice, Edit, EditPath, Ranking, Templates

CONCEPT_SHARE = 0.35  # of a class's cost; the rest is its nearest example's
PLACES, PLACES_A_CLASS = 24, 4  # on the shortlist; twice as many when a symbol may turn
MANY_CLASSES = 500  # and twice as many again for a larger alphabet
GLANCE_MARGIN = 1.33  # examples up to this many times as far as the nearest are aligned one way
GLANCE_SLACK = 0.15  # added to each distance first, since a glance misses small parts
CLASS_MARGIN, EXAMPLE_MARGIN = 1.4, 1.3  # those up to this many times as costly, the other way too
DOUBT_AT_A_GLANCE = 0.15  # what a doubt adds to a glance's distance
NO_COST = 1e-3  # added to a cost while a doubt multiplies it, so that a perfect fit can be doubted

LOOKS, WARP = Looks(), Warp()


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
    """A class costs its nearest example, that example's concept, its traits and any turn.

    Another witness may give `doubts`, (queries, classes): the log of a factor for the cost of
    the ink. Traits are spared, as that witness may be blind to them.
    """

    def __init__(self, templates: Templates, rotate: Choice, mirror: Choice) -> None:
        self.templates = templates
        self.classes = templates.class_of[templates.concept_of]
        self.rotate, self.mirror = choose_freedom(templates.examples, self.classes, rotate, mirror)
        self.poses = poses_for(self.rotate, self.mirror)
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

    def rank(
        self, queries: Graphs, barred: np.ndarray | None = None, doubts: np.ndarray | None = None
    ) -> Ranking:
        """Cost the likely classes. Query i may not be matched with the example `barred[i]`."""
        finalists = self.finalists(queries, barred, doubts)
        costs = np.full(finalists.hints.shape, np.inf)
        complexities = np.zeros(costs.shape, np.int32)
        cells = finalists.queries, finalists.classes
        costs[cells] = finalists.costs
        complexities[cells] = self.complexities[self.templates.concept_of[finalists.examples]]
        return Ranking(costs, finalists.hints, complexities)

    def finalists(
        self,
        queries: Graphs,
        barred: np.ndarray | None = None,
        doubts: np.ndarray | None = None,
        only: int | None = None,
    ) -> Finalists:
        """Glance at every example, align the likely ones one way, and finish the close calls."""
        if doubts is None:
            doubts = np.zeros((len(queries.traits), self.classes.max() + 1), np.float32)
        listed = self._shortlist(queries, barred, doubts, only)
        pairs, shapes = self._align_one_way(queries, listed, doubts)

        costs = self._costs(pairs)
        leading = costs[_leaders(pairs, costs)]
        close = _near_the_best(pairs.query, pairs.class_, leading, CLASS_MARGIN)
        pairs = pairs.take(close & (costs <= EXAMPLE_MARGIN * leading))
        backward = warp_costs(shapes, pairs.shape, self.examples, pairs.example, WARP)
        pairs = pairs._replace(ink=(pairs.ink + backward) / 2)

        pairs = pairs.take(np.unique(_leaders(pairs, self._costs(pairs))))
        costs = self._costs(self._with_concepts(pairs, shapes))
        return Finalists(
            pairs.query, pairs.class_, pairs.example, pairs.pose, costs, listed.by_class
        )

    def edit_path(self, query: Graph, class_: int, doubts: np.ndarray | None = None) -> EditPath:
        """The cost includes any doubt, and the edits leave that part to its witness."""
        queries = Graphs.join([query])
        found = self.finalists(queries, None, doubts)
        if class_ not in found.classes:
            found = self.finalists(queries, None, doubts, class_)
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
        path += edits.pose_edits(*self.poses.undone(pose), float(self.poses.costs[pose]))
        return [replace(edit, cost=float(self.weights[example]) * edit.cost) for edit in path]

    def _shortlist(
        self, queries: Graphs, barred: np.ndarray | None, doubts: np.ndarray, only: int | None
    ) -> Shortlist:
        barred = np.full(len(queries.traits), -1) if barred is None else barred
        room = 2 if self.rotate else 1
        looked = (
            glances(queries, LOOKS, self.poses.matrices),
            self.poses.penalties,
            DOUBT_AT_A_GLANCE * doubts,
        )
        large = self.templates.class_of.max() >= MANY_CLASSES
        places = room * PLACES * (2 if large else 1), room * PLACES_A_CLASS
        if only is None:
            return shortlist(*looked, self.glances, self.classes, *places, barred)
        allowed = np.flatnonzero(self.classes == only)
        listed = shortlist(*looked, self.glances[allowed], self.classes[allowed], *places, barred)
        return listed._replace(examples=allowed[listed.examples])

    def _align_one_way(
        self, queries: Graphs, listed: Shortlist, doubts: np.ndarray
    ) -> tuple[_Candidates, Shapes]:
        """Warp the examples that looked nearest onto their queries."""
        cells = np.nonzero(np.isfinite(listed.distances))
        classes = self.classes[listed.examples[cells]]
        near = _near_the_best(
            cells[0], classes, listed.distances[cells] + GLANCE_SLACK, GLANCE_MARGIN
        )
        query, example, pose = (
            cells[0][near],
            listed.examples[cells][near],
            listed.poses[cells][near],
        )
        posed, shape = np.unique(query * len(self.poses.costs) + pose, return_inverse=True)
        which, posed = np.divmod(posed, len(self.poses.costs))
        shapes = to_shapes(queries, LOOKS, which, self.poses.matrices[posed])
        measured = traits.measure(queries.traits[which], shapes.proportions)[shape]
        expected = self.expected[self.templates.concept_of[example]]
        overall = self.trait_costs(measured, expected).sum(axis=1) + self.poses.costs[pose]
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


def _near_the_best(
    query: np.ndarray, class_: np.ndarray, costs: np.ndarray, margin: float
) -> np.ndarray:
    """Which costs are within `margin` of their query's best, or are its second class's best."""
    best = _cheapest_beside(query, costs)
    second = _cheapest_beside(query, np.where(class_ == class_[best], np.inf, costs))
    return (costs <= margin * costs[best]) | (costs == costs[second])


def _leaders(pairs: _Candidates, costs: np.ndarray) -> np.ndarray:
    """For each pair, the cheapest one of the same query and class."""
    return _cheapest_beside(pairs.query << 32 | pairs.class_, costs)


def _cheapest_beside(groups: np.ndarray, costs: np.ndarray) -> np.ndarray:
    """For each item, the index of the cheapest in its group."""
    order = np.lexsort((costs, groups))
    return order[np.searchsorted(groups[order], groups)]
