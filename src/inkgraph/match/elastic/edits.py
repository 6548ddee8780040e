"""An elastic match, told as edits whose costs add up to it."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, compress, groupby
from typing import NamedTuple

import numpy as np

from inkgraph.graph.geometry import SHARE, X, Y
from inkgraph.graph.graph import Graph
from inkgraph.match.elastic import traits
from inkgraph.match.elastic.align import Side, Warp, alignment
from inkgraph.match.elastic.departure import Departure, Variants
from inkgraph.match.matcher import Edit, part_name, place_of, turn_name

# Ink has no counterpart if it pays much for each unit of itself, and little leans on it.
COSTLY, LEANED_ON = 0.06, 0.35
MISSING, EXTRA = 0.11, 0.185  # on average; erasing cheaper ink than this often raises the cost
TOUCHING = 0.32  # pieces this near belong to one edit
STRETCH = 5  # a long matched Line is told this many pieces at a time

_ADJECTIVES = {"match": "a matched", "missing": "a missing", "extra": "an extra"}
_COUNTED = {
    "components": "separate part",
    "loops": "loop",
    "ends": "loose end",
    "corners": "corner",
}
_COMPARED = {"length": "length of line", "size": "size", "proportions": "width for its height"}

_Key = tuple[str, int]  # an edit's kind, and a number that tells it from the others of its kind


class _Paid(NamedTuple):
    """What became of each piece of one graph, with both directions of warp averaged."""

    graph: Graph
    left_out: np.ndarray
    costs: np.ndarray
    partners: np.ndarray  # among the other graph's pieces


def ink_edits(
    weights: dict[str, float], query: Variants, worst: Sequence[Departure], warp: Warp
) -> list[Edit]:
    """The edits against each source. A stretch that is the worst against both is one edit."""
    paths = [
        _source_edits(*source, query, departure, warp)
        for source, departure in zip(weights.items(), worst, strict=True)
    ]
    if len(worst) > 1 and worst[1].saving:
        by_concept, by_example = (path.pop(0) for path in paths)
        paths.append([replace(by_concept, source="both", cost=by_concept.cost + by_example.cost)])
    return list(chain.from_iterable(paths))


def _source_edits(
    name: str, weight: float, query: Variants, worst: Departure, warp: Warp
) -> list[Edit]:
    """The edits for every piece. Any worst stretch is first, and pays all that its loss saves."""
    q, source, s, saving = worst
    there = alignment(source.shapes, s, query.shapes, q, warp)
    back = alignment(query.shapes, q, source.shapes, s, warp)
    ours = _paid(source, s, there.moved, back.fixed, query.left_out[q], saving)
    theirs = _paid(query, q, there.fixed, back.moved, source.left_out[s], saving)
    stretches = _stretches(source.graph.owners)
    keys = _keys(stretches, ours, theirs, "missing", MISSING)
    query_keys = _keys(stretches[theirs.partners], theirs, ours, "extra", EXTRA)

    # The warp squeezes missing ink towards what is there, so that is shown where it lies unwarped.
    frame, warped = source.shapes.frames[s], np.array([kind == "match" for kind, _ in keys])
    ink = (source.graph.segments() - frame[2]) @ frame[:2]
    ink[warped] += (there.moved.positions[warped[~ours.left_out]] - ink[warped].mean(axis=1))[
        :, None
    ]
    joined = np.flatnonzero((np.diff(source.graph.owners) == 0) & (warped[1:] == warped[:-1]))
    ink[joined, 1] = ink[joined + 1, 0] = (ink[joined, 1] + ink[joined + 1, 0]) / 2
    inks = query.shapes.in_graph(q, ink), query.graph.segments()
    edits = list(_edits(name, weight, (ours, theirs), (keys, query_keys), inks))
    return [
        *edits,
        Edit(name, "bend", weight * float(there.bend + back.bend) / 2, "bending to fit"),
    ]


def _paid(
    own: Variants, variant: int, one: Side, other: Side, their_gaps: np.ndarray, saving: float
) -> _Paid:
    left_out = own.left_out[variant]
    costs = left_out * (saving / max(left_out.sum(), 1))
    costs[~left_out] = (one.costs + other.costs) / 2
    partners = np.zeros(len(costs), int)
    partners[~left_out] = np.flatnonzero(~their_gaps)[one.partners]
    return _Paid(own.graph, left_out, costs, partners)


def _keys(
    stretches: np.ndarray, own: _Paid, other: _Paid, kind: str, on_average: float
) -> list[_Key]:
    """The edit of each piece: its matched stretch, or a group of this kind with no counterpart."""
    keys = [("match", stretch) for stretch in stretches.tolist()]
    shares, their_shares = own.graph.pieces[:, SHARE], other.graph.pieces[:, SHARE]
    leaning = np.bincount(other.partners, their_shares * ~other.left_out, len(keys))
    suspects = (own.costs > COSTLY * shares) & (leaning < LEANED_ON * shares) & ~own.left_out
    groups = [np.flatnonzero(own.left_out).tolist()]
    for group in _touching(own.graph, np.flatnonzero(suspects)):
        if own.costs[group].sum() > on_average * shares[group].sum():
            groups.append(group)
    for number, group in enumerate(groups, -1):
        for piece in group:
            keys[piece] = kind, number
    return keys


def _touching(graph: Graph, pieces: np.ndarray) -> list[list[int]]:
    groups: list[dict[int, complex]] = []
    for piece, (x, y) in zip(
        pieces.tolist(), graph.pieces[pieces, X : Y + 1].tolist(), strict=True
    ):
        place = complex(x, y)
        near = [any(abs(place - at) < TOUCHING for at in group.values()) for group in groups]
        merged = {k: at for group in compress(groups, near) for k, at in group.items()}
        groups = [group for group, joins in zip(groups, near, strict=True) if not joins]
        groups.append(merged | {piece: place})
    return [sorted(group) for group in groups]


def _stretches(owners: np.ndarray) -> np.ndarray:
    """A number for each piece, shared by about STRETCH neighbours on the same Line."""
    numbers: list[int] = []
    for _, line in groupby(owners.tolist()):
        first, count = len(numbers), len(list(line))
        numbers += [first + k * -(-count // STRETCH) // count for k in range(count)]
    return np.array(numbers)


def _edits(
    name: str,
    weight: float,
    sides: tuple[_Paid, _Paid],
    keys: tuple[list[_Key], list[_Key]],
    inks: tuple[np.ndarray, np.ndarray],
) -> Iterator[Edit]:
    """An edit for each key. Everything comes in pairs: the source's, and then the query's."""
    rows, count = defaultdict[_Key, list[int]](list), len(keys[0])
    for row, key in enumerate(keys[0] + keys[1]):
        rows[key].append(row)
    ink = np.concatenate(inks)
    costs, owners = (
        np.concatenate(pair).tolist()
        for pair in zip(*((s.costs, s.graph.owners) for s in sides), strict=True)
    )
    places = [complex(x, y) / 2 for x, y in (ink[:, 0] + ink[:, 1]).tolist()]
    for (kind, _), members in sorted(rows.items(), key=lambda item: item[0][1]):
        split = bisect_left(members, count)
        ours, theirs = (
            dict.fromkeys(owners[k] for k in side) for side in (members[:split], members[split:])
        )
        thing = "dot" if max(ours | theirs) < 0 else "stroke"
        middle, its_ink = sum(places[k] for k in members) / len(members), ink.take(members, axis=0)
        yield Edit(
            name,
            kind,
            weight * sum(costs[k] for k in members),
            f"{_ADJECTIVES[kind]} {thing} {place_of(middle.real, middle.imag)}",
            tuple(map(part_name, ours)),
            tuple(map(part_name, theirs)),
            its_ink[:split],
            its_ink[split:],
        )


def trait_edits(measured: np.ndarray, expected: np.ndarray, costs: np.ndarray) -> list[Edit]:
    values = (traits.unmeasure(row).tolist() for row in (measured, expected))
    return [
        Edit("concept", "count", cost, _trait_note(name, value, usual))
        for name, cost, value, usual in zip(traits.NAMES, costs.tolist(), *values, strict=True)
        if cost > 1e-12
    ]


def _trait_note(name: str, value: float, usual: float) -> str:
    if name in _COUNTED:
        count = round(value)
        return (
            f"{count} {_COUNTED[name]}{'s' * (count != 1)} where {round(usual, 1) + 0:g} is usual"
        )
    if name in _COMPARED:
        return f"{value / max(usual, 0.01):.0%} of the usual {_COMPARED[name]}"
    if name == "fill":
        return f"{abs(value):.0%} of the ink filled in where {abs(usual):.0%} is usual"
    return f"leaning further {'left' if value > usual else 'right'} than is usual"


def pose_edits(degrees: float, mirrored: bool, cost: float) -> list[Edit]:
    name = turn_name(degrees, mirrored)
    return [Edit("concept", "bend", cost, f"being {name}")] if name else []
