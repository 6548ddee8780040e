"""A taught `ConceptClassifier` as a person: it redraws what it sees, closer to its concept."""

from copy import copy

import numpy as np

from inkgraph.conn.features import pixel_features
from inkgraph.conn.frames import FILL, common_shape
from inkgraph.conn.person import check_k, check_shape
from inkgraph.errors import ImageError
from inkgraph.graph.geometry import INSIDE, RADIUS
from inkgraph.graph.graph import Graph, Graphs
from inkgraph.match.elastic.align import alignment, warp_costs
from inkgraph.match.elastic.matcher import LOOKS, WARP
from inkgraph.match.elastic.shapes import Shapes, to_shapes
from inkgraph.model.classifier import ConceptClassifier

SHAPE = (64, 64)  # when the examples have no small shape in common
PEN = 0.225  # the pen's radius over the square root of the side: 1.2 pixels at 28
ALIKE = 0.8  # the cosine with a concept's drawing at which an image becomes that drawing


class ConceptPerson:
    """Sees an image as its winning concept, still partly bent the way the image is.

    The model picks the class. That class's closest concept is warped onto the image, and drawn
    with the share `k` of the warp. So noise goes and erased parts return at once, and the
    symbol then moves to the concept's own form, where it rests. An image with no ink stays
    as it is. The person keeps the model as it is now, whatever the model learns later.

    Attributes
    ----------
    shape
        Of the images that it takes: by default the examples', if they share one, or 64 × 64.
    concepts, examples
        The model's concepts, and the drawing of each one.
    """

    def __init__(
        self, model: ConceptClassifier, k: float = 0.5, shape: tuple[int, int] | None = None
    ) -> None:
        check_k(k)
        self.concepts, self.k, self._model = model.concepts_, k, copy(model)
        taught = [example.drawing.pixels for example in model.examples_]
        self.shape = tuple(shape or common_shape(taught) or SHAPE)
        graphs = [concept.graph for concept in self.concepts]
        self._shapes = to_shapes(Graphs.join(graphs), LOOKS)
        self._homes = [_centred(graph, self.shape) for graph in graphs]
        self.examples = np.array([self._draw(i, home) for i, home in enumerate(self._homes)])
        self._labels = np.array([concept.label for concept in self.concepts])

    def __call__(self, images: np.ndarray) -> np.ndarray:
        check_shape(images, self.shape)
        images = np.asarray(images, np.float32)
        try:
            return self._redraw(images)
        except ImageError:  # some image is blank, or is nothing but noise
            if len(images) == 1:
                return images
            return np.concatenate([self(half) for half in np.array_split(images, 2)])

    def _redraw(self, images: np.ndarray) -> np.ndarray:
        ink = images.clip(0, 1)
        winning = self._model.predict(ink)[:, None] == self._labels
        likeness = winning * (pixel_features(ink) @ pixel_features(self.examples).T)
        seen = self.examples[likeness.argmax(axis=1)]
        # Pixels blur a small warp, so the last of the way is gone in one step.
        (far,) = np.nonzero(likeness.max(axis=1) < ALIKE)
        if len(far):
            graphs = self._model.as_recogniser().graphs(list(ink[far]))
            shapes = to_shapes(graphs, LOOKS)
            for j, row in enumerate(far):
                seen[row] = self._move(np.flatnonzero(winning[row]), shapes, j, graphs.frames[j])
        return seen

    def _move(self, styles: np.ndarray, shapes: Shapes, j: int, frame: np.ndarray) -> np.ndarray:
        """Draw the concept among `styles` that fits shape `j` best, partly warped onto it."""
        i = styles[warp_costs(self._shapes, styles, shapes, np.full_like(styles, j), WARP).argmin()]
        warped = alignment(self._shapes, i, shapes, j, WARP).moved.positions
        in_graph = shapes.in_graph(j, warped)
        moves = frame[:RADIUS] + frame[RADIUS] * in_graph - self._homes[i].mean(axis=1)
        return self._draw(i, self._homes[i] + self.k * moves[:, None])

    def _draw(self, concept: int, segments: np.ndarray) -> np.ndarray:
        """Ink along (n, 2, 2) segments, and on the inner side of a solid's outline."""
        rows, columns = np.indices(self.shape, np.float32).reshape(2, -1)
        (x, y), (end_x, end_y) = segments.astype(np.float32).transpose(1, 2, 0)[..., None]
        dx, dy, px, py = end_x - x, end_y - y, columns - x, rows - y
        along = ((px * dx + py * dy) / (dx * dx + dy * dy + 1e-9)).clip(0, 1)
        distance = np.sqrt(((px - along * dx) ** 2 + (py - along * dy) ** 2).min(axis=0))
        ink = (PEN * min(self.shape) ** 0.5 + 0.5 - distance).clip(0, 1)
        if (inside := self.concepts[concept].graph.pieces[:, INSIDE]).any():
            # An outline goes once round each pixel that it encloses, small gaps or not.
            angles = np.arctan2(dx * py - dy * px, px * (px - dx) + py * (py - dy))
            ink[inside @ angles > np.pi] = 1
        return ink.reshape(self.shape)


def _centred(graph: Graph, shape: tuple[int, ...]) -> np.ndarray:
    """The graph's segments as (x, y) pixels, in the middle of an image of this shape."""
    segments = graph.segments()
    low, high = segments.min(axis=(0, 1)), segments.max(axis=(0, 1))
    scale = (FILL * min(shape) - 2) / max(1, (high - low).max())
    return (segments - (low + high) / 2) * scale + (np.array(shape[::-1]) - 1) / 2
