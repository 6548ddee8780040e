"""Writing files so that neither a crash nor a mistyped name loses what was there."""

import errno
import hashlib
import os
import shutil
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import TypeVar

from inkgraph.errors import InkgraphError

Result = TypeVar("Result")

RECEIPTS = ".inkgraph-outputs"  # in a folder, a digest of each output that was written there
PATIENCE = 5.0  # seconds to wait for another program to close a file


def write_output(path: str | os.PathLike[str], contents: bytes, kind: str) -> None:
    """Write what `-o` names. `kind` is a phrase, such as "an explanation". See `writing_output`."""
    with writing_output(path, kind):
        write_atomically(path, contents)


@contextmanager
def writing_output(path: str | os.PathLike[str], kind: str) -> Iterator[None]:
    """Around code that writes `path`: `check_output` before, and a receipt for the file after."""
    check_output(path, kind)
    yield
    target = Path(path).resolve()
    with suppress(OSError):  # with no receipt, the file is only safer
        if not _has_receipt(target, kind):
            with target.with_name(RECEIPTS).open("ab") as receipts:
                receipts.write(_receipt(target, kind))


def check_output(path: str | os.PathLike[str], kind: str) -> None:
    """Refuse a file unless it is empty, or is just as inkgraph wrote it as this kind of output."""
    target = Path(path).resolve()
    if target.is_file() and target.stat().st_size and not _has_receipt(target, kind):
        raise InkgraphError(
            f"{path}: it exists, and is not {kind} as inkgraph wrote it here. "
            "Choose another name, or delete it"
        )


def write_atomically(
    path: str | os.PathLike[str], contents: bytes, mode_of: Path | None = None
) -> None:
    """Replace the file at `path`, keeping its permissions and any link that leads to it."""
    target = Path(path).resolve()
    draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        if target.exists() and not target.is_file():  # a rename would replace even a device
            raise OSError(errno.EINVAL, "it is not an ordinary file")
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        with draft.open("xb") as file:
            if (original := mode_of or target).exists():
                shutil.copymode(original, draft)
            file.write(contents)
            file.flush()
            os.fsync(file.fileno())
        patiently(lambda: draft.replace(target))
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from error
    finally:
        draft.unlink(missing_ok=True)


def patiently(action: Callable[[], Result]) -> Result:
    """Do `action`, waiting out the moments in which Windows denies a file that another has open."""
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            return action()
        except PermissionError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.02)


def unused_name(path: Path, word: str) -> Path:
    """model.old.json, or else model.old2.json, and so on."""
    names = (path.with_suffix(f".{word}{n if n > 1 else ''}{path.suffix}") for n in count(1))
    return next(name for name in names if not os.path.lexists(name))


def _has_receipt(file: Path, kind: str) -> bool:
    receipts = file.with_name(RECEIPTS)
    return receipts.is_file() and _receipt(file, kind) in receipts.read_bytes()


def _receipt(file: Path, kind: str) -> bytes:
    with file.open("rb") as contents:
        digest = hashlib.file_digest(contents, lambda: hashlib.sha256(kind.encode()))
    return f"{digest.hexdigest()[:24]}\n".encode()
