"""Percent right after labelling what `ask` names, and after labelling at random.

Each seed splits a set into a pool, which may be asked about, and symbols that are held out to be
scored. No model is given unlabelled symbols, except in the columns that say so.
"""

import argparse
import zipfile
from pathlib import Path

import numpy as np
from datasets import ARRAY_FILES, Labelled, load
from PIL import Image

from inkgraph import ConceptClassifier, ask

POOL, HELD_OUT, FEW = 1000, 500, 30
HEADINGS = (f"{FEW} random", f"{2 * FEW} random", f"{FEW} asked")


def crops(folder, name, part="ask"):
    """Symbols cut from real pages, as they are: grey, on paper, of any size."""
    with zipfile.ZipFile(folder / "crops" / f"{name}.zip") as archive:
        files = [file for file in archive.namelist() if file.startswith(f"{part}/")]
        images = [np.asarray(Image.open(archive.open(file))) for file in files]
    return Labelled(images, np.array([file.split("/")[1] for file in files]))


def scores(images, labels, seed):
    order = np.random.default_rng(seed).permutation(len(labels))
    pool, held_out = np.split(order[: POOL + HELD_OUT], [min(POOL, 2 * len(order) // 3)])

    def some(rows):
        return [images[i] for i in rows]

    def score(rows, unlabelled=()):
        model = ConceptClassifier().fit(some(rows), labels[rows], unlabelled=some(unlabelled))
        return 100 * model.score(some(held_out), labels[held_out])

    choices = pool[:FEW], pool[: 2 * FEW], pool[ask(None, some(pool), FEW)]
    return [*map(score, choices), *(score(rows, np.setdiff1d(pool, rows)) for rows in choices[1:])]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="*", default=["kmnist", "fraktur", "usps", "zodiac"])
    parser.add_argument("--seeds", type=int, nargs="+", default=range(10, 15))
    args = parser.parse_args()
    headings = [*HEADINGS, *(f"{heading}, and unlabelled" for heading in HEADINGS[1:])]
    print(f"| Set | {' | '.join(headings)} |\n" + "|---" * (len(headings) + 1) + "|")
    for name in args.sets:
        whole = (load if name in ARRAY_FILES else crops)(args.data, name)
        table = np.array([scores(*whole, seed) for seed in args.seeds])
        cells = (f"{column.mean():.1f} ± {column.std():.1f}" for column in table.T)
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
