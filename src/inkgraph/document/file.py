"""The document file: an SQLite database that holds each page as JSON."""

import hashlib
import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec
from msgspec.structs import replace

from inkgraph.document.corrections import reread, set_by_hand
from inkgraph.document.data import Page, with_ids
from inkgraph.errors import InkgraphError

VERSION = 1
PATIENCE = 60.0  # seconds to wait for another writer
_SIGNATURE = int.from_bytes(b"inkg")
_TABLE = """CREATE TABLE pages (
    image TEXT, number INTEGER, revision INTEGER, page TEXT, UNIQUE (image, number))"""
_LIST = """SELECT image, number, revision FROM pages
    ORDER BY min(rowid) OVER (PARTITION BY image), number"""
_LOAD = "SELECT page FROM pages WHERE image = ? AND number = ?"
_SAVE = """INSERT INTO pages VALUES (?, ?, 1, ?) ON CONFLICT DO
    UPDATE SET page = excluded.page, revision = revision + 1 WHERE page != excluded.page"""


class Document:
    """The pages saved at `path`, which need not exist yet.

    Each change is one transaction on one page, so threads and processes can share the file, and
    a crash leaves it as it was. Images are saved by their path from the file's folder.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)

    def __iter__(self) -> Iterator[Page]:
        """The pages one at a time, with their files in the order of first saving."""
        return filter(None, (self.page(image, number) for image, number, _ in self.contents()))

    def contents(self) -> list[tuple[str, int, int]]:
        """Each page's image, its number, and how often it has changed, with no page opened."""
        return [(self._located(key), number, times) for key, number, times in self._rows(_LIST)]

    def page(self, image: str | os.PathLike[str], number: int = 1) -> Page | None:
        """The saved page `number` of the file `image`, if there is one."""
        rows = self._rows(_LOAD, self._key(image), number)
        return self._decoded(rows[0][0]) if rows else None

    def corrections(self) -> str:
        """A digest of all that a person has set, which no reading changes."""
        digest = hashlib.sha256()
        for page in self:
            for line in page.lines:
                if parts := set_by_hand(line):
                    digest.update(msgspec.json.encode((self._key(page.image), page.number, parts)))
        return digest.hexdigest()

    def save_reading(self, page: Page) -> Page:
        """Save a new reading, less whatever a person has set otherwise. Returns what was saved."""

        def merged(old: Page | None) -> Page:
            if old and old.width and (old.width, old.height) != (page.width, page.height):
                raise InkgraphError(
                    f"{page.image}: it is {page.width} × {page.height}, but {self.path} holds a "
                    f"reading of it at {old.width} × {old.height}"
                )
            return reread(old, page) if old else page

        return self._change(page.image, page.number, merged)

    def add(self, page: Page) -> Page:
        """Save a page, unless the document has it already. Returns the one that it has."""
        return self._change(page.image, page.number, lambda old: old or page)

    def update(
        self, image: str | os.PathLike[str], number: int, change: Callable[[Page], Page]
    ) -> Page:
        """Save `change` of a saved page, and return it. If anything fails, nothing changes."""

        def changed(old: Page | None) -> Page:
            if old is None:
                raise InkgraphError(f"{self.path}: it has no page {number} of {image}")
            return change(old)

        return self._change(image, number, changed)

    def _change(
        self, image: str | os.PathLike[str], number: int, change: Callable[[Page | None], Page]
    ) -> Page:
        key = self._key(image)
        with self._opened("BEGIN IMMEDIATE") as database:
            if self._is_new(database):
                database.execute(f"PRAGMA application_id = {_SIGNATURE}")
                database.execute(f"PRAGMA user_version = {VERSION}")
                database.execute(_TABLE)
            row = database.execute(_LOAD, (key, number)).fetchone()
            page = with_ids(change(row and self._decoded(row[0])))
            text = msgspec.json.encode(replace(page, image=key, number=number)).decode()
            saved = self._decoded(text)  # nothing is saved that would not open
            database.execute(_SAVE, (key, number, text))
        return saved

    def _rows(self, query: str, *values: object) -> list[tuple]:
        if not self.path.exists():
            return []
        with self._opened("BEGIN") as database:
            return [] if self._is_new(database) else database.execute(query, values).fetchall()

    @contextmanager
    def _opened(self, begin: str) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path, timeout=PATIENCE)) as database, database:
                database.execute(begin)
                yield database
        except (sqlite3.Error, UnicodeEncodeError) as error:
            raise InkgraphError(f"{self.path}: cannot use it as a document ({error})") from None

    def _is_new(self, database: sqlite3.Connection) -> bool:
        signature, version, schema = (
            database.execute(f"PRAGMA {name}").fetchone()[0]
            for name in ("application_id", "user_version", "schema_version")
        )
        if schema and signature != _SIGNATURE:
            raise InkgraphError(f"{self.path}: it is not an inkgraph document")
        if version > VERSION:
            raise InkgraphError(f"{self.path}: a newer inkgraph wrote it, in format {version}")
        return not schema

    def _decoded(self, text: str) -> Page:
        try:
            page = msgspec.json.decode(text, type=Page)
        except msgspec.DecodeError as error:
            raise InkgraphError(f"{self.path}: a page is not valid ({error})") from None
        return replace(page, image=self._located(page.image))

    def _key(self, image: str | os.PathLike[str]) -> str:
        """The path from the document's folder, so that the two can be moved together."""
        whole = Path(image).parent.resolve() / Path(image).name
        try:
            return Path(os.path.relpath(whole, self.path.parent.resolve())).as_posix()
        except ValueError:  # on another drive
            return whole.as_posix()

    def _located(self, key: str) -> str:
        return os.fspath(self.path.parent / key)
