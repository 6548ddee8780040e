"""A whole drawing, and the box in it that an example came from."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np


@dataclass(frozen=True, eq=False)
class Scene:
    """The `ink` of a drawing, bright on zero. What is not boxed in it is unlabelled."""

    ink: np.ndarray = field(repr=False)


class Boxed(NamedTuple):
    """A symbol lies within these edges of `scene`, in pixels."""

    scene: Scene
    left: float
    top: float
    right: float
    bottom: float
