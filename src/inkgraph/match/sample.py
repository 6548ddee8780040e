"""Bounding the work on large classes."""

import numpy as np


def even_sample(classes: np.ndarray, most: int) -> np.ndarray:
    """At most `most` examples of each class, spread over it, in their order."""
    order, sizes = np.argsort(classes, kind="stable"), np.bincount(classes)
    place = np.arange(len(order)) - np.searchsorted(classes[order], classes[order])
    return np.sort(order[place * most % sizes[classes[order]] < most])
