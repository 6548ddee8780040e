"""Whether explanations are true: change the ink, and see if the cost does what they say.

python benchmarks/explanations.py DATA_FOLDER
"""

import argparse
from itertools import combinations
from pathlib import Path

import numpy as np
from datasets import tasks
from PIL import Image, ImageDraw
from scipy import ndimage, spatial, stats
from symbols import draw, drawings

from inkgraph import ConceptClassifier
from inkgraph.errors import ImageError
from inkgraph.graph.geometry import RADIUS, SHARE
from inkgraph.match.edges.edits import REGION

TASKS = {"dev-mnist-5": 3, "dev-omniglot": 15, "kanji": 1}  # episodes of each
QUERIES = 150  # in an episode
DRAWN = 300
GRID = 5  # of the occlusion map


def cost_as(model, image, label):
    why = model.explain(image, against=label)
    return (why.winner if why.label == label else why.runner_up).cost


def nearest_pieces(why, image):
    """For each pixel, the piece of the query's graph that it belongs to."""
    middles = why.in_pixels(why.graph.segments().mean(axis=1))
    pixels = np.indices(image.shape)[::-1].reshape(2, -1).T
    return spatial.KDTree(middles).query(pixels)[1].reshape(image.shape)


def pieces_of(why, edit):
    segments = why.graph.segments().reshape(-1, 4)
    return spatial.KDTree(segments).query(edit.query_ink.reshape(-1, 4))[1]


def erasure_trial(model, image, rng):
    """Savings: stated and measured for the costliest extra ink, for random ink, by occlusion."""
    why = model.explain(image)
    extra = next((edit for edit in why.edits if edit.kind == "extra"), None)
    if extra is None:
        return None
    owner, pieces = nearest_pieces(why, image), pieces_of(why, extra)
    stated = sum(
        edit.cost * np.isin(pieces_of(why, edit), pieces).mean()
        for edit in why.edits
        if edit.kind == "extra"
    )
    first = rng.integers(len(why.graph.pieces) - len(pieces) + 1)
    erased, random = np.isin(owner, pieces), (owner >= first) & (owner < first + len(pieces))

    def saving(mask):
        return why.cost - cost_as(model, np.where(mask, 0, image), why.label)

    # The post-hoc estimate for the same ink: the savings of the grid cells, by its share of each.
    rows, columns = (np.unique(axis) for axis in np.nonzero(image))
    y, x = np.indices(image.shape)
    cell = (y - rows[0]) * GRID // (np.ptp(rows) + 1) * GRID + (x - columns[0]) * GRID // (
        np.ptp(columns) + 1
    )
    cells = [cell == number for number in np.unique(cell[erased & (image > 0)])]
    occlusion = sum(saving(mask) * image[mask & erased].sum() / image[mask].sum() for mask in cells)
    return stated, saving(erased), saving(random), occlusion


def pen_width(image):
    return max(
        1, round(2 * np.percentile(ndimage.distance_transform_edt(image >= 128)[image >= 128], 75))
    )


def repainted(why, image, gone, added):
    """The image without the pieces `gone` of its graph, and with the segments `added`."""
    canvas = Image.fromarray(np.where(np.isin(nearest_pieces(why, image), gone), 0, image))
    for segment in why.in_pixels(added):
        ImageDraw.Draw(canvas).line(segment.ravel().tolist(), 255, pen_width(image))
    return np.asarray(canvas)


def edges_trial(model, image, rng):
    """How far the edges' lead falls if the blamed region, or a random one, is the runner-up's."""
    why = model.explain(image)
    edits = why.runner_up.edits
    blamed = next((edit for edit in edits if edit.kind == "edges"), None)
    if blamed is None:
        return None
    ink = np.concatenate([edit.ink for edit in edits if edit.source in ("concept", "both")])
    middles = why.graph.segments().mean(axis=1), ink.mean(axis=1)
    spot = rng.choice(np.concatenate(middles))
    ours, theirs = (np.linalg.norm(side - spot, axis=1) < REGION for side in middles)

    def fall(gone, added):
        after = model.explain(repainted(why, image, gone, added), against=why.runner_up.label)
        if after.label == why.label:
            return why.edges[:, 2].sum() - after.edges[:, 2].sum()
        return why.edges[:, 2].sum() if after.label == why.runner_up.label else 0

    return fall(pieces_of(why, blamed), blamed.ink), fall(np.flatnonzero(ours), ink[theirs])


def with_added_stroke(why, image, rng):
    """The image with a new stroke, one radius long and clear of its ink, and that stroke."""
    radius, room = why.graph.frame[RADIUS], ndimage.distance_transform_edt(image < 128)
    for _ in range(200):
        middle, angle = why.in_pixels(rng.uniform(-1.3, 1.3, 2)), rng.uniform(0, np.pi)
        line = middle + np.outer([-0.5, 0.5], [np.cos(angle), np.sin(angle)]) * radius
        stroke = Image.new("L", image.shape[::-1])
        ImageDraw.Draw(stroke).line(line.ravel().tolist(), 255, pen_width(image))
        mask = np.asarray(stroke) > 0
        if mask.any() and room[mask].mean() > 0.35 * radius and room[mask].min() > 1:
            return np.maximum(image, stroke), mask
    return None


