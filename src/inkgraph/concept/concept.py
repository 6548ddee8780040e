"""Examples, and the concept that some examples of one class are reduced to."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from inkgraph.concept.augment import distorted_copies
from inkgraph.concept.fold import Folding, Step, final_draft, fold
from inkgraph.concept.ranges import Summary, summarise
from inkgraph.formats.images import naming
from inkgraph.graph.extract import to_graphs
from inkgraph.graph.graph import Graph, Graphs
from inkgraph.ink.drawing import Drawing
from inkgraph.match.matcher import Manner, Templates

INFERRED = "inferred"  # the style of an example whose label is the model's own guess


@dataclass(frozen=True, eq=False)
class Example:
    """One taught drawing, with its label, the style that the user named if any, and its graph."""

    drawing: Drawing
    label: Hashable
    style: str | None
    graph: Graph

    @property
    def name(self) -> str:
        return self.drawing.name

    @property
    def inferred(self) -> bool:
        """Whether it came with no label, so that `label` is a guess."""
        return self.style == INFERRED

    def viewed(self, outlined: bool) -> "Example":
        """This example with the graph of its silhouette, or of its strokes."""
        return self if outlined == self.graph.outlined else self._other_view

    @cached_property
    def _other_view(self) -> "Example":
        graphs = to_graphs([self.drawing], outlined=not self.graph.outlined)
        other = replace(self, graph=graphs.graph(0))
        vars(other)["_other_view"] = self  # so that going back finds the same classes
        return other


def views_of(examples: Sequence[Example], silhouettes: bool) -> list[Graphs]:
    """Examples as a matcher takes its queries: their strokes, and perhaps their outlines."""
    views = (False, True) if silhouettes else (False,)
    return [Graphs.join([e.viewed(outlined).graph for e in examples]) for outlined in views]


class Sample(NamedTuple):
    """A graph as it is folded in: an example's own, or that of a distorted copy."""

    example: Example
    copy: int  # 0 for the example itself
    graph: Graph


def to_samples(examples: Sequence[Example], folding: Folding) -> list[Sample]:
    """Each example that is folded in, followed by its copies, normalised."""
    samples = []
    if folding.most and len(examples) > folding.most:
        examples = [examples[i * len(examples) // folding.most] for i in range(folding.most)]
    for example in examples:
        copies = distorted_copies(example.drawing, example.graph, folding.copies)
        graphs = [example.graph, *copies]
        if folding.normalise:
            with naming(example.name):
                graphs = list(map(folding.normalise, graphs))
        samples += [Sample(example, copy, graph) for copy, graph in enumerate(graphs)]
    return samples


@dataclass(frozen=True, eq=False)
class Concept:
    """What the examples of one writing style have in common.

    Attributes
    ----------
    style
        The name that the user gave, or "1", "2", ... within the class.
    examples
        In the order in which they were folded in. The first is the seed. Of a large style,
        an even sample is folded in.
    graph
        The parts with enough support, at their mean positions.
    bounds
        `summary` as a table, if the method matches by ranges.
    manner
        Whether its class may turn or mirror, and whether it is a silhouette.
    """

    style: str
    examples: tuple[Example, ...] = field(repr=False)
    graph: Graph
    folding: Folding = field(repr=False)
    bounds: np.ndarray | None = field(default=None, repr=False)
    manner: Manner = field(default=Manner(), repr=False)

    @classmethod
    def of(cls, style: str, examples: Sequence[Example], folding: Folding) -> "Concept":
        graphs = [sample.graph for sample in to_samples(examples, folding)]
        draft = final_draft(graphs, folding)
        bounds = summarise(draft, graphs).bounds() if folding.bounded else None
        return cls(style, tuple(examples), draft.graph, folding, bounds)

    @property
    def label(self) -> Any:
        return self.examples[0].label

    @property
    def inferred(self) -> bool:
        return self.examples[0].inferred

    @property
    def name(self) -> str:
        return f"{self.label}/{self.style}"

    @cached_property
    def samples(self) -> list[Sample]:
        """What was folded in at each step of `history`."""
        return to_samples(self.examples, self.folding)

    @cached_property
    def history(self) -> list[Step]:
        """The graph after each sample, and what each operator removed. Replayed on demand."""
        return fold([sample.graph for sample in self.samples], self.folding)

    @cached_property
    def summary(self) -> Summary:
        """The ranges, agreed categories and support of the graph, its Points and its Lines."""
        graphs = [sample.graph for sample in self.samples]
        return summarise(final_draft(graphs, self.folding), graphs)


def to_templates(concepts: Sequence[Concept], class_of: Sequence[int]) -> Templates:
    """The concepts and their examples, in order, as a matcher takes them."""
    return Templates(
        Graphs.join([example.graph for concept in concepts for example in concept.examples]),
        Graphs.join([concept.graph for concept in concepts]),
        np.repeat(np.arange(len(concepts)), [len(concept.examples) for concept in concepts]),
        np.array(class_of, np.int64),
        tuple(concept.bounds for concept in concepts if concept.bounds is not None),
        tuple({c: concept.manner for c, concept in zip(class_of, concepts, strict=True)}.values()),
        np.array([example.inferred for concept in concepts for example in concept.examples]),
    )
