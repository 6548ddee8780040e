"""The paper's evaluation on six MNIST digits, and the experiments that it leaves out."""

import math
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from inkgraph.concept.concept import Concept, Example
from inkgraph.concept.styles import find_styles
from inkgraph.graph.extract import to_graphs
from inkgraph.match.normalise import Normalise, whole_image
from inkgraph.match.ranged.costs import DIRECTIONS, Prices
from inkgraph.model.method import ELASTIC, PAPER, Method, exact_match
from inkgraph.model.recogniser import to_examples
from inkgraph.tasks.evaluate import Evaluation
from inkgraph.tasks.experiments.digits import Digits

DIGITS, SHOTS = (1, 2, 3, 6, 7, 9), 5
SAMPLED = 1000  # test images for the experiments that the paper does not have

# The paper sorts examples into styles by hand. Here the default's clustering stands in for that.
# Its concepts are few and loose, so they get prices that were chosen for them.
_LOOSE = Prices(
    {"normalized_x": 14, "normalized_y": 70, "angle": 1 / 180, "kind": 3.2, "roles": 0.1},
    {"normalized_x": 5, "normalized_y": 22, "length": 0.6, **DIRECTIONS},
    {"endpoint_count": 2.2, "corner_count": 2.6, "intersection_count": 0.6, "loop_count": 5},
    edge=0.2,
)
AS_WRITTEN = PAPER._replace(
    normalise=Normalise(whole_image),
    support=PAPER.support._replace(styles=find_styles),
    match=exact_match(_LOOSE),
)
DEPARTURES = {
    "as written": AS_WRITTEN,
    "only lookalikes share a concept": PAPER._replace(normalise=AS_WRITTEN.normalise),
}
ABLATIONS = {step: PAPER._replace(**{step: getattr(ELASTIC, step)}) for step in Method._fields}


class Run(NamedTuple):
    """One method, taught one list of examples."""

    predicted: np.ndarray
    concepts: list[Concept]
    seconds: float  # from pixels to labels


class Result(NamedTuple):
    """One method over several draws or orders."""

    evaluation: Evaluation
    concepts: float = math.nan  # in a model, on average
    milliseconds: float = math.nan  # an image


class Reproduction(NamedTuple):
    tested: int
    paper: Result
    concepts: list[Concept]  # of the first draw
    baselines: dict[str, Result]
    sampled: int  # the test images of the experiments below
    departures: dict[str, Result]
    orders: dict[str, Result]
    ablations: dict[str, Result]


def reproduce(
    train: Digits,
    test: Digits,
    draws: int = 10,
    seed: int = 0,
    track: Callable[[Sequence[Any], str], Iterable[Any]] = lambda items, _: items,
) -> Reproduction:
    """Teach each method the same random examples. No test image is left out of the main result."""
    train, test = (part.take(np.isin(part.labels, DIGITS)) for part in (train, test))
    shown = [train.draw(SHOTS, seed + i) for i in range(draws)]
    taught = [to_examples(list(digits.images), digits.labels.tolist()) for digits in shown]
    rng, sample = np.random.default_rng(seed), test.sample(SAMPLED, seed)
    shuffled = [[taught[0][i] for i in rng.permutation(len(taught[0]))] for _ in range(draws)]

    def each(methods: dict[str, Method], lessons: list[list[Example]]) -> dict[str, Result]:
        return {
            name: _result([run(method, lesson, sample) for lesson in track(lessons, name)], sample)
            for name, method in methods.items()
        }

    runs = [run(PAPER, lesson, test) for lesson in track(taught, "paper")]
    baselines = {
        name: Result(Evaluation.of(_trial(predict(d, test), test) for d in track(shown, name)))
        for name, predict in (("SVM (RBF)", _svm), ("MLP", _mlp))
    }
    ablations = each({"none": PAPER, **ABLATIONS, "all five": ELASTIC}, taught)
    return Reproduction(
        len(test.labels),
        _result(runs, test),
        runs[0].concepts,
        baselines,
        len(sample.labels),
        each(DEPARTURES, taught) | {'and a canvas cut to the ink: "paper"': ablations["none"]},
        each({"as written": AS_WRITTEN, "paper": PAPER}, shuffled),
        ablations,
    )


def run(method: Method, examples: Sequence[Example], test: Digits) -> Run:
    """Learn and classify by any five steps, not only by those of a named method."""
    labels = sorted({example.label for example in examples})  # type: ignore[type-var]
    classes = ([example for example in examples if example.label == label] for label in labels)
    concepts = [concept for members in classes for concept in method.concepts(members)]
    class_of = [labels.index(concept.label) for concept in concepts]
    matcher = method.matcher(concepts, class_of)
    matcher.rank(to_graphs([examples[0].drawing]))  # loads the kernels
    start = time.process_time()
    winners = matcher.rank(to_graphs(test.images)).winners()  # type: ignore[arg-type]
    return Run(np.array(labels)[winners], concepts, time.process_time() - start)


def _result(runs: list[Run], test: Digits) -> Result:
    return Result(
        Evaluation.of(_trial(run.predicted, test) for run in runs),
        float(np.mean([len(run.concepts) for run in runs])),
        1000 * float(np.mean([run.seconds for run in runs])) / len(test.labels),
    )


def _trial(predicted: np.ndarray, test: Digits) -> tuple[list[int], list[int]]:
    return test.labels.tolist(), predicted.tolist()


def _svm(shown: Digits, test: Digits) -> np.ndarray:
    from sklearn.svm import SVC

    return SVC().fit(_pixels(shown), shown.labels).predict(_pixels(test))


def _mlp(shown: Digits, test: Digits) -> np.ndarray:
    from sklearn.neural_network import MLPClassifier

    network = MLPClassifier(max_iter=1000, random_state=0)
    return network.fit(_pixels(shown), shown.labels).predict(_pixels(test))


def _pixels(digits: Digits) -> np.ndarray:
    return digits.images.reshape(len(digits.labels), -1) / 255
