"""XML that may come from anyone."""

from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from inkgraph.errors import ImageError

MAX_BYTES = 8_000_000


def read_xml(path: Path) -> Element:
    """The root of an XML file. Entities are refused, and nothing outside the file is read."""
    if path.stat().st_size > MAX_BYTES:
        raise ImageError(f"the file is over the limit of {MAX_BYTES:,} bytes")
    try:
        return ElementTree.fromstring(path.read_bytes())
    except DefusedXmlException:
        raise ImageError("XML entities are not allowed; save it as plain SVG or InkML") from None
    except (ParseError, ValueError, LookupError) as error:
        raise ImageError(f"not well-formed XML ({error})") from None
