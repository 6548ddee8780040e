"""The folder beside a model that holds a desk's document, and a copy of each of its images."""

import re
import secrets
import shutil
from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path, PureWindowsPath
from tempfile import NamedTemporaryFile
from typing import NamedTuple

from msgspec.structs import replace

from inkgraph import document
from inkgraph.document import Document, Line, Page
from inkgraph.errors import InkgraphError
from inkgraph.files import write_atomically
from inkgraph.formats.images import naming, page_readers
from inkgraph.ink.page import Direction
from inkgraph.tasks.desk import states
from inkgraph.tasks.teach.editing import ConflictError

_UNFIT = re.compile(r'[\x00-\x1f<>:"|?*\ud800-\udfff]|^\.')  # for a file's name, on any system
_LONGEST_NAME = 200  # bytes


class Summary(NamedTuple):
    """What must be known of every page at once."""

    id: str
    image: str
    number: int
    revision: int
    direction: Direction
    quarters: int
    laid_out: bool
    put_away: bool
    lines: int
    done: int
    transcripts: int
    labels: Counter[str]
    read_by: frozenset[str]  # for the lines that are open
    needs_teaching: bool
    has_labels: bool  # that were given one by one
    lessons: dict[str, str]

    @classmethod
    def of(cls, page: Page, revision: int) -> "Summary":
        lines = page.lines
        return cls(
            states.page_id(page.image, page.number),
            page.image,
            page.number,
            revision,
            page.direction,
            page.quarters,
            page.laid_out,
            page.put_away,
            len(lines),
            sum(line.done for line in lines),
            sum(map(states.is_transcript, lines)),
            Counter(glyph.label for line in lines for glyph in line.glyphs if glyph.label),
            frozenset(line.read_by for line in lines if states.is_open(line)),
            any(map(states.needs_teaching, lines)),
            any(states.labelled(line) or line.forgotten for line in lines),
            states.lessons_by_name(page),
        )


class Folder:
    """`model.json.desk`, which is made when the first page is added."""

    def __init__(self, model: Path) -> None:
        self.path = model.with_name(f"{model.name}.desk")
        self.document = Document(self.path / "document.inkgraph")
        self._summaries: dict[str, Summary] = {}

    def summaries(self) -> dict[str, Summary]:
        """Of every page in order, as the file now has them."""
        known, found = self._summaries, {}
        for image, number, revision in self.document.contents():
            summary = known.get(id := states.page_id(image, number))
            if summary and summary.revision == revision:
                found[id] = summary
            elif page := self.document.page(image, number):
                found[id] = Summary.of(page, revision)
        self._summaries = found
        return found

    def shown(self) -> list[Summary]:
        return [summary for summary in self.summaries().values() if not summary.put_away]

    def page(self, id: str) -> Page:
        if page := self.document.page(*self.place(id)):
            return page
        raise _gone()

    def update(self, id: str, change: Callable[[Page], Page]) -> Page:
        return self.document.update(*self.place(id), change)

    def swap(self, page: Page, changed: Mapping[str, Line]) -> None:
        """Save what was worked out for some lines of `page`, unless they have changed meanwhile."""
        seen = {line.id: line for line in page.lines}

        def swapped(now: Page) -> Page:
            if (now.direction, now.quarters) != (page.direction, page.quarters):
                return now
            return now.with_lines(
                changed[line.id] if line.id in changed and line == seen[line.id] else line
                for line in now.lines
            )

        if changed:
            self.document.update(page.image, page.number, swapped)

    def add_image(self, name: str, contents: bytes, direction: Direction) -> list[Page]:
        """The pages of an image, TIFF or PDF. A file that is here already is not copied again."""
        copies = (path for path in self._images() if path.name == _file_name(name))
        if not (file := next((path for path in copies if path.read_bytes() == contents), None)):
            file = self.path / secrets.token_hex(4) / _file_name(name)
            self.path.mkdir(exist_ok=True)
            file.parent.mkdir()
            try:
                write_atomically(file, contents)
                _count_pages(file, name)
            except (InkgraphError, OSError):
                shutil.rmtree(file.parent)
                raise
        blank = Page(image=str(file), width=0, height=0, direction=direction, laid_out=False)
        numbers = range(1, _count_pages(file, name) + 1)
        return [self.document.add(replace(blank, number=number)) for number in numbers]

    def layouts_in(self, name: str, contents: bytes) -> list[Page]:
        """The pages of a PAGE or ALTO file, on the newest of the images that it may mean."""
        self.path.mkdir(exist_ok=True)
        with NamedTemporaryFile(dir=self.path, suffix=".xml", delete=False) as draft:
            draft.write(contents)
        file = Path(draft.name)
        try:
            image = self._image_named(document.read_xml(file)[0].image, name)
            file = file.replace(image.with_suffix(".xml"))  # where the reader finds that image
            return [page for page, _ in document.open_xml(file)]
        except InkgraphError as error:
            message = str(error).replace(str(file), name)
            raise InkgraphError(message.replace(str(file.parent / "_")[:-1], "")) from None
        finally:
            file.unlink()

    def _image_named(self, stated: str, layout: str) -> Path:
        images, stated = self._images()[::-1], _file_name(stated)
        found = [image for image in images if image.name == stated]
        found += [image for image in images if image.stem == Path(_file_name(layout)).stem]
        if not found:
            raise InkgraphError(f"{layout}: it describes the image {stated}, so add that with it")
        return found[0]

    def _images(self) -> list[Path]:
        images = dict.fromkeys(Path(image) for image, _, _ in self.document.contents())
        return [image for image in images if image.parent.parent == self.path and image.is_file()]

    def place(self, id: str) -> tuple[str, int]:
        """The image of a page, and its number there."""
        if not (summary := self._summaries.get(id) or self.summaries().get(id)):
            raise _gone()
        return summary.image, summary.number


def _gone() -> ConflictError:
    return ConflictError("that page is no longer in the document")


def _file_name(name: str) -> str:
    """The last part of a name that came from anywhere, made safe to save under."""
    last = PureWindowsPath(name).name.encode(errors="replace")[-_LONGEST_NAME:]
    return _UNFIT.sub("_", last.decode(errors="ignore")) or "page"


def _count_pages(file: Path, name: str) -> int:
    """The first is read, so that a file that is no image is refused at once."""
    count = 0
    with naming(name or "the file"):
        for count, read in enumerate(page_readers(file), 1):
            if count == 1:
                read()
    return count
