"""Reading running text: the scan proposes spans, and whole letters and graphs settle them."""

from collections.abc import Hashable

import numpy as np

from inkgraph.ink.band import Band, band_of
from inkgraph.ink.morphology import reduce
from inkgraph.match.scan import strip
from inkgraph.match.scan.discriminant import surprise
from inkgraph.match.scan.hand import Hand
from inkgraph.model.recogniser import Recogniser
from inkgraph.read.context import Context
from inkgraph.read.cutouts import Spans
from inkgraph.read.glyph import Choice, Glyph, decide, weigh
from inkgraph.read.lattice import PASSED, Search
from inkgraph.read.scanned import Scanned

CLOSE = 3.0  # how far behind the best reading a letter is still shown to the graphs
GRAPH_WEIGHT, WORST_GRAPH = 2.0, 2.0
SPACE_FOUND = 1.0  # the say of the search in whether a gap is a space
SOFTNESS = 2.5
UNLIKE, USUAL_LIKENESS, LIKENESS_WEIGHT = 0.35, 0.65, 2.0
AMPLE, INEXPERIENCE = 700, 0.7  # with fewer examples a hand is surer than it has reason to be
ZOOM_SLACK = 0.11  # a line whose letters are further off their taught widths is scanned again
POOR_FIT, OTHER_ZOOMS = 0.6, (0.8, 1.25)


