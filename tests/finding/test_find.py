import io
import json
from collections import Counter

import cv2
import diagrams
import distributed
import networkx
import numpy as np
import pytest
from PIL import Image

import inkgraph
from inkgraph.finding.boxes import MATRICES, TURNS, overlaps, turned
from inkgraph.finding.links import nets
from inkgraph.finding.sheet import Sheet
from inkgraph.finding.turns import BARRED, DEAR, turn_rules
from inkgraph.model.file import decode_model, encode_model, read_model, write_model
from inkgraph.model.recogniser import Recogniser
from inkgraph.tasks.drawings.correct import boxed_example, rejection
from inkgraph.tasks.drawings.export import reductions
from inkgraph.tasks.drawings.score import Score
from inkgraph.tasks.teach.learn import studied


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("drawings")
    examples = inkgraph.read_boxes(diagrams.write_coco(folder / "teach", range(5)))
    model = inkgraph.ConceptClassifier().fit(*examples).as_recogniser()
    write_model(studied(model), folder / "model.json")
    diagrams.write_coco(folder / "test", range(10, 12), every=True)
    return folder


@pytest.fixture(scope="module")
def model(folder):
    return read_model(folder / "model.json")


def f1(model, seeds):
    score = Score()
    for pixels, symbols, _ in map(diagrams.diagram, seeds):
        score.add(inkgraph.find(model, pixels), symbols)
    return score.f1


def test_symbols_are_found_on_their_wires(model):
    assert f1(model, range(10, 20)) > 0.97


def test_the_file_holds_the_drawings_and_what_was_learned_from_them(folder, model):
    assert model.finder_arrays
    assert encode_model(model) == (folder / "model.json").read_bytes()
    stale = json.loads(encode_model(model))
    stale["finder"]["key"] = "of another version"
    (folder / "stale.json").write_text(json.dumps(stale))
    again, pixels = read_model(folder / "stale.json"), diagrams.diagram(10).pixels
    assert not again.finder_arrays
    assert inkgraph.find(again, pixels).records() == inkgraph.find(model, pixels).records()


def with_a_lookalike(seed):
    """A diagram, and below it a ring with a slash, which is half of a lamp's cross."""
    pixels = np.pad(diagrams.diagram(seed).pixels, ((0, 100), (0, 0)), "edge")
    diagrams.draw(pixels, diagrams.SHAPES["lamp"][:-1], (90, 330), 25, np.random.default_rng(seed))
    return pixels


def test_a_rejection_stops_a_find_and_its_likes_and_can_be_undone(model):
    def below(model, seed):
        return [s for s in inkgraph.find(model, with_a_lookalike(seed)).symbols if s.box[1] > 280]

    (false,) = below(model, 10)
    assert below(model, 11)
    wiser = model.with_rejections([rejection(with_a_lookalike(10), false.box, false.label)])
    saved = decode_model(encode_model(wiser))
    assert [r.id for r in saved.rejections] == [r.id for r in wiser.rejections]
    assert saved.finder_arrays
    assert saved.labels == model.labels
    assert below(saved, 10) == below(saved, 11) == []
    assert f1(saved, range(10, 14)) > 0.97
    assert below(saved.with_rejections([]), 10)[0].box == false.box
    assert saved.with_examples(saved.examples[1:]).rejections == saved.rejections


def test_a_drawing_is_kept_once_however_many_boxes_are_taught_in_it(model):
    pixels, symbols, _ = diagrams.diagram(0)
    example = boxed_example(model, pixels, symbols[-1][1], symbols[-1][0])
    assert example.drawing.boxed.scene is model.examples[0].drawing.boxed.scene


def test_a_model_taught_from_strokes_finds_too():
    rng = np.random.default_rng(0)
    shapes = [(label, lines) for label, lines in diagrams.SHAPES.items() for _ in range(3)]
    strokes = [[50 * np.array(s) + rng.normal(0, 1, (len(s), 2)) for s in it] for _, it in shapes]
    model = inkgraph.ConceptClassifier().fit(
        list(map(inkgraph.Strokes, strokes)), [s[0] for s in shapes]
    )
    assert f1(model, range(10, 14)) > 0.85


