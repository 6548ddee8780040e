import drawn
import numpy as np
from scipy import ndimage

from inkgraph.graph.patches import to_patches
from inkgraph.ink.clean import to_inks
from inkgraph.match.edges import patchwork as pw

BOX = [[(10, 10), (90, 10), (90, 90), (10, 90), (10, 10)]]
TOP, BOTTOM = [(30, 25), (70, 25)], [(50, 55), (50, 80)]


def patches_of(*symbols):
    return to_patches(to_inks([drawn.draw(symbol) for symbol in symbols])).pixels


def test_the_kernel_takes_the_best_shift_of_the_best_source_at_each_place():
    maps = np.random.default_rng(0).integers(-40, 40, (3, 16, 128), np.int8)
    query, *sources = maps.reshape(3, 16, 8, 16).astype(float)
    window = np.exp(-0.5 * (np.arange(-3, 4) / pw.WINDOW) ** 2)
    costs = []
    for source in sources:
        for down, across in np.indices((5, 5)).reshape(2, -1).T - 2:
            gaps = np.square(query - ndimage.shift(source, (down, 0, across), order=0)).sum(axis=1)
            gaps = ndimage.correlate(gaps, np.outer(window, window), mode="constant")
            costs.append(gaps[::2] * (1 + pw.SHIFT_COST * (down**2 + across**2)))
    expected = np.min(costs, axis=0).ravel() / (window.sum() * pw.STEP) ** 2 + pw.LEAST_MISFIT
    (found,) = pw.misfits(maps, np.array([0]), maps, np.array([1, 2]), np.array([0, 0]))
    assert np.allclose(found * len(found), expected, rtol=1e-4)


def test_a_class_may_take_one_part_from_each_example():
    examples = patches_of([*BOX, TOP], [*BOX, BOTTOM], [*BOX, TOP], [*BOX, TOP])
    classes, every = np.array([0, 0, 1, 1]), np.arange(4)
    pieced = pw.Patchwork(examples, every, classes).piece(
        patches_of([*BOX, TOP, BOTTOM]), np.ones((1, 2), bool), every[None]
    )
    both, top_only = pieced.misfits.sum(axis=1)
    assert both < 0.7 * top_only
    assert pieced.variety[0] > 0 > pieced.variety[1]
    x, y = pw.PLACES[pieced.evidence(0, 1).argmax()]
    assert abs(x) < 4 < y + 2
    votes = pieced.revised(np.array([[0.5, 0.5]]))[0]
    assert votes[0] > votes[1]
    assert np.isclose(votes.sum(), 1)
