"""From proposals to claims: edges vote on each box, and graphs fit the classes that they favour."""

import numpy as np

from inkgraph.finding.boxes import best_apart, best_of_each, meetings, moved, overlaps
from inkgraph.finding.confirm import Concept, Match
from inkgraph.finding.evidence import SAME, Claims, middles_of
from inkgraph.finding.reduce import length_of
from inkgraph.finding.scan import Proposals
from inkgraph.finding.sheet import Sheet
from inkgraph.finding.strokes import pieces_in
from inkgraph.finding.votes import Voter

_CHUNK = 1024  # proposals
_WORTH_A_GRAPH, _WORTH_A_FIT = 0.22, 0.06  # the vote of a box, and then of each class in it
_TURN = 0.3  # more, in a turn that is not free
_OUTVOTED = 0.5  # a vote
_ROOM = 4000  # pixels for each graph after the first chunk: only texture asks for more
_RIVALS = 3  # classes that are fitted in a box
_CHEAP = 0.05  # graph costs below this differ by chance
_ALIKE = 0.7  # proposals that overlap so much get one graph


def voted(voter: Voter, sheet: Sheet, found: Proposals) -> tuple[Proposals, np.ndarray]:
    """The proposals that are worth a graph, with their boxes mended, and their votes."""
    boxes, each = [], []
    for chunk in _chunks(found):
        settled, points = voter.settle(sheet, chunk)
        boxes.append(settled.boxes)
        each.append(voter.votes(points))
    found, votes = found._replace(boxes=np.concatenate(boxes)), np.concatenate(each)
    other_classes = found.classes[:, None] != np.arange(votes.shape[1])
    votes[(found.turns > 0)[:, None] & other_classes] = 0  # a dear turn is one class's
    best = votes.max(axis=1) - _TURN * (found.turns > 0)
    rows = np.flatnonzero(best > _WORTH_A_GRAPH)
    rows = rows[_contenders(found.boxes[rows], best[rows])]
    rows = rows[best_of_each(found.boxes[rows], best[rows], votes[rows].argmax(axis=1), _ALIKE)]
    rows = rows[np.argsort(-best[rows])[: _CHUNK + sheet.ink.size // _ROOM]]
    return found.take(rows), votes[rows]


def claimed(
    voter: Voter, concepts: list[Concept], sheet: Sheet, found: Proposals, votes: np.ndarray
) -> tuple[Claims, list[Match]]:
    """Graphs fit the likeliest classes of each box, and mend it for each."""
    ranks = np.argsort(np.argsort(-votes, axis=1), axis=1)
    rows, classes = np.nonzero((ranks < _RIVALS) & (votes > _WORTH_A_FIT))
    inks, each = pieces_in(sheet, found.boxes), found.take(rows)._replace(classes=classes)
    matches = [
        concepts[k].match(inks[i], found.boxes[i], found.turns[i])
        for i, k in zip(rows.tolist(), classes.tolist(), strict=True)
    ]
    boxes, own = _mended(voter, sheet, each, votes[rows, classes], matches)
    costs, least = np.array([match.cost for match in matches]), np.ones(len(inks))
    np.minimum.at(least, rows, costs)
    usual = np.array([concept.usual for concept in concepts])[classes]
    claims = Claims(
        boxes,
        classes,
        each.turns,
        own,
        others=votes.clip(0).sum(axis=1)[rows] - votes[rows, classes],
        strains=np.log((costs + _CHEAP) / (usual + _CHEAP)),
        rivals=costs - least[rows],
        lengths=np.array(list(map(length_of, inks)))[rows],
        middles=middles_of(sheet, boxes),
    )
    return claims, matches


def _mended(
    voter: Voter, sheet: Sheet, found: Proposals, votes: np.ndarray, matches: list[Match]
) -> tuple[np.ndarray, np.ndarray]:
    """Each box and its vote, moved as its graph asks if that earns a better one."""
    boxes = moved(found.boxes, np.reshape([match.move() for match in matches], (-1, 4)))
    chunks = _chunks(found._replace(boxes=boxes))
    new = np.concatenate([voter.votes_at(sheet, chunk) for chunk in chunks])
    return np.where((new > votes)[:, None], boxes, found.boxes), np.maximum(new, votes)


def _contenders(boxes: np.ndarray, votes: np.ndarray) -> np.ndarray:
    """Which boxes have none over them whose vote is too much better for a graph to make up."""
    peaks, beaten = best_apart(boxes, votes, SAME), np.zeros(len(boxes), bool)
    own, other = meetings(boxes, boxes[peaks])
    clash = overlaps(boxes[own], boxes[peaks[other]]) > SAME
    beaten[own[clash & (votes[peaks[other]] > votes[own] + _OUTVOTED)]] = True
    return ~beaten


def _chunks(found: Proposals) -> list[Proposals]:
    return [found.take(slice(i, i + _CHUNK)) for i in range(0, len(found.boxes) + 1, _CHUNK)]
