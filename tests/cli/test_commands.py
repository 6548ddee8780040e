import csv
import json
import subprocess
import sys

import pytest
from PIL import Image


@pytest.fixture
def model(run, symbol_folder, tmp_path):
    assert run("learn", symbol_folder, "-o", tmp_path / "model.json")[0] == 0
    return tmp_path / "model.json"


def test_demo_reads_digits_and_writes_an_explanation(run, tmp_path):
    status, out, _ = run("demo", "-o", tmp_path)
    assert status == 0
    assert float(out.split("% right")[0].split()[-1]) > 92
    assert "<svg" in (tmp_path / "why.html").read_text("utf-8")
    assert int(out.split(" wrong")[0].split()[-1]) <= 1
    assert run("read", tmp_path / "script.json", tmp_path / "page.png")[1] in out


def test_a_bad_file_spoils_only_its_own_row(run, model, symbol_folder, tmp_path):
    (tmp_path / "text.png").write_text("not an image")
    Image.new("L", (30, 30), 255).save(tmp_path / "blank.png")
    paths = (
        tmp_path / "text.png",
        symbol_folder / "ring",
        tmp_path / "blank.png",
        tmp_path / "no.png",
    )
    status, out, err = run("classify", model, *paths, "--format", "jsonl")
    rows = [json.loads(line) for line in out.splitlines()]
    assert status == 1
    assert "3 of 6" in err
    assert [row["label"] for row in rows] == [None, "ring", "ring", "ring", None, None]
    assert list(rows[1]) == ["file", "label", "confidence", "known", "error"]
    assert "blank.png: it is blank" in rows[4]["error"]


def test_labels_are_harmless_in_tables_and_spreadsheets(run, symbol_folder, tmp_path):
    for old, new in (("ell", "=1+1"), ("plus", "+"), ("ring", "007"), ("zed", "[red]z")):
        (symbol_folder / old).rename(symbol_folder / new)
    run("learn", symbol_folder, "-o", tmp_path / "m")
    out = run("classify", tmp_path / "m", symbol_folder, "--format", "csv")[1]
    assert {row["label"] for row in csv.DictReader(out.splitlines())} == {
        "'=1+1",
        "+",
        "007",
        "[red]z",
    }
    assert " [red]z " in run("classify", tmp_path / "m", symbol_folder)[1]


def test_a_bad_example_stops_learning_before_the_model_is_touched(run, model, symbol_folder):
    before = model.read_bytes()
    (symbol_folder / "ring" / "broken.png").write_bytes(b"\x89PNG")
    status, _, err = run("learn", symbol_folder, "-o", model)
    assert (status, model.read_bytes()) == (1, before)
    assert "broken.png" in err


def test_explain_prints_sentences_and_writes_a_file(run, model, symbol_folder, tmp_path):
    image = symbol_folder / "ell" / "0.png"
    assert "This is “ell”" in run("explain", model, image)[1]
    run("explain", model, image, "--against", "ring", "-o", tmp_path / "why.json")
    assert json.loads((tmp_path / "why.json").read_bytes())["runner_up"]["label"] == "ring"


def test_an_output_replaces_only_an_untouched_output_of_its_kind(run, model, symbol_folder):
    image, page = symbol_folder / "ell" / "0.png", model.with_name("why.html")
    drawing = model.with_name("tick.svg")
    drawing.write_text("<svg/>")
    assert [run("explain", model, image, "-o", page)[0] for _ in range(2)] == [0, 0]
    for *command, victim in (
        ("explain", model, image, "-o", model),
        ("explain", model, image, "-o", drawing),
        ("show", model, "-o", page),
        ("read", model, image, "-o", page),
        ("classify", model, image, "--format", "csv", "-o", page),
    ):
        before = victim.read_bytes()
        status, _, err = run(*command, victim)
        assert (status, victim.read_bytes()) == (1, before)
        assert "another" in err


def test_show_draws_each_concept_with_its_counts(run, model, tmp_path):
    out = run("show", model)[1]
    assert "contour: closed" in out
    assert out.splitlines()[-3].split() == ["plus/1", "3", "9", "8", "1.778", "1", "3", "0", "1"]
    run("show", model, "-o", tmp_path / "concepts.html")
    assert "3 of 3" in (tmp_path / "concepts.html").read_text("utf-8")


def test_evaluate_tests_a_model_or_draws_its_own(run, model, symbol_folder):
    assert run("evaluate", model, symbol_folder)[1].startswith("Accuracy 100.0%")
    out = run("evaluate", symbol_folder, "--shots", 1, "--draws", 3, "--json")[1]
    assert json.loads(out)["accuracies"] == [1, 1, 1]
    assert "leaves none to test" in run("evaluate", symbol_folder)[2]


def test_a_missing_or_damaged_model_gets_one_line(run, symbol_folder, tmp_path):
    for model in (tmp_path / "absent", symbol_folder / "ell" / "0.png", tmp_path):
        status, out, err = run("show", model)
        assert (status, out, err.count("\n")) == (1, "", 1)
        assert str(model) in err


def test_help_imports_neither_numba_nor_scikit_learn():
    command = [sys.executable, "-X", "importtime", "-m", "inkgraph", "--help"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "typer" in imports
    assert "numba" not in imports
    assert "sklearn" not in imports
