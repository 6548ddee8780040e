"""Running a batch on a Dask cluster, whose workers see the same files as this machine."""

import asyncio
import os
import time
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any
from uuid import uuid4

from inkgraph.errors import InkgraphError, require
from inkgraph.model.file import decode_model, encode_model
from inkgraph.model.recogniser import Recogniser
from inkgraph.tasks.batch.inputs import Chunk
from inkgraph.tasks.batch.jobs import Job, Outcome
from inkgraph.tasks.batch.workers import Done, in_order

distributed = require("distributed", "dask")

PATIENCE = 4.0  # seconds for the scheduler to answer


class Parcel:
    """A model as a value in Dask's graph, which a worker opens once and drops with its tasks."""

    def __init__(self, contents: bytes) -> None:
        self.contents = contents

    def __reduce__(self) -> tuple[Any, ...]:
        return Parcel, (self.contents,)

    @cached_property
    def model(self) -> Recogniser:
        return decode_model(self.contents)


def run_on_cluster(job: Job, model: Recogniser, chunks: Iterator[Chunk], address: str) -> Done:
    """Each chunk with its outcome, in order. Dask redoes the chunks of a worker that dies."""
    folder = f"{Path.cwd()}{os.sep}.{os.sep}"  # with a dot, so that no given path begins with it
    with _connect(address) as client:
        with warnings.catch_warnings():  # Dask advises scattering, which no lost worker survives
            warnings.filterwarnings("ignore", "Sending large graph")
            parcel = client.submit(Parcel, encode_model(model), key=f"inkgraph-model-{uuid4().hex}")
        if not client.nthreads():
            warnings.warn(f"{address} has no workers yet; waiting for one", stacklevel=1)

        def submit(chunk: Chunk) -> Any:
            return client.submit(_Task(job, folder, chunk), parcel, key=f"inkgraph-{uuid4().hex}")

        @lru_cache(1)
        def threads_at(second: int) -> int:  # workers come and go, but asking takes a round trip
            return max(1, sum(client.nthreads().values()))

        try:
            yield from in_order(submit, chunks, lambda: threads_at(int(time.monotonic())))
        except distributed.KilledWorker:
            raise InkgraphError("workers keep dying, perhaps for lack of memory") from None
        except ImportError as error:
            raise InkgraphError(
                f"install this version of inkgraph on each worker ({error})"
            ) from None
        except Exception as error:
            if client.status == "running" and not isinstance(error, CancelledError):
                raise
            raise InkgraphError(f"{address}: the scheduler stopped or restarted") from None


def _connect(address: str) -> Any:
    async def greet() -> None:
        security = distributed.Security().get_connection_args("client")
        connection = await distributed.comm.connect(address, **security)
        await connection.close()

    try:
        # A client would wait for ever on a port that is open but silent.
        asyncio.run(asyncio.wait_for(greet(), PATIENCE))
    except Exception as error:  # another kind of server can make Dask raise anything
        cause = str(error) or f"waited {PATIENCE:g} s"
        raise InkgraphError(f"{address}: no Dask scheduler answers there ({cause})") from None
    return distributed.Client(address, set_as_default=False)


class _Task:
    """One chunk's work. As an object, its items are spared Dask's search for dependencies."""

    def __init__(self, job: Job, folder: str, chunk: Chunk) -> None:
        self.job, self.folder, self.chunk = job, folder, chunk

    def __call__(self, parcel: Parcel) -> Outcome:
        chunk = [item._replace(name=os.path.join(self.folder, item.name)) for item in self.chunk]  # noqa: PTH118
        outcome = self.job(parcel.model, chunk)
        if outcome.failed:
            _check_shared(chunk)
        rows = list(map(self._as_given, outcome.rows))
        return outcome._replace(rows=rows, notes=self._as_given(outcome.notes))

    def _as_given(self, cells: Sequence[Any]) -> tuple[Any, ...]:
        return tuple(c.replace(self.folder, "") if isinstance(c, str) else c for c in cells)


def _check_shared(chunk: Chunk) -> None:
    """A file that only the worker lacks is no fault of the file's, so it must not get a row."""
    for item in chunk:
        if item.size and item.line is None and not os.access(item.name, os.F_OK):
            raise InkgraphError(
                f"{Path(item.name)}: a worker cannot see this file. "
                "Every machine needs the images at the same path"
            )
