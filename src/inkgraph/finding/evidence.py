"""What counts for and against each claim that a box holds a class, and how sure that makes it."""

from typing import NamedTuple

import numpy as np

from inkgraph.finding.boxes import best_apart, grown, meetings, shared_areas, sizes_of
from inkgraph.finding.lessons import Places
from inkgraph.finding.sheet import Sheet

SAME, WITHIN = 0.3, 0.7  # boxes clash if they share this much of their union, or of the smaller
NESTED = 6  # a symbol may stand in one that has this many times its area

# The log odds for each unit of a term. A box just like the examples comes to about 5.
WEIGHTS = {
    "prior": -1.35,
    "vote": 6.3,
    "others": 1.0,  # a vote that is split between classes still says that some symbol is there
    "turn": -2.2,  # one that is not free
    "strain": -1.1,  # the log of the graph's cost, over what classmates cost each other
    "rival": -5.0,  # how much less another class's graph costs there
    "sparse": -1.4,  # the log of how many times less line it has than the concept
    "middle": -2.0,  # and of how many times darker or paler its middle is than the examples'
    "proportions": -1.5,  # octaves
    "size": -2.5,  # octaves from its class's size in this drawing
    "overrun": -0.6,  # how much more evidence a neighbour has that it runs into
    "inside": -0.8,  # the evidence of a larger symbol that it stands in
    "part": -0.6,  # octaves of area by which it is smaller than the best claim there
    "foreign": -0.4,  # how far the drawing's best claims fall short of sure
    "clean": 0.7,  # the log of the drawing's likely claims over its doubtful ones
}
_SUREST = 0.98  # some ink is just like a taught symbol, and is something else
_DOUBTFUL, _LIKELY, _SURE = -3.3, 0.8, 4.5  # log odds
_SCALES = np.linspace(-4, 4, 161)  # octaves by which a drawing may differ from the taught ones
_SIZE_SPREAD, _ANY_PROPORTIONS = 0.35, 0.3  # octaves
_WRITING = 0.1  # about this share of a box is dark with writing in it, which should count little
_GRAZE = 0.02  # boxes that overlap less only lie side by side
_BEST = 3  # claims that speak for a drawing


class Claims(NamedTuple):
    boxes: np.ndarray
    classes: np.ndarray
    turns: np.ndarray
    votes: np.ndarray
    others: np.ndarray  # the votes for other classes
    strains: np.ndarray
    rivals: np.ndarray
    lengths: np.ndarray  # of the lines in the box, in box sizes
    middles: np.ndarray


class Norms(NamedTuple):
    """What is usual for each class."""

    sizes: np.ndarray  # log2 of pixels, or NaN if its examples come from no drawing
    proportions: np.ndarray  # log2 of width over height, or of long over short if `turning`
    turning: np.ndarray
    lengths: np.ndarray
    middles: np.ndarray

    @classmethod
    def of(
        cls, examples: Places, scaled: np.ndarray, turning: np.ndarray, lengths: np.ndarray
    ) -> "Norms":
        def means(values: np.ndarray, counted: np.ndarray | None = None) -> np.ndarray:
            counts = np.bincount(examples.classes, counted)
            sums = np.bincount(examples.classes, values if counted is None else values * counted)
            return sums / np.where(counts, counts, np.nan)

        widths, heights = np.log2(sizes_of(examples.boxes)).T
        shapes = np.where(turning[examples.classes], np.abs(widths - heights), widths - heights)
        places = zip(examples.on, examples.boxes[:, None], strict=True)
        middles = np.concatenate([middles_of(examples.sheets[on], box) for on, box in places])
        sizes = means((widths + heights) / 2, scaled)
        return cls(sizes, means(shapes), turning, means(lengths), means(middles))


def middles_of(sheet: Sheet, boxes: np.ndarray) -> np.ndarray:
    """The log of how many times darker the middle of each box is than all of it."""
    middle, whole = (sheet.patches(grown(boxes, share), 1, 1).ravel() for share in (0.5, 1))
    return np.log((middle + _WRITING) / (whole + _WRITING))


