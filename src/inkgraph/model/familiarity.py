"""Whether a symbol is like those that were taught, by a limit that the examples set themselves.

The limit lies between what the examples cost each other and what a scribble costs them.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from inkgraph.concept.concept import Concept, Example, views_of
from inkgraph.graph import geometry as g
from inkgraph.graph.extract import to_graphs
from inkgraph.graph.graph import Graphs
from inkgraph.ink.strokes import Strokes
from inkgraph.match.fused import FusedMatcher
from inkgraph.match.matcher import Matcher, Ranking, Templates
from inkgraph.match.sample import with_classmates

# The limit is a share of a scribble's distance. These are fitted to public data sets.
LOOSEST = 1.0
# However neat the examples, a hand must get by. A smoother symbol is held closer, by this power.
TIGHTEST, TIGHTEST_SEEN, HAND, NEATNESS = 0.6, 0.5, 0.135, 1.7
# The log of the share, from the logs of the examples' length, parts and roughness. Or, from that
# of their distances from each other.
GUESSED, SEEN = (-4.86, np.array([0.83, 2.35, 1.23])), (0.35, 0.67)
SAMPLE, SAMPLE_A_CLASS = 120, 8  # examples that are left out in turn
PRIOR_EXAMPLES = 3  # the guess counts for this many of those
COPY = 0.02  # an example that is nearer than this share of a scribble says nothing of variety
EDGES = 0.5  # the power by which unlike edges lengthen a distance
# For ink and for parts: how far a symbol may exceed its class's bulkiest example, how much further
# if that is the only one, and the power by which it pays beyond that.
BULK_SLACK, SLACK_OF_ONE, BULK_POWERS = np.array([(1.05, 1.25), (0.2, 0.4), (1.0, 0.5)])
STRAY_PARTS = 8  # a few gaps or specks


class Familiarity:
    """Judges by the default method's witnesses, whichever matcher chooses the label.

    `limit` is about the highest cost of a known symbol.
    """

    def __init__(self, concepts: Sequence[Concept], matcher: Matcher) -> None:
        examples = [example for concept in concepts for example in concept.examples]
        self.reranks = not isinstance(matcher, FusedMatcher)
        if not isinstance(matcher, FusedMatcher):
            matcher = matcher_of(examples, concepts)
        self.matcher, graphs, classes = (
            matcher,
            matcher.templates.examples,
            matcher.templates.classes,
        )
        bulks, counts = _bulk(graphs), np.bincount(classes)
        self.bulkiest = np.zeros((len(counts), bulks.shape[1]))
        np.maximum.at(self.bulkiest, classes, bulks)
        self.bulkiest *= BULK_SLACK + np.outer(1 / counts, SLACK_OF_ONE)
        self.bulkiest[:, 1] += STRAY_PARTS
        scribbles = matcher.rank(_scribbles())
        self.scribble = np.median(_distances(scribbles))
        shares = _left_out_distances(examples, classes, matcher) / self.scribble
        shares = shares[shares > COPY]
        guessed = GUESSED[0] + np.log(np.c_[bulks, _roughness(graphs)]).mean(axis=0) @ GUESSED[1]
        seen = SEEN[0] + SEEN[1] * np.log(shares).mean() if len(shares) else 0
        weights = PRIOR_EXAMPLES, len(shares)
        self.share = min(np.exp(np.average([guessed, seen], weights=weights)), LOOSEST)
        self.tightest = np.average([TIGHTEST, TIGHTEST_SEEN], weights=weights)
        self.limit = float(np.median(scribbles.costs.min(axis=1)) * max(self.share, TIGHTEST))

    def strangeness(self, ranking: Ranking, views: Sequence[Graphs]) -> np.ndarray:
        """Below 1 for a known symbol. Dense ink matches anything cheaply, so bulk counts too."""
        ranking = self.matcher.rank(*views) if self.reranks else ranking
        excess = np.maximum(_bulk(views[0]) / self.bulkiest[ranking.costs.argmin(axis=1)], 1)
        tightest = self.tightest * np.minimum(_roughness(views[0]) / HAND, 1) ** NEATNESS
        limits = self.scribble * np.maximum(self.share, tightest)
        return _distances(ranking) / limits * (excess**BULK_POWERS).prod(axis=1)


def matcher_of(examples: Sequence[Example], concepts: Sequence[Concept]) -> FusedMatcher:
    """A matcher of the examples with no concepts, from which any one can be left out."""
    number = {label: i for i, label in enumerate(sorted({e.label for e in examples}))}  # type: ignore[type-var]
    graphs = Graphs.join([example.graph for example in examples])
    classes = np.array([number[example.label] for example in examples])
    manner = {concept.label: concept.manner for concept in concepts}
    manners = tuple(manner[label] for label in number)
    return FusedMatcher(Templates(graphs, graphs, np.arange(len(classes)), classes, (), manners))


def _distances(ranking: Ranking) -> np.ndarray:
    """How far each query is from its winner, by both witnesses."""
    return ranking.costs.min(axis=1).clip(0) * (1.1 - np.asarray(ranking.nearness)) ** EDGES


def _left_out_distances(
    examples: Sequence[Example], classes: np.ndarray, matcher: FusedMatcher
) -> np.ndarray:
    """For a sample of the examples that have classmates, the distance to the nearest other."""
    if not len(rows := with_classmates(classes, SAMPLE_A_CLASS, SAMPLE)):
        return np.empty(0)
    silhouettes = any(manner.outlined for manner in matcher.templates.manners)
    views = views_of([examples[i] for i in rows], silhouettes)
    return _distances(matcher.rank(*views, barred=rows))


def _roughness(graphs: Graphs) -> np.ndarray:
    """How much the bend of each graph's Lines changes from piece to piece, in radians."""
    count, pieces = len(graphs.traits), graphs.pieces
    tangents = pieces[:, g.TANGENT_X] + 1j * pieces[:, g.TANGENT_Y]
    changes = np.abs(np.diff(np.angle(tangents[1:] * tangents[:-1].conj())))
    graph_of = np.arange(count).repeat(np.diff(graphs.starts[:, 2]))
    along = (graph_of[2:] == graph_of[:-2]) & (pieces[2:, g.LINE] == pieces[:-2, g.LINE])
    logs = np.bincount(graph_of[2:][along], np.log(changes[along] + 0.02), count) + np.log(HAND)
    return np.exp(logs / (np.bincount(graph_of[2:][along], minlength=count) + 1))


def _bulk(graphs: Graphs) -> np.ndarray:
    """(n, 2): the length of the ink and the count of its parts, offset to steady their ratios."""
    parts = graphs.traits[:, [g.COMPONENTS, g.LOOPS, g.ENDS]].sum(axis=1)
    return np.column_stack([graphs.traits[:, g.LENGTH] + 1, parts + 4])


@cache
def _scribbles() -> Graphs:
    """Always the same ones. They give costs a unit that follows the matcher and the model."""
    rng = np.random.default_rng(0)
    return to_graphs([Strokes([rng.random((corners, 2))]) for corners in range(10, 26)])
