import cv2
import numpy as np
import pytest
from ink.scenes import RING, SYMBOLS, draw, on_desk, page_of, photo, ruled, shadow

from inkgraph.errors import ImageError
from inkgraph.ink.page import Page, line_of

DOT = [[(0.5, 0.9)]]
COLON = [[(0.5, 0.3)], [(0.5, 0.9)]]


def printed(*lines, shape=(420, 900), scale=1.4, pen=3):
    """The ink cover of lines of type, each given as (x, baseline, text)."""
    cover = np.zeros(shape, np.uint8)
    for x, y, text in lines:
        cv2.putText(
            cover, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, scale, 255, pen // 2, cv2.LINE_AA
        )
    return cover


def digits(x, y, count=6, pitch=45, size=36, shape=(420, 900)):
    """A row of fours and rings."""
    cover = np.zeros(shape, np.uint8)
    for at in range(count):
        draw(cover, SYMBOLS[("four", "ring")[at % 2]], (x + pitch * at, y), size, 3)
    return cover


def counts(pixels, direction="ltr"):
    return [len(row) for row in Page(pixels, direction).rows]


def inked(line):
    """Where the line's firm ink is on the page."""
    return line.to_page(np.argwhere(line.ink > 128)[:, ::-1] + 0.5)


def on_ink(points, cover):
    x, y = points.astype(int).T
    return (cv2.dilate(cover, np.ones((3, 3)))[y, x] > 0).mean()


@pytest.mark.parametrize("direction", ["ltr", "rtl", "ttb", "ttb-rtl"])
@pytest.mark.parametrize("quarters", range(4))
def test_ink_stands_upright_and_maps_back_to_the_image(direction, quarters):
    upright = page_of(3, 7)[0]
    cover = np.rot90(upright, -quarters).copy()
    page = Page(~cover, direction).turned(quarters)
    assert len(page.lines) == (7 if "ttb" in direction else 3)
    for line, plain in zip(page.lines, Page(~upright, direction).lines, strict=True):
        assert (len(line.ink) > line.ink.shape[1]) == ("ttb" in direction)
        assert np.array_equal(line.ink, plain.ink)
        assert on_ink(inked(line), cover) == 1
        outline = line.outline.astype(np.float32)
        assert all(cv2.pointPolygonTest(outline, point, False) > 0 for point in inked(line)[::50])


@pytest.mark.parametrize("degrees", [0, 12, -40])
def test_a_sheet_on_a_desk_is_seen_squarely(degrees):
    cover = page_of(5, 9)[0]
    height, width = cover.shape
    corners = np.float32([(0, 0), (width, 0), (width, height), (0, height)])
    seen = corners + np.float32([(320, 350), (200, 370), (270, 330), (230, 330)])
    turn = np.vstack([cv2.getRotationMatrix2D((600, 550), degrees, 1), (0, 0, 1)])
    view = turn @ cv2.getPerspectiveTransform(corners, seen)
    desk = on_desk(np.zeros((1, 1), np.uint8), 600)
    image = cv2.warpPerspective(
        photo(cover), view, desk.shape, desk, borderMode=cv2.BORDER_TRANSPARENT
    )
    page = Page(image)
    assert [len(row) for row in page.rows] == [9] * 5
    assert (
        min(
            on_ink(inked(line), cv2.warpPerspective(cover, view, desk.shape)) for line in page.lines
        )
        > 0.99
    )


@pytest.mark.parametrize("light", [0.3, 0.5])
def test_writing_in_deep_shade_is_not_desk(light):
    cover = page_of(5, 9)[0]
    sheet = photo(cover, light=shadow(cover.shape, 0.005, light), noise=1)
    assert counts(on_desk(sheet, 90, level=30)) == [9] * 5


def test_large_filled_shapes_are_symbols():
    cover = np.zeros((300, 700), np.uint8)
    for x in (130, 350, 570):
        cv2.circle(cover, (x, 150), 70, 255, -1, cv2.LINE_AA)
    assert counts(photo(cover)) == [3]


def test_a_curved_line_is_unrolled():
    cover = np.zeros((400, 1300), np.uint8)
    for x in range(50, 1200, 40):
        for y in (100, 180):
            draw(cover, [RING], (x, y + 35 * np.sin(x / 400)), 30, 3)
    assert [len(line.ink) < 60 for line in Page(~cover).lines] == [True, True]


