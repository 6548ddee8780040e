"""A model file that several threads and processes change without overwriting each other."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from inkgraph.errors import ModelFileError
from inkgraph.files import patiently, unused_name, write_atomically
from inkgraph.model.file import decode_model, encode_model
from inkgraph.model.recogniser import Recogniser

PATIENCE = 60.0  # seconds to wait for another writer


class ModelStore:
    """The model at `path`. It is empty until there is a file, and outlives the file's removal."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        self._model, self._contents = Recogniser(), b""
        self._stamp: tuple[int, ...] | None = None
        self._writing, self._loading = threading.Lock(), threading.Lock()

    def read(self) -> Recogniser:
        """The model as the file now has it: the same object for as long as the file is the same."""
        if self._stamp_now() != self._stamp:
            self._load()
        return self._model

    @property
    def is_on_disk(self) -> bool:
        """False before the first save, and once the file has been removed or emptied."""
        return self.path.is_file() and self.path.stat().st_size > 0

    def update(self, change: Callable[[Recogniser], Recogniser]) -> Recogniser:
        """Save `change` of the newest model, and return it. If anything fails, nothing changes.

        Other writers wait meanwhile, so do slow work, such as reading images, beforehand.
        """
        with self._writing, self._file_lock():
            self._load()  # a stamp is too coarse to stake someone's work on
            model = change(self._model)
            self._save(model)
            return model

    def replace(self, model: Recogniser, keep: Callable[[Recogniser], bool]) -> Path | None:
        """Save `model`. Return a backup of the file if it is no model, or if `keep` says so."""
        return self._overwrite(lambda: model, keep)

    def restore(self) -> Path | None:
        """Save the last model that the file held. Return a backup of the file if it is damaged."""
        return self._overwrite(lambda: self._model, lambda _: False)

    def _overwrite(
        self, model: Callable[[], Recogniser], keep: Callable[[Recogniser], bool]
    ) -> Path | None:
        with self._writing, self._file_lock():
            try:
                self._load()
                wanted = keep(self._model)
            except ModelFileError:
                wanted = True
            if backup := unused_name(self.path, "old") if wanted else None:
                write_atomically(backup, self.path.read_bytes(), mode_of=self.path)
            try:
                self._save(model())
            except (OSError, ModelFileError):
                if backup:
                    backup.unlink()
                raise
            return backup

    def _save(self, model: Recogniser) -> None:
        contents = encode_model(model)
        with self._loading:
            write_atomically(self.path, contents)
            self._model, self._contents = model, contents
            self._stamp = self._stamp_now()

    def _load(self) -> None:
        with self._loading:
            stamp = self._stamp_now()
            contents = patiently(self.path.read_bytes) if stamp else b""
            if contents and contents != self._contents:
                try:
                    self._model, self._contents = decode_model(contents), contents
                except ModelFileError as error:
                    raise ModelFileError(f"{self.path}: {error}") from None
            self._stamp = stamp

    def _stamp_now(self) -> tuple[int, ...] | None:
        try:
            status = self.path.stat()
        except FileNotFoundError:
            return None
        return status.st_ino, status.st_mtime_ns, status.st_size

    @contextmanager
    def _file_lock(self) -> Iterator[None]:
        """Saving replaces the file, so the lock is on a neighbour. It ends with its process."""
        target = self.path.resolve()
        with ExitStack() as held:
            try:
                target.parent.stat()  # or the lock would make a mistyped folder
                held.enter_context(FileLock(target.with_name(f".{target.name}.lock"), PATIENCE))
            except Timeout:
                raise ModelFileError(f"{self.path}: another program is still saving it") from None
            except OSError as error:
                raise OSError(error.errno, error.strerror, os.fspath(self.path)) from error
            yield
