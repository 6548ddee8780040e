"""Pages, regions, lines, words and glyphs as plain data: saved, corrected, and as PAGE or ALTO."""

from inkgraph.document.corrections import correct, mark_done, reread
from inkgraph.document.data import Glyph, Line, Page, Region, Word, outline_of, with_ids
from inkgraph.document.exchange import ink_lines, layout_of, open_xml, read_xml, to_xml
from inkgraph.document.file import Document

__all__ = [
    "Document",
    "Glyph",
    "Line",
    "Page",
    "Region",
    "Word",
    "correct",
    "ink_lines",
    "layout_of",
    "mark_done",
    "open_xml",
    "outline_of",
    "read_xml",
    "reread",
    "to_xml",
    "with_ids",
]
