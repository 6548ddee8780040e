"""A desk's whole document, in each format of `inkgraph read`."""

import io
import json
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from msgspec.structs import replace

from inkgraph import document
from inkgraph.document import Page, Word
from inkgraph.document.data import box_of, id_maker
from inkgraph.errors import InkgraphError
from inkgraph.model.recogniser import Recogniser
from inkgraph.tasks.desk.desk import Desk
from inkgraph.tasks.desk.reading import rows_of
from inkgraph.tasks.desk.scans import scan_of
from inkgraph.tasks.pages.overlay import writing_overlay
from inkgraph.tasks.pages.read import Reading, Record
from inkgraph.tasks.pages.saved import as_corrected, spelt_by_glyphs
from inkgraph.tasks.spreadsheet import to_csv

Format = Literal["text", "csv", "jsonl", "page", "alto", "html"]


def export(desk: Desk, format: Format) -> tuple[str, bytes]:
    """A name for the file, and its contents. PAGE or ALTO of several pages is a ZIP file."""
    for problem in desk.catch_up():
        warnings.warn(problem, stacklevel=2)
    if not (shown := desk.folder.shown()):
        raise InkgraphError("there are no pages to export")
    pages = (_labelled(desk.folder.page(summary.id)) for summary in shown)
    alone = len({summary.image for summary in shown}) == 1
    stem = Path(shown[0].image).stem if alone else desk.store.path.stem
    match format:
        case "text":
            text = "".join(f"{line.text}\n" for page in pages for line in page.lines)
            return f"{stem}.txt", text.encode()
        case "csv":  # with no byte order mark, Excel misreads every label that is not ASCII
            return f"{stem}.csv", to_csv(Record._fields, _records(pages)).encode("utf-8-sig")
        case "jsonl":
            text = "".join(json.dumps(record._asdict()) + "\n" for record in _records(pages))
            return f"{stem}.jsonl", text.encode()
        case "html":
            return f"{stem}.html", _overlay(desk.clerk.model(), pages)
        case _ if len(shown) == 1:
            return f"{stem}.xml", document.to_xml(next(pages), format)
    bound = {summary.image for summary in shown if summary.number > 1}
    buffer, unused = io.BytesIO(), id_maker([])
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for page in pages:
            name = Path(page.image).stem + f"_{page.number:04}" * (page.image in bound)
            archive.writestr(f"{unused(name)}.xml", document.to_xml(page, format))
    return f"{stem}-{format}.zip", buffer.getvalue()


def _labelled(page: Page) -> Page:
    """Less the boxes that have no label yet."""

    def without_blanks(line: document.Line) -> document.Line:
        if all(glyph.label for glyph in line.glyphs):
            return line
        words = (Word.of([glyph for glyph in word.glyphs if glyph.label]) for word in line.words)
        return replace(line.reading(word for word in words if word.text), by=line.by)

    return page.with_lines(map(without_blanks, page.lines))


def _records(pages: Iterator[Page]) -> Iterator[Record]:
    for page in pages:
        name = Path(page.image).name
        for row, line in enumerate(page.lines, 1):
            found = [(n, glyph) for n, word in enumerate(line.words, 1) for glyph in word.glyphs]
            if not spelt_by_glyphs(line):
                found = [
                    (1, document.Glyph(label=line.text, outline=line.outline or line.baseline))
                ]
            for column, (word, glyph) in enumerate(found, 1):
                sure = 1.0 if line.done or glyph.confidence is None else glyph.confidence
                known, box = line.done or glyph.known, box_of(glyph.outline)
                yield Record(name, page.number, row, column, glyph.label, sure, known, *box, word)


def _overlay(model: Recogniser, pages: Iterator[Page]) -> bytes:
    with TemporaryDirectory() as folder:
        file = Path(folder, "pages.html")
        with writing_overlay(file) as add:
            for page in pages:
                rows = rows_of(model, page, page.lines) if model.examples else []
                add(as_corrected(Reading(rows, scan_of(page), model), page))
        return file.read_bytes()
