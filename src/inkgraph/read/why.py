"""Why a symbol was read so, in its line."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

from inkgraph.explain.decision import Decision
from inkgraph.graphemes import spelling
from inkgraph.model.recogniser import Recogniser
from inkgraph.read.glyph import Choice

WORTH_SAYING = 0.05

_WITNESSES = {
    "scan": "its columns",
    "edges": "its edges",
    "graph": "its graph",
    "size": "its size",
    "place": "its place on the line",
    "cutting": "cutting it out",
    "unread ink": "ink left unread",
    "unknown": "being unlike every class",
    "marks": "its marks",
    "page": "its likes on this page",
    "context": "the letters around it",
}


@dataclass(frozen=True)
class WhyRead:
    """The sums behind one symbol of a reading. `print` it for a few sentences.

    Attributes
    ----------
    terms
        What each witness charged for the symbol. They add up to its cost, and lower is better.
    rival, leads
        The next best letter there, or None for no symbol, and how much more each witness would
        charge for the line with that. `leads` is empty if nothing else came near.
    by_ink
        The letter that would have been read with no context.
    """

    label: Any
    terms: dict[str, float]
    rival: Any
    leads: dict[str, float]
    by_ink: Any
    sentences: list[str]

    def __str__(self) -> str:
        return "\n".join(self.sentences)


def why_read(model: Recogniser, decision: Decision, choice: Choice) -> WhyRead:
    letter, by_ink = choice.letter, choice.without_context()
    rival, leads = choice.rival() or (None, {})
    verdict = f"“{decision.label}”, at a cost of {decision.cost:.1f}"
    said = [
        f"This is {verdict} ({decision.confidence:.0%} confidence)."
        if decision.known
        else f"This is unknown. The best guess is {verdict}."
    ]
    if choice.marks:
        marks = (f"the mark “◌{mark}”, as on {_bearers(model, mark)}" for mark in choice.marks)
        said.append(f"It is the letter “{spelling(letter).letter}” with {' and '.join(marks)}.")
    if costs := _listed(choice.terms):
        said.append(f"It pays for {costs}.")
    if leads:
        more = f"Reading {_name(rival)} here would cost {sum(leads.values()):.1f} more"
        said.append(f"{more}{(reasons := _listed(leads)) and ', for '}{reasons}.")
    if by_ink != letter:
        said.append(f"Context changed this answer: the ink alone gives {_name(by_ink)}.")
    return WhyRead(decision.label, choice.terms, rival, leads, by_ink, said)


def _name(letter: Hashable) -> str:
    return "no symbol" if letter is None else f"“{letter}”"


def _bearers(model: Recogniser, mark: str) -> str:
    return ", ".join([f"“{label}”" for label in model.labels if mark in spelling(label)[1:]][:3])


def _listed(costs: dict[str, float]) -> str:
    large = sorted((item for item in costs.items() if item[1] > WORTH_SAYING), key=lambda i: -i[1])
    return "; ".join(f"{_WITNESSES[name]} ({cost:.1f})" for name, cost in large[:3])
