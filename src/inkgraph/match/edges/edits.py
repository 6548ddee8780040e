"""What the edges add to a class's cost, told as edits of the regions that speak most against it."""

import numpy as np

from inkgraph.graph.graph import Graph
from inkgraph.match.matcher import Edit, part_name, place_of

MOST_REGIONS = 2
REGION = 0.55  # the radius of one, in the units of a graph
BLUR, APART = 0.7, 2  # in cells: the deviation that finds a region, and the least between two


def edge_edits(query: Graph, ink: np.ndarray, spots: np.ndarray, cost: float) -> list[Edit]:
    """Share the cost by the (x, y, amount) `spots`. `ink` is the class's, aligned."""
    segments, regions, edits = query.segments(), _regions(spots), []
    for middle, against in regions.items():
        theirs, ours = (
            np.abs(side.mean(axis=1) @ (1, 1j) - middle) < REGION for side in (ink, segments)
        )
        edits.append(
            Edit(
                "edges",
                "edges",
                cost * against / sum(regions.values()),
                f"unlike edges {place_of(middle.real, middle.imag)}",
                query_parts=tuple(map(part_name, dict.fromkeys(query.owners[ours].tolist()))),
                ink=ink[theirs],
                query_ink=segments[ours],
            )
        )
    return edits


def _regions(spots: np.ndarray) -> dict[complex, float]:
    """The middle of each region, and the amount around it. There is at least one."""
    places, amounts = spots[:, :2] @ (1, 1j), spots[:, 2].copy()
    cells = np.abs(places[:, None] - places) / abs(places[1] - places[0])
    around, regions = np.exp(-0.5 * (cells / BLUR) ** 2), dict[complex, float]()
    for _ in range(MOST_REGIONS):
        sums = around @ amounts
        peak = sums.argmax()
        if sums[peak] > 0 or not regions:
            pull = around[peak] * amounts.clip(1e-12)
            regions[complex(pull @ places / pull.sum())] = max(float(sums[peak]), 1e-12)
        amounts[cells[peak] < APART] = 0
    return regions
