"""The image behind a saved page, and the ink of its lines. The newest few are kept."""

import threading
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import lru_cache
from itertools import islice
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from PIL import Image, ImageOps

from inkgraph import document
from inkgraph.document.data import Points
from inkgraph.errors import ImageError
from inkgraph.formats.images import grey_of_image, naming, page_readers
from inkgraph.ink.page import Direction, Line, Page

KEPT = 4  # pages
SHOWN_SIDE, CUTTING_SIDE = 5000, 128  # pixels
AROUND = 1.5  # a cutting's side, in the longer sides of its box
FADED = 0.55
_ONE_AT_A_TIME = threading.Lock()  # or each of many requests would decode the same page

Places = tuple[tuple[Points, Points], ...]


def picture_of(image: str, number: int) -> Image.Image:
    """The page to show a person."""
    with _ONE_AT_A_TIME:
        picture = _picture(image, number).copy()
    picture.thumbnail((SHOWN_SIDE, SHOWN_SIDE))
    return picture


def cutting_of(image: str, number: int, box: Sequence[int], quarters: int = 0) -> Image.Image:
    """A square around a box, in which all that is outside the box is faded."""
    with _ONE_AT_A_TIME:
        picture = _picture(image, number)
    corners = np.reshape(box, (2, 2)).clip(0, picture.size)
    middle, side = corners.mean(axis=0), max(np.ptp(corners, axis=0).max() * AROUND, 8)
    frame = np.rint([middle - side / 2, middle + side / 2]).astype(int)
    part = picture.crop(tuple(frame.clip(0, picture.size).ravel().tolist()))
    paper = Image.new(part.mode, tuple((frame[1] - frame[0]).tolist()), "white")
    faded = Image.blend(part, Image.new(part.mode, part.size, "white"), FADED)
    paper.paste(faded, tuple((frame[0].clip(0) - frame[0]).tolist()))
    corners.sort(axis=0)
    paper.paste(
        picture.crop(tuple(corners.ravel().tolist())), tuple((corners[0] - frame[0]).tolist())
    )
    return paper.resize((CUTTING_SIDE, CUTTING_SIDE)).rotate(90 * quarters)


def scan_of(page: document.Page) -> Page:
    with _ONE_AT_A_TIME:
        return _scan(page.image, page.number, page.direction, page.quarters)


def inks_of(page: document.Page) -> dict[str, Line | None]:
    """By each line's id. A line that was found keeps the ink that it was found with."""
    scan, lines = scan_of(page), page.lines
    found = found_lines(scan) if any(line.placed_by == "model" for line in lines) else {}
    inks: dict[str, Line | None] = {}
    if any(line.outline not in found for line in lines):
        # All are given, so that a roomy outline leaves its neighbours their ink.
        within = _inks_within(scan, tuple((line.outline, line.baseline) for line in lines))
        inks = {line.id: ink for line, ink in zip(lines, within, strict=True)}
    return inks | {x.id: scan.lines[found[x.outline]] for x in lines if x.outline in found}


@lru_cache(maxsize=KEPT)
def found_lines(scan: Page) -> dict[Points, int]:
    """The place in `scan.lines` of the line with each outline."""
    return {line.outline: i for i, line in enumerate(document.layout_of(scan).lines)}


@lru_cache(maxsize=KEPT)
def _inks_within(scan: Page, places: Places) -> list[Line | None]:
    lines = tuple(document.Line(outline=outline, baseline=base) for outline, base in places)
    page = document.Page(image="", width=0, height=0)
    page = replace(page, regions=(document.Region(lines=lines),))
    return document.ink_lines(page, scan)


@lru_cache(maxsize=KEPT)
def _scan(image: str, number: int, direction: Direction, quarters: int) -> Page:
    pixels = _decoded(image, number, grey_of_image)
    return Page(pixels, direction, Path(image).name, number, quarters)


@lru_cache(maxsize=KEPT)
def _picture(image: str, number: int) -> Image.Image:
    def in_colour(given: Image.Image) -> np.ndarray:
        grey = grey_of_image(given)  # which refuses what is too large or damaged
        return np.asarray(ImageOps.exif_transpose(given)) if given.mode == "RGB" else grey

    return Image.fromarray(_decoded(image, number, in_colour))


def _decoded(image: str, number: int, finish: Callable[[Image.Image], np.ndarray]) -> np.ndarray:
    with naming(Path(image).name), closing(page_readers(image, finish)) as readers:
        if not (read := next(islice(readers, number - 1, None), None)):
            raise ImageError(f"it has no page {number}")
        return read()
