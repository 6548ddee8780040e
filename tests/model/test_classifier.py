import pickle
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import drawn
import joblib
import numpy as np
import pytest
from PIL import Image
from scipy.ndimage import grey_dilation
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import inkgraph
from inkgraph import ConceptClassifier, InkgraphError
from inkgraph.ink.clean import to_inks
from inkgraph.model import recogniser


def assert_same(model, other, images):
    assert np.array_equal(model.classes_, other.classes_)
    assert [c.name for c in model.concepts_] == [c.name for c in other.concepts_]
    assert model.classify(images) == other.classify(images)


def test_five_examples_a_digit_read_most_others(digit_model, other_digits):
    assert digit_model.score(*other_digits) > 0.92


def test_labels_probabilities_and_decisions_agree(digit_model, other_digits):
    images = other_digits[0]
    labels, chances = digit_model.predict(images), digit_model.predict_proba(images)
    decisions = digit_model.classify(images)
    assert np.allclose(chances.sum(axis=1), 1)
    assert np.array_equal(digit_model.classes_[chances.argmax(axis=1)], labels)
    assert [decision.label for decision in decisions] == labels.tolist()
    assert np.allclose([decision.confidence for decision in decisions], chances.max(axis=1))


@pytest.mark.parametrize("seed", range(4))
def test_shifting_or_padding_changes_no_decision(digit_model, other_digits, seed):
    images, rng = other_digits[0][seed::20], np.random.default_rng(seed)
    padded = [np.pad(image, rng.integers(0, 60, (2, 2))) for image in images]
    assert digit_model.classify(padded) == digit_model.classify(images)


@pytest.mark.parametrize("seed", range(3))
def test_partial_fit_equals_fit(digit_model, taught_digits, other_digits, seed):
    images, labels = taught_digits
    cuts = np.sort(np.random.default_rng(seed).choice(range(1, 50), 5, replace=False))
    model = ConceptClassifier()
    for rows in np.split(np.arange(50), cuts):
        model.partial_fit(images[rows], labels[rows]).predict(images[:1])
    assert_same(model, digit_model, other_digits[0])


@pytest.mark.parametrize("seed", range(3))
def test_forgetting_equals_never_teaching(taught_digits, other_digits, seed):
    images, labels = taught_digits
    gone = np.random.default_rng(seed).choice(50, 7, replace=False)
    model = ConceptClassifier().fit(images, labels).forget(examples=gone).forget(seed)
    kept = ~np.isin(np.arange(50), gone) & (labels != seed)
    assert_same(model, ConceptClassifier().fit(images[kept], labels[kept]), other_digits[0])


def test_forgetting_by_name_and_forgetting_everything(symbol_folder):
    files = sorted(symbol_folder.glob("*/*.png"))
    model = ConceptClassifier().fit(files, [file.parent.name for file in files])
    assert len(model.forget(examples=[files[0]]).examples_) == len(files) - 1
    for missing in ({"label": "nothing"}, {"examples": [99]}, {"examples": ["no.png"]}):
        with pytest.raises(InkgraphError, match="the model has no"):
            model.forget(**missing)
    with pytest.raises(NotFittedError):
        model.forget(model.classes_).predict(files)


def test_results_do_not_depend_on_threads_or_batches(digit_model, taught_digits, other_digits):
    images = other_digits[0]
    expected = digit_model.classify(images)
    assert ConceptClassifier(n_jobs=3).fit(*taught_digits).classify(images) == expected
    assert digit_model.classify(images[::-1])[::-1] == expected
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda x: digit_model.classify([x])[0], images[:99])) == expected[:99]


@pytest.mark.parametrize(
    "labels", [["007", "7"], [3, -1], [True, False], [2.0, 1.0], np.array([9, 4], np.uint8)]
)
def test_labels_keep_their_type(labels):
    images = [drawn.draw(drawn.RING), drawn.draw(drawn.ZED)]
    predicted = ConceptClassifier().fit(images, labels).predict(images)
    assert predicted.dtype == np.asarray(labels).dtype
    assert predicted.tolist() == list(labels)


@pytest.mark.parametrize(
    ("labels", "message"),
    [(["a", 1], "not a mix"), ([0.5, 1], "Unknown label type"), (["a"], "2 images but 1 labels")],
)
def test_bad_labels_are_refused(labels, message):
    with pytest.raises(InkgraphError, match=message):
        ConceptClassifier().fit([drawn.draw(drawn.RING)] * 2, labels)


