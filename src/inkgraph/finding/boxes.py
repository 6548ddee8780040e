"""Boxes as rows of left, top, right and bottom, and the eight ways to turn what is in them."""

import numpy as np

from inkgraph.kernels import kernel

TURNS = 8  # turn t is a mirroring from left to right if t > 3, then t quarter turns anticlockwise
_BAND = 256  # boxes


def sizes_of(boxes: np.ndarray) -> np.ndarray:
    return boxes[..., 2:] - boxes[..., :2]


def moved(boxes: np.ndarray, moves: np.ndarray) -> np.ndarray:
    """A move is a shift in box sizes, across and down, and the log of a stretch of each side."""
    sizes = sizes_of(boxes)
    centres, halves = boxes[:, :2] + sizes * (0.5 + moves[:, :2]), sizes * np.exp(moves[:, 2:]) / 2
    return np.hstack([centres - halves, centres + halves])


def grown(boxes: np.ndarray, factor: float) -> np.ndarray:
    return moved(boxes, np.log([[1, 1, factor, factor]]))


def shared_areas(boxes: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The two arrays are broadcast against each other, here and in `overlaps`."""
    low = np.maximum(boxes[..., :2], others[..., :2])
    return (np.minimum(boxes[..., 2:], others[..., 2:]) - low).clip(0).prod(axis=-1)


def overlaps(boxes: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Intersection over union."""
    shared = shared_areas(boxes, others)
    return shared / (sizes_of(boxes).prod(axis=-1) + sizes_of(others).prod(axis=-1) - shared)


def meetings(boxes: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The rows of each box and other that overlap. It takes a band at a time, to stay linear."""
    pairs = [np.empty((2, 0), int)]
    for rows in np.split(np.argsort(boxes[:, 1]), range(_BAND, len(boxes), _BAND)):
        top, bottom = boxes[rows, 1].min(initial=np.inf), boxes[rows, 3].max(initial=0)
        near = np.flatnonzero((others[:, 3] > top) & (others[:, 1] < bottom))
        own, other = np.nonzero(shared_areas(boxes[rows, None], others[near]))
        pairs.append(np.array([rows[own], near[other]]))
    return np.hstack(pairs)


def best_apart(
    boxes: np.ndarray, scores: np.ndarray, overlap: float, within: float = 2
) -> np.ndarray:
    """The boxes, best first, that have no better one kept over them.

    Two clash if they share `overlap` of their union, or `within` of the smaller one.
    """
    order = np.argsort(-scores, kind="stable")
    boxes = np.ascontiguousarray(boxes[order], float)
    return order[_unrivalled(boxes, np.argsort(boxes[:, 0]), float(overlap), float(within))]


def best_of_each(
    boxes: np.ndarray, scores: np.ndarray, groups: np.ndarray, overlap: float
) -> np.ndarray:
    """`best_apart` within each group."""
    members = (np.flatnonzero(groups == group) for group in np.unique(groups))
    kept = (rows[best_apart(boxes[rows], scores[rows], overlap)] for rows in members)
    return np.concatenate([np.empty(0, int), *kept])


@kernel
def _unrivalled(boxes: np.ndarray, across: np.ndarray, overlap: float, within: float) -> np.ndarray:
    kept, lefts, widest = np.ones(len(boxes), np.bool_), boxes[:, 0][across], 0.0
    for i in range(len(boxes)):
        widest = max(widest, boxes[i, 2] - boxes[i, 0])
    for i in range(len(boxes)):
        if not kept[i]:
            continue
        left, top, right, bottom = boxes[i, 0], boxes[i, 1], boxes[i, 2], boxes[i, 3]
        area = (right - left) * (bottom - top)
        for k in range(np.searchsorted(lefts, left - widest), np.searchsorted(lefts, right)):
            j = across[k]
            down = min(bottom, boxes[j, 3]) - max(top, boxes[j, 1])
            if j > i and down > 0:
                shared = down * (min(right, boxes[j, 2]) - max(left, boxes[j, 0]))
                other = (boxes[j, 2] - boxes[j, 0]) * (boxes[j, 3] - boxes[j, 1])
                if shared >= min(overlap * (area + other - shared), within * min(area, other)):
                    kept[j] = False
    return kept


def turned(patches: np.ndarray, turns: np.ndarray | int, back: bool = False) -> np.ndarray:
    """Each square patch in its turn, or taken `back` out of it."""
    turns, result = np.broadcast_to(turns, len(patches)), patches.copy()
    for turn in np.unique(turns[turns > 0]).tolist():
        some = patches[turns == turn]
        quarters = -turn if back and turn < 4 else turn  # a mirroring undoes itself
        result[turns == turn] = np.rot90(some[..., ::-1] if turn > 3 else some, quarters, (1, 2))
    return result


# What each turn does to a step across and down.
MATRICES = np.array(
    [
        np.linalg.matrix_power([[0, 1], [-1, 0]], turn % 4) @ np.diag([-1 if turn > 3 else 1, 1])
        for turn in range(TURNS)
    ]
)


def turned_moves(moves: np.ndarray, turns: np.ndarray) -> np.ndarray:
    shifts, stretches = moves[:, :2, None], moves[:, 2:, None]
    return np.hstack([MATRICES[turns] @ shifts, np.abs(MATRICES[turns]) @ stretches])[..., 0]


def turn_of(matrices: np.ndarray) -> np.ndarray:
    return (matrices[..., None, :, :] == MATRICES).all(axis=(-2, -1)).argmax(axis=-1)
