"""A hand, as its transcribed lines show it: its columns, letters, marks and spaces."""

from collections.abc import Hashable, Sequence
from functools import cached_property
from itertools import chain, groupby, pairwise
from operator import is_
from typing import NamedTuple

import numpy as np

from inkgraph.graphemes import SPACE
from inkgraph.ink.drawing import Drawing
from inkgraph.match.scan import strip
from inkgraph.match.scan.alphabet import Alphabet
from inkgraph.match.scan.discriminant import Discriminant, Recipe, Tally, class_sums, surprise
from inkgraph.match.scan.habits import Habits
from inkgraph.match.scan.lessons import Lesson, examples_by_line, to_lessons
from inkgraph.match.scan.states import PAPER, first_states, median_widths, state_counts

COLUMNS = Recipe(axes=64, landmarks=600, shrink=0.4, ridge=0.4, sharpness=0.055, doubt=4)
LETTERS = Recipe(axes=96, landmarks=800, shrink=1.0, ridge=0.1, sharpness=0.1)
MARKS = Recipe(axes=80, landmarks=500, shrink=1.0, ridge=0.15, sharpness=0.3)
SPACES = Recipe(axes=24, landmarks=200, shrink=1.0, ridge=0.3, sharpness=0.3)
HEEDS = (4, 2, 1, 0.5, 0.25, 0.1, 0.03)
FEWEST_TO_HALVE = 12
BESIDE_A_CROP = 12  # lines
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


class _Learned(NamedTuple):
    """The looks before they are solved for."""

    spread: float
    widths: np.ndarray
    tallies: list[Tally]  # in the order of `Looks`
    heeds: list[float]  # of the marks above, and of those below


