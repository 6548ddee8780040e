import os

import pytest

from inkgraph import InkgraphError
from inkgraph.files import write_atomically, write_output


def test_a_failed_write_keeps_the_old_file_and_leaves_nothing_behind(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    write_atomically(tmp_path / "model", b"old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match=r"No space left.*model"):
        write_atomically(tmp_path / "model", b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_a_write_waits_for_a_reader_that_windows_lets_block_it(tmp_path, monkeypatch):
    denials, replace = [PermissionError(13, "Access is denied")] * 3, os.replace

    def as_on_windows(*paths):
        if denials:
            raise denials.pop()
        replace(*paths)

    monkeypatch.setattr(os, "replace", as_on_windows)
    write_atomically(tmp_path / "model", b"new")
    assert ((tmp_path / "model").read_bytes(), denials) == (b"new", [])


def test_an_output_that_was_edited_is_the_users(tmp_path):
    page = tmp_path / "page.xml"
    page.touch()
    for contents in (b"first", b"second"):
        write_output(page, contents, "a page")
    page.write_bytes(b"second, corrected")
    with pytest.raises(InkgraphError, match="is not a page as inkgraph wrote it"):
        write_output(page, b"third", "a page")
    assert page.read_bytes() == b"second, corrected"


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="there are no named pipes")
def test_only_an_ordinary_file_is_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(OSError, match="not an ordinary file"):
        write_output(tmp_path / "pipe", b"new", "a page")
    assert (tmp_path / "pipe").is_fifo()
