"""Perception to watch: where planar dialogues end, and a damaged drawing settling."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from inkgraph.conn.basins import BasinMap, basin_map
from inkgraph.conn.frames import as_frames
from inkgraph.conn.person import Person, see
from inkgraph.ink.drawing import Drawing
from inkgraph.model.recogniser import Recogniser
from inkgraph.tasks.models import recogniser_of

MAP_SIZE = 160
FRAME = (64, 64)
MAX_LOOKS = 12


class Settling(NamedTuple):
    """The damaged drawing and each thing seen in turn, as uint8, dark on white."""

    frames: list[np.ndarray]
    label: Any
    settled: bool
    known: bool  # whether the drawing, before any damage, is like what was taught


def dialogue_basins(first: Person, second: Person, nsteps: tuple[int, int]) -> BasinMap:
    """Which orbit the dialogue from each start in the unit square ends in."""

    def one_round(points: np.ndarray) -> np.ndarray:
        return see(second, see(first, points, nsteps[0]), nsteps[1])

    return basin_map(one_round, size=MAP_SIZE, tolerance=1e-7, max_steps=500)


def settle(model: Recogniser, drawing: Drawing, noise: float, erased: float, seed: int) -> Settling:
    """Damage a drawing, and let the model look at what it saw until that stops changing."""
    person = _person(recogniser_of(model))
    frames = [_damaged(as_frames([drawing], FRAME)[0], noise, erased, seed)]
    settled = False
    while not settled and len(frames) <= MAX_LOOKS:
        seen = see(person, frames[-1][None])[0]
        if not (settled := np.array_equal(seen, frames[-1])):
            frames.append(seen)
    pictures = [np.rint(255 - 255 * frame).astype(np.uint8) for frame in frames]
    first, last = model.classify([drawing, pictures[-1]])
    return Settling(pictures, last.label, settled, first.known)


def _damaged(ink: np.ndarray, noise: float, erased: float, seed: int) -> np.ndarray:
    """Rub out that share of the ink around one spot, and add grain."""
    rng, places = np.random.default_rng(seed), np.argwhere(ink > 0)
    nearest = np.linalg.norm(places - rng.choice(places), axis=1).argsort()
    ink = ink.copy()
    ink[*places[nearest[: int(erased * len(places))]].T] = 0
    return (ink + rng.normal(0, noise, ink.shape)).clip(0, 1).astype(np.float32)


@lru_cache(maxsize=1)
def _person(model: Recogniser) -> Person:
    from inkgraph.conn.concepts import ConceptPerson  # these import scikit-learn
    from inkgraph.model.classifier import ConceptClassifier

    classifier = ConceptClassifier(**model.settings._asdict())
    classifier.recogniser_ = model
    return ConceptPerson(classifier, k=0.7, shape=FRAME)
