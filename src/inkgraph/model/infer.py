"""Labels for the symbols that nobody labelled, from the chains of near neighbours among them.

Nothing here assumes that the classes are of equal size.
"""

import warnings
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from typing import TYPE_CHECKING

import numpy as np

from inkgraph.concept.concept import INFERRED, Concept, Example, views_of
from inkgraph.errors import InkgraphError
from inkgraph.graph.graph import Graphs
from inkgraph.match.edges.patchwork import fine_maps, misfits
from inkgraph.match.edges.witness import EdgeWitness
from inkgraph.match.elastic.pairwise import elastic_costs
from inkgraph.match.fused import FusedMatcher
from inkgraph.match.matcher import Matcher
from inkgraph.model.confidence import every_cost
from inkgraph.model.method import Method

if TYPE_CHECKING:
    from scipy import sparse

LEAST_A_CLASS = 4  # with fewer, a symbol's nearest neighbours are of other classes
CHUNK = 256
CANDIDATES, NEIGHBOURS = 20, 10  # chosen by their edges, and kept after a closer look
# The weights, in a distance, of the cosine of edges and the logs of a misfit and an elastic cost.
EDGES, PATCHES, GRAPHS = 3.0, 3.0, 1.5
ONE_WAY = 0.2  # the weight of a tie that is not returned
SHARPNESS = 1.5  # of the first beliefs
SPREAD = 0.995  # the share of a belief that comes from the neighbours
STEPS, MOMENTUM = 50, 0.78  # each step repeats this share of the last, which saves hundreds
OWN = 0.4  # how much a symbol's own costs count in the end
GREED = 0.15  # a class's beliefs are divided by this power of their sum


def infer(
    concepts: Sequence[Concept], matcher: Matcher, method: Method, unlabelled: Sequence[Example]
) -> tuple[tuple[Example, ...], tuple[Concept, ...]]:
    """The examples with guessed labels, and the taught `concepts` with theirs, class by class."""
    if not isinstance(matcher, FusedMatcher):
        raise InkgraphError("this method cannot learn from unlabelled symbols: use the default one")
    manners = {concept.label: concept.manner for concept in concepts}
    if len(unlabelled) < (least := LEAST_A_CLASS * len(manners)):
        warnings.warn(
            f"the {len(unlabelled)} unlabelled symbols are left out: with {len(manners)} "
            f"classes, fewer than {least} would mislead more than they help",
            stacklevel=2,
        )
        return (), tuple(concepts)
    labels, taught = list(manners), [e for concept in concepts for e in concept.examples]
    guesses, members = [], defaultdict(list)
    for example, class_ in zip(unlabelled, _guess(matcher, taught, unlabelled), strict=True):
        label = labels[class_]
        guesses.append(replace(example, label=label).viewed(manners[label].outlined))
        members[label].append(guesses[-1])
    more = [
        replace(Concept.of(f"{INFERRED} {number}", style, method.folding), manner=manners[label])
        for label, examples in members.items()
        for number, style in enumerate(method.support.styles(examples), 1)
    ]
    return tuple(guesses), tuple(sorted([*concepts, *more], key=lambda concept: concept.label))


def _guess(
    matcher: FusedMatcher, taught: Sequence[Example], unlabelled: Sequence[Example]
) -> np.ndarray:
    """The class of each unlabelled example. `taught` are the matcher's examples, in its order."""
    manners = matcher.templates.manners
    silhouettes = any(manner.outlined for manner in manners)
    chunks = (
        views_of(unlabelled[i : i + CHUNK], silhouettes) for i in range(0, len(unlabelled), CHUNK)
    )
    costs = np.vstack([every_cost(matcher.rank(*views)) for views in chunks])
    guesses = costs.argmin(axis=1)
    # Neighbours are compared upright and by their ink, which says little of a class that turns,
    # is a silhouette or has a twin.
    only_child = np.bincount(matcher.families)[matcher.families] == 1
    plain = (only_child & [not any(manner) for manner in manners])[guesses]
    if plain.any():
        examples = [*taught, *compress(unlabelled, plain)]
        graphs = views_of(examples, False)[0]
        guesses[plain] = _spread(graphs, matcher.templates.classes, costs[plain])
    return guesses


def _spread(graphs: Graphs, taught: np.ndarray, costs: np.ndarray) -> np.ndarray:
    """The class of each graph after the first `taught`, from its `costs` and its neighbours'."""
    scores = np.log((costs.min(axis=1, keepdims=True) + 1e-3) / (costs + 1e-3), dtype=np.float32)
    links = _links(graphs, np.r_[taught, costs.argmin(axis=1)])[len(taught) :]
    first = np.exp(SHARPNESS * scores)
    first /= first.sum(axis=1, keepdims=True)
    beliefs = np.vstack([taught[:, None] == np.arange(costs.shape[1]), first])
    guessed, step = beliefs[len(taught) :], np.zeros_like(first)  # the taught never change
    for _ in range(STEPS):
        step = MOMENTUM * step + SPREAD * (links @ beliefs) + (1 - SPREAD) * first - guessed
        guessed += step
    guessed = guessed.clip(0)
    return (np.log(guessed / (guessed.sum(axis=0) + 1) ** GREED + 1e-3) + OWN * scores).argmax(
        axis=1
    )


def _links(graphs: Graphs, guesses: np.ndarray) -> "sparse.csr_array":
    """How strongly each graph is tied to its nearest others. Each row adds up to 1."""
    from scipy import sparse

    near, cosines = EdgeWitness(graphs.grey(), guesses).neighbours(CANDIDATES)
    each, maps = np.indices(near.shape)[0], fine_maps(graphs.patches)
    patches = misfits(maps, each.ravel(), maps, near.ravel(), np.arange(near.size)).sum(axis=1)
    far = PATCHES * np.log(patches).reshape(near.shape) - EDGES * cosines
    far += GRAPHS * np.log(elastic_costs(graphs, each, near).clip(0) + 1e-3)
    kept = np.argsort(far, axis=1, kind="stable")[:, :NEIGHBOURS]
    each, near, far = (np.take_along_axis(table, kept, axis=1) for table in (each, near, far))
    ties = np.exp(far[:, :1] - far).ravel(), (each.ravel(), near.ravel())
    links = sparse.csr_array(ties, (len(near), len(near)))
    links = (links * links.T).sqrt() + ONE_WAY * (links + links.T)
    return (sparse.diags_array(1 / links.sum(axis=1)) @ links).tocsr()
