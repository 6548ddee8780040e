"""Proposing boxes: whitened templates of edges, slid over a drawing at many sizes."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from inkgraph.finding.boxes import TURNS, best_apart, sizes_of, turned
from inkgraph.finding.cells import AXES, Grid
from inkgraph.finding.lessons import WIDE, Places, background, compact, jitters, likenesses
from inkgraph.finding.sheet import Sheet
from inkgraph.finding.turns import BARRED, DEAR, FREE, turn_rules
from inkgraph.match.edges.whitening import whitening

GRID = Grid(5, 3)
STEPS = 2  # sizes in an octave
_SMALLEST = 10  # pixels
_LARGER = 0.85  # octaves by which a symbol's size may differ from an example's
_WIDER = 0.6, 1.0  # and its proportions: more if it is wide, and so may hold any writing
_TURNED, _NARROWLY = (0.5, 0.4), (0.3, 0.5)  # both, in a dear turn and in the taught drawings
_COPIES, _BACKGROUND = 12, 2500
_SHRINK = 0.3
_LEAST, _LEAST_TURNED = 0.55, 0.8  # of the score of the examples themselves
_BAND = 12_000  # cells that are scanned at once
_SAME = 0.5  # boxes that overlap so much are one proposal
_CROWD = 1.0  # proposals of a class, for each area of that class's size
_INKED = 0.5  # of the edges of an example: a window with fewer is passed over
_EXPLORED = 2_500_000  # windows
_NEAR = np.mgrid[-3:4, -3:4].reshape(2, -1).T  # steps

Sought = dict[tuple[int, int], set[int]]  # the kinds to seek at each width and height, in steps


class Proposals(NamedTuple):
    boxes: np.ndarray
    classes: np.ndarray
    turns: np.ndarray  # 0 for any turn that is free
    scores: np.ndarray

    def take(self, rows: np.ndarray | slice) -> "Proposals":
        return Proposals(*(column[rows] for column in self))


class Scanner(NamedTuple):
    rules: np.ndarray  # see `turn_rules`
    templates: np.ndarray  # (templates, window). An example scores about 1, and other ink 0
    offsets: np.ndarray
    kinds: np.ndarray  # of each template: its class × TURNS + its turn, in order
    sizes: np.ndarray  # of each example: its class, log2 width and height, and if those are real
    least_ink: np.ndarray  # of each class

    @classmethod
    def of(cls, examples: Places, scaled: np.ndarray, rng: np.random.Generator) -> "Scanner":
        others = GRID.rows(background(examples, _BACKGROUND, rng).patches(GRID))
        mean = others.mean(axis=0)
        white = whitening((others - mean).T @ (others - mean), _SHRINK)
        rules = turn_rules(
            likenesses(examples, GRID, mean, white), examples.classes, sizes_of(examples.boxes)
        )
        copies = examples.repeated(_COPIES)
        patches = copies.moved(jitters(len(copies.on), 0.05, 0.09, rng)).patches(GRID)
        rows = np.array([GRID.rows(turned(patches, turn)) for turn in range(TURNS)])
        looks = (rows.reshape(TURNS, -1, _COPIES, len(mean)).mean(axis=2) - mean) @ white
        templates, kinds = [], []
        for class_, rule in enumerate(rules):
            own = looks[:, examples.classes == class_]
            for turn in np.flatnonzero(rule != BARRED).tolist():
                usual = own[turn].mean(axis=0, keepdims=True)
                some = np.r_[usual, (own[turn] + usual) / 2] if rule[turn] == FREE else usual
                templates.append(some / (np.square(some).sum(axis=1, keepdims=True) + 1e-9))
                kinds += [class_ * TURNS + (turn if rule[turn] == DEAR else 0)] * len(some)
        order = np.argsort(kinds, kind="stable")
        weights = compact(np.concatenate(templates)[order] @ white.T)
        sizes = np.c_[examples.classes, np.log2(sizes_of(examples.boxes)), scaled]
        edges = GRID.cells(examples.patches(GRID))[:, 2:-2, 2:-2, :-1].sum(axis=(1, 2, 3))
        least = _INKED * np.array(
            [np.median(edges[examples.classes == k]) for k in range(len(rules))]
        )
        return cls(rules, weights, weights @ mean, np.array(kinds)[order], sizes, least)

    def propose(self, sheet: Sheet, sought: Sought) -> Proposals:
        parts = [Proposals(np.empty((0, 4)), np.empty(0, int), np.empty(0, int), np.empty(0))]
        for size, kinds in sought.items():
            parts += self._scan(sheet, 2 ** (np.array(size) / STEPS), sorted(kinds))
        found = Proposals(*map(np.concatenate, zip(*parts, strict=True)))
        kept = [np.empty(0, int)]
        groups = 2 * found.classes + (found.turns > 0)
        for group in np.unique(groups):
            rows = np.flatnonzero(groups == group)
            rows = rows[best_apart(found.boxes[rows], found.scores[rows], _SAME)]
            room = np.cumsum(sizes_of(found.boxes[rows]).prod(axis=1))
            kept.append(rows[room <= _CROWD * max(sheet.ink.size, 4 * room[0])])
        return found.take(np.concatenate(kept))

    def sought(
        self, zooms: Sequence[float], any_size: Sequence[float], widely: bool = True
    ) -> Sought:
        """Sizes near the examples', `zooms` octaves larger, or `any_size` if they have none."""
        sought: Sought = {}
        for class_, rule in enumerate(self.rules):
            own = self.sizes[self.sizes[:, 0] == class_]
            sizes = np.array(
                [row[1:3] + zoom for row in own for zoom in (zooms if row[3] else any_size)]
            )
            wide = np.median(own[:, 1] - own[:, 2]) > np.log2(WIDE)
            free = _steps_near(sizes, *((_LARGER, _WIDER[int(wide)]) if widely else _NARROWLY))
            steps = {
                FREE: free,
                DEAR: _steps_near(sizes, *_TURNED) if widely and DEAR in rule else set(),
            }
            for turn in np.flatnonzero(rule != BARRED).tolist():
                kind = class_ * TURNS + (turn if rule[turn] == DEAR else 0)
                for width, height in steps[rule[turn]]:
                    size = (height, width) if turn % 2 else (width, height)
                    sought.setdefault(size, set()).add(kind)
        return dict(sorted(sought.items()))

    def explore(self, examples: Places) -> list[tuple[Sheet, Proposals]]:
        """Proposals from as much of the examples' own drawings as is quick to scan."""
        sought = self.sought([0], [0], widely=False)
        windows = GRID.inner**2 * sum(2 ** (-sum(size) / STEPS) for size in sought)  # a pixel
        area, explored = _EXPLORED / len(examples.sheets) / max(windows, 1e-9), []
        for i, sheet in enumerate(examples.sheets):
            shape = np.array(sheet.ink.shape)
            sides = np.ceil(shape * min(1, np.sqrt(area / shape.prod())))
            middle = examples.boxes[examples.on == i].reshape(-1, 2).mean(axis=0)[::-1]
            top, left = np.clip(middle - sides / 2, 0, shape - sides).astype(int)
            part = Sheet(sheet.ink[top : top + int(sides[0]), left : left + int(sides[1])])
            found = self.propose(part, sought)
            explored.append((sheet, found._replace(boxes=found.boxes + np.tile([left, top], 2))))
        return explored

    def _scan(self, sheet: Sheet, size: np.ndarray, kinds: list[int]) -> Iterator[Proposals]:
        chosen = np.isin(self.kinds, kinds)
        templates, offsets, owners = (
            self.templates[chosen],
            self.offsets[chosen],
            self.kinds[chosen],
        )
        least = np.where(owners % TURNS, _LEAST_TURNED, _LEAST)
        bars, cell = (offsets + least).astype(np.float32), size / GRID.inner
        least_ink = self.least_ink[owners // TURNS].min()
        # A box may hang a cell over the rim.
        columns, rows = (
            (np.ceil(sheet.ink.shape[::-1] / cell) + 3 - GRID.inner).astype(int).tolist()
        )
        band = max(GRID.window, _BAND // max(columns, 1))
        for first in range(0, rows if columns > 0 else 0, band):
            shape = np.array([columns, min(band, rows - first)]) + GRID.window + 1
            corner = np.array([-3, first - 3]) * cell
            area = np.concatenate([corner, corner + shape * cell])[None]
            cells = GRID.cells(sheet.patches(area, *(shape[::-1] * GRID.cell)))[0, 1:-1, 1:-1]
            edges = cells @ (np.arange(cells.shape[2]) < AXES).astype(np.float32)
            inked = cv2.boxFilter(edges, -1, (GRID.inner, GRID.inner), normalize=False)
            half = GRID.window // 2
            ys, xs = np.nonzero(inked[half:-half, half:-half] > least_ink)
            windows = sliding_window_view(cells, (GRID.window, GRID.window, cells.shape[2]))
            scores = windows[ys, xs, 0].reshape(len(ys), templates.shape[1]) @ templates.T
            at, template = np.divmod(np.flatnonzero(scores > bars), len(bars))
            corners = (np.column_stack([xs[at], ys[at] + first]) - 1) * cell
            yield Proposals(
                np.hstack([corners, corners + size]),
                *np.divmod(owners[template], TURNS),
                scores[at, template] - offsets[template],
            )


def _steps_near(sizes: np.ndarray, larger: float, wider: float) -> set[tuple[int, int]]:
    """The widths and heights, in steps, that are within so many octaves of any of these."""
    steps = np.round(sizes[:, None] * STEPS) + _NEAR
    away = steps / STEPS - sizes[:, None]
    fits = (np.abs(away.mean(axis=2)) <= larger) & (np.ptp(away, axis=2) <= wider)
    fits &= 2 ** (steps.min(axis=2) / STEPS) >= _SMALLEST
    return set(map(tuple, steps[fits].astype(int).tolist()))
