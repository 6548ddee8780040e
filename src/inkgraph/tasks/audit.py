"""Checking a model's examples against each other, each as if it had not been taught."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from inkgraph.concept.concept import Example
from inkgraph.ink.clean import to_ink
from inkgraph.match.edges.maps import edge_maps
from inkgraph.tasks.models import Model, recogniser_of
from inkgraph.tasks.neighbours import Neighbours

# An example's cost as its own class, over the usual cost, times the same over its rival's cost.
MISLABELLED = 6.0
FAR = 1.5  # times the usual cost: an example that is nearer its own class is not mislabelled
DUPLICATE = 0.985  # the correlation of two thumbnails of one drawing, resized or saved again
SORTINGS, WINDOW = 8, 4  # likely duplicates lie this near in one of so many random orders
ALIKE = 1.25  # one class costs another's examples less than this many times their own,
OFTEN = 0.3  # for this share of the two classes' examples
UNTESTED, SAFE = (
    2,
    10,
)  # usual costs: what an only example is taken to cost, and a rival that is safe
THUMBNAIL = 20, 20


class Suspect(NamedTuple):
    """An example that costs `cost` as the label `looks_like`, and `own_cost` as its own."""

    example: int
    label: Any
    looks_like: Any
    cost: float
    own_cost: float


class Alike(NamedTuple):
    """Two classes that are hard to tell apart.

    `examples` are their two closest, `cost` is the cost between those, and `differences` are the
    costliest edits that turn the second into the first.
    """

    labels: tuple[Any, Any]
    examples: tuple[int, int]
    cost: float
    differences: list[str]


class Need(NamedTuple):
    """A class's count of examples, and how many of those are misread when they are left out."""

    label: Any
    examples: int
    misread: int
    reason: str


@dataclass(frozen=True, eq=False)
class Audit:
    """What to mend in a model. An example is given as its index in `examples`.

    Attributes
    ----------
    mislabelled
        Examples that are far more like another class than their own, the plainest case first.
    misread
        The other examples that are read as another class when they are left out.
    duplicates
        Groups of examples that are the same drawing, under one label or several.
    alike
        Pairs of classes, the most alike first.
    needs
        Every class, from the one that most needs another example.
    confusion
        For (true label, label given when left out), the examples. Only cells that hold some are
        listed, and the only example of a class is in none.
    """

    examples: tuple[Example, ...] = field(repr=False)
    mislabelled: list[Suspect]
    misread: list[Suspect]
    duplicates: list[list[int]]
    alike: list[Alike]
    needs: list[Need]
    confusion: dict[tuple[Any, Any], list[int]] = field(repr=False)

    @property
    def accuracy(self) -> float | None:
        """The share of examples read rightly when left out. None if no class has two."""
        right = sum(len(cell) for (true, given), cell in self.confusion.items() if true == given)
        return right / sum(map(len, self.confusion.values())) if self.confusion else None

    def name(self, example: int) -> str:
        """An example's file, or else its index."""
        return self.examples[example].name or f"example {example}"

    def to_dict(self) -> dict[str, Any]:
        """Plain data that `json.dumps` takes."""
        return {
            "examples": [{"name": e.name, "label": e.label} for e in self.examples],
            "accuracy": self.accuracy,
            "mislabelled": [suspect._asdict() for suspect in self.mislabelled],
            "misread": [suspect._asdict() for suspect in self.misread],
            "duplicates": self.duplicates,
            "alike": [pair._asdict() for pair in self.alike],
            "needs": [need._asdict() for need in self.needs],
            "confusion": [
                {"label": true, "given": given, "examples": cell}
                for (true, given), cell in self.confusion.items()
            ],
        }


def audit(model: Model, n_jobs: int | None = None) -> Audit:
    """Find likely wrong labels, duplicates, classes that are too alike and those that need more."""
    near = Neighbours(recogniser_of(model).taught, n_jobs)
    suspects, misread = _suspects(near)
    sound = np.setdiff1d(np.arange(len(near.labels)), [suspect.example for suspect in suspects])
    return Audit(
        near.model.examples,
        suspects,
        misread,
        _duplicates(near),
        _alike(near, sound),
        _needs(near),
        _confusion(near),
    )


