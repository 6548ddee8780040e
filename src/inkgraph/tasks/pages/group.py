"""Starting with no labels: sorting a page's symbols into groups of one shape."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from inkgraph.errors import InkgraphError
from inkgraph.graph.extract import to_graphs
from inkgraph.graph.graph import Graphs
from inkgraph.ink.drawing import Drawing, Source
from inkgraph.ink.page import Direction, Symbol, read_pages
from inkgraph.match.elastic.pairwise import elastic_costs
from inkgraph.model.recogniser import Recogniser, to_examples

LANDMARKS = 300  # groups are found among this many symbols at a time; others join them
ROUNDS = 4
# Groups stay apart if they cost more, on average, than this many times a typical symbol's nearest
# neighbour, kept within these bounds. A mixed group is more work to mend than a split one.
UNLIKE, BOUNDS = 3.1, (0.02, 0.12)


def group_page(
    page: Source, direction: Direction = "ltr", n_jobs: int | None = None
) -> list[list[Symbol]]:
    """The symbols of a page, or of every page of a TIFF, in groups of one shape.

    The largest group comes first. Each symbol has a `box`, and a `drawing` that `fit` takes.
    """
    symbols = [symbol for each in read_pages(page, direction) for symbol in each.symbols]
    groups = group_drawings([symbol.drawing for symbol in symbols], n_jobs)
    return [[symbols[i] for i in group] for group in groups]


def group_drawings(drawings: Sequence[Drawing], n_jobs: int | None = None) -> list[list[int]]:
    """The indices of the drawings in groups of one shape, the largest first."""
    group_of, waiting = np.full(len(drawings), -1), np.arange(len(drawings))
    for rounds_left in reversed(range(ROUNDS)):
        if not len(waiting):
            break
        shuffled = np.random.default_rng(0).permutation(waiting)
        landmarks, waiting = shuffled[:LANDMARKS], shuffled[LANDMARKS:]
        costs = _costs(to_graphs([drawings[i] for i in landmarks]))
        group_of[landmarks] = group_of.max() + 1 + _cluster(costs)
        if len(waiting):
            placed = np.flatnonzero(group_of >= 0)[-ROUNDS * LANDMARKS :]
            examples = to_examples([drawings[i] for i in placed], group_of[placed].tolist())
            model = Recogniser().with_examples(examples)
            decisions = model.classify([drawings[i] for i in waiting.tolist()], n_jobs)
            group_of[waiting] = [d.label if d.known or not rounds_left else -1 for d in decisions]
            waiting = np.flatnonzero(group_of < 0)
    groups = [np.flatnonzero(group_of == group).tolist() for group in np.unique(group_of)]
    return sorted(groups, key=lambda group: (-len(group), group[0]))


def write_groups(groups: Sequence[Sequence[Drawing]], folder: str | os.PathLike[str]) -> None:
    """Write a subfolder of images for each group, into a folder that is new or empty."""
    root = Path(folder)
    if root.exists() and any(root.iterdir()):
        raise InkgraphError(f"{root}: the folder is not empty. Name a new one")
    for number, group in enumerate(groups, 1):
        subfolder = root / f"group-{number:0{len(str(len(groups)))}}"
        subfolder.mkdir(parents=True)
        for place, drawing in enumerate(group, 1):
            # No two files share a name, so that folders can be merged.
            Image.fromarray(drawing.picture()).save(subfolder / f"{number}-{place}.png")


def _costs(graphs: Graphs) -> np.ndarray:
    """(n, n): the cost of matching each graph with each other."""
    costs = np.zeros((len(graphs.traits),) * 2)
    i, j = np.triu_indices(len(costs), 1)
    costs[i, j] = costs[j, i] = elastic_costs(graphs, i, j, with_traits=True).clip(0)
    return costs


def _cluster(costs: np.ndarray) -> np.ndarray:
    """Each item's group, from 0."""
    from scipy.cluster.hierarchy import fcluster, linkage

    if len(costs) < 2:
        return np.zeros(len(costs), int)
    nearest = np.sort(costs, axis=1)[:, 1]
    variety = ((nearest + 0.01) / np.median(nearest + 0.01)) ** 0.2  # some shapes vary more
    tree = linkage((costs / np.outer(variety, variety))[np.triu_indices(len(costs), 1)], "average")
    return fcluster(tree, np.clip(UNLIKE * np.median(nearest), *BOUNDS), "distance") - 1
