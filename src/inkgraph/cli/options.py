"""Arguments and options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

if TYPE_CHECKING:
    from inkgraph.model.method import Settings


class MethodName(StrEnum):
    ELASTIC = "elastic"
    PAPER = "paper"


class DirectionName(StrEnum):
    LTR = "ltr"
    RTL = "rtl"
    TTB = "ttb"
    TTB_RTL = "ttb-rtl"


_DIRECTIONS = "Rows from the left or right; or columns, starting at the left or right."

Direction = Annotated[DirectionName, Option(help=_DIRECTIONS)]
TaughtDirection = Annotated[
    DirectionName | None, Option(help=_DIRECTIONS, show_default="as the transcripts run, or ltr")
]
Model = Annotated[Path, Argument(metavar="MODEL", help="A model file, as `learn` writes it.")]
Jobs = Annotated[int, Option("--jobs", "-j", help="Threads to use; -1 is every core.")]
Method = Annotated[MethodName, Option(help="The default method, or the published one.")]
Rotate = Annotated[
    bool | None,
    Option(help="A symbol is the same at any angle.", show_default="as the examples show"),
]
Mirror = Annotated[
    bool | None,
    Option(help="A symbol is the same in a mirror.", show_default="as the examples show"),
]


def settings(method: MethodName, rotate: bool | None, mirror: bool | None) -> "Settings":
    from inkgraph.model.method import Settings

    return Settings(
        method.value, "auto" if rotate is None else rotate, "auto" if mirror is None else mirror
    ).checked()
