"""Range costs: nothing inside a range, in proportion outside it, and a fixed price for a category.

Attributes are held as bounds: a (parts, 2, COLUMNS) table of each one's least and greatest value,
with a row for each Point, then each Line, and last the whole graph. NaN stands for an attribute
that is absent, or that the examples disagreed on, and costs nothing.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from inkgraph.graph.attributes import graph_attributes, line_attributes, point_attributes
from inkgraph.graph.geometry import Attributes
from inkgraph.graph.graph import Graph
from inkgraph.kernels import kernel

CATEGORIES = {
    "kind": ("end", "corner", "intersection"),
    "roles": ("other", "start"),  # the only role that the kind does not tell
    "quadrant": ("I", "II", "III", "IV"),
    "horizontal_direction": ("left", "none", "right"),
    "vertical_direction": ("up", "none", "down"),
    "contour_type": ("open", "closed"),
}
COLUMNS = (
    *("normalized_x", "normalized_y", "length", "angle"),
    *("endpoint_count", "corner_count", "intersection_count", "component_count", "loop_count"),
    *CATEGORIES,
)
NODE = 1.0
HIGH = 10.0  # more than it can cost to delete a Line and insert another
POINT, LINE, GRAPH = range(3)  # rows of `Prices.weights`

_COLUMN = {name: column for column, name in enumerate(COLUMNS)}
_CAPS = np.array([1 if name in CATEGORIES else np.inf for name in COLUMNS], np.float32)


class Prices(NamedTuple):
    """For each unit outside a range, or for a category that differs. Any other attribute is free.

    Inserting or deleting a node costs `NODE`.
    """

    points: dict[str, float]
    lines: dict[str, float]
    graphs: dict[str, float]
    edge: float  # for inserting or deleting one

    def weights(self) -> np.ndarray:
        """(3, COLUMNS): the price of each attribute of a Point, a Line and a graph."""
        rows = self.points, self.lines, self.graphs
        return np.array([[prices.get(name, 0.0) for name in COLUMNS] for prices in rows], float)


DIRECTIONS = dict.fromkeys(("quadrant", "horizontal_direction", "vertical_direction"), HIGH)
PRICES = Prices(  # chosen on MNIST's training digits
    points={"normalized_x": 3.5, "normalized_y": 4.5, "angle": 1 / 180, "kind": 1.6, "roles": 1},
    lines={"normalized_x": 2.5, "normalized_y": 5.5, "length": 0.6, **DIRECTIONS},
    graphs={"endpoint_count": 0.55, "corner_count": 0.33, "loop_count": 0.3},
    edge=0.1,
)


def to_bounds(parts: Sequence[Attributes]) -> np.ndarray:
    """The table of these attributes, each a value or a (min, max, centre) range."""
    rows = [([math.nan] * len(COLUMNS), [math.nan] * len(COLUMNS)) for _ in parts]
    for (least, greatest), attributes in zip(rows, parts, strict=True):
        for name, value in attributes.items():
            if name == "roles":
                value = "start" if "start" in value else "other"
            if name in CATEGORIES:
                value = CATEGORIES[name].index(value)
            if (column := _COLUMN.get(name)) is not None:
                least[column], greatest[column] = (
                    value[:2] if isinstance(value, tuple) else (value, value)
                )
    return np.array(rows, np.float32)


def bounds_of(graph: Graph) -> np.ndarray:
    """The bounds of a single graph, in which every range is one value."""
    return to_bounds([*point_attributes(graph), *line_attributes(graph), graph_attributes(graph)])


def totals(values: np.ndarray, bounds: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """(bounds, values): the cost of substituting each row of values for each row of bounds."""
    table = np.zeros((len(bounds), len(values)))
    _add_costs(values, bounds, weights, _CAPS, table)
    return table


def itemised(values: np.ndarray, bounds: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The cost of one substitution, attribute by attribute."""
    row = np.array([values])
    return np.array([totals(row, bounds[None], one).item() for one in np.diag(weights)])


@kernel
def _add_costs(
    values: np.ndarray, bounds: np.ndarray, weights: np.ndarray, caps: np.ndarray, table: np.ndarray
) -> None:
    for column in range(len(weights)):
        if weights[column]:
            for i in range(len(bounds)):
                least, greatest = bounds[i, 0, column], bounds[i, 1, column]
                for k in range(len(values)):
                    outside = max(least - values[k, column], values[k, column] - greatest)
                    if outside > 0:  # false for NaN
                        table[i, k] += weights[column] * min(outside, caps[column])