def test_light_ink_and_another_resolution_give_the_same_symbols(model):
    pixels, symbols, _ = diagrams.diagram(10)
    large = Image.fromarray(~pixels).resize((1440, 840), Image.BICUBIC)
    assert Counter(s.label for s in inkgraph.find(model, large).symbols) == Counter(
        s[0] for s in symbols
    )


@pytest.mark.parametrize("quarters", range(4))
def test_a_turned_symbol_is_found_with_its_turn(model, quarters):
    found = inkgraph.find(model, np.rot90(diagrams.diagram(11).pixels, quarters))
    assert [s.degrees for s in found.symbols if s.label == "diode"] == [90 * quarters] * 2


def test_a_turn_that_makes_one_class_into_another_is_barred():
    classes, likeness = np.array([0, 0, 1, 1]), np.zeros((TURNS, 4, 4))
    likeness[0], likeness[2] = classes[:, None] == classes, classes[:, None] != classes
    assert turn_rules(likeness, classes, np.ones((4, 2)))[:, 1:3].tolist() == [[DEAR, BARRED]] * 2


@pytest.mark.parametrize("turn", range(TURNS))
def test_patches_and_steps_turn_alike(turn):
    patch = np.zeros((1, 5, 5))
    patch[0, 2 + 1, 2 + 2] = 1
    x, y = MATRICES[turn] @ (2, 1)
    assert turned(patch, turn)[0, 2 + y, 2 + x] == 1
    assert (turned(turned(patch, turn), turn, back=True) == patch).all()


def test_a_drawing_with_none_of_the_symbols_gives_none(model):
    rng, wires = np.random.default_rng(0), np.full((300, 400), 240, np.uint8)
    diagrams.draw(wires, [[(-1, -1), (1, -1), (1, 1)], [(-1, 0), (1, 0)]], (200, 150), 120, rng)
    noise = rng.integers(256, size=(200, 300), dtype=np.uint8)
    for pixels in (wires, noise, np.full((99, 99), 255, np.uint8), np.zeros((1, 1), np.uint8)):
        assert inkgraph.find(model, pixels).symbols == []


def test_reduction_drops_the_writing_in_a_box_and_a_find_ignores_it(model):
    kept, lost = (
        np.concatenate([r[i] for r in reductions(model) if r[0] == "box"]) for i in (1, 2)
    )
    kept, lost = (np.count_nonzero(np.abs(part).max(axis=(1, 2)) < 0.33) for part in (kept, lost))
    assert lost > 2 * kept
    box = next(
        s for s in inkgraph.find(model, diagrams.diagram(10).pixels).symbols if s.label == "box"
    )
    middle = np.reshape(box.box, (2, 2)).mean(axis=0)
    assert np.median(np.abs(box.account.symbol - middle).max(axis=2)) > 18
    assert np.median(np.abs(box.account.ignored - middle).max(axis=2)) < 15
    assert "was ignored" in box.explain()


def test_connections_are_right(model):
    right = every = 0
    for pixels, symbols, wires in map(diagrams.diagram, range(20, 40)):
        found, boxes = inkgraph.find(model, pixels), np.array([box for _, box in symbols])
        true = {
            f"S{i}": overlaps(boxes, np.array(s.box)).argmax() for i, s in enumerate(found.symbols)
        }
        graph = found.to_networkx()
        ends = [graph[node] for node in graph if node not in true]
        ends += [edge for edge in graph.edges() if {*edge} <= {*true}]
        claimed = {frozenset(true[node] for node in some) for some in ends}
        right, every = right + len(claimed & wires), every + len(claimed | wires)
    assert right / every >= 0.95


