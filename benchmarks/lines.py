"""Errors on real lines: by the number taught, beside Tesseract, and with each witness left out.

python benchmarks/lines.py DATA [SET...]

Tesseract needs Debian's tesseract-ocr-frk, -frm and -grc.
"""

import os
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path
from unittest.mock import patch

from rapidfuzz.distance import Levenshtein

import inkgraph
from inkgraph.graphemes import graphemes
from inkgraph.read import by_parts, by_scan, peers, scanned
from inkgraph.read.context import Context
from inkgraph.read.reader import reader_of
from inkgraph.tasks.evaluate_reading import evaluate_reading

LANGUAGES = {"incunable": "frk", "greek-print": "grc", "gothic": "frm", "greek-hand": "grc"}
FROM_CROPS = ("copiale", "borg", "cheques", "zodiac", "fraktur")
CALIBRATION = ("right", "mean_confidence", "right_and_known", "wrong_but_known")


def images_in(folder):
    return sorted(path for path in folder.iterdir() if path.suffix != ".txt")


def score(model, folder):
    return evaluate_reading(model.as_recogniser(), folder / "read").to_dict()


def errors(model, folder):
    return f"{100 * score(model, folder)['character_error']:.1f}"


def calibration(found):
    return ", ".join(f"{name} {100 * found[name]:.0f}" for name in CALIBRATION)


def tesseract(folder, language):
    images = images_in(folder / "read")
    with tempfile.NamedTemporaryFile("w", suffix=".txt") as listing:
        print(*images, sep="\n", file=listing, flush=True)
        command = ["tesseract", listing.name, "-", "-l", language, "--psm", "7"]
        alone = os.environ | {"OMP_THREAD_LIMIT": "1"}
        read = subprocess.check_output(command, text=True, env=alone, stderr=subprocess.DEVNULL)
    written = [image.with_suffix(".txt").read_text("utf-8") for image in images]
    sides = [[graphemes("".join(t.split())) for t in side] for side in (written, read.split("\f"))]
    return f"{100 * sum(map(Levenshtein.distance, *sides)) / sum(map(len, sides[0])):.1f}"


def from_lines(folder):
    print(f"{folder.name}: Tesseract {tesseract(folder, LANGUAGES[folder.name])}")
    for count in (3, 10, 30):
        taught = inkgraph.read_lines(images_in(folder / "teach")[:count])
        found = score(model := inkgraph.ConceptClassifier().fit(*taught), folder)
        bare, spaced = (100 * found[f"character_error{how}"] for how in ("", "_with_spaces"))
        print(f"  {count} lines: {bare:.1f}, with spaces {spaced:.1f}; {calibration(found)}")
    reader = reader_of(model.as_recogniser())._scan
    without = {
        "edges": patch.object(scanned, "LETTER_WEIGHT", 0),
        "graphs": patch.object(by_scan, "GRAPH_WEIGHT", 0),
        "context": patch.object(reader, "context", Context.of([], reader.hand.space + 1)),
    }
    for witness, left_out in without.items():
        with left_out:
            print(f"  without {witness}: {errors(model, folder)}", flush=True)


def from_crops(folder):
    model = inkgraph.ConceptClassifier().fit(*inkgraph.read_labelled(folder / "teach"))
    found = score(model, folder)
    print(f"{folder.name}: {100 * found['character_error']:.1f}; {calibration(found)}")
    edges_alone = {"FARNESS_BESIDE": by_parts.FARNESS, "DISSENT_BESIDE": by_parts.DISSENT}
    without = {
        "graphs": patch.multiple(by_parts, SHAPE=0, **edges_alone),
        "size and place": patch.multiple(by_parts, SIZE=0, PLACE=0),
        "adapting": patch.object(peers, "ROUNDS", 0),
    }
    for witness, left_out in without.items():
        with left_out:
            print(f"  without {witness}: {errors(model, folder)}", flush=True)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for name in sys.argv[2:] or (*LANGUAGES, *FROM_CROPS):
        measure = from_lines if name in LANGUAGES else from_crops
        measure(Path(sys.argv[1], "writing", name))
