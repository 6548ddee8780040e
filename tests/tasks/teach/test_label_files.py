import pytest

from inkgraph import InkgraphError
from inkgraph.tasks.teach.label_files import listed_files


@pytest.fixture
def listed(tmp_path):
    (tmp_path / "my photos").mkdir()
    for name in ("a.png", "my photos/é.JPG"):
        (tmp_path / name).touch()

    def listed(text, encoding="utf-8"):
        (tmp_path / "labels.csv").write_bytes(text.encode(encoding))
        pairs = listed_files(tmp_path / "labels.csv")
        return [(path.relative_to(tmp_path).as_posix(), label) for path, label in pairs]

    return listed


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "path,label\na.png,007\nmy photos/é.JPG,=1+1\n",
        "a.png,007\nmy photos/e\u0301.JPG,=1+1",
        "sep=;\r\nDatei;Zeichen\r\na.png;007\r\n;\r\nmy photos\\é.JPG;=1+1\r\n",
        "My symbols,,\n\n Label ,File,\n007 , a.png,\n=1+1,my photos/é.JPG,\nChecked in May,,\n",
        'id\tfile\tclass\tnote\n1\ta.png\t="007"\tsmudged, a bit\n2\t"my photos/é.JPG"\t\'=1+1\t\n',
    ],
)
def test_a_table_is_read_however_a_spreadsheet_saved_it(listed, text, encoding):
    assert listed(text, encoding) == [("a.png", "007"), ("my photos/é.JPG", "=1+1")]


@pytest.mark.parametrize("label", ["a", "A", "/", "NA", "1.0", ",", ";", "'", "x.png"])
def test_labels_are_kept_as_written(listed, label):
    assert listed(f'path,label\na.png,"{label}"') == [("a.png", label)]


def test_labels_that_look_the_same_are_the_same(listed):
    assert {label for _, label in listed("a.png,é b\na.png,e\u0301\u00a0b\0")} == {"é b"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no column"),
        ("path,label\na.png,x\nb.png,y", "line 3: there is no file"),
        ("path,label\na.png,x\na.png,", "line 3 has no label"),
        ("n,path,label\n1,a.png,x\n2,,y", "line 3 has no path"),
        ("path,label\na.png,1,5", "line 2 has more cells"),
        ('file,label\na.png,x\na.png,"\na.png,y\n', "line 3 has a quote that is not closed"),
        ('a.png,"\na.png,y\na.png,"\n', "line 1 has a quote that is not closed"),
        ("a,alpha\na.png,beta", "line 1: there is no file"),
        ("path,label\nimage2,alpha\na.png,beta", "line 2: there is no file"),
        ("a.png,alpha\n,beta", "line 2 has no path"),
        ("label,path\nbeta,\nalpha,a.png", "line 2 has no path"),
        ("a.png,alpha\nb", "line 2 has no label"),
        ("a.png,x,y", "which column"),
        ("path,label\na.png,é", "line 2 is not UTF-8"),
    ],
)
def test_an_ambiguous_table_is_refused_with_the_cause(listed, text, message):
    with pytest.raises(InkgraphError, match=message):
        listed(text, "cp1252")
