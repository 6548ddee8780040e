import cv2
import numpy as np
import pytest
from ink.scenes import mismatch
from PIL import Image

from inkgraph.ink.clean import to_ink

TEE = [[(20, 20), (60, 20)], [(40, 20), (40, 80)]]
PATH = '<path d="M20 20h40M40 20v60" stroke="#000"/>'
SLASH = '<path d="M0 0L90 90" stroke="#000" {}/>'


@pytest.fixture
def ink_of(tmp_path):
    def ink_of(body, root='xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100"'):
        (tmp_path / "a.svg").write_text(f"<svg {root}>{body}</svg>")
        return to_ink(tmp_path / "a.svg")

    return ink_of


@pytest.mark.parametrize(
    "body",
    [
        PATH,
        PATH.replace("#000", "#fff"),
        '<rect width="100%" height="100%" fill="#222"/>' + PATH.replace("#000", "#fff"),
        '<rect width="99" height="99" fill="#fff"/>' + PATH,
        '<style>.a{stroke:red}</style><path class="a" d="M20 20h40M40 20v60"/>',
        '<path d="M20 20h40v2H41V80h-2V22H20z"/>',
        f'<symbol id="a">{PATH}</symbol><use href="#a" x="20"/>',
        PATH + SLASH.format('opacity="0"'),
        PATH + SLASH.format('stroke-width="0"'),
        PATH
        + '<clipPath id="c"><rect x="95" width="5" height="5"/></clipPath>'
        + SLASH.format('clip-path="url(#c)"'),
    ],
)
def test_only_what_shows_is_ink(ink_of, body):
    assert mismatch(ink_of(body), to_ink(TEE)) < 0.01


@pytest.mark.parametrize(
    "root", ["", 'width="210mm" height="297mm"', 'viewBox="0 0 2000 2000"', 'viewBox="0 0 90 900"']
)
def test_the_page_around_the_drawing_does_not_matter(ink_of, root):
    ink = ink_of(PATH, root)
    assert mismatch(ink, to_ink(TEE)) < 0.01
    assert 100 < max(ink.shape) <= 256


def test_markers_and_dashes_are_drawn(ink_of):
    head = '<marker id="m" overflow="visible"><path d="M-9 -9L0 0L-9 9" fill="none" stroke="red"/>'
    arrow = ink_of(head + '</marker><path d="M9 50H79" stroke="#000" marker-end="url(#m)"/>')
    assert mismatch(arrow, to_ink([[(0, 0), (70, 0)], [(61, -9), (70, 0), (61, 9)]])) < 0.02
    dashed = ink_of('<path d="M9 50H79" stroke="#000" stroke-dasharray="10"/>')
    assert cv2.connectedComponents((dashed > 127).view(np.uint8))[0] - 1 == 4


@pytest.mark.parametrize(
    ("paint", "solid"),
    [
        ("", True),
        ('fill="white"', True),
        ('fill-rule="evenodd"', False),
        ('stroke="blue" fill="none"', False),
        ('stroke="red" fill="#fff"', False),
    ],
)
def test_fill(ink_of, paint, solid):
    ink = ink_of(f'<path d="M20 20h60v60H20zM30 30h40v40H30z" {paint}/>')
    assert bool(ink[len(ink) // 2, len(ink) // 2]) == solid


def test_no_other_file_is_opened(ink_of, tmp_path):
    Image.new("L", (9, 9)).save(beside := tmp_path / "black.png")
    with pytest.warns(UserWarning, match="text and images are left out"):
        ink = ink_of(f'<image href="{beside}" width="50" height="50"/>{PATH}')
    assert np.array_equal(ink, ink_of(PATH))