def with_removed_stroke(why, image, rng):
    """The image without one Line that is 15 to 35% of it, or that much of a longer one."""
    graph = why.graph
    shares = np.bincount(graph.owners[graph.owners >= 0], graph.pieces[graph.owners >= 0, SHARE])
    if not (shares >= 0.15).any():
        return None
    pieces = np.flatnonzero(graph.owners == rng.choice(np.flatnonzero(shares >= 0.15)))
    if graph.pieces[pieces, SHARE].sum() > 0.35:
        count = max(1, len(graph.pieces) // 4)
        pieces = pieces[rng.integers(max(1, len(pieces) - count)) :][:count]
    mask = np.isin(nearest_pieces(why, image), pieces) & (image > 0)
    return np.where(mask, 0, image), mask


def pointing_trial(model, image, change, rng):
    """Whether, against the unchanged image's label, the costliest edit lies on the change."""
    before = model.explain(image)
    if (changed := change(before, image, rng)) is None:
        return None
    why = model.explain(changed[0], against=before.label)
    edit = (why.winner if why.label == before.label else why.runner_up).edits[0]
    return lies_on(why, edit.query_ink if change is with_added_stroke else edit.ink, changed[1])


def lies_on(why, ink, mask):
    """Whether most of an edit's ink is within 0.3 of the symbol's radius of the mask."""
    if not len(ink):
        return False
    away = spatial.KDTree(np.argwhere(mask)[:, ::-1]).query(why.in_pixels(ink.mean(axis=1)))[0]
    return np.median(away) < 0.3 * why.graph.frame[RADIUS]


def random_strokes(rng, count):
    """Straight strokes between points of a 3 by 3 grid, no two along the same line."""
    corners = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)]
    lines = [[a, b] for a, b in combinations(corners, 2) if np.abs(np.subtract(a, b)).max() == 2]
    lines = [line for line in lines if not np.any(np.add(*line) % 2)]
    return [lines[i] for i in rng.choice(len(lines), count, replace=False)]


def drawn_trials(count, rng):
    """The same question where strokes are known: a symbol of four, drawn with one more or less."""
    found = []
    for _ in range(count):
        strokes = random_strokes(rng, 5)
        model = ConceptClassifier().fit(*drawings({"taught": strokes[:4]}, 3, rng))
        found.append([])
        for drawn, changed, side in ((strokes, 4, "query_ink"), (strokes[1:4], 0, "ink")):
            seed = rng.integers(2**32)
            why = model.explain(draw(drawn, np.random.default_rng(seed)))
            stroke = draw([strokes[changed]], np.random.default_rng(seed)) > 0
            found[-1].append(lies_on(why, getattr(why.edits[0], side), stroke))
    return np.mean(found, axis=0)


def trials(episodes, trial, *arguments):
    rng, results = np.random.default_rng(0), []
    for model, queries in episodes:
        for image in queries:
            try:
                results.append(trial(model, image, *arguments, rng))
            except ImageError:  # nothing was left
                results.append(None)
    return np.array([result for result in results if result is not None])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    known = tasks(parser.parse_args().data)
    print("| Task | Erasing extra ink lowers the cost | Random ink does | Stated cost, r |", end="")
    print(" Occlusion map, r | Added stroke found | Removed stroke found |", end="")
    print(" Mending blamed edges helps | Median gain, blamed and random |\n" + "|---" * 9 + "|")
    for name, count in TASKS.items():
        episodes = [
            (ConceptClassifier().fit(episode.examples, episode.labels), episode.queries[:QUERIES])
            for episode, _ in zip(known[name], range(count), strict=False)
        ]
        stated, saved, random, occlusion = trials(episodes, erasure_trial).T
        cells = [f"{np.mean(saved > 0):.1%} of {len(saved)}", f"{np.mean(random > 0):.1%}"]
        cells += [f"{stats.pearsonr(guess, saved).statistic:.2f}" for guess in (stated, occlusion)]
        for change in (with_added_stroke, with_removed_stroke):
            found = trials(episodes, pointing_trial, change)
            cells.append(f"{found.mean():.1%} of {len(found)}")
        blamed, random = trials(episodes, edges_trial).T
        cells.append(f"{np.mean(blamed > 0):.1%} of {len(blamed)}")
        cells.append(f"{np.median(blamed):.2f} and {np.median(random):.2f}")
        print("|", " | ".join([name, *cells]), "|", flush=True)
    added, removed = drawn_trials(DRAWN, np.random.default_rng(0))
    print(f"| drawn strokes | | | | | {added:.1%} of {DRAWN} | {removed:.1%} of {DRAWN} | | |")


if __name__ == "__main__":
    main()
