import json
import os
from itertools import count

import drawn
import numpy as np
import pytest
from sheets import sheet

from inkgraph import ConceptClassifier, InkgraphError, read_labelled, read_sheet
from inkgraph.model.file import encode_model
from inkgraph.model.recogniser import Recogniser, to_examples
from inkgraph.tasks.teach.learn import extended, replace_model


def test_pen_files_carry_their_own_labels(tmp_path):
    for word in ("ell", "zed"):
        line = {"word": word, "drawing": [np.transpose(s).tolist() for s in drawn.ALPHABET[word]]}
        (tmp_path / f"{word}.ndjson").write_text(f"{json.dumps(line)}\n" * 2)
    assert read_labelled(tmp_path / "ell.ndjson")[1] == ["ell", "ell"]
    model = ConceptClassifier().fit(*read_labelled(tmp_path))
    assert model.predict([drawn.draw(drawn.ZED), drawn.draw(drawn.ELL)]).tolist() == ["zed", "ell"]


def test_a_drawing_with_no_label_is_named(tmp_path):
    (tmp_path / "a.inkml").write_text("<ink><trace>0 0, 9 9</trace></ink>")
    with pytest.raises(InkgraphError, match=r"a\.inkml: the drawing has no label"):
        read_labelled(tmp_path / "a.inkml")


def test_text_joins_a_model_of_numbers_only_as_numbers():
    images, _ = drawn.examples(each=1)
    model = ConceptClassifier().fit(images[:2], np.uint8([1, 2])).recogniser_
    grown = extended(model, to_examples(images[2:], ["2", "300"]))
    assert (grown.labels, grown.label_type) == ([1, 2, 300], None)
    with pytest.raises(InkgraphError, match="'007'"):
        extended(model, to_examples(images[2:3], ["007"]))


def test_a_second_sheet_is_put_on_the_scale_of_the_first():
    first, second = (to_examples(*read_sheet(sheet(t, len(t)), t)) for t in ("OOOZ", "oooOo"))
    sizes = [e.drawing.size for e in extended(Recogniser().with_examples(first), second).examples]
    assert sizes[4:] == pytest.approx([0.62, 0.62, 0.62, 1, 0.62], abs=0.15)


@pytest.mark.parametrize("old", [b"my notes", None])
@pytest.mark.parametrize("writes_that_fit", [0, 1])
def test_a_full_disk_leaves_the_old_file_and_no_backup(tmp_path, monkeypatch, old, writes_that_fit):
    def fill_up(descriptor):
        if next(writes) == writes_that_fit:
            raise OSError(28, "No space left on device")

    ell, zed = (Recogniser().with_examples(to_examples([s], ["a"])) for s in (drawn.ELL, drawn.ZED))
    path, writes, old = tmp_path / "model.json", count(), old or encode_model(ell)
    path.write_bytes(old)
    path.chmod(0o600)
    monkeypatch.setattr(os, "fsync", fill_up)
    with pytest.raises(OSError, match="No space"):
        replace_model(path, zed)
    assert [file.read_bytes() for file in tmp_path.glob("[!.]*")] == [old]
    backup = replace_model(path, zed)
    assert (backup.read_bytes(), backup.stat().st_mode) == (old, path.stat().st_mode)
