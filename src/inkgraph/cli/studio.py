"""`inkgraph studio`."""

import sys
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from inkgraph.cli.output import harmless
from inkgraph.errors import require


def studio(
    model: Annotated[
        Path | None,
        Argument(help="The model file to open or start.", show_default="the last symbols-N.json"),
    ] = None,
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8642,
    host: Annotated[
        str, Option(help="The address to listen on. Any but loopback gets a token.")
    ] = "127.0.0.1",
    browser: Annotated[bool, Option(help="Open the page, if run from a terminal.")] = True,
) -> None:
    """Teach, test and correct a recogniser in the browser."""
    for library in ("fastapi", "uvicorn"):
        require(library, "studio")
    from inkgraph.studio import server
    from inkgraph.studio.guard import Access

    with server.listen(host, port) as listener:
        store, access = server.open_store(model), Access.on(host)
        url = server.address(listener, access)
        print(harmless(f"Every change is saved to {store.path.resolve()}"))
        if model is None and store.read().examples:
            print("To start afresh, name a new file: inkgraph studio NAME.json")
        print(f"The studio is at {url} (Ctrl+C stops it)", flush=True)
        if browser and sys.stdout.isatty():
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        with suppress(KeyboardInterrupt):
            server.serve(store, listener, access)
