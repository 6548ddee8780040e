"""A page: its sheet, its rules and its lines."""

from inkgraph.ink.page.page import MAX_SYMBOLS, Box, Direction, Page, Symbol, read_pages

__all__ = ["MAX_SYMBOLS", "Box", "Direction", "Page", "Symbol", "read_pages"]
