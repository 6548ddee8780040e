"""What a typed label means, and when two examples are the same, for every way of teaching."""

import re
import unicodedata
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from inkgraph.concept.concept import Example
from inkgraph.errors import InkgraphError
from inkgraph.ink.drawing import ink_digest
from inkgraph.model.recogniser import Recogniser

# No leading zeros: 007 is a name, which 7 would not keep.
_WHOLE = re.compile(r"-?[1-9][0-9]{0,17}|0")
_DECIMAL = re.compile(r"-?([1-9][0-9]{0,17}|0)(\.[0-9]+)?(e[+-]?[0-9]{1,2})?")


def tidy_label(text: str) -> str:
    """Spellings that look the same are one label."""
    return unicodedata.normalize("NFC", " ".join(text.split()))


def label_named(model: Recogniser, name: str) -> Hashable:
    """The label that someone means by typing `name`: one of the model's, or a new one."""
    labels = {str(label): label for label in model.labels}
    if name in labels:
        return labels[name]
    if not (text := tidy_label(name)):
        raise InkgraphError("a label cannot be empty")
    if not labels or isinstance(model.labels[0], str):
        return text
    if isinstance(model.labels[0], bool):
        if text.lower() not in ("true", "false"):
            raise InkgraphError(
                f"the model's labels are True and False, so it cannot take {text!r}"
            )
        return text.lower() == "true"
    whole = all(isinstance(label, int) for label in model.labels)
    if not (_WHOLE if whole else _DECIMAL).fullmatch(text):
        kind = "whole numbers" if whole else "numbers"
        raise InkgraphError(f"the model's labels are {kind}, so it cannot take {text!r}")
    if whole:
        return int(text)
    held = _as_type(float(text), model.label_type)  # 0.1 in 32 bits is not Python's 0.1
    return held.item() if float(str(held)) == float(text) else float(text)


def with_examples(model: Recogniser, examples: Sequence[Example]) -> Recogniser:
    """The model of these examples, whose type of label gives way if one of them does not fit it."""
    labels, kind = {example.label for example in examples}, model.label_type
    fits = kind and labels and all(_as_type(label, kind).item() == label for label in labels)
    return (model if fits or not kind else replace(model, label_type=None)).with_examples(examples)


def identity(example: Example) -> tuple[Hashable, bytes]:
    """An example is its label and its ink, whatever its file is now called."""
    return example.label, ink_digest(example.drawing)


def _as_type(number: Any, kind: str | None) -> Any:
    with np.errstate(over="ignore"):
        return np.array(number).astype(kind)[()]
