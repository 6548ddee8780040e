"""Dialogues in the plane, and drawings that settle into concepts."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, Field

from inkgraph.conn.orbits import dialogue
from inkgraph.conn.planar import PlanarPerson, planar_pair
from inkgraph.explain.pictures import data_url
from inkgraph.studio.api.common import Newest, Strict, Symbol
from inkgraph.tasks.perceive import dialogue_basins, settle

Steps = Annotated[int, Field(ge=1, le=10)]
Share = Annotated[float, Field(ge=0, le=1)]
Seed = Annotated[int, Field(ge=0, lt=2**32)]

router = APIRouter(tags=["perceive"])


class Pair(Strict):
    """Two random planar persons. A look leaves the share `k` of the way to an attractor."""

    k: float = Field(0.5, ge=0.05, le=0.95)
    nsteps: tuple[Steps, Steps] = (1, 1)
    seed: Seed = 0

    def persons(self) -> tuple[PlanarPerson, PlanarPerson]:
        return planar_pair(k=self.k, seed=self.seed)


class Opening(Pair):
    start: tuple[Share, Share]


class Strips(BaseModel):
    axis: int
    borders: list[float]
    attractors: list[list[float]]


class Basins(BaseModel):
    persons: list[Strips]
    grid: list[list[int]] = Field(description="Each start's orbit, or -1. Row 0 is the bottom.")


class Dialogue(BaseModel):
    sent: list[list[float]] = Field(description="The start, then what each turn sends.")
    orbit: list[list[float]]


class Damage(Symbol):
    noise: float = Field(0.15, ge=0, le=0.5)
    erased: float = Field(0.2, ge=0, le=0.6)
    seed: Seed = 0


class Settling(BaseModel):
    frames: list[str] = Field(description="PNG data URLs, from the damaged drawing on.")
    label: str
    settled: bool
    known: bool = Field(description="False if the symbol was unlike anything taught to begin with.")


@router.post("/basins")
def map_basins(pair: Pair) -> Basins:
    """Which orbit the dialogue from each point of the unit square ends in."""
    persons = pair.persons()
    strips = [
        Strips(axis=p.axis, borders=p.borders.tolist(), attractors=p.attractors.tolist())
        for p in persons
    ]
    return Basins(persons=strips, grid=dialogue_basins(*persons, pair.nsteps).grid.tolist())


@router.post("/dialogue")
def follow_dialogue(opening: Opening) -> Dialogue:
    talk = dialogue(*opening.persons(), opening.start, opening.nsteps, tolerance=1e-7)
    return Dialogue(sent=talk.U.tolist(), orbit=talk.orbit.tolist())


@router.post("/settle")
def settle_drawing(damage: Damage, model: Newest) -> Settling:
    """Damage a symbol, and show what the model sees at each look."""
    frames, label, settled, known = settle(
        model, damage.drawing(), damage.noise, damage.erased, damage.seed
    )
    return Settling(
        frames=list(map(data_url, frames)), label=str(label), settled=settled, known=known
    )