class ScanReader:
    def __init__(self, model: Recogniser, hand: Hand) -> None:
        self.model, self.hand, self.looks = model, hand, hand.looks
        self.context = Context.of([text[:, 0].tolist() for text in hand.texts], hand.space + 1)
        self.habits = [hand.habits(side, hand.texts) for side in (0, 1)]
        self.inexperience = INEXPERIENCE * max(np.log(AMPLE / len(hand.drawings)), 0)
        self.column = hand.direction.startswith("ttb")
        self.letter_of_class = np.array([hand.alphabet.numbers[label][0] for label in model.labels])

    def read(self, ink: np.ndarray, size: float) -> list[Glyph]:
        """`ink` runs across, and `size` is that of its typical mark."""
        factor = max(1, int(size / strip.TYPICAL_SIZE))  # a strip shows no finer detail
        band = band_of(reduce(ink, factor) if factor > 1 else ink)
        line = self._at_best_scale(band, float(self.looks.spread) / factor)
        spans = Spans(band.ink, line.step, self.column)
        glyphs = self._glyphs(line, spans, self._with_graphs(line.search, spans))
        return [glyph._replace(box=factor * glyph.box) for glyph in glyphs]

    def _at_best_scale(self, band: Band, usual: float) -> Scanned:
        """The spread of its ink is a first guess, which the letters that it then shows correct."""

        def best_of(line: Scanned, *zooms: float) -> Scanned:
            others = (Scanned(self.hand, self.context, band, line.step * zoom) for zoom in zooms)
            return max([line, *others], key=lambda each: each.fit)

        line = Scanned(self.hand, self.context, band, strip.step_of(band, usual))
        if line.fit < POOR_FIT:
            line = best_of(line, *OTHER_ZOOMS)
        # The better it fits already, the less another scan can gain.
        settled = abs(np.log(line.zoom)) < ZOOM_SLACK * line.fit**2
        return line if settled else best_of(line, line.zoom)

    def _with_graphs(self, search: Search, spans: Spans) -> Search:
        """Where two letters are close for one span, charge each by its graph's cost."""
        lattice = search.lattice
        close = (search.regrets < CLOSE) & (lattice.inks != PASSED)
        contested, rivals = np.unique(lattice.inks[close], return_counts=True)
        contested = np.intersect1d(contested[rivals > 1], lattice.inks[search.path])
        if not len(contested) or not GRAPH_WEIGHT:
            return search
        inks, boxes = spans.cut_out(*np.divmod(contested, 1 << 32))
        inked = boxes[:, 2] > 0
        by_class = self.model.judge_inks(inks.take(inked))
        by_letter = np.full((self.hand.space, inked.sum()), np.inf)
        np.minimum.at(by_letter, self.letter_of_class, np.log(by_class.costs.T.clip(0) + 1e-3))
        charges = np.zeros(len(lattice.starts))
        for span, costs in zip(contested[inked], by_letter.T, strict=True):
            steps = np.flatnonzero(lattice.inks == span)
            costs = costs[lattice.letters[steps]]
            charges[steps] = GRAPH_WEIGHT * (costs - costs[close[steps]].min()).clip(0, WORST_GRAPH)
        return lattice.charged("graph", charges).search(self.context)

    def _glyphs(self, line: Scanned, spans: Spans, search: Search) -> list[Glyph]:
        lattice, alphabet = search.lattice, self.hand.alphabet
        steps = search.symbols
        inks, boxes = spans.cut_out(lattice.starts[steps], lattice.stops[steps])
        if not len(inked := np.flatnonzero(boxes[:, 2] > 0)):
            return []
        steps, boxes = steps[inked], boxes[inked]
        found = lattice.starts[steps], lattice.stops[steps], lattice.letters[steps]
        likenesses = line.likeness(lattice.inks[steps], found[2])
        starts_word = self._word_starts(line, search, steps)
        marks, mark_costs = self._marks(line, *found, starts_word)

        def name(i: int, letter: int) -> Hashable:
            if letter in (PASSED, self.hand.space):
                return None
            keeps_marks = letter == found[2][i] or (letter, *marks[i]) in alphabet.taught
            return alphabet.label(letter, *(marks[i] if keeps_marks else (0, 0)))

        paid = (mark_costs * np.greater(marks, 0)).sum(axis=1)
        doubts = self.inexperience + LIKENESS_WEIGHT * (USUAL_LIKENESS - likenesses.clip(0, 1))
        decisions = decide(
            weigh(search, steps, SOFTNESS, name, paid),
            doubts,
            likenesses > UNLIKE,
            mark_costs.sum(axis=1),
        )
        sizes, glyphs = spans.sizes(boxes), []
        for i, decision in enumerate(decisions):
            read = {
                alphabet.parts[1 + side][mark]: mark_costs.item(i, side)
                for side, mark in enumerate(marks[i])
                if mark
            }
            choice = Choice(search, self.context, steps[i], alphabet.parts[0], read)
            glyphs.append(
                Glyph(decision, inks.image(inked[i]), boxes[i], sizes[i], starts_word[i], choice)
            )
        return glyphs

    def _word_starts(self, line: Scanned, search: Search, steps: np.ndarray) -> list[bool]:
        """Which gaps part words: by their look, and by whether the search put a space there."""
        lattice = search.lattice
        spaces = np.cumsum(lattice.letters[search.path] == self.hand.space)
        spaced = np.diff(spaces[np.searchsorted(search.path, steps)]) > 0
        views = strip.gap_views(line.table, lattice.starts[steps], lattice.stops[steps])
        tight, wide = self.looks.spaces.costs(views).T
        return [False, *(tight - wide + SPACE_FOUND * (2 * spaced - 1) > 0).tolist()]

    def _marks(
        self,
        line: Scanned,
        starts: np.ndarray,
        stops: np.ndarray,
        letters: np.ndarray,
        starts_word: list[bool],
    ) -> tuple[list[list[int]], np.ndarray]:
        """The likeliest mark above and below each letter, whichever letters it was taught on."""
        marks, costs = np.zeros((len(letters), 2), int), np.zeros((len(letters), 2))
        text = np.insert(letters, np.flatnonzero(starts_word), self.hand.space)
        for side, looks in enumerate((self.looks.above, self.looks.below)):
            if len(looks.offsets) > 1:
                seen = looks.costs(strip.mark_views(line.table, starts, stops, bool(side)))
                expected = self.habits[side].costs(text.tolist())[text != self.hand.space]
                total = surprise(seen + expected)
                marks[:, side], costs[:, side] = total.argmin(axis=1), total.min(axis=1)
        return marks.tolist(), costs
