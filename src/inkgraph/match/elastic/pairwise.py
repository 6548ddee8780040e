"""The elastic cost between graphs, with no model around it."""

import numpy as np

from inkgraph.graph.graph import Graphs
from inkgraph.match.elastic import traits
from inkgraph.match.elastic.align import two_way_costs
from inkgraph.match.elastic.matcher import LOOKS, WARP
from inkgraph.match.elastic.shapes import to_shapes


def elastic_costs(
    graphs: Graphs, i: np.ndarray, j: np.ndarray, *, with_traits: bool = False
) -> np.ndarray:
    """The cost between the graphs `i` and `j`, which broadcast. It is the same both ways.

    `with_traits` adds the cost of differing in loops, ends, proportions and the like.
    """
    shape = np.broadcast_shapes(np.shape(i), np.shape(j))
    i, j = (np.broadcast_to(side, shape).flatten() for side in (i, j))
    shapes = to_shapes(graphs, LOOKS)
    costs = two_way_costs(shapes, i, shapes, j, WARP)
    if with_traits:
        measured = traits.measure(graphs.traits, shapes.proportions)
        prices = traits.TraitCosts(measured, np.arange(len(measured)))
        costs += prices(measured[i], measured[j]).sum(axis=1)
    return costs.reshape(shape)
