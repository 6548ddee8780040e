import drawn
import numpy as np
import pytest

from inkgraph import ConceptClassifier, InkgraphError, ask
from inkgraph.model.recogniser import Recogniser
from inkgraph.tasks import ask as asking


def test_twenty_asked_digits_teach_more_than_twenty_random_ones(other_digits, taught_digits):
    images, labels = other_digits

    def score(rows):
        return ConceptClassifier().fit(images[rows], labels[rows]).score(*taught_digits)

    asked = ask(None, images, 20)
    assert len(set(labels[asked])) == 10
    draws = [np.random.default_rng(seed).permutation(500)[:20] for seed in range(3)]
    assert score(asked) > np.mean(list(map(score, draws))) + 0.05


def test_an_untaught_kind_comes_first_though_it_is_rare(other_digits, taught_digits):
    images, labels = taught_digits
    model = ConceptClassifier().fit(images[labels != 3], labels[labels != 3])
    kept = np.flatnonzero((other_digits[1] != 3) | (np.arange(500) % 3 == 0))
    assert 3 in other_digits[1][kept][ask(model, other_digits[0][kept], 2)]


def test_an_empty_model_in_any_form_and_a_longer_list_agree(other_digits):
    images = other_digits[0][::5]
    every = ask(None, images, 1000)
    assert sorted(every) == list(range(100))
    assert ask(ConceptClassifier(), images, 7) == ask(Recogniser(), images, 7, n_jobs=2)
    assert ask(None, list(images), 7) == every[:7]


def test_few_symbols_and_copies():
    ring = drawn.draw(drawn.RING, 0)
    assert ask(None, [], 3) == ask(None, [ring], 0) == []
    assert ask(None, [ring], 3) == [0]
    assert sorted(ask(None, [ring] * 3, 5)) == [0, 1, 2]


def test_indices_and_errors_refer_to_the_whole_of_a_sampled_collection(other_digits, monkeypatch):
    monkeypatch.setattr(asking, "MOST_COMPARED", 100)
    images, labels = other_digits
    assert len(set(labels[ask(None, images, 15)])) >= 9
    blank = images.copy()
    blank[400:] = 0
    with pytest.raises(InkgraphError, match=r"image 4\d\d: it is blank"):
        ask(None, blank)
    with pytest.raises(InkgraphError, match="count"):
        ask(None, images, -1)
    with pytest.raises(InkgraphError, match="expected a model"):
        ask("model.json", images)
