"""Reading with a model of separate symbols: edges propose runs of parts, and graphs decide."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from inkgraph.graphemes import spelling
from inkgraph.kernels import map_threads
from inkgraph.model.recogniser import Recogniser
from inkgraph.read import peers
from inkgraph.read.context import Context
from inkgraph.read.cutouts import Cutouts
from inkgraph.read.glyph import Choice, Glyph, decide, weigh
from inkgraph.read.grafts import grafts
from inkgraph.read.lattice import PASSED, Lattice, Search
from inkgraph.read.parts import BODY
from inkgraph.read.proposals import Proposals, cheapest, cutouts_of, propose
from inkgraph.read.sizes import SLIGHT, Candidates, Sizes
from inkgraph.read.trim import trimmed

# Costs are about the log of odds. Those of shape and of passing over are for a stroke as long as
# the body is high.
FARNESS, DISSENT = 8.0, 4.5  # of the edges alone
SHAPE, FARNESS_BESIDE, DISSENT_BESIDE = 30.0, 2.2, 2.2  # of the graph, and of the edges beside it
WORST_SHAPE, AN_UNKNOWN = 8.8, 4.5  # the most that an uncut mark pays, for its length and once
SOUND_CUT, CUT_DOUBT = 5.0, 0.5  # a cut piece pays this share again of any misfit past that
PASSING, PASSING_LOOSE = 11.0, 10.0
PASSING_A_DOT, PASSING_A_BODY = 2.6, 4.0  # once for each mark
A_SYMBOL, A_CUT, A_JOIN = 1.3, 4.0, 5.4
PEER = 1.5  # the strangeness up to which a symbol counts as one of its class on the page
A_GRAFT = 1.0  # a letter with a mark that it was never taught with
SIZE, PLACE = 1.1, 2.0
LEAD = 3.0  # past which a graph's lead over another class grows slowly
USUAL_MISFIT = 0.5  # of a right symbol's width, height or place, and so free
BEAM = 6.0  # how far behind the edges' best reading a run is still shown to the graphs
SOFTNESS = 1.0  # the cost that divides a rival's odds by e
USUAL_STRANGENESS, STRANGENESS_WEIGHT = 0.6, 1.5
TWINS = 0.25  # shapes whose votes differ by less are alike, and size must tell them apart
LINE_TRUST = 20.0  # how firmly a line is held to the scale of its page
WORD_GAP, WORD_ROOM = 1.5, 0.3  # times the usual gap, and symbol sizes more
USUAL_GAP = 40  # the percentile, which is below the middle since word gaps are among them


class _Weighed(NamedTuple):
    """A line's lattice once the graphs have spoken, and the runs that are left in it."""

    search: Search
    candidates: peers.Candidates
    cutouts: Cutouts
    strangeness: np.ndarray
    sizes: np.ndarray
    unit: float


