import json
from pathlib import Path

import drawn
import numpy as np
import pytest
from handwriting import write

import inkgraph
from inkgraph import ConceptClassifier
from inkgraph.errors import ModelFileError
from inkgraph.model import cache, file


@pytest.fixture
def saved(digit_model, tmp_path):
    digit_model.save(tmp_path / "model.json")
    return tmp_path / "model.json"


def rewrite(path, change):
    data = json.loads(path.read_bytes())
    change(data)
    path.write_text(json.dumps(data, indent=1))


def test_loading_gives_identical_decisions_without_rebuilding(
    saved, digit_model, other_digits, monkeypatch
):
    monkeypatch.delattr(file, "to_examples")
    loaded, images = inkgraph.load(saved), other_digits[0]
    assert loaded.classify(images) == digit_model.classify(images)
    assert loaded.explain(images[0]).to_dict() == digit_model.explain(images[0]).to_dict()


def test_everything_that_the_user_gave_comes_back(tmp_path):
    labels, styles = np.array([7, 3], np.uint8), ["round", None]
    model = ConceptClassifier(rotate=True).fit([drawn.draw(drawn.RING), drawn.ZED], labels, styles)
    model.save(tmp_path / "m")
    loaded = inkgraph.load(tmp_path / "m")
    assert loaded.get_params() == model.get_params()
    assert loaded.classes_.dtype == np.uint8
    for a, b in zip(loaded.examples_, model.examples_, strict=True):
        assert (a.drawing, a.label, a.style) == (b.drawing, b.label, b.style)


@pytest.mark.parametrize(
    "change",
    [
        lambda d: d.pop("cache"),
        lambda d: d.update(cache=[1]),
        lambda d: d["cache"]["graphs"].reverse(),
    ],
)
def test_a_missing_or_damaged_cache_is_rebuilt(saved, digit_model, other_digits, change):
    rewrite(saved, change)
    assert inkgraph.load(saved).classify(other_digits[0]) == digit_model.classify(other_digits[0])


def test_another_pipeline_does_not_use_the_cache(saved, monkeypatch):
    monkeypatch.setattr(cache, "_pipeline_version", lambda: b"a later one")
    monkeypatch.delattr(cache, "Concept")
    assert len(inkgraph.load(saved).examples_) == 50


def test_a_label_changed_by_hand_takes_effect(saved):
    rewrite(saved, lambda data: data["examples"][0].update(label=42))
    assert 42 in inkgraph.load(saved).classes_


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda d: d.update(version=3, anything="new"), "newer version"),
        (lambda d: d.update(format="other"), "not an inkgraph model"),
        (lambda d: d["parameters"].update(method="guess"), "method must be"),
        (lambda d: d["examples"][3].pop("label"), r"label.*examples\[3\]"),
        (lambda d: d["examples"][0].pop("pixels"), "pixels or strokes"),
        (lambda d: d["examples"][0]["pixels"].update(width=27), "damaged"),
    ],
)
def test_a_bad_file_gets_a_clear_error(saved, change, message):
    rewrite(saved, change)
    with pytest.raises(ModelFileError, match=f"model.json: .*{message}"):
        inkgraph.load(saved)


def test_damaged_bytes_give_a_model_or_a_clear_error():
    model = ConceptClassifier().fit([drawn.draw(drawn.RING), drawn.ZED], ["o", "z"])
    contents, rng, refused = file.encode_model(model.recogniser_), np.random.default_rng(0), 0
    for _ in range(300):
        at, cut = rng.integers(contents.index(b'"cache"') + 200), rng.choice([1, 1, 9, 10**6])
        try:
            loaded = file.decode_model(
                contents[:at] + bytes([rng.integers(256)]) + contents[at + cut :]
            )
            assert loaded.examples[0].drawing.pixels.tobytes() == drawn.draw(drawn.RING).tobytes()
        except ModelFileError:
            refused += 1
    assert refused > 200


def test_a_file_of_format_2_opens_whole():
    model = inkgraph.load(Path(__file__).with_name("format-2.json"))
    assert [e.drawing.place.line.text for e in model.examples_] == ["oxe zap"] * 6 + ["pax ezo"] * 6
    assert inkgraph.read_page(model, write("zap oxe", 5)).text() == "zap oxe"


def test_a_file_of_format_1_is_saved_as_format_2_and_loses_nothing(tmp_path):
    old = inkgraph.load(Path(__file__).with_name("format-1.json"))
    old.save(tmp_path / "new.json")
    assert json.loads((tmp_path / "new.json").read_bytes())["version"] == 2
    for a, b in zip(old.examples_, inkgraph.load(tmp_path / "new.json").examples_, strict=True):
        assert (a.drawing, a.label, a.style) == (b.drawing, b.label, b.style)


def test_a_file_of_format_1_opens_whole():
    model = inkgraph.load(Path(__file__).with_name("format-1.json"))
    ring, zed = model.examples_
    assert (ring.name, ring.style, ring.drawing.size) == ("ring.png", "round", 1.25)
    assert zed.drawing.strokes == inkgraph.Strokes(drawn.ZED)
    assert (model.mirror, model.classes_.dtype) == (False, np.uint8)
    assert model.predict([drawn.draw(drawn.RING, 1), drawn.draw(drawn.ZED, 1)]).tolist() == [0, 2]
