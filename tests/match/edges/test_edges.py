import drawn
import numpy as np
import pytest
from PIL import Image

from inkgraph.errors import ImageError
from inkgraph.graph.patches import to_patches
from inkgraph.ink.clean import Inks, to_inks
from inkgraph.ink.distort import warp_by, wobbles
from inkgraph.match.edges import local
from inkgraph.match.edges.maps import direction_planes, edge_maps
from inkgraph.match.edges.products import products
from inkgraph.match.edges.whitening import whitening
from inkgraph.match.edges.witness import EdgeWitness
from inkgraph.match.elastic.shapes import pose_matrices

EFF = [[(70, 10), (30, 10), (30, 90)], [(30, 45), (60, 45)]]


@pytest.mark.parametrize("shape", [(1, 1), (3, 40), (37, 16), (2, 5, 17)])
def test_the_planes_add_up_to_the_sobel_gradient(shape):
    from scipy.ndimage import correlate1d

    grey = np.random.default_rng(0).integers(256, size=shape).astype(float)
    planes, angles = direction_planes(grey), np.arange(8) * np.pi / 4
    for along, across, part in ((-1, -2, np.cos(angles)), (-2, -1, np.sin(angles))):
        slope = correlate1d(grey, [-1, 0, 1], along, mode="constant")
        sobel = correlate1d(slope, [1, 2, 1], across, mode="constant")
        assert np.allclose(part @ planes, sobel, atol=1e-2)
    assert (planes > 0).sum(axis=-2).max() <= 2


def test_whitened_rows_vary_alike_in_all_directions():
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(900, 150)) @ rng.normal(size=(150, 150))
    white = rows @ whitening(rows.T @ rows, shrink=0)
    scatter = white.T @ white
    assert np.allclose(scatter / scatter[0, 0], np.eye(150), atol=1e-5)
    assert np.isfinite(whitening(np.zeros((4, 4)))).all()


def test_a_product_is_right_and_the_same_in_any_batch():
    rows, others = np.random.default_rng(0).normal(size=(2, 21, 37)).astype(np.float32)
    assert np.allclose(products(rows, others), rows @ others.T, atol=1e-4)
    assert np.array_equal(products(rows, others)[18:19], products(rows[18:19], others))


@pytest.mark.parametrize("count", [1, 7, 32])
def test_the_local_solve_is_kernel_ridge_regression(count):
    rng = np.random.default_rng(count)
    rows = rng.random((50, 48), np.float32)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    cosines, values = rows[:1] @ rows.T, rng.random((1, count))
    (near,) = local.nearest(cosines, np.arange(50), count)
    assert near.tolist() == np.argsort(-cosines[0])[:count].tolist()
    system = local.affinity(rows[near] @ rows[near].T) + local.RIDGE * np.eye(count)
    assert np.allclose(local.solve(rows, near[None], values)[0] @ system, values, atol=1e-4)


def test_wobbles_come_in_opposite_pairs():
    places = wobbles(4, (20, 50))
    assert np.allclose(places[0] + places[1], 2 * np.indices((20, 50)), atol=1e-4)
    warped = warp_by(np.random.default_rng(0).random((1, 20, 50)).repeat(5, axis=0), places)
    assert np.array_equal(warped[0], warped[4])
    assert not np.allclose(warped[0], warped[1])


def test_size_hardly_changes_an_edge_map_and_a_pose_is_the_turned_image():
    image = drawn.draw(EFF)
    resized = [Image.fromarray(image).resize((side, side)) for side in (30, 250)]
    patches = to_patches(to_inks([image, *resized, np.rot90(image, -1), np.fliplr(image)]))
    maps = edge_maps(patches.pixels)
    assert (maps[1:3] @ maps[0]).min() > 0.98 > 0.9 > (maps[3:] @ maps[0]).max()
    poses = pose_matrices(np.array([90, 0]), np.array([False, True]))
    posed = np.vstack([edge_maps(patches.take(slice(1)).posed(pose)) for pose in poses])
    assert (posed * maps[3:]).sum(axis=1).min() > 0.98


@pytest.mark.parametrize("turns", [[], [90, 180, 270]])
def test_the_evidence_adds_up_to_the_gap_in_votes(taught_digits, other_digits, turns):
    poses = pose_matrices(np.array(turns), np.zeros(len(turns)))
    witness = EdgeWitness(
        to_patches(to_inks(taught_digits[0])),
        taught_digits[1],
        poses,
        np.ones((10, len(turns)), bool),
    )
    queries = to_patches(to_inks(other_digits[0][::100]))
    said = witness.testify(queries)
    for patch, votes, near in zip(queries.pixels, said.votes, said.near, strict=True):
        second, first = np.argsort(votes)[-2:]
        amounts = witness.evidence(patch, near, first, second)
        assert amounts.sum() == pytest.approx(votes[first] - votes[second], abs=1e-4)


def test_edges_alone_read_digits_and_find_two_at_once_far(digit_model, other_digits):
    images, labels = other_digits
    said = digit_model.recogniser_.edge_scores(to_inks(images))
    assert np.mean(said.votes.argmax(axis=1) == labels) > 0.9
    pairs = to_inks(np.concatenate([images[..., :-5], images[::-1, :, 5:]], axis=2))
    nearness = digit_model.recogniser_.edge_scores(pairs).nearness
    assert np.percentile(nearness, 90) < np.percentile(said.nearness, 25)


def test_clean_inks_are_judged_as_their_images_are(digit_model, other_digits):
    images, model = other_digits[0][:300], digit_model.recogniser_
    judged = model.judge_inks(to_inks(images))
    assert np.array_equal(judged.chances, digit_model.predict_proba(images))
    assert np.array_equal(judged.costs.argmin(axis=1), digit_model.predict(images))
    assert (
        np.mean((judged.strangeness < 1) == [d.known for d in digit_model.classify(images)]) > 0.98
    )
    blank = Inks(np.zeros(9, np.uint8), np.array([0]), np.array([[3, 3]]))
    with pytest.raises(ImageError, match="blank"):
        model.judge_inks(blank)
