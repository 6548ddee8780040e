"""What finding has learned from a model, as its file carries it, so that it is learned once."""

import io
import zlib
from weakref import WeakKeyDictionary

import msgspec
import numpy as np

from inkgraph.kernels import source_digest
from inkgraph.model.cache import cache_key
from inkgraph.model.recogniser import Recogniser

LEARNED: WeakKeyDictionary[Recogniser, list[np.ndarray]] = WeakKeyDictionary()

_MOST_BYTES = 2**27


class _Cache(msgspec.Struct):
    key: str
    count: int
    arrays: bytes


def encode(model: Recogniser, given: bytes) -> bytes:
    if model not in LEARNED:
        return b"null"
    buffer = io.BytesIO()
    for array in LEARNED[model]:
        halved = array.dtype == np.float32 and (array.astype(np.float16) == array).all()
        np.save(buffer, array.astype(np.float16) if halved else array)
    count, packed = len(LEARNED[model]), zlib.compress(buffer.getvalue(), 1)
    return msgspec.json.encode(_Cache(_key(given, count, packed), count, packed))


def restore(encoded: msgspec.Raw, given: bytes, model: Recogniser) -> None:
    """Give the model its arrays, unless the cache is absent, stale or damaged."""
    try:
        stored = msgspec.json.decode(encoded, type=_Cache)
    except msgspec.DecodeError:
        return
    if stored.key == _key(given, stored.count, stored.arrays):
        buffer = io.BytesIO(zlib.decompressobj().decompress(stored.arrays, _MOST_BYTES))
        arrays = [np.lib.format.read_array(buffer) for _ in range(stored.count)]
        LEARNED[model] = [a.astype(np.float32) if a.dtype == np.float16 else a for a in arrays]


def _key(given: bytes, count: int, packed: bytes) -> str:
    return cache_key(given, [count, source_digest("finding/*.py")], [packed])
