"""What the user gave: one symbol, as uncleaned pixels or as pen strokes."""

import hashlib
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias, cast

import numpy as np
from PIL import Image

from inkgraph.errors import ImageError
from inkgraph.formats.folders import STROKE_SUFFIXES, suffix_of
from inkgraph.formats.images import grey_of_array, grey_of_image, naming, page_readers, read_frames
from inkgraph.ink.scene import Boxed
from inkgraph.ink.strokes import Strokes, strokes_in
from inkgraph.ink.taught_line import Place

MAX_SIDE = 256


@dataclass(frozen=True, eq=False)
class Drawing:
    """One symbol as it was given, which is what a model file stores.

    Attributes
    ----------
    name
        The path as given, or "".
    pixels
        2-D uint8, uncleaned; cropped and reduced if the image was large. None for strokes.
    strokes
        The pen strokes. None for an image.
    size
        The symbol's size relative to the typical symbol of its page. None off a page.
    label
        The label that a Quick, Draw! or InkML file gives it, if any.
    drop
        How far its centre lies below the middle of its row, in the unit of `size`, if known.
    place
        Where it lies on the transcribed line that it was cut from, if it was.
    boxed
        Where it lies in the drawing that it was boxed in, if it was.
    """

    name: str = ""
    pixels: np.ndarray | None = None
    strokes: Strokes | None = None
    size: float | None = None
    label: str | None = None
    drop: float | None = None
    place: Place | None = field(default=None, repr=False)
    boxed: Boxed | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        pixels = self.pixels
        if (pixels is None) == (self.strokes is None):
            raise ImageError("a Drawing holds either pixels or strokes")
        if pixels is not None and (pixels.ndim != 2 or pixels.dtype != np.uint8 or not pixels.size):
            raise ImageError("a Drawing's pixels are a 2-D uint8 array")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Drawing) and self._key() == other._key()

    def _key(self) -> tuple[object, ...]:
        pixels = None if self.pixels is None else (self.pixels.shape, self.pixels.tobytes())
        return self.name, pixels, self.strokes, self.size, self.label

    def picture(self) -> np.ndarray:
        """2-D uint8 to show a person: the pixels as given, or the strokes dark on white."""
        return cast(np.ndarray, self.pixels) if self.strokes is None else ~self.strokes.draw()


Source: TypeAlias = (
    str | os.PathLike[str] | Image.Image | np.ndarray | Sequence[Any] | Strokes | Drawing
)


def as_drawing(source: Source) -> Drawing:
    """Read one symbol. Raises ImageError, naming any file, if it is unreadable or too large."""
    if isinstance(source, Drawing):
        return source
    if strokes := source if isinstance(source, Strokes) else strokes_in(source):
        return Drawing(strokes=strokes)
    name = name_of(source)
    if _holds_strokes(name):
        drawing, *others = islice(read_drawings(name), 2)
        if others:
            raise ImageError(f"{name}: it holds several drawings; read them with read_drawings")
        return replace(drawing, name=name)
    with naming(name):
        return Drawing(name, working_pixels(grey_of(source)))


def read_drawings(path: str | os.PathLike[str]) -> Iterator[Drawing]:
    """Every drawing of an image, ndjson, InkML or SVG file, lazily.

    The lines of ndjson, the labelled groups of InkML and the later pages of a TIFF or PDF file
    are named `path#2`, `path#3` and so on.
    """
    name = os.fspath(path)
    with naming(name):
        if _holds_strokes(name):
            try:
                yield from _pen_drawings(name)
            except OSError as error:
                raise ImageError(f"cannot read the file ({error.strerror})") from None
        else:
            for page, grey in enumerate(read_frames(name), 1):
                yield Drawing(f"{name}#{page}" if page > 1 else name, working_pixels(grey))


def _holds_strokes(name: str) -> bool:
    return suffix_of(name) in STROKE_SUFFIXES