def test_a_blank_image_is_named_and_the_model_is_left_as_it_was():
    model, images = (
        ConceptClassifier().fit(*drawn.examples()),
        [drawn.draw(drawn.BAR), np.zeros((9, 9))],
    )
    with pytest.raises(InkgraphError, match=r"image 1: .*blank"):
        model.partial_fit(images, ["bar", "bar"])
    assert "bar" not in model.classes_


def test_no_images_give_no_answers(digit_model):
    assert digit_model.predict([]).shape == (0,)
    assert digit_model.predict_proba([]).shape == (0, 10)


def test_it_works_with_the_rest_of_scikit_learn(digit_model, taught_digits):
    images, labels = taught_digits
    pipeline = make_pipeline(FunctionTransformer(np.invert), clone(digit_model))
    assert cross_val_score(pipeline, images, labels, cv=2).mean() > 0.7
    search = GridSearchCV(ConceptClassifier(), {"rotate": [True, False]}, cv=2).fit(images, labels)
    assert search.best_params_ == {"rotate": False}
    assert_same(pickle.loads(pickle.dumps(digit_model)), digit_model, images)


def test_numpy_booleans_are_settings():
    grid = {"rotate": np.array([False, True])}
    search = GridSearchCV(ConceptClassifier(), grid, cv=2, error_score="raise")
    assert search.fit(*drawn.examples(each=2)).best_score_ > 0.9


def test_announced_classes_have_a_column_before_they_are_taught():
    images, labels = drawn.examples({"b": drawn.RING, "d": drawn.ZED}, each=1)
    model = ConceptClassifier().partial_fit(images, labels, classes=list("abcd"))
    assert model.classes_.tolist() == list("abcd")
    assert model.predict_proba(images).round().tolist() == [[0, 1, 0, 0], [0, 0, 0, 1]]
    assert model.partial_fit([drawn.draw(drawn.ELL)], ["c"]).predict(images).tolist() == ["b", "d"]
    assert model.forget(["a", "c"]).classes_.tolist() == ["b", "d"]
    with pytest.raises(inkgraph.InkgraphError, match="not a mix"):
        model.partial_fit(images, labels, classes=[1])
    assert model.partial_fit(images, labels, list("xy")).fit(images, labels).classes_.size == 2


def test_joblib_sets_the_threads_unless_n_jobs_does(monkeypatch):
    (images, labels), asked = drawn.examples(each=1), []
    monkeypatch.setattr(recogniser, "thread_count", lambda n_jobs: asked.append(n_jobs) or 1)
    with joblib.parallel_config(n_jobs=3):
        ConceptClassifier().fit(images, labels).predict(images)
        ConceptClassifier(n_jobs=2).fit(images, labels).predict(images)
    assert asked == [3] * (len(asked) // 2) + [2] * (len(asked) // 2) != []


def test_memory_is_linear_in_the_examples_of_a_class(other_digits):
    ones, peaks = other_digits[0][other_digits[1] == 1], []
    for count in (10, 150, 1500):
        tracemalloc.start()
        model = ConceptClassifier().fit(np.resize(ones, (count, 28, 28)), [1] * count)
        assert all(concept.history for concept in model.concepts_)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 12 * peaks[1]


def test_the_match_decides_a_doubtful_polarity(digit_model, other_digits):
    fat = [Image.fromarray(grey_dilation(image, 2) > 100) for image in other_digits[0]]
    crops = [
        np.array(image.crop(image.getbbox()).convert("L")).repeat(2, 0).repeat(2, 1)
        for image in fat
    ]
    negatives = {}
    voted = to_inks(crops, 0, negatives)
    rows = list(negatives)
    by_vote = digit_model.recogniser_.judge_inks(voted).costs.argmin(axis=1)[rows]
    by_match, labels = digit_model.predict([crops[i] for i in rows]), other_digits[1][rows]
    assert np.sum(by_match == labels) >= np.sum(by_vote == labels) + 3
    turned = rows[np.flatnonzero(by_match != by_vote)[0]]
    assert np.array_equal(digit_model.explain(crops[turned]).ink, negatives[turned])
