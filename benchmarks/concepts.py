"""What concepts add to nearest-example matching, and what one mislabelled example costs.

python benchmarks/concepts.py DATA_FOLDER
"""

import argparse
from pathlib import Path

import numpy as np
from datasets import split_episodes, tasks

from inkgraph import ConceptClassifier
from inkgraph.match.fused import FusedMatcher

HEADINGS = ("Concepts a class", "Concepts alone", "Examples alone", "Both", "Both, one mislabelled")


def scores(episode, rng):
    model = ConceptClassifier().fit(episode.examples, episode.labels)
    whole, queries = model.recogniser_.matcher, model.recogniser_.graphs(episode.queries)
    parts = whole.templates.concepts_alone(), whole.templates.examples_alone()
    matchers = [*(FusedMatcher(part) for part in parts), whole]
    right = [model.classes_[m.rank(queries).winners()] == episode.truth for m in matchers]
    labels, wrong = episode.labels.copy(), rng.integers(len(episode.labels))
    labels[wrong] = rng.choice(np.setdiff1d(labels, labels[wrong]))
    right.append(
        ConceptClassifier().fit(episode.examples, labels).predict(episode.queries) == episode.truth
    )
    return len(model.concepts_) / len(model.classes_), *100 * np.mean(right, axis=1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    folder, rng = parser.parse_args().data, np.random.default_rng(0)
    chosen = {f"dev-mnist-{n}": split_episodes(folder, "mnist", n, range(10)) for n in (5, 30)}
    chosen |= {name: tasks(folder)[name] for name in ("usps", "kmnist", "kanji", "quickdraw")}
    print(f"| Task | {' | '.join(HEADINGS)} |\n" + "|---" * 6 + "|")
    for name, episodes in chosen.items():
        means = np.mean([scores(episode, rng) for episode in episodes], axis=0)
        print(f"| {name} | {' | '.join(f'{mean:.1f}' for mean in means)} |", flush=True)


if __name__ == "__main__":
    main()
