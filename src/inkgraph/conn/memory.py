"""An associative memory in closed form: every example is an attractor, with no training."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from inkgraph.conn.features import aligned_features, pixel_features
from inkgraph.conn.person import as_batch, check_shape
from inkgraph.errors import InkgraphError
from inkgraph.ink.distort import distort
from inkgraph.match.edges.products import products

COPIES = 12  # distortions of each example that show which features are unreliable
TRUST = 3.0  # a direction is discounted once it varies this many times as much as the average


class AssociativeMemory:
    """Sees a thing as a blend of the examples, each weighted by its distance to the -sharpness.

    The weight of an example is infinite at the example itself, so it is a fixed point with a
    zero Jacobian, however close the others are.

    Parameters
    ----------
    examples : (n, h, w) array of images, or (n, d) array of vectors
    similarity : "aligned" or "cosine"
        "aligned" compares the edges of two images after undoing place, size and slant, and
        discounts what small distortions change. "cosine" compares the values as they are.
    sharpness : float
        Above 1. The higher, the more the nearest example dominates.
    """

    def __init__(
        self, examples: ArrayLike, similarity: str = "aligned", sharpness: float = 60.0
    ) -> None:
        self.examples, self.sharpness = as_batch(examples).astype(np.float32), sharpness
        if not sharpness > 1:
            raise InkgraphError(f"sharpness must be above 1, not {sharpness}")
        if similarity not in ("aligned", "cosine"):
            raise InkgraphError(f'similarity must be "aligned" or "cosine", not {similarity!r}')
        self._describe: Callable[[np.ndarray], np.ndarray] = (
            _SteadyFeatures(self.examples) if similarity == "aligned" else pixel_features
        )
        self.shape = self.examples.shape[1:]
        self._keys = self._describe(self.examples)
        self._values = self.examples.reshape(len(self.examples), -1).T.copy()

    def similarities(self, batch: np.ndarray) -> np.ndarray:
        """The cosine between the description of each thing and of each example: (n, examples)."""
        check_shape(batch, self.shape)
        return products(self._describe(np.asarray(batch)), self._keys)

    def __call__(self, batch: np.ndarray) -> np.ndarray:
        squared = np.maximum(1 - self.similarities(batch), 1e-6)  # the floor is rounding error
        exponents = self.sharpness / 2 * np.log(squared.min(axis=1, keepdims=True) / squared)
        weights = np.exp(np.maximum(exponents, -40))  # subnormal numbers would slow the product
        weights /= weights.sum(axis=1, keepdims=True)
        return products(weights, self._values).reshape(-1, *self.shape)


class _SteadyFeatures:
    """Aligned features, shrunk along the directions in which distortion moves the examples."""

    def __init__(self, examples: np.ndarray) -> None:
        features, rng = [aligned_features(examples)], np.random.default_rng(0)
        for _ in range(COPIES):
            features.append(aligned_features(distort(examples, rng, rotation=20, shear=12)))
        wobble = np.concatenate(features - np.mean(features, axis=0))
        variances, directions = np.linalg.eigh(wobble.T @ wobble)
        self.metric = (directions / np.sqrt(variances + TRUST * variances.mean() + 1e-6)).T.copy()

    def __call__(self, images: np.ndarray) -> np.ndarray:
        return pixel_features(products(aligned_features(images), self.metric))
