"""Pages to and from PAGE and ALTO files, and to and from the lines that are found in an image."""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import groupby, islice
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING, Literal

import numpy as np
from defusedxml import DefusedXmlException, ElementTree
from msgspec.structs import replace

from inkgraph.document import alto, pagexml
from inkgraph.document.data import Line, Page, Points, Region, box_of, outline_around, with_ids
from inkgraph.document.markup import name_of
from inkgraph.errors import InkgraphError
from inkgraph.formats.images import naming, page_readers

if TYPE_CHECKING:
    from inkgraph.ink import page as ink

MAX_BYTES = 50_000_000
MAX_LINES = 5_000
_READERS = {"PcGts": pagexml.read_pages, "alto": alto.read_pages}
_SUFFIXES = (".jpg", ".jpeg", ".png", ".tif", ".tiff", ".jp2")


def to_xml(page: Page, format: Literal["page", "alto"]) -> bytes:
    """A PAGE 2019 or ALTO 4 file. It names the image without its folder, as the usual tools do."""
    writers = {"page": pagexml.write_page, "alto": alto.write_page}
    if format not in writers:
        raise InkgraphError(f"the format is 'page' or 'alto', not {format!r}")
    return writers[format](with_ids(replace(page, image=PureWindowsPath(page.image).name)))


def read_xml(path: str | os.PathLike[str]) -> list[Page]:
    """The pages of a PAGE or ALTO file. No entity is expanded, and no other file is read."""
    try:
        with Path(path).open("rb") as file:
            contents = file.read(MAX_BYTES + 1)
        return _pages_in(contents)
    except OSError as error:
        raise InkgraphError(f"{path}: cannot read the file ({error.strerror})") from None
    except InkgraphError as error:
        raise InkgraphError(f"{path}: {error}") from None


def _pages_in(contents: bytes) -> list[Page]:
    if len(contents) > MAX_BYTES:
        raise InkgraphError(f"the file is over the limit of {MAX_BYTES:,} bytes")
    try:
        root = ElementTree.fromstring(contents.lstrip())
    except DefusedXmlException:
        raise InkgraphError("XML entities are not allowed") from None
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise InkgraphError(f"not well-formed XML ({error})") from None
    if name_of(root) not in _READERS:
        raise InkgraphError(f"it is neither PAGE nor ALTO, but {name_of(root)[:40]!r}")
    try:
        pages = _READERS[name_of(root)](root)
    except RecursionError:
        raise InkgraphError("its regions are nested too deeply") from None
    if not pages:
        raise InkgraphError("it has no Page")
    if any(len(page.lines) > MAX_LINES for page in pages):
        raise InkgraphError(f"a page is over the limit of {MAX_LINES:,} lines")
    return [with_ids(page) for page in pages]


def open_xml(path: str | os.PathLike[str]) -> Iterator[tuple[Page, np.ndarray]]:
    """Each page of a PAGE or ALTO file with its grey image, which it is checked against."""
    for page in read_xml(path):
        image = _image_of(page, Path(path))
        with naming(f"{path}: its image {image}"), closing(page_readers(image)) as readers:
            read = next(islice(readers, max(page.number - 1, 0), None), None)
            pixels = read() if read else None
        if pixels is None:
            raise InkgraphError(f"{path}: its image {image} has no page {page.number}")
        height, width = pixels.shape
        if page.width and page.height and (page.width, page.height) != (width, height):
            raise InkgraphError(
                f"{path}: it is for an image of {page.width} × {page.height}, "
                f"but {image} is {width} × {height}"
            )
        for line in page.lines:
            left, top, right, bottom = box_of(line.outline + line.baseline)
            if right < 0 or bottom < 0 or left >= width or top >= height:
                raise InkgraphError(
                    f"{path}: the line {line.id} is off the page, which is {width} × {height}"
                )
        yield replace(page, image=os.fspath(image), width=width, height=height), pixels


def _image_of(page: Page, path: Path) -> Path:
    """Beside the file, or in the folder above, as Transkribus has it; by its name or the file's."""
    given = PureWindowsPath(page.image)  # which takes both kinds of slash
    names = [given.as_posix()] * (not given.anchor) + [given.name]
    names += [path.stem + case for suffix in _SUFFIXES for case in (suffix, suffix.upper())]
    for name in filter(None, names):
        for folder in (path.parent, Path(os.path.normpath(path.parent / ".."))):
            if os.path.isfile(folder / name):  # noqa: PTH113  Path's raises if a name is too long
                return folder / name
    raise InkgraphError(
        f"{path}: its image {given.name[:100]!r} is neither beside it nor in the folder above"
    )


def layout_of(found: "ink.Page", only: "Sequence[ink.Line] | None" = None) -> Page:
    """The regions and lines that were found in an image, or `only` some of its lines, unread."""
    height, width = found.pixels.shape

    def whole(points: np.ndarray) -> Points:
        return tuple(map(tuple, np.rint(points).clip(0, (width, height)).astype(int).tolist()))

    regions = []
    for _, group in groupby(found.lines if only is None else only, lambda line: line.region):
        lines = tuple(
            Line(outline=whole(one.outline), baseline=whole(one.baseline)) for one in group
        )
        regions.append(Region(outline=outline_around(lines), lines=lines))
    page = Page(image=found.name, width=width, height=height, number=found.number)
    return with_ids(replace(page, direction=found.direction, regions=tuple(regions)))


def ink_lines(page: Page, image: "ink.Page") -> "list[ink.Line | None]":
    """The ink of each of the page's lines, or None where there is none."""
    return image.lines_at(
        [
            (line.outline if len(set(line.outline)) > 2 else None, line.baseline or None)
            for line in page.lines
        ]
    )