@pytest.mark.parametrize(("direction", "columns"), [("ltr", [0, 1]), ("rtl", [1, 0])])
def test_columns_are_read_in_turn_after_their_heading(direction, columns):
    cover = digits(250, 20, 9) | sum(digits(x, y) for x in (40, 560) for y in (100, 170, 240, 310))
    heading, *lines = Page(~cover, direction).lines
    assert [line.region for line in (heading, *lines)] == [1] + [2] * 4 + [3] * 4
    assert [int(line.baseline[0, 0] > 450) for line in lines] == np.repeat(columns, 4).tolist()
    assert [line.baseline[0, 1] for line in lines[:4]] == pytest.approx([138, 208, 278, 348], abs=3)


def test_a_stroke_that_joins_two_lines_is_shared_between_them():
    cover = draw(digits(40, 100, 10) | digits(40, 160, 10), [[(0, 0), (0, 1)]], (103, 135), 26, 3)
    first, second = Page(~cover).lines
    assert inked(first)[:, 1].max() < 152 and inked(second)[:, 1].min() > 144


@pytest.mark.parametrize(
    "paper", [np.invert, lambda c: photo(c, ruled(c.shape, 5, line=185, tilt=0.2))]
)
def test_a_cropped_line_is_one_line_without_the_scraps_of_its_neighbours(paper):
    cover = sum(digits(20, y, 12) for y in (100, 160, 220))[125:232, :600]
    (line,) = Page(paper(cover)).lines
    assert np.array_equal(line.ink, line_of(paper(cover)).ink)
    assert len(inked(line)) == pytest.approx((cover[25:85] > 128).sum(), rel=0.15)


def test_an_exponent_neither_breaks_a_row_nor_makes_one():
    assert counts(~(digits(40, 100, 2) | digits(128, 80, 1, size=22) | digits(170, 100, 3))) == [6]


def test_a_pale_row_is_as_bright_as_a_black_one():
    cover = digits(40, 100) | digits(40, 200) // 3
    assert [line.ink.max() for line in Page(photo(cover, noise=1)).lines] == [255, 255]


def test_what_shows_through_the_paper_is_no_line():
    behind = cv2.GaussianBlur(digits(40, 200), (0, 0), 2) // 2
    assert counts(photo(digits(40, 100) | behind, noise=1)) == [6]


def test_light_writing_on_a_dark_panel_is_read_with_the_rest():
    cover = digits(40, 60) | digits(40, 160) | digits(40, 260)
    cover[140:220, 20:400] ^= 255
    assert counts(photo(cover)) == [6, 6, 6]


def test_ink_that_is_in_no_line_is_reported():
    cover = np.pad(digits(40, 100, 9) | digits(40, 200, 9), ((0, 400), (0, 0)))
    page = Page(~draw(cover, [RING], (420, 280), 500, 3))
    assert [len(row) for row in page.rows] == [9, 9]
    assert page.unread() == [pytest.approx((468, 278, 872, 782), abs=3)]


def test_a_black_block_hides_nothing():
    cover = digits(40, 100) | digits(40, 200)
    cover[60:300, 500:800] = 255
    assert counts(~cover) == [6, 6]


@pytest.mark.parametrize("frame", ["underline", "boxes"])
def test_underlines_and_form_boxes_are_background(frame):
    cover = digits(60, 100, pitch=70)
    if frame == "boxes":
        for x in range(43, 460, 70):
            cv2.rectangle(cover, (x, 83), (x + 70, 153), 255, 2)
    else:
        cv2.line(cover, (40, 136), (480, 136), 255, 2)
    (line,) = Page(photo(cover)).lines
    assert counts(photo(cover)) == [6]
    assert len(inked(line)) == pytest.approx((digits(60, 100) > 128).sum(), rel=0.15)


@pytest.mark.parametrize("squared", [False, True])
@pytest.mark.parametrize("rule", [170, 110])
@pytest.mark.parametrize("count", [0, 1, 8])
def test_a_little_writing_on_much_ruling_is_read(squared, rule, count):
    shape = 900, 700
    paper = ruled(shape, 38, line=rule, squared=squared, tilt=0.01)
    cover = digits(60, 119, count, pitch=52, size=26, shape=shape)
    assert counts(photo(cover, paper)) == ([count] if count else [])


