"""A hand, as its transcribed lines show it: its columns, letters, marks and spaces."""

from collections.abc import Hashable, Sequence
from functools import cached_property
from itertools import chain, groupby, pairwise
from typing import NamedTuple

import numpy as np

from inkgraph.graphemes import SPACE
from inkgraph.ink.drawing import Drawing
from inkgraph.match.scan import strip
from inkgraph.match.scan.alphabet import Alphabet
from inkgraph.match.scan.discriminant import Discriminant, Recipe, class_sums, surprise
from inkgraph.match.scan.habits import Habits
from inkgraph.match.scan.lessons import Lesson, examples_by_line, to_lessons
from inkgraph.match.scan.states import PAPER, first_states, median_widths, state_counts

COLUMNS = Recipe(axes=64, landmarks=600, shrink=0.4, ridge=0.4, sharpness=0.055, doubt=4)
LETTERS = Recipe(axes=96, landmarks=800, shrink=1.0, ridge=0.1, sharpness=0.1)
MARKS = Recipe(axes=80, landmarks=500, shrink=1.0, ridge=0.15, sharpness=0.3)
SPACES = Recipe(axes=24, landmarks=200, shrink=1.0, ridge=0.3, sharpness=0.3)
HEEDS = (4, 2, 1, 0.5, 0.25, 0.1, 0.03)
FEWEST_TO_HALVE = 12
COPIES = 5  # of each line, the first undistorted
MOST_A_CLASS = 600  # rows, which keeps learning quick however many lines there are
JITTER = 0.6  # columns by which the ends of a copy's letters are off
BLANK = 0.5  # of full ink: a darker column is not paper, even if no letter claims it


class Looks(NamedTuple):
    """All that takes long to learn."""

    spread: np.ndarray  # of the usual line, in its own pixels
    widths: np.ndarray  # of each letter
    columns: Discriminant
    letters: Discriminant  # the last class is a span that is no letter
    spaces: Discriminant
    above: Discriminant
    below: Discriminant

    def arrays(self) -> list[np.ndarray]:
        return [self.spread, self.widths, *chain(*self[2:])]


