"""Sorting examples into styles that strict merging can fold, as the paper's authors did by hand."""

from collections.abc import Sequence

import numpy as np

from inkgraph.concept.concept import Example
from inkgraph.formats.images import naming
from inkgraph.graph.graph import Graph
from inkgraph.match.normalise import Normalise
from inkgraph.match.ranged.costs import NODE, PRICES
from inkgraph.match.ranged.nodes import Comparison, Library, Nodes

UNLIKE = 0.5  # the share of deleting a seed and inserting an example that makes them two styles
MOST_TRIED = 4  # seeds whose edit distance is searched for, of those with the lowest bounds


def find_lookalikes(examples: Sequence[Example], normalise: Normalise) -> list[list[Example]]:
    """Each example joins the nearest earlier seed of the same topology, or becomes a seed."""
    kin: dict[tuple[int, ...], list[tuple[Nodes, list[Example]]]] = {}
    styles = []
    for example in examples:
        with naming(example.name):
            nodes = Nodes.of(normalise(example.graph))
        family = kin.setdefault(_topology(example.graph), [])
        share, nearest = _nearest([seed for seed, _ in family], nodes)
        if share < UNLIKE:
            family[nearest][1].append(example)
        else:
            styles.append([example])
            family.append((nodes, styles[-1]))
    return styles


def _topology(graph: Graph) -> tuple[int, ...]:
    """The number of components, and the degree of every end and intersection."""
    return len(graph.components), *sorted(graph.degrees[graph.degrees != 2].tolist())


def _nearest(seeds: list[Nodes], nodes: Nodes) -> tuple[float, int]:
    if not seeds:
        return np.inf, 0
    comparison = Comparison(Library(seeds, PRICES), nodes)
    wholes = NODE * np.array([seed.size + nodes.size for seed in seeds])
    likely = np.argsort(comparison.floors / wholes, kind="stable")[:MOST_TRIED].tolist()
    return min((comparison.solve(i).cost / wholes.item(i), i) for i in likely)
