import socket
from pathlib import Path

import pytest

from inkgraph.studio import guard
from inkgraph.studio.guard import Access
from inkgraph.studio.server import open_store
from inkgraph.tasks.teach.sample import sample_examples


@pytest.mark.parametrize("host", ["localhost:8642", "127.0.0.1", "[::1]:8642", "LOCALHOST:9"])
def test_loopback_needs_no_token(client, host):
    assert client.get("/api/model", headers={"host": host}).status_code == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "example.test:8642"},
        {"host": "localhost.example.test"},
        {"host": "192.0.2.1:8642"},
        {"host": ""},
        {"origin": "http://example.test"},
        {"origin": "http://127.0.0.1:9"},
        {"origin": "null"},
    ],
)
def test_a_foreign_host_or_origin_is_refused(client, path, headers):
    assert client.get("/", headers=headers).status_code == 403
    assert client.post("/api/sample", headers=headers).status_code == 403
    assert not path.exists()


def test_only_a_wider_address_gets_a_token():
    assert [Access.on(host).token for host in ("127.0.0.1", "::1", "localhost")] == [None] * 3
    tokens = {Access.on(host).token for host in ("0.0.0.0", "::", "", "192.0.2.1")}
    assert len(tokens) == 4 and all(len(token) >= 32 for token in tokens)


def test_a_token_is_needed_for_everything_and_becomes_a_cookie(connect):
    access = Access.on("0.0.0.0")
    client, bearer = connect(access), {"authorization": f"Bearer {access.token}"}
    for url in ("/", "/api/model", "/openapi.json", "/?token=", "/?token=wröng"):
        assert client.get(url).status_code == 401
    assert client.get("/api/model", headers=bearer | {"host": "192.0.2.1"}).status_code == 200
    assert client.get("/api/model", headers=bearer | {"host": "example.test"}).status_code == 403
    assert "token" not in str(client.get(f"/?token={access.token}").url)
    assert client.get("/api/model").status_code == 200


@pytest.mark.parametrize("body", [b" " * 2000, iter([b" " * 600] * 3)], ids=["whole", "chunked"])
def test_a_large_request_is_refused(client, monkeypatch, body):
    monkeypatch.setattr(guard, "MAX_REQUEST_BYTES", 1000)
    response = client.post("/api/teach", content=body)
    assert response.status_code == 413 and "over the limit" in response.json()["detail"]


def test_no_path_that_a_request_names_is_read(client, symbol_folder):
    name = str(next(symbol_folder.rglob("*.png")))
    for symbol in ({"name": name}, {"name": name, "file": ""}, {"path": name}):
        lesson = {"examples": [{"label": "a", **symbol}]}
        assert client.post("/api/teach", json=lesson).status_code == 422
    assert client.get("/%2e%2e/app.py").status_code == 404


def test_the_page_may_load_nothing_from_outside(client):
    assert client.get("/").headers["content-security-policy"].startswith("default-src 'self'")
    assert client.get("/docs").status_code == 404


def test_a_port_in_use_gets_a_clear_message_and_leaves_no_file(run, path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, _, error = run("studio", path, "--port", taken.getsockname()[1])
    assert status == 1 and "is in use" in error and "--port" in error
    assert not path.exists()


def test_a_file_that_is_no_model_is_refused_and_kept(run, path):
    path.write_text("notes")
    status, _, error = run("studio", path, "--port", 0)
    assert (status, path.read_text()) == (1, "notes") and "not an inkgraph model" in error


def test_with_no_model_the_studio_comes_back_to_what_was_taught(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert open_store(None).path.name == "symbols-1.json"
    open_store(Path("symbols-2.json")).update(lambda model: model.with_examples(sample_examples()))
    open_store(Path("symbols-3.json"))
    assert open_store(None).path.name == "symbols-2.json"
