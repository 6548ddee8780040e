"""The paper's view of a graph: placed on a canvas from -1 to 1, and made of straight Lines."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from inkgraph.errors import ImageError
from inkgraph.graph import geometry as g
from inkgraph.graph.attributes import line_pieces, piece_ends
from inkgraph.graph.graph import Graph, Graphs
from inkgraph.match.matcher import Edit, EditPath, Hearing, Matcher, Ranking, Templates, part_name

CANVAS = 2.2  # half a canvas, in the units of a normalised graph: a digit's radius is then about 1
FILLED = 0.625  # the share of an MNIST canvas that a digit's skeleton spans
STRAIGHT = 0.2  # a Line is split until it strays no further than this from its chord
MAX_NODES = 500


def whole_image(graph: Graph) -> np.ndarray:
    """The (3, 2) affine map for (x - centre x) / centre x, and the same for y."""
    centre = graph.frame[[g.INK_WIDTH, g.INK_HEIGHT]] / 2
    scale = graph.frame[g.RADIUS] / centre
    return np.vstack([np.diag(scale), (graph.frame[: g.RADIUS] - centre) / centre])


def around_the_ink(graph: Graph) -> np.ndarray:
    """The same for a canvas cut as MNIST's are: a square about the ink's centre, with a margin."""
    side = max(np.ptp(graph.segments().reshape(-1, 2), axis=0).max(), 1)
    return np.eye(3, 2) * 2 * FILLED / side


@dataclass(frozen=True)
class Normalise:
    """Pieces and Points keep their numbers. New Points follow the old."""

    canvas: Callable[[Graph], np.ndarray]

    def __call__(self, graph: Graph) -> Graph:
        graph = straightened(_moved(graph, self.affine(graph)), STRAIGHT)
        if (nodes := len(graph.points) + len(graph.lines)) > MAX_NODES:
            raise ImageError(
                f"too intricate to match exactly: it has {nodes:,} Points and Lines, "
                f"and the limit is {MAX_NODES}"
            )
        return graph

    def affine(self, graph: Graph) -> np.ndarray:
        return (CANVAS * self.canvas(graph)).astype(np.float32)

    def each(self, graphs: Graphs) -> Graphs:
        return Graphs.join([self(graph) for graph in graphs.each()])

    def examples_of(self, templates: Templates) -> Templates:
        """The templates with any examples normalised. Concepts were formed that way."""
        if templates.examples is templates.concepts:
            return templates
        return templates._replace(examples=self.each(templates.examples))


class NormalisingMatcher(NamedTuple):
    """A matcher that sees each query normalised, and explains it as it was given."""

    matcher: Matcher
    normalise: Normalise

    def rank(self, queries: Graphs, outlines: Graphs | None = None) -> Ranking:
        return self.matcher.rank(self.normalise.each(queries))

    def winners(self, queries: Graphs, outlines: Graphs | None = None) -> np.ndarray:
        return self.rank(queries).winners()

    def hear(self, query: Graphs, outline: Graphs | None = None) -> Hearing:
        given, seen = query.graph(0), self.normalise.each(query)
        hearing, affine = self.matcher.hear(seen), self.normalise.affine(given)
        inverse, names = np.linalg.inv(affine[:2]), _original_names(seen.graph(0), given)

        def restored(edit: Edit) -> Edit:
            ink, query_ink = ((ink - affine[2]) @ inverse for ink in (edit.ink, edit.query_ink))
            parts = tuple(dict.fromkeys(names.get(part, part) for part in edit.query_parts))
            return replace(edit, ink=ink, query_ink=query_ink, query_parts=parts)

        def edit_path(class_: int) -> EditPath:
            path = hearing.edit_path(class_)
            return path._replace(edits=list(map(restored, path.edits)))

        return hearing._replace(edit_path=edit_path)


def straightened(graph: Graph, tolerance: float) -> Graph:
    """The graph with a corner wherever a Line bends, by the Douglas-Peucker rule."""
    ends = piece_ends(graph).tolist()
    points, owners = graph.points.tolist(), graph.owners.tolist()
    lines: list[tuple[int, int]] = []
    for (first, last), row in zip(graph.lines.tolist(), line_pieces(graph), strict=True):
        curve = [ends[row[0]][0], *(ends[piece][1] for piece in row)]
        cuts = _cuts(curve, 0, len(row), tolerance)
        along = [first, *range(len(points), len(points) + len(cuts)), last]
        points += [[curve[cut].real, curve[cut].imag] for cut in cuts]
        for pair, (a, b) in zip(pairwise(along), pairwise([0, *cuts, len(row)]), strict=True):
            owners[row[a] : row[b - 1] + 1] = [len(lines)] * (b - a)
            lines.append(pair)
    pieces = graph.pieces.copy()
    pieces[:, g.LINE] = owners
    joins = np.array(lines, np.int32).reshape(-1, 2)
    return replace(graph, points=np.array(points, np.float32), lines=joins, pieces=pieces)


def _cuts(curve: list[complex], first: int, last: int, tolerance: float) -> list[int]:
    chord = curve[last] - curve[first]
    across = chord.conjugate() / abs(chord) if chord else 1j
    strays = [(abs(((curve[k] - curve[first]) * across).imag), k) for k in range(first + 1, last)]
    furthest, cut = max(strays, default=(0, 0))
    if furthest <= tolerance:
        return []
    return [*_cuts(curve, first, cut, tolerance), cut, *_cuts(curve, cut, last, tolerance)]


def _moved(graph: Graph, affine: np.ndarray) -> Graph:
    pieces, frame, linear = graph.pieces.copy(), graph.frame.copy(), affine[:2]
    position, tangent, end = (slice(x, x + 2) for x in (g.X, g.TANGENT_X, g.END_X))
    stretch = np.maximum(np.hypot(*(pieces[:, tangent] @ linear).T), 1e-9)
    pieces[:, position] = pieces[:, position] @ linear + affine[2]
    for direction in (tangent, end):
        pieces[:, direction] = pieces[:, direction] @ linear / stretch[:, None]
    pieces[:, g.HALF] *= stretch
    frame[g.EXTENT] = CANVAS
    return replace(graph, points=graph.points @ linear + affine[2], pieces=pieces, frame=frame)


def _original_names(split: Graph, whole: Graph) -> dict[str, str]:
    """The Line of `whole` that each Line, and each new Point, of `split` came from."""
    owners = zip(split.owners.tolist(), whole.owners.tolist(), strict=True)
    names = {part_name(new): part_name(old) for new, old in owners}
    for line, point in enumerate(split.lines[:, 0].tolist()):
        if point >= len(whole.points):
            names[f"P{point}"] = names[f"L{line}"]
    return names
