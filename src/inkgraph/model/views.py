"""Choosing which classes are seen as silhouettes, and not as strokes.

A long or ragged solid looks like a fat stroke, and only the other solids can say which it is.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from inkgraph.concept.concept import Example
from inkgraph.graph.geometry import FILL
from inkgraph.graph.graph import Graphs
from inkgraph.match.elastic.trial import (
    MOST_A_CLASS,
    clearly_better,
    likeness,
    recognised,
    trial_examples,
)

SOLID = 0.5  # a class is tried as a silhouette if this share of an example's ink is solid
INKED = 0.68  # and a class can be one if ink covers this share of it, so that little is hidden


def silhouettes(classes: Mapping[Any, Sequence[Example]]) -> set[Any]:
    """The labels of the filled classes, if outlines clearly tell the solid ones apart better."""
    samples = {label: examples[:MOST_A_CLASS] for label, examples in classes.items()}
    solid = [sample for sample in samples.values() if max(_fills(sample, False)) > SOLID]
    if not _outlines_are_better(solid):
        return set()
    return {label for label, sample in samples.items() if np.mean(_fills(sample, True)) > INKED}


def _fills(examples: Sequence[Example], outlined: bool) -> list[float]:
    return [example.viewed(outlined).graph.traits[FILL] for example in examples]


def _outlines_are_better(groups: Sequence[Sequence[Example]]) -> bool:
    examples = [example for group in groups for example in group]
    classes = np.repeat(np.arange(len(groups)), list(map(len, groups)))
    if not len(trial := trial_examples(classes)):
        return False
    views = ([examples[i].viewed(outlined).graph for i in trial] for outlined in (True, False))
    return clearly_better(*(recognised(likeness(Graphs.join(v)), classes[trial]) for v in views))
