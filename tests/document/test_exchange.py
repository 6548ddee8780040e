import numpy as np
import pytest
from document.documents import page_reading, pages, seeded
from hypothesis import given
from ink.scenes import page_of
from msgspec.structs import replace
from PIL import Image

from inkgraph.document import exchange, ink_lines, layout_of, open_xml, read_xml, to_xml
from inkgraph.errors import InkgraphError
from inkgraph.ink import page as ink

TRANSKRIBUS = """<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<PcGts xmlns="http://schema.primaresearch.org/PAGE/gts/pagecontent/2013-07-15">
<Metadata><TranskribusMetadata status="IN_PROGRESS"/></Metadata>
<Page imageFilename="C:\\scans\\scan.png" imageWidth="300" imageHeight="200">
<ReadingOrder><OrderedGroup id="ro"><RegionRefIndexed index="1" regionRef="t"/>
<RegionRefIndexed index="0" regionRef="r"/></OrderedGroup></ReadingOrder>
<TableRegion id="t"><Coords points="0,100 90,190"/><TableCell id="c" row="0" col="0">
<Coords points="0,100 90,190"/><TextLine id="7">
<Coords points=""/><Baseline points="-2,150 80,150"/>
<TextEquiv><Unicode>cell</Unicode></TextEquiv></TextLine></TableCell></TableRegion>
<TextRegion id="r" custom="readingOrder {index:0;} structure {type:heading;}">
<Coords points="0,0 90,90"/>
<TextLine id="b" custom="readingOrder {index:1;}"><Coords points="0,40 90,40 90,60"/>
<TextEquiv index="2"><Unicode>guess</Unicode></TextEquiv>
<TextEquiv index="1"><Unicode>two</Unicode></TextEquiv></TextLine>
<TextLine id="a" custom="readingOrder {index:0;}"><Coords points="0,0 90,0 90,20"/>
<TextEquiv><Unicode>one</Unicode></TextEquiv></TextLine></TextRegion></Page></PcGts>"""

ESCRIPTORIUM = """<?xml version="1.0" encoding="UTF-8"?>
<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#"><Description>
<MeasurementUnit>pixel</MeasurementUnit>
<sourceImageInformation><fileName>scan.png</fileName></sourceImageInformation></Description>
<Tags><OtherTag ID="BT1" LABEL="MainZone"/></Tags>
<Layout><Page WIDTH="300" HEIGHT="200" PHYSICAL_IMG_NR="3" ID="eSc_dummypage_"><PrintSpace>
<TextBlock ID="eSc_dummyblock_" TAGREFS="BT1">
<TextLine ID="a" BASELINE="5 20 90 22"><Shape><Polygon POINTS="5 0 90 0 90 30 5 30"/></Shape>
<String CONTENT="one whole line"/></TextLine>
<TextLine ID="b" BASELINE="60" HPOS="5.0" VPOS="40" WIDTH="85" HEIGHT="30">
<String CONTENT="two"/><SP/><String CONTENT="wor"/><HYP CONTENT="-"/></TextLine>
</TextBlock></PrintSpace></Page></Layout></alto>"""


