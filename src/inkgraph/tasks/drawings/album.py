"""The drawings that are being marked up, kept as grey PNG files in a folder beside the model."""

import hashlib
import io
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from inkgraph.errors import ImageError
from inkgraph.files import write_atomically
from inkgraph.formats.images import naming, read_frames
from inkgraph.tasks.teach.uploads import as_file

MOST_PAGES = 200  # of one file


class Leaf(NamedTuple):
    """One `page` of the file that was called `name`. Its `id` depends on its pixels alone."""

    id: str
    path: Path
    name: str
    page: int
    width: int
    height: int

    def grey(self) -> np.ndarray:
        return _grey(self.path)


class Album:
    def __init__(self, model: Path) -> None:
        self.folder = model.with_suffix(".drawings")

    def leaves(self) -> dict[str, Leaf]:
        """By their ids. Other files in the folder are passed over."""
        found = {}
        for path in sorted(self.folder.glob("*.png")):
            with suppress(OSError, KeyError, ValueError):
                found[path.stem] = _leaf(path)
        return found

    def add(self, name: str, contents: bytes) -> list[Leaf]:
        """Keep each page of an image or PDF file. One that is here already stays single."""
        with as_file(name, contents) as path, naming(str(path)):
            frames = read_frames(path)
            pages = [
                _encoded(grey, name, n) for n, grey in enumerate(islice(frames, MOST_PAGES), 1)
            ]
            if next(frames, None) is not None:
                raise ImageError(f"it is over the limit of {MOST_PAGES} pages")
        self.folder.mkdir(exist_ok=True)
        for id, png in pages:
            write_atomically(self.folder / f"{id}.png", png)
        return [_leaf(self.folder / f"{id}.png") for id, _ in pages]

    def remove(self, leaf: Leaf) -> None:
        leaf.path.unlink(missing_ok=True)
        with suppress(OSError):  # it holds others
            self.folder.rmdir()


def _encoded(grey: np.ndarray, name: str, page: int) -> tuple[str, bytes]:
    notes, buffer = PngInfo(), io.BytesIO()
    notes.add_itxt("name", name)
    notes.add_text("page", str(page))
    Image.fromarray(grey).save(buffer, "PNG", compress_level=1, pnginfo=notes)
    return hashlib.sha256(str(grey.shape).encode() + grey.tobytes()).hexdigest()[
        :20
    ], buffer.getvalue()


def _leaf(path: Path) -> Leaf:
    with Image.open(path) as image:
        return Leaf(path.stem, path, str(image.info["name"]), int(image.info["page"]), *image.size)


@lru_cache(maxsize=2)
def _grey(path: Path) -> np.ndarray:
    return next(read_frames(path))