@pytest.mark.parametrize(("dot", "joined"), [(0, [[0, 1], [2, 3]]), (5, [[0, 1, 2, 3]])])
def test_wires_that_cross_are_joined_only_by_a_dot(dot, joined):
    ink, centres = np.zeros((300, 300), np.uint8), [(30, 140), (270, 160), (160, 30), (140, 270)]
    for start, stop in (centres[:2], centres[2:]):
        cv2.line(ink, start, stop, 255, 2)
    cv2.circle(ink, (150, 150), dot, 255, cv2.FILLED)
    boxes = np.tile(centres, 2) + np.array([-25.0, -25, 25, 25])
    assert sorted(nets(Sheet(ink), boxes)) == joined


def test_a_symbol_inside_a_much_larger_one_is_found():
    def framed(seed):
        rng, pixels = np.random.default_rng(seed), np.full((260, 420), 240, np.uint8)
        diagrams.draw(pixels, diagrams.SHAPES["box"], (130, 130), 100, rng)
        centres = rng.uniform(100, 160, 2), np.array([330, 130])
        for centre in centres:
            diagrams.draw(pixels, diagrams.SHAPES["lamp"], centre, 24, rng)
        return pixels

    model = Recogniser()
    for pixels in map(framed, range(4)):
        boxes = {"frame": (26, 26, 234, 234), "lamp": (304, 104, 356, 156)}
        new = [boxed_example(model, pixels, box, label) for label, box in boxes.items()]
        model = model.with_examples([*model.examples, *new])
    labels = sorted(symbol.label for symbol in inkgraph.find(model, framed(9)).symbols)
    assert labels == ["frame", "lamp", "lamp"]


def test_a_part_on_a_slanting_wire_is_found_where_parts_come_in_any_turn():
    model = Recogniser()
    for seed in range(6):
        pixels, symbols, _ = diagrams.diagram(seed)
        turn = MATRICES[seed % 4]
        size = np.array(pixels.shape[::-1]) / 2
        for label, box in dict(symbols).items():
            ends = (box.reshape(2, 2) - size) @ turn.T + np.abs(turn) @ size
            new = boxed_example(model, np.rot90(pixels, seed), np.sort(ends, axis=0).ravel(), label)
            model = model.with_examples([*model.examples, new])
    pixels = np.pad(diagrams.diagram(10).pixels, ((0, 220), (0, 0)), "edge")
    cos, sin = np.cos(np.radians(40)), np.sin(np.radians(40))
    lines = [*diagrams.SHAPES["diode"], [(-5, 0), (-1, 0)], [(1, 0), (5, 0)]]
    lines = [np.array(line) @ [[cos, -sin], [sin, cos]] for line in lines]
    diagrams.draw(pixels, lines, (240, 390), 25, np.random.default_rng(0))
    (part,) = (s for s in inkgraph.find(model, pixels).symbols if s.box[1] > 280)
    assert (part.label, round(part.degrees, -1)) == ("diode", 40)
    assert np.abs(part.account.symbol - (240, 390)).max() < 50


@pytest.mark.parametrize("seed", range(3))
def test_one_box_of_each_symbol_finds_their_twins_in_the_same_drawing(seed):
    (pixels, symbols, _), model = diagrams.diagram(seed), Recogniser()
    for label, box in dict(symbols).items():
        model = model.with_examples([*model.examples, boxed_example(model, pixels, box, label)])
    assert f1(model, [seed]) == 1


def test_even_a_true_symbol_stays_rejected(model):
    pixels = diagrams.diagram(10).pixels
    for symbol in inkgraph.find(model, pixels).symbols:
        wiser = model.with_rejections([rejection(pixels, symbol.box, symbol.label)])
        same = [s.box for s in inkgraph.find(wiser, pixels).symbols if s.label == symbol.label]
        assert not overlaps(np.reshape(same, (-1, 4)), np.array(symbol.box)).any()


