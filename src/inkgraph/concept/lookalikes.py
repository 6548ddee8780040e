"""Sorting examples into styles that strict merging can fold, as the paper's authors did by hand."""

from collections.abc import Sequence

from inkgraph.concept.concept import Example
from inkgraph.formats.images import naming
from inkgraph.graph.graph import Graph
from inkgraph.match.normalise import Normalise
from inkgraph.match.ranged.pairwise import Nodes, ranged_costs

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
        shares = ranged_costs(nodes, [seed for seed, _ in family], MOST_TRIED)
        if shares.min(initial=UNLIKE) < UNLIKE:
            family[shares.argmin()][1].append(example)
        else:
            styles.append([example])
            family.append((nodes, styles[-1]))
    return styles


def _topology(graph: Graph) -> tuple[int, ...]:
    """The number of components, and the degree of every end and intersection."""
    return len(graph.components), *sorted(graph.degrees[graph.degrees != 2].tolist())
