"""What every matcher takes and gives: templates in, a ranking and edit paths out."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, Protocol

import numpy as np

from inkgraph.graph.geometry import RADIUS
from inkgraph.graph.graph import Graph, Graphs

Choice = bool | Literal["auto"]
Freedom = bool | Literal["auto", "shared"]


class Manner(NamedTuple):
    """How one class is compared.

    A freedom is True if it was set, "auto" if the class's examples showed it, and "shared" if
    another silhouette's did.
    """

    rotate: Freedom = False
    mirror: Freedom = False
    outlined: bool = False  # by the outer silhouette, and not by strokes


def _no_ink() -> np.ndarray:
    return np.empty((0, 2, 2))


@dataclass(frozen=True, eq=False)
class Edit:
    """One step of turning a concept or an example into the query.

    Attributes
    ----------
    source
        "concept", "example" or "both": what the query was compared with. Or the other witness
        that raised the cost: "edges" or "pen".
    kind
        "match" (ink that both have), "missing" (only the source has it), "extra" (only the query
        has it), "bend" (the warp or the turn), "count" (a fact about the whole symbol), "edges"
        (a region whose grey ink is more like another class's) or "direction" (of the pen).
    cost
        Its weighted part of the class's cost.
    note
        What it is, in a few plain words.
    parts, query_parts
        The Lines and Points that it concerns, such as "L0" and "P2", in the source and the query.
        For "both", the source here is the concept.
    ink, query_ink : (k, 2, 2)
        Their ink as segments, both in the query graph's coordinates, the source's as aligned.
    """

    source: str
    kind: str
    cost: float
    note: str
    parts: tuple[str, ...] = ()
    query_parts: tuple[str, ...] = ()
    ink: np.ndarray = field(default_factory=_no_ink, repr=False)
    query_ink: np.ndarray = field(default_factory=_no_ink, repr=False)

    def reframed(self, old: Graph, new: Graph) -> "Edit":
        """With its ink in the coordinates of another graph of the same drawing."""
        scale = old.frame[RADIUS] / new.frame[RADIUS]
        shift = (old.frame[:RADIUS] - new.frame[:RADIUS]) / new.frame[RADIUS]
        return replace(self, ink=self.ink * scale + shift, query_ink=self.query_ink * scale + shift)


class EditPath(NamedTuple):
    """How one class was matched. The edits add up to the cost."""

    cost: float
    edits: list[Edit]
    concept: int
    example: int | None  # its place among the concept's; None if the concept was matched alone
    degrees: float = 0.0  # how far the query is turned clockwise from the concept
    mirrored: bool = False


class Templates(NamedTuple):
    """The graphs that queries are compared with."""

    examples: Graphs
    concepts: Graphs
    concept_of: np.ndarray  # of each example
    class_of: np.ndarray  # of each concept
    bounds: tuple[np.ndarray, ...] = ()  # each concept's ranges, for a matcher that reads them
    manners: tuple[Manner, ...] = ()  # of each class, for a matcher that can turn a query
    inferred: np.ndarray | None = None  # of each example: whether its class is only a guess

    @property
    def classes(self) -> np.ndarray:
        """Of each example."""
        return self.class_of[self.concept_of]

    def concepts_alone(self) -> "Templates":
        return self._replace(
            examples=self.concepts, concept_of=np.arange(len(self.class_of)), inferred=None
        )

    def examples_alone(self) -> "Templates":
        each = np.arange(len(self.concept_of))
        return Templates(self.examples, self.examples, each, self.classes, (), self.manners)


class Ranking(NamedTuple):
    """Every array is (queries, classes). A class that missed the shortlist costs inf."""

    costs: np.ndarray
    hints: np.ndarray  # a rough distance, to order the classes that have no cost
    complexities: np.ndarray  # of the concept that was matched
    nearness: np.ndarray | None = None  # (queries,) by their edges, if those were asked

    def winners(self) -> np.ndarray:
        """The cheapest class. A tie goes to the more complex concept, and then to the first."""
        cheapest = self.costs == self.costs.min(axis=1, keepdims=True)
        return np.where(cheapest, self.complexities, -1).argmax(axis=1)

    def costed(self) -> tuple[np.ndarray, np.ndarray]:
        """The (query, class) cells that have a cost, each query's from its winner down."""
        cells = np.nonzero(np.isfinite(self.costs))
        order = np.lexsort((-self.complexities[cells], self.costs[cells], cells[0]))
        return cells[0][order], cells[1][order]


def _no_evidence(favoured: int, other: int) -> np.ndarray:
    return np.empty((0, 3))


class Hearing(NamedTuple):
    """One query's ranking, and the reasons for it."""

    ranking: Ranking
    # The edits behind a class's cost, or behind the cost that it would have had.
    edit_path: Callable[[int], EditPath]
    # (spots, 3): x and y in pixels of the ink, and how much the edges there favour the first of
    # two classes, as the log of a cost ratio before it is capped.
    evidence: Callable[[int, int], np.ndarray] = _no_evidence


class Matcher(Protocol):
    """`outlines` are the queries as silhouettes, if any class's manner asks for those."""

    def rank(self, queries: Graphs, outlines: Graphs | None = None) -> Ranking:
        """Cost the classes that might win each query: at least two, if there are two."""

    def winners(self, queries: Graphs, outlines: Graphs | None = None) -> np.ndarray:
        """The winners of `rank`, which may take less work than its costs."""

    def hear(self, query: Graphs, outline: Graphs | None = None) -> Hearing:
        """`rank` for one query, keeping what is needed to explain it."""


def in_graph(spots: np.ndarray, graph: Graph) -> np.ndarray:
    """Spots of evidence, with their places in a graph's coordinates."""
    places = (spots[:, :2] - graph.frame[:RADIUS]) / graph.frame[RADIUS]
    return np.column_stack([places, spots[:, 2]])


def part_name(owner: int) -> str:
    """The name of the Line, or the dot's Point, in a piece's LINE column."""
    return f"L{owner}" if owner >= 0 else f"P{-1 - owner}"


def place_name(ink: np.ndarray) -> str:
    """Where some segments lie in the symbol, in words."""
    return place_of(*ink.mean(axis=(0, 1)).tolist())


def place_of(x: float, y: float) -> str:
    row = "top" if y < -0.45 else "bottom" if y > 0.45 else ""
    column = "left" if x < -0.4 else "right" if x > 0.4 else ""
    return f"at the {row} {column}".replace("  ", " ").strip() if row or column else "in the middle"


def regions_of(spots: np.ndarray) -> dict[str, np.ndarray]:
    """Which of some (x, y, amount) spots lie in each named place, from the largest sum down."""
    places, sums = [], defaultdict[str, float](float)
    for x, y, amount in spots.tolist():
        places.append(place_of(x, y))
        sums[places[-1]] -= amount
    names = np.array(places)
    return {place: names == place for place in sorted(sums, key=sums.__getitem__)}


def turn_name(degrees: float, mirrored: bool) -> str:
    """A pose in words, or "" if it is upright."""
    turn = f"turned {abs(degrees):g}° {'clockwise' if degrees > 0 else 'anticlockwise'}"
    return " and ".join(["mirrored"] * mirrored + [turn] * (degrees != 0))
