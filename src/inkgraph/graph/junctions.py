"""Which nodes of a traced skeleton are really one Point, and how they hang together."""

import numpy as np

from inkgraph.graph import geometry as g
from inkgraph.graph.trace import FIRST, FROM, LAST, TO
from inkgraph.kernels import inner_kernel

TINY = 0.1  # a shorter path is a dot, or the inside of one junction
_ROOT, _PART, DEGREE, POINT = range(4)  # what is known of each node


@inner_kernel
def merge_nodes(
    runs: np.ndarray, along: np.ndarray, dot: float, nodes: np.ndarray, traits: np.ndarray
) -> None:
    """Contract tiny runs, then count degrees, components and loops.

    A contracted run inside a larger component gets the nodes -1, and a dot's node has degree 0.
    """
    root, part = np.int64(_ROOT), np.int64(_PART)  # a literal would compile `_find` once for each
    for node in range(len(nodes)):
        nodes[node, _ROOT] = nodes[node, _PART] = node
        nodes[node, DEGREE] = nodes[node, POINT] = 0
    for r in range(len(runs)):  # POINT holds the degrees before contraction, for now
        nodes[runs[r, FROM], POINT] += 1
        nodes[runs[r, TO], POINT] += 1
    for r in range(len(runs)):
        a, b, length = runs[r, FROM], runs[r, TO], along[runs[r, LAST]]
        alone = nodes[a, POINT] == nodes[b, POINT] == 1 and length < dot
        inner = min(nodes[a, POINT], nodes[b, POINT]) > 1 and length < TINY
        if alone or inner or (a == b and runs[r, LAST] - runs[r, FIRST] < 5):
            nodes[_find(nodes, root, a), _ROOT] = _find(nodes, root, b)
            runs[r, TO] = -1
    for r in range(len(runs)):
        a = runs[r, FROM] = _find(nodes, root, runs[r, FROM])
        if runs[r, TO] >= 0:
            b = runs[r, TO] = _find(nodes, root, runs[r, TO])
            nodes[a, DEGREE] += 1
            nodes[b, DEGREE] += 1
            a, b = _find(nodes, part, a), _find(nodes, part, b)
            nodes[a, _PART] = b
            traits[g.LOOPS] += a == b
    for r in range(len(runs)):
        if runs[r, TO] < 0 and nodes[runs[r, FROM], DEGREE]:
            runs[r, FROM] = -1
    for node in range(len(nodes)):
        traits[g.COMPONENTS] += nodes[node, _ROOT] == nodes[node, _PART] == node
        nodes[node, POINT] = -1


@inner_kernel
def _find(nodes: np.ndarray, column: int, node: int) -> int:
    while nodes[node, column] != node:
        node = nodes[node, column]
    return node
