import cv2
import numpy as np
import pytest
from ink.scenes import (
    RING,
    SYMBOLS,
    cover_of,
    draw,
    mismatch,
    on_desk,
    page_of,
    photo,
    ruled,
    shadow,
    speckled,
)
from PIL import Image

from inkgraph.errors import ImageError, InkgraphError
from inkgraph.ink.clean import to_ink
from inkgraph.ink.page import page as page_module
from inkgraph.ink.page import read_pages

PAPERS = {
    "scan": np.invert,
    "shadow": lambda c: photo(c, light=shadow(c.shape, 0.02)),
    "pencil": lambda c: photo(c, 210, 165),
    "chalk": lambda c: photo(c, 60, 210, noise=6),
    "speckled": lambda c: speckled(~c, 0.004),
    "ruled": lambda c: photo(c, ruled(c.shape, 38, tilt=0.02)),
    "squared": lambda c: photo(c, ruled(c.shape, 27, squared=True, line=130, tilt=-0.03)),
    "desk": lambda c: on_desk(photo(c), 90),
    "ruled on a desk": lambda c: on_desk(photo(c, ruled(c.shape, 38)), 90),
    "sliver of desk": lambda c: on_desk(photo(c, 200, 130), 14, level=25),
    "narrow dark desk": lambda c: np.pad(photo(c, 200, 130), 40, constant_values=30),
    "large": lambda c: cv2.resize(photo(c), None, fx=4, fy=4, interpolation=cv2.INTER_CUBIC),
}


def read(pixels, direction="ltr"):
    (page,) = read_pages(pixels, direction)
    return page


def centres(symbols):
    return np.array([np.reshape(symbol.box, (2, 2)).mean(axis=0) for symbol in symbols])


def row_of(*symbols):
    """A clean page of 60-pixel symbols, each given as (x, strokes)."""
    cover = np.zeros((200, 800), np.uint8)
    for x, strokes in symbols:
        draw(cover, strokes, (x, 70), 60, 4)
    return ~cover


@pytest.mark.parametrize("paper", PAPERS)
def test_each_symbol_is_found_whole_and_alone(paper):
    cover, truth = page_of(5, 11, size=48)
    page = read(PAPERS[paper](cover))
    assert [len(row) for row in page.rows] == [11] * 5
    drawn = [strokes for row in truth for _, strokes in row]
    for symbol, strokes in zip(page.symbols, drawn, strict=True):
        clean = draw(np.zeros((80, 80), np.uint8), strokes, 16, 48, 3)
        assert mismatch(to_ink(symbol.drawing), clean) < 0.25


@pytest.mark.parametrize("slant", [-0.25, -0.08, 0, 0.15])
@pytest.mark.parametrize("pitch", [(1.8, 1.9), (1.4, 1.6), (2.8, 1.9)])
def test_slanted_rows_are_followed(slant, pitch):
    cover, truth = page_of(5, 14, slant=slant, pitch=pitch)
    page = read(~cover)
    assert [len(row) for row in page.rows] == [14] * 5
    assert np.abs(centres(page.symbols) - [c for row in truth for c, _ in row]).max() < 8


@pytest.mark.parametrize(
    ("direction", "order"),
    [
        ("ltr", lambda grid: grid),
        ("rtl", lambda grid: grid[:, ::-1]),
        ("ttb", lambda grid: grid.swapaxes(0, 1)),
        ("ttb-rtl", lambda grid: grid.swapaxes(0, 1)[::-1]),
    ],
)
def test_reading_order(direction, order):
    cover, truth = page_of(4, 6)
    expected = order(np.array([[centre for centre, _ in row] for row in truth]))
    found = np.array([centres(row) for row in read(~cover, direction).rows])
    assert np.abs(found - expected).max() < 8


def test_an_unknown_direction_is_refused():
    with pytest.raises(InkgraphError, match="direction"):
        read(row_of(), "up")


def test_size_is_relative_to_the_page():
    page = read(row_of((50, [RING]), (200, [RING]), (350, [RING / 2 + 0.4]), (500, [RING])))
    assert [s.drawing.size for s in page.symbols] == pytest.approx([1, 1, 0.55, 1], abs=0.05)


def test_a_full_stop_is_a_symbol_and_a_far_speck_is_not():
    dot = [[(0.5, 0.95)]]
    page = read(row_of((20, [RING]), (110, [RING]), (200, [RING]), (265, dot), (720, dot)))
    assert [symbol.drawing.size < 0.2 for symbol in page.symbols] == [False] * 3 + [True]


