"""Whole pages through the command line: time beside Tesseract, and memory over a long PDF.

python benchmarks/documents.py DATA [speed] [memory]

It needs Linux, and Tesseract with its Fraktur model (Debian's tesseract-ocr-frk).
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

INKGRAPH = [sys.executable, "-m", "inkgraph"]
ONE_THREAD = dict.fromkeys(("OMP_THREAD_LIMIT", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
PAGES = {"fraktur": "scan.jpg", "gothic-pages": "btv1b84473026_f10.jpg"}
COPIES, RUNS = 10, 3


def usage(*command):
    """The CPU seconds and the peak megabytes of a command."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen([*map(str, command)], env=os.environ | ONE_THREAD, **quiet)
    _, status, used = os.wait4(process.pid, 0)
    process.returncode = status
    if status:
        sys.exit(f"this failed: {' '.join(process.args)}")
    return used.ru_utime + used.ru_stime, used.ru_maxrss / 1024


def seconds(*command):
    return min(usage(*command)[0] for _ in range(RUNS))


def speed(data, scratch):
    for name, page in PAGES.items():
        folder, model = data / "writing" / name, scratch / f"{name}.json"
        usage(*INKGRAPH, "learn", folder / "teach", "-o", model)
        copies = [shutil.copy(folder / "read" / page, scratch / f"{i}.jpg") for i in range(COPIES)]
        times = []
        for pages in (copies[:1], copies):
            (listing := scratch / "pages.txt").write_text("".join(f"{it}\n" for it in pages))
            ours = seconds(*INKGRAPH, "read", model, *pages, "--jobs", 1)
            times.append((ours, seconds("tesseract", listing, "-", "-l", "frk")))
        further = [(many - one) / (COPIES - 1) for one, many in zip(*times, strict=True)]
        for what, (ours, theirs) in (("with start-up", times[0]), ("each further page", further)):
            print(f"{name}, {what}: {ours:.2f} s against {theirs:.2f} s, {theirs / ours:.1f}x")


def memory(data, scratch):
    folder, model = data / "writing" / "incunable", scratch / "lines.json"
    usage(*INKGRAPH, "learn", folder / "teach", "-o", model)
    line = Image.open(min(folder.glob("read/*.*g"))).convert("L")
    page = Image.new("L", (line.width + 200, 1500), line.getextrema()[1])
    page.paste(line, (100, 100))
    for count in (1, 100, 1000):  # the first may have kernels to compile
        page.save(
            pdf := scratch / f"{count}.pdf", save_all=True, append_images=[page] * (count - 1)
        )
        saving = "-o", scratch / f"alto-{count}", "--document", scratch / f"{count}.inkgraph"
        peak = usage(*INKGRAPH, "read", model, pdf, "--format", "alto", *saving, "--jobs", 1)[1]
        print(f"{count:,} pages to ALTO and a document: {peak:.0f} MB at most")


if __name__ == "__main__":
    for measure in (speed, memory):
        if measure.__name__ in sys.argv[2:] or not sys.argv[2:]:
            with tempfile.TemporaryDirectory() as scratch:
                measure(Path(sys.argv[1]), Path(scratch))
