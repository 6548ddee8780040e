"""All witnesses as one cost: a class's elastic cost, raised as far as the others doubt it."""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from inkgraph.graph.geometry import SIZE
from inkgraph.graph.graph import Graphs
from inkgraph.graph.patches import Patches
from inkgraph.match.direction import Directions
from inkgraph.match.edges.edits import edge_edits
from inkgraph.match.edges.local import NEIGHBOURS
from inkgraph.match.edges.patchwork import OVERRULED, PLACES, Patchwork, Pieced
from inkgraph.match.edges.witness import CELLS, EdgeWitness, Testimony
from inkgraph.match.elastic.matcher import ElasticMatcher, Finalists, FirstPass, Question
from inkgraph.match.elastic.poses import COARSE_STEP, poses_for
from inkgraph.match.elastic.traits import centres
from inkgraph.match.matcher import Edit, EditPath, Hearing, Ranking, Templates, in_graph

# A class that is a whole vote behind costs about exp of a weight times as much.
FAR, NEAR, FAR_WEIGHT = 0.4, 0.8, 2.5  # the weight follows the nearness of the edges between these
# Graphs that agree closely with their classmates are unbroken, and finer than any edges.
NEAR_WEIGHTS = (0.018, 0.03), (1.0, 6.0)  # at this usual cost of a classmate, this weight when near
PRACTICE = (1, 3), (0.5, 1.0)  # with so many examples a class, this share of the weight
MOST_DOUBT = 3.0
# A class of many examples draws votes from any symbol, and the more the further it is from all.
CROWDING, FEW = 0.4, 5
OTHER_SIZE = 0.3  # the log of a ratio
COPY = 0.9999  # the nearness of one drawing to itself

_CELL_OF_PLACE = np.linalg.norm(PLACES[:, None] - CELLS, axis=2).argmin(axis=1)


class Heard(NamedTuple):
    """What the edges and the pen made of some queries."""

    said: Testimony  # by family, and at first sight
    votes: np.ndarray  # (queries, families), as they count
    weights: np.ndarray  # (queries,): the log factor that a vote is worth
    by_pen: np.ndarray  # its part of `Question.doubts`
    pieced: Pieced | None = None  # if some queries got a closer look


