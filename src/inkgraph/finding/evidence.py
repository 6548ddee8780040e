"""What counts for and against each class in each box, and the confidence that follows."""

import numpy as np

from inkgraph.finding.boxes import best_apart, overlaps, sizes_of
from inkgraph.finding.scan import Proposals, Scanner

# Evidence is in votes: about 1 for a box like the examples.
TURN = 0.35  # the cost of a turn that is not free
SAME, WITHIN = 0.3, 0.7  # boxes clash if they share this much of their union, or of the smaller
_OTHER_VOTES = 0.5  # a vote that is split between classes still says that some symbol is there
_GRAPH, _STEADY = 1.0, 0.1  # graphs count less where classmates cost each other more than this
_SIZE, _SIZE_SPREAD = 0.06, (0.25, 0.45)  # the least and greatest deviation, in octaves
_CROWDING = 0.07  # for each box of its class that it runs into, as squared paper and texture do
_FAINT, _SURE = 0.1, 0.5  # the evidence of a doubtful box lies between these
_PRIOR = 0.1  # where doubtful boxes outnumber sure ones, a drawing is cluttered, and all count less
_EVEN, _STEEP = 0.45, 9.0  # the evidence at even odds, and the log odds of each vote more
_SUREST = 0.95  # some ink is just like a taught symbol, and is something else
_BLOCK = 256


def weighed(
    found: Proposals, votes: np.ndarray, costs: np.ndarray, usual: np.ndarray, scanner: Scanner
) -> tuple[np.ndarray, np.ndarray]:
    """Each box's class and its evidence. `costs` are of graphs, and infinite if not fitted."""
    strain = _GRAPH * (_STEADY / np.maximum(usual, _STEADY)) ** 2 * (costs - usual).clip(max=1)
    others = votes.clip(0).sum(axis=1, keepdims=True) - votes.clip(0)
    evidence = votes + _OTHER_VOTES * others - strain - TURN * (found.turns > 0)[:, None]
    evidence[np.isinf(costs)] = -np.inf
    evidence -= _SIZE * _odd_sizes(found.boxes, evidence, scanner)
    # Graphs tell classes apart better than they tell symbols from clutter, and count twice here.
    classes, best = (evidence - strain).argmax(axis=1), evidence.max(axis=1)
    best -= _CROWDING * _crowding(found.boxes, classes, best)
    peaks = best[best_apart(found.boxes, best, SAME, WITHIN)]
    sure, doubtful = np.sum(peaks > _SURE), np.sum((peaks > _FAINT) & (peaks <= _SURE))
    return classes, best + _PRIOR * np.log((sure + 1) / (doubtful + 1))


def confidence_of(evidence: np.ndarray) -> np.ndarray:
    chance = 1 / (1 + np.exp(np.minimum(_STEEP * (_EVEN - evidence), 50)))
    return np.minimum(chance, 0.5 + (2 * _SUREST - 1) * (chance - 0.5))


def _odd_sizes(boxes: np.ndarray, evidence: np.ndarray, scanner: Scanner) -> np.ndarray:
    """On the scale that the drawing's surest finds share."""
    owners, widths, heights, scaled = scanner.sizes.T
    means, spreads = np.zeros(evidence.shape[1]), np.full(evidence.shape[1], np.inf)
    for k in np.unique(owners[scaled > 0]).astype(int):
        own = (widths + heights)[(owners == k) & (scaled > 0)] / 2
        means[k], spreads[k] = np.median(own), np.clip(own.std(), *_SIZE_SPREAD)
    away, classes = np.log2(sizes_of(boxes)).mean(axis=1)[:, None] - means, evidence.argmax(axis=1)
    sure = np.flatnonzero((evidence.max(axis=1) > _SURE) & np.isfinite(spreads[classes]))
    sure = sure[best_apart(boxes[sure], evidence[sure, classes[sure]], SAME, WITHIN)]
    away -= np.median([0, *away[sure, classes[sure]]])
    return (np.abs(away / spreads) - 1).clip(0) ** 2


def _crowding(boxes: np.ndarray, classes: np.ndarray, evidence: np.ndarray) -> np.ndarray:
    """A band of the drawing at a time, so that the work grows only with its area."""
    peaks, counts = best_apart(boxes, evidence, SAME), np.zeros(len(boxes))
    for rows in np.split(np.argsort(boxes[:, 1]), range(_BLOCK, len(boxes), _BLOCK)):
        top, bottom = boxes[rows, 1].min(initial=np.inf), boxes[rows, 3].max(initial=0)
        near = peaks[(boxes[peaks, 3] > top) & (boxes[peaks, 1] < bottom)]
        shared = overlaps(boxes[rows, None], boxes[near])
        counts[rows] = (
            (shared > 0) & (shared < SAME) & (classes[rows, None] == classes[near])
        ).sum(1)
    return counts
