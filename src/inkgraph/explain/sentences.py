"""An explanation in a few plain sentences."""

from collections import Counter

from inkgraph.explain.case import Case, Reasons
from inkgraph.match.matcher import Manner, regions_of, turn_name

WORTH_SAYING = 0.08  # as a share of the cost, or of the gap between two costs
EVEN = 0.1  # the log of a cost ratio that is no lead


def describe(why: Reasons) -> list[str]:
    winner, rival = why.winner, why.runner_up
    verdict = f"“{why.label}”, at a cost of {why.cost:.3f}"
    if why.known:
        said = [f"This is {verdict} ({why.confidence:.0%} confidence)."]
    else:
        said = [f"This is unlike anything that was taught. The nearest is {verdict}."]
    said.append(_compared_with(winner))
    if largest := _listed(_reasons(winner), winner.cost):
        said.append(f"Most of the cost is for {largest}.")
    if rival and rival.cost < winner.cost:
        said.append(f"“{rival.label}” missed the shortlist. It would have cost {rival.cost:.3f}.")
    elif rival and rival.cost == winner.cost:
        said.append(f"“{rival.label}” costs the same, and its concept is no more complex.")
    elif rival:
        more = _reasons(rival, "edges") - _reasons(winner, "edges")
        blame = _listed(more, sum(more.values()))
        said.append(
            f"“{rival.label}” costs {rival.cost:.3f}{blame and ', paying more for '}{blame}."
        )
    if rival and len(why.edges) and abs(lead := why.edges[:, 2].sum()) > EVEN:
        place = next(iter(regions_of(why.edges * [1, 1, lead])))
        favoured, other = (winner, rival) if lead > 0 else (rival, winner)
        added = sum(edit.cost for edit in other.edits if edit.kind == "edges")
        said.append(
            f"The edges favour “{favoured.label}”, most of all {place}, "
            f"and add {added:.3f} to the cost of “{other.label}”."
        )
    return said


def manner_name(manner: Manner) -> str:
    """How a class is compared, in words."""
    turns = "at any angle" if manner.rotate else "upright"
    view = "as a silhouette" if manner.outlined else "by its strokes"
    return f"{view}, {turns}{', also mirrored' * bool(manner.mirror)}"


def _compared_with(case: Case) -> str:
    count = len(case.concept.examples)
    kind = "unlabelled " * case.concept.inferred
    said = f"It was compared with concept {case.concept.name}, made from {count} {kind}example"
    said += "s" * (count > 1)
    if case.example:
        said += f", and with the nearest of them{case.example.name and ', '}{case.example.name}"
    if case.concept.manner.outlined:
        said += ", as a silhouette"
    turn = turn_name(case.degrees, case.mirrored)
    return f"{said}. It is {turn}." if turn else f"{said}."


def _reasons(case: Case, leaving: str = "") -> Counter[str]:
    """The edits' costs, added up over the concept and the example, but for one kind."""
    reasons: Counter[str] = Counter()
    for edit in case.edits:
        reason = "differences in matched strokes" if edit.kind == "match" else edit.note
        reasons[reason] += edit.cost * (edit.kind != leaving)  # type: ignore[assignment]
    return reasons


def _listed(reasons: Counter[str], whole: float) -> str:
    large = [item for item in reasons.most_common(3) if item[1] > max(WORTH_SAYING * whole, 5e-4)]
    return "; ".join(f"{reason} ({cost:.3f})" for reason, cost in large)
