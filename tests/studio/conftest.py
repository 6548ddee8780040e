import os
import shutil

import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect
from studio_rig import Studio, chromium, hold

from inkgraph.model.store import ModelStore
from inkgraph.studio.app import create_app
from inkgraph.studio.guard import Access

# In milliseconds. The first answer may wait for kernels to compile.
PATIENCE = int(os.environ.get("BROWSER_PATIENCE", 120_000))

expect.set_options(timeout=PATIENCE)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.json"


@pytest.fixture
def connect(path):
    """Start an application on the model file, and call it with no socket."""

    def connect(access=None):
        app = create_app(ModelStore(path), access or Access())
        return TestClient(app, base_url="http://127.0.0.1:8642")

    return connect


@pytest.fixture
def client(connect):
    return connect()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Studio(tmp_path_factory.mktemp("studio") / "model.json") as studio:
        yield studio


@pytest.fixture(scope="module")
def browser():
    names = os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"
    if not (found := next(filter(None, map(shutil.which, names)), None)):
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("the browser tests need Chromium: put it on PATH, or set CHROMIUM to its file")
    with chromium(found) as browser:
        yield browser


@pytest.fixture
def tab(browser, server):
    """Opens tabs on an empty model. A script error or a request to elsewhere fails the test."""
    hold(server, [])
    contexts, faults = [], []

    def tab(**options):
        contexts.append(context := browser.new_context(**options))
        context.set_default_timeout(PATIENCE)
        context.on("request", lambda r: server.url in r.url or faults.append(r.url))
        context.on("weberror", lambda error: faults.append(error.error))
        page = context.new_page()
        page.goto(server.url)
        return page

    yield tab
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(tab):
    return tab()
