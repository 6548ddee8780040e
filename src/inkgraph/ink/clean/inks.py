"""Any source to ink: 2-D uint8, bright on a zero background."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from inkgraph.errors import ImageError
from inkgraph.formats.images import as_bytes, naming
from inkgraph.ink.clean import plain
from inkgraph.ink.drawing import MAX_SIDE, Source, as_drawing, name_of, working_pixels
from inkgraph.ink.strokes import THINNEST


class Inks(NamedTuple):
    """Many inks in one buffer. Ink i has the shape `shapes[i]` and begins at `starts[i]`."""

    pixels: np.ndarray
    starts: np.ndarray
    shapes: np.ndarray

    def image(self, i: int) -> np.ndarray:
        """A 2-D view of ink `i`."""
        start, (height, width) = self.starts[i], self.shapes[i]
        return self.pixels[start : start + height * width].reshape(height, width)


def to_ink(source: Source) -> np.ndarray:
    """The ink of one symbol, at most 256 pixels a side. Raises ImageError if there is none."""
    with naming("" if name_of(source) else "the image"):
        pixels = _pixels(source)
    with naming(name_of(source) or "the image"):
        return _finish(*plain.lift_one(pixels))


def to_inks(sources: Sequence[Source], first: int = 0) -> Inks:
    """`to_ink` of each source. An error names the first bad one, counting from `first`."""
    inks, failure = _gather(sources, first)
    kinds = plain.lift_plain(*inks)
    for i in np.flatnonzero(kinds != plain.CLEAN).tolist():
        with naming(name_of(sources[i]) or f"image {first + i}"):
            inks.image(i)[:] = _finish(inks.image(i), kinds[i])
    if failure:
        raise failure
    return inks


def _finish(pixels: np.ndarray, kind: int) -> np.ndarray:
    """Do whatever `lift_plain` left undone. The shape stays the same."""
    if kind == plain.CLEAN:
        return pixels
    if kind == plain.BLANK and _is_one_bar(pixels):
        return np.full_like(pixels, 255)
    if kind != plain.BLANK:
        from inkgraph.ink.clean import symbol  # imports OpenCV

        ink = symbol.tidy_flat(pixels) if kind == plain.FLAT else symbol.ink_of_photo(pixels)
        if ink.any():
            return ink
    raise ImageError("it is blank: no ink stands out from the background")


def _is_one_bar(even: np.ndarray) -> bool:
    """Whether an image of one shade is a tightly cropped stroke: dark, and too thin for a page."""
    width, length = sorted(even.shape)
    return bool(2 <= width <= plain.SLIVER and 4 * width <= length <= 128 and even.max() < 128)


def _pixels(source: Source) -> np.ndarray:
    if _is_small_grey(source) and source.dtype == np.uint8:  # type: ignore[union-attr]
        return source  # type: ignore[return-value]
    drawing = as_drawing(source)
    return drawing.picture() if drawing.pixels is None else working_pixels(drawing.pixels)


def _is_small_grey(source: object) -> bool:
    if type(source) is not np.ndarray or source.ndim != 2:
        return False
    height, width = source.shape
    return THINNEST <= height <= MAX_SIDE and THINNEST <= width <= MAX_SIDE


def _gather(sources: Sequence[Source], first: int) -> tuple[Inks, ImageError | None]:
    """The uncleaned pixels of the sources up to the first unreadable one, and its error."""
    stack = _as_stack(sources)
    if stack is not None:
        shapes = np.full((len(stack), 2), stack.shape[1:], np.int64)
        return Inks(stack.flatten(), np.arange(len(stack)) * stack[0].size, shapes), None
    images: list[np.ndarray] = []
    failure = None
    for source in sources:
        try:
            images.append(_pixels(source))
        except ImageError as error:
            where = "" if name_of(source) else f"image {first + len(images)}: "
            failure = ImageError(f"{where}{error}")
            break
    shapes = np.array([image.shape for image in images], np.int64).reshape(-1, 2)
    sizes = shapes.prod(axis=1)
    pixels = np.concatenate([np.empty(0, np.uint8), *images], axis=None)
    return Inks(pixels, np.cumsum(sizes) - sizes, shapes), failure


def _as_stack(sources: Sequence[Source]) -> np.ndarray | None:
    """(n, h, w) uint8 if the sources are small grey arrays of one shape and type, else None."""
    if not len(sources):
        return None
    head = sources[0]
    if isinstance(sources, np.ndarray) and sources.shape[3:] == (1,):
        return _as_stack(sources[..., 0])
    if not (isinstance(head, np.ndarray) and _is_small_grey(head) and head.dtype.kind in "buif"):
        return None
    if not isinstance(sources, np.ndarray) or sources.ndim != 3:
        forms = {(s.shape, s.dtype) if type(s) is np.ndarray else None for s in sources}
        if len(forms) > 1:
            return None
        sources = list(sources)
    try:
        return as_bytes(np.asarray(sources))
    except ImageError:
        return None  # going one by one finds which image is bad
