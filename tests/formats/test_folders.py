import tracemalloc

import pytest

from inkgraph.errors import InkgraphError
from inkgraph.formats.folders import labelled_files, symbol_files, symbol_names

STRAYS = [
    ".DS_Store",
    "a/Thumbs.db",
    "a/._1.png",
    "a/Desktop.ini",
    "__MACOSX/a/1.png",
    ".git/1.png",
]


def create(root, names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()


def test_symbol_files_come_in_natural_order_without_strays(tmp_path):
    wanted = ["a/2.PNG", "a/10.jpg", "a/more/1.svg", "B/1.inkml", "ж/é.tiff"]
    create(tmp_path, STRAYS + wanted[::-1])
    assert list(symbol_files([tmp_path])) == [tmp_path / name for name in wanted]


def test_a_path_given_by_name_is_always_listed(tmp_path):
    assert list(symbol_files([tmp_path / "missing.txt"])) == [tmp_path / "missing.txt"]


def test_a_link_that_loops_is_followed_once(tmp_path):
    create(tmp_path, ["a/1.png"])
    (tmp_path / "a" / "up").symlink_to(tmp_path)
    assert list(symbol_files([tmp_path])) == [tmp_path / "a" / "1.png"]


def test_labels_are_the_subfolders_names(tmp_path):
    create(tmp_path, [*STRAYS, "007/1.png", "=1+1/deep/1.png", "e\u0301/1.png", "loose.png"])
    with pytest.warns(UserWarning) as warned:
        assert [label for _, label in labelled_files(tmp_path)] == ["007", "=1+1", "é"]
    empty, hidden, loose = (str(warning.message) for warning in warned)
    assert empty.startswith(f"{tmp_path / 'a'}: it holds no images")
    assert hidden.startswith(f"{tmp_path / '.git'}: it is hidden")
    assert "1 image(s) in no subfolder" in loose


def test_a_folder_without_labels_says_what_is_expected(tmp_path):
    create(tmp_path, ["loose.png"])
    with pytest.raises(InkgraphError, match="subfolder"):
        labelled_files(tmp_path)
    with pytest.raises(InkgraphError, match="cannot list"):
        labelled_files(tmp_path / "missing")


def test_numbers_sort_by_value_whatever_their_zeros_and_length(tmp_path):
    wanted = ["0.png", "007.png", "7.png", "08.png", f"{10**30}.png", "a1.png", "a.png", "B.png"]
    create(tmp_path, wanted[::-1])
    assert [path.name for path in symbol_files([tmp_path])] == wanted


def test_a_large_folder_is_not_held_in_memory(tmp_path):
    create(tmp_path, [f"{i}.png" for i in range(3000)])
    tracemalloc.start()
    in_order = all(name.endswith(f"{i}.png") for i, name in enumerate(symbol_names([tmp_path])))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert in_order
    assert peak < 50_000


def test_files_that_are_passed_over_are_counted_and_named(tmp_path):
    create(tmp_path, [*STRAYS, "a/1.png", "a/more.zip", "a/notes.pdf"])
    with pytest.warns(UserWarning, match=r"2 file\(s\) .* left out: a.more\.zip, a.notes\.pdf$"):
        assert list(symbol_files([tmp_path])) == [tmp_path / "a/1.png"]
