import numpy as np
import pytest

from inkgraph.read import peers
from inkgraph.read.context import Context
from inkgraph.read.lattice import PASSED, Lattice

CLASSES, PASSING = 3, 6.0
CONTEXT = Context.of([], CLASSES)


def read_again(kinds, costs, variety=0.3):
    """A line of inks that look like their `kinds`, with the taught examples' `costs` for each."""
    rng, inks = np.random.default_rng(0), np.arange(len(kinds))
    looks = rng.normal(size=(CLASSES + 1, 40))[kinds]
    looks += variety * rng.normal(size=looks.shape)
    each, none = inks.repeat(CLASSES), np.full(len(inks), PASSED)
    lattice = Lattice.of(
        Lattice(each, each + 1, np.tile(range(CLASSES), len(inks)), each, {"graph": costs.ravel()}),
        Lattice(inks, inks + 1, none, none, {"unread ink": np.full(len(inks), PASSING)}),
    )
    line = peers.Candidates(inks, np.ones(len(inks)), looks.astype(np.float32), inks >= 0)
    (search,) = peers.adapted([lattice.search(CONTEXT)], [line], CONTEXT, CLASSES)
    return search.lattice.letters[search.path].tolist()


def plain_costs(kinds):
    return 1.0 + 4 * (np.array(kinds)[:, None] != np.arange(CLASSES))


@pytest.mark.parametrize(("count", "adapts"), [(peers.LEAST, True), (peers.LEAST - 2, False)])
def test_a_misread_symbol_follows_its_likes_if_there_are_enough(count, adapts):
    kinds = [0, 1] * (count // 2)
    costs = plain_costs(kinds)
    costs[4] = 3, 1, 5
    assert (read_again(kinds, costs) == kinds) == adapts


def test_a_page_by_many_hands_is_left_to_the_examples():
    kinds = [0, 1] * 30
    costs = plain_costs(kinds)
    costs[4] = 3, 1, 5
    assert read_again(kinds, costs, variety=1.2) == costs.argmin(axis=1).tolist()


def test_a_class_that_occurs_once_is_not_outvoted():
    kinds = [0, 1] * 20 + [2]
    assert read_again(kinds, plain_costs(kinds)) == kinds


def test_an_odd_symbol_is_not_left_unread_for_being_odd():
    kinds = [0, 1, 2] * 12 + [CLASSES]
    assert PASSED not in read_again(kinds, plain_costs(kinds))
