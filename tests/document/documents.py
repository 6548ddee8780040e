"""Pages to test with: any at all, and one small plain one."""

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from inkgraph.document import Glyph, Line, Page, Region, Word, outline_of, with_ids

seeded = settings(
    derandomize=True,
    max_examples=40,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)

AWKWARD = [
    "<&>",
    '"',
    " ",
    "\r\n",
    "\t",
    "\x00",
    "_x0001_",
    "_x005F_",
    "_x0001\x01",
    "aͤ",
    "]]>",
    "}{;:\\u0041",
    "\uffff",
]
labels = st.text(min_size=1, max_size=4) | st.sampled_from(AWKWARD)
ids = st.sampled_from(["", "", "a", "l1", "r1", "1 bad", "order", "tag1", "inkgraph_page"])
points = st.lists(st.tuples(st.integers(0, 300), st.integers(0, 200)), min_size=2, max_size=4).map(
    tuple
)
confidences = st.none() | st.integers(0, 10_000).map(lambda n: n / 10_000)
whos = st.sampled_from(["model", "person", "file"])


def some(parts, least=0):
    return st.lists(parts, min_size=least, max_size=3).map(tuple)


glyphs = st.builds(
    Glyph, id=ids, outline=points, label=labels, confidence=confidences, known=st.booleans()
) | st.builds(Glyph, id=ids, outline=points, label=labels, by=st.just("person"))
bare_lines = st.builds(
    Line,
    id=ids,
    outline=points,
    baseline=st.just(()) | points,
    text=st.just("") | labels,
    kind=st.just("") | labels,
    by=whos,
    done=st.booleans(),
)
lines = bare_lines | st.builds(Line.reading, bare_lines, some(some(glyphs, 1).map(Word.of), 1))
regions = st.builds(
    Region, id=ids, outline=points, lines=some(lines), kind=st.just("") | labels
) | st.builds(Region, outline=points, holds=st.sampled_from(["Image", "Separator"]))
pages = st.builds(
    Page,
    image=st.sampled_from(["scan.pdf", "a & b.png"]),
    width=st.just(300),
    height=st.just(200),
    number=st.integers(1, 999),
    direction=st.sampled_from(["ltr", "rtl", "ttb", "ttb-rtl"]),
    regions=some(regions),
).map(with_ids)


def page_reading(*rows, image="scan.png", top=0):
    """A model's reading, with a glyph to each cell of a grid."""

    def line(y, row):
        cells = [outline_of((20 * x, y, 20 * x + 18, y + 18)) for x in range(len(row))]
        words = [[]]
        for label, cell in zip(row, cells, strict=True):
            if label == " ":
                words.append([])
            else:
                words[-1].append(Glyph(label=label, outline=cell, confidence=0.5))
        return Line(outline=outline_of((0, y, 200, y + 18))).reading(map(Word.of, words))

    found = tuple(line(top + 30 * y, row) for y, row in enumerate(rows) if row)
    return with_ids(Page(image=image, width=300, height=200, regions=(Region(lines=found),)))