class FusedMatcher:
    """The class that the edges and the pen favour costs just what its graph does."""

    def __init__(self, templates: Templates) -> None:
        self.templates, self.elastic = templates, ElasticMatcher(templates)
        manners = [manner._replace(outlined=False) for manner in templates.manners]
        upright = np.array([not (manner.rotate or manner.mirror) for manner in manners])
        self.directions = Directions(templates.examples, templates.classes, upright)
        # The edges of twins are the same, so they vote for both at once.
        self.families = self.directions.families
        families = self.families[templates.classes]
        counts = np.bincount(families)
        self.crowds = CROWDING * np.log(counts.clip(FEW, NEIGHBOURS) / FEW, dtype=np.float32)
        self.sizes = centres(np.log(templates.examples.traits[:, [SIZE]]), templates.classes)[:, 0]
        # Among classes that turn, an upright one would lose every tilted symbol to them.
        turning = np.mean([bool(manner.rotate) for manner in manners]) > 0.5
        poses = poses_for(manners, COARSE_STEP, (-COARSE_STEP, COARSE_STEP) if turning else ())
        self.edges = EdgeWitness(
            templates.examples.grey(),
            families,
            poses.matrices[1:],
            np.isfinite(poses.costs[np.unique(self.families, return_index=True)[1], 1:]),
        )
        self.patchwork = Patchwork(self.edges.patches, self.edges.origins, families)
        practice = np.interp(len(families) / len(manners), *PRACTICE)
        self.weights = practice * np.array(
            [FAR_WEIGHT, np.interp(self.elastic.usual_cost, *NEAR_WEIGHTS)]
        )

    def testify(self, queries: Patches) -> Testimony:
        """What the edges alone say, at first sight."""
        said = self.edges.testify(queries)
        return said._replace(votes=said.votes[:, self.families])

    def question(
        self, queries: Graphs, outlines: Graphs | None = None, *, barred: np.ndarray | None = None
    ) -> tuple[Question, Heard]:
        """What the graphs are asked, once the other witnesses have spoken.

        Query i may not be compared with the example `barred[i]`, nor then with any concept.
        """
        said, with_concepts = self.edges.testify(queries.grey(), barred), barred is None
        if barred is None and self.templates.inferred is not None:
            said, barred = self._without_own_guess(queries.grey(), said, self.templates.inferred)
        votes = said.votes - (1 - said.nearness[:, None]) * self.crowds
        # Edges are surer the more closely they match, and the more examples have shaped them.
        weights = np.interp(said.nearness, (FAR, NEAR), self.weights).astype(np.float32)
        heard = Heard(said, votes, weights, self.directions.doubts(queries))
        doubts = self._doubts(queries, heard) + heard.by_pen
        return Question(queries, outlines, doubts, barred, with_concepts), heard

    def rank(
        self, queries: Graphs, outlines: Graphs | None = None, *, barred: np.ndarray | None = None
    ) -> Ranking:
        asked, heard, first = self._deliberate(*self.question(queries, outlines, barred=barred))
        return self._ranking(self.elastic.finalists(asked, first), heard)

    def winners(self, queries: Graphs, outlines: Graphs | None = None) -> np.ndarray:
        asked, _, first = self._deliberate(*self.question(queries, outlines), winners_only=True)
        return self.elastic.winners(asked, first)

    def hear(self, query: Graphs, outline: Graphs | None = None) -> Hearing:
        asked, heard, first = self._deliberate(*self.question(query, outline))
        found = self.elastic.finalists(asked, first)
        evidence = cache(partial(self._evidence, asked, heard))
        path = partial(self._edit_path, asked, heard, found, evidence)
        return Hearing(self._ranking(found, heard), path, evidence)

    def _deliberate(
        self, asked: Question, heard: Heard, *, winners_only: bool = False
    ) -> tuple[Question, Heard, FirstPass]:
        """The graphs' first pass, and then the edges' closer look at what that leaves open."""
        first = self.elastic.first_pass(asked, winners_only=winners_only)
        if first.sure.min() >= 0:
            return asked, heard, first
        close = np.zeros(heard.votes.shape, bool)
        queries, classes = np.nonzero(first.contenders)
        close[queries, self.families[classes]] = True
        pieced = self.patchwork.piece(asked.graphs.patches, close, heard.said.near)
        heard = heard._replace(votes=pieced.revised(heard.votes), pieced=pieced)
        return asked._replace(doubts=self._doubts(asked.graphs, heard) + heard.by_pen), heard, first

    def _ranking(self, found: Finalists, heard: Heard) -> Ranking:
        return self.elastic.ranking(found)._replace(nearness=heard.said.nearness)

    def _without_own_guess(
        self, queries: Patches, said: Testimony, inferred: np.ndarray
    ) -> tuple[Testimony, np.ndarray]:
        """A guess is no evidence for itself: the testimony without it, and what was barred."""
        nearest = self.edges.origins[said.near[:, 0]]
        barred = np.where(inferred[nearest] & (said.nearness > COPY), nearest, -1)
        if len(copies := np.flatnonzero(barred >= 0)):
            again = self.edges.testify(queries.take(copies), barred[copies])
            for column, values in zip(said, again, strict=True):
                column[copies] = values
        return said, barred

    def _doubts(self, queries: Graphs, heard: Heard) -> np.ndarray:
        votes = heard.votes[:, self.families]
        # Edges are blind to size, so a class of another size gives no cause to doubt the rest.
        misfits = np.abs(np.log(queries.traits[:, [SIZE]]) - self.sizes) > OTHER_SIZE
        behind = (np.where(misfits, -np.inf, votes).max(axis=1, keepdims=True) - votes).clip(0)
        return MOST_DOUBT * np.tanh(heard.weights[:, None] * behind / MOST_DOUBT)

    def _edit_path(
        self,
        asked: Question,
        heard: Heard,
        found: Finalists,
        evidence: Callable[[int, int], np.ndarray],
        class_: int,
    ) -> EditPath:
        path = self.elastic.edit_path(asked, class_, found)
        by_edges = self._doubts(asked.graphs, heard)[0]
        edges, pen = float(by_edges[class_]), float(heard.by_pen[0, class_])
        raised = max(0.0, path.cost - sum(edit.cost for edit in path.edits))
        seen = asked.view(self.templates.manners[class_].outlined).graph(0)
        if edges:
            favourite = int(np.where(by_edges, -np.inf, heard.votes[0, self.families]).argmax())
            spots = in_graph(evidence(favourite, class_), seen)
            ink = np.concatenate([edit.ink for edit in path.edits if edit.source != "example"])
            path.edits.extend(edge_edits(seen, ink, spots, raised * edges / (edges + pen)))
        if pen:
            cost, note = raised * pen / (edges + pen), "the pen moving another way"
            path.edits.append(Edit("pen", "direction", cost, note, query_ink=seen.segments()))
        return path

    def _evidence(self, asked: Question, heard: Heard, favoured: int, other: int) -> np.ndarray:
        """(cells, 3): x and y in pixels of the ink, and the log factor that each is worth."""
        patch, pair = asked.graphs.grey(), self.families[[favoured, other]].tolist()
        amounts = self.edges.evidence(patch.pixels[0], heard.said.near[0], *pair)
        if heard.pieced and (closer := heard.pieced.evidence(*pair)) is not None:
            amounts = (1 - OVERRULED) * amounts + np.bincount(_CELL_OF_PLACE, closer, len(CELLS))
        # What belongs to no place, such as the handicap of a large class, is shared by all.
        amounts += (heard.votes[0, pair] @ (1, -1) - amounts.sum()) / len(CELLS)
        return np.column_stack([patch.in_ink(0, CELLS), heard.weights[0] * amounts])
