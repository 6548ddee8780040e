"""Arrays that take long to learn, as a model file carries them, so that they are learned once."""

from collections.abc import Sequence

import msgspec
import numpy as np

from inkgraph.kernels import source_digest
from inkgraph.model.cache import cache_key


class _Cache(msgspec.Struct):
    key: str
    layout: list[tuple[str, str, list[int]]]  # of each array: its type, the type stored, its shape
    arrays: list[bytes]


def encode(arrays: Sequence[np.ndarray], given: bytes) -> bytes:
    if not arrays:
        return b"null"
    stored = list(map(_halved, arrays))
    layout = [(a.dtype.str, s.dtype.str, [*a.shape]) for a, s in zip(arrays, stored, strict=True)]
    raws = [array.tobytes() for array in stored]
    return msgspec.json.encode(_Cache(_key(given, layout, raws), layout, raws))


def decode(encoded: msgspec.Raw, given: bytes) -> list[np.ndarray]:
    """The arrays, or none if the cache is absent, stale or damaged."""
    try:
        cache = msgspec.json.decode(encoded, type=_Cache)
    except msgspec.DecodeError:
        return []
    if cache.key != _key(given, cache.layout, cache.arrays):
        return []
    return [
        np.frombuffer(raw, stored).reshape(shape).astype(kind)
        for raw, (kind, stored, shape) in zip(cache.arrays, cache.layout, strict=True)
    ]


def _halved(array: np.ndarray) -> np.ndarray:
    """In 16 bits, if it is of floats and that loses nothing."""
    with np.errstate(over="ignore"):
        half = array.astype(np.float16)
    return half if array.dtype.kind == "f" and np.array_equal(half, array) else array


def _key(given: bytes, layout: object, raws: list[bytes]) -> str:
    return cache_key(given, [layout, source_digest("finding/*.py")], raws)
