"""A transcribed line, and the place on it that an example came from."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from inkgraph.graphemes import graphemes, mirrored_order

# Left to right, right to left, and top to bottom in columns that start at the left or right.
Direction = Literal["ltr", "rtl", "ttb", "ttb-rtl"]


@dataclass(frozen=True, eq=False)
class TaughtLine:
    """A line's `pixels`, dark on white and upright, with what it says."""

    name: str
    pixels: np.ndarray = field(repr=False)
    text: str
    direction: Direction = "ltr"

    @property
    def is_column(self) -> bool:
        return self.direction.startswith("ttb")

    @property
    def ink(self) -> np.ndarray:
        """Bright on zero, and running across the array even if the line is a column."""
        return np.invert(self.pixels.T if self.is_column else self.pixels, order="C")

    @cached_property
    def symbols(self) -> list[str]:
        """The graphemes and spaces of `text`, from the left or the top."""
        said = graphemes(self.text)
        return [said[i] for i in mirrored_order(said)] if self.direction == "rtl" else said


class Place(NamedTuple):
    """`line.symbols[number]` lies between these two pixels along the line."""

    line: TaughtLine
    number: int
    start: float
    stop: float
