"""A page: its sheet, its rules and its lines."""

from inkgraph.ink.page.line import Line
from inkgraph.ink.page.page import MAX_SYMBOLS, Box, Page, Symbol, line_of, read_pages
from inkgraph.ink.taught_line import Direction

__all__ = ["MAX_SYMBOLS", "Box", "Direction", "Line", "Page", "Symbol", "line_of", "read_pages"]