class PartsReader:
    def __init__(self, model: Recogniser) -> None:
        taught = set(model.labels)
        if made := [*grafts(model.taught.examples), *trimmed(model.taught.examples)]:
            model = model.with_examples([*model.examples, *made])
        self.grafted = np.array([label not in taught for label in model.labels])
        self.model, number = model, {label: i for i, label in enumerate(model.labels)}
        self.sizes = Sizes(model.examples, np.array([number[e.label] for e in model.examples]))
        self.context = Context.of([], len(model.labels))

    def read(
        self, lines: Sequence[tuple[np.ndarray, float]], column: bool, n_jobs: int | None
    ) -> list[list[Glyph]]:
        """Each line is its ink, running across, and the size of its typical mark."""
        proposed = map_threads(
            lambda line: propose(self.model, self.sizes, *line, column), lines, n_jobs
        )
        guess = float(np.median([size for _, size in lines]))
        scaled = list(zip(proposed, self._units(proposed, guess), strict=True))
        weighed = map_threads(lambda line: self._weigh(*line, column), scaled, n_jobs)
        searches, candidates, *_ = zip(*weighed, strict=True)
        searches = peers.adapted(searches, candidates, self.context, len(self.model.labels))
        return list(map(self._glyphs, weighed, searches))

    def _units(self, lines: Sequence[Proposals], guess: float) -> list[float]:
        """The typical symbol's size on each line. A line with little to say follows the page."""
        firsts = [self._likely(line) for line in lines]
        whole = Candidates(*map(np.concatenate, zip(*firsts, strict=True)))
        unit = self.sizes.unit(whole, guess, 1)
        return [self.sizes.unit(each, unit, LINE_TRUST) for each in firsts] if lines[1:] else [unit]

    def _weigh(self, line: Proposals, unit: float, column: bool) -> _Weighed:
        every = np.arange(len(line.lengths))
        by_edges = self._lattice(line, every, line.classes, self._by_edges(line), unit)
        close = by_edges.search(self.context).within(BEAM).inks
        runs = np.union1d(close[close != PASSED], every[line.runs.whole])
        cutouts, whole = cutouts_of(line.parts, line.runs.take(runs), column), line.runs.whole[runs]
        others = self.model.judge_inks(cutouts.inks.take(~whole))
        order = np.argsort(np.argsort(~whole, kind="stable"))
        costs, _, strangeness = (
            np.r_[a, b][order] for a, b in zip(line.judged, others, strict=True)
        )
        classes = cheapest(costs)
        dissent = np.where(
            classes[..., None] == line.classes[runs, None], line.dissent[runs, None], 1
        )
        scale = line.weights[runs, None]
        graph = scale * SHAPE * np.take_along_axis(costs, classes, axis=1)
        # The classifier is very sure even between twins, which size and place must still part.
        graph = graph[:, :1] + LEAD * np.log1p((graph - graph[:, :1]) / LEAD)
        edges = FARNESS_BESIDE * line.farness[runs, None] + DISSENT_BESIDE * dissent.min(axis=2)
        lattice = self._lattice(line, runs, classes, {"graph": graph, "edges": scale * edges}, unit)
        measured, lengths = np.nan_to_num(line.measured[runs]) / unit, line.lengths[runs]
        measures = np.c_[np.log(np.c_[measured[:, :2], lengths] + SLIGHT), measured[:, 2]]
        candidates = peers.Candidates(
            runs, lengths, peers.looks_of(cutouts.inks, measures, unit), strangeness < PEER
        )
        sizes = (cutouts.boxes[:, 2:] - cutouts.boxes[:, :2]).max(axis=1) / (unit + line.parts.pen)
        search = _forgiving(lattice, line).search(self.context)
        return _Weighed(search, candidates, cutouts, strangeness, sizes, unit)

    def _glyphs(self, line: _Weighed, search: Search) -> list[Glyph]:
        _, (runs, *_), cutouts, strangeness, sizes, unit = line
        inks, steps = search.lattice.inks, search.symbols
        if not len(steps):  # ink never comes back as nothing
            steps = np.where(inks == PASSED, np.inf, search.regrets).argmin(0, keepdims=True)
        rows, weighed = (
            np.searchsorted(runs, inks[steps]),
            weigh(search, steps, SOFTNESS, self._label),
        )
        doubts = STRANGENESS_WEIGHT * (strangeness[rows] - USUAL_STRANGENESS)
        decisions = decide(weighed, doubts, strangeness[rows] < 1, np.zeros(len(rows)))
        starts_word, glyphs = _word_starts(cutouts.boxes[rows], unit), []
        for step, row, decision, starts in zip(steps, rows, decisions, starts_word, strict=True):
            marks = dict.fromkeys(filter(None, spelling(decision.label)[1:]), A_GRAFT)
            grafted = self.grafted[search.lattice.letters[step]]
            choice = Choice(search, self.context, step, self.model.labels, marks if grafted else {})
            ink, size = cutouts.inks.image(row), round(sizes.item(row), 3)
            glyphs.append(Glyph(decision, ink, cutouts.boxes[row], size, starts, choice))
        return glyphs

    def _label(self, _: int, class_: int) -> Hashable:
        return None if class_ == PASSED else self.model.labels[class_]

    def _by_edges(self, line: Proposals) -> dict[str, np.ndarray]:
        return {
            "edges": line.lengths[:, None]
            * (FARNESS * line.farness[:, None] + DISSENT * line.dissent)
        }

    def _likely(self, line: Proposals) -> Candidates:
        """The symbols that shape alone finds."""
        shapes = {name: costs[:, :1] for name, costs in self._by_edges(line).items()}
        lattice = self._lattice(
            line, np.arange(len(line.lengths)), line.classes[:, :1], shapes, None
        )
        runs = lattice.inks[lattice.search(self.context).symbols]
        behind = ((line.dissent[runs] - line.dissent[runs, :1]) / TWINS / 3) ** 4
        return Candidates(np.nan_to_num(line.measured[runs]), line.classes[runs], behind)

    def _lattice(
        self,
        line: Proposals,
        runs: np.ndarray,
        classes: np.ndarray,
        shapes: dict[str, np.ndarray],
        unit: float | None,
    ) -> Lattice:
        """A step for each of the runs' classes, and one over each part."""
        parts, (starts, stops, pieces, cuts, joins) = line.parts, line.runs
        passing = parts.lengths * np.where(parts.kinds == BODY, PASSING, PASSING_LOOSE)
        passing += parts.presences @ (PASSING_A_DOT, PASSING_A_BODY)
        so_far = np.r_[0, passing.cumsum()]
        left_out = (
            so_far[stops] - so_far[starts] - np.bincount(pieces.owners, passing[pieces.marks - 1])
        )
        terms = shapes | {
            "cutting": (A_SYMBOL + A_CUT * cuts + A_JOIN * joins)[runs, None],
            "marks": A_GRAFT * self.grafted[classes],
            "unread ink": left_out[runs, None].clip(0),
        }
        if unit:
            misfits = np.nan_to_num(self.sizes.costs(line.measured[runs, None], classes, unit))
            misfits = np.maximum(misfits - USUAL_MISFIT, 0)
            terms |= {"size": SIZE * misfits[..., :2].sum(axis=2), "place": PLACE * misfits[..., 2]}
        terms = {
            name: np.broadcast_to(costs, classes.shape).ravel() for name, costs in terms.items()
        }
        each, places = runs.repeat(classes.shape[1]), np.arange(len(passing))
        none = np.full(len(places), PASSED)
        return Lattice.of(
            Lattice(starts[each], stops[each], classes.ravel(), each, terms),
            Lattice(places, places + 1, none, none, {"unread ink": passing}),
        )


