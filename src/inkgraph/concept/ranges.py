"""Parametric merging: what the examples of a concept agree on, and how far they vary."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from inkgraph.concept.draft import NONE, Draft
from inkgraph.graph.attributes import (
    graph_attributes,
    line_pieces,
    point_attributes,
    stretch_attributes,
)
from inkgraph.graph.geometry import Attributes
from inkgraph.graph.graph import Graph
from inkgraph.match.ranged.costs import to_bounds


class Range(NamedTuple):
    min: float
    max: float
    centre: float


class Part(NamedTuple):
    """A Point or a Line of a concept."""

    name: str
    support: int  # how many examples have it
    attributes: Attributes


class Summary(NamedTuple):
    attributes: Attributes  # of the whole graph
    points: list[Part]
    lines: list[Part]

    def bounds(self) -> np.ndarray:
        """The same ranges and categories, as the table that range costs read."""
        return to_bounds([*(part.attributes for part in self.points + self.lines), self.attributes])


def merge_attributes(sightings: Sequence[Attributes]) -> Attributes:
    """Numbers become ranges, lists are intersected, and categories stay only if all agree.

    >>> merge_attributes([{"ends": 2, "type": "open"}, {"ends": 4, "type": "closed"}])
    {'ends': Range(min=2, max=4, centre=3.0)}
    """
    merged: Attributes = {}
    for name, first in sightings[0].items():
        values: list[Any] = [sighting.get(name) for sighting in sightings]
        if None in values:
            continue
        if isinstance(first, list):
            merged[name] = [item for item in first if all(item in value for value in values)]
        elif not isinstance(first, str):
            merged[name] = Range(min(values), max(values), sum(values) / len(values))
        elif len(set(values)) == 1:
            merged[name] = first
    return merged


def summarise(draft: Draft, examples: Sequence[Graph]) -> Summary:
    """Merge the attributes of each part's partners in the examples that have it."""
    described = [point_attributes(example) for example in examples]
    points = [
        [described[k][partner] for k, partner in enumerate(partners) if partner != NONE]
        for partners in draft.points.T
    ]
    lines: list[list[Attributes]] = [[] for _ in draft.graph.lines]
    pieces = line_pieces(draft.graph)
    for example, partners, has in zip(examples, draft.pieces, draft.has_line(), strict=True):
        found = np.flatnonzero(has).tolist()
        rows = [[p for p in partners[pieces[line]].tolist() if p != NONE] for line in found]
        for line, attributes in zip(found, stretch_attributes(example, rows), strict=True):
            lines[line].append(attributes)
    whole = merge_attributes([graph_attributes(example) for example in examples])
    return Summary(whole, _parts("P", points), _parts("L", lines))


def _parts(letter: str, sightings: list[list[Attributes]]) -> list[Part]:
    return [
        Part(f"{letter}{i}", len(seen), merge_attributes(seen)) for i, seen in enumerate(sightings)
    ]
