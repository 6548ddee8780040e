"""Everything that users call, on small and large inputs, each beside a peer or a floor.

Prints the rows of docs/speed.md. Reading beside Tesseract is in documents.py, finding beside
template matching in finding.py, and the studio in a browser in studio.py and transcribing.py.
"""

import argparse
import base64
import json
import os
import subprocess
import sys
import tempfile
import timeit
from contextlib import chdir, contextmanager
from functools import cache, partial
from pathlib import Path

import httpx
import networkx
import numpy as np
import photos
from asking import crops
from datasets import load
from PIL import Image
from rivals.classic import hog_svm
from sklearn.base import clone
from sklearn.cluster import KMeans
from sklearn.semi_supervised import LabelSpreading

import inkgraph
from inkgraph import ConceptClassifier, conn

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from studio_rig import Studio

LONG = 0.5  # seconds: a slower job is not repeated
REPEATS = 5
DECODE_ALL = "import glob, PIL.Image as I; [I.open(f).load() for f in glob.glob('many/*/*')]"
START = "`import numba, sklearn.base`", "import numba, sklearn.base"
# A child's peak starts at its parent's size, so a small process in between measures it.
PEAK_OF_CHILD = """
import resource, subprocess, sys
subprocess.run([sys.executable, *sys.argv[1:]], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def once(function):
    return timeit.timeit(function, number=1)


def seconds(function):
    first = once(function)
    return min([first, *(once(function) for _ in range(0 if first > LONG else REPEATS))])


def row(job, ours, megabytes, peer, theirs):
    peak = "" if megabytes is None else f"{megabytes:.1f}"
    cells = job, f"{1000 * ours:,.2f}", peak, peer, f"{1000 * theirs:,.2f}", f"{ours / theirs:.3g}"
    print(f"| {' | '.join(cells)} |", flush=True)


def report(job, ours, peer, theirs):
    ours()  # which loads its kernels
    row(job, seconds(ours), photos.peak_megabytes(ours), peer, seconds(theirs))


def python(*words, **environment):
    command, variables = [sys.executable, *map(str, words)], os.environ | environment
    return subprocess.run(command, capture_output=True, check=True, env=variables).stdout


def command(job, words, peer, code):
    ours = "-m", "inkgraph", *words
    megabytes = int(python("-c", PEAK_OF_CHILD, *ours).split()[-1]) / 1000
    row(job, once(lambda: python(*ours)), megabytes, peer, floor(code))


@cache
def floor(code):
    return min(once(lambda: python("-c", code)) for _ in range(2))


def lesson(data, name="mnist", classes=10, shots=5):
    images, labels = load(data, name)
    chosen = np.unique(labels)[:classes]
    rows = np.concatenate([np.flatnonzero(labels == label)[:shots] for label in chosen])
    return images[rows], labels[rows]


def digits(data, count):
    return load(data, "mnist").images[-count:]


def save_folder(folder, images, labels):
    for i, (image, label) in enumerate(zip(images, labels, strict=True)):
        Path(folder, str(label)).mkdir(parents=True, exist_ok=True)
        Image.fromarray(image).save(f"{folder}/{label}/{i}.png")


def untaught_drawing(folder):
    return folder / json.loads((folder / "truth.json").read_text())["images"][0]["file_name"]


def models(data):
    one_model("digits", *lesson(data), digits(data, 2000))
    one_model("kanji", *lesson(data, "kanji", 200), load(data, "kanji").images[7::16])


def one_model(name, examples, labels, queries):
    model, rival = ConceptClassifier().fit(examples, labels), hog_svm().fit(examples, labels)
    one, size = queries[:1], f"{len(examples):,} {name}"

    def teach(classifier):
        return lambda: clone(classifier).fit(examples, labels).predict(one)

    report(f"Teach {size}", teach(model), "HOG + SVM", teach(rival))
    for batch in (one, queries):
        job, peer = f"Classify {len(batch):,}, taught {size}", partial(rival.predict, batch)
        report(job, partial(model.classify, batch), "HOG + SVM", peer)
    two = clone(model).set_params(n_jobs=2).fit(examples, labels)
    alone = "One", lambda: model.classify(queries)
    report("The same on two threads", lambda: two.classify(queries), *alone)
    report("Explain one", lambda: model.explain(one[0]), "Classify it", lambda: model.classify(one))
    every = "Classify the examples", lambda: model.classify(examples)
    report("Audit", lambda: inkgraph.audit(model), *every)
    model.save(file := Path("model.json"))
    tree = json.loads(file.read_bytes())
    dump = "`json.dumps` to a file", lambda: Path("bare.json").write_text(json.dumps(tree))
    report("Save", lambda: model.save(file), *dump)
    parse = "`json.loads` of the file", lambda: json.loads(file.read_bytes())
    report("Load", lambda: inkgraph.load(file), *parse)


def real_crops(data):
    for name in ("fraktur", "hieroglyphs"):
        (examples, labels), queries = crops(data, name, "teach"), crops(data, name).images[::3]
        model = ConceptClassifier().fit(examples, labels)
        rival = hog_svm().fit([~image for image in examples], labels)
        peer = "HOG + SVM", partial(rival.predict, [~image for image in queries])
        job = f"Classify {len(queries)} real crops, {name}"
        report(job, partial(model.classify, queries), *peer)
    model = ConceptClassifier().fit(*lesson(data))
    photos.photographed(photos.small_symbol()).save("photo.jpg")
    decode = "Pillow's decode", lambda: photos.decode("photo.jpg")
    report("Classify a 12-megapixel photo", lambda: model.classify(["photo.jpg"]), *decode)


def reading(data):
    """The floor is to classify the same symbols, once they are cut out."""
    for name, read, taught, what in (
        ("incunable", inkgraph.read_lines, "lines", "line"),
        ("copiale", inkgraph.read_labelled, "crops", "line"),
        ("fraktur", inkgraph.read_labelled, "crops", "page"),
    ):
        folder = data / "writing" / name
        model = ConceptClassifier().fit(*read(folder / "teach"))
        image = min(file for file in (folder / "read").iterdir() if file.suffix != ".txt")
        symbols = [symbol.drawing for symbol in inkgraph.read_page(model, image).symbols]
        job = f"Read a {what} of {len(symbols):,}, taught from {taught}"
        cut = "Classify its symbols", partial(model.classify, symbols)
        report(job, partial(inkgraph.read_page, model, image), *cut)
        model.save(f"{name}.json")
        command(f"`read` that {what}", ["read", f"{name}.json", image], *START)
    lines = data / "writing/incunable/teach"
    command("`learn` 30 transcribed lines", ["learn", lines, "-o", "lines.json"], *START)


def finding(data):
    for name in ("circuits", "processes"):
        folder = data / "drawings" / name
        image = untaught_drawing(folder)
        if name == "circuits":
            command("`learn` boxes", ["learn", folder / "teach.json", "-o", "boxes.json"], *START)
            command("`find` in a circuit", ["find", "boxes.json", image], *START)
        model = ConceptClassifier().fit(*inkgraph.read_boxes(folder / "teach.json"))
        inkgraph.find(model, image)
        job = "Find in {} × {} pixels, {}".format(*Image.open(image).size, name)
        decode = "Pillow's decode", partial(photos.decode, image)
        report(job, partial(inkgraph.find, model, image), *decode)


def unlabelled(data):
    (examples, labels), hog = lesson(data), hog_svm()[0].transform

    def spread(pool):
        features = hog(np.concatenate([examples, pool]))
        return LabelSpreading("knn").fit(features, np.r_[labels, [-1] * len(pool)])

    for pool in (digits(data, 300), digits(data, 2000)):
        peer = "HOG + k-means", lambda pool=pool: KMeans(30, random_state=0).fit(hog(pool))
        report(f"Ask for 30 of {len(pool):,}", partial(inkgraph.ask, None, pool, 30), *peer)
        teach = partial(ConceptClassifier().fit, examples, labels, unlabelled=pool)
        job = f"Teach 50 digits and {len(pool):,} unlabelled"
        report(job, teach, "HOG + label spreading", partial(spread, pool))


def perception(data):
    queries = digits(data, 100)
    for shots in (5, 50):
        shown = lesson(data, shots=shots)
        peer = "HOG + SVM", partial(hog_svm().fit(*shown).predict, queries)
        ours = partial(conn.PerceptClassifier().fit(*shown).predict, queries)
        report(f"CONN: classify 100, taught {10 * shots}", ours, *peer)


def edit_distance(data):
    for nodes, directed in ((5, False), (7, False), (7, True)):
        pair = [networkx.gnm_random_graph(nodes, nodes + 2, seed, directed) for seed in (0, 1)]
        job = f"Edit distance, {nodes} nodes{', directed' * directed}"
        peer = "networkx", partial(networkx.graph_edit_distance, *pair)
        report(job, partial(inkgraph.graph_edit_distance, *pair), *peer)


def commands(data):
    save_folder("few", *lesson(data))
    save_folder("some", digits(data, 1000), [0] * 1000)
    save_folder("many", digits(data, 10_000), [0] * 10_000)
    command("`--help`", ["--help"], "`import typer`", "import typer")
    for job, words in {
        "`learn` 50 files": "learn few -o digits.json",
        "`learn` them and 1,000 unlabelled": "learn few --unlabelled some -o more.json",
        "`ask` among 1,000 files": "ask digits.json some",
        "`classify` 1 file": "classify digits.json many/0/0.png",
        "`explain` to HTML": "explain digits.json many/0/0.png -o why.html",
    }.items():
        command(job, words.split(), *START)
    every = ["classify", "digits.json", "many"]
    command("`classify` 10,000 files", every, "Pillow's decode", DECODE_ALL)


@contextmanager
def served(model):
    """A function that asks a studio of this model, with POST if there is a body."""
    model.save("served.json")
    with (
        Studio("served.json") as studio,
        httpx.Client(base_url=f"{studio.url}api", trust_env=False, timeout=120) as client,
    ):
        yield (
            lambda route, body=None: (
                client.request("POST" if body else "GET", route, json=body)
                .raise_for_status()
                .json()
            )
        )


def over_http(job, ours, theirs):
    row(job, seconds(ours), None, "The same in Python", seconds(theirs))


def upload(file):
    return {"name": Path(file).name, "file": base64.b64encode(Path(file).read_bytes()).decode()}


def http(data):
    model, queries = ConceptClassifier().fit(*lesson(data)), digits(data, 200)
    save_folder("sent", queries, [0] * len(queries))
    files = [f"sent/0/{i}.png" for i in range(len(queries))]
    symbols = list(map(upload, files))
    with served(model) as ask:
        for count in (1, len(files)):
            ours = partial(ask, "classify", {"symbols": symbols[:count]})
            over_http(f"HTTP: classify {count}", ours, partial(model.classify, files[:count]))
        over_http(
            "HTTP: explain", lambda: ask("explain", symbols[0]), lambda: model.explain(files[0])
        )
        over_http(
            "HTTP: teach one more, and save",
            lambda: ask("teach", {"examples": [symbols.pop() | {"label": "3"}]}),
            lambda: model.partial_fit([files.pop()], [3]).save("own.json"),
        )
    folder = data / "drawings/circuits"
    model = ConceptClassifier().fit(*inkgraph.read_boxes(folder / "teach.json"))
    inkgraph.find(model, image := untaught_drawing(folder))
    with served(model) as ask:

        def find():
            (drawing,) = ask("drawings", upload(image))
            ask(f"drawings/{drawing['id']}/found")
            ask(f"drawings/{drawing['id']}/close", drawing)

        find()  # the server loads its kernels
        over_http("HTTP: send a circuit, and find", find, lambda: inkgraph.find(model, image))


def first_run(data):
    """One empty cache, in this order, so that each row compiles only what is new."""
    save_folder("first", *lesson(data))
    writing, circuits = data / "writing", data / "drawings/circuits"
    line = min((writing / "cheques/read").glob("*.jpg"))
    distance = "import inkgraph, networkx as x; inkgraph.graph_edit_distance(x.Graph(), x.Graph())"
    cli = "-m", "inkgraph"
    for job, words in {
        "`learn` digits": (*cli, "learn", "first", "-o", "first.json"),
        "`read`": (*cli, "read", "first.json", line),
        "`learn` lines": (*cli, "learn", writing / "greek-print/teach", "-o", "first-lines.json"),
        "`learn` boxes": (*cli, "learn", circuits / "teach.json", "-o", "first-boxes.json"),
        "the edit distance": ("-c", distance),
    }.items():
        run = partial(python, *words, NUMBA_CACHE_DIR="kernels")
        row(f"The first run of {job}", once(run), None, "The second", once(run))


SECTIONS = {
    section.__name__.replace("_", "-"): section
    for section in (
        *(models, real_crops, reading, finding, unlabelled, perception, edit_distance),
        *(commands, http, first_run),
    )
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    args = parser.parse_args()
    if unknown := {*args.sections} - {*SECTIONS}:
        parser.error(f"there is no section {unknown.pop()}")
    data = args.data.resolve()
    print("| Job | ms | Peak MB | Beside | Its ms | Ratio |\n|---|--:|--:|---|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        for name in args.sections or SECTIONS:
            SECTIONS[name](data)


if __name__ == "__main__":
    main()
