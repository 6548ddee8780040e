"""The pages of a PDF file as pictures, each at the resolution at which it was scanned."""

import math
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from typing import BinaryIO

import pypdfium2 as pdfium
from PIL import Image

from inkgraph.errors import ImageError

MAX_PAGES = 10_000
DRAWN_SCALE = 300 / 72  # pixels to a point, for a page that is not a scan
_LEAST_SCAN = 16 * 16  # pixels; a smaller image that fills a page is a tint
_ONE_AT_A_TIME = threading.RLock()  # PDFium is not safe between threads, even on different files


def pdf_pages(file: BinaryIO, most_pixels: int) -> Iterator[Callable[[], Image.Image]]:
    """For each page, a function that draws it."""
    with _reading("the PDF"):
        document = pdfium.PdfDocument(file)
        count = len(document)
    try:
        if count > MAX_PAGES:
            raise ImageError(f"the PDF is over the limit of {MAX_PAGES:,} pages")
    finally:
        with _ONE_AT_A_TIME:
            document.close()
    yield from (partial(_draw, file, index, most_pixels) for index in range(count))


def _draw(file: BinaryIO, index: int, most_pixels: int) -> Image.Image:
    # An open document keeps the data of every page that it has drawn, so each page opens its own.
    with _reading(f"page {index + 1}"), closing(pdfium.PdfDocument(file)) as document:
        page = document[index]
        area = page.get_width() * page.get_height()
        largest = math.sqrt(most_pixels / area)
        scale = _scan_scale(page, area) or min(DRAWN_SCALE, 0.99 * largest)
        if scale > largest:
            raise ImageError(f"page {index + 1} is over the limit of {most_pixels:,} pixels")
        # Sides are rounded up, which must not add a pixel to a scan and so blur it.
        with closing(page.render(scale * (1 - 1e-5))) as bitmap:
            return bitmap.to_pil().copy()


def _scan_scale(page: pdfium.PdfPage, area: float) -> float | None:
    """Pixels to a point in the finest of the page's main images, if images cover most of it."""
    images = [
        (covered, pixels)
        for image in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])
        if (pixels := math.prod(image.get_px_size())) >= _LEAST_SCAN and (covered := _area(image))
    ]
    if sum(covered for covered, _ in images) < area / 2:
        return None
    main = max(images)[0] / 2
    return max(math.sqrt(pixels / covered) for covered, pixels in images if covered >= main)


def _area(placed: pdfium.PdfObject | None) -> float:
    """What a unit square covers on the page, through all the forms that hold it."""
    if placed is None:
        return 1
    a, b, c, d, *_ = placed.get_matrix().get()
    return abs(a * d - b * c) * _area(placed.container)


@contextmanager
def _reading(what: str) -> Iterator[None]:
    try:
        with _ONE_AT_A_TIME:
            yield
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise ImageError("the PDF is encrypted. Save a copy with no password") from None
        raise ImageError(f"{what} is damaged or empty ({error})") from None
