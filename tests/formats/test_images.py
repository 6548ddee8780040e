"""Every way of storing a picture gives the same ink."""

import cv2
import numpy as np
import pillow_heif
import pytest
from ink.scenes import cover_of, mismatch, photo
from PIL import Image

from inkgraph.errors import ImageError
from inkgraph.formats import images as grey
from inkgraph.ink.clean import to_ink
from inkgraph.ink.drawing import read_drawings

COVER = cover_of("four", 150)
PAPER = Image.fromarray(~COVER)


def transparent(level):
    return Image.fromarray(np.dstack([np.full_like(COVER, level)] * 3 + [COVER]))


def cut_out():
    alpha = np.pad(np.full((130, 130), 255, np.uint8), 10)
    return Image.fromarray(np.dstack([~COVER & alpha, alpha]))


FILES = {
    **{f"a.{kind}": PAPER.convert("RGB") for kind in ("png", "JPG", "tif", "gif", "bmp", "webp")},
    **{f"a.{kind}": PAPER.convert("RGB") for kind in ("avif", "jp2", "pdf")},
    "one-bit.png": PAPER.convert("1", dither=Image.Dither.NONE),
    "palette.png": PAPER.convert("RGB").quantize(16),
    "16-bit.png": Image.fromarray((~COVER).astype(np.uint16) * 257),
    "12-bit.tif": Image.fromarray(photo(COVER).astype(np.uint16) * 16),
    "cmyk.jpg": PAPER.convert("CMYK"),
    "float.tif": Image.fromarray(photo(COVER).astype(np.float32) / 255),
    "black-alpha.png": transparent(0),
    "white-alpha.png": transparent(255),
    "alpha.webp": transparent(0),
    "alpha.gif": transparent(0),
    "opaque.png": PAPER.convert("RGBA"),
    "cut-out.png": cut_out(),
    "white-hollows.png": Image.fromarray(np.dstack([~COVER, cv2.dilate(COVER, np.ones((9, 9)))])),
}


@pytest.mark.parametrize("name", FILES)
def test_file_formats(tmp_path, name):
    FILES[name].save(tmp_path / name)
    assert mismatch(to_ink(tmp_path / name), COVER) < 0.01
    assert mismatch(to_ink(FILES[name]), COVER) < 0.01


@pytest.mark.parametrize("kind", ["jpg", "png", "tif", "webp"])
@pytest.mark.parametrize(("tag", "turn"), [(3, 2), (6, 1), (8, 3)])
def test_exif_turn(tmp_path, kind, tag, turn):
    exif = Image.Exif()
    exif[0x0112] = tag
    Image.fromarray(np.rot90(~COVER[:, 10:], turn)).save(tmp_path / f"a.{kind}", exif=exif)
    assert mismatch(to_ink(tmp_path / f"a.{kind}"), COVER) < 0.01


@pytest.mark.parametrize(
    "array",
    [
        COVER.tolist(),
        COVER / 255,
        1 - COVER / 255,
        COVER / 127.5 - 1,
        COVER.astype(np.float16),
        COVER.astype(np.uint16) * 257,
        COVER[..., None],
        COVER[None],
        np.dstack([COVER] * 3),
        np.stack([COVER / 255] * 3),
        np.asfortranarray(COVER),
    ],
)
def test_array_types_keep_their_grey_levels(array):
    assert np.array_equal(to_ink(array), COVER)


@pytest.mark.parametrize("kind", [bool, np.uint8, int])
def test_masks(kind):
    mask = COVER > 127
    assert np.array_equal(to_ink(mask.astype(kind)), 255 * mask)
    assert np.array_equal(to_ink((~mask).astype(kind)), 255 * mask)


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (None, "not NoneType"),
        (np.zeros((0, 4)), "no pixels"),
        (np.zeros(784), "shape"),
        (np.full((9, 9), np.nan), "NaN"),
        ([[1, 2], [3]], "rectangular"),
    ],
)
def test_bad_arrays(value, cause):
    with pytest.raises(ImageError, match=cause):
        to_ink(value)


def test_bad_files_are_named_with_the_cause(tmp_path, monkeypatch):
    PAPER.save(tmp_path / "whole.png")
    (tmp_path / "cut.png").write_bytes((tmp_path / "whole.png").read_bytes()[:200])
    (tmp_path / "text.png").write_bytes(b"hello")
    for name, cause in [("cut", "truncated"), ("text", "not a PNG"), ("gone", "No such file")]:
        with pytest.raises(ImageError, match=rf"{name}\.png: .*{cause}"):
            to_ink(tmp_path / f"{name}.png")
    monkeypatch.setattr(grey, "MAX_PIXELS", 100)
    with pytest.raises(ImageError, match=r"whole\.png: .*limit"):
        to_ink(tmp_path / "whole.png")


def test_each_page_of_a_tiff_is_a_drawing(tmp_path):
    path = tmp_path / "a.tiff"
    PAPER.save(path, save_all=True, append_images=[PAPER.rotate(90)])
    first, second = read_drawings(path)
    assert (first.name, second.name) == (str(path), f"{path}#2")
    assert np.array_equal(second.pixels, np.rot90(first.pixels))
    with pytest.warns(UserWarning, match="only its first page"):
        assert np.array_equal(to_ink(path), COVER)


def test_a_tiffs_thumbnail_is_not_a_page(tmp_path):
    thumbnail = PAPER.resize((30, 30))
    thumbnail.encoderinfo = {"tiffinfo": {254: 1}}
    PAPER.save(tmp_path / "a.tif", save_all=True, append_images=[thumbnail, PAPER])
    assert [page.shape for page in grey.read_frames(tmp_path / "a.tif")] == [COVER.shape] * 2


def test_heic_is_read_upright(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    lying = pillow_heif.from_pillow(Image.fromarray(np.rot90(~COVER[:, 10:])).convert("RGB"))
    lying.save(tmp_path / "a.HEIC", exif=exif.tobytes())
    assert mismatch(to_ink(tmp_path / "a.HEIC"), COVER) < 0.01
    (tmp_path / "cut.heic").write_bytes((tmp_path / "a.HEIC").read_bytes()[:200])
    with pytest.raises(ImageError, match=r"cut\.heic: cannot read"):
        to_ink(tmp_path / "cut.heic")


@pytest.mark.filterwarnings("error")
def test_an_image_within_the_limit_raises_no_warning(tmp_path):
    Image.new("1", (10_000, 10_000)).save(tmp_path / "a.png")
    assert callable(next(grey.page_readers(tmp_path / "a.png")))
