"""Choosing whether a model sees strokes or silhouettes.

A long or ragged solid looks like a fat stroke, and only the other examples can say which it is.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from inkgraph.concept.concept import Example
from inkgraph.graph.geometry import FILL
from inkgraph.graph.graph import Graphs
from inkgraph.match.elastic.trial import clearly_better, likeness, recognised, trial_examples

SOLID_EXAMPLES = 0.2  # silhouettes are tried only if this share of the examples is mostly solid


def in_best_view(examples: Iterable[Example]) -> tuple[Example, ...]:
    """The examples, with the graphs of their outlines if those clearly tell the classes apart."""
    examples = tuple(examples)
    numbers: dict[object, int] = {}
    classes = np.array([numbers.setdefault(e.label, len(numbers)) for e in examples], int)
    trial = trial_examples(classes)
    outlined = _outlines_are_better([examples[i] for i in trial], classes[trial])
    return tuple(example.viewed(outlined) for example in examples)


def _outlines_are_better(examples: Sequence[Example], classes: np.ndarray) -> bool:
    solid = sum(example.viewed(False).graph.traits[FILL] > 0.5 for example in examples)
    if solid <= SOLID_EXAMPLES * len(examples):
        return False
    views = ([example.viewed(outlined).graph for example in examples] for outlined in (True, False))
    return clearly_better(*(recognised(likeness(Graphs.join(view)), classes) for view in views))
