"""A model's labels as letters that may carry marks above and below."""

from collections.abc import Hashable, Sequence

import numpy as np

from inkgraph.graphemes import Spelling, spelling, takes_marks


class Alphabet:
    """`parts` lists the letters, the marks above and those below, which start with "".

    `spelled[i]` gives example i's number in each.
    """

    def __init__(self, labels: Sequence[Hashable]) -> None:
        spellings = {label: spelling(label) for label in labels}
        self.parts = [
            sorted({each[slot] for each in spellings.values()} | ({""} if slot else set()))
            for slot in range(len(Spelling._fields))
        ]
        numbers = [{part: i for i, part in enumerate(parts)} for parts in self.parts]
        self.numbers = {
            label: [numbers[slot][part] for slot, part in enumerate(each)]
            for label, each in spellings.items()
        }
        self.spelled = np.array([self.numbers[label] for label in labels])
        self.taught = {tuple(numbers): label for label, numbers in self.numbers.items()}
        self.letters = len(self.parts[0])
        self.markable = np.array(list(map(takes_marks, self.parts[0])))

    def label(self, *numbers: int) -> Hashable:
        """The label as it was taught, or else as Unicode composes it."""
        if numbers in self.taught:
            return self.taught[numbers]
        return Spelling(*(parts[i] for parts, i in zip(self.parts, numbers, strict=True))).label
