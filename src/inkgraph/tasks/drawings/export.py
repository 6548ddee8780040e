"""Finds as whole documents: COCO, GraphML, and a page on which each one opens its reasons."""

import json
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from inkgraph.explain.pages import render
from inkgraph.finding.finder import Finder
from inkgraph.finding.strokes import segments
from inkgraph.model.recogniser import Recogniser
from inkgraph.tasks.drawings.find import Found
from inkgraph.tasks.pages.overlay import photo_url
from inkgraph.tasks.spreadsheet import harmless


class Coco:
    """Gathers pages into one COCO file, which can be corrected in a labelling tool and taught."""

    def __init__(self, labels: Sequence[Any], named: Callable[[str], str] = str) -> None:
        self._numbers, self._named = {label: i for i, label in enumerate(labels, 1)}, named
        self._images: list[dict[str, Any]] = []
        self._notes: list[dict[str, Any]] = []

    def add(self, found: Found) -> None:
        number, (height, width) = len(self._images) + 1, found.pixels.shape
        image = {"id": number, "file_name": self._named(found.file), "page": found.page}
        self._images.append(image | {"width": width, "height": height})
        for record in found.records():
            size = record.right - record.left, record.bottom - record.top
            note = {
                "id": len(self._notes) + 1,
                "image_id": number,
                "category_id": self._numbers[record.label],
            }
            note |= {"bbox": [record.left, record.top, *size], "area": size[0] * size[1]}  # type: ignore[dict-item]
            self._notes.append(note | {"iscrowd": 0, "score": record.confidence})

    def text(self) -> str:
        categories = [{"id": i, "name": str(label)} for label, i in self._numbers.items()]
        whole = {"images": self._images, "categories": categories, "annotations": self._notes}
        return json.dumps(whole) + "\n"


class GraphML:
    """Gathers the graphs of pages into one. The nodes of the second page are 2-S0 and so on."""

    def __init__(self) -> None:
        import networkx

        self._graph, self._pages = networkx.MultiGraph(), 0

    def add(self, found: Found) -> None:
        self._pages += 1
        graph, before = found.to_networkx(), f"{self._pages}-" * (self._pages > 1)
        for node, values in graph.nodes(data=True):
            text = {k: harmless(v) for k, v in values.items() if isinstance(v, str)}
            self._graph.add_node(before + node, **values | text)
        for a, b in graph.edges():
            self._graph.add_edge(before + a, before + b, f"L{self._graph.number_of_edges()}")

    def text(self) -> str:
        import networkx

        return "\n".join(networkx.generate_graphml(self._graph)) + "\n"


def overlay(pages: Sequence[Found]) -> str:
    """One self-contained page, with no script."""
    return render("finds.html", pages=pages, photo_url=photo_url, path=path)


def concepts_page(model: Recogniser) -> str:
    """The page of a model's concepts, led by what reduction leaves of its boxed examples."""
    return render(
        "reductions.html", concepts=model.concepts, reductions=reductions(model), path=path
    )


def reductions(model: Recogniser) -> Iterable[tuple[Any, np.ndarray, np.ndarray]]:
    """Of each example that finding uses: its label, and the segments that it keeps and loses."""
    finder = Finder.of(model)
    pieces, owners, kept, _ = finder.reduced
    for i, example in enumerate(finder.chosen):
        shape = 2 ** finder.scanner.sizes[i, 1:3]
        parts = (
            segments(pieces[(owners == i) & some]) * shape / shape.max() for some in (kept, ~kept)
        )
        yield model.examples[example].label, next(parts), next(parts)


def path(ends: np.ndarray) -> str:
    """Segments as the data of an SVG path."""
    return "".join(
        "M{:.6g} {:.6g}L{:.6g} {:.6g}".format(*row) for row in ends.round(3).reshape(-1, 4)
    )
