"""Choosing, at a glance, which examples in which poses are worth aligning."""

from typing import NamedTuple

import numpy as np

from inkgraph.kernels import borrowing_kernel
from inkgraph.lanes import WIDTH, load, spread, total
from inkgraph.match.elastic.shapes import GLANCE_SIZE

_BLOCK = 64  # examples compared with every query before moving on, so that they stay in the cache


class Shortlist(NamedTuple):
    """For each query, its nearest (example, pose) pairs, in order. Spare places are inf away."""

    distances: np.ndarray
    examples: np.ndarray
    poses: np.ndarray
    by_class: np.ndarray  # (queries, classes): the distance to each class's nearest example


def shortlist(
    queries: np.ndarray,
    pose_penalties: np.ndarray,
    class_penalties: np.ndarray,
    examples: np.ndarray,
    classes: np.ndarray,
    places: int,
    places_a_class: int,
    barred: np.ndarray,
) -> Shortlist:
    """Compare glances: `queries` has a row for each pose, and `classes` numbers each example's.

    Class c is further by `pose_penalties[c, pose]` and `class_penalties[query, c]`, and gets at
    most `places_a_class` places. Query i may not choose the example `barred[i]`.
    """
    shape = len(class_penalties), places
    result = Shortlist(
        np.full(shape, np.inf, np.float32),
        np.zeros(shape, np.int64),
        np.zeros(shape, np.int64),
        np.full(class_penalties.shape, np.inf, np.float32),
    )
    # In a large alphabet few classes turn, so most blocks can skip most poses.
    blocks = np.arange(0, len(classes), _BLOCK)
    wanted = np.logical_or.reduceat(np.isfinite(pose_penalties)[classes], blocks)
    penalties = pose_penalties, class_penalties
    _fill(queries, *penalties, examples, classes, wanted, places_a_class, barred, result)
    return result


@borrowing_kernel
def _fill(
    queries: np.ndarray,
    pose_penalties: np.ndarray,
    class_penalties: np.ndarray,
    examples: np.ndarray,
    classes: np.ndarray,
    wanted: np.ndarray,
    places_a_class: int,
    barred: np.ndarray,
    out: Shortlist,
) -> None:
    places = out.distances.shape[1]
    for block in range(0, len(examples), _BLOCK):
        for row in range(len(queries)):
            query, pose = divmod(np.uint32(row), np.uint32(pose_penalties.shape[1]))
            if not wanted[block // _BLOCK, pose]:
                continue
            distances, chosen, poses = out.distances[query], out.examples[query], out.poses[query]
            by_class = out.by_class[query]
            for example in range(block, min(block + _BLOCK, len(examples))):
                its_class = np.uint64(classes[np.uint64(example)])
                penalty = pose_penalties[its_class, pose] + class_penalties[query, its_class]
                if penalty == np.inf or example == barred[query]:
                    continue
                even = odd = spread(0)
                for c in range(0, GLANCE_SIZE, 2 * WIDTH):
                    even += load(queries, row, c) * load(examples, example, c)
                    odd += load(queries, row, c + WIDTH) * load(examples, example, c + WIDTH)
                distance = np.float32(1 + penalty) - total(even + odd)
                by_class[its_class] = min(by_class[its_class], distance)
                if distance >= distances[places - 1]:
                    continue
                place, taken = places - 1, 0
                for k in range(places):  # a full class gives up its own last place
                    taken += classes[np.uint64(chosen[k])] == its_class and distances[k] < np.inf
                    if taken == places_a_class:
                        place = k
                        break
                if distance >= distances[place]:
                    continue
                while place > 0 and distances[place - 1] > distance:
                    distances[place], chosen[place] = distances[place - 1], chosen[place - 1]
                    poses[place] = poses[place - 1]
                    place -= 1
                distances[place], chosen[place], poses[place] = distance, example, pose
