"""Asking the best question: which unlabelled symbols to label first.

A symbol is worth asking about if many others are more like it than like anything labelled.
Untaught kinds win by that alone. Weighing in the model's doubts measured no better.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from inkgraph.concept.concept import Example
from inkgraph.errors import InkgraphError
from inkgraph.graph.graph import Graphs
from inkgraph.graph.patches import Patches, to_patches
from inkgraph.ink.clean import Inks, to_inks
from inkgraph.ink.drawing import Source, as_sources
from inkgraph.kernels import map_threads
from inkgraph.match.edges.witness import EdgeWitness
from inkgraph.model.recogniser import CHUNK, Recogniser
from inkgraph.tasks.models import Model, recogniser_of

MOST_COMPARED = 10_000  # symbols. Of more, a random sample is as good a guide
NEIGHBOURS = 8  # that a symbol is blended with, so that a typical one is asked and not a freak
_BLOCK = 64  # symbols that are compared with all the others at a time


def ask(
    model: "Model | None", symbols: Any, count: int = 10, n_jobs: int | None = None
) -> list[int]:
    """The indices of the `count` symbols whose labels would help most, the best first.

    `model` may be None, or not yet taught. `symbols` are images, as `fit` takes them.
    Each is chosen on the assumption that those before it get their labels.

    Examples
    --------
    >>> tick, cross = [[(0, 5), (3, 9), (9, 0)]], [[(0, 0), (9, 9)], [(9, 0), (0, 9)]]
    >>> ask(None, [tick, cross, cross, cross, tick], 2)
    [1, 0]
    """
    if not isinstance(count, int | np.integer) or count < 0:
        raise InkgraphError(f"count is how many symbols to ask about, not {count!r}")
    taught, sources = _taught(model), as_sources(symbols)
    count = min(count, len(sources))
    if not count or len(sources) == 1:
        return list(range(count))
    shuffled = np.random.default_rng(0).permutation(len(sources))
    pool = np.sort(shuffled[: max(count, MOST_COMPARED)])
    chunks = np.array_split(pool, -(-len(pool) // CHUNK))
    patches = map_threads(lambda chunk: _patches(sources, chunk.tolist()), chunks, n_jobs)
    patches += [Graphs.join([example.graph for example in taught]).grey()] if taught else []
    vectors = _vectors(Patches(*map(np.concatenate, zip(*patches, strict=True))))
    return pool[_cover(vectors, len(pool), count)].tolist()


def _taught(model: "Model | None") -> Sequence[Example]:
    """What a person has labelled."""
    empty = isinstance(model, Recogniser) and not model.examples
    if model is None or empty or not getattr(model, "__sklearn_is_fitted__", lambda: True)():
        return ()
    return recogniser_of(model).taught.examples


def _patches(sources: Sequence[Source], chosen: list[int]) -> Patches:
    return to_patches(Inks.of([to_inks(sources[i : i + 1], i).image(0) for i in chosen]))


def _vectors(patches: Patches) -> np.ndarray:
    """A unit row for each symbol: its whitened edges, blended with those of its neighbours."""
    edges = EdgeWitness(patches, np.arange(len(patches.pixels)))
    near, cosines = edges.neighbours(NEIGHBOURS)
    vectors = edges.seen.copy()
    for column, cosine in zip(near.T, cosines.T, strict=True):
        vectors += edges.seen[column] * (cosine[:, None] > 0) / NEIGHBOURS
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def _cover(vectors: np.ndarray, unlabelled: int, count: int) -> list[int]:
    """Greedily, those of the first `unlabelled` rows that bring all of them nearest to a label."""

    def likeness(rows: Any) -> np.ndarray:
        cosines = (vectors[rows] @ vectors[:unlabelled].T).clip(0)
        return cosines * cosines * cosines

    covered = np.zeros(unlabelled, np.float32)
    for first in range(unlabelled, len(vectors), _BLOCK):
        covered = np.maximum(covered, likeness(slice(first, first + _BLOCK)).max(axis=0))
    # A symbol's worth only ever falls, so an old figure bounds it, and most need no new one.
    worth = np.full(unlabelled, np.inf)
    chosen: list[int] = []
    while len(chosen) < count:
        stale = worth >= 0
        while stale[best := int(worth.argmax())]:
            rows = np.argsort(np.where(stale, -worth, np.inf), kind="stable")[:_BLOCK]
            rows = rows[stale[rows]]
            worth[rows], stale[rows] = (likeness(rows) - covered).clip(0).sum(axis=1), False
        chosen.append(best)
        worth[best], covered = -1, np.maximum(covered, likeness(best))
    return chosen