def test_each_page_of_a_pdf_is_searched(folder, run, tmp_path):
    first, second = (Image.fromarray(diagrams.diagram(seed).pixels) for seed in (10, 11))
    first.save(tmp_path / "two.pdf", save_all=True, append_images=[second], resolution=150)
    rows = run("find", folder / "model.json", tmp_path / "two.pdf", "--format", "jsonl")[1]
    assert Counter(json.loads(row)["page"] for row in rows.splitlines()) == {1: 6, 2: 6}


def test_a_cluster_finds_what_one_process_does(folder, run):
    command = "find", folder / "model.json", folder / "test/images", "--format", "csv"
    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_port": 0}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, **settings) as cluster:
        there = run(*command, "--scheduler", cluster.scheduler_address)
    assert there == run(*command, "--jobs", 1)
    assert len(there[1].splitlines()) == 13


def test_the_formats_agree(folder, run):
    command = "find", folder / "model.json", folder / "test/images", "--jobs", 1, "--format"
    records = list(map(json.loads, run(*command, "jsonl")[1].splitlines()))
    coco = json.loads(run(*command, "coco")[1])
    graph = networkx.read_graphml(io.StringIO(run(*command, "graphml")[1]))
    assert len(records) == 12 == len(run(*command, "table")[1].splitlines()) - 1
    assert [note["bbox"][0] for note in coco["annotations"]] == [r["left"] for r in records]
    assert [left for _, left in graph.nodes("left") if left] == [r["left"] for r in records]


def test_files_of_finds(folder, run, tmp_path):
    command = "find", folder / "model.json", folder / "test/images", "--jobs", 1, "-o"
    for name in ("found.html", "found.json", "found.csv", "found.csv"):
        assert run(*command, tmp_path / name)[0] == 0
    assert (tmp_path / "found.html").read_text("utf-8").count("<section popover") == 12
    assert len(inkgraph.read_boxes(tmp_path / "found.json")[1]) == 12
    assert len((tmp_path / "found.csv").read_text().splitlines()) == 13


def test_a_bad_file_spoils_only_itself(folder, run, tmp_path):
    (tmp_path / "bad.png").write_text("no image")
    paths = tmp_path / "bad.png", folder / "test/images/10.png"
    status, rows, error = run("find", folder / "model.json", *paths, "--format", "jsonl")
    assert (status, len(rows.splitlines())) == (1, 6)
    assert "bad.png" in error


def test_search_puts_the_likes_of_one_symbol_first(folder, run):
    box = dict(diagrams.diagram(0).symbols)["lamp"].round().astype(int)
    command = "search", folder / "teach/images/0.png", folder / "test/images", "--box", *box
    hits = list(map(json.loads, run(*command, "--most", 4, "--format", "jsonl")[1].splitlines()))
    assert len(hits) == 4
    for hit in hits:
        symbols = diagrams.diagram(int(hit["file"][-6:-4])).symbols
        found = np.array([hit[side] for side in ("left", "top", "right", "bottom")])
        assert any(label == "lamp" and overlaps(box, found) > 0.5 for label, box in symbols)


def test_evaluate_lists_the_missed_and_the_false(folder, run):
    truth = json.loads((folder / "test/boxes.json").read_text())
    truth["annotations"][0]["bbox"] = [200, 110, 40, 40]
    (folder / "test/wrong.json").write_text(json.dumps(truth))
    command = "evaluate", folder / "model.json", folder / "test/wrong.json"
    score = json.loads(run(*command, "--json")[1])
    assert [mistake["mistake"] for mistake in score["mistakes"]] == ["false", "missed"]
    assert sorted(row["f1"] for row in score["classes"]) == [0.75, 1, 1]
    assert "F1 91.7%" in run(*command)[1]


def test_show_draws_each_reduced_example(folder, run, tmp_path):
    assert run("show", folder / "model.json", "-o", tmp_path / "concepts.html")[0] == 0
    assert (tmp_path / "concepts.html").read_text("utf-8").count("A reduced example") == 15
