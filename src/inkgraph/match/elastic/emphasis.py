"""Raising the weight of a trait that tells apart classes whose ink is nearly the same."""

import numpy as np

from inkgraph.match.elastic.align import Warp, two_way_costs
from inkgraph.match.elastic.shapes import Shapes
from inkgraph.match.elastic.traits import TraitCosts
from inkgraph.match.elastic.trial import trial_examples

BOOST, PASSES = 3.0, 2
SAFE_MARGIN = 1.5  # the log of a cost ratio that needs no help
LEAST_GAIN, LEAST_ERRORS = 0.015, 1.5  # the mean margin must grow by this, and by this many errors


def emphasis(
    shapes: Shapes,
    glances: np.ndarray,
    classes: np.ndarray,
    measured: np.ndarray,
    trait_costs: TraitCosts,
    warp: Warp,
) -> np.ndarray:
    """A factor for each trait: above 1 if that clearly widens the examples' narrow margins.

    A margin compares an example's nearest neighbour in another class with its nearest in its own.
    """
    factors, trial = np.ones(measured.shape[1]), trial_examples(classes)
    if not len(trial):
        return factors
    likeness = glances[trial] @ glances[trial].T - 2 * np.eye(len(trial))
    own = classes[trial, None] == classes[trial]
    other = trial[np.where([own, ~own], likeness, -np.inf).argmax(axis=2)].ravel()
    each = np.tile(trial, 2)
    ink = two_way_costs(shapes, each, shapes, other, warp)
    by_trait = trait_costs(measured[each], measured[other])

    def margins(factors: np.ndarray) -> np.ndarray:
        to_own, to_rival = np.log(ink + by_trait @ factors + 1e-3).reshape(2, -1)
        return np.minimum(to_rival - to_own, SAFE_MARGIN)

    for trait in np.tile(np.arange(len(factors)), PASSES):
        boosted = np.where(np.arange(len(factors)) == trait, BOOST * factors, factors)
        gains = margins(boosted) - margins(factors)
        if gains.mean() > max(LEAST_GAIN, LEAST_ERRORS * gains.std() / np.sqrt(len(gains))):
            factors = boosted
    return factors
