"""Files that arrive as bytes. Their names are only ever text, never paths."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from inkgraph.errors import ImageError
from inkgraph.formats.folders import SUFFIXES
from inkgraph.formats.images import naming, page_readers
from inkgraph.ink.drawing import Drawing, read_drawings
from inkgraph.ink.page import Direction, Page

MAX_DRAWINGS = 2000


@contextmanager
def as_file(name: str, contents: bytes) -> Iterator[Path]:
    """A temporary file for the readers. Errors about it speak of `name`."""
    suffix = PurePosixPath(name).suffix.lower()
    with TemporaryDirectory() as folder:
        path = Path(folder, "upload" + suffix * (suffix in SUFFIXES))
        path.write_bytes(contents)
        try:
            yield path
        except ImageError as error:
            raise ImageError(str(error).replace(str(path), name or "the file")) from None


def drawings_in(name: str, contents: bytes) -> list[Drawing]:
    """Every drawing of an image, ndjson, InkML or SVG file."""
    with as_file(name, contents) as path:
        drawings = list(islice(read_drawings(path), MAX_DRAWINGS + 1))
        if len(drawings) > MAX_DRAWINGS:
            raise ImageError(f"{path}: it is over the limit of {MAX_DRAWINGS:,} drawings")
    return [replace(drawing, name=drawing.name.replace(str(path), name)) for drawing in drawings]


def page_in(name: str, contents: bytes, direction: Direction, number: int) -> tuple[Page, bool]:
    """One page of an image file, counting from 1, and whether another follows it."""
    with as_file(name, contents) as path, naming(str(path)):
        readers = page_readers(path)
        with closing(readers):
            if not (read := next(islice(readers, number - 1, None), None)):
                raise ImageError(f"it has no page {number}")
            return Page(read(), direction, name, number), next(readers, None) is not None
