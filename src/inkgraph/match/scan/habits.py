"""Which marks a letter takes, given the letters around it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

TRUST = 4.0  # sightings that a vaguer description of a place counts for
SURPRISES = 0.05  # the chance of a mark that no habit foretells
FIRST_MARK = 0.1  # how readily a letter that was never marked takes one, beside those that were


class Habits:
    """Counts of marks by place, each smoothed towards those of a vaguer description of it.

    A text is its letters and their marks. Mark 0 is none, and the last letter is the space.
    """

    def __init__(
        self,
        texts: Iterable[tuple[Sequence[int], Sequence[int]]],
        marks: int,
        markable: np.ndarray,
    ) -> None:
        self.space = len(markable)
        self.counts: dict[tuple[int, ...], np.ndarray] = defaultdict(lambda: np.zeros(marks))
        by_letter = np.zeros((self.space + 1, marks))
        for letters, its_marks in texts:
            np.add.at(by_letter, (list(letters), list(its_marks)), 1)
            for places, mark in zip(self._places(letters), its_marks, strict=True):
                for place in places:
                    self.counts[place][mark] += 1
        marked = by_letter[:, 1:].any(axis=1)
        readiness = np.where(marked, 1, np.r_[markable, False] * FIRST_MARK + 1e-30)
        self.priors = np.tile(by_letter[marked].sum(axis=0) + 0.1, (self.space + 1, 1))
        self.priors[:, 1:] *= readiness[:, None]
        self.priors /= self.priors.sum(axis=1, keepdims=True)
        self._chances: dict[tuple[int, ...], np.ndarray] = {}

    def costs(self, letters: Sequence[int]) -> np.ndarray:
        """(letters, marks): how surprising each mark would be at each place in a line."""
        rows = []
        for letter, places in zip(letters, self._places(letters), strict=True):
            chances = self.priors[letter]
            for place in places:
                if place not in self.counts:
                    break
                if place not in self._chances:
                    counts = self.counts[place]
                    self._chances[place] = (counts + TRUST * chances) / (counts.sum() + TRUST)
                chances = self._chances[place]
            rows.append(chances)
        priors = self.priors[list(letters)]
        return -np.log(np.reshape(rows, priors.shape) + SURPRISES * priors)

    def _places(self, letters: Sequence[int]) -> Iterator[list[tuple[int, ...]]]:
        """For each letter, ever closer descriptions of its place."""
        space = self.space
        padded = [space, space, *letters, space, space]
        for at in range(len(letters)):
            earlier, before, letter, after, later = padded[at : at + 5]
            in_word = letter, before == space, after == space, later == space
            yield [
                in_word[:1],
                in_word[:2],
                in_word,
                (*in_word, before, after),
                (*in_word, before, after, earlier, later),
            ]
