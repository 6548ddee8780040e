"""Which classes turn or mirror. Each decides by its own examples, so that none spoils another."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from inkgraph.concept.concept import Concept, Example
from inkgraph.graph.graph import Graphs
from inkgraph.match.elastic.pairwise import turned_costs
from inkgraph.match.elastic.poses import poses_for
from inkgraph.match.elastic.shapes import Looks, glances
from inkgraph.match.matcher import Choice, Freedom, Manner

SAMPLE = 6  # examples that are compared, each with each
# Two examples ask for a freedom if it leaves less than this share of their cost, less a slack.
GAIN, SLACK = 0.55, 0.015
PLAIN_GAIN = 0.3  # which all must show, if they are too few to outvote one odd example
SAME, CLASH_STEP = 0.975, 15  # the likeness at a glance of one shape, and the degrees between poses


def find_manner(examples: Sequence[Example], rotate: Choice, mirror: Choice) -> Manner:
    """Keep each "auto" only if the examples agree far better with it."""
    given = Manner(rotate is True, mirror is True, examples[0].graph.outlined)
    if len(examples) < 2 or "auto" not in (rotate, mirror):
        return given
    spread = np.unique(np.linspace(0, len(examples) - 1, SAMPLE).round().astype(int))
    graphs = Graphs.join([examples[i].graph for i in spread])
    tried = [Manner(r, m) for r in (given.rotate, rotate) for m in (given.mirror, mirror)]
    plain, mirrored, turned, both = turned_costs(graphs, *np.triu_indices(len(spread), 1), tried)

    def asks(after: np.ndarray, before: np.ndarray) -> bool:
        most = np.sum(after < GAIN * before - SLACK) >= max(len(after) / 2, len(spread))
        return bool(most or np.all(after < PLAIN_GAIN * before - SLACK))

    # A mirror image is often a turn too, so the smallest freedom that does as well is taken.
    for choice, costs in ((tried[1], mirrored), (tried[2], turned), (tried[3], both)):
        if asks(costs, plain) and not asks(both, costs):
            return choice._replace(outlined=given.outlined)
    return given


def shared(concepts: Sequence[Concept], rotate: Choice, mirror: Choice) -> list[Concept]:
    """Silhouettes are of things that lie anyhow, if one of them is seen to: all may then turn.

    Only those stay upright that would become another class, as ▲ would become ▼.
    """
    seeds = {c.label: c.examples[0].graph for c in reversed(concepts) if c.manner.outlined}
    free = set()
    if any(c.manner.outlined and "auto" in c.manner[:2] for c in concepts):
        clashes = _clashes(Graphs.join(list(seeds.values())), Manner(rotate, mirror))
        free = {label for label, clash in zip(seeds, clashes, strict=True) if not clash}

    def freedom(own: Freedom, setting: Choice, label: object) -> Freedom:
        return own if own in (True, "auto") else setting == "auto" and label in free and "shared"

    result = []
    for concept in concepts:
        own, label = concept.manner, concept.label
        manner = Manner(
            freedom(own.rotate, rotate, label), freedom(own.mirror, mirror, label), own.outlined
        )
        result.append(concept if manner == own else replace(concept, manner=manner))
    return result


def _clashes(graphs: Graphs, manner: Manner) -> np.ndarray:
    """Whether each graph, in some pose, looks the same as another."""
    upright, clashes = glances(graphs, Looks()), np.zeros(len(graphs.traits), bool)
    for pose in poses_for([manner], CLASH_STEP).matrices:
        likeness = glances(graphs, Looks(), pose[None]) @ upright.T
        np.fill_diagonal(likeness, 0)
        clashes |= likeness.max(axis=1) > SAME
    return clashes
