"""The pen's direction, which counts only between classes that hardly differ in anything else."""

import numpy as np

from inkgraph.graph.graph import Graphs
from inkgraph.match.elastic.pairwise import elastic_costs
from inkgraph.match.elastic.shapes import Looks, glances

WEIGHT = 1.5  # a pen that is wholly reversed costs exp of twice this times as much
STEADY = 0.6  # the least length of a class's mean flow, if its examples agree on a direction
OPPOSED = 0.25  # the most cosine between the flows of twins
SIMILAR = 0.85  # the least cosine between their glances, before their shapes are aligned
SAME_SHAPE, SLACK = 1.5, 0.03  # they cost each other at most this many times their own, and this
SAMPLE = 5  # examples of each that are aligned


class Directions:
    """Finds twins: classes that were taught as pen strokes, of one shape, drawn different ways.

    `families` numbers each class, and twins share a number.
    """

    def __init__(self, examples: Graphs, classes: np.ndarray, upright: np.ndarray) -> None:
        self.families = np.arange(len(upright))
        drawn = examples.flows.any(axis=1) & upright[classes]
        flows = _means(examples.flows[drawn], classes[drawn], len(upright))
        self.flows = _unit(flows)
        steady = np.flatnonzero(np.linalg.norm(flows, axis=1) > STEADY)
        if len(steady) > 1:
            looks = _unit(_means(glances(examples, Looks()), classes, len(upright)))[steady]
            flows = self.flows[steady]
            likely = np.triu((looks @ looks.T > SIMILAR) & (flows @ flows.T < OPPOSED))
            for a, b in steady[np.argwhere(likely)].tolist():
                if self.families[a] != self.families[b] and _same_shape(examples, classes, a, b):
                    self.families[self.families == self.families[b]] = self.families[a]
        _, self.families, sizes = np.unique(self.families, False, True, True)
        self._twins = [np.flatnonzero(self.families == f) for f in np.flatnonzero(sizes > 1)]

    def doubts(self, queries: Graphs) -> np.ndarray:
        """(queries, classes): the log of a factor on each cost. The best of twins pays nothing."""
        doubts = np.zeros((len(queries.flows), len(self.families)), np.float32)
        for twins in self._twins:
            agreement = (queries.flows[:, None] * self.flows[twins]).sum(axis=2)
            doubts[:, twins] = WEIGHT * (agreement.max(axis=1, keepdims=True) - agreement)
        return doubts


def _same_shape(examples: Graphs, classes: np.ndarray, a: int, b: int) -> bool:
    rows = np.concatenate([np.flatnonzero(classes == c)[:SAMPLE] for c in (a, b)])
    each, kin = np.arange(len(rows)), classes[rows, None] == classes[rows]
    costs = elastic_costs(Graphs.join(list(map(examples.graph, rows))), each[:, None], each)
    within = costs[kin & (each[:, None] != each)]
    return bool(
        np.median(costs[~kin]) < SAME_SHAPE * np.median(within if len(within) else 0) + SLACK
    )


def _means(rows: np.ndarray, groups: np.ndarray, count: int) -> np.ndarray:
    sums = np.zeros((count, rows.shape[1]), np.float32)
    np.add.at(sums, groups, rows)
    return sums / np.maximum(np.bincount(groups, minlength=count), 1)[:, None]


def _unit(rows: np.ndarray) -> np.ndarray:
    return rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9)
