"""The computation behind a decision, as plain data."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from inkgraph.concept.concept import Concept, Example
from inkgraph.explain.decision import Decision
from inkgraph.graph.graph import Graph
from inkgraph.ink.drawing import Drawing
from inkgraph.match.matcher import Edit


@dataclass(frozen=True, eq=False)
class Case:
    """What it costs to edit one class into the query.

    Attributes
    ----------
    edits
        Costliest first. Their costs add up to `cost`.
    concept, example
        What was matched. `example` is None if the concept was matched alone.
    degrees, mirrored
        The query is the concept, mirrored or not, and then turned this far clockwise.
    """

    label: Any
    cost: float
    edits: list[Edit] = field(repr=False)
    concept: Concept = field(repr=False)
    example: Example | None = field(repr=False)
    degrees: float
    mirrored: bool


@dataclass(frozen=True)
class Reasons(Decision):
    """An `Explanation`, less the ways to tell and draw it."""

    winner: Case = field(repr=False)
    runner_up: Case | None = field(repr=False)
    drawing: Drawing = field(repr=False)
    ink: np.ndarray = field(repr=False, compare=False)
    graph: Graph = field(repr=False)
    edges: np.ndarray = field(repr=False, compare=False)
