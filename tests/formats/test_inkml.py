import pytest

from inkgraph import read_drawings
from inkgraph.errors import ImageError

DEFINED = """<definitions>
  <trace xml:id="line">1 0, 2 0, 3 0</trace>
  <traceGroup xml:id="group">
    <trace>4 0, 5 0</trace>
    <traceGroup><trace>6 0, 7 0</trace><trace>8 0, 9 0</trace></traceGroup>
  </traceGroup>
  <traceFormat xml:id="up"><channel name="X"/><channel name="Y" orientation="-ve"/></traceFormat>
  <context xml:id="upwards" traceFormatRef="#up"/>
  <context xml:id="heir" contextRef="#upwards"/>
  <context xml:id="tablet"><inkSource>
    <traceFormat><channel name="Y"/><channel name="X"/></traceFormat>
    <channelProperties>
      <channelProperty channel="X" name="resolution" value="200" units="1/cm"/>
      <channelProperty channel="Y" name="resolution" value="400" units="1/cm"/>
    </channelProperties>
  </inkSource></context>
</definitions>"""


@pytest.fixture
def read(tmp_path):
    def read(body):
        path = tmp_path / "a.inkml"
        path.write_text(f'<ink xmlns="http://www.w3.org/2003/InkML">{DEFINED}{body}</ink>')
        return list(read_drawings(path))

    return read


@pytest.mark.parametrize(
    ("view", "xs"),
    [
        ('"#line"', [[1, 2, 3]]),
        ('"#line" from="2"', [[2, 3]]),
        ('"#line" to="2"', [[1, 2]]),
        ('"#group"', [[4, 5], [6, 7], [8, 9]]),
        ('"#group" from="2"', [[6, 7], [8, 9]]),
        ('"#group" from="1:2" to="2:2:1"', [[5], [6, 7], [8]]),
    ],
)
def test_what_is_defined_is_drawn_only_as_far_as_it_is_viewed(read, view, xs):
    (drawing,) = read(f"<traceView traceDataRef={view}/>")
    assert [stroke[:, 0].tolist() for stroke in drawing.strokes] == xs


@pytest.mark.parametrize(
    ("body", "point"),
    [
        ("<trace>1 2</trace>", [1, 2]),
        ("<trace>#1A - 2</trace>", [26, -2]),
        ('<trace contextRef="#heir">1 2</trace>', [1, -2]),
        ('<traceGroup contextRef="#upwards"><trace>1 2</trace></traceGroup>', [1, -2]),
        ('<context contextRef="#upwards"/><context/><trace>1 2</trace>', [1, -2]),
        ('<context traceFormatRef="#up"/><trace contextRef="#DefaultContext">1 2</trace>', [1, 2]),
        ('<trace contextRef="#tablet">6 2</trace>', [2, 3]),
    ],
)
def test_a_context_says_what_the_numbers_mean(read, body, point):
    assert read(body)[0].strokes.tolist() == [[point]]


def test_a_labelled_group_keeps_the_unlabelled_ones_in_it(read):
    (drawing,) = read(
        '<trace>0 0</trace><traceGroup><annotation type="truth">t</annotation>'
        "<trace>1 1</trace><traceGroup><trace>2 2</trace></traceGroup></traceGroup>"
    )
    assert (drawing.label, drawing.strokes.tolist()) == ("t", [[[1, 1]], [[2, 2]]])


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ('<traceView traceDataRef="#gone"/>', "'#gone', which is not in the file"),
        ('<traceView traceDataRef="#line" to="4"/>', "parts 1 to 4 of 3"),
        ('<traceView traceDataRef="#line" to="x"/>', "not made of numbers"),
        ('<traceGroup xml:id="a"><traceView traceDataRef="#a"/></traceGroup>', "themselves"),
    ],
)
def test_a_bad_view_is_refused(read, body, cause):
    with pytest.raises(ImageError, match=cause):
        read(body)
