"""A transcript as one chain of links, and how likely each column of its line is to be at each."""

from typing import NamedTuple

import numpy as np

from inkgraph.kernels import kernel
from inkgraph.match.scan.states import PAPER, SKIP, STAY

GAP = -1
OPENING = 1.0  # the cost of a gap inside a word
CLOSING = 5.0  # and of none between words
REACH = 256  # links from where its ink would put it that a column may be, which keeps time linear


class Chain(NamedTuple):
    """The links of every symbol in turn, with one for the gap before and after each."""

    states: np.ndarray  # those that the line uses, from PAPER up
    slots: np.ndarray  # of each link, in `states`
    owners: np.ndarray
    progress: np.ndarray  # through its symbol, from 0 to 1
    odds: np.ndarray  # (links, 4): of coming from itself, and from each of the three before it


def chain_of(text: np.ndarray, counts: np.ndarray, firsts: np.ndarray, kinds: np.ndarray) -> Chain:
    """Letter k has `counts[k]` links, which share the `kinds[k]` states from `firsts[k]`."""
    symbols = np.flatnonzero(text != GAP)
    sizes = counts[text[symbols]] + 1
    owners = symbols.repeat(sizes)
    letters = text[owners]
    progress = (np.arange(len(owners)) - (sizes.cumsum() - sizes).repeat(sizes) + 0.5) / counts[
        letters
    ]
    states = firsts[letters] + (progress * kinds[letters]).astype(int)
    gap = np.r_[True, progress > 1]
    tight = gap & np.r_[False, np.r_[text, GAP][owners + 1] != GAP]
    passing = np.where(tight, 0, np.where(gap, CLOSING, SKIP))
    costs = np.full((len(gap), 4), np.inf)
    costs[:, 0], costs[:, 1] = STAY * ~gap, OPENING * tight
    costs[2:, 2] = costs[2:, 1] + passing[1:-1]
    costs[3:, 3] = np.where(gap[1:-2] | gap[2:-1], costs[3:, 2] + passing[1:-2], np.inf)
    used, slots = np.unique(np.where(gap, PAPER, np.r_[0, states]), return_inverse=True)
    return Chain(
        used, slots, np.where(gap, GAP, np.r_[0, owners]), np.r_[0, progress] * ~gap, np.exp(-costs)
    )


def occupancy(chain: Chain, costs: np.ndarray, inked: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The chances of `costs`' (columns, states) over all alignments, and each likeliest link."""
    links, width = len(chain.slots), min(len(chain.slots), 2 * REACH)
    lows = (np.cumsum(inked) / inked.sum() * links - REACH).astype(np.int64).clip(0, links - width)
    likelihoods = np.exp(np.maximum(costs.min(axis=1, keepdims=True) - costs, -30), dtype=float)
    return _forward_backward(
        likelihoods, chain.slots, np.pad(chain.odds.T, ((0, 0), (0, 3))).copy(), lows, width
    )


@kernel
def _forward_backward(
    likelihoods: np.ndarray, slots: np.ndarray, odds: np.ndarray, lows: np.ndarray, width: int
) -> tuple[np.ndarray, np.ndarray]:
    """Column t is at one of the `width` links from `lows[t]`."""
    columns, links = len(likelihoods), len(slots)
    least = 1e-150  # so that a line which cannot fit still gets an answer, and nothing is denormal
    forward, now = np.empty((columns, width)), np.zeros(links + 3)
    now[3] = 1
    for t in range(columns):
        low, row = lows[t], forward[t]
        for i in range(width):
            link, reaching = np.uint64(low + i), 0.0
            for back in range(4):
                reaching += now[np.uint64(low + i + 3 - back)] * odds[back, link]
            row[i] = reaching * likelihoods[t, np.uint64(slots[link])] + least
        scale = 1 / row.sum()
        now[low : low + 3] = 0
        for i in range(width):
            now[np.uint64(low + i + 3)] = row[i] * scale
    chances, likeliest = np.zeros(likelihoods.shape, np.float32), np.empty(columns, np.int64)
    now[:], backward = 0, np.empty(width)
    now[links - 1] = 1
    for t in range(columns - 1, -1, -1):
        low, row = lows[t], forward[t]
        for i in range(width):
            leaving = least
            for on in range(4):
                leaving += now[np.uint64(low + i + on)] * odds[on, np.uint64(low + i + on)]
            backward[i] = leaving
            row[i] *= leaving
        scale, share = 1 / backward.sum(), 1 / row.sum()
        now[low + width : low + width + 3] = 0
        for i in range(width):
            slot = np.uint64(slots[np.uint64(low + i)])
            now[np.uint64(low + i)] = backward[i] * scale * likelihoods[t, slot]
            if row[i] * share > 1e-4:
                chances[t, slot] += row[i] * share
        likeliest[t] = low + row.argmax()
    return chances, likeliest
