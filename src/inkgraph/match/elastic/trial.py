"""Trying a setting on the examples themselves: is each nearest, at a glance, to its own class?"""

import numpy as np

from inkgraph.graph.graph import Graphs
from inkgraph.match.elastic.shapes import Looks, glances

MOST, MOST_A_CLASS = 360, 5


def trial_examples(classes: np.ndarray) -> np.ndarray:
    """A bounded, even sample of the classes that have two examples or more. Empty if few do."""
    order = np.argsort(classes, kind="stable")
    groups = np.split(order, np.flatnonzero(classes[order][1:] != classes[order][:-1]) + 1)
    groups = [group[:MOST_A_CLASS] for group in groups if len(group) > 1]
    stride = sum(map(len, groups)) // (MOST + 1) + 1
    return np.concatenate(groups[::stride]) if len(groups) > 1 else order[:0]


def likeness(graphs: Graphs) -> np.ndarray:
    """(graphs, graphs): how like each graph is to each of the others."""
    looks = glances(graphs, Looks())
    return looks @ looks.T - np.eye(len(looks), dtype=np.float32)


def recognised(likenesses: np.ndarray, classes: np.ndarray) -> np.ndarray:
    return classes[likenesses.argmax(axis=1)] == classes


def clearly_better(after: np.ndarray, before: np.ndarray) -> bool:
    """Whether more examples are recognised after a change than chance would explain."""
    gained, lost = np.sum(after & ~before), np.sum(before & ~after)
    return bool(gained - lost > 2 * np.sqrt(gained + lost) and gained > 2 * lost)