def _suspects(near: Neighbours) -> tuple[list[Suspect], list[Suspect]]:
    """The examples that are misread when left out: those plainly mislabelled, and the rest."""
    own, rival = near.own.costs, near.rival.costs
    odd = own**2 > MISLABELLED * rival * near.typical
    odd &= own > FAR * near.typical
    mislabelled: dict[int, Suspect] = {}
    others = []
    for i in sorted(np.flatnonzero(near.misread).tolist(), key=lambda i: rival[i] / own[i]):
        lure = near.rival.examples[i]
        suspect = Suspect(i, near.labels[i], near.labels[lure], *near.costs_of(i))
        if odd[i] and lure not in mislabelled:
            mislabelled[i] = suspect
        else:
            others.append(suspect)
    return list(mislabelled.values()), others


def _duplicates(near: Neighbours) -> list[list[int]]:
    """Compare each example with its nearest, and with those beside it when sorted by their ink."""
    examples = near.model.examples
    each, patches = np.arange(len(examples)), np.array([e.graph.patch for e in examples])
    maps = edge_maps(patches)
    keys = maps @ np.random.default_rng(0).normal(size=(maps.shape[1], SORTINGS)).astype(maps.dtype)
    pairs = [(each, near.own.examples), (each, near.rival.examples)]
    pairs += [(o[:-gap], o[gap:]) for o in keys.argsort(axis=0).T for gap in range(1, WINDOW + 1)]
    thumbnail = cache(lambda i: _thumbnail(examples[i]))
    group_of = {i: {i} for i in each.tolist()}
    for a, b in pairs:
        alike = np.einsum("ij,ij->i", maps[a], maps[b]) > DUPLICATE
        for i, j in zip(a[alike].tolist(), b[alike].tolist(), strict=True):
            if (
                j not in group_of[i]
                and _same_pen(examples[i], examples[j])
                and thumbnail(i) @ thumbnail(j) > DUPLICATE
            ):
                smaller, larger = sorted((group_of[i], group_of[j]), key=len)
                larger |= smaller
                group_of.update(dict.fromkeys(smaller, larger))
    groups = {id(group): group for group in group_of.values() if len(group) > 1}
    return list(map(sorted, groups.values()))


def _same_pen(a: Example, b: Example) -> bool:
    return bool(a.graph.flow @ b.graph.flow >= 0)


def _thumbnail(example: Example) -> np.ndarray:
    """The box of its ink as a unit vector of zero mean."""
    ink = to_ink(example.drawing)
    box = Image.fromarray(ink > ink.max() // 2).getbbox()
    pixels = np.pad(np.array(Image.fromarray(ink).resize(THUMBNAIL, box=box), float), 1).ravel()
    pixels -= pixels.mean()
    return pixels / np.linalg.norm(pixels)


def _alike(near: Neighbours, sound: np.ndarray) -> list[Alike]:
    """Pairs for which most examples of one class have the other almost as near as their own."""
    own = np.where(near.testable, near.own.costs, near.typical)
    close: dict[tuple[int, ...], list[int]] = defaultdict(list)
    for i in sound[near.rival.costs[sound] < ALIKE * own[sound]].tolist():
        if (j := near.rival.examples[i]) in sound:
            close[tuple(sorted(near.classes[[i, j]]))].append(i)
    sizes = np.bincount(near.classes)
    shares = {pair: len(found) / sizes[list(pair)].sum() for pair, found in close.items()}
    pairs = []
    for pair in sorted((p for p in shares if shares[p] >= OFTEN), key=lambda p: -shares[p]):
        i = min(close[pair], key=lambda i: near.rival.costs[i])
        j, cost = int(near.rival.examples[i]), float(near.rival.costs[i])
        pairs.append(Alike((near.labels[i], near.labels[j]), (i, j), cost, near.differences(i)))
    return pairs


def _needs(near: Neighbours) -> list[Need]:
    """A class needs more the less safely its examples are read, and the fewer it has."""
    own = np.where(near.testable, near.own.costs, UNTESTED * near.typical)
    risks = own / (own + np.minimum(near.rival.costs, SAFE * near.typical) + 1e-9)
    scored = []
    for class_, label in enumerate(near.model.labels):
        members = near.classes == class_
        count, misread = int(members.sum()), int(near.misread[members].sum())
        if count == 1:
            reason = "it has only one example"
        elif misread:
            reason = f"{misread} of its {count} examples would be misread if left out"
        else:
            reason = f"its {count} examples cover it least safely"
        scored.append((risks[members].mean() / count**0.5, Need(label, count, misread, reason)))
    return [need for _, need in sorted(scored, key=lambda item: -item[0])]


def _confusion(near: Neighbours) -> dict[tuple[Any, Any], list[int]]:
    cells = defaultdict(list)
    for i in np.flatnonzero(near.testable).tolist():
        given = near.rival.examples[i] if near.misread[i] else i
        cells[near.labels[i], near.labels[given]].append(i)
    return dict(sorted(cells.items()))
