"""What each part of the default method adds: the edges, their patchwork, concepts and reduction.

python benchmarks/concepts.py DATA_FOLDER
"""

import argparse
from pathlib import Path
from unittest.mock import patch

import numpy as np
from datasets import tasks

from inkgraph.concept.concept import Concept
from inkgraph.graph.graph import Graphs
from inkgraph.match.edges.patchwork import Pieced
from inkgraph.match.fused import FusedMatcher
from inkgraph.model.method import ELASTIC
from inkgraph.model.recogniser import Recogniser, to_examples

TASKS = ("dev-mnist-5", "kmnist", "kanji", "quickdraw")


def unreduced(model):
    """The templates of concepts from which no part is ever removed."""
    folding = ELASTIC.folding._replace(support=0)
    graphs = [Concept.of(c.style, c.examples, folding).graph for c in model.concepts]
    return model.matcher.templates._replace(concepts=Graphs.join(graphs))


def answers(model, queries):
    whole, templates = model.matcher, model.matcher.templates
    asked = whole.elastic.question(queries)
    with patch.object(Pieced, "revised", lambda _, votes: votes):
        unpieced = whole.winners(queries)
    return {
        "Everything": whole.winners(queries),
        "No patchwork": unpieced,
        "No edges": whole.elastic.winners(asked, whole.elastic.first_pass(asked)),
        "No graphs, no patchwork": whole.testify(queries.grey()).votes.argmax(axis=1),
        "No examples": FusedMatcher(templates.concepts_alone()).winners(queries),
        "No concepts": FusedMatcher(templates.examples_alone()).winners(queries),
        "No reduction": FusedMatcher(unreduced(model)).winners(queries),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    known, scores = tasks(parser.parse_args().data), {}
    for name in TASKS:
        for episode in known[name]:
            examples = to_examples(episode.examples, episode.labels.tolist())
            model = Recogniser().with_examples(examples)
            for row, winners in answers(model, model.graphs(episode.queries)).items():
                right = np.take(model.labels, winners) == episode.truth
                scores.setdefault(row, {}).setdefault(name, []).append(100 * right.mean())
    print(f"| | {' | '.join(TASKS)} |\n" + "|---" * (len(TASKS) + 1) + "|")
    for row, columns in scores.items():
        print(f"| {row} | {' | '.join(f'{np.mean(draws):.1f}' for draws in columns.values())} |")


if __name__ == "__main__":
    main()
