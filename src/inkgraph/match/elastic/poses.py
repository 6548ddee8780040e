"""The views, turns and mirrorings in which a query is tried, and what each class charges."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from inkgraph.match.elastic.shapes import pose_matrices
from inkgraph.match.matcher import Manner

TILT = 24  # degrees that are tried either way, even when a symbol may not turn
TURN_STEP, COARSE_STEP = 10, 20  # degrees between poses
TILT_COST, TURN_COST = 0.012, 0.005
AT_A_GLANCE = 3.5  # a pose's cost, on the scale of glances


class Poses(NamedTuple):
    """In pose i a query is mirrored if `mirrored[i]`, and then turned clockwise by `degrees[i]`."""

    degrees: np.ndarray
    mirrored: np.ndarray
    outlined: np.ndarray  # whether it is seen as a silhouette
    matrices: np.ndarray
    costs: np.ndarray  # (manners, poses): inf where the manner does not allow the pose

    def undone(self, pose: int) -> tuple[float, bool]:
        """The turn and mirroring that lead back from a template to the query."""
        degrees, mirrored = float(self.degrees[pose]), bool(self.mirrored[pose])
        return degrees if mirrored else 0 - degrees, mirrored


def poses_for(
    manners: Sequence[Manner], step: int = TURN_STEP, tilts: Sequence[int] = (-TILT, TILT)
) -> Poses:
    """Every pose that one of the manners allows, view by view, from upright."""
    allowed = {manner: _prices(manner, step, tilts) for manner in set(manners)}
    poses = sorted(set().union(*allowed.values()), key=lambda p: (p[0], p[1], abs(p[2]), p[2]))
    rows = {m: [prices.get(pose, np.inf) for pose in poses] for m, prices in allowed.items()}
    outlined, mirrored, degrees = map(np.array, zip(*poses, strict=True))
    costs = np.array([rows[manner] for manner in manners])
    return Poses(degrees, mirrored, outlined, pose_matrices(degrees, mirrored), costs)


def _prices(manner: Manner, step: int, tilts: Sequence[int]) -> dict[tuple[bool, bool, int], float]:
    """True is free. Other freedoms cost a little, so that upright wins where it fits too."""
    turn_cost = 0.0 if manner.rotate is True else TURN_COST if manner.rotate else TILT_COST
    return {
        (manner.outlined, mirrored, degrees): max(
            turn_cost * min(abs(degrees) / TILT, 1),
            TURN_COST * (mirrored and manner.mirror is not True),
        )
        for mirrored in {False, bool(manner.mirror)}
        for degrees in (range(-180, 180, step) if manner.rotate else (0, *tilts))
    }
