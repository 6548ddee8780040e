"""Any source to ink: 2-D uint8, bright on a zero background."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from inkgraph.errors import ImageError
from inkgraph.formats.images import as_bytes, naming
from inkgraph.ink.clean import plain
from inkgraph.ink.drawing import MAX_SIDE, Source, as_drawing, name_of, working_pixels
from inkgraph.ink.strokes import THINNEST

_CLOSE_VOTE = 2  # log odds
_BLANK = "it is blank: no ink stands out from the background"


class Inks(NamedTuple):
    """Many inks in one buffer. Ink i has the shape `shapes[i]` and begins at `starts[i]`."""

    pixels: np.ndarray
    starts: np.ndarray
    shapes: np.ndarray

    @classmethod
    def of(cls, images: Sequence[np.ndarray]) -> "Inks":
        """A copy of 2-D uint8 images."""
        shapes = np.array([image.shape for image in images], np.int64).reshape(-1, 2)
        sizes = shapes.prod(axis=1)
        pixels = np.concatenate([np.empty(0, np.uint8), *images], axis=None)
        return cls(pixels, np.cumsum(sizes) - sizes, shapes)

    def take(self, rows: np.ndarray | range) -> "Inks":
        """Some of them, in the same buffer."""
        return Inks(self.pixels, self.starts[rows], self.shapes[rows])

    def image(self, i: int) -> np.ndarray:
        """A 2-D view of ink `i`."""
        start, (height, width) = self.starts[i], self.shapes[i]
        return self.pixels[start : start + height * width].reshape(height, width)


def to_ink(source: Source) -> np.ndarray:
    """The ink of one symbol, at most 256 pixels a side. Raises ImageError if there is none."""
    with naming("" if name_of(source) else "the image"):
        pixels = _pixels(source)
    with naming(name_of(source) or "the image"):
        return next(_readings(*plain.lift_one(pixels)))


def to_inks(
    sources: Sequence[Source], first: int = 0, negatives: dict[int, np.ndarray] | None = None
) -> Inks:
    """`to_ink` of each source. An error names the first bad one, counting from `first`.

    Where the vote on polarity is close, the ink under the other one goes into `negatives`, by its
    place in `sources`, for a caller that can tell them apart by matching.
    """
    inks, failure = _gather(sources, first)
    kinds = plain.lift_plain(*inks)
    for i in np.flatnonzero(kinds != plain.CLEAN).tolist():
        with naming(name_of(sources[i]) or f"image {first + i}"):
            readings = _readings(inks.image(i).copy(), kinds[i])
            inks.image(i)[:] = next(readings)
            if negatives is not None and (other := next(readings, None)) is not None:
                negatives[i] = other
    if failure:
        raise failure
    return inks


def _readings(pixels: np.ndarray, kind: int) -> Iterator[np.ndarray]:
    """Do whatever `lift_plain` left undone, and then, if in doubt, under the other polarity."""
    if kind == plain.CLEAN:
        yield pixels
    elif kind == plain.BLANK:
        if not _is_one_bar(pixels):
            raise ImageError(_BLANK)
        yield np.full_like(pixels, 255)
    else:
        from inkgraph.ink.clean import polarity, symbol  # imports OpenCV

        def ink_if(light: bool) -> np.ndarray:
            if kind == plain.PHOTO:
                return symbol.ink_of_photo(pixels, light)
            return symbol.tidy_flat(pixels.max() - pixels if light else pixels)

        vote = -np.inf  # a flat image's polarity is already set
        if kind == plain.PHOTO:
            vote = polarity.photo_vote(pixels)
        elif kind == plain.TIGHT:
            vote = polarity.tight_vote(pixels > pixels.max() // 2)
        if not (ink := ink_if(vote > 0)).any():
            raise ImageError(_BLANK)
        yield ink
        if abs(vote) < _CLOSE_VOTE and (ink := ink_if(vote <= 0)).any():
            yield ink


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
    return Inks.of(images), failure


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
