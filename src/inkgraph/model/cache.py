"""The graphs and concepts that a model file carries, so that opening it need not make them again.

The cache is used only if this very pipeline made it from these very examples.
"""

import hashlib
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

import msgspec
import numpy as np

from inkgraph.concept.concept import Concept, Example
from inkgraph.graph import geometry as g
from inkgraph.graph.flow import FLOW_SIZE
from inkgraph.graph.graph import Graph, Graphs
from inkgraph.graph.patches import SIDE
from inkgraph.ink.drawing import Drawing
from inkgraph.kernels import source_digest
from inkgraph.match.matcher import Manner
from inkgraph.match.ranged.costs import COLUMNS
from inkgraph.model.method import METHODS
from inkgraph.model.recogniser import Recogniser

_PIPELINE = ("formats", "ink", "graph", "match", "concept", "model")
_LAYOUT: tuple[tuple[Any, ...], ...] = (
    ("<f4", 2),
    ("<i4", 2),
    ("<f4", g.PIECE_COLUMNS),
    ("<f4", len(g.TRAITS)),
    ("<f4", g.FRAME_COLUMNS),
    ("<i8", 3),
    ("u1", SIDE, SIDE),
    ("<f4", FLOW_SIZE),
)


class _Cache(msgspec.Struct):
    key: str
    concepts: list[tuple[str, list[int], Manner]]  # each one's style, examples and manner
    graphs: list[bytes]  # the fields of `Graphs`: the examples', then the concepts'
    bounds: list[bytes]  # of each concept, or empty where it has none


def encode(model: Recogniser, given: bytes) -> bytes:
    if not model.examples:
        return b"null"
    given += repr(model.settings).encode()  # they decide each class's manner
    number = {example: i for i, example in enumerate(model.examples)}
    concepts = [
        (c.style, [number[example] for example in c.examples], c.manner) for c in model.concepts
    ]
    graphs = Graphs.join([item.graph for item in (*model.examples, *model.concepts)])  # type: ignore[attr-defined]
    arrays = [
        array.astype(kind).tobytes() for array, (kind, *_) in zip(graphs, _LAYOUT, strict=True)
    ]
    bounds = [b"" if c.bounds is None else c.bounds.astype("<f4").tobytes() for c in model.concepts]
    key = cache_key(given, concepts, arrays + bounds)
    return msgspec.json.encode(_Cache(key, concepts, arrays, bounds))


def decode(
    encoded: msgspec.Raw,
    given: bytes,
    empty: Recogniser,
    drawings: Sequence[Drawing],
    labels: Sequence[Hashable],
    styles: Sequence[str | None],
) -> Recogniser | None:
    """The model, or None if the cache is absent, stale or damaged."""
    given += repr(empty.settings).encode()
    try:
        stored = msgspec.json.decode(encoded, type=_Cache)
    except msgspec.DecodeError:
        return None
    if stored.key != cache_key(given, stored.concepts, stored.graphs + stored.bounds):
        return None
    layout = zip(stored.graphs, _LAYOUT, strict=True)
    graphs = Graphs(
        *(np.frombuffer(raw, kind).reshape(-1, *n).copy() for raw, (kind, *n) in layout)
    )
    members = sorted(i for _, numbers, _ in stored.concepts for i in numbers)
    if members != list(range(len(drawings))) or not _sound(
        graphs, len(members) + len(stored.concepts)
    ):
        return None
    examples = tuple(map(Example, drawings, labels, styles, graphs.each()))
    folding = METHODS[empty.settings.method].folding
    concepts = []
    for k, ((style, numbers, manner), raw) in enumerate(
        zip(stored.concepts, stored.bounds, strict=True)
    ):
        graph = graphs.graph(len(examples) + k)
        bounds = _bounds(raw, graph) if folding.bounded else None
        concepts.append(
            Concept(style, tuple(examples[i] for i in numbers), graph, folding, bounds, manner)
        )
    return replace(empty, examples=examples, concepts=tuple(concepts))


def _bounds(raw: bytes, graph: Graph) -> np.ndarray:
    parts = len(graph.points) + len(graph.lines) + 1
    return np.frombuffer(raw, "<f4").reshape(parts, 2, len(COLUMNS)).copy()


def _sound(graphs: Graphs, count: int) -> bool:
    """Whether the kernels, which check no bounds, can safely read these graphs."""
    pieces = np.diff(graphs.starts[:, 2], prepend=0)
    return bool(
        len(graphs.traits) == len(graphs.frames) == len(graphs.patches) == len(pieces) - 1 == count
        and pieces[0] == 0
        and pieces.sum() == len(graphs.pieces)
        and ((pieces[1:] > 0) & (pieces[1:] <= g.MAX_PIECES)).all()
        and np.abs(graphs.pieces).max() <= 2 * g.MAX_PIECES
    )


def cache_key(given: bytes, concepts: object, arrays: list[bytes]) -> str:
    digest = hashlib.sha256(_pipeline_version())
    for part in (given, msgspec.json.encode(concepts), *arrays):
        digest.update(part)
    return digest.hexdigest()


def _pipeline_version() -> bytes:
    """A digest of the pipeline's source, so that no one has to remember to raise a number."""
    return source_digest(
        "lanes.py", "graphemes.py", *(f"{layer}/**/*.py" for layer in _PIPELINE)
    ).encode()