def test_a_neighbour_that_reaches_into_the_box_is_left_out():
    slash = [[(1.1, 0), (0, 1)]]
    page = read(row_of(*[(50 + 50 * i, slash) for i in range(4)]))
    for symbol in page.symbols:
        assert cv2.connectedComponents(to_ink(symbol.drawing))[0] == 2
    assert len(page.symbols) == 4


def test_a_drawn_box_gives_the_symbol_in_it():
    page = read(row_of((50, [RING]), (130, SYMBOLS["divide"]), (210, [RING])))
    assert page.drawing_at((222, 150, 95, 50)) == page.symbols[1].drawing
    with pytest.raises(ImageError, match="no ink"):
        page.drawing_at((600, 0, 900, 100))


def test_each_page_of_a_tiff_is_read(tmp_path):
    sheets = [~page_of(2, 3)[0], row_of(), ~page_of(1, 4)[0]]
    first, *rest = map(Image.fromarray, sheets)
    first.save(tmp_path / "a.tif", save_all=True, append_images=rest)
    pages = list(read_pages(tmp_path / "a.tif"))
    assert [(page.number, len(page.symbols)) for page in pages] == [(1, 6), (2, 0), (3, 4)]


def test_small_writing_on_a_large_page_is_read_in_detail():
    cover, _ = page_of(4, 12, size=28, pen=2)
    page = read(np.pad(~cover, 1400, constant_values=255))
    assert [len(row) for row in page.rows] == [12] * 4
    assert np.median([max(s.drawing.pixels.shape) for s in page.symbols]) >= 26


@pytest.mark.parametrize("name", ["E", "hash", "divide"])
def test_a_page_of_one_large_symbol(name):
    (symbol,) = read(photo(cover_of(name, 300))).symbols
    assert mismatch(to_ink(symbol.drawing), cover_of(name)) < 0.02


def test_symbols_in_the_cells_of_a_printed_table():
    cover, _ = page_of(3, 6, pitch=(2.4, 2.4))
    cover[48:-48:96, 48:-47] = cover[48:-47, 48:-47:96] = cover[-48, 48:-47] = 255
    assert [len(row) for row in read(~cover).rows] == [6] * 3


def test_a_lone_symbol_at_the_sheets_edge_below_a_table_is_kept():
    cover = np.zeros((400, 600), np.uint8)
    cover[20:261:80, 20:581] = cover[21:262:80, 20:581] = cover[20:261, 20:581:80] = 255
    for row, column in np.ndindex(3, 7):
        draw(cover, [RING], (40 + 80 * column, 40 + 80 * row), 40, 3)
    draw(cover, SYMBOLS["four"], (250, 359), 40, 3)
    assert [len(row) for row in read(on_desk(photo(cover), 90, tilt=0)).rows] == [7, 7, 7, 1]


def test_too_many_symbols_are_refused(monkeypatch):
    monkeypatch.setattr(page_module, "MAX_SYMBOLS", 10)
    with pytest.raises(ImageError, match="limit of 10 symbols"):
        _ = read(~page_of(3, 4)[0]).rows


DOT = [[(0.5, 0.95)]]


@pytest.mark.parametrize("text", ["O", "LO", "LLOL", "OO.", ".OL"])
def test_a_page_cropped_to_its_ink_keeps_every_symbol(text):
    shapes = {"O": [RING], "L": [[(0, 0), (0, 1), (0.6, 1)]], ".": DOT}
    page = row_of(*[(20 + 85 * i, shapes[letter]) for i, letter in enumerate(text)])
    x, y, width, height = cv2.boundingRect(~page)
    assert len(read(page[y : y + height, x : x + width]).symbols) == len(text)


def test_a_point_may_begin_a_row_and_a_far_speck_may_not():
    page = read(row_of((0, DOT), (300, DOT), *[(360 + 90 * i, [RING]) for i in range(4)]))
    assert [symbol.drawing.size < 0.2 for symbol in page.symbols] == [True] + [False] * 4


@pytest.mark.parametrize(
    ("places", "rows"),
    [([20, 110, 200, 290], [4, 4]), ([20, 60, 200, 290], [4]), ([20, 110], [4])],
)
def test_evenly_spaced_dots_are_a_row_and_dust_is_not(places, rows):
    rings = row_of(*[(20 + 90 * i, [RING]) for i in range(4)])
    page = read(np.vstack([rings, row_of(*[(x, DOT) for x in places])]))
    assert [len(row) for row in page.rows] == rows
