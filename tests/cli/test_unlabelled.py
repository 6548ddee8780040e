import csv
import json
from pathlib import Path

import drawn
import handwriting
import pytest
from PIL import Image
from sheets import sheet

import inkgraph


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sheet("LL\nOO", seed=1).save("sheet.png")
    Path("rest").mkdir()
    sheet("LOLOZ\nOZLZO\nZLOOL").save("page.png")
    for i, image in enumerate(drawn.examples({"L": drawn.ELL, "O": drawn.RING}, 5, 30)[0]):
        Image.fromarray(~image).save(f"rest/{i}.png")


def learn(run, *more):
    return run("learn", "sheet.png", "--rows", "L O", "-o", "m.json", *more)


def inferred():
    return [example for example in inkgraph.load("m.json").examples_ if example.inferred]


def test_symbols_and_pages_are_learned_once_marked_and_dropped(run):
    assert "Inferred the labels of 10 more" in learn(run, "--unlabelled", "rest")[1]
    for _ in range(2):
        assert run("learn", "--add", "-o", "m.json", "--unlabelled", "page.png")[0] == 0
        assert sorted(e.label for e in inferred() if "page" in e.name) == [*"LLLLLOOOOOO"]
    assert "L/inferred" in run("show", "m.json")[1]
    assert "Inferred" not in run("learn", "--add", "-o", "m.json", "--forget-inferred")[1]
    assert len(inkgraph.load("m.json").examples_) == 4


def test_a_label_takes_the_place_of_a_guess(run):
    learn(run, "--unlabelled", "rest")
    Path("labels.csv").write_text("rest/0.png,L\n")
    assert "from 5 examples" in run("learn", "labels.csv", "--add", "-o", "m.json")[1]
    assert len(inferred()) == 9


@pytest.mark.filterwarnings("always")
def test_bad_unlabelled_files_are_named_and_left_out(run):
    Path("rest/broken.png").write_bytes(b"no picture")
    Image.new("L", (100, 100), 255).save("rest/blank.png")
    status, _, err = learn(run, "--unlabelled", "rest")
    assert (status, len(inferred())) == (0, 10)
    assert "broken.png" in err and "blank.png" in err
    assert "no such file" in learn(run, "--unlabelled", "typo")[2]
    assert run("learn", "--unlabelled", "rest", "-o", "m.json")[0] == 2


def test_ask_from_nothing_then_label_the_pictures_and_read(run):
    status, out, _ = run("ask", "page.png", "-n", 3, "-o", "asked", "--format", "jsonl")
    assert status == 0
    for row in map(json.loads, out.splitlines()):
        label = ["LOLOZ", "OZLZO", "ZLOOL"][(row["top"] - 90) // 150][(row["left"] - 90) // 120]
        Path("asked", label).mkdir()
        Path("asked", f"{row['rank']}.png").rename(Path("asked", label, "1.png"))
    run("learn", "asked", "-o", "m.json")
    assert run("read", "m.json", "page.png")[1] == "LOLOZ\nOZLZO\nZLOOL\n"
    assert "not empty" in run("ask", "page.png", "-o", "asked")[2]


def test_ask_with_a_model_starts_with_the_untaught_kind(run):
    learn(run)
    out = run("ask", "m.json", "rest", "page.png", "-n", 25, "--format", "csv")[1]
    first, *others = csv.DictReader(out.splitlines())
    assert (first["file"], first["page"], first["guess"]) == ("page.png", "1", "")
    assert sum(row["left"] == "" for row in others) == 10
    assert "after the model" in run("ask", "m.json")[2]


def test_a_model_of_lines_asks_for_the_line_with_untaught_letters(run):
    run("learn", handwriting.save_lines(Path("lines"), handwriting.texts(6, 0)), "-o", "m.json")
    Path("more").mkdir()
    for i, text in enumerate(["boa zap exo", "oWW aWe WxW", "pea zoo axe"]):
        handwriting.write(text, 20 + i).save(f"more/{i}.png")
    out = run("ask", "m.json", "more", "-n", 2, "-o", "asked", "--format", "csv")[1]
    assert next(csv.DictReader(out.splitlines()))["file"] == "more/1.png"
    assert Image.open("asked/1.png").size == Image.open("more/1.png").size
    assert "takes a model" in run("ask", "more", "--lines")[2]
