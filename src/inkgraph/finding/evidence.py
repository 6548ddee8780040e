"""What counts for and against each class in each box, and the confidence that follows."""

import numpy as np

from inkgraph.finding.boxes import best_apart, overlaps, sizes_of
from inkgraph.finding.scan import Proposals, Scanner
from inkgraph.finding.turns import FREE

# Evidence is in votes: about 1 for a box like the examples.
TURN = 0.35  # the cost of a turn that is not free
SAME, WITHIN = 0.3, 0.7  # boxes clash if they share this much of their union, or of the smaller
_OTHER_VOTES = 0.5  # a vote that is split between classes still says that some symbol is there
_GRAPH, _STEADY = 2.0, 0.1  # graphs count less where classmates cost each other more than this
_SIZE, _SIZE_SPREAD = 0.06, (0.25, 0.45)  # the least and greatest deviation, in octaves
_SHAPE, _SHAPE_SPREAD = 0.03, (0.3, 0.6)
_CROWDING = 0.07  # for each box of its class that it runs into, as squared paper and texture do
_SURE = 0.5  # a find with this much evidence tells of its drawing's scale
_EVEN, _STEEP = 0.45, 9.0  # the evidence at even odds, and the log odds of each vote more
_BLOCK = 256


def weighed(
    found: Proposals, votes: np.ndarray, costs: np.ndarray, usual: np.ndarray, scanner: Scanner
) -> tuple[np.ndarray, np.ndarray]:
    """Each box's class and its evidence. `costs` are of graphs, and infinite if not fitted."""
    trust = _GRAPH * (_STEADY / np.maximum(usual, _STEADY)) ** 2
    others = votes.clip(0).sum(axis=1, keepdims=True) - votes.clip(0)
    evidence = votes + _OTHER_VOTES * others - trust * (costs - usual).clip(max=1)
    evidence = np.where(np.isfinite(costs), evidence - TURN * (found.turns > 0)[:, None], -np.inf)
    evidence -= _SHAPE * _odd_shapes(found, scanner)
    evidence -= _SIZE * _odd_sizes(found.boxes, evidence, scanner)
    classes, best = evidence.argmax(axis=1), evidence.max(axis=1)
    return classes, best - _CROWDING * _crowding(found.boxes, classes, best)


def confidence_of(evidence: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(np.minimum(_STEEP * (_EVEN - evidence), 50)))


def _odd_shapes(found: Proposals, scanner: Scanner) -> np.ndarray:
    owners, widths, heights, _ = scanner.sizes.T
    wide = np.log2(sizes_of(found.boxes)) @ [1, -1] * np.where(found.turns % 2, -1, 1)
    odd = np.empty((len(wide), len(scanner.rules)))
    for k, rule in enumerate(scanner.rules):
        either_way = np.abs if (rule[1::2] == FREE).any() else np.positive
        own = either_way(widths - heights)[owners == k]
        odd[:, k] = _oddness(either_way(wide) - own.mean(), np.clip(own.std(), *_SHAPE_SPREAD))
    return odd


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
    return _oddness(away - np.median([0, *away[sure, classes[sure]]]), spreads)


def _oddness(away: np.ndarray, spread: np.ndarray) -> np.ndarray:
    return (np.abs(away / spread) - 1).clip(0) ** 2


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
