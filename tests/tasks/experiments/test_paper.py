import drawn
import numpy as np
import pytest

from inkgraph import ConceptClassifier
from inkgraph.graph.graph import Graphs
from inkgraph.model.method import PAPER
from inkgraph.model.recogniser import to_examples
from inkgraph.tasks.experiments import paper
from inkgraph.tasks.experiments.digits import Digits


def test_the_reproduction_runs_the_classifier_that_users_get(taught_digits, other_digits):
    test = Digits(*other_digits).sample(60, 0)
    examples = to_examples(taught_digits[0], taught_digits[1].tolist())
    expected = ConceptClassifier("paper").fit(*taught_digits).predict(test.images)
    assert np.array_equal(paper.run(PAPER, examples, test).predicted, expected)


@pytest.mark.parametrize("step", paper.ABLATIONS)
def test_any_step_can_be_switched_and_edits_still_add_up(step):
    method, examples = paper.ABLATIONS[step], to_examples(*drawn.examples(each=2))
    assert sum(ours != theirs for ours, theirs in zip(PAPER, method, strict=True)) == 1
    classes = [method.concepts(examples[i : i + 2]) for i in range(0, 8, 2)]
    class_of = [i for i, concepts in enumerate(classes) for _ in concepts]
    matcher = method.matcher([c for concepts in classes for c in concepts], class_of)
    query = to_examples([drawn.draw(drawn.ZED, 99)], ["zed"])[0].graph
    paths = list(map(matcher.hear(Graphs.join([query])).edit_path, range(4)))
    assert np.argmin([path.cost for path in paths]) == 3
    for path in paths:
        assert sum(edit.cost for edit in path.edits) == pytest.approx(path.cost, rel=1e-3)


def test_the_command_prints_every_table_beside_the_published_figures(run, monkeypatch):
    monkeypatch.setattr(paper, "SAMPLED", 30)
    monkeypatch.setattr(paper, "SHOTS", 2)
    status, out, _ = run("reproduce", "--draws", 1)
    assert status == 0
    titles = "Table II:", "Table III:", "Table IV:", "Table V:", "Figure 2:", "random orders"
    for expected in (*titles, "all 600 held-out", "(82.35)", "(152)", "as written", "correspond"):
        assert expected in out
