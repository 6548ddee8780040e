"""The looks of a hand as a model file carries them, so that they are learned only once."""

import msgspec
import numpy as np

from inkgraph.model.cache import cache_key
from inkgraph.model.recogniser import Recogniser


class _Cache(msgspec.Struct):
    key: str
    shapes: list[list[int]]
    arrays: list[bytes]


def encode(model: Recogniser, given: bytes) -> bytes:
    """Nothing is learned for this, since an editor saves after every change."""
    if not (model.hand and "looks" in vars(model.hand)):
        return b"null"
    arrays = model.hand.looks.arrays()
    shapes, raws = [list(a.shape) for a in arrays], [a.astype("<f4").tobytes() for a in arrays]
    return msgspec.json.encode(_Cache(cache_key(given, shapes, raws), shapes, raws))


def restore(encoded: msgspec.Raw, given: bytes, model: Recogniser) -> None:
    """Give the model's hand its looks, unless the cache is absent, stale or damaged."""
    try:
        stored = msgspec.json.decode(encoded, type=_Cache)
    except msgspec.DecodeError:
        return
    if model.hand and stored.key == cache_key(given, stored.shapes, stored.arrays):
        pairs = zip(stored.arrays, stored.shapes, strict=True)
        model.hand.restore([np.frombuffer(raw, "<f4").reshape(shape) for raw, shape in pairs])
