"""What a document holds. All of it is immutable, and in whole pixels of the user's image."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import count
from typing import Literal, Self, TypeAlias, TypeVar

import msgspec
from msgspec.structs import replace

Points: TypeAlias = tuple[tuple[int, int], ...]
Who = Literal["model", "person", "file"]  # a PAGE or ALTO file seldom says who made it

# Quarter turns clockwise from the right, on an upright page.
_ALONG = {"ltr": 0, "rtl": 2, "ttb": 1, "ttb-rtl": 1}
_ACROSS = {"ltr": 1, "rtl": 1, "ttb": 0, "ttb-rtl": 2}
_ID = re.compile(r"[A-Za-z_][A-Za-z0-9_.-]*")


class Part(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Anything on a page. `with_ids` gives it an id if it has none."""

    id: str = ""
    outline: Points = ()


class Glyph(Part, frozen=True, kw_only=True):
    """One symbol. `by` set its label, and `placed_by` its outline."""

    label: str
    confidence: float | None = None
    known: bool = True
    by: Who = "model"
    placed_by: Who = "model"
    fit: float | None = None  # in a typed line: how like its letter its ink is, from 0 to 1
    taught: bool = False  # whether a desk has given it to its model

    @property
    def by_hand(self) -> bool:
        return "person" in (self.by, self.placed_by)


class Word(Part, frozen=True, kw_only=True):
    text: str
    confidence: float | None = None
    glyphs: tuple[Glyph, ...] = ()

    @classmethod
    def of(cls, glyphs: Sequence[Glyph], id: str = "") -> Self:
        """The word that `glyphs` spell, which is as sure as the least sure of them."""
        confidences = [glyph.confidence for glyph in glyphs if glyph.confidence is not None]
        return cls(
            id=id,
            outline=outline_around(glyphs),
            text="".join(glyph.label for glyph in glyphs),
            confidence=min(confidences, default=None),
            glyphs=tuple(glyphs),
        )


class Line(Part, frozen=True, kw_only=True):
    """A row or column. `by` set its text, and `placed_by` its outline and baseline."""

    baseline: Points = ()
    text: str = ""
    words: tuple[Word, ...] = ()
    kind: str = ""
    by: Who = "model"
    placed_by: Who = "model"
    done: bool = False
    erased: tuple[Points, ...] = ()  # where a person said that there is no symbol
    forgotten: tuple[Glyph, ...] = ()  # labels whose examples have left a desk's model
    read_by: str = ""  # the revision of the model that a desk last read it with
    problem: str = ""  # why a desk could not teach it

    @property
    def glyphs(self) -> list[Glyph]:
        return [glyph for word in self.words for glyph in word.glyphs]

    def reading(self, words: Iterable[Word]) -> Self:
        """The line as a model read it: these words, with a space between each and the next."""
        words = tuple(words)
        return replace(self, words=words, text=" ".join(word.text for word in words), by="model")


class Region(Part, frozen=True, kw_only=True):
    """A block or column. `holds` is "Text", or PAGE's word for what else: "Image" and so on."""

    lines: tuple[Line, ...] = ()
    kind: str = ""
    holds: str = "Text"


class Page(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Page `number` of the file `image`, with its regions in reading order."""

    image: str
    width: int
    height: int
    number: int = 1
    direction: Literal["ltr", "rtl", "ttb", "ttb-rtl"] = "ltr"
    regions: tuple[Region, ...] = ()
    quarters: int = 0  # turns anticlockwise that set the writing upright
    laid_out: bool = True  # false while a desk has yet to find its lines
    put_away: bool = False  # from a desk, which keeps it but does not show it

    @property
    def lines(self) -> list[Line]:
        return [line for region in self.regions for line in region.lines]

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)

    def along(self, points: Points) -> float:
        """How far the middle of `points` lies in the direction of the writing."""
        return _reach(points, self.quarters + _ALONG[self.direction])

    def across(self, points: Points) -> float:
        """The same, in the direction in which one line follows another."""
        return _reach(points, self.quarters + _ACROSS[self.direction])

    def with_lines(self, lines: Iterable[Line]) -> Self:
        """The page with one of `lines` in the place of each of its own."""
        given = iter([new for _, new in zip(self.lines, lines, strict=True)])
        regions = (replace(r, lines=tuple(next(given) for _ in r.lines)) for r in self.regions)
        return replace(self, regions=tuple(regions))


def outline_of(box: Sequence[float]) -> Points:
    """The corners of (left, top, right, bottom)."""
    left, top, right, bottom = map(round, box)
    return (left, top), (right, top), (right, bottom), (left, bottom)


def box_of(points: Points) -> tuple[int, int, int, int]:
    xs, ys = zip(*points or [(0, 0)], strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def _reach(points: Points, quarters: int) -> float:
    return sum(box_of(points)[quarters % 2 :: 2]) / (2 if quarters % 4 < 2 else -2)


def outline_around(parts: Iterable[Part]) -> Points:
    points = tuple(point for part in parts for point in part.outline)
    return points and outline_of(box_of(points))


_Whole = TypeVar("_Whole", Page, Region, Line, Word, Glyph)
_INNER = {Page: "regions", Region: "lines", Line: "words", Word: "glyphs"}


def parts_of(whole: Page | Part) -> Iterator[Part]:
    """Everything within `whole`, each part before its own parts."""
    for part in getattr(whole, _INNER.get(type(whole), ""), ()):
        yield part
        yield from parts_of(part)


def with_ids(page: Page, first: Collection[Part] = ()) -> Page:
    """Give a new id to each part whose own is missing, repeated or not allowed in XML.

    Of parts that share an id, the one that is in `first` keeps it.
    """
    owners = {part.id: part for part in [*reversed(list(parts_of(page))), *first]}
    unused = id_maker(owners)

    def named(whole: _Whole, prefix: str) -> _Whole:
        if (field := _INNER.get(type(whole))) is None:
            return whole
        parts = []
        for number, part in enumerate(getattr(whole, field), 1):
            if not (_ID.fullmatch(part.id) and owners.get(part.id) is part):
                part = replace(part, id=unused(f"{prefix}{field[0]}{number}"))
            owners.pop(part.id, None)
            parts.append(named(part, part.id))
        return replace(whole, **{field: tuple(parts)})

    return named(page, "")


def id_maker(taken: Iterable[str]) -> Callable[[str], str]:
    """A function that gives the id it is asked for, or one like it if that has been taken."""
    used = set(taken)

    def unused(wish: str) -> str:
        names = (f"{wish}_{n}" if n > 1 else wish for n in count(1))
        used.add(name := next(name for name in names if name not in used))
        return name

    return unused
