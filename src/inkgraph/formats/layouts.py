"""Telling PAGE and ALTO files from the other XML that lies beside images."""

import re
from pathlib import Path

from inkgraph.formats.folders import PathLike, suffix_of, symbol_files

SUFFIX = ".xml"
_HEAD = 16_384  # bytes
_ROOT = re.compile(rb"<(\w+:)?(PcGts|alto)[\s>]")


def layout_files(source: Path) -> list[Path]:
    """Those in a folder. An XML file that is named itself is taken for one."""
    files = symbol_files([source], frozenset({SUFFIX}), quiet=True)
    return [
        file
        for file in files
        if suffix_of(file.name) == SUFFIX and (file == source or is_layout(file))
    ]


def is_layout(path: PathLike) -> bool:
    try:
        with Path(path).open("rb") as file:
            return bool(_ROOT.search(file.read(_HEAD).replace(b"\0", b"")))  # as in UTF-16
    except OSError:
        return True  # reading it will say what is wrong
