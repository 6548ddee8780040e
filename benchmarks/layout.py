"""Finding lines: in images of one line, and on pages whose ALTO or PAGE file gives the true ones.

python benchmarks/layout.py DATA
"""

import sys
from pathlib import Path

import numpy as np

from inkgraph import document
from inkgraph.formats.images import read_frames
from inkgraph.ink.page import Page

CROPPED = ["copiale", "borg", "cheques", "incunable", "gothic", "greek-print", "greek-hand"]
SAME = 0.9  # of the ink of both lines


def inked(line):
    """The page's pixels that a line's firm ink lies on, in blocks of 4 by 4."""
    return set(map(tuple, line.to_page(np.argwhere(line.ink > 128)[:, ::-1] + 0.5) // 4))


def compare(layout, image):
    page = Page(next(read_frames(image)))
    (truth,) = document.read_xml(layout)
    found = [inked(line) for line in page.lines]
    places = []
    for line in filter(None, document.ink_lines(truth, page)):
        true = inked(line)
        shares = [len(true & other) / len(true | other) for other in found]
        places += [np.argmax(shares)] * (max(shares) > SAME)
    following = int((np.diff(places) > 0).sum()) + 1
    print(f"{image.name}: {len(truth.lines)} lines, {len(found)} found,", end=" ")
    print(f"{len(places)} the same, {following} in order")


def main(data):
    for name in CROPPED:
        folder = data / "writing" / name
        texts = [*folder.glob("read/*.txt"), *folder.glob("teach/*.gt.txt")]
        images = [
            image for text in texts for image in text.parent.glob(text.name.split(".")[0] + ".*g")
        ]
        single = sum(len(Page(next(read_frames(image))).lines) == 1 for image in images)
        print(f"{name}: {single} of {len(images)} give one line")
    pages = data / "writing" / "gothic-pages"
    for layout in sorted([*pages.glob("*/*.xml"), *data.glob("formats/transkribus/*.xml")]):
        compare(layout, next(layout.parents[1].glob(f"*/{layout.stem}.jpg")))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
