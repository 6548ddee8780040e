"""Costs for facts about the whole symbol, weighted by how steady the examples keep them."""

import numpy as np

from inkgraph.graph import geometry as g

NAMES = (*g.TRAITS, "proportions", "slant")
# On the scales of `measure`: how much each trait is expected to vary, before any example is seen.
USUAL_SPREADS = np.array([0.09, 0.12, 0.12, 0.12, 0.05, 0.06, 0.12, 0.09, 0.09])
WEIGHTS = 0.00055 * np.array([1, 1, 1.7, 0.6, 0.6, 1, 6.5, 1.7, 1])
USUAL_EXAMPLES = 2  # the expectation counts for this many examples
LIMIT = 10.0  # no trait costs more than this many variances, so a stray speck decides little
TRUST = 0.3  # a steady trait weighs more, by this power of its steadiness

_OFFSETS = np.array([1, 1, 2, 2, 1, 0.3, 0], np.float32)


def measure(traits: np.ndarray, proportions: np.ndarray) -> np.ndarray:
    """(n, len(NAMES)) on scales where a drawing's errors have about the same size everywhere."""
    return np.hstack([np.log(traits + _OFFSETS), proportions])


def unmeasure(measured: np.ndarray) -> np.ndarray:
    """One row of `measure` as counts, shares and ratios again."""
    return np.r_[np.exp(measured[:-2]) - _OFFSETS, np.exp(measured[-2]), measured[-1]]


def centres(measured: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The mean of each group's rows, over the values that are known."""
    known = ~np.isnan(measured)
    sums, counts = np.zeros((2, groups.max() + 1, measured.shape[1]))
    np.add.at(sums, groups, np.where(known, measured, 0))
    np.add.at(counts, groups, known)
    return sums / np.where(counts, counts, np.nan)


class TraitCosts:
    """Learns each trait's variance from how examples differ from their concept's centre."""

    def __init__(self, measured: np.ndarray, concept_of: np.ndarray) -> None:
        middle = centres(measured, concept_of)
        freedom = np.isfinite(measured).sum(axis=0) - np.isfinite(middle).sum(axis=0)
        squares = np.nansum((measured - middle[concept_of]) ** 2, axis=0)
        usual = USUAL_SPREADS**2
        self.variances = (squares + USUAL_EXAMPLES * usual) / (freedom + USUAL_EXAMPLES)
        self.weights = WEIGHTS * np.minimum(usual / self.variances, 9) ** TRUST

    def __call__(self, measured: np.ndarray, expected: np.ndarray) -> np.ndarray:
        """The cost of each trait. One that either side lacks is free."""
        surprise = np.fmax((measured - expected) ** 2 / self.variances, 0)
        return self.weights * surprise / (1 + surprise / LIMIT)
