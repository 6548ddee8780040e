"""Reading running text: the scan proposes spans, and whole letters and graphs settle them."""

from collections.abc import Hashable

import numpy as np

from inkgraph.explain.decision import Decision
from inkgraph.ink.band import Band
from inkgraph.ink.marks import Marks
from inkgraph.match.scan import strip
from inkgraph.match.scan.discriminant import surprise
from inkgraph.match.scan.hand import Hand
from inkgraph.match.scan.states import PAPER, first_states, likely_spans, state_counts
from inkgraph.model.recogniser import Recogniser
from inkgraph.read.context import Context
from inkgraph.read.cutouts import FAINT, Cutouts, cut_out, pieces_of_spans
from inkgraph.read.glyph import Choice, Glyph, weigh
from inkgraph.read.lattice import PASSED, Lattice, Search

# Costs are about the log of odds.
BEAM, CLOSE = 12.0, 3.0  # how far behind the best reading a span is kept, and shown to the graphs
A_LETTER = 3.0
WORST_LETTER, WORST_GRAPH = 8.0, 2.0
LETTER_WEIGHT, GRAPH_WEIGHT = 1.0, 1.0
SPACE_COLUMNS = 3
SPACE_FOUND = 1.0
SOFTNESS = 2.5
STRANGE = 1.0  # what a column of a known letter costs at most, on average


