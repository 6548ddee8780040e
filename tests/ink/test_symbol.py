"""A symbol gives the same ink as its clean version, whatever the paper, pen and light."""

import cv2
import numpy as np
import pytest
from ink.scenes import (
    SYMBOLS,
    blob,
    cover_of,
    draw,
    fading,
    mismatch,
    on_desk,
    photo,
    ruled,
    shadow,
    speckled,
    tight,
    vignette,
)

from inkgraph.errors import ImageError
from inkgraph.ink.clean import to_ink
from inkgraph.ink.drawing import as_drawing


def jpeg(image):
    return cv2.imdecode(cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 40])[1], 0)


def on_ruled(cover, ink=45, noise=3, light=1.0, **ruling):
    paper = ruled(cover.shape, len(cover) / 5.3, **ruling)
    return photo(cover, paper, ink, light, noise)


def coarse(name, side):
    return cv2.resize(cover_of(name, pen=14), (side, side), interpolation=cv2.INTER_AREA)


def with_neighbour(cover):
    side = len(cover)
    return photo(draw(cover.copy(), SYMBOLS["ring"], (0.85 * side, 0.2 * side), side / 2, 4))


SCENES = {
    "pen": photo,
    "jpeg": lambda c: jpeg(~c),
    "pencil": lambda c: photo(c, 200, 178),
    "pencil on white": lambda c: photo(c, 255, 225, noise=0),
    "fading pen": lambda c: photo(c, ink=np.linspace(30, 150, c.shape[1])),
    "grainy": lambda c: photo(c, noise=20),
    "blurred": lambda c: photo(cv2.GaussianBlur(c, (0, 0), len(c) / 100)),
    "yellow": lambda c: photo(c, (225, 225, 220), (250, 235, 40)),
    "red on green": lambda c: photo(c, (70, 150, 70), (230, 70, 70)),
    "chalk": lambda c: photo(c, 55, 200, noise=8),
    "chalk in shadow": lambda c: photo(c, 80, 220, shadow(c.shape, 0.2)),
    "soft shadow": lambda c: photo(c, light=shadow(c.shape, 0.3)),
    "hard shadow": lambda c: photo(c, light=shadow(c.shape, 0.004)),
    "pencil in shadow": lambda c: photo(c, 220, 165, shadow(c.shape, 0.02), noise=2),
    "shadow on white": lambda c: photo(c, 255, 20, shadow(c.shape, 0.05), noise=0),
    "phone's shadow": lambda c: photo(c, light=blob(c.shape)),
    "fading light": lambda c: photo(c, 240, light=fading(c.shape), noise=2),
    "vignette": lambda c: photo(c, 235, light=vignette(c.shape), noise=2),
    "shadow from corner to corner": lambda c: photo(c, 235, light=1 - np.tri(len(c)) / 2),
    "speckled scan": lambda c: speckled(~c, 0.01),
    "heavily speckled scan": lambda c: speckled(~c, 0.08),
    "speckled photo": lambda c: speckled(photo(c), 0.01, size=2),
    "ruled": lambda c: on_ruled(c),
    "ruled askew": lambda c: on_ruled(c, tilt=0.12, light=shadow(c.shape, 0.2)),
    "squared": lambda c: on_ruled(c, squared=True, tilt=-0.04),
    "ruled on white": lambda c: on_ruled(c, ink=0, noise=0, paper=255, line=90),
    "squared in black": lambda c: on_ruled(c, ink=0, noise=0, paper=255, line=0, squared=True),
    "pencil on squared": lambda c: on_ruled(c, ink=140, line=165, squared=True, tilt=0.02),
    "tight": lambda c: ~tight(c),
    "tight and bright": tight,
    "tight photo": lambda c: photo(tight(c)),
    "on a desk": lambda c: on_desk(photo(c), len(c) // 4),
    "pencil by a strip of desk": lambda c: np.pad(
        photo(c, 200, 160), ((0, len(c) // 25), (len(c) // 8, 0)), constant_values=35
    ),
    "pencil on a desk": lambda c: on_desk(photo(c, 200, 150), len(c) // 12, level=40),
    "beside a neighbour": with_neighbour,
}


@pytest.mark.parametrize(("side", "pen"), [(120, 4), (600, 12)])
@pytest.mark.parametrize("scene", SCENES)
def test_scene_gives_the_clean_symbol(scene, side, pen):
    covers = {name: cover_of(name, side, pen) for name in SYMBOLS}
    errors = {name: mismatch(to_ink(SCENES[scene](c)), c) for name, c in covers.items()}
    assert max(errors.values()) < 0.04, errors


@pytest.mark.parametrize(
    ("scene", "side"),
    [
        ("fading light", 28),
        ("fading light", 40),
        ("vignette", 56),
        ("shadow from corner to corner", 56),
    ],
)
def test_uneven_light_on_a_small_image(scene, side):
    for name in ("four", "ring", "E"):
        cover = coarse(name, side)
        assert mismatch(to_ink(SCENES[scene](cover)), cover) < 0.04, name


@pytest.mark.parametrize("side", [28, 56])
@pytest.mark.parametrize("noise", [0, 2])
@pytest.mark.parametrize(("lines", "shade", "squared"), [(3, 90, False), (8, 170, True)])
def test_ruling_is_removed_from_a_small_image(side, noise, lines, shade, squared):
    paper = np.full((side, side), 250)
    paper[2 :: side // lines] = shade
    if squared:
        paper[:, 2 :: side // lines] = shade
    for name in ("four", "ring", "E"):
        cover = coarse(name, side)
        assert mismatch(to_ink(photo(cover, paper, 25, noise=noise)), cover) < 0.04, name


@pytest.mark.parametrize("uprights", [[], [19], [6, 19, 31]])
@pytest.mark.parametrize("shade", [140, 255])
def test_a_small_tight_crop_keeps_the_strokes_that_cross_it(uprights, shade):
    symbol = np.zeros((40, 40), np.uint8)
    symbol[::13] = shade
    for x in uprights:
        symbol[:, x : x + 3] = 255
    assert np.array_equal(to_ink(symbol), symbol)


@pytest.mark.parametrize("side", [28, 56])
def test_a_few_specks_go_from_a_small_image_but_its_dots_stay(side):
    cover = coarse("divide", side)
    dusty = cover.copy()
    for y, x in [(1, 2), (3, 3), (2, 20), (7, 25), (24, 2), (26, 22), (22, 24)]:
        dusty[y * side // 28, x * side // 28] = 255
    ink = to_ink(~dusty)
    assert cv2.connectedComponents((ink > 115).view(np.uint8))[0] - 1 == 3
    assert mismatch(ink, cover) < 0.04


def test_a_dotted_line_and_a_fine_pens_dots_are_not_specks():
    dotted, stippled = np.zeros((2, 28, 28), np.uint8)
    dotted[8:11, 3:25] = dotted[16, 3:25:3] = 255
    stippled[8, 3:25] = stippled[[2, 4, 13, 15, 22, 25], [5, 20, 3, 5, 24, 9]] = 255
    for symbol in (dotted, stippled):
        assert np.array_equal(to_ink(symbol), symbol)


@pytest.mark.parametrize("show", [np.invert, photo])
@pytest.mark.parametrize("side", [240, 2000])
def test_a_hairline_survives_being_reduced_and_thresholded(show, side):
    cover = cover_of("four", side, pen=1, share=0.8)
    reduced = cv2.resize(tight(to_ink(show(cover))), (50, 50), interpolation=cv2.INTER_AREA)
    assert mismatch(reduced, cover_of("four", pen=2)) < 0.02
    assert cv2.connectedComponents((reduced > 115).view(np.uint8))[0] == 2


@pytest.mark.parametrize("name", ["four", "ring", "E"])
def test_a_fat_marker_stays_solid(name):
    cover = cover_of(name, 300, pen=42)
    assert mismatch(to_ink(photo(cover, light=shadow(cover.shape, 0.2))), cover) < 0.02


@pytest.mark.parametrize(
    "scene", ["pen", "chalk", "soft shadow", "phone's shadow", "ruled", "tight", "tight photo"]
)
def test_filled_shapes_stay_filled(scene):
    disc = cv2.circle(np.zeros((220, 220), np.uint8), (110, 110), 70, 255, -1)
    note = cv2.ellipse(np.zeros_like(disc), (90, 160), (38, 26), -20, 0, 360, 255, -1)
    cv2.line(note, (124, 150), (124, 30), 255, 3)
    for cover in (disc, note):
        assert mismatch(to_ink(SCENES[scene](cover)), cover) < 0.02


def test_a_hair_thin_stem_is_widened_but_its_solid_head_is_not():
    note = cv2.circle(np.zeros((250, 250), np.uint8), (100, 200), 40, 255, -1)
    note[10:200, 140] = 255
    ink = to_ink(note)
    assert np.count_nonzero(ink[60]) >= 3
    assert np.array_equal(ink[210:], note[210:])


@pytest.mark.parametrize("show", [np.invert, photo])
def test_gaps_and_dots_are_kept(show):
    turns = np.linspace(0, 2 * np.pi, 16, endpoint=False)
    dots = [[(0.5 + np.cos(turn) / 2, 0.5 + np.sin(turn) / 2)] for turn in turns]
    bar = [[(0.15, 0.5), (0.46, 0.5)], [(0.54, 0.5), (0.85, 0.5)]]
    ink = to_ink(show(draw(np.zeros((200, 200), np.uint8), dots + bar, 30, 140, 4)))
    assert cv2.connectedComponents((ink > 115).view(np.uint8))[0] - 1 == 18


def test_dust_far_from_the_symbol_on_a_clean_scan_is_ignored():
    cover = cover_of("divide", 1000, pen=10, share=0.2)
    dusty = cover.copy()
    dusty[40:43, 900:903] = 255
    assert mismatch(to_ink(~dusty), cover) < 0.01


@pytest.mark.parametrize("paper", ["plain", "squared"])
def test_a_small_symbol_in_the_corner_of_12_megapixels_keeps_its_detail(paper):
    cover = draw(np.zeros((3000, 4000), np.uint8), SYMBOLS["four"], (3700, 150), 130, 6)
    ground = 205 if paper == "plain" else ruled(cover.shape, 90, squared=True, tilt=0.02, width=2)
    light = np.linspace(0.6, 1, 4000, dtype=np.float32)
    drawing = as_drawing(photo(cover, ground, light=light))
    assert max(drawing.pixels.shape) <= 256
    assert max(tight(to_ink(drawing)).shape) > 100
    assert mismatch(to_ink(drawing), cover) < 0.04


def test_a_symbol_a_hundredth_as_wide_as_its_photo_is_found():
    cover = draw(np.zeros((3000, 4000), np.uint8), SYMBOLS["four"], 40, 38, 5)
    assert mismatch(to_ink(photo(cover, light=np.linspace(0.7, 1, 4000, dtype="f4"))), cover) < 0.04


@pytest.mark.parametrize(
    "scene",
    ["pen", "soft shadow", "hard shadow", "phone's shadow", "fading light", "vignette", "ruled"],
)
@pytest.mark.parametrize("side", [120, 600])
def test_empty_paper_is_blank(scene, side):
    with pytest.raises(ImageError, match="blank"):
        to_ink(SCENES[scene](np.zeros((side, side), np.uint8)))


@pytest.mark.parametrize("shape", [(1, 9), (9, 1), (2, 2), (28, 28), (5, 3000), (700, 900)])
@pytest.mark.parametrize("levels", [2, 256])
def test_noise_of_any_shape_gives_ink_or_is_blank(shape, levels):
    noise = np.random.default_rng(1).integers(0, levels, shape) * (255 // (levels - 1))
    try:
        ink = to_ink(noise)
    except ImageError as error:
        assert "blank" in str(error)
    else:
        assert ink.any()
        assert max(ink.shape) <= 256


def bars(height, width, pen, sides):
    cover = np.zeros((height, width), np.uint8)
    spots = {"t": np.s_[:pen], "b": np.s_[-pen:], "l": np.s_[:, :pen], "r": np.s_[:, -pen:]}
    for side in sides:
        cover[spots[side]] = 255
    return cover


@pytest.mark.parametrize("show", [np.invert, photo, lambda cover: jpeg(~cover)])
@pytest.mark.parametrize(
    "symbol",
    [(80, 80, 4, "tblr"), (300, 420, 9, "tblr"), (24, 60, 5, "tb"), (60, 18, 4, "tbl")],
)
def test_strokes_that_line_the_frame_of_a_tight_crop_are_ink(show, symbol):
    cover = bars(*symbol)
    assert mismatch(to_ink(show(cover)), cover) < 0.02


@pytest.mark.parametrize("show", [np.array, np.invert])
@pytest.mark.parametrize(("side", "margin"), [(80, 12), (20, 4), (900, 200)])
def test_a_block_with_a_margin_is_not_a_box(show, side, margin):
    ink = to_ink(show(np.pad(np.full((side, side), 255, np.uint8), margin)))
    assert ink[len(ink) // 2, len(ink) // 2] and not ink[0, 0]


@pytest.mark.parametrize("shape", [(60, 80), (600, 800)])
@pytest.mark.parametrize("edge", [(1, 0, 0.5), (0, 1, 0.3), (1, 1, 1)])
def test_empty_paper_in_half_shadow_is_blank(shape, edge):
    y, x = np.indices(shape)
    lit = edge[0] * x / shape[1] + edge[1] * y / shape[0] > edge[2]
    with pytest.raises(ImageError, match="blank"):
        to_ink(photo(np.zeros(shape, np.uint8), 220, light=np.where(lit, 1, 0.5), noise=2))


@pytest.mark.parametrize("margin", [0, 2, 10])
def test_a_drawn_box_on_squared_paper_keeps_its_outline(margin):
    cover = draw(bars(90, 160, 3, "tblr"), SYMBOLS["zigzag"], (55, 20), 50, 2)
    cover = np.pad(cover, margin)
    assert mismatch(to_ink(on_ruled(cover, squared=True, line=180)), cover) < 0.04


@pytest.mark.parametrize("show", [np.invert, photo])
def test_an_accent_at_the_frame_stays_and_a_neighbour_goes(show):
    cover = draw(np.zeros((110, 130), np.uint8), SYMBOLS["ring"], (30, 22), 70, 5)
    draw(cover, [[(55, 3)], [(75, 3)]], 0, 1, 5)
    crowded = draw(cover.copy(), SYMBOLS["ring"], (112, 22), 70, 5)
    ink = to_ink(show(crowded))
    assert ink.shape == cover.shape
    assert mismatch(ink, cover) < 0.01


@pytest.mark.parametrize("show", [np.invert, photo])
def test_a_broken_stroke_in_a_fitted_crop_is_no_neighbour(show):
    cover = np.zeros((110, 90), np.uint8)
    cover[35:75, :6] = cover[35:75, 40:46] = cover[35:75, -6:] = cover[35:41, 9:] = 255
    assert mismatch(to_ink(show(cover)), cover) < 0.01


@pytest.mark.parametrize("name", ["four", "ring", "E"])
def test_a_small_sheet_is_not_itself_the_symbol(name):
    cover = np.pad(cover_of(name, 120, 4), 60)
    ground = np.pad(np.full((120, 120), 210), 60, constant_values=50)
    assert mismatch(to_ink(photo(cover, ground, 90)), cover) < 0.04


@pytest.mark.parametrize("letter", "nou")
def test_a_small_blurred_letter_is_neither_a_sheet_nor_a_desk(letter):
    cover = np.pad(bars(20, 15, 5, {"n": "tlr", "o": "tblr", "u": "blr"}[letter]), [(3, 3), (1, 3)])
    ink = to_ink(photo(cv2.GaussianBlur(cover, (0, 0), 1.3), 200, 90))
    assert ((ink > 127) == (cover > 0)).mean() > 0.9