def terms_of(claims: Claims, norms: Norms) -> dict[str, np.ndarray]:
    """Each step judges a claim among the others, by the evidence of the steps before."""
    usual = Norms(*(column[claims.classes] for column in norms))
    widths, heights = np.log2(sizes_of(claims.boxes)).T
    shapes = np.where(claims.turns % 2, heights - widths, widths - heights)
    shapes = np.abs(np.where(usual.turning, np.abs(shapes), shapes) - usual.proportions)
    terms = {
        "prior": np.ones(len(widths)),
        "vote": claims.votes,
        "others": claims.others,
        "turn": 1.0 * (claims.turns > 0),
        "strain": claims.strains,
        "rival": claims.rivals,
        "sparse": np.log((usual.lengths + 0.5) / (claims.lengths + 0.5)).clip(0),
        "middle": np.abs(claims.middles - usual.middles),
        "proportions": (shapes - _ANY_PROPORTIONS).clip(0),
    }
    terms["size"] = _odd_sizes(claims, (widths + heights) / 2 - usual.sizes, weighed(terms))
    evidence = weighed(terms)
    return terms | _among_neighbours(claims.boxes, evidence) | _in_all(claims.boxes, evidence)


def weighed(terms: dict[str, np.ndarray]) -> np.ndarray:
    return np.sum([WEIGHTS[name] * values for name, values in terms.items()], axis=0)


def confidence_of(evidence: np.ndarray) -> np.ndarray:
    return _SUREST / (1 + np.exp(np.minimum(-evidence, 50)))


def _odd_sizes(claims: Claims, larger: np.ndarray, evidence: np.ndarray) -> np.ndarray:
    """How far each is from the drawing's scale, as the others of its class there shift that.

    Large symbols set the scale, since letters and specks pass for small ones.
    """
    known, larger = np.isfinite(larger), np.nan_to_num(larger)
    peaks = best_apart(claims.boxes, evidence, SAME, WITHIN)
    peaks = peaks[known[peaks] & (evidence[peaks] > _LIKELY)]
    says = evidence[peaks].clip(max=_SURE) * np.sqrt(sizes_of(claims.boxes[peaks]).prod(axis=1))
    near = np.exp(-(((_SCALES[:, None] - larger[peaks]) / _SIZE_SPREAD) ** 2) / 2)
    away = larger - _SCALES[np.argmax((near @ says + 1e-9) * np.exp(-(_SCALES**2) / 2))]

    says = np.zeros(len(away))
    says[peaks] = (evidence[peaks] - _LIKELY + WEIGHTS["size"] * away[peaks] ** 2).clip(0)
    weights, sums = (np.bincount(claims.classes, v)[claims.classes] for v in (says, says * away))
    return known * np.abs(away - (sums - says * away) / (weights - says + _SURE / 2))


def _among_neighbours(boxes: np.ndarray, evidence: np.ndarray) -> dict[str, np.ndarray]:
    peaks = best_apart(boxes, evidence, SAME)
    peaks = peaks[evidence[peaks] > _LIKELY]
    own, other = meetings(boxes, boxes[peaks])
    other, areas = peaks[other], sizes_of(boxes).prod(axis=1)
    shared = shared_areas(boxes[own], boxes[other])
    overlap = shared / (areas[own] + areas[other] - shared)
    within = (shared > WITHIN * areas[own]) & (overlap < SAME)
    overrun, inside, part = np.zeros((3, len(boxes)))
    beside = (overlap > _GRAZE) & (overlap < SAME) & ~(within & (overlap < 1 / NESTED))
    np.maximum.at(overrun, own, (evidence[other] - evidence[own]) * beside)
    np.maximum.at(inside, own, evidence[other].clip(max=_SURE) * within)
    same = overlap >= SAME
    part[own[same]] = np.log2(areas[other] / areas[own])[same].clip(-1, 1)
    return {"overrun": overrun, "inside": inside, "part": part}


def _in_all(boxes: np.ndarray, evidence: np.ndarray) -> dict[str, np.ndarray]:
    """A drawing of other things has no sure claims, and a cluttered one has many doubtful ones."""
    peaks, each = evidence[best_apart(boxes, evidence, SAME, WITHIN)], np.ones(len(boxes))
    foreign = (_SURE - peaks[:_BEST]).clip(0).sum() / _BEST
    likely, doubtful = np.sum(peaks > _LIKELY), np.sum((peaks > _DOUBTFUL) & (peaks <= _LIKELY))
    return {"foreign": foreign * each, "clean": np.log((likely + 1) / (doubtful + 1)) * each}
