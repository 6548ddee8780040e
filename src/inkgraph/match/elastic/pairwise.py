"""The elastic cost between graphs, with no model around it."""

from collections.abc import Sequence

import numpy as np

from inkgraph.graph.graph import Graphs
from inkgraph.match.elastic import traits
from inkgraph.match.elastic.align import two_way_costs
from inkgraph.match.elastic.matcher import LOOKS, WARP
from inkgraph.match.elastic.poses import AT_A_GLANCE, COARSE_STEP, poses_for
from inkgraph.match.elastic.shapes import glances, to_shapes
from inkgraph.match.matcher import Manner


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


def turned_costs(
    graphs: Graphs, i: np.ndarray, j: np.ndarray, manners: Sequence[Manner]
) -> np.ndarray:
    """(manners, pairs): the cost of the ink of each pair, with `i` turned.

    Each takes the pose that looks best at a glance, of those that the manner allows.
    """
    poses = poses_for(manners, COARSE_STEP)
    posed = glances(graphs, LOOKS, poses.matrices).reshape(
        len(graphs.traits), len(poses.degrees), -1
    )
    likeness = (posed @ posed[:, 0].T)[i, :, j]
    best = (likeness - AT_A_GLANCE * poses.costs[:, None]).argmax(axis=2)
    tried, cell = np.unique(best * len(i) + np.arange(len(i)), return_inverse=True)
    pose, pair = np.divmod(tried, len(i))
    turned = to_shapes(graphs, LOOKS, i[pair], poses.matrices[pose])
    costs = two_way_costs(turned, np.arange(len(pair)), to_shapes(graphs, LOOKS), j[pair], WARP)
    return costs[cell].reshape(best.shape)
