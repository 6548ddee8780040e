"""A real cluster of separate processes, on the loopback address."""

import asyncio
import os
import socket
import time
from pathlib import Path

import batches
import dask.array
import dask.bag
import distributed
import drawn
import numpy as np
import psutil
import pytest

import inkgraph
from inkgraph.tasks.batch import cluster
from inkgraph.tasks.batch.inputs import Item, chunked
from inkgraph.tasks.batch.jobs import Classify


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return batches.save_model(tmp_path_factory.mktemp("cluster") / "model.json")


@pytest.fixture(scope="module")
def client():
    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_port": 0}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **settings) as local,
        distributed.Client(local, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture
def images(client, tmp_path, monkeypatch):
    """Relative paths, in a folder that the workers did not start in."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Classify, "items_a_chunk", 4)
    folder = batches.save_images(Path("images"), 60)
    (folder / "7.png").write_text("not an image")
    return folder


def models_held(client):
    def held(dask_worker):
        return [key for key in (*dask_worker.data, *dask_worker.plugins) if "model" in str(key)]

    return list(client.run(held).values())


def test_both_commands_give_what_they_give_locally(run, model, client, images):
    pen, pages = batches.save_sketches(Path("a.ndjson"), 3), batches.save_pages(Path("pages"), 5)
    for command in (
        ("classify", model, images, pen, "absent.png", (images / "0.png").resolve()),
        ("read", model, pages, images / "7.png", "--format", "csv"),
    ):
        local = run(*command, "-j", 1)
        assert "ring" in local[1]
        assert run(*command, "--scheduler", client.scheduler.address) == local


def test_a_folder_of_xml_is_what_it_is_locally(run, model, client, images):
    command = "read", model, batches.save_pages(Path("pages"), 5), "--format", "alto", "-o"
    run(*command, "here", "-j", 1)
    run(*command, "there", "--scheduler", client.scheduler.address, "--document", "book.inkgraph")
    here, there = (
        {f.name: f.read_bytes() for f in Path(it).glob("*.xml")} for it in ("here", "there")
    )
    assert (len(here), here) == (5, there)


def test_workers_hold_one_model_during_a_batch_and_none_after(model, client, images):
    job, recogniser = Classify(), inkgraph.load(model).recogniser_
    chunks = chunked(job.items([images]), 2)
    batch = cluster.run_on_cluster(job, recogniser, chunks, client.scheduler.address)
    held = [models_held(client) for _ in batch][-1]
    assert max(map(len, held)) == 1
    for _ in range(100):
        if any(models_held(client)):
            time.sleep(0.1)
    assert models_held(client) == [[], []]


def test_a_collection_gives_what_the_classifier_gives(model, client, images):
    classifier, (arrays, _) = inkgraph.load(model), drawn.examples(first_seed=50)
    expected = [(d.label, round(d.confidence, 4), d.known) for d in classifier.classify(arrays)]
    stack = dask.array.from_array(np.array(arrays), chunks=(5, 60, 60))
    paths = dask.bag.from_sequence(sorted(images.resolve().glob("?.png")), npartitions=3)
    with client.as_current():
        rows = inkgraph.classify_collection(classifier, stack).compute(scheduler=client)
        named = inkgraph.classify_collection(classifier, paths).compute(scheduler=client)
    assert [row[1:4] for row in rows] == expected
    assert [row.label for row in named[5:]] == ["plus", "ring", None, "ell", "plus"]
    assert "7.png: not a PNG" in named[7].error
    assert inkgraph.classify_collection(classifier, stack).compute(scheduler="threads") == rows
    with pytest.raises(inkgraph.InkgraphError, match="expected a Dask"):
        inkgraph.classify_collection(classifier, arrays)


def test_a_file_that_only_the_workers_lack_stops_the_batch(model, client, images):
    chunks = iter([[Item("seen by the client.png", size=100)]])
    recogniser, address = inkgraph.load(model).recogniser_, client.scheduler.address
    with pytest.raises(inkgraph.InkgraphError, match="a worker cannot see"):
        list(cluster.run_on_cluster(Classify(), recogniser, chunks, address))


def test_no_row_is_lost_when_the_workers_are_killed_midway(model, client, images):
    job, recogniser = Classify(), inkgraph.load(model).recogniser_
    chunks, before = list(chunked(job.items([images]), 2)), client.run(os.getpid)
    outcomes = []
    for _, outcome in cluster.run_on_cluster(
        job, recogniser, iter(chunks), client.scheduler.address
    ):
        outcomes.append(outcome.rows)
        if len(outcomes) == 5:
            for pid in before.values():  # both, so that only a restarted one can finish
                psutil.Process(pid).kill()
    assert outcomes == [job(recogniser, chunk).rows for chunk in chunks]
    assert not set(before.values()) & set(client.run(os.getpid).values())


def test_a_closed_port_gets_one_line(run, model, symbol_folder, monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE", 0.3)
    with socket.socket() as reserved:  # bound but not listening, so that no one else can be there
        reserved.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{reserved.getsockname()[1]}"
        status, out, err = run("classify", model, symbol_folder, "--scheduler", address)
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert f"{address}: no Dask scheduler answers" in err


def test_a_greeting_that_is_never_answered_times_out(run, model, symbol_folder, monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE", 0.1)
    monkeypatch.setattr(distributed.comm, "connect", lambda *_, **__: asyncio.sleep(600))
    assert "waited 0.1 s" in run("classify", model, symbol_folder, "--scheduler", "mock://")[2]
