import csv

from hypothesis import given, settings
from hypothesis import strategies as st

from inkgraph.tasks.spreadsheet import harmless, to_csv, unguarded


@settings(derandomize=True, max_examples=300)
@given(st.text("'\"=+-@1.a ,\t\n\x1b", min_size=1, max_size=5))
def test_any_label_is_one_line_that_cannot_run_and_is_read_back(label):
    _, (cell,) = csv.reader(to_csv(["label"], [[label]]).splitlines())
    assert unguarded(cell) == harmless(label)
    assert len(cell.strip()) < 2 or cell.strip()[0] not in "=@"
