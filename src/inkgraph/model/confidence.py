"""From costs to probabilities. Only ratios of costs count, so any matcher's scale will do."""

import numpy as np

from inkgraph.match.matcher import Ranking

# Fitted by likelihood on public data sets; benchmarks/confidence.py checks them.
# The log of a class's odds falls with this power of the log of its cost over the winner's.
SHARPNESS, EASING = 5.2, 0.7
STRANGE = 1.8  # a symbol this strange halves the sharpness, since no class explains it
FLOOR = 0.002  # costs below this are as good as equal


def probabilities(ranking: Ranking, strangeness: np.ndarray) -> np.ndarray:
    """(queries, classes). The winner is always the most probable."""
    costs = every_cost(ranking) + FLOOR
    behind = np.log(costs / costs.min(axis=1, keepdims=True))
    odds = np.exp(-SHARPNESS / (1 + (strangeness[:, None] / STRANGE) ** 3) * behind**EASING)
    odds[np.arange(len(odds)), ranking.winners()] += 1e-9  # so that a tie's winner comes first
    return odds / odds.sum(axis=1, keepdims=True)


def tempered(chances: np.ndarray, by_taught: np.ndarray) -> np.ndarray:
    """Guessed labels agree with each other even when wrong, so the taught have half the say.

    The most probable class stays so.
    """
    mean, winners = (chances + by_taught) / 2, (np.arange(len(chances)), chances.argmax(axis=1))
    mean[winners] = mean.max(axis=1) + 1e-9
    return mean / mean.sum(axis=1, keepdims=True)


def every_cost(ranking: Ranking) -> np.ndarray:
    """A class that missed the shortlist is judged by its hint, beside the last that made it."""
    costed, rows = np.isfinite(ranking.costs), np.arange(len(ranking.costs))
    last = np.where(costed, ranking.costs, -np.inf).argmax(axis=1)
    hints = ranking.hints.clip(0, 1e9) + 0.02
    further = np.maximum(1.1 * (hints / hints[rows, last, None]) ** 0.35, 1)
    return np.where(costed, ranking.costs, ranking.costs[rows, last, None] * further).clip(0)
