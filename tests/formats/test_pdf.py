import numpy as np
import pypdfium2 as pdfium
import pytest
from ink.scenes import cover_of
from PIL import Image

from inkgraph.errors import ImageError
from inkgraph.formats import images, pdf
from inkgraph.formats.images import page_readers, read_frames

SCAN = Image.fromarray(~cover_of("four", 301)[:, :257]).convert("1", dither=Image.Dither.NONE)


@pytest.fixture
def scans(tmp_path):
    path = tmp_path / "scans.pdf"
    SCAN.save(path, save_all=True, append_images=[SCAN.rotate(180)], resolution=437)
    return path


def test_each_page_has_the_very_pixels_that_were_scanned(scans):
    first, second = read_frames(scans)
    assert np.array_equal(first, SCAN.convert("L"))
    assert np.array_equal(second, SCAN.rotate(180).convert("L"))


def test_a_turned_page_a_reduced_one_and_one_that_is_no_scan(scans, tmp_path):
    source, document = pdfium.PdfDocument(scans), pdfium.PdfDocument.new()
    document.import_pages(source, [0])
    document[0].set_rotation(90)
    form = source.page_as_xobject(0, document).as_pageobject()
    form.transform(pdfium.PdfMatrix().scale(0.5, 0.5))
    reduced = document.new_page(*(side / 2 for side in source[0].get_size()))
    reduced.insert_obj(form)
    reduced.gen_content()
    document.new_page(72, 144)
    document.save(tmp_path / "a.pdf")
    turned, halved, drawn = read_frames(tmp_path / "a.pdf")
    assert np.array_equal(turned, np.rot90(SCAN.convert("L"), -1))
    assert (halved.shape, drawn.shape) == ((301, 257), (600, 300))


def test_a_page_over_the_limit_does_not_stop_the_next(tmp_path, monkeypatch):
    SCAN.save(tmp_path / "a.pdf", save_all=True, append_images=[SCAN.resize((40, 40))])
    monkeypatch.setattr(images, "MAX_PIXELS", 2000)
    readers = page_readers(tmp_path / "a.pdf")
    with pytest.raises(ImageError, match="page 1 is over the limit"):
        next(readers)()
    assert next(readers)().shape == (40, 40)


def test_a_bad_file_is_refused_with_the_cause(scans, monkeypatch):
    monkeypatch.setattr(pdf, "MAX_PAGES", 1)
    whole, key = scans.read_bytes(), b"<" + b"ab" * 32 + b">"
    lock = b"/Encrypt <</Filter /Standard /V 1 /R 2 /P -1 /O %b /U %b>> /Root" % (key, key)
    for contents, cause in [
        (whole, "limit of 1 pages"),
        (whole[:300], "damaged"),
        (b"", "damaged or empty"),
        (whole.replace(b"/Root", lock), "encrypted"),
    ]:
        scans.write_bytes(contents)
        with pytest.raises(ImageError, match=cause):
            next(read_frames(scans))
