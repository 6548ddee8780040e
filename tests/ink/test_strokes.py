import json

import cv2
import numpy as np
import pytest
from ink.scenes import SYMBOLS, cover_of, mismatch

from inkgraph import Strokes
from inkgraph.errors import ImageError
from inkgraph.ink.clean import to_ink, to_inks
from inkgraph.ink.drawing import as_drawing, read_drawings

TEE = [[(0, 0), (40, 0)], [(20, 0), (20, 30), (20, 60)]]
INKML = '<ink xmlns="http://www.w3.org/2003/InkML">{}</ink>'
SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">{}</svg>'


def write(path, text):
    path.write_text(text, encoding="utf-8")
    return path


@pytest.mark.parametrize("name", SYMBOLS)
def test_strokes_look_like_the_drawn_symbol(name):
    assert mismatch(to_ink(Strokes(SYMBOLS[name])), cover_of(name)) < 0.01


@pytest.mark.parametrize("seed", range(10))
def test_order_and_direction_do_not_change_the_ink(seed):
    rng = np.random.default_rng(seed)
    lines = [rng.normal(size=(rng.integers(1, 9), 2)) for _ in range(5)]
    others = [lines[i][:: rng.choice([-1, 1])] for i in rng.permutation(5)]
    assert np.array_equal(to_ink(Strokes(lines)), to_ink(Strokes(others)))


@pytest.mark.parametrize("dots", [1, 2, 3])
def test_strokes_of_one_point_are_dots(dots):
    ink = to_ink([[(10 * i, 5)] for i in range(dots)])
    assert cv2.connectedComponents(ink)[0] - 1 == dots


def test_plain_lists_with_or_without_times_are_strokes():
    timed = [[(x, y, 99) for x, y in line] for line in TEE]
    assert as_drawing(TEE).strokes == as_drawing(timed).strokes == Strokes(TEE)
    assert as_drawing(TEE[1]).strokes == Strokes(TEE[1:])


ARC = np.array([(x, x * x / 9) for x in range(12)])


@pytest.mark.parametrize(
    "form",
    [
        ARC,
        ARC[None],
        [ARC],
        [(x, y, t) for t, (x, y) in enumerate(ARC)],
        [[(x, y, t, 0.5) for t, (x, y) in enumerate(ARC)]],
        ARC.T.tolist(),
        [ARC.T.tolist()],
        [[*ARC[:3].T.tolist(), [0] * 3], [*ARC[2:].T.tolist(), [1] * 10]],
    ],
)
def test_common_forms_of_strokes_are_not_taken_for_pixels(form):
    assert np.array_equal(to_ink(form), to_ink(Strokes([ARC])))
    assert np.array_equal(to_inks([form, form]).image(1), to_ink(Strokes([ARC])))


@pytest.mark.parametrize(
    "form", [[[[0, 0, 60], [0, 90, 90]]], ARC.T, ARC.astype(np.uint8), np.c_[ARC, range(12)]]
)
def test_numbers_that_can_be_read_in_two_ways_are_refused(form):
    with pytest.raises(ImageError, match=r"image 0: .*Strokes\("):
        to_inks([form])


def test_thin_and_colour_images_stay_pixels():
    glyph = [[1, 1, 1], [0, 1, 0], [0, 1, 0], [0, 1, 0], [0, 1, 0]]
    colour = np.dstack([cover_of("ring")] * 3)
    for image in (glyph, np.array(glyph), colour[:, 30:33, 0], colour / 255, colour.tolist()):
        assert as_drawing(image).strokes is None


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ([[]], "blank"),
        ([[1, 2]], "points"),
        ([ARC.T], "points"),
        ([[(0, 0), (1,)]], "points"),
        ([[(0, 0), (1, np.nan)]], "NaN"),
        ([np.zeros((100_001, 2))], "limit"),
        ([[(0, 0)]] * 5001, "limit"),
    ],
)
def test_bad_strokes_are_refused(lines, cause):
    with pytest.raises(ImageError, match=cause):
        Strokes(lines)


def test_ndjson_gives_each_labelled_drawing(tmp_path):
    drawing = [[*zip(*line, strict=True), [0] * len(line)] for line in TEE]
    lines = [json.dumps({"word": word, "drawing": drawing, "key_id": "1"}) for word in "tτ"]
    path = write(tmp_path / "a.NDJSON", "\ufeff" + "\r\n\r\n".join(lines))
    found = [(d.name, d.label, d.strokes) for d in read_drawings(path)]
    assert found == [(f"{path}#1", "t", Strokes(TEE)), (f"{path}#3", "τ", Strokes(TEE))]
    with pytest.raises(ImageError, match="several drawings"):
        as_drawing(path)


@pytest.mark.parametrize(
    "body",
    [
        "<trace>0 0, 40 0</trace><trace>20 0, 20 30, 20 60</trace>",
        "<trace>0 0,'40'0</trace><trace>20 0, '0'30, \"0\"0</trace>",
        '<traceFormat><channel name="T"/><channel name="Y"/><channel name="X"/></traceFormat>'
        '<trace>1 0 0, 2 0 40</trace><trace type="penUp">3 9 9</trace>'
        "<trace>4 0 20, 5 30 20, 6 60 20</trace>",
    ],
)
def test_inkml_traces(tmp_path, body):
    assert as_drawing(write(tmp_path / "a.inkml", INKML.format(body))).strokes == Strokes(TEE)


def test_inkml_groups_are_labelled_drawings(tmp_path):
    group = '<traceGroup><annotation type="truth">{}</annotation>{}</traceGroup>'
    inner = group.format("-", '<traceView traceDataRef="#a"/>') + group.format(
        ".", "<trace>5 5</trace>"
    )
    body = '<trace xml:id="a">0 0, 9 0</trace>' + group.format("all", inner)
    drawings = read_drawings(write(tmp_path / "a.inkml", INKML.format(body)))
    found = {drawing.label: drawing.strokes.tolist() for drawing in drawings}
    assert found == {"-": [[[0, 0], [9, 0]]], ".": [[[5, 5]]]}


NESTED_USES = "".join(f'<g id="g{i}">' + 9 * f'<use href="#g{i + 1}"/>' + "</g>" for i in range(9))


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.ndjson", "", "blank"),
        ("a.ndjson", '\n{"drawing": [[[1, 2], [3]]]}', "line 2: not a Quick, Draw! drawing"),
        ("a.inkml", INKML.format("<trace>1 2, 3</trace>"), "pair of numbers"),
        ("a.inkml", "<ink>", "not well-formed"),
        ("a.inkml", '<!DOCTYPE i [<!ENTITY a "1 1">]><ink><trace>&a;</trace></ink>', "entities"),
        ("a.svg", '<!DOCTYPE s [<!ENTITY a SYSTEM "beside.txt">]><svg>&a;</svg>', "entities"),
        ("a.svg", SVG.format(""), "blank"),
        ("a.svg", "<html/>", "cannot draw"),
        ("a.svg", SVG.format(NESTED_USES), "limit"),
        ("a.svg", SVG.format('<g id="a"><use href="#a"/></g>'), "limit"),
    ],
)
def test_bad_files_are_named_with_the_cause(tmp_path, name, text, cause):
    with pytest.raises(ImageError, match=f"{name}: .*{cause}"):
        to_ink(write(tmp_path / name, text))
