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
    | {".pbm", ".pgm", ".ppm", ".pnm", ".heic", ".heif", ".avif", ".jp2", ".j2k", ".jpx", ".svg"}
)
STROKE_SUFFIXES = frozenset({".ndjson", ".inkml"})
SUFFIXES = IMAGE_SUFFIXES | STROKE_SUFFIXES
PAGE_SUFFIXES = SUFFIXES | {".pdf"}  # among symbols, a PDF is more likely to be about them
_LITTER = frozenset(
    {"__macosx", "__pycache__", "@eadir", "$recycle.bin", "system volume information"}
    | {"thumbs.db", "ehthumbs.db", "desktop.ini", "icon\r"}
)
_MOST_NAMED = 10
_NUMBER = re.compile(rb"0*([0-9]+)")

PathLike = str | os.PathLike[str]


def suffix_of(name: str) -> str:
    """What follows the last dot, in lower case and with the dot."""
    return name[name.rfind(".") :].lower() if "." in name else ""


def symbol_files(
    paths: Iterable[PathLike], suffixes: frozenset[str] = SUFFIXES, quiet: bool = False
) -> Iterator[Path]:
    """The files of these types under `paths`, lazily, with 2.png before 10.png.

    A warning counts and names the other files, unless `quiet`. A path that is not a folder is
    passed on whatever its name, so that reading it can say what is wrong with it. So is a folder
    that cannot be listed.
    """
    return map(Path, symbol_names(paths, suffixes, quiet))


def symbol_names(
    paths: Iterable[PathLike], suffixes: frozenset[str] = SUFFIXES, quiet: bool = False
) -> Iterator[str]:
    """`symbol_files` as plain strings, which are several times cheaper than paths."""
    for path in map(Path, paths):
        if not os.path.isdir(path):  # noqa: PTH112 (Path's raises in a forbidden folder)
            yield str(path)
            continue
        count, named = 0, []
        for name, is_folder in _walk(path, frozenset()):
            if is_folder or suffix_of(name) in suffixes:
                yield name
            elif (count := count + 1) <= _MOST_NAMED:
                named.append(os.path.relpath(name, path))
        if count and not quiet:
            listed = ", ".join(named + ["..."] * (count > _MOST_NAMED))
            message = f"{path}: {count:,} file(s) of other types are left out: {listed}"
            warnings.warn(message, stacklevel=1)


def labelled_files(folder: PathLike) -> list[tuple[Path, str]]:
    """(path, label) for each symbol file in a folder that has a subfolder per label."""
    root = Path(folder)
    try:
        found: dict[Path, list[Path]] = {root / name: [] for name, sub in _entries(root) if sub}
    except OSError as error:
        raise InkgraphError(f"{root}: cannot list the folder ({error.strerror})") from None
    loose: list[Path] = []
    for path in symbol_files([root]):
        found.get(root / path.relative_to(root).parts[0], loose).append(path)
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
    if loose:
        warnings.warn(f"{root}: {len(loose)} image(s) in no subfolder are left out", stacklevel=2)
    return pairs


def _walk(folder: Path, ancestors: frozenset[Path]) -> Iterator[tuple[str, bool]]:
    """Each file's name, or that of a folder that cannot be listed, and which of the two it is."""
    real = folder.resolve()
    if real in ancestors:  # a link that leads back up
        return
    prefix = str(folder / "_")[:-1]
    try:
        for name, is_folder in _entries(folder):
            if is_folder:
                yield from _walk(folder / name, ancestors | {real})
            else:
                yield prefix + name, False
    except OSError:
        yield str(folder), True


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
            if entry.name[0] != "." and entry.name.lower() not in _LITTER:
                yield _natural_order(entry.name), os.fsencode(entry.name), entry.is_dir()


def _natural_order(name: str) -> bytes:
    """The name with each number's length in front of it, so that shorter numbers sort first."""
    text = unicodedata.normalize("NFC", name).casefold().encode(errors="surrogatepass")
    return _NUMBER.sub(lambda number: b"\0%c%b" % (len(number[1]), number[1]), text)
