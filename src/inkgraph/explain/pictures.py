"""Explanations as SVG, and pixels as a data URL."""

import base64
import io

import numpy as np
from PIL import Image

from inkgraph.explain.case import Case, Reasons
from inkgraph.explain.sentences import WORTH_SAYING, describe
from inkgraph.graph import svg
from inkgraph.graph.graph import Graph
from inkgraph.match.matcher import Edit

COLOURS = {"match": "#24292f", "missing": "#0969da", "extra": "#cf222e"}
SOURCE_COLOUR = "#c6cdd5"
FOR, AGAINST = "#1a7f37", "#e16f24"  # the edges, as they see the winner
PANEL = 260


def case_picture(case: Case, query: Graph, source: str = "concept") -> str:
    """The query over one aligned source. Each edit is a group with `data-edit`, its index."""
    edits = [
        (i, e)
        for i, e in enumerate(case.edits)
        if e.source in (source, "both") and e.kind in COLOURS
    ]
    doubts = [
        _layer(i, edit, svg.strokes(edit.query_ink, AGAINST, 0.36, opacity=0.22))
        for i, edit in enumerate(case.edits)
        if edit.kind in ("edges", "direction") and edit.cost > WORTH_SAYING * case.cost
    ]
    edits.sort(key=lambda item: item[1].kind != "match")
    under = [_layer(i, edit, _source_ink(edit)) for i, edit in edits]
    over = [_layer(i, e, svg.strokes(e.query_ink, COLOURS[e.kind], 0.07)) for i, e in edits]
    reach = max(np.abs(edit.ink).max(initial=0) for _, edit in edits)
    title = f"The drawing over the {source} of {case.label}"
    return svg.picture(doubts + under + over, title, max(svg.extent(query), 1.1 * reach), PANEL)


def edges_picture(why: Reasons) -> str:
    """The ink over a spot for each part of it, green if its edges favour the winner."""
    spots, half = why.edges, svg.extent(why.graph)
    room = 0.6 * np.linalg.norm(spots[1, :2] - spots[0, :2])
    radii = room * np.sqrt(np.abs(spots[:, 2]) / (np.abs(spots[:, 2]).max() or 1))
    circles = [
        svg.element("circle", cx=x, cy=y, r=r, fill=FOR if amount > 0 else AGAINST, opacity=0.5)
        for (x, y, amount), r in zip(spots.tolist(), radii.tolist(), strict=True)
        if r > 0.2 * room
    ]
    ink = svg.strokes(why.graph.segments(), COLOURS["match"], 0.07)
    return svg.picture([*circles, ink], "What the edges favour", 1.2 * half, PANEL)


def explanation_picture(why: Reasons) -> str:
    """The pictures of the winner, the runner-up and the edges, with captions and a key."""
    panels = [
        (f"{'not ' * i}“{case.label}”: cost {case.cost:.3f}", case_picture(case, why.graph))
        for i, case in enumerate(filter(None, (why.winner, why.runner_up)))
    ]
    key = {"matched": COLOURS["match"], "concept": SOURCE_COLOUR}
    key |= {name: COLOURS[name] for name in ("missing", "extra")}
    if len(why.edges):
        panels.append((f"the edges on “{why.label}”", edges_picture(why)))
        key |= {"edges for": FOR, "edges against": AGAINST}
    width, parts = max(2, len(panels)) * PANEL, []
    for i, (caption, panel) in enumerate(panels):
        left = (width - PANEL * len(panels)) // 2 + PANEL * i
        parts.append(svg.element("g", panel, transform=f"translate({left} 34)"))
        middle = left + PANEL // 2
        parts.append(svg.element("text", svg.text(caption), x=middle, y=26, text_anchor="middle"))
    for i, (name, colour) in enumerate(key.items()):
        x, y = 40 + 116 * i, PANEL + 52
        parts.append(svg.element("rect", x=x, y=y - 8, width=22, height=6, rx=3, fill=colour))
        parts.append(svg.element("text", name, x=x + 30, y=y, font_size=14))
    paper = svg.element("rect", width="100%", height="100%", fill="#fff")
    return svg.element(
        "svg",
        svg.element("title", svg.text(describe(why)[0])) + paper + "".join(parts),
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {width} {PANEL + 68}",
        width=width,
        height=PANEL + 68,
        font_family="system-ui, sans-serif",
        font_size=17,
        fill=svg.INK,
    )


def data_url(pixels: np.ndarray) -> str:
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, "PNG")
    return f"data:image/png;base64,{base64.b64encode(buffer.getvalue()).decode()}"


def _source_ink(edit: Edit) -> str:
    if edit.kind == "missing":
        return svg.strokes(edit.ink, COLOURS["missing"], 0.2, opacity=0.6)
    return svg.strokes(edit.ink, SOURCE_COLOUR, 0.2)


def _layer(index: int, edit: Edit, content: str) -> str:
    title = svg.element("title", svg.text(f"{edit.note}: {edit.cost:.4f}"))
    return svg.element("g", title + content, class_=edit.kind, data_edit=index)
