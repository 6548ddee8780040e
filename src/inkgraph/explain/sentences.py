"""An explanation in a few plain sentences."""

from typing import NamedTuple

import numpy as np

from inkgraph.explain.case import Case, Reasons
from inkgraph.match.matcher import Edit, Manner, place_name, regions_of, turn_name

WORTH_SAYING = 0.08  # as a share of the cost, or of the gap between two costs
NAMED = 2  # differences in a sentence
NOTHING = 5e-4  # a cost that prints as 0.000
EVEN = 0.1  # the log of a cost ratio that is no lead

# These kinds come as many small edits, which mean something only together.
_WIDESPREAD = ("match", "edges")


class Difference(NamedTuple):
    """Some edits as a person would name them. `edits` are indices into the case's."""

    kind: str
    note: str
    cost: float
    edits: list[int]


def describe(why: Reasons) -> list[str]:
    """The answer, what decided it, and then the figures."""
    verdict = "This is unlike anything that was taught."
    if why.known:
        verdict = f"This is “{why.label}” ({why.confidence:.0%} confidence)."
    said = verdict, deciding(why), _costs(why), _dissent(why), _compared_with(why.winner)
    return [sentence for sentence in said if sentence]


def deciding(why: Reasons) -> str:
    """The one or two differences that ruled out the runner-up or, for an unknown, the nearest."""
    winner, rival = why.winner, why.runner_up
    if not why.known:
        listed = _largest(differences(winner))
        return f"The nearest is “{why.label}”, but it is too far off{listed and ': '}{listed}."
    if not rival:
        return "No other label was taught."
    if rival.cost < winner.cost:
        return f"“{rival.label}” fits better in detail, but it missed the shortlist."
    if rival.cost == winner.cost:
        return f"“{rival.label}” fits as well, and its concept is no more complex."
    paid = {key: each.cost for key, each in _grouped(winner).items()}
    more = [d._replace(cost=d.cost - paid.get(key, 0)) for key, d in _grouped(rival).items()]
    return f"What decided against “{rival.label}”: {_largest(more) or 'many slight differences'}."


def differences(case: Case) -> list[Difference]:
    """All that the case pays for, costliest first. The costs add up to the case's."""
    return sorted(_grouped(case).values(), key=lambda each: -each.cost)


def manner_name(manner: Manner) -> str:
    """How a class is compared, in words."""
    turns = "at any angle" if manner.rotate else "upright"
    view = "as a silhouette" if manner.outlined else "by its strokes"
    return f"{view}, {turns}{', also mirrored' * bool(manner.mirror)}"


def _compared_with(case: Case) -> str:
    count = len(case.concept.examples)
    kind = "unlabelled " * case.concept.inferred
    said = f"It was compared with concept “{case.concept.name}”, made from {count} {kind}example"
    said += "s" * (count > 1)
    if case.example:
        said += f", and with the nearest of them{case.example.name and ', '}{case.example.name}"
    if case.concept.manner.outlined:
        said += ", as a silhouette"
    turn = turn_name(case.degrees, case.mirrored)
    return f"{said}. It is {turn}." if turn else f"{said}."


def _costs(why: Reasons) -> str:
    cases = filter(None, (why.winner, why.runner_up))
    costs = " and ".join(f"{case.cost:.3f} as “{case.label}”" for case in cases)
    return f"Its differences cost {costs}. Lower is better, and 0 is a perfect fit."


def _dissent(why: Reasons) -> str:
    if not (why.runner_up and len(why.edges) and why.edges[:, 2].sum() < -EVEN):
        return ""
    place = next(iter(regions_of(why.edges * [1, 1, -1])))
    return f"Its outline alone is more like “{why.runner_up.label}”, most of all {place}."


def _grouped(case: Case) -> dict[str, Difference]:
    """By a key that means the same in any case."""
    groups: dict[str, list[int]] = {}
    for index, edit in enumerate(case.edits):
        groups.setdefault(edit.kind if edit.kind in _WIDESPREAD else edit.note, []).append(index)
    return {
        key: Difference(
            case.edits[indices[0]].kind,
            _note(case.edits[indices[0]]),
            sum(case.edits[index].cost for index in indices),
            indices,
        )
        for key, indices in groups.items()
    }


def _note(costliest: Edit) -> str:
    if costliest.kind not in _WIDESPREAD:
        return costliest.note
    if costliest.kind == "edges":
        return costliest.note.replace("unlike edges", "a different outline")
    ink = np.concatenate([costliest.ink, costliest.query_ink])
    return f"strokes out of place, most of all {place_name(ink)}"


def _largest(found: list[Difference]) -> str:
    """The edges multiply the other costs, so the largest of those counts however small it looks."""
    whole = sum(max(each.cost, 0) for each in found if each.kind != "edges")
    least = max(WORTH_SAYING * whole, NOTHING)
    ranked = sorted(found, key=lambda each: -each.cost)[:NAMED]
    return "; and ".join(each.note for each in ranked if each.cost > least)