def test_a_box_finds_a_symbol_on_a_stave():
    cover = draw(np.zeros((300, 900), np.uint8), [RING * (0.4, 1)], (60, 80), 130, 4)
    cover[100:200:22, 30:870] = cover[101:200:22, 30:870] = 255
    ink = Page(~cover).drawing_at((30, 70, 150, 220)).pixels < 128
    assert cv2.connectedComponents((~ink).view(np.uint8), connectivity=4)[0] == 3  # in and out
    assert len(ink) > 2 * ink.shape[1]


def test_rows_of_points_and_colons_stay_rows():
    cover = np.zeros((400, 500), np.uint8)
    for row in range(3):
        for at in range(4):
            draw(cover, (DOT, COLON)[at % 2], (60 + 70 * at, 50 + 100 * row), 50, 6)
    assert counts(~cover) == [4, 4, 4]


def test_a_matrix_printers_dots_make_strokes():
    cover = np.zeros((170, 400), np.uint8)
    for y, x in np.argwhere(np.pad(np.zeros((5, 3)), 1, constant_values=1)):
        for left in (40, 140, 240):
            cv2.circle(cover, (int(left + 12 * x), int(40 + 12 * y)), 4, 255, -1, cv2.LINE_AA)
    assert counts(~cover) == [3]


def test_the_likely_turns_of_prose():
    cover = printed(
        *[
            (20, y, "turn the page until it reads best of all"[y // 50 :])
            for y in range(50, 400, 50)
        ]
    )
    assert Page(~cover).likely_turns == [0, 2]
    assert Page(~np.rot90(cover)).likely_turns == [1, 3]


@pytest.mark.parametrize("shape", [(1, 1), (1, 300), (2, 2), (300, 3), (600, 800)])
@pytest.mark.parametrize("level", [0, 200, 255])
def test_blank_paper_has_no_lines(shape, level):
    blank = np.full(shape, level, np.uint8)
    assert (Page(blank).lines, line_of(blank), Page(blank).likely_turns) == ([], None, [0, 2])


def test_an_endless_line_is_refused():
    with pytest.raises(ImageError, match=r"x: .*limit of 30,000 pixels"):
        _ = Page(np.zeros((20, 40_000), np.uint8), name="x").lines


def test_a_pens_shadow_is_no_line():
    y, x = np.indices((600, 800))
    light = np.where(abs(x - 400 - 0.1 * y) < 25, 0.6, 1)
    assert Page(photo(np.zeros((600, 800)), light=light, noise=2)).lines == []


@pytest.mark.parametrize("seed", range(40))
def test_any_scrawl_gives_lines_that_go_with_their_rows(seed):
    rng = np.random.default_rng(seed)
    cover = np.zeros(np.exp(rng.uniform(0.5, 6.3, 2)).astype(int), np.uint8)
    for _ in range(rng.integers(1, 60)):
        corner = rng.random(2) * cover.shape[::-1]
        draw(
            cover,
            [rng.random((rng.integers(1, 4), 2))],
            corner,
            np.exp(rng.uniform(1, 5)),
            int(rng.integers(1, 9)),
        )
    page = Page(~cover, rng.choice(["ltr", "rtl", "ttb"]))
    assert len(page.rows) == len(page.lines)
    assert all(page.rows) and all(line.ink.any() for line in page.lines)


def test_one_large_bold_symbol_is_not_taken_for_a_desk(other_digits):
    for digit in other_digits[0][::25]:
        large = cv2.resize(np.pad(digit, 6), (320, 320), interpolation=cv2.INTER_CUBIC)
        assert counts(~large) == [1]


def test_tall_symbols_in_parts_stay_whole_in_a_column():
    cover = np.zeros((1000, 300), np.uint8)
    for x, y in np.ndindex(2, 8):
        left, top = 90 + 120 * x, 50 + 110 * y
        if y % 3:
            cv2.line(cover, (left, top - 12), (left, top + 44), 255, 2)
        else:
            cv2.circle(cover, (left, top), 11, 255, 7)
            cv2.circle(cover, (left, top + 36), 11, 255, 7)
    assert counts(~cover, "ttb") == [8, 8]
