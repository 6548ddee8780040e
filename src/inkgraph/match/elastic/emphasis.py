"""Raising the weight of a trait that tells apart classes whose ink is nearly the same."""

import numpy as np

from inkgraph.match.elastic.traits import TraitCosts
from inkgraph.match.elastic.trial import Pairs

BOOST, PASSES = 3.0, 2
SAFE_MARGIN = 1.5  # the log of a cost ratio that needs no help
LEAST_GAIN, LEAST_ERRORS = 0.015, 1.5  # the mean margin must grow by this, and by this many errors


def emphasis(trial: Pairs, measured: np.ndarray, trait_costs: TraitCosts) -> np.ndarray:
    """A factor for each trait: above 1 if that clearly widens the examples' narrow margins.

    A margin compares an example's nearest neighbour in another class with its nearest in its own.
    """
    factors = np.ones(measured.shape[1])
    if not len(trial.each):
        return factors
    by_trait = trait_costs(measured[trial.each], measured[trial.nearest])

    def margins(factors: np.ndarray) -> np.ndarray:
        to_own, to_rival = np.log(trial.costs + by_trait @ factors + 1e-3)
        return np.minimum(to_rival - to_own, SAFE_MARGIN)

    for trait in np.tile(np.arange(len(factors)), PASSES):
        boosted = np.where(np.arange(len(factors)) == trait, BOOST * factors, factors)
        gains = margins(boosted) - margins(factors)
        if gains.mean() > max(LEAST_GAIN, LEAST_ERRORS * gains.std() / np.sqrt(len(gains))):
            factors = boosted
    return factors
