"""Trying a setting on the examples themselves: is each nearest, at a glance, to its own class?"""

from typing import NamedTuple

import numpy as np

from inkgraph.graph.graph import Graphs
from inkgraph.match.elastic.align import Warp, two_way_costs
from inkgraph.match.elastic.shapes import Looks, Shapes, glances
from inkgraph.match.sample import with_classmates

MOST, MOST_A_CLASS = 360, 5


class Pairs(NamedTuple):
    """The examples on trial, each with its nearest classmate and its nearest rival."""

    each: np.ndarray
    nearest: np.ndarray  # (2, examples): the classmates, and then the rivals
    costs: np.ndarray  # of their ink, likewise


def trial_examples(classes: np.ndarray) -> np.ndarray:
    """A bounded, even sample of the classes that have two examples or more. Empty if few do."""
    rows = with_classmates(classes, MOST_A_CLASS, MOST)
    return rows if len(np.unique(classes[rows])) > 1 else rows[:0]


def trial_pairs(shapes: Shapes, glances: np.ndarray, classes: np.ndarray, warp: Warp) -> Pairs:
    each = trial_examples(classes)
    if not len(each):
        return Pairs(each, np.empty((2, 0), int), np.empty((2, 0)))
    alike = glances[each] @ glances[each].T - 2 * np.eye(len(each))
    own = classes[each, None] == classes[each]
    nearest = each[np.where([own, ~own], alike, -np.inf).argmax(axis=2)]
    costs = two_way_costs(shapes, np.tile(each, 2), shapes, nearest.ravel(), warp)
    return Pairs(each, nearest, costs.reshape(2, -1))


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
