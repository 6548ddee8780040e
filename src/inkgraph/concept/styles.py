"""Sorting a class's examples into writing styles, each of which becomes a concept."""

from collections.abc import Callable, Sequence
from itertools import count
from math import isqrt

import numpy as np

from inkgraph.concept.concept import Concept, Example
from inkgraph.concept.fold import Folding
from inkgraph.graph.graph import Graphs
from inkgraph.match.elastic.pairwise import elastic_costs

UNLIKE = 0.14  # groups of examples that cost more than this to match, on average, are two styles
LANDMARKS = 64  # styles are found among this many examples; the others join the nearest seed

Grouping = Callable[[Sequence[Example]], list[list[Example]]]


def form_concepts(examples: Sequence[Example], folding: Folding, sort: Grouping) -> list[Concept]:
    """The concepts of one class: one for each named style, and as many as the rest need."""
    styles: dict[str, list[Example]] = {}
    for example in examples:
        if example.style is not None:
            styles.setdefault(example.style, []).append(example)
    numbers = (str(number) for number in count(1) if str(number) not in styles)
    for group in sort([example for example in examples if example.style is None]):
        styles[next(numbers)] = group
    return [Concept.of(style, group, folding) for style, group in styles.items()]


def find_styles(examples: Sequence[Example]) -> list[list[Example]]:
    """Group like examples. Each group starts with its most central one, the seed of its concept."""
    if len(examples) < 2:
        return [list(examples)] if examples else []
    landmarks = np.arange(0, len(examples), -(-len(examples) // LANDMARKS))
    graphs = Graphs.join([example.graph for example in examples])
    costs, (i, j) = np.zeros((len(landmarks),) * 2), np.triu_indices(len(landmarks), 1)
    costs[i, j] = costs[j, i] = elastic_costs(graphs, landmarks[i], landmarks[j])
    clusters = _cluster(costs, most=isqrt(len(landmarks)) + 2)
    seeds = landmarks[[c[costs[np.ix_(c, c)].sum(axis=1).argmin()] for c in map(sorted, clusters)]]
    style = np.full(len(examples), -1)
    for number, cluster in enumerate(clusters):
        style[landmarks[cluster]] = number
    if len(others := np.flatnonzero(style < 0)):
        style[others] = elastic_costs(graphs, others[:, None], seeds).argmin(axis=1)
    style[seeds] = -1
    members = (np.r_[seed, np.flatnonzero(style == number)] for number, seed in enumerate(seeds))
    return [[examples[i] for i in group] for group in members]


def _cluster(costs: np.ndarray, most: int) -> list[list[int]]:
    """Average linkage, until the clusters are all unlike and there are no more than `most`."""
    clusters, between = [[i] for i in range(len(costs))], costs + np.diag([np.inf] * len(costs))
    for left in range(len(costs), 1, -1):
        a, b = sorted(np.unravel_index(between.argmin(), between.shape))
        if between[a, b] > UNLIKE and left <= most:
            break
        weights = len(clusters[a]), len(clusters[b])
        between[a] = between[:, a] = (weights[0] * between[a] + weights[1] * between[b]) / sum(
            weights
        )
        between[b] = between[:, b] = np.inf
        clusters[a], clusters[b] = clusters[a] + clusters[b], []
    return [cluster for cluster in clusters if cluster]
