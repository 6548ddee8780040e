"""Image files, PIL images and arrays of any ordinary kind, as 8-bit grey pixels."""

import os
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from PIL import Image, ImageFilter, ImageOps, UnidentifiedImageError

from inkgraph.errors import ImageError
from inkgraph.formats.folders import suffix_of

MAX_PIXELS = 120_000_000
FORMATS = ("PNG", "JPEG", "TIFF", "GIF", "BMP", "WEBP", "PPM", "JPEG2000", "AVIF")
_DEEP_MODES = ("I", "F", "I;16", "I;16L", "I;16B", "I;16N")
_THUMBNAIL = 256
_PLAIN_TO_SEE = 60  # grey levels of contrast, past which no colour is worth trying
_WHITE = 240

if Image.MAX_IMAGE_PIXELS:  # or Pillow would warn of images that are within our limit
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MAX_PIXELS)


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Put `name` in front of any ImageError raised inside."""
    try:
        yield
    except ImageError as error:
        raise (ImageError(f"{name}: {error}") if name else error) from None


def read_frames(path: str | os.PathLike[str]) -> Iterator[np.ndarray]:
    """Each page of a TIFF or PDF file, or the one picture of any other image file."""
    return (read() for read in page_readers(path))


def page_readers(
    path: str | os.PathLike[str], finish: Callable[[Image.Image], np.ndarray] | None = None
) -> Generator[Callable[[], np.ndarray], None, None]:
    """For each page, a function that reads it, and that holds good until the next is taken.

    So a page can be skipped at no cost, and one that is damaged need not stop the others.
    `finish` turns a page into pixels, by default grey ones.
    """
    finish = finish or grey_of_image
    with ExitStack() as opened:
        with _decoding():
            # Given a path, Pillow before 13.1 maps a turned TIFF into memory with the wrong shape.
            file = opened.enter_context(open(path, "rb"))  # noqa: PTH123
            head = file.peek(32)[:32]
        if (suffix := suffix_of(os.fspath(path))) == ".svg":
            from inkgraph.formats.svg import read_svg  # these are slow to import

            yield lambda: finish(read_svg(Path(path)))
        elif suffix == ".pdf" or head.startswith(b"%PDF"):
            from inkgraph.formats.pdf import pdf_pages

            for draw in pdf_pages(file, MAX_PIXELS):
                yield lambda: finish(draw())  # noqa: B023
        else:
            with _decoding():
                image = opened.enter_context(_open(file, head))
            for _ in _tiff_pages(image) if image.format == "TIFF" else [0]:
                yield partial(finish, image)


def _open(file: BinaryIO, head: bytes) -> Image.Image:
    if head[4:8] == b"ftyp" and b"avi" not in head:
        from pi_heif import HeifImageFile

        return HeifImageFile(file)
    return Image.open(file, formats=FORMATS)


def _tiff_pages(image: Any) -> Iterator[int]:
    """Turn to each frame that is a page, and not the thumbnail or the mask of one."""
    pages = 0
    for frame in count():
        with _decoding():
            try:
                image.seek(frame)
            except EOFError:
                break
            new_kind, old_kind = (image.tag_v2.get(tag, 0) for tag in (254, 255))
        if not new_kind & 0b101 and old_kind != 2:
            yield (pages := pages + 1)
    if not pages:
        raise ImageError("it holds only a thumbnail")


def grey_of_image(image: Image.Image) -> np.ndarray:
    """The upright picture as 2-D uint8, with any transparency flattened."""
    _check_size(image.height, image.width)
    with _decoding():
        image.load()
        if image.getexif().get(0x0112, 1) != 1:
            image = ImageOps.exif_transpose(image)
        if image.mode in _DEEP_MODES:
            return as_bytes(np.asarray(image)[None])[0]
        if image.has_transparency_data:
            return _flatten(image.convert("RGBA"))
        return np.asarray(_clearest_channel(image))


def grey_of_array(values: object) -> np.ndarray:
    """A 2-D or colour array of numbers as 2-D uint8."""
    try:
        array = np.asarray(values)
    except (TypeError, ValueError, RuntimeError) as error:
        raise ImageError(f"not a rectangular array of pixels ({error})") from None
    if array.dtype.kind not in "buif":
        raise ImageError(f"expected a path, an image or numbers, not {type(values).__name__}")
    if array.ndim == 3 and array.shape[0] in (1, 3, 4) and array.shape[2] > 4:
        array = np.moveaxis(array, 0, 2)  # channels first, as PyTorch keeps them
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    if not (array.ndim == 2 or (array.ndim == 3 and 2 <= array.shape[2] <= 4)):
        raise ImageError(
            f"an image has the shape (height, width) or (height, width, channels), "
            f"not {array.shape}"
        )
    _check_size(*array.shape[:2])
    pixels = as_bytes(array[None])[0]
    return pixels if pixels.ndim == 2 else grey_of_image(Image.fromarray(pixels))


def as_bytes(images: np.ndarray) -> np.ndarray:
    """A stack of images as uint8, each scaled by its own range: 0–1, 0–255, 16-bit or other."""
    if images.dtype == np.uint8:
        return images
    if images.dtype == bool:
        return np.where(images, np.uint8(255), np.uint8(0))
    values = images.astype(np.float32)
    axes = tuple(range(1, values.ndim))
    low, high = values.min(axes, keepdims=True), values.max(axes, keepdims=True)
    if not np.isfinite(high - low).all():
        raise ImageError("the pixels include NaN or infinity")
    black = np.minimum(low, 0)
    white = np.select(
        [low < 0, high <= 1, high < 8, high <= 255, high <= 2**15, high < 2**16],
        [high, 1, high, 255, high, 2**16 - 1],
        high,
    )
    values -= black
    values *= 255 / np.where(white > black, white - black, 1)
    return np.rint(values, out=values).astype(np.uint8)


def shrink(pixels: np.ndarray, side: int) -> np.ndarray:
    """`pixels` averaged down until neither side is over `side`. Never enlarges."""
    scale = side / max(pixels.shape)
    if scale >= 1:
        return pixels
    height, width = (max(1, round(length * scale)) for length in pixels.shape)
    image = Image.fromarray(pixels)
    return np.asarray(image.resize((width, height), Image.Resampling.HAMMING, reducing_gap=2))


@contextmanager
def _decoding() -> Iterator[None]:
    try:
        yield
    except UnidentifiedImageError:
        raise ImageError("not a PNG, JPEG, TIFF, HEIC, PDF or other known kind of image") from None
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise ImageError(f"the image is over the limit of {MAX_PIXELS:,} pixels") from None
    except Exception as error:  # Pillow's decoders raise many types on damaged files
        cause = getattr(error, "strerror", None) or error
        raise ImageError(f"cannot read the image ({cause})") from None


def _check_size(height: int, width: int) -> None:
    if height * width == 0:
        raise ImageError("the image has no pixels")
    if height * width > MAX_PIXELS:
        raise ImageError(f"{width} × {height} is over the limit of {MAX_PIXELS:,} pixels")


def _flatten(image: Image.Image) -> np.ndarray:
    """Lay the picture on a backdrop that shows its ink, whether that is black or white."""
    colours, alpha = image.convert("RGB"), image.getchannel("A")
    opacity = np.asarray(alpha)
    if opacity.min() < opacity.max():
        opaque = opacity >= 0.9 * opacity.max()
        shades = np.asarray(colours.convert("L"))[opaque]
        low, high = int(shades.min()), int(shades.max())
        if high - low < 48 or (high < _WHITE and opaque.mean() < 0.5):
            return ~opacity  # whatever is opaque is ink
        # White beside a darker colour is a hollow. Otherwise this is a cut-out of paper.
        paper = [255] * 3 if high >= _WHITE else np.median(np.asarray(colours)[opaque], axis=0)
        backdrop = Image.new("RGB", image.size, tuple(map(int, paper)))
        colours = Image.composite(colours, backdrop, alpha)
    return np.asarray(_clearest_channel(colours))


def _clearest_channel(image: Image.Image) -> Image.Image:
    """Brightness, unless one colour shows the ink far better, as blue does for a yellow pen."""
    if image.mode in ("1", "L"):
        return image.convert("L")
    image = image if image.mode == "RGB" else image.convert("RGB")
    step = 1 + max(image.size) // (4 * _THUMBNAIL)
    small = image.resize([-(-side // step) for side in image.size], Image.Resampling.NEAREST)
    small = small.reduce(max(1, max(small.size) // _THUMBNAIL))
    for radius in (4, 24):  # a fine pen shows at the first, a broad one at the second
        brightness = _contrast(small.convert("L"), radius)
        if brightness > _PLAIN_TO_SEE:
            break
        colours = [_contrast(channel, radius) for channel in small.split()]
        if max(colours) > 2 * brightness + 8:
            return image.getchannel(int(np.argmax(colours)))
    return image.convert("L")


def _contrast(channel: Image.Image, radius: int) -> int:
    surroundings = np.asarray(channel.filter(ImageFilter.BoxBlur(radius)), np.int16)
    return int(np.abs(surroundings - np.asarray(channel)).max())
