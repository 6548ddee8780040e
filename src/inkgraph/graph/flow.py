"""Which way the pen moved in each part of a drawing, whatever the order of its strokes."""

import numpy as np

from inkgraph.ink.strokes import Strokes

GRID, SPREAD = 4, 0.55  # places along each axis, and how far each listens, in the ink's radii
FLOW_SIZE = 2 * GRID * GRID
STEPS = 64  # about as many, over the whole drawing

_PLACES = (np.indices((GRID, GRID)).reshape(2, -1).T - (GRID - 1) / 2) * 0.8


def flow_of(strokes: Strokes) -> np.ndarray:
    """A row that is negated when the pen is reversed. It is short where the pen went both ways."""
    starts = np.concatenate([line[:-1] for line in strokes])
    moves = np.concatenate([np.diff(line, axis=0) for line in strokes])
    lengths = np.hypot(*moves.T)
    if not lengths.sum():
        return np.zeros(FLOW_SIZE)
    travelled = lengths.cumsum()
    along = (np.arange(STEPS) + 0.5) / STEPS * travelled[-1]
    i = np.searchsorted(travelled, along)
    headings = moves[i] / lengths[i, None]
    points = starts[i] + headings * (along - travelled[i] + lengths[i])[:, None]
    points -= points.mean(axis=0)
    points /= np.sqrt(np.square(points).sum(axis=1).mean()) or 1
    heard = np.exp(-np.square(_PLACES[:, None] - points).sum(axis=2) / (2 * SPREAD**2))
    return (heard @ headings).ravel() / np.linalg.norm(heard.sum(axis=1))
