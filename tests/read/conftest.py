import pytest
from handwriting import LETTERS, save_lines, texts

import inkgraph


@pytest.fixture(scope="session")
def lines(tmp_path_factory):
    """Lines in which ó and ê occur, but neither ô nor é."""
    return save_lines(tmp_path_factory.mktemp("lines"), texts(14, 0, [*LETTERS, "ó", "ê"]))


@pytest.fixture(scope="session")
def model(lines):
    return inkgraph.ConceptClassifier().fit(*inkgraph.read_lines(lines))
