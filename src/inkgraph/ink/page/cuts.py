"""Where two touching symbols might part."""

import numpy as np

_LEANS = (0.0, -0.2, 0.2, -0.4, 0.4)
_MOST_CUTS = 4


def cut_masks(ink: np.ndarray, narrowest: float) -> list[np.ndarray]:
    """For each likely cut from top to bottom, best first, a mask of what lies left of it.

    A good cut crosses little ink and leaves at least `narrowest` pixels on either side.
    """
    height, width = ink.shape
    y, x = np.indices(ink.shape)
    sheared = [
        np.rint(x + lean * (y - height / 2)).astype(int).clip(0, width - 1) for lean in _LEANS
    ]
    columns = np.array([np.bincount(s.ravel(), ink.ravel() / 255, width) for s in sheared])
    place = np.arange(width)
    costs = columns / height + 0.05 * np.abs(_LEANS)[:, None] + 0.25 * np.abs(place / width - 0.5)
    left_share = np.cumsum(columns, axis=1) / columns[0].sum()
    costs[(np.abs(left_share - 0.5) > 0.4) | (np.minimum(place, width - place) < narrowest)] = (
        np.inf
    )
    masks: list[np.ndarray] = []
    while len(masks) < _MOST_CUTS and np.isfinite(costs).any():
        lean, at = np.unravel_index(costs.argmin(), costs.shape)
        masks.append(sheared[lean] <= at)
        costs[:, np.abs(place - at) < max(2, 0.6 * narrowest)] = np.inf
    return [mask for mask in masks if ink[mask].any() and ink[~mask].any()]
