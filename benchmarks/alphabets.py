"""A model of 2,000 real classes, beside one of 10: time an image, accuracy, teaching and loading.

python benchmarks/alphabets.py DATA_FOLDER
"""

import argparse
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import numpy as np
from datasets import load

import inkgraph
from inkgraph import ConceptClassifier
from inkgraph.match.elastic import matcher
from inkgraph.match.elastic.shortlist import Shortlist

CLASSES, SHOTS, QUERIES = 2000, 5, 2000


def real_classes(folder, rng):
    """Ten drawings of each class: Omniglot, kanji and sketches, with their quarter turns."""
    classes = []
    for name in ("omniglot-background", "kanji", "quickdraw"):
        images, labels = load(folder, name)
        for label in np.unique(labels):
            members = images[labels == label]
            classes += [np.rot90(rng.permutation(members)[:10], turn, (1, 2)) for turn in range(4)]
    return [classes[i] for i in rng.permutation(len(classes))[:CLASSES]]


def seconds(function, *arguments):
    start = time.process_time()
    result = function(*arguments)
    return time.process_time() - start, result


def taught(classes, rng):
    """A model, the time that it took to teach, and other drawings with their labels."""
    images = [image for drawings in classes for image in drawings[:SHOTS]]
    took, model = seconds(ConceptClassifier().fit, images, np.arange(len(classes)).repeat(SHOTS))
    truth = rng.integers(len(classes), size=QUERIES)
    model.predict(images[:1])
    return model, took, [classes[i][rng.integers(SHOTS, 10)].copy() for i in truth], truth


def everything(glances, penalties, _doubts, examples, classes, *_):
    """A shortlist, for one query, of every example in every pose."""
    poses, numbers = np.indices((len(penalties), len(examples))).reshape(2, 1, -1)
    return Shortlist(np.ones(poses.shape), numbers, poses, np.ones((1, classes.max() + 1)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--exhaustive", action="store_true", help="also match every example (slow)")
    arguments, rng = parser.parse_args(), np.random.default_rng(0)
    classes = real_classes(arguments.data, rng)
    few = [taught(classes[first : first + 10], rng) for first in range(0, 50, 10)]
    small = np.mean([seconds(model.predict, queries)[0] for model, _, queries, _ in few]) / QUERIES
    model, teaching, queries, truth = taught(classes, rng)
    large, labels = seconds(model.predict, queries)
    print(
        f"An image: {1e6 * small:.0f} µs with 10 classes, {1e6 * large / QUERIES:.0f} µs with",
        end="",
    )
    print(f" {CLASSES} ({large / QUERIES / small:.1f}×). Accuracy {np.mean(labels == truth):.1%}.")
    if arguments.exhaustive:
        with patch.object(matcher, "shortlist", everything):
            exhaustive = np.array([model.predict([query])[0] for query in queries])
        print(f"With no shortlist: {np.mean(exhaustive == truth):.1%}.")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.json")
        times = {"teach": teaching, "save": seconds(model.save, path)[0]}
        times["load"], model = seconds(inkgraph.load, path)
        times["first answer"] = seconds(model.predict, queries[:1])[0]
        times["add an example"] = seconds(model.partial_fit, queries[:1], truth[:1])[0]
        listed = ", ".join(f"{name} {took:.2f} s" for name, took in times.items())
        print(f"{listed}; the file is {path.stat().st_size / 1e6:.0f} MB.")


if __name__ == "__main__":
    main()
