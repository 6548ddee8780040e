"""Bounding the work on large classes."""

import numpy as np


def even_sample(classes: np.ndarray, most: int) -> np.ndarray:
    """At most `most` examples of each class, spread over it, in their order."""
    order, sizes = np.argsort(classes, kind="stable"), np.bincount(classes)
    place = np.arange(len(order)) - np.searchsorted(classes[order], classes[order])
    return np.sort(order[place * most % sizes[classes[order]] < most])


def with_classmates(classes: np.ndarray, most_a_class: int, most: int) -> np.ndarray:
    """About `most` examples or fewer, from whole classes of two or more."""
    rows = even_sample(classes, most_a_class)
    rows = rows[np.bincount(classes)[classes[rows]] > 1]
    numbers = np.unique(classes[rows], return_inverse=True)[1]
    return rows[numbers % (len(rows) // (most + 1) + 1) == 0]