class Hand:
    """The letter after the alphabet's last is the space."""

    def __init__(self, drawings: Sequence[Drawing], labels: Sequence[Hashable]) -> None:
        self.drawings, self.labels, self.alphabet = drawings, labels, Alphabet(labels)
        self.lines = examples_by_line(drawings)
        directions = [line.direction for line in self.lines]
        self.direction = max(directions, key=directions.count)
        self.space = self.alphabet.letters

    @cached_property
    def texts(self) -> list[np.ndarray]:
        """Rows of `Alphabet.spelled` for each line, broken wherever an example was forgotten."""
        rows, texts = np.vstack([self.alphabet.spelled, (self.space, 0, 0)]), []
        for line, examples in self.lines.items():
            found = [
                examples.get(i, -1 if s == SPACE else None) for i, s in enumerate(line.symbols)
            ]
            runs = groupby([-1, *found], lambda example: example is None)
            texts += [rows[list(run)] for forgotten, run in runs if not forgotten]  # type: ignore[index]
        return texts

    def habits(self, side: int, texts: Sequence[np.ndarray]) -> Habits:
        """Of the marks above, or of those below if `side` is 1."""
        pairs = ((text[:, 0].tolist(), text[:, 1 + side].tolist()) for text in texts)
        return Habits(pairs, len(self.alphabet.parts[1 + side]), self.alphabet.markable)

    @cached_property
    def looks(self) -> Looks:
        lessons, spread = to_lessons(self.drawings, self.labels, self.direction.startswith("ttb"))
        examples, starts, stops = (np.concatenate([each[i] for each in lessons]) for i in (1, 2, 3))
        widths = median_widths(self.alphabet.spelled[examples, 0], stops - starts, self.space)
        counts, rng = state_counts(widths), np.random.default_rng(0)
        states = [self._states(lesson, counts) for lesson in lessons]
        marks = [self.alphabet.spelled[:, slot] for slot in (1, 2)]
        columns = _Sample(np.concatenate(states), 1 + counts.sum(), COLUMNS)
        letters = _Sample(self.alphabet.spelled[:, 0], self.space + 1, LETTERS)
        misses = _Sample(np.full(len(examples) // 8 + 1, self.space), self.space + 1, LETTERS)
        sides = [_Sample(each, each.max() + 1, MARKS) for each in marks]
        plain: list[list[np.ndarray]] = [[], []]
        spaced = list(map(self._spaces, lessons))
        spaces = _Sample(np.concatenate(spaced), 2, SPACES)
        for lesson, its_states, its_spaces in zip(lessons, states, spaced, strict=True):
            spelled = self.alphabet.spelled[lesson.examples]
            for copy in range(COPIES):
                table = strip.edge_table(
                    strip.distorted(lesson.strip, rng) if copy else lesson.strip
                )
                off = rng.normal(0, JITTER * (copy > 0), (2, len(spelled)))
                span = (
                    (start := lesson.starts + off[0]),
                    np.maximum(lesson.stops + off[1], start + 1),
                )
                columns.add(strip.column_views(table), its_states)
                letters.add(strip.letter_views(table, *span), spelled[:, 0])
                spaces.add(strip.gap_views(table, *span), its_spaces)
                wrong = strip.letter_views(table, *_wrong_spans(lesson, rng))
                misses.add(wrong, np.full(len(wrong), self.space))
                for below, side in enumerate(sides):
                    side.add(
                        views := strip.mark_views(table, *span, bool(below)), spelled[:, 1 + below]
                    )
                    plain[below] += [views] * (copy == 0)
        letters.kept += misses.kept
        learned = [sample.discriminant() for sample in (columns, letters, spaces)]
        learned += [self._marks(i, sides[i], plain[i], lessons) for i in (0, 1)]
        return Looks(np.array(spread, np.float32), widths.astype(np.float32), *learned)

    def restore(self, arrays: list[np.ndarray]) -> None:
        """Take `Looks.arrays` for the looks, if the kernels, which check no bounds, safely can."""
        spread, widths, *rest = arrays
        each = len(Discriminant._fields)
        looks = Looks(
            spread, widths, *(Discriminant(*rest[i : i + each]) for i in range(0, len(rest), each))
        )
        sound = (
            widths.shape == (self.space,) and ((widths > 0) & (widths < strip.MAX_COLUMNS)).all()
        )
        if sound and looks.columns.offsets.shape == (1 + state_counts(widths).sum(),):
            vars(self)["looks"] = looks

    def _marks(
        self, side: int, sample: "_Sample", views: list[np.ndarray], lessons: list[Lesson]
    ) -> Discriminant:
        """Heeded as far as what half of the lines show helps on the other half.

        Editors add accents that the scribe never wrote, and then the ink says little.
        """
        spelled = self.alphabet.spelled[np.concatenate([lesson.examples for lesson in lessons])]
        sample.add(*_grafted(np.concatenate(views), spelled[:, 0], spelled[:, 1 + side]))
        learned, texts = sample.discriminant(), [self._text_of(lesson) for lesson in lessons]
        if len(lessons) < FEWEST_TO_HALVE or sample.count == 1:
            return learned
        half = len(lessons) // 2
        trial, habits = sample.discriminant(COPIES * half), self.habits(side, texts[:half])
        seen = trial.costs(np.concatenate(views[half:]))
        expected = np.concatenate(
            [habits.costs(t[:, 0].tolist())[t[:, 0] != self.space] for t in texts[half:]]
        )
        marks = np.concatenate([t[t[:, 0] != self.space, 1 + side] for t in texts[half:]])
        chances = [
            np.exp(-surprise(heed * seen + expected)[np.arange(len(marks)), marks])
            for heed in HEEDS
        ]
        heed = HEEDS[np.log(np.add(chances, 0.01)).sum(axis=1).argmax()]
        return learned._replace(weights=heed * learned.weights, offsets=heed * learned.offsets)

    def _text_of(self, lesson: Lesson) -> np.ndarray:
        gaps = np.flatnonzero(self._spaces(lesson)) + 1
        return np.insert(self.alphabet.spelled[lesson.examples], gaps, (self.space, 0, 0), axis=0)

    def _states(self, lesson: Lesson, counts: np.ndarray) -> np.ndarray:
        """Each column's state, or -1 for ink that is no example's."""
        states, firsts = (
            np.where(lesson.strip[strip.BODY].max(axis=0) < BLANK, PAPER, -1),
            first_states(counts),
        )
        for letter, start, stop in zip(
            self.alphabet.spelled[lesson.examples, 0], *lesson[2:], strict=True
        ):
            progress = (np.arange(stop - start) + 0.5) / (stop - start)
            states[start:stop] = firsts[letter] + (progress * counts[letter]).astype(int)
        return states

    def _spaces(self, lesson: Lesson) -> np.ndarray:
        """For each two neighbours, 1 if a space parts them, 0 if nothing does, and else -1."""
        places = [self.drawings[i].place for i in lesson.examples]
        between = [
            a.line.symbols[a.number + 1 : b.number] if a and b else None
            for a, b in pairwise(places)
        ]
        return np.array([len(each) if each in ([], [SPACE]) else -1 for each in between], int)


class _Sample:
    """Rows to learn from, thinned where a class will have more than it needs."""

    def __init__(self, classes: np.ndarray, count: int, recipe: Recipe) -> None:
        coming = COPIES * np.bincount(classes[classes >= 0], minlength=count)
        self.shares = np.r_[MOST_A_CLASS / np.maximum(coming, 1), 0]  # and none of class -1
        self.count, self.recipe, self.rng = count, recipe, np.random.default_rng(0)
        self.kept: list[tuple[np.ndarray, np.ndarray]] = []

    def add(self, rows: np.ndarray, classes: np.ndarray) -> None:
        chosen = self.rng.random(len(classes)) < self.shares[classes]
        self.kept.append((rows[chosen], classes[chosen]))

    def discriminant(self, batches: int | None = None) -> Discriminant:
        rows, classes = map(np.concatenate, zip(*self.kept[:batches], strict=True))
        if not len(rows):  # then every class costs nothing
            rows, classes = np.zeros((1, rows.shape[1]), np.float32), np.zeros(1, int)
        return Discriminant.of(rows, classes, self.count, self.recipe)


def _grafted(
    views: np.ndarray, letters: np.ndarray, marks: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each mark moved onto other letters, so that it is not known by the letter under it."""
    bare = np.flatnonzero(marks == 0)
    sizes = np.bincount(letters[bare], minlength=letters.max() + 1)
    usual = (
        class_sums(views[bare], letters[bare], len(sizes))
        / np.maximum(sizes, 1, dtype=np.float32)[:, None]
    )
    donors = np.flatnonzero((marks > 0) & (sizes[letters] > 0)).repeat(COPIES)
    hosts = bare[np.isin(letters[bare], letters[donors])]
    hosts = np.random.default_rng(0).choice(hosts, len(donors)) if len(donors) else donors
    return (views[donors] - usual[letters[donors]] + views[hosts]).clip(0), marks[donors]


def _wrong_spans(lesson: Lesson, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Spans as wide as letters that straddle two, or take a part of one."""
    widths = rng.permutation(lesson.stops - lesson.starts)
    starts = rng.uniform(lesson.starts[0], lesson.stops[-1], len(widths))
    nearest = np.rint(np.interp(starts, lesson.starts, np.arange(len(widths)))).astype(int)
    off = abs(starts - lesson.starts[nearest]) + abs(starts + widths - lesson.stops[nearest])
    wrong = off > np.median(widths) / 2
    return starts[wrong], (starts + widths)[wrong]
