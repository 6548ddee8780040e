"""Finding the symbol files among everything else that folders hold."""

import os
import re
import sqlite3
import unicodedata
import warnings
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

from inkgraph.errors import InkgraphError

IMAGE_SUFFIXES = frozenset(
    {".png", ".jpg", ".jpeg", ".jfif", ".tif", ".tiff", ".gif", ".bmp", ".webp"}
    | {".pbm", ".pgm", ".ppm", ".pnm"}
)
STROKE_SUFFIXES = frozenset({".ndjson", ".inkml", ".svg"})
# Photos that cannot be decoded are listed too, so that they get an error and not silence.
SUFFIXES = IMAGE_SUFFIXES | STROKE_SUFFIXES | {".heic", ".heif", ".avif"}
_STRAY_FOLDERS = frozenset({"__MACOSX", "__pycache__", "@eaDir", "$RECYCLE.BIN"})
_NUMBER = re.compile(rb"0*([0-9]+)")

PathLike = str | os.PathLike[str]


def symbol_files(paths: Iterable[PathLike]) -> Iterator[Path]:
    """The symbol files under `paths`, lazily, with 2.png before 10.png.

    A path that is not a folder is passed on whatever its name, so that reading it can say
    what is wrong with it. So is a folder that cannot be listed.
    """
    return map(Path, symbol_names(paths))


def symbol_names(paths: Iterable[PathLike]) -> Iterator[str]:
    """`symbol_files` as plain strings, which are several times cheaper than paths."""
    for path in map(Path, paths):
        is_folder = os.path.isdir(path)  # noqa: PTH112 (Path's raises in a forbidden folder)
        yield from _walk(path, frozenset()) if is_folder else [str(path)]


def labelled_files(folder: PathLike) -> list[tuple[Path, str]]:
    """(path, label) for each symbol file in a folder that has a subfolder per label."""
    root = Path(folder)
    try:
        entries = [root / name for name, _ in _entries(root)]
    except OSError as error:
        raise InkgraphError(f"{root}: cannot list the folder ({error.strerror})") from None
    found = {entry: list(symbol_files([entry])) for entry in entries if entry.is_dir()}
    pairs = [
        (path, unicodedata.normalize("NFC", subfolder.name))  # macOS may store é as e and an accent
        for subfolder, paths in found.items()
        for path in paths
    ]
    if not pairs:
        raise InkgraphError(
            f"{root}: no images in subfolders. Put each label's images in a subfolder named "
            f"after it, such as {root / 'alpha' / '1.png'}"
        )
    for empty in (subfolder for subfolder, paths in found.items() if not paths):
        warnings.warn(f"{empty}: it holds no images, so it is not a label", stacklevel=2)
    for hidden in root.glob(".*"):
        if any(file.suffix.lower() in SUFFIXES for file in hidden.glob("[!.]*")):
            warnings.warn(f"{hidden}: it is hidden, so it is not a label", stacklevel=2)
    if loose := sum(entry not in found and entry.suffix.lower() in SUFFIXES for entry in entries):
        warnings.warn(f"{root}: {loose} image(s) in no subfolder are left out", stacklevel=2)
    return pairs


def _walk(folder: Path, ancestors: frozenset[Path]) -> Iterator[str]:
    real = folder.resolve()
    if real in ancestors:  # a link that leads back up
        return
    prefix = str(folder / "_")[:-1]
    try:
        for name, is_folder in _entries(folder):
            if is_folder:
                yield from _walk(folder / name, ancestors | {real})
            elif name[name.rfind(".") :].lower() in SUFFIXES:
                yield prefix + name
    except OSError:
        yield str(folder)


def _entries(folder: Path) -> Iterator[tuple[str, bool]]:
    """Each name in natural order, and whether it is a folder's.

    SQLite sorts them, as it moves to a temporary file when they would take much memory.
    """
    try:
        with closing(sqlite3.connect("", check_same_thread=False)) as db:
            db.execute("CREATE TABLE entries (place, name, is_folder)")
            db.executemany("INSERT INTO entries VALUES (?, ?, ?)", _scan(folder))
            ordered = db.execute("SELECT name, is_folder FROM entries ORDER BY place, name")
            yield from ((os.fsdecode(name), bool(is_folder)) for name, is_folder in ordered)
    except sqlite3.OperationalError as error:
        raise InkgraphError(f"{folder}: cannot list the folder ({error})") from None


def _scan(folder: Path) -> Iterator[tuple[bytes, bytes, bool]]:
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.name[0] != "." and entry.name not in _STRAY_FOLDERS:
                yield _natural_order(entry.name), os.fsencode(entry.name), entry.is_dir()


def _natural_order(name: str) -> bytes:
    """The name with each number's length in front of it, so that shorter numbers sort first."""
    text = unicodedata.normalize("NFC", name).casefold().encode(errors="surrogatepass")
    return _NUMBER.sub(lambda number: b"\0%c%b" % (len(number[1]), number[1]), text)
