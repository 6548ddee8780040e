"""Whether a symbol is like those that were taught, by a limit that the examples set themselves.

The limit lies between what the examples cost each other and what a scribble costs them.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import cache

import numpy as np

from inkgraph.concept.concept import Concept, Example
from inkgraph.graph import geometry as g
from inkgraph.graph.extract import to_graphs
from inkgraph.graph.graph import Graphs
from inkgraph.ink.strokes import Strokes
from inkgraph.match.fused import FusedMatcher
from inkgraph.match.matcher import Matcher, Ranking, Templates

# The limit, as a share of a scribble's cost. However neat the examples, a hand must get by.
TIGHTEST, LOOSEST = 0.59, 1.05
SAMPLE, SAMPLE_A_CLASS = 120, 8  # examples that are left out in turn
PRIOR_EXAMPLES = 3  # the guess from their intricacy counts for this many of those
COPY = 0.08  # an example that costs less than this share of a scribble says nothing of variety
# For ink and for parts: how far a symbol may exceed its class's bulkiest example, how much further
# if that is the only one, and the power by which it pays beyond that.
BULK_SLACK, SLACK_OF_ONE, BULK_POWERS = np.array([(1.05, 1.25), (0.2, 0.4), (1.0, 0.5)])
STRAY_PARTS = 8  # a few gaps or specks


class Familiarity:
    """Judges by the default method's costs, whichever matcher chooses the label."""

    def __init__(self, concepts: Sequence[Concept], matcher: Matcher) -> None:
        examples = [example for concept in concepts for example in concept.examples]
        self.reranks = not isinstance(matcher, FusedMatcher)
        if not isinstance(matcher, FusedMatcher):
            matcher = matcher_of(examples, concepts)
        self.matcher = matcher
        bulks, counts = _bulk(matcher.templates.examples), np.bincount(matcher.templates.classes)
        self.bulkiest = np.zeros((len(counts), bulks.shape[1]))
        np.maximum.at(self.bulkiest, matcher.templates.classes, bulks)
        self.bulkiest *= BULK_SLACK + np.outer(1 / counts, SLACK_OF_ONE)
        self.bulkiest[:, 1] += STRAY_PARTS
        scribble = float(np.median(matcher.rank(_scribbles()).costs.min(axis=1)))
        shares = _left_out_costs(examples, concepts) / scribble
        self.limit = scribble * _limit_share(shares[shares > COPY], bulks)

    def strangeness(self, ranking: Ranking, views: Sequence[Graphs]) -> np.ndarray:
        """Below 1 for a known symbol. Dense ink matches anything cheaply, so bulk counts too."""
        costs = (self.matcher.rank(*views) if self.reranks else ranking).costs
        excess = np.maximum(_bulk(views[0]) / self.bulkiest[costs.argmin(axis=1)], 1)
        return costs.min(axis=1).clip(0) / self.limit * (excess**BULK_POWERS).prod(axis=1)


def matcher_of(examples: Sequence[Example], concepts: Sequence[Concept]) -> FusedMatcher:
    """A matcher of the examples with no concepts, from which any one can be left out."""
    number = {label: i for i, label in enumerate(sorted({e.label for e in examples}))}  # type: ignore[type-var]
    graphs = Graphs.join([example.graph for example in examples])
    classes = np.array([number[example.label] for example in examples])
    manner = {concept.label: concept.manner for concept in concepts}
    manners = tuple(manner[label] for label in number)
    return FusedMatcher(Templates(graphs, graphs, np.arange(len(classes)), classes, (), manners))


def _limit_share(shares: np.ndarray, bulks: np.ndarray) -> float:
    """What nine in ten taught symbols cost less than: two fits to six public data sets, blended."""
    guessed = -2.84 + np.log(bulks).mean(axis=0) @ [0.45, 0.75]  # intricate symbols vary more
    seen = 0.22 + 0.8 * np.log(shares.mean()) if len(shares) else 0
    blend = np.average([guessed, seen], weights=[PRIOR_EXAMPLES, len(shares)])
    return float(np.clip(np.exp(blend), TIGHTEST, LOOSEST))


def _left_out_costs(examples: Sequence[Example], concepts: Sequence[Concept]) -> np.ndarray:
    """For a sample of the examples that have classmates, the cost of the nearest other."""
    classes: dict[Hashable, list[Example]] = defaultdict(list)
    for example in examples:
        classes[example.label].append(example)
    groups = [c[:: -(-len(c) // SAMPLE_A_CLASS)] for c in classes.values() if len(c) > 1]
    stride = 1 + sum(map(len, groups)) // (SAMPLE + 1)
    sample = [example for group in groups[::stride] for example in group]
    if not sample:
        return np.empty(0)
    alone = matcher_of(sample, concepts)
    return alone.rank(alone.templates.examples, barred=np.arange(len(sample))).costs.min(axis=1)


def _bulk(graphs: Graphs) -> np.ndarray:
    """(n, 2): the length of the ink and the count of its parts, offset to steady their ratios."""
    parts = graphs.traits[:, [g.COMPONENTS, g.LOOPS, g.ENDS]].sum(axis=1)
    return np.column_stack([graphs.traits[:, g.LENGTH] + 1, parts + 4])


@cache
def _scribbles() -> Graphs:
    """Always the same ones. They give costs a unit that follows the matcher and the model."""
    rng = np.random.default_rng(0)
    return to_graphs([Strokes([rng.random((corners, 2))]) for corners in range(10, 26)])
