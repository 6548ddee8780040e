"""What follows what in the transcripts, trusted only as far as it foretells them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from inkgraph.kernels import inner_kernel

MEMORY = 3  # letters
# How many sightings the shorter context counts for, for each letter seen after the longer one.
_TRUSTS = 2.0 ** np.arange(0, 9)
_ANY_LETTER = 0.03  # the chance that context has no say, which bounds what it can cost

History = tuple[int, ...]


class Context(NamedTuple):
    """A machine with a state for each history. State h has the entries firsts[h] to firsts[h + 1].

    State 0 is no history, and has an entry for every letter. The others fall back on a shorter one.
    """

    firsts: np.ndarray
    letters: np.ndarray
    chances: np.ndarray
    next_states: np.ndarray
    shorter: np.ndarray
    left_over: np.ndarray  # the share of its chance that a state leaves to the shorter one

    @classmethod
    def of(cls, texts: Sequence[Sequence[int]], letters: int) -> "Context":
        """With no texts, every letter is as likely and costs nothing."""
        followers: dict[History, Counter[int]] = defaultdict(Counter, {(): Counter()})
        texts = list(dict.fromkeys(map(tuple, texts)))  # a row written twice proves nothing more
        sightings = [_histories(text, i) for text in texts for i in range(len(text))]
        for histories, letter in sightings:
            for history in histories:
                followers[history][letter] += 1
        trusts = _held_out_trusts(followers, sightings, letters)
        states = {history: i for i, history in enumerate(sorted(followers, key=len))}
        chances: dict[tuple[History, int], float] = {}
        firsts, left_over = [0], []
        for history in states:
            seen, total = followers[history], followers[history].total()
            prior = trusts[len(history)] * max(len(seen), 1)
            for letter in sorted(seen) if history else range(letters):
                fallback = chances[history[1:], letter] if history else 1 / letters
                chances[history, letter] = (seen[letter] + prior * fallback) / (total + prior)
            firsts.append(len(chances))
            left_over.append(prior / (total + prior))
        next_states = [_longest_known((*history, letter), states) for history, letter in chances]
        return cls(
            np.array(firsts),
            np.array([letter for _, letter in chances]),
            np.array(list(chances.values())),
            np.array(next_states),
            np.array([states[history[1:]] for history in states]),
            np.array(left_over),
        )


@inner_kernel
def follow(context: Context, state: int, letter: int) -> tuple[float, int]:
    """The cost of `letter` next, beside that of a letter drawn by lot, and the state after it."""
    share = 1.0
    while True:
        entry, stop = context.firsts[state], context.firsts[state + 1]
        entry += letter * (state == 0)
        while entry < stop and context.letters[entry] < letter:
            entry += 1
        if entry < stop and context.letters[entry] == letter:
            odds = share * context.chances[entry] * context.firsts[1]
            return -np.log(_ANY_LETTER + (1 - _ANY_LETTER) * odds), context.next_states[entry]
        share, state = share * context.left_over[state], context.shorter[state]


def _histories(text: Sequence[int], at: int) -> tuple[list[History], int]:
    return [tuple(text[at - length : at]) for length in range(min(at, MEMORY) + 1)], text[at]


def _longest_known(history: History, states: dict[History, int]) -> int:
    return states[history] if history in states else _longest_known(history[1:], states)


def _held_out_trusts(
    followers: dict[History, Counter[int]],
    sightings: list[tuple[list[History], int]],
    letters: int,
) -> list[float]:
    """For each length of history, the trust that best foretells each letter from all the others.

    In a cipher or a number nothing does, and so context counts for next to nothing.
    """
    totals = {history: seen.total() for history, seen in followers.items()}
    chances, trusts = np.full(len(sightings), 1 / letters), []
    for length in range(MEMORY + 1):
        counts = np.zeros((3, len(sightings)))
        for i, (histories, letter) in enumerate(sightings):
            if length < len(histories):
                seen = followers[histories[length]]
                others = seen[letter] - 1
                counts[:, i] = others, totals[histories[length]] - 1, len(seen) - (others == 0)
        priors = _TRUSTS[:, None] * np.maximum(counts[2], 1)
        foretold = (counts[0] + priors * chances) / (counts[1] + priors)
        best = int(np.log(foretold).sum(axis=1).argmax())
        chances = foretold[best]
        trusts.append(float(_TRUSTS[best]))
    return trusts
