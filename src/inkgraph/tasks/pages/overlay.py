"""Read pages as one HTML file with no script, in which each symbol opens its explanation."""

import base64
import io
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import numpy as np
from PIL import Image

from inkgraph.explain.pages import render
from inkgraph.files import check_output, writing_output
from inkgraph.ink.page import Box
from inkgraph.tasks.pages.reading import Reading

KIND = "a page of readings"
MOST_PICTURED = 100  # symbols of a page, the least sure, that are shown over their concepts
MOST_EXPLAINED = 10_000  # symbols of a file. After them, a page explains only its
FEW = 20  # least sure, and in words
DOUBTFUL = 0.8  # confidence
_LARGEST = 2400, 2400  # pixels of the picture; boxes are placed as shares of it


@contextmanager
def writing_overlay(path: Path) -> Iterator[Callable[[Reading], None]]:
    """Gives a function that adds a page. Pages wait on disk, and with none, nothing is written."""
    check_output(path, KIND)
    names: list[str] = []
    symbols = 0

    def add(reading: Reading) -> None:
        nonlocal symbols
        names.append(reading.page.name)
        pages.write(_encoded(_section(reading, len(names), brief=symbols > MOST_EXPLAINED)))
        symbols += len(reading.symbols)

    with tempfile.TemporaryFile(dir=path.parent) as pages:
        yield add
        if names:
            head, end, tail = _encoded(render("overlay.html", name=names[0])).rpartition(b"</body>")
            pages.seek(0)
            with writing_output(path, KIND), path.open("wb") as file:
                file.write(head)
                shutil.copyfileobj(pages, file)
                file.write(end + tail)


def _section(reading: Reading, number: int, brief: bool) -> str:
    symbols, (height, width) = reading.symbols, reading.page.pixels.shape
    read = [i for i, symbol in enumerate(symbols) if not symbol.corrected]
    doubts = sorted(read, key=lambda i: (symbols[i].known, symbols[i].confidence))

    def placed(box: Box) -> str:
        sides = box.top / height, 1 - box.right / width, 1 - box.bottom / height, box.left / width
        return "inset:" + " ".join(f"{side:.2%}" for side in sides)

    return render(
        "overlay_page.html",
        reading=reading,
        number=number,
        explained=set(doubts[:FEW] if brief else doubts),
        pictured=set() if brief else set(doubts[:MOST_PICTURED]),
        doubtful=DOUBTFUL,
        placed=placed,
        symbol_size=median([s.box.bottom - s.box.top for s in symbols] or [height]) / width,
        photo=photo_url(reading.page.pixels),
    )


def _encoded(html: str) -> bytes:
    return html.encode(errors="backslashreplace")


def photo_url(pixels: np.ndarray, largest: tuple[int, int] = _LARGEST) -> str:
    """A JPEG as a data URL, reduced to fit the `largest` width and height."""
    image, buffer = Image.fromarray(pixels), io.BytesIO()
    image.thumbnail(largest)
    image.save(buffer, "JPEG", quality=80)
    return f"data:image/jpeg;base64,{base64.b64encode(buffer.getvalue()).decode()}"
