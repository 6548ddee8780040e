"""Finding symbols in drawings: accuracy, what each part adds, and speed.

    python benchmarks/finding.py accuracy DATA [SET...]   F1, and how well confidence is calibrated
    python benchmarks/finding.py draws DATA               F1 with other examples, by other writers
    python benchmarks/finding.py strangers DATA           false finds in the other sets' drawings
    python benchmarks/finding.py ablation DATA
    python benchmarks/finding.py speed DATA               against multi-scale cv2.matchTemplate
    python benchmarks/finding.py growth DATA              at ten times the pixels

DATA has a folder for each set, with the COCO files teach.json and truth.json.
"""

import argparse
import time
import tracemalloc
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from unittest.mock import patch

import cv2
import numpy as np

from inkgraph.finding.boxes import overlaps
from inkgraph.finding.evidence import WEIGHTS
from inkgraph.finding.sheet import drawn_ink
from inkgraph.formats.boxes import read_annotations
from inkgraph.ink.drawing import grey_of
from inkgraph.model.recogniser import Recogniser, to_examples
from inkgraph.tasks.drawings.find import find
from inkgraph.tasks.drawings.score import HIT, Score
from inkgraph.tasks.teach.boxes import boxed_drawings, read_boxes
from inkgraph.tasks.teach.learn import studied

UNWEIGHED = WEIGHTS | dict.fromkeys(("strain", "rival", "sparse"), 0)
NO_GRAPHS = {"evidence.WEIGHTS": UNWEIGHED, "confirm._STEADY": 1e9}
NO_REDUCTION = {"reduce._MOST_MISSING": 1.1, "reduce._MORE_MISSING": 1.1}
PARTS = {"edges": NO_GRAPHS | NO_REDUCTION, "+ graphs": NO_REDUCTION, "+ reduction": {}}
SCALES = 2 ** np.linspace(-0.5, 0.5, 5)


def taught(drawings, labels):
    return studied(Recogniser().with_examples(to_examples(drawings, labels)))


def scored(model, truth):
    """The score, and each find's confidence with whether it was right."""
    score, claims = Score(), []
    for image, notes in truth.items():
        found, boxes = find(model, image), [(note.label, np.array(note.box)) for note in notes]
        score.add(found, boxes)
        for s in found.symbols:
            own = np.reshape([box for label, box in boxes if label == s.label], (-1, 4))
            claims.append((s.confidence, (overlaps(own, np.array(s.box)) >= HIT).any()))
    return score, np.array(claims)


def accuracy(folder):
    model = taught(*read_boxes(folder / "teach.json"))
    score, claims = scored(model, read_annotations(folder / "truth.json"))
    bins = np.digitize(claims[:, 0], [0.7, 0.9])
    parts = (claims[bins == b] for b in np.unique(bins))
    stated = ("{} finds {:.0%} sure, {:.0%} right".format(len(p), *p.mean(0)) for p in parts)
    return f"F1 {100 * score.f1:.1f}; " + "; ".join(stated)


def draws(folder, count=4):
    """Five boxes a class from a random half of the test drawings, tested on the other half."""
    truth, scores = read_annotations(folder / "truth.json"), []
    for rng in map(np.random.default_rng, range(count)):
        images = [[*truth][i] for i in rng.permutation(len(truth))]
        pool = [(image, note) for image in images[::2] for note in truth[image]]
        chosen, drawings, labels = {}, [], []
        for image, note in (pool[i] for i in rng.permutation(len(pool))):
            if sum(n.label == note.label for notes in chosen.values() for n in notes) < 5:
                chosen.setdefault(image, []).append(note)
        for image, notes in chosen.items():
            drawings += boxed_drawings(str(image), grey_of(image), notes)
            labels += [note.label for note in notes]
        rest = {image: [n for n in truth[image] if n.label in labels] for image in images[1::2]}
        scores.append(f"{100 * scored(taught(drawings, labels), rest)[0].f1:.1f}")
    return "F1 " + ", ".join(scores)


def strangers(folder, each=10):
    """The drawings of the other sets hold none of these symbols, or only their lookalikes."""
    model, counts = taught(*read_boxes(folder / "teach.json")), []
    for other in sorted({*folder.parent.glob("*/truth.json")} - {folder / "truth.json"}):
        images = list(read_annotations(other))[:each]
        found = sum(len(find(model, image).symbols) for image in images)
        counts.append(f"{found} in {len(images)} {other.parent.name}")
    return ", ".join(counts)


def ablation(folder):
    results = []
    for name, changes in PARTS.items():
        with ExitStack() as stack:
            for constant, value in changes.items():
                stack.enter_context(patch(f"inkgraph.finding.{constant}", value))
            results.append(f"{name} {accuracy(folder).split(';')[0]}")
    return "; ".join(results)


def seconds(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def speed(folder):
    """Templates are matched upright at five scales, on one drawing, with no search for peaks."""
    images, models = list(read_annotations(folder / "truth.json"))[:3], []
    examples = read_boxes(folder / "teach.json")
    if not hasattr(speed, "warm"):  # loads the kernels
        speed.warm = find(taught(examples[0][:2], examples[1][:2]), images[0])
    teaching = seconds(lambda: models.append(taught(*read_boxes(folder / "teach.json"))))
    find(models[0], grey := grey_of(images[0]))
    each = [seconds(lambda image=image: find(models[0], image)) for image in images]
    ink, boxes = drawn_ink(grey), [drawing.boxed for drawing in examples[0]]
    crops = [b.scene.ink[int(b.top) : int(b.bottom), int(b.left) : int(b.right)] for b in boxes]
    sized = [cv2.resize(crop, None, fx=scale, fy=scale) for crop in crops for scale in SCALES]
    fitting = [crop for crop in sized if np.less_equal(crop.shape, ink.shape).all()]
    theirs = sum(
        seconds(lambda c=c: cv2.matchTemplate(ink, c, cv2.TM_CCOEFF_NORMED)) for c in fitting
    )
    return (
        f"teaches in {teaching:.1f} s; {np.mean(each):.3f} s a drawing, {theirs / each[0]:.1f}× as "
        "fast as matchTemplate"
    )


def growth(folder):
    """Time and traced memory for one drawing, and for ten copies of it on one sheet."""
    model, costs = taught(*read_boxes(folder / "teach.json")), []
    find(model, grey := grey_of(next(iter(read_annotations(folder / "truth.json")))))
    for pixels in (grey, np.tile(grey, (5, 2))):
        tracemalloc.start()
        costs.append((seconds(partial(find, model, pixels)), tracemalloc.get_traced_memory()[1]))
        tracemalloc.stop()
    return "10× the pixels: {:.1f}× the time, {:.1f}× the memory".format(*np.divide(*costs[::-1]))


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (accuracy, draws, strangers, ablation, speed, growth)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("job", choices=jobs)
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="*")
    given = parser.parse_args()
    cv2.setNumThreads(1)
    for name in given.sets or sorted(f.parent.name for f in given.data.glob("*/teach.json")):
        print(f"{name:12}", jobs[given.job](given.data / name), flush=True)
