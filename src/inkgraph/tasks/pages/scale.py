"""Putting a new sheet's sizes on the scale of the examples, so that o and O can be told apart."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from inkgraph.concept.concept import Example
from inkgraph.ink.drawing import Drawing
from inkgraph.model.recogniser import Recogniser, to_examples


def on_scale_of(model: Recogniser, examples: Sequence[Example]) -> list[Example]:
    """A new sheet's examples, resized to agree with the model about the labels that both have."""
    expected = dict(zip(model.labels, _log_sizes(model), strict=True))
    shifts = [expected.get(e.label, np.nan) - np.log(e.drawing.size or np.nan) for e in examples]
    if np.isnan(shifts).all():
        return list(examples)
    factor = float(np.exp(np.nanmedian(shifts)))
    drawings = [_rescaled(e.drawing, factor) for e in examples]
    return to_examples(drawings, [e.label for e in examples], [e.style for e in examples])


def _rescaled(drawing: Drawing, factor: float) -> Drawing:
    size, drop = (length and round(length * factor, 3) for length in (drawing.size, drawing.drop))
    return replace(drawing, size=size, drop=drop)


def _log_sizes(model: Recogniser) -> np.ndarray:
    """Each class's mean log size, or NaN if none of its examples came from a page."""
    sizes: dict[object, list[float]] = {label: [] for label in model.labels}
    for example in model.examples:
        if example.drawing.size:
            sizes[example.label].append(example.drawing.size)
    return np.array([np.log(known).mean() if known else np.nan for known in sizes.values()])
