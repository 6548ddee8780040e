"""Discounting the ways in which the edges of one symbol vary."""

import numpy as np

from inkgraph.graph.patches import SIDE
from inkgraph.ink.distort import warp_by, wobbles
from inkgraph.match.edges.maps import edge_maps

SHRINK = 1.5
CLASS_SCATTER = 0.5  # how much real differences within a class count, beside distortions
HALF_TRUSTED = 80  # so many examples show them well enough for half of that
MOST_COPIES, COPIES = 1536, 16  # distorted ones: in all, and of one example
MOST_EXAMPLES = 4096
WOBBLES = 128


def whitening(scatter: np.ndarray, shrink: float = SHRINK) -> np.ndarray:
    """The matrix W under which `rows @ W` vary alike in all directions, if `scatter` is theirs.

    Every direction is first given `shrink` times the mean variance, as few rows show few of them.
    """
    mean = np.trace(scatter) / len(scatter) or 1
    return _inverse_root(scatter / mean + shrink * np.eye(len(scatter), dtype=scatter.dtype)).T


def _inverse_root(matrix: np.ndarray) -> np.ndarray:
    """The inverse Cholesky factor, by halves: NumPy has no quick one, and SciPy loads slowly."""
    if (half := len(matrix) // 2) < 32:
        return np.linalg.inv(np.linalg.cholesky(matrix))
    upper = _inverse_root(matrix[:half, :half])
    link = matrix[half:, :half] @ upper.T
    lower = _inverse_root(matrix[half:, half:] - link @ link.T)
    return np.block([[upper, np.zeros_like(link.T)], [-lower @ link @ upper, lower]])


def scatter_of(patches: np.ndarray, maps: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """How the edge maps of a bounded sample vary: under distortion, and within their classes."""
    copies = 2 * int(np.clip(MOST_COPIES // len(patches), 4, COPIES) // 2)
    sample = patches[:: -(-len(patches) * copies // MOST_COPIES)]
    places = wobbles(WOBBLES, (SIDE, SIDE))
    copied = edge_maps(warp_by(sample.repeat(copies, axis=0), places)).reshape(
        len(sample), copies, -1
    )
    distorted = (copied - copied.mean(axis=1, keepdims=True)).reshape(-1, maps.shape[1])
    order = np.argsort(classes, kind="stable")
    _, firsts, counts = np.unique(classes[order], return_index=True, return_counts=True)
    means = np.add.reduceat(maps[order], firsts) / counts[:, None].astype(np.float32)
    stride = -(-len(maps) // MOST_EXAMPLES)
    written = maps[order[::stride]] - means[np.arange(len(counts)).repeat(counts)[::stride]]
    scatter = distorted.T @ distorted / (len(sample) * (copies - 1))
    return scatter + CLASS_SCATTER / (len(written) + HALF_TRUSTED) * (written.T @ written)
