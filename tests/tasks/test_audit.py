import json

import drawn
import numpy as np
from PIL import Image

from inkgraph import ConceptClassifier, audit
from inkgraph.tasks.neighbours import REFERENCES


def audited(images, labels):
    return audit(ConceptClassifier().fit(images, labels))


def test_sound_examples_raise_no_alarm():
    found = audited(*drawn.examples(each=4))
    assert (found.mislabelled, found.duplicates, found.alike, found.accuracy) == ([], [], [], 1)


def test_a_wrong_label_is_found_and_shows_in_the_confusion(taught_digits):
    images, labels = taught_digits[0], taught_digits[1].copy()
    wrong = np.flatnonzero(labels == 0)[0]
    labels[wrong] = 7
    found = audited(images, labels)
    assert found.mislabelled[0][:3] == (wrong, 7, 0)
    assert len(found.mislabelled) <= 2
    assert found.confusion[7, 0] == [wrong]
    assert sorted(i for cell in found.confusion.values() for i in cell) == list(range(50))
    assert json.loads(json.dumps(found.to_dict()))["mislabelled"][0]["example"] == wrong


def test_duplicates_are_found_across_labels_and_sizes(taught_digits):
    images, labels = map(list, taught_digits)
    enlarged = Image.fromarray(~images[1]).resize((84, 84), Image.Resampling.BICUBIC)
    found = audited([*images, images[0], images[0], enlarged], [*labels, labels[0], 99, labels[1]])
    assert found.duplicates == [[0, 50, 51], [1, 52]]


def test_classes_that_are_too_alike_are_paired_with_what_separates_them():
    tailed = [*drawn.RING, [(75, 75), (84, 84)]]
    found = audited(*drawn.examples(drawn.ALPHABET | {"queue": tailed}, each=1))
    (pair,) = found.alike
    assert set(pair.labels) == {"ring", "queue"}
    assert pair.differences


def test_a_class_of_one_example_most_needs_another():
    images, labels = drawn.examples(each=3)
    found = audited(images[:-2], labels[:-2])
    assert found.needs[0] == ("zed", 1, 0, "it has only one example")
    assert ("zed", "zed") not in found.confusion


def test_a_model_of_one_example():
    found = audited([drawn.draw(drawn.ELL)], ["ell"])
    assert (found.accuracy, found.mislabelled, found.alike) == (None, [], [])


def test_wrong_labels_are_found_among_three_examples_a_class(taught_digits):
    rows = np.concatenate([np.flatnonzero(taught_digits[1] == d)[:3] for d in (0, 1, 4)])
    images, labels = (column[rows] for column in taught_digits)
    planted = [(i, other) for i in range(9) for other in {0, 1, 4} - {labels[i]}]
    found = [audited(images, np.where(np.arange(9) == i, to, labels)) for i, to in planted]
    named = [[s.example for s in each.mislabelled] for each in found]
    assert sum(suspects == [i] for suspects, (i, _) in zip(named, planted, strict=True)) >= 16


def test_every_misread_example_is_named(other_digits, run, tmp_path):
    model = ConceptClassifier().fit(other_digits[0][::25], other_digits[1][::25])
    found = audit(model)
    misread = [i for (true, given), cell in found.confusion.items() if true != given for i in cell]
    assert sorted(s.example for s in found.mislabelled + found.misread) == sorted(misread) != []
    model.save(tmp_path / "model.json")
    assert "mislabelled: none" not in run("audit", tmp_path / "model.json")[1]


def test_a_large_class_is_compared_with_a_sample_and_its_duplicates_are_still_found(other_digits):
    images, labels = other_digits[0], other_digits[1] // 5
    found = audited([*images, images[1]], [*labels, labels[1]])
    assert np.bincount(labels).max() > REFERENCES
    assert [1, len(images)] in found.duplicates
    assert found.accuracy > 0.93
