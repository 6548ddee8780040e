"""Text as the symbols that a reader sees, and a symbol as a letter with its marks."""

import unicodedata
from collections.abc import Hashable, Sequence
from itertools import groupby
from typing import Any, NamedTuple

SPACE = " "

_BELOW = (202, 218, 220, 222, 233, 240)  # Unicode's combining classes for marks under a letter
_UNSEEN = dict.fromkeys([0x200B, 0x200E, 0x200F, 0xFEFF, *range(0x202A, 0x202F)])


class Spelling(NamedTuple):
    """A label in parts. Only a single grapheme can have marks."""

    letter: Any
    above: str = ""
    below: str = ""

    @property
    def label(self) -> Any:
        marks = self.above + self.below
        return unicodedata.normalize("NFC", self.letter + marks) if marks else self.letter


def words_of(text: str) -> list[str]:
    """The words of a line in NFC, less the characters that leave no ink."""
    words: list[str] = []
    for word in text.translate(_UNSEEN).split():
        # Transcribers set a raised mark apart so that it shows, but it is the last letter's.
        words.append(
            (words.pop() if words and unicodedata.category(word[0]) == "Mn" else "") + word
        )
    return [unicodedata.normalize("NFC", word) for word in words]


def graphemes(text: str) -> list[str]:
    """The symbols of a line, with one SPACE between words."""
    import regex

    found = [symbol for word in words_of(text) for symbol in (*regex.findall(r"\X", word), SPACE)]
    return found[:-1]


def spelling(label: Hashable) -> Spelling:
    if not isinstance(label, str):
        return Spelling(label)
    letter, marks = (parts := unicodedata.normalize("NFD", label))[:1], parts[1:]
    if not marks or any(unicodedata.category(mark) != "Mn" for mark in marks):
        return Spelling(label)
    below = "".join(mark for mark in marks if unicodedata.combining(mark) in _BELOW)
    return Spelling(letter, "".join(mark for mark in marks if mark not in below), below)


def takes_marks(letter: object) -> bool:
    return isinstance(letter, str) and len(letter) == 1 and letter.isalpha()


def runs_leftwards(text: str) -> bool:
    """Whether most of the letters are of a script that is written from the right."""
    kinds = [unicodedata.bidirectional(character) for character in text]
    return kinds.count("R") + kinds.count("AL") > kinds.count("L")


def mirrored_order(labels: Sequence[Any]) -> list[int]:
    """From reading order to left to right, or back, in a line that is read from the right.

    Among Hebrew or Arabic letters, a number still runs from the left.
    """
    texts = list(map(str, labels))
    numbers_stay = runs_leftwards("".join(texts))
    runs = groupby(reversed(range(len(texts))), lambda i: numbers_stay and texts[i].isdecimal())
    return [i for is_number, run in runs for i in (sorted(run) if is_number else run)]
