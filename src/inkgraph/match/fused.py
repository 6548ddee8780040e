"""All witnesses as one cost: a class's elastic cost, raised as far as the others doubt it."""

import numpy as np

from inkgraph.graph.geometry import RADIUS, SIZE, X, Y
from inkgraph.graph.graph import Graph, Graphs
from inkgraph.graph.patches import Patches
from inkgraph.match.direction import Directions
from inkgraph.match.edges.local import NEIGHBOURS
from inkgraph.match.edges.witness import EdgeWitness, Testimony
from inkgraph.match.elastic.matcher import ElasticMatcher, Question
from inkgraph.match.elastic.poses import COARSE_STEP, poses_for
from inkgraph.match.elastic.traits import centres
from inkgraph.match.matcher import Edit, EditPath, Ranking, Templates, part_name, regions_of

# A class that is a whole vote behind costs about exp of a weight times as much.
WEIGHTS = (0.4, 0.8), (3.0, 6.0)  # at this nearness, this weight
PRACTICE = (1, 3), (0.5, 1.0)  # and with so many examples a class, this share of it
MOST_DOUBT = 3.0
# A class of many examples draws votes from any symbol, and the more the further it is from all.
CROWDING, FEW = 0.4, 5
OTHER_SIZE = 0.3  # the log of a ratio
COPY = 0.9999  # the nearness of one drawing to itself
REGIONS = 2  # the most that the edges' part of a cost is told as


class FusedMatcher:
    """The class that the edges and the pen favour costs just what its graph does."""

    def __init__(self, templates: Templates) -> None:
        self.templates, self.elastic = templates, ElasticMatcher(templates)
        manners = [manner._replace(outlined=False) for manner in templates.manners]
        upright = np.array([not (manner.rotate or manner.mirror) for manner in manners])
        self.directions = Directions(templates.examples, templates.classes, upright)
        # The edges of twins are the same, so they vote for both at once.
        self.families = self.directions.families
        counts = np.bincount(self.families[templates.classes])[self.families]
        self.crowds = CROWDING * np.log(counts.clip(FEW, NEIGHBOURS) / FEW, dtype=np.float32)
        self.sizes = centres(np.log(templates.examples.traits[:, [SIZE]]), templates.classes)[:, 0]
        poses = poses_for(manners, COARSE_STEP, tilts=())
        self.edges = EdgeWitness(
            templates.examples.grey(),
            self.families[templates.classes],
            poses.matrices[1:],
            np.isfinite(poses.costs[np.unique(self.families, return_index=True)[1], 1:]),
        )

    def testify(self, queries: Patches, barred: np.ndarray | None = None) -> Testimony:
        """What the edges alone say. Query i may not be compared with the example `barred[i]`."""
        said = self.edges.testify(queries, barred)
        return said._replace(votes=said.votes[:, self.families])

    def question(
        self, queries: Graphs, outlines: Graphs | None = None, *, barred: np.ndarray | None = None
    ) -> tuple[Question, Testimony]:
        """What the graphs are asked, once the other witnesses have spoken."""
        said, with_concepts = self.testify(queries.grey(), barred), barred is None
        if barred is None and self.templates.inferred is not None:
            # A guess is no evidence for itself, so a symbol is judged without its own.
            copies = np.flatnonzero(self.templates.inferred[said.nearest] & (said.nearness > COPY))
            barred = np.full(len(said.nearest), -1)
            barred[copies] = said.nearest[copies]
            again = self.testify(queries.grey().take(copies), barred[copies])
            for column, values in zip(said, again, strict=True):
                column[copies] = values
        doubts = self._doubts(said, queries) + self.directions.doubts(queries)
        return Question(queries, outlines, doubts, barred, with_concepts), said

    def rank(
        self, queries: Graphs, outlines: Graphs | None = None, *, barred: np.ndarray | None = None
    ) -> Ranking:
        asked, said = self.question(queries, outlines, barred=barred)
        return self.elastic.ranking(self.elastic.finalists(asked))._replace(nearness=said.nearness)

    def winners(self, queries: Graphs, outlines: Graphs | None = None) -> np.ndarray:
        return self.elastic.winners(self.question(queries, outlines)[0])

    def edit_path(self, query: Graph, class_: int, outline: Graph | None = None) -> EditPath:
        queries = Graphs.join([query])
        asked, said = self.question(queries, Graphs.join([outline]) if outline else None)
        by_edges, by_pen = self._doubts(said, queries), self.directions.doubts(queries)
        path = self.elastic.edit_path(asked, class_)
        edges, pen = float(by_edges[0, class_]), float(by_pen[0, class_])
        raised = max(0.0, path.cost - sum(edit.cost for edit in path.edits))
        seen = outline if outline and self.templates.manners[class_].outlined else query
        if edges:
            favourite = int(np.where(by_edges, -np.inf, said.votes).argmax())
            spots = self.evidence(seen, favourite, class_)
            path.edits.extend(_edge_edits(seen, spots, raised * edges / (edges + pen)))
        if pen:
            cost, note = raised * pen / (edges + pen), "the pen moving another way"
            path.edits.append(Edit("pen", "direction", cost, note, query_ink=seen.segments()))
        return path

    def evidence(self, query: Graph, favoured: int, other: int) -> np.ndarray:
        """(spots, 3): x and y in the graph, and the log factor that each is worth, uncapped."""
        asked, said = self.question(Graphs.join([query]))
        barred = -1 if asked.barred is None else int(asked.barred[0])
        spots = self.edges.evidence(
            asked.graphs.grey(), self.families[favoured], self.families[other], barred
        )
        places = (spots[:, :2] - query.frame[:RADIUS]) / query.frame[RADIUS]
        handicaps = self._handicaps(said)[0]
        amounts = spots[:, 2] - (handicaps[favoured] - handicaps[other]) / len(spots)
        return np.column_stack([places, self._weights(said) * amounts])

    def _weights(self, said: Testimony) -> np.ndarray:
        """Edges are surer the more closely they match, and the more examples have shaped them."""
        practice = np.interp(len(self.templates.concept_of) / len(self.families), *PRACTICE)
        return (practice * np.interp(said.nearness, *WEIGHTS)).astype(np.float32)

    def _handicaps(self, said: Testimony) -> np.ndarray:
        return (1 - said.nearness[:, None]) * self.crowds

    def _doubts(self, said: Testimony, queries: Graphs) -> np.ndarray:
        votes = said.votes - self._handicaps(said)
        # Edges are blind to size, so a class of another size gives no cause to doubt the rest.
        misfits = np.abs(np.log(queries.traits[:, [SIZE]]) - self.sizes) > OTHER_SIZE
        behind = (np.where(misfits, -np.inf, votes).max(axis=1, keepdims=True) - votes).clip(0)
        return MOST_DOUBT * np.tanh(self._weights(said)[:, None] * behind / MOST_DOUBT)


def _edge_edits(query: Graph, spots: np.ndarray, cost: float) -> list[Edit]:
    """Share the cost among the regions whose edges speak most against the class."""
    worst = list(regions_of(spots).items())[:REGIONS]
    against = np.array([spots[inside, 2].sum() for _, inside in worst]).clip(1e-12)
    nearest = np.linalg.norm(query.pieces[:, None, [X, Y]] - spots[:, :2], axis=2).argmin(axis=1)
    return [
        Edit(
            "edges",
            "edges",
            float(cost * share),
            f"unlike edges {place}",
            query_parts=tuple(map(part_name, np.unique(query.owners[inside[nearest]]))),
            query_ink=query.segments()[inside[nearest]],
        )
        for (place, inside), share in zip(worst, against / against.sum(), strict=True)
    ]
