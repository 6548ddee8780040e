"""An SVG file as the pixels that a browser would show. resvg draws them."""

import warnings
from io import BytesIO
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

import resvg_py
from PIL import Image, ImageChops

from inkgraph.errors import ImageError
from inkgraph.formats.xml_files import MAX_BYTES, read_xml

MAX_ELEMENTS = 20_000
_SIDE, _LARGEST_SIDE = 1024, 4096
_DETAIL = 128  # pixels that a small drawing on a large page is enlarged to
_NAMESPACE = "{http://www.w3.org/2000/svg}"
# These would make the picture depend on the machine's fonts, or open other files.
_NOT_DRAWN = ("text", "image", "feImage", "foreignObject")


def read_svg(path: Path) -> Image.Image:
    """The file's shapes, on nothing."""
    root = read_xml(path)
    _check_expansion(root)
    if _keep_only_shapes(root):
        warnings.warn(f"{path}: its text and images are left out; make them paths", stacklevel=1)
    picture = _render(root, _SIDE)
    backdrop = Image.new(picture.mode, picture.size, picture.getpixel((0, 0)))
    if box := ImageChops.difference(picture, backdrop).getbbox(alpha_only=False):
        extent = max(box[2] - box[0], box[3] - box[1])
        if extent < _DETAIL:
            return _render(root, min(_LARGEST_SIDE, _SIDE * _DETAIL // extent))
    return picture


def _render(root: Element, side: int) -> Image.Image:
    try:
        markup = tostring(root, encoding="unicode")
        png = resvg_py.svg_to_bytes(markup, width=side, height=side, dpi=96, skip_system_fonts=True)
    except (ValueError, RecursionError) as error:
        raise ImageError(f"cannot draw the SVG ({error})") from None
    return Image.open(BytesIO(png))


def _keep_only_shapes(root: Element) -> bool:
    """Empty the elements that are not shapes, and say whether there were any."""
    found = False
    for element in list(root.iter()):
        if element.tag.rpartition("}")[2] in _NOT_DRAWN:
            found = True
            element.clear()
        if "}" not in element.tag:  # as in SVG that was cut from a web page
            element.tag = _NAMESPACE + element.tag
    return found


def _check_expansion(root: Element) -> None:
    """Refuse a file that is too large once each `use` is replaced by what it refers to."""
    by_id = {f"#{element.get('id')}": element for element in root.iter()}
    pending, elements, characters = [root], 0, 0
    while pending:
        element = pending.pop()
        elements += 1
        characters += sum(len(element.get(name, "")) for name in ("d", "points"))
        if elements > MAX_ELEMENTS or characters > MAX_BYTES:
            raise ImageError(
                f"the SVG is over the limit of {MAX_ELEMENTS:,} elements or {MAX_BYTES:,} bytes"
            )
        links = (value for name, value in element.items() if name.endswith("href"))
        pending += [*element, *(by_id[link] for link in links if link in by_id)]
