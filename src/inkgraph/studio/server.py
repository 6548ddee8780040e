"""Listening on a port, and serving until interrupted."""

import errno
import gc
import re
import socket
import threading
from pathlib import Path

import uvicorn

from inkgraph.errors import InkgraphError
from inkgraph.model.recogniser import Recogniser
from inkgraph.model.store import ModelStore
from inkgraph.studio.app import create_app
from inkgraph.studio.guard import Access
from inkgraph.tasks.teach.sample import sample_examples

_OWN_NAME = re.compile(r"symbols-[0-9]+\.json")


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InkgraphError(
                f"port {port} is in use, perhaps by another studio. Choose another with --port"
            ) from None
        raise InkgraphError(f"cannot listen on {host}, port {port}: {error.strerror}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or small answers wait 40 ms
    return listener


def address(listener: socket.socket, access: Access) -> str:
    """What to open in a browser."""
    host, port = listener.getsockname()[:2]
    if host in ("0.0.0.0", "::"):
        host = socket.gethostname()
    name = f"[{host}]" if ":" in host else host
    return f"http://{name}:{port}/" + (f"?token={access.token}" if access.token else "")


def open_store(path: Path | None) -> ModelStore:
    """The model at `path`, or this folder's. Any trouble with the file shows now, not later."""
    store = ModelStore(path) if path else _last_used()
    if store.is_on_disk:
        store.read()
    else:
        store.update(lambda model: model)
    return store


def serve(store: ModelStore, listener: socket.socket, access: Access) -> None:
    threading.Thread(target=_warm_up, daemon=True).start()
    config = uvicorn.Config(
        create_app(store, access), log_level="warning", ws="none", timeout_keep_alive=60
    )
    uvicorn.Server(config).run([listener])


def _last_used() -> ModelStore:
    """Of the files that the studio names itself, the newest that holds anything."""
    files = [file for file in Path().glob("symbols-*.json") if _OWN_NAME.fullmatch(file.name)]
    files.sort(key=lambda file: file.stat().st_mtime_ns, reverse=True)
    taught = (store for store in map(ModelStore, files) if store.read().examples)
    return next(taught, ModelStore("symbols-1.json"))


def _warm_up() -> None:
    """Compile or load the kernels while the page opens, and not under the first stroke."""
    examples = sample_examples()
    Recogniser().with_examples(examples).explain(examples[0].drawing)
    gc.freeze()  # or each full collection walks numba's objects, and an answer waits for it
