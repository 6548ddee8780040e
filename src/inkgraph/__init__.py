"""Learn a hand-drawn symbol from one to five examples, and see why it was recognised."""

from importlib import import_module
from typing import Any

# Exports load on first use, so that `inkgraph --help` imports neither numba nor scikit-learn.
_EXPORTS = {
    "ConceptClassifier": "model.classifier",
    "Decision": "explain.decision",
    "Explanation": "explain.explanation",
    "formation": "explain.formation",
    "Graph": "graph.graph",
    "load": "model.classifier",
    "to_graph": "graph.extract",
    "InkgraphError": "errors",
    "graph_edit_distance": "match.exact.distance",
    "graph_edit_distance_matrix": "match.exact.matrix",
    "Strokes": "ink.strokes",
    "read_drawings": "ink.drawing",
    "read_labelled": "tasks.teach.learn",
    "read_lines": "tasks.teach.transcribed",
    "read_boxes": "tasks.teach.boxes",
    "read_sheet": "tasks.pages.sheet",
    "read_page": "tasks.pages.read",
    "read_pages": "tasks.pages.read",
    "group_page": "tasks.pages.group",
    "find": "tasks.drawings.find",
    "search": "tasks.drawings.search",
    "ask": "tasks.ask",
    "audit": "tasks.audit",
    "classify_collection": "tasks.batch.collection",
}
__all__ = list(_EXPORTS)


def __getattr__(name: str) -> Any:
    if name == "conn":
        return import_module("inkgraph.conn")
    if name not in _EXPORTS:
        raise AttributeError(f"module 'inkgraph' has no attribute {name!r}")
    return getattr(import_module(f"inkgraph.{_EXPORTS[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "conn"]