@pytest.fixture
def saved(tmp_path):
    Image.new("L", (300, 200), 255).save(tmp_path / "scan.png")

    def save(contents, name="layout.xml"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return tmp_path / name

    return save


def as_kept(page, format):
    """A file says what a person set, and ALTO has no word for `known` or for the columns' order."""
    alto = format == "alto"

    def word_kept(word):
        checked = alto and any(glyph.by == "person" for glyph in word.glyphs)
        glyphs = (
            replace(
                g,
                by="person" if g.by == "person" or (checked and g.confidence is None) else "file",
                known=g.known or alto,
            )
            for g in word.glyphs
        )
        return replace(word, glyphs=tuple(glyphs))

    def line_kept(line):
        words = tuple(map(word_kept, line.words))
        line = replace(line, words=words, by=line.by.replace("model", "file"), placed_by="file")
        return replace(line, by="file", done=line.done or line.by == "person") if alto else line

    if alto:
        page = replace(page, direction=page.direction[:3] if page.lines else "ltr")
    return page.with_lines(map(line_kept, page.lines))


@pytest.mark.parametrize("format", ["page", "alto"])
@seeded
@given(page=pages)
def test_any_page_survives_a_trip(page, format, saved):
    assert read_xml(saved(to_xml(page, format))) == [as_kept(page, format)]


def test_page_as_transkribus_exports_it(saved):
    ((page, pixels),) = open_xml(saved(TRANSKRIBUS, "page/layout.xml"))
    assert (page.text, pixels.shape) == ("one\ntwo\ncell", (200, 300))
    assert [(r.id, r.holds, r.kind) for r in page.regions] == [
        ("r", "Text", "heading"),
        ("t", "Table", ""),
        ("c", "Text", ""),
    ]
    assert b'points="0,150 80,150"' in to_xml(page, "page")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_alto_as_escriptorium_exports_it(saved, encoding):
    ((page, _),) = open_xml(saved(ESCRIPTORIUM.encode(encoding)))
    assert (page.text, page.number, page.regions[0].kind) == (
        "one whole line\ntwo wor-",
        1,
        "MainZone",
    )
    assert [line.baseline for line in page.lines] == [((5, 20), (90, 22)), ((5, 60), (90, 60))]
    assert [len(line.words) for line in page.lines] == [0, 2]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("scan.png", "gone.png", "'gone.png' is neither beside it"),
        ('WIDTH="300"', 'WIDTH="600"', "for an image of 600 × 200, but .*scan.png is 300 × 200"),
        ('VPOS="40" WIDTH="85"', 'VPOS="40" WIDTH="wide"', "'wide' should be numbers"),
        ('BASELINE="60" HPOS="5.0"', 'HPOS="900"', "the line b is off the page"),
        ("5 20 90 22", "5 20 90", "pairs of x and y"),
        (">pixel<", ">mm10<", "measures in 'mm10'"),
        ("</alto>", "", "not well-formed"),
        ("alto", "mets", "neither PAGE nor ALTO"),
        ("?>", '?><!DOCTYPE alto [<!ENTITY a "b">]>', "entities are not allowed"),
    ],
)
def test_bad_input_names_the_file_and_the_cause(saved, old, new, message):
    with pytest.raises(InkgraphError, match=rf"layout\.xml: .*{message}"):
        list(open_xml(saved(ESCRIPTORIUM.replace(old, new))))


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_LINES"])
def test_a_file_past_a_limit_is_refused(saved, monkeypatch, limit):
    monkeypatch.setattr(exchange, limit, 1)
    with pytest.raises(InkgraphError, match="over the limit of 1 "):
        read_xml(saved(ESCRIPTORIUM))


@pytest.mark.parametrize("format", ["page", "alto"])
def test_a_later_page_of_a_file_is_found_again(saved, tmp_path, format):
    first, second = (Image.new("L", (300, 200), level) for level in (255, 99))
    first.save(tmp_path / "book.tif", save_all=True, append_images=[second])
    page = replace(page_reading("a", image="far/away/book.tif"), number=2)
    ((_, pixels),) = open_xml(saved(to_xml(page, format)))
    assert pixels[0, 0] == 99


@pytest.mark.parametrize("direction", ["ltr", "ttb"])
@pytest.mark.parametrize("left_out", [{}, {"outline": ()}, {"baseline": ()}])
def test_exported_lines_lead_back_to_their_ink(saved, direction, left_out):
    found = ink.Page(~page_of(4, 5, slant=0.05)[0], direction, "sheet.png")
    (page,) = read_xml(saved(to_xml(layout_of(found), "alto")))
    page = page.with_lines(replace(line, **left_out) for line in page.lines)
    again = ink_lines(page, found)
    assert np.allclose([x.ink.sum() for x in again], [x.ink.sum() for x in found.lines], rtol=0.02)
