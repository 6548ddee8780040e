"""One reader for single lines, neat sheets and joined-up hands."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from inkgraph.errors import ImageError
from inkgraph.graphemes import SPACE
from inkgraph.ink.page import Direction, Line
from inkgraph.kernels import map_threads
from inkgraph.model.method import Settings
from inkgraph.model.recogniser import Recogniser
from inkgraph.read.by_parts import PartsReader
from inkgraph.read.by_scan import ScanReader
from inkgraph.read.cutouts import FAINT
from inkgraph.read.glyph import Glyph

MAX_LENGTH = 1_000  # of a line, in the size of its typical symbol


class Reader:
    """Every way to cut a line is weighed in one lattice. What was taught decides who proposes them:
    a scan if the model has a hand for such lines, and else runs of the ink's parts."""

    def __init__(self, model: Recogniser) -> None:
        self.model = model
        lines = {place.line for e in model.examples if (place := e.drawing.place)}
        self.spaces_words = any(SPACE in line.text for line in lines)
        self.direction: Direction = model.hand.direction if model.hand else "ltr"

    def read(
        self, lines: Sequence[Line], column: bool, n_jobs: int | None = None
    ) -> list[list[Glyph]]:
        """The symbols of each line, from the left or the top."""
        inks = [np.ascontiguousarray(line.ink.T if column else line.ink) for line in lines]
        inked = [i for i, ink in enumerate(inks) if ink.max(initial=0) > FAINT]
        if any(inks[i].shape[1] > MAX_LENGTH * lines[i].size for i in inked):
            raise ImageError(f"a line is over the limit of {MAX_LENGTH:,} times its symbols' size")
        read: dict[int, list[Glyph]] = {}
        if (scan := self._scan) and scan.column == column:
            rows = map_threads(lambda i: scan.read(inks[i], lines[i].size), inked, n_jobs)
            read |= zip(inked, rows, strict=True)
        if left := [i for i in inked if not read.get(i)]:
            rows = self._parts.read([(inks[i], lines[i].size) for i in left], column, n_jobs)
            read |= zip(left, rows, strict=True)
        return [read.get(i, []) for i in range(len(lines))]

    @cached_property
    def cutter(self) -> Recogniser:
        """The model under the default method, in whose costs the lattice is weighed."""
        return self.model.with_settings(self.model.settings._replace(method=Settings().method))

    @cached_property
    def _scan(self) -> ScanReader | None:
        return ScanReader(self.cutter, hand) if (hand := self.model.hand) else None

    @cached_property
    def _parts(self) -> PartsReader:
        return PartsReader(self.cutter)


@lru_cache(maxsize=2)
def reader_of(model: Recogniser) -> Reader:
    return Reader(model)
