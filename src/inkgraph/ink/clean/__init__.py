"""One symbol's ink, freed from its paper."""

from inkgraph.ink.clean.inks import Inks, to_ink, to_inks

__all__ = ["Inks", "to_ink", "to_inks"]
