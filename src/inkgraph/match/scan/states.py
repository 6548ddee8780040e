"""A letter as a chain of states, one for each stretch of its width."""

import numpy as np

from inkgraph.kernels import kernel

PAPER = 0  # the state between letters
COLUMNS_A_STATE = 1.15
STAY, SKIP = 1.0, 2.0  # the cost of one column more in a state, and of passing one by


def state_counts(widths: np.ndarray) -> np.ndarray:
    return np.maximum(2, np.rint(widths / COLUMNS_A_STATE)).astype(np.int64)


def first_states(counts: np.ndarray) -> np.ndarray:
    return PAPER + 1 + np.cumsum(counts) - counts


def median_widths(letters: np.ndarray, widths: np.ndarray, count: int) -> np.ndarray:
    """Of each letter. One that does not occur gets that of all."""
    ordered, sizes = widths[np.lexsort((widths, letters))], np.bincount(letters, minlength=count)
    middles = (np.cumsum(sizes) - sizes + [(sizes - 1) // 2, sizes // 2]).clip(0, len(widths) - 1)
    return np.where(sizes > 0, ordered[middles].mean(axis=0), np.median(widths))


@kernel
def likely_spans(
    costs: np.ndarray, firsts: np.ndarray, counts: np.ndarray, beam: float
) -> tuple[np.ndarray, np.ndarray]:
    """Every (start, stop, letter) of a reading within `beam` of the best, and its cost.

    `costs` is (columns, states). The spans are in the order of their starts.
    """
    columns, far = len(costs), np.float32(1e9)
    best, chains = np.zeros(columns + 1, np.float32), np.full(costs.shape[1], far)
    starts = np.zeros((columns, len(counts)), np.bool_)
    for column in range(columns):
        best[column + 1] = best[column] + costs[column, PAPER]
        for letter in range(len(counts)):
            own = slice(firsts[letter], firsts[letter] + counts[letter])
            _advance(chains[own], best[column], costs[column, own])
            best[column + 1] = min(best[column + 1], chains[own.stop - 1])
    # The same backwards tells which letters could start where, and what the rest would cost.
    rest, chains[:] = np.zeros(columns + 1, np.float32), far
    for column in range(columns - 1, -1, -1):
        rest[column] = rest[column + 1] + costs[column, PAPER]
        for letter in range(len(counts)):
            own = slice(firsts[letter], firsts[letter] + counts[letter])
            _advance(chains[own][::-1], rest[column + 1], costs[column, own][::-1])
            rest[column] = min(rest[column], chains[own.start])
            starts[column, letter] = best[column] + chains[own.start] < best[columns] + beam
    spans, paid = [(0, 0, 0)], [far]
    for start, letter in zip(*np.nonzero(starts)):  # noqa: B905 (numba has no strict)
        own = slice(firsts[letter], firsts[letter] + counts[letter])
        chains[own] = far
        for column in range(start, min(columns, start + 3 * counts[letter])):
            _advance(chains[own], np.float32(0) if column == start else far, costs[column, own])
            if best[start] + chains[own.stop - 1] + rest[column + 1] < best[columns] + beam:
                spans.append((start, column + 1, letter))
                paid.append(chains[own.stop - 1])
    return np.array(spans)[1:], np.array(paid)[1:]


@kernel
def _advance(chain: np.ndarray, entry: np.floating, costs: np.ndarray) -> None:
    """Take one more column into the cheapest ways to reach each state of a letter."""
    before, earlier = entry, np.float32(1e9)
    for state in range(len(chain)):
        here = chain[state]
        chain[state] = costs[state] + min(
            here + np.float32(STAY), before, earlier + np.float32(SKIP)
        )
        before, earlier = here, before
