"""The one place that says what each method does at each step."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from inkgraph.concept.concept import Concept, Example, to_templates
from inkgraph.concept.correspond import correspond_elastically
from inkgraph.concept.draft import Pairing
from inkgraph.concept.fold import Folding
from inkgraph.concept.lookalikes import find_lookalikes
from inkgraph.concept.manner import find_manner
from inkgraph.concept.styles import Grouping, find_styles, form_concepts
from inkgraph.concept.traverse import correspond_by_traversal
from inkgraph.errors import InkgraphError
from inkgraph.graph.graph import Graph
from inkgraph.match.fused import FusedMatcher
from inkgraph.match.matcher import Choice, Matcher, Templates
from inkgraph.match.normalise import Normalise, NormalisingMatcher, around_the_ink
from inkgraph.match.ranged.costs import PRICES, Prices
from inkgraph.match.ranged.matcher import RangeMatcher


class Settings(NamedTuple):
    """The parameters that decide what a model answers."""

    method: str = "elastic"
    rotate: Choice = "auto"
    mirror: Choice = "auto"

    def checked(self) -> "Settings":
        if not isinstance(self.method, str) or self.method not in METHODS:
            raise InkgraphError(f"method must be one of {list(METHODS)}, not {self.method!r}")
        for name, value in (("rotate", self.rotate), ("mirror", self.mirror)):
            if not isinstance(value, bool) and value != "auto":
                raise InkgraphError(f'{name} must be True, False or "auto", not {value!r}')
            if value is True and not METHODS[self.method].match.turns:
                raise InkgraphError(
                    f"the {self.method} method matches symbols only as they stand: "
                    f"use the default method, or leave {name} off"
                )
        return self


class Support(NamedTuple):
    """Which examples go into one concept, and how many of them must have a part for it to stay."""

    styles: Grouping
    share: float
    copies: int = 0  # distorted ones of each example, which count as examples do
    most: int | None = None  # examples of a style that are folded in


class Match(NamedTuple):
    build: Callable[[Templates], Matcher]
    reads_ranges: bool = False
    turns: bool = True  # whether it can try a query turned, mirrored and as a silhouette


class Method(NamedTuple):
    """Five steps. Any of one method's can stand in for another's."""

    normalise: Normalise | None  # None leaves a graph as extracted: centred and scaled by its ink
    correspond: Callable[[Graph, Graph], Pairing]
    support: Support
    match: Match
    score: Callable[[Templates], Templates]  # what a class is scored by

    @property
    def folding(self) -> Folding:
        _, share, copies, most = self.support
        return Folding(
            self.correspond, share, copies, self.normalise, self.match.reads_ranges, most
        )

    def concepts(
        self, examples: Sequence[Example], rotate: Choice = False, mirror: Choice = False
    ) -> list[Concept]:
        """The concepts of one class."""
        concepts = form_concepts(examples, self.folding, self.support.styles)
        if not self.match.turns:
            return concepts
        manner = find_manner(examples, rotate, mirror)
        return [replace(concept, manner=manner) for concept in concepts]

    def matcher(self, concepts: Sequence[Concept], class_of: Sequence[int]) -> Matcher:
        templates = self.score(to_templates(concepts, class_of))
        if self.normalise is None:
            return self.match.build(templates)
        matcher = self.match.build(self.normalise.examples_of(templates))
        return NormalisingMatcher(matcher, self.normalise)


def concepts_and_examples(templates: Templates) -> Templates:
    return templates


def exact_match(prices: Prices) -> Match:
    return Match(partial(RangeMatcher, prices=prices), reads_ranges=True, turns=False)


ELASTIC = Method(
    normalise=None,
    correspond=correspond_elastically,
    support=Support(find_styles, share=0.5, most=32),
    match=Match(FusedMatcher),
    score=concepts_and_examples,
)
_CANVAS = Normalise(around_the_ink)
PAPER = Method(
    normalise=_CANVAS,
    correspond=correspond_by_traversal,
    support=Support(partial(find_lookalikes, normalise=_CANVAS), share=1.0, copies=10),
    match=exact_match(PRICES),
    score=Templates.concepts_alone,
)
METHODS = {"elastic": ELASTIC, "paper": PAPER}
