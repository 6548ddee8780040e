"""How large a drawing of pen strokes may be."""

from inkgraph.errors import ImageError

MAX_STROKES = 5_000
MAX_POINTS = 100_000


def check_stroke_limits(strokes: int, points: int) -> None:
    """Refuse a drawing with more strokes or points than any symbol needs."""
    if strokes > MAX_STROKES or points > MAX_POINTS:
        raise ImageError(
            f"the drawing is over the limit of {MAX_STROKES:,} strokes or {MAX_POINTS:,} points"
        )
