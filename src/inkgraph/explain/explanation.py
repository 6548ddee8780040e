"""A decision together with the computation that made it."""

import json
import os
from pathlib import Path
from typing import Any

import numpy as np

from inkgraph.errors import InkgraphError
from inkgraph.explain import pages, pictures, sentences
from inkgraph.explain.case import Case, Reasons
from inkgraph.files import write_atomically
from inkgraph.graph.geometry import RADIUS
from inkgraph.match.matcher import Edit


class Explanation(Reasons):
    """Why an image got its label. `print` it for a few sentences, or `save` it as a page.

    Attributes
    ----------
    winner, runner_up
        The case for the label, and for the next best or the one asked about (None with one class).
    drawing, ink, graph
        The query as it was given, as it was cleaned, and as it was understood.
    edges : (spots, 3)
        x and y in the graph, and how much the edges of the grey ink there favour the winner over
        the runner-up: the log of a cost ratio before it is capped, and negative where they
        favour the runner-up.
    """

    @property
    def edits(self) -> list[Edit]:
        """The winner's edits, costliest first. Their costs add up to `cost`."""
        return self.winner.edits

    @property
    def sentences(self) -> list[str]:
        return sentences.describe(self)

    def __str__(self) -> str:
        return "\n".join(self.sentences)

    def in_pixels(self, ink: np.ndarray) -> np.ndarray:
        """An edit's `ink` or `query_ink` as (x, y) pixels of `drawing.picture()`."""
        return ink * self.graph.frame[RADIUS] + self.graph.frame[:RADIUS]

    def to_dict(self) -> dict[str, Any]:
        """Plain data that `json.dumps` takes. Ink is given in the drawing's pixels."""
        return {
            **self._case_dict(self.winner),
            "confidence": self.confidence,
            "known": self.known,
            "sentences": self.sentences,
            "alternatives": [alternative._asdict() for alternative in self.alternatives],
            "runner_up": self.runner_up and self._case_dict(self.runner_up),
            "edges": np.c_[self.in_pixels(self.edges[:, :2]), self.edges[:, 2]].round(4).tolist(),
            "graph": self.graph.to_dict(),
        }

    def to_json(self) -> str:
        return json.dumps(self.to_dict())

    def to_svg(self) -> str:
        """The query over the aligned concept, for the winner and the runner-up, and the edges."""
        return pictures.explanation_picture(self)

    def to_html(self) -> str:
        """One self-contained page."""
        return pages.render("explanation.html", why=self)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write HTML, SVG or JSON, as the file's extension says."""
        writers = {".html": self.to_html, ".svg": self.to_svg, ".json": self.to_json}
        if (writer := writers.get(Path(path).suffix.lower())) is None:
            raise InkgraphError(f"{path}: an explanation is saved as .html, .svg or .json")
        write_atomically(path, writer().encode(errors="backslashreplace"))

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def _case_dict(self, case: Case) -> dict[str, Any]:
        edits = [
            {
                "source": edit.source,
                "kind": edit.kind,
                "cost": edit.cost,
                "note": edit.note,
                "parts": list(edit.parts),
                "query_parts": list(edit.query_parts),
                "ink": self.in_pixels(edit.ink).astype(float).round(2).tolist(),
                "query_ink": self.in_pixels(edit.query_ink).astype(float).round(2).tolist(),
            }
            for edit in case.edits
        ]
        return {
            "label": case.label,
            "cost": case.cost,
            "concept": case.concept.name,
            "example": case.example and case.example.name,
            "degrees": case.degrees,
            "mirrored": case.mirrored,
            "edits": edits,
        }
