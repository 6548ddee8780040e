"""Which lines are most worth typing next."""

from collections.abc import Sequence
from typing import Protocol

SHORT = 10  # symbols: a line costs this many more to start on, so a scrap does not come first


class Read(Protocol):
    @property
    def confidence(self) -> float | None: ...

    @property
    def known(self) -> bool: ...


def ask_lines(rows: Sequence[Sequence[Read]], count: int) -> list[int]:
    """Indices of up to `count` rows of symbols, those with most doubt for their length first."""
    worth = {i: sum(map(doubt_of, row)) / (len(row) + SHORT) for i, row in enumerate(rows) if row}
    return sorted(worth, key=lambda i: -worth[i])[:count]


def doubt_of(symbol: Read) -> float:
    """From 0 to 2. Ink that is like nothing taught has more than any that is."""
    return (not symbol.known) + (0 if symbol.confidence is None else 1 - symbol.confidence)