def _forgiving(lattice: Lattice, line: Proposals) -> Lattice:
    """Past some point one misfit of an uncut mark is as bad as another, and only a good fit
    justifies a cut. So a symbol that was never taught stays whole, and comes out as unknown."""
    runs, misfits = lattice.inks, lattice.terms["graph"] + lattice.terms["edges"]
    least = np.full(len(line.lengths) + 1, np.inf)
    np.minimum.at(least, runs, misfits)
    whole = (runs != PASSED) & line.runs.whole[runs]
    excess = (least[runs] - WORST_SHAPE * line.lengths[runs] - AN_UNKNOWN).clip(0)
    doubt = (least[runs] - SOUND_CUT * line.lengths[runs] - AN_UNKNOWN).clip(0)
    cut = (runs != PASSED) & (line.runs.cuts[runs] > 0)
    return lattice.charged("unknown", CUT_DOUBT * doubt * cut - excess * whole)


def _word_starts(boxes: np.ndarray, unit: float) -> list[bool]:
    """With no transcript to go by, a word gap is much wider than the line's usual one."""
    if len(boxes) < 2:
        return [False] * len(boxes)
    gaps = boxes[1:, 0] - np.maximum.accumulate(boxes[:-1, 2])
    usual = max(np.percentile(gaps, USUAL_GAP), 0)
    return [False, *(gaps > WORD_GAP * usual + WORD_ROOM * unit).tolist()]
