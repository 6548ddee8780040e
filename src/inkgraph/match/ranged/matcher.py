"""Ranking classes by exact edit distance, searching only the concepts that might win."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from inkgraph.graph.graph import Graph, Graphs
from inkgraph.match.exact import Solution
from inkgraph.match.matcher import EditPath, Hearing, Ranking, Templates
from inkgraph.match.ranged.costs import Prices
from inkgraph.match.ranged.edits import to_edits
from inkgraph.match.ranged.nodes import Comparison, Library, Nodes

CONCEPT_SHARE = 0.4  # of a class's cost, when its nearest example counts too


class Term(NamedTuple):
    """One weighted edit distance in a class's cost."""

    source: str
    weight: float
    member: int  # of the library


class Finding(NamedTuple):
    """The cheapest way found to match a class. Findings sort from the best."""

    cost: float
    simplicity: int  # minus the concept's complexity
    candidate: int
    solutions: list[Solution]


class RangeMatcher:
    """A class costs its cheapest candidate: a concept, with one of its examples if those count."""

    def __init__(self, templates: Templates, prices: Prices) -> None:
        self.concept_of: list[int] = templates.concept_of.tolist()
        self.classes = templates.classes
        concepts = zip(templates.concepts.each(), templates.bounds, strict=True)
        members = [Nodes.of(graph, bounds) for graph, bounds in concepts]
        self.terms = [[Term("concept", 1.0, concept)] for concept in self.concept_of]
        if templates.examples is not templates.concepts:
            self.terms = [
                [Term("concept", CONCEPT_SHARE, concept), Term("example", 1 - CONCEPT_SHARE, i)]
                for i, concept in enumerate(self.concept_of, len(members))
            ]
            members += map(Nodes.of, templates.examples.each())
        self.library = Library(members, prices)
        self.members = np.array([[term.member for term in terms] for terms in self.terms])
        self.weights = np.array([term.weight for term in self.terms[0]])

    def rank(self, queries: Graphs, outlines: Graphs | None = None) -> Ranking:
        """Cost the best two classes of each query, and any that tie with them."""
        costs, hints = np.full((2, len(queries.traits), self.classes.max() + 1), np.inf)
        complexities = np.zeros(costs.shape, np.int32)
        for row, query in enumerate(queries.each()):
            comparison = Comparison(self.library, Nodes.of(query))
            np.minimum.at(hints[row], self.classes, self._floors(comparison))
            for class_, found in self._search(comparison).items():
                costs[row, class_], complexities[row, class_] = found.cost, -found.simplicity
        return Ranking(costs, hints, complexities)

    def winners(self, queries: Graphs, outlines: Graphs | None = None) -> np.ndarray:
        return self.rank(queries).winners()

    def edit_path(self, query: Graph, class_: int) -> EditPath:
        comparison = Comparison(self.library, Nodes.of(query))
        found = self._search(comparison).get(class_) or self._search(comparison, class_)[class_]
        terms, concept = self.terms[found.candidate], self.concept_of[found.candidate]
        edits = [
            edit
            for term, solution in zip(terms, found.solutions, strict=True)
            for edit in to_edits(comparison, solution, *term)
        ]
        place = found.candidate - self.concept_of.index(concept)
        return EditPath(found.cost, edits, concept, place if len(terms) > 1 else None)

    def hear(self, query: Graphs, outline: Graphs | None = None) -> Hearing:
        return Hearing(self.rank(query), partial(self.edit_path, query.graph(0)))

    def _floors(self, comparison: Comparison) -> np.ndarray:
        return comparison.floors[self.members] @ self.weights

    def _search(self, comparison: Comparison, only: int | None = None) -> dict[int, Finding]:
        """Try candidates from the lowest bound up, until none can beat the second best class."""
        floors, best, second = self._floors(comparison), dict[int, Finding](), math.inf
        for candidate in np.argsort(floors, kind="stable").tolist():
            class_ = self.classes.item(candidate)
            limit = min(second, best[class_].cost) if class_ in best else second
            if only in (None, class_) and floors[candidate] <= limit:
                found = self._try(comparison, candidate, limit)
                best[class_] = min(found, best.get(class_, found))
                second = sorted([math.inf, *(finding.cost for finding in best.values())])[1]
        return {class_: found for class_, found in best.items() if found.cost <= second}

    def _try(self, comparison: Comparison, candidate: int, limit: float) -> Finding:
        terms = self.terms[candidate]
        solutions = [comparison.solve(term.member, limit / term.weight) for term in terms]
        cost = sum(t.weight * solution.cost for t, solution in zip(terms, solutions, strict=True))
        concept = self.library.members[terms[0].member].graph
        return Finding(cost, -concept.complexity, candidate, solutions)
