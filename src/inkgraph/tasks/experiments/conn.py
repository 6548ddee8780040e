"""The CONN authors' experiments on digits: the odd and even dialogue, and the accuracy table."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn.linear_model import RidgeClassifier
from sklearn.neural_network import MLPClassifier

from inkgraph import conn
from inkgraph.conn.basins import Bounds, Census
from inkgraph.conn.frames import as_frames
from inkgraph.model.classifier import ConceptClassifier
from inkgraph.tasks.experiments.digits import Digits

if TYPE_CHECKING:
    from inkgraph.conn.autoencoder import Autoencoder

# Read off the authors' plots: percent right of 1,000 MNIST test digits, by examples per digit.
AUTHORS = {
    "benchmark MLP": {5: 65.9, 10: 74.8, 20: 82.2, 50: 89.3},
    "vanilla": {5: 60.2, 10: 64.7, 20: 71.0, 50: 80.2},
    "stochastic": {5: 65.3, 10: 74.7, 20: 84.6, 50: 89.5},
}
MODES = ("vanilla", "stochastic")

Row = tuple[str, str]
"""A memory, and the classifier that uses it."""


def parity_person(digits: Digits, parity: str, folder: Path, **settings: int) -> "Autoencoder":
    """The dialogue autoencoder of the "odd" or the "even" digits, kept in `folder`."""
    images = digits.images[digits.labels % 2 == (parity == "odd")]
    return _kept(conn.train_autoencoder, images, folder, parity, **settings)


def latent_census(person: "Autoencoder", images: np.ndarray, starts: int) -> tuple[Census, Bounds]:
    """The census from random codes in a square that holds nearly all the codes of `images`."""
    reach = float(np.quantile(np.abs(person.encode(as_frames(images))), 0.99))
    codes = np.random.default_rng(0).uniform(-reach, reach, (starts, 2))
    # Rounding in float32 grows with the size of the codes, so the tolerance must too.
    counted = conn.census(person.in_latent_space, codes, tolerance=1e-6 * max(10, reach))
    return counted, (-reach, reach, -reach, reach)


def build_memory(kind: str, images: Any, labels: Any, folder: Path, steps: int) -> conn.Person:
    """A person that remembers the images: "closed-form", "autoencoder" or "concepts"."""
    if kind == "closed-form":
        return conn.AssociativeMemory(as_frames(images))
    if kind == "autoencoder":
        return _kept(conn.memorise, as_frames(images), folder, "memory", steps=steps)
    return conn.ConceptPerson(ConceptClassifier().fit(images, labels))


def accuracy_table(
    train: Digits,
    test: Digits,
    memories: Sequence[str],
    draws: Iterable[tuple[int, int]],
    folder: Path,
    steps: int,
) -> dict[Row, dict[int, list[float]]]:
    """Percent right on `test`, by row and examples per digit, for each (examples, seed) drawn."""
    table: dict[Row, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for shots, seed in draws:
        shown = train.draw(shots, seed)
        for row, guesses in _guesses(shown, as_frames(test.images), memories, folder, steps):
            table[row][shots].append(100 * float(np.mean(guesses == test.labels)))
    return table


def beside_authors(table: dict[Row, dict[int, list[float]]]) -> Iterator[list[str]]:
    """Rows of the mean score over the draws, with any figure of the authors' in brackets."""
    for (memory, name), scores in table.items():
        theirs = {shots: f" ({figure})" for shots, figure in AUTHORS.get(name, {}).items()}
        yield [memory, name, *(f"{np.mean(s):.1f}{theirs.get(n, '')}" for n, s in scores.items())]


def _guesses(
    shown: Digits, queries: np.ndarray, memories: Sequence[str], folder: Path, steps: int
) -> Iterator[tuple[Row, np.ndarray]]:
    images, labels = as_frames(shown.images), shown.labels
    benchmark = MLPClassifier((500, 100), tol=1e-3, random_state=0)
    for name, head in ("benchmark MLP", benchmark), ("default head", RidgeClassifier()):
        head.fit(images.reshape(len(images), -1), labels)
        yield ("none", name), head.predict(queries.reshape(len(queries), -1))
    for kind in memories:
        memory = build_memory(kind, images, labels, folder, steps)
        if isinstance(memory, conn.AssociativeMemory):
            yield (kind, "nearest key"), labels[memory.similarities(queries).argmax(axis=1)]
        # The autoencoder's rows follow the authors, with their head and their kind of distortion.
        theirs = {"head": benchmark, "distortion": "affine", "copies": 48}
        options = theirs if kind == "autoencoder" else {}
        for mode in MODES:
            classifier = conn.PerceptClassifier(mode, memory, **options).fit(images, labels)
            yield (kind, mode), classifier.predict(queries)


def _kept(
    train: Callable[..., "Autoencoder"],
    images: np.ndarray,
    folder: Path,
    name: str,
    **settings: int,
) -> "Autoencoder":
    """Train, or resume, with a checkpoint whose name is particular to the images and settings."""
    key = zlib.crc32(images.tobytes() + repr(sorted(settings.items())).encode())
    folder.mkdir(parents=True, exist_ok=True)
    return train(images, checkpoint=folder / f"{name}-{key:08x}.safetensors", **settings)