def _pen_drawings(name: str) -> Iterator[Drawing]:
    from inkgraph.formats.inkml import read_inkml  # the parsers are slow to import
    from inkgraph.formats.pen_files import read_ndjson

    read, part = (read_inkml, "group") if suffix_of(name) == ".inkml" else (read_ndjson, "line")
    lines = None
    for lines, label, number in read(Path(name)):
        with naming(f"{part} {number}" if number else ""):
            strokes = Strokes(lines)
        yield Drawing(f"{name}#{number}" if number else name, strokes=strokes, label=label)
    if lines is None:
        raise ImageError("it is blank: the file has no drawings")


def ink_digest(drawing: Drawing) -> bytes:
    """Equal for two drawings just if their pixels are, or their strokes in order and direction."""
    parts = [drawing.pixels] if drawing.strokes is None else drawing.strokes
    digest = hashlib.sha256()
    for part in map(np.asarray, parts):
        digest.update(f"{part.dtype}{part.shape}".encode() + part.tobytes())
    return digest.digest()


def name_of(source: Source) -> str:
    """The path of `source` as given, or "" if it has none."""
    if isinstance(source, Drawing):
        return source.name
    return os.fspath(source) if isinstance(source, str | os.PathLike) else ""


def grey_of(source: Source) -> np.ndarray:
    """An image file, PIL image or array as 2-D uint8, at its full size."""
    if isinstance(source, str | os.PathLike):
        with closing(page_readers(source)) as pages:
            first = next(pages)()
            if next(pages, None):
                warnings.warn(f"{os.fspath(source)}: only its first page is used", stacklevel=1)
        return first
    return grey_of_image(source) if isinstance(source, Image.Image) else grey_of_array(source)


def working_pixels(grey: np.ndarray) -> np.ndarray:
    """A copy of `grey` that is no larger than MAX_SIDE."""
    if max(grey.shape) > MAX_SIDE:
        from inkgraph.ink.clean.framing import frame_symbol  # imports OpenCV

        grey = frame_symbol(grey, MAX_SIDE)
    return np.array(grey, order="C")


def as_sources(images: Any) -> Sequence[Source]:
    """What a user passes to `fit` or `predict`, as a sequence that can be sliced."""
    single = (str, bytes, os.PathLike, Image.Image, Strokes, Drawing)
    if isinstance(images, single):
        raise ImageError("expected a list of images, not a single one: pass [image]")
    if hasattr(images, "toarray"):
        raise ImageError("sparse input is not supported: pass an (n, height, width) array")
    if hasattr(images, "__array__"):
        return _checked_batch(np.asarray(images))
    if isinstance(images, Mapping | set) or not isinstance(images, Iterable):
        raise ImageError(f"expected a list of images, not {type(images).__name__}")
    sources = images if isinstance(images, list | tuple) else list(images)
    if sources and _is_row_of_numbers(sources[0]):
        raise _flat_rows_error((len(sources), len(sources[0])))
    return sources


def _checked_batch(batch: np.ndarray) -> Sequence[Source]:
    if batch.dtype.kind in "OUT" and batch.ndim == 2 and batch.shape[1] == 1:
        batch = batch[:, 0]  # a table's one column of paths
    if batch.dtype.kind in "OUT" and batch.ndim == 1:
        return cast(Sequence[Source], batch.tolist())
    if batch.ndim == 3 and batch.shape[2] in (1, 3, 4) and batch.shape[1] > 8:
        raise ImageError(f"the shape {batch.shape} is that of one colour image: pass [image]")
    if batch.ndim not in (3, 4) and batch.shape != (0,):
        raise _flat_rows_error(batch.shape)
    return cast(Sequence[Source], batch)


def _is_row_of_numbers(value: object) -> bool:
    if isinstance(value, np.ndarray):
        return value.ndim == 1 and value.dtype.kind in "buif"
    return isinstance(value, list | tuple) and bool(value) and np.isscalar(value[0])


def _flat_rows_error(shape: tuple[int, ...]) -> ImageError:
    return ImageError(
        f"expected images of shape (n, height, width), not {shape}. Reshape your data if it is "
        "flat rows, as in X.reshape(-1, 28, 28), or pass [image] if it is a single image"
    )
