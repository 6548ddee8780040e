"""A whole drawing, and the box in it that an example came from."""

import hashlib
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property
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


@dataclass(frozen=True, eq=False)
class Rejection:
    """What is `boxed` is not `label`, though it may be another. Equal ones have the same `id`."""

    label: Hashable
    boxed: Boxed

    @cached_property
    def id(self) -> str:
        said = ascii((self.label, self.boxed[1:])).encode()
        return hashlib.sha256(said + self.boxed.scene.ink.tobytes()).hexdigest()[:20]
