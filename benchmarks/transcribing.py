"""Keystrokes saved at the desk, and how long it takes, on four Gothic pages from an empty model.

python benchmarks/transcribing.py DATA [LINES]

The desk is given the images alone. A simulated typist goes down each page, makes the fewest edits
that turn a line's reading into its transcript, or types it afresh if that is less, and presses
Enter. With LINES, it stops after so many: 40 is enough for the timings.
"""

import gc
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Levenshtein

from inkgraph.document import read_xml
from inkgraph.graphemes import words_of
from inkgraph.tasks.desk.desk import Desk
from inkgraph.tasks.desk.reading import depth_in

TIMED = range(25, 36)  # lines typed before


def transcripts(page, layout):
    """The text of each line that the desk found, and the texts of those that it missed."""
    texts, missed = {}, []
    for true in read_xml(layout)[0].lines:
        found = max(page.lines, key=lambda line: depth_in(line, true.outline))
        if text := " ".join(words_of(true.text)):
            if found.id in texts or depth_in(found, true.outline) < 0:
                missed.append(text)
            else:
                texts[found.id] = text
    return texts, missed


def keystrokes(read, true):
    """For all of the line; for its mistakes; and for those with a click on each run of them."""
    steps = Levenshtein.opcodes(read, true)
    wrong = [step.tag != "equal" for step in steps]
    clicks = sum(now and not before for before, now in zip([False, *wrong], wrong, strict=False))
    edits = Levenshtein.distance(read, true)
    return np.array([len(true), min(edits, len(true)), min(edits + clicks, len(true))]) + 1


def type_line(desk, page, line, text):
    """Seconds until it is saved, until the lines in view are read again, and until all is quiet."""
    times = [time.perf_counter()]
    desk.type(page, line, text)
    times.append(time.perf_counter())
    desk.clerk.step()
    times.append(time.perf_counter())
    while desk.clerk.step():
        pass
    return np.array([*times[1:], time.perf_counter()]) - times[0]


def transcribe(desk, folder):
    """For each line, its page, its keystrokes and its times."""
    for image in [*(folder / "teach").glob("*.jpg"), *sorted((folder / "read").glob("*.jpg"))]:
        (page,) = desk.add(image)
        desk.clerk.watch(page)
        while desk.clerk.step():
            pass
        texts, missed = transcripts(desk.page(page), next(folder.glob(f"*/{image.stem}.xml")))
        for id in [line.id for line in desk.page(page).lines]:
            if id in texts:
                read = next(line.text for line in desk.page(page).lines if line.id == id)
                yield image.stem, keystrokes(read, texts[id]), type_line(desk, page, id, texts[id])
            else:
                desk.remove_line(page, id)
                yield image.stem, np.array([0, 1, 2]), None
        yield from ((image.stem, keystrokes("", text), None) for text in missed)


def report(name, counts):
    whole, edits, with_clicks = np.sum(counts, axis=0)
    print(f"| {name} | {whole} | {1 - edits / whole:.1%} | {1 - with_clicks / whole:.1%} |")


def main(data, most=sys.maxsize):
    gc.set_threshold(100_000)  # as the command does, which serves the studio
    with tempfile.TemporaryDirectory() as scratch:
        lines = transcribe(Desk(Path(scratch, "model.json")), Path(data, "writing/gothic-pages"))
        rows = [row for _, row in zip(range(int(most)), lines, strict=False)]
    print("| Lines | Keystrokes to type them | Saved | Saved, counting clicks |\n|---|---|---|---|")
    for page in dict.fromkeys(row[0] for row in rows):
        report(page, [counts for name, counts, _ in rows if name == page])
    report("All", [counts for _, counts, _ in rows])
    times = np.array([times for *_, times in rows if times is not None])[TIMED.start : TIMED.stop]
    if len(times):
        print(
            f"\n| Seconds, after {TIMED[0]} to {TIMED[-1]} lines | Median | Most |\n|---|---|---|"
        )
        names = "The line is saved", "The lines in view are read again", "Nothing is left to do"
        for name, column in zip(names, times.T, strict=True):
            print(f"| {name} | {np.median(column):.2f} | {column.max():.2f} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
