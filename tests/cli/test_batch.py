import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import batches
import psutil
import pytest

from inkgraph.formats import pen_files
from inkgraph.tasks.batch import results, workers
from inkgraph.tasks.batch.jobs import Classify

OUT, JOURNAL = Path("out.csv"), Path(".out.csv.journal")


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return batches.save_model(tmp_path_factory.mktemp("batch") / "model.json")


@pytest.fixture(autouse=True)
def images(tmp_path, monkeypatch):
    """A working folder with twenty images, in chunks of four."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Classify, "items_a_chunk", 4)
    return batches.save_images(Path("images"), 20)


@pytest.fixture
def classify(run, model):
    return lambda *more: run("classify", model, "images", "-j", 1, *more)


@pytest.mark.parametrize("start", sorted({workers.START_METHOD, "spawn"}))
def test_processes_give_the_rows_of_one_in_the_same_order(classify, monkeypatch, start):
    monkeypatch.setattr(workers, "START_METHOD", start)
    Path("images/7.png").write_text("not an image")
    assert classify("--format", "csv", "-j", 2) == classify("--format", "csv")


def test_a_bad_line_of_ndjson_spoils_only_its_own_row(run, model, monkeypatch):
    monkeypatch.setattr(pen_files, "MAX_BYTES", 5000)
    lines = [batches.sketch("ell"), "{oops\n", "\n", "x" * 12000 + "\n", batches.sketch("zed")]
    Path("pen.ndjson").write_text("".join(lines), "utf-8-sig", newline="\r\n")
    Path("empty.ndjson").touch()
    files = ("pen.ndjson", "empty.ndjson", "absent.ndjson")
    status, out, _ = run("classify", model, *files, "--format", "jsonl")
    rows = {row["file"]: row["label"] or row["error"] for row in map(json.loads, out.splitlines())}
    assert (status, len(rows), rows["pen.ndjson#1"], rows["pen.ndjson#5"]) == (1, 6, "ell", "zed")
    assert "not a Quick, Draw! drawing" in rows["pen.ndjson#2"]
    assert "over the limit" in rows["pen.ndjson#4"]
    assert "no drawings" in rows["empty.ndjson"]
    assert "cannot read" in rows["absent.ndjson"]


@pytest.mark.parametrize("form", ["csv", "jsonl"])
def test_a_file_gets_what_stdout_would(classify, form):
    assert classify("-o", f"out.{form}")[:2] == (0, "")
    assert Path(f"out.{form}").read_text("utf-8") == classify("--format", form)[1]


def test_a_batch_resumes_wherever_its_file_and_journal_were_cut(classify):
    Path("images/2.png").rename("images/2 é.png")
    classify("-o", OUT)
    whole, journal = OUT.read_bytes(), JOURNAL.read_bytes()
    named = len(b"".join(journal.splitlines(keepends=True)[:2]))
    for cut in (0, 5, whole.index("é".encode()) + 1, whole.index(b"images", 300), len(whole) - 1):
        for kept in (named, named + 100, len(journal)):
            OUT.write_bytes(whole[:cut])
            JOURNAL.write_bytes(journal[:kept])
            assert classify("-o", OUT)[0] == 0
            assert (OUT.read_bytes(), JOURNAL.read_bytes()) == (whole, journal)


def test_resuming_redoes_only_the_rest_and_remembers_errors(classify, monkeypatch):
    Path("images/1.png").write_text("not an image")
    classify("-o", OUT)
    OUT.write_bytes(OUT.read_bytes()[:-3])
    done, work = [], Classify.__call__
    monkeypatch.setattr(Classify, "__call__", lambda *it: done.append(len(it[2])) or work(*it))
    for _ in range(2):
        status, _, err = classify("-o", OUT)
        assert (status, done) == (1, [4])
        assert "1 of 20" in err


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda: batches.save_model("model.json", each=2), "another model"),
        (lambda: Path("images/3.png").write_bytes(Path("images/4.png").read_bytes()), "inputs"),
        (lambda: Path("images/19.png").unlink(), "inputs"),
        (lambda: Path("images/0a.png").touch(), "inputs"),
        (lambda: OUT.write_bytes(OUT.read_bytes().replace(b"ell", b"zed")), "was changed"),
        (lambda: OUT.write_bytes(OUT.read_bytes() + b"a note"), "was changed"),
        (lambda: OUT.write_bytes(b"a short note"), "was changed"),
        (lambda: JOURNAL.unlink(), "already exists"),
    ],
)
def test_results_are_neither_mixed_nor_destroyed(run, model, change, reason):
    Path("model.json").write_bytes(model.read_bytes())
    command = ("classify", "model.json", "images", "-j", 1, "-o", OUT)
    run(*command)
    change()
    before = OUT.read_bytes()
    status, _, err = run(*command)
    assert (status, OUT.read_bytes()) == (1, before)
    assert reason in err


def test_a_batch_keeps_its_format_and_has_one_writer(classify, monkeypatch):
    classify("-o", OUT)
    assert "other options" in classify("-o", OUT, "--format", "jsonl")[2]
    monkeypatch.setattr(results, "PATIENCE", 0.05)
    with results.open_results(OUT, {}):
        assert "another run" in classify("-o", OUT)[2]


def test_an_unfit_output_is_refused_before_anything_is_written(classify):
    for output in ("images", "images/out.ndjson", "absent/out.csv"):
        status, _, err = classify("-o", output, "--format", "csv")
        assert status == 1
        assert str(Path(output)) in err
    assert "table" in classify("-o", OUT, "--format", "table")[2]
    assert "--format" in classify("-o", "out.xlsx")[2]
    assert list(Path().iterdir()) == [Path("images")]


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
def test_a_real_run_survives_an_interrupt_and_a_kill(run, model):
    arguments = ["classify", str(model), str(batches.save_sketches(Path("pen.ndjson"), 1500))]
    command = [sys.executable, "-m", "inkgraph", *arguments, "-j", "2", "-o", OUT]
    OUT.touch()
    for stop in (signal.SIGINT, signal.SIGKILL):
        goal = OUT.stat().st_size + 25_000
        process = subprocess.Popen(command, stderr=subprocess.PIPE, preexec_fn=_heed_interrupts)
        while OUT.stat().st_size < goal and process.poll() is None:
            time.sleep(0.005)
        for child in psutil.Process(process.pid).children() if stop == signal.SIGINT else []:
            child.send_signal(stop)  # as a terminal does
        process.send_signal(stop)
        _, err = process.communicate(timeout=120)  # the pipe closes when the workers are gone too
        assert process.returncode != 0
        assert b"Traceback" not in err
    assert len(OUT.read_bytes().splitlines()) < 6000
    assert run(*arguments, "-j", 1, "-o", OUT)[0] == 0
    rows = [line.split(",")[:2] for line in OUT.read_text("utf-8").splitlines()[1:]]
    labels = ["ell", "plus", "ring", "zed"] * 1500
    assert rows == [[f"pen.ndjson#{i}", label] for i, label in enumerate(labels, 1)]


def _heed_interrupts():
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # a shell's background job ignores them


@pytest.mark.parametrize("name", ["out.txt", "out.csv"])
def test_reading_pages_resumes_too(run, model, name):
    pages, out = batches.save_pages(Path("pages"), 10), Path(name)
    (pages / "1.png").write_text("not an image")
    assert run("read", model, pages, "-j", 2, "-o", out)[0] == 1
    whole = out.read_bytes()
    assert whole.count(b"plus") == 18
    out.write_bytes(whole[:-7])
    status, _, err = run("read", model, pages, "-o", out)
    assert (status, out.read_bytes()) == (1, whole)
    assert "1.png: not a PNG" in err
    assert "1 of 10 pages" in err


def test_one_image_needs_no_heavy_import(model):
    command = [sys.executable, "-X", "importtime", "-m", "inkgraph", "classify", model]
    done = subprocess.run([*command, "images/0.png"], capture_output=True, text=True, check=True)
    imported = {line.split()[-1] for line in done.stderr.splitlines()}
    assert "numba" in imported
    assert not imported & {"sklearn", "dask", "distributed", "concurrent.futures.process"}


def test_a_folder_that_cannot_be_listed_spoils_only_its_own_row(classify, monkeypatch):
    def scandir(folder, scan=os.scandir):
        if Path(folder).name == "0-locked":
            raise PermissionError(13, "Permission denied")
        return scan(folder)

    Path("images/0-locked").mkdir()
    monkeypatch.setattr(os, "scandir", scandir)
    classify("-o", "out.jsonl")
    rows = [json.loads(line) for line in Path("out.jsonl").read_text("utf-8").splitlines()]
    assert len(rows) == 21
    assert [Path(row["file"]).name for row in rows if row["error"]] == ["0-locked"]