class ScanReader:
    def __init__(self, model: Recogniser, hand: Hand) -> None:
        self.model, self.hand, self.looks = model, hand, hand.looks
        self.context = Context.of([text[:, 0].tolist() for text in hand.texts], hand.space + 1)
        self.habits = [hand.habits(side, hand.texts) for side in (0, 1)]
        self.counts = state_counts(self.looks.widths)
        self.typical_width = float(np.median(self.looks.widths[hand.alphabet.spelled[:, 0]]))
        self.column = hand.direction.startswith("ttb")
        self.letter_of_class = np.array([hand.alphabet.numbers[label][0] for label in model.labels])

    def read(self, band: Band) -> list[Glyph]:
        line = _Line(band, strip.step_of(band, float(self.looks.spread)), self.column)
        lattice = self._with_letters(line, self._scanned(line))
        search = self._with_graphs(line, lattice.search(self.context))
        return self._glyphs(line, search)

    def _scanned(self, line: "_Line") -> Lattice:
        """The spans that the columns allow, and the ways over the paper between them."""
        costs = self.looks.columns.costs(strip.column_views(line.table))
        costs -= costs.min(axis=1, keepdims=True)
        spans, paid = likely_spans(costs, first_states(self.counts), self.counts, BEAM)
        paper = np.r_[0, costs[:, PAPER].cumsum()]

        def gaps(letter: int, columns: int) -> Lattice:
            starts, none = np.arange(len(paper) - columns), np.full(len(paper) - columns, PASSED)
            terms = {"scan": paper[columns:] - paper[:-columns]}
            return Lattice(starts, starts + columns, np.full(len(starts), letter), none, terms)

        starts, stops, found = spans.T
        letters = Lattice(starts, stops, found, starts << 32 | stops, {"scan": paid + A_LETTER})
        return Lattice.of(letters, gaps(PASSED, 1), gaps(self.hand.space, SPACE_COLUMNS))

    def _with_letters(self, line: "_Line", lattice: Lattice) -> Lattice:
        """Charge each span for how unlike its letter it is, seen whole."""
        lattice = lattice.search(self.context).within(BEAM)
        steps = np.flatnonzero(lattice.inks != PASSED)
        spans, rows = np.unique(lattice.inks[steps], return_inverse=True)
        views = strip.letter_views(line.table, *np.divmod(spans, 1 << 32))
        charges = np.zeros(len(lattice.starts))
        charges[steps] = surprise(self.looks.letters.costs(views))[rows, lattice.letters[steps]]
        return lattice.charged("edges", LETTER_WEIGHT * np.minimum(charges, WORST_LETTER))

    def _with_graphs(self, line: "_Line", search: Search) -> Search:
        """Where two letters are close for one span, charge each by its graph's cost."""
        lattice = search.lattice
        close = np.flatnonzero((search.regrets < CLOSE) & (lattice.inks != PASSED))
        spans, rivals = np.unique(lattice.inks[close], return_counts=True)
        spans = np.intersect1d(spans[rivals > 1], lattice.inks[search.path])
        if not len(spans) or not GRAPH_WEIGHT:
            return search
        cutouts = line.cut_out(*np.divmod(spans, 1 << 32))
        inked = cutouts.boxes[:, 2] > 0
        by_class = self.model.judge_inks(
            cutouts.inks._replace(
                starts=cutouts.inks.starts[inked], shapes=cutouts.inks.shapes[inked]
            )
        ).costs
        by_letter = np.full((self.hand.space, len(by_class)), np.inf)
        np.minimum.at(by_letter, self.letter_of_class, np.log(by_class.T + 1e-3))
        charges = np.zeros(len(lattice.starts))
        for span, costs in zip(spans[inked], by_letter.T, strict=True):
            steps = np.flatnonzero(lattice.inks == span)
            least = costs[lattice.letters[steps[search.regrets[steps] < CLOSE]]].min()
            charges[steps] = GRAPH_WEIGHT * (costs[lattice.letters[steps]] - least).clip(
                0, WORST_GRAPH
            )
        return lattice.charged("graph", charges).search(self.context)

    def _glyphs(self, line: "_Line", search: Search) -> list[Glyph]:
        lattice, alphabet = search.lattice, self.hand.alphabet
        steps = search.path[lattice.inks[search.path] != PASSED]
        cutouts = line.cut_out(lattice.starts[steps], lattice.stops[steps])
        inked = np.flatnonzero(cutouts.boxes[:, 2] > 0)
        steps, boxes = steps[inked], cutouts.boxes[inked]
        starts, stops, letters = (each[steps] for each in lattice[:3])

        def name(i: int, letter: int) -> Hashable:
            if letter in (PASSED, self.hand.space):
                return None
            taught = letter == letters[i] or (letter, *marks[i]) in alphabet.taught
            return alphabet.label(letter, *(marks[i] if taught else (0, 0)))

        spaces = np.cumsum(lattice.letters[search.path] == self.hand.space)
        spaced = np.diff(spaces[np.searchsorted(search.path, steps)]) > 0
        starts_word = np.r_[False, self._word_gaps(line, starts, stops, spaced)].tolist()
        marks, mark_costs = self._marks(line, starts, stops, letters, starts_word)
        misfits = (lattice.terms["scan"][steps] - A_LETTER) / (stops - starts)
        sizes = (boxes[:, 2:] - boxes[:, :2]).max(axis=1) / (line.step * strip.TYPICAL_SIZE)
        glyphs = []
        for i, (best, *others) in enumerate(weigh(search, steps, SOFTNESS, name)):
            read = {
                alphabet.parts[1 + side][mark]: mark_costs[i][side]
                for side, mark in enumerate(marks[i])
            }
            read = {mark: cost for mark, cost in read.items() if mark}
            confidence = best.confidence * np.exp(-sum(mark_costs[i])).item()
            known = bool(misfits[i] < STRANGE and confidence > 0.5)
            decision = Decision(
                best.label, best.cost + sum(read.values()), confidence, known, tuple(others)
            )
            choice = Choice(search, self.context, steps[i], alphabet.parts[0], read)
            glyphs.append(
                Glyph(
                    decision,
                    cutouts.inks.image(inked[i]),
                    boxes[i],
                    round(sizes.item(i), 3),
                    starts_word[i],
                    choice,
                )
            )
        return glyphs

    def _marks(
        self,
        line: "_Line",
        starts: np.ndarray,
        stops: np.ndarray,
        letters: np.ndarray,
        starts_word: list[bool],
    ) -> tuple[list[list[int]], list[list[float]]]:
        """The likeliest mark above and below each letter, whichever letters it was taught on."""
        marks, costs = np.zeros((len(letters), 2), int), np.zeros((len(letters), 2))
        text = np.insert(letters, np.flatnonzero(starts_word), self.hand.space)
        for side, looks in enumerate((self.looks.above, self.looks.below)):
            if len(looks.offsets) > 1:
                seen = looks.costs(strip.mark_views(line.table, starts, stops, bool(side)))
                total = surprise(
                    seen + self.habits[side].costs(text.tolist())[text != self.hand.space]
                )
                marks[:, side], costs[:, side] = total.argmin(axis=1), total.min(axis=1)
        return marks.tolist(), costs.tolist()

    def _word_gaps(
        self, line: "_Line", starts: np.ndarray, stops: np.ndarray, spaced: np.ndarray
    ) -> np.ndarray:
        """Which gaps part words: by their look, and by whether the search put a space there."""
        tight, wide = self.looks.spaces.costs(strip.gap_views(line.table, starts, stops)).T
        return tight - wide + SPACE_FOUND * (2 * spaced - 1) > 0


class _Line:
    def __init__(self, band: Band, step: float, column: bool) -> None:
        self.ink, self.step, self.column = band.ink, step, column
        self.table = strip.edge_table(strip.to_strip(band, step))
        self.marks = Marks.of(band.ink > FAINT)

    def cut_out(self, starts: np.ndarray, stops: np.ndarray) -> Cutouts:
        ends = ((each - strip.MARGIN) * self.step for each in (starts, stops))
        return cut_out(
            self.ink, self.marks, pieces_of_spans(self.marks, *ends), len(starts), self.column
        )