class Hand:
    """The letter after the alphabet's last is the space."""

    def __init__(self, drawings: Sequence[Drawing], labels: Sequence[Hashable]) -> None:
        self.drawings, self.labels, self.alphabet = drawings, labels, Alphabet(labels)
        self.lines = examples_by_line(drawings)
        directions = [line.direction for line in self.lines]
        self.direction = max(directions, key=directions.count)
        self.runs_down, self.space = self.direction.startswith("ttb"), self.alphabet.letters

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
        spread, widths, tallies, heeds = self._learned
        solved = [tally.solved() for tally in tallies]
        for at, heed in enumerate(heeds, -len(heeds)):
            marks = solved[at]
            solved[at] = marks._replace(weights=heed * marks.weights, offsets=heed * marks.offsets)
        return Looks(np.array(spread, np.float32), widths.astype(np.float32), *solved)

    @property
    def has_sums(self) -> bool:
        """Whether drafts can be made from it. Looks that came from a file have no sums."""
        return "_learned" in vars(self)

    def learn_sums(self) -> None:
        self._learned  # noqa: B018

    def drafted_from(self, earlier: "Hand") -> "Hand | None":
        """A quick likeness of this hand, if it is `earlier` with more examples.

        They are added to the earlier sums. So its looks depend on when each came, and are never
        saved.
        """
        held = len(earlier.drawings)
        if not (
            earlier.has_sums
            and self.direction == earlier.direction
            and self.labels[:held] == earlier.labels
            and all(map(is_, self.drawings, earlier.drawings))
        ):
            return None
        if held == len(self.drawings):
            return earlier
        spread, known_widths, tallies, heeds = earlier._learned
        lessons = self._lessons_after(earlier, spread)
        letters, above, below = (
            np.searchsorted(np.array(now, object), np.array(before, object))
            for now, before in zip(self.alphabet.parts, earlier.alphabet.parts, strict=True)
        )
        widths = self._widths(lessons)
        widths[letters] = known_widths
        counts = state_counts(widths)
        chains = zip(first_states(counts)[letters], counts[letters], strict=True)
        states = np.r_[PAPER, *(first + np.arange(count) for first, count in chains)]
        numbers = states, np.r_[letters, self.space], np.arange(2), above, below
        samples = zip(self._samples(lessons, widths)[0], tallies, numbers, strict=True)
        tallies = [sample.added_to(tally, known) for sample, tally, known in samples]
        draft = Hand(self.drawings, self.labels)
        vars(draft)["_learned"] = _Learned(spread, widths, tallies, heeds)
        return draft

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

    @cached_property
    def _learned(self) -> _Learned:
        lessons, spread = to_lessons(self.drawings, self.labels, self.runs_down)
        widths = self._widths(lessons)
        samples, plain = self._samples(lessons, widths)
        heeds = [self._heed(side, samples[side - 2], plain[side], lessons) for side in (0, 1)]
        return _Learned(spread, widths, [sample.tally() for sample in samples], heeds)

    def _lessons_after(self, earlier: "Hand", spread: float) -> list[Lesson]:
        """A crop takes its size and place from lines, so a few old ones are laid out too."""
        held = len(earlier.drawings)
        lines = [found for line, found in earlier.lines.items() if line.is_column == self.runs_down]
        old = [i for found in lines[-BESIDE_A_CROP:] for i in found.values()]
        chosen = np.r_[old, held : len(self.drawings)]
        drawings, labels = [self.drawings[i] for i in chosen], [self.labels[i] for i in chosen]
        lessons, _ = to_lessons(drawings, labels, self.runs_down, spread)
        lessons = [lesson._replace(examples=chosen[lesson.examples]) for lesson in lessons]
        return [lesson for lesson in lessons if lesson.examples.max() >= held]

    def _widths(self, lessons: list[Lesson]) -> np.ndarray:
        examples, starts, stops = (np.concatenate([each[i] for each in lessons]) for i in (1, 2, 3))
        return median_widths(self.alphabet.spelled[examples, 0], stops - starts, self.space)

    def _samples(
        self, lessons: list[Lesson], widths: np.ndarray
    ) -> tuple[list["_Sample"], list[list[np.ndarray]]]:
        """The rows for each discriminant; and each lesson's undistorted views above, and below."""
        counts, rng = state_counts(widths), np.random.default_rng(0)
        states = [self._states(lesson, counts) for lesson in lessons]
        taught = self.alphabet.spelled[np.concatenate([lesson.examples for lesson in lessons])]
        columns = _Sample(np.concatenate(states), 1 + counts.sum(), COLUMNS)
        letters = _Sample(taught[:, 0], self.space + 1, LETTERS)
        misses = _Sample(np.full(len(taught) // 8 + 1, self.space), self.space + 1, LETTERS)
        sides = [_Sample(taught[:, i], len(self.alphabet.parts[i]), MARKS) for i in (1, 2)]
        plain: list[list[np.ndarray]] = [[], []]
        spaced = list(map(self._spaces, lessons))
        spaces = _Sample(np.concatenate(spaced), 2, SPACES)
        for lesson, its_states, its_spaces in zip(lessons, states, spaced, strict=True):
            spelled = self.alphabet.spelled[lesson.examples]
            for copy in range(COPIES):
                image = strip.distorted(lesson.strip, rng) if copy else lesson.strip
                table = strip.edge_table(image)
                off = rng.normal(0, JITTER * (copy > 0), (2, len(spelled)))
                starts = lesson.starts + off[0]
                span = starts, np.maximum(lesson.stops + off[1], starts + 1)
                columns.add(strip.column_views(table), its_states)
                letters.add(strip.letter_views(table, *span), spelled[:, 0])
                spaces.add(strip.gap_views(table, *span), its_spaces)
                wrong = strip.letter_views(table, *_wrong_spans(lesson, rng))
                misses.add(wrong, np.full(len(wrong), self.space))
                for below, side in enumerate(sides):
                    views = strip.mark_views(table, *span, bool(below))
                    side.add(views, spelled[:, 1 + below])
                    plain[below] += [views] * (copy == 0)
        letters.kept += misses.kept
        for below, side in enumerate(sides):
            side.add(*_grafted(np.concatenate(plain[below]), taught[:, 0], taught[:, 1 + below]))
        return [columns, letters, spaces, *sides], plain

    def _heed(
        self, side: int, sample: "_Sample", views: list[np.ndarray], lessons: list[Lesson]
    ) -> float:
        """Marks are heeded as far as what half of the lines show helps on the other half.

        Editors add accents that the scribe never wrote, and then the ink says little.
        """
        if len(lessons) < FEWEST_TO_HALVE or sample.count == 1:
            return 1
        texts = [self._text_of(lesson) for lesson in lessons]
        half = len(lessons) // 2
        trial, habits = sample.tally(COPIES * half).solved(), self.habits(side, texts[:half])
        seen = trial.costs(np.concatenate(views[half:]))
        expected = np.concatenate(
            [habits.costs(t[:, 0].tolist())[t[:, 0] != self.space] for t in texts[half:]]
        )
        marks = np.concatenate([t[t[:, 0] != self.space, 1 + side] for t in texts[half:]])
        chances = [
            np.exp(-surprise(heed * seen + expected)[np.arange(len(marks)), marks])
            for heed in HEEDS
        ]
        return HEEDS[np.log(np.add(chances, 0.01)).sum(axis=1).argmax()]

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

    def tally(self, batches: int | None = None) -> Tally:
        rows, classes = map(np.concatenate, zip(*self.kept[:batches], strict=True))
        if not len(rows):  # then every class costs nothing
            rows, classes = np.zeros((1, rows.shape[1]), np.float32), np.zeros(1, int)
        return Tally.of(rows, classes, self.count, self.recipe)

    def added_to(self, tally: Tally, numbers: np.ndarray) -> Tally:
        """`numbers` are those that the tally's classes have here."""
        tally = tally.renumbered(numbers, self.count)
        rows, classes = map(np.concatenate, zip(*self.kept, strict=True))
        needed = tally.sizes[classes] < MOST_A_CLASS
        return tally.plus(rows[needed], classes[needed])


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
