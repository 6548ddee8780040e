"""A graph as networkx, GraphML and JSON."""

import json
from typing import TYPE_CHECKING

from inkgraph.graph import geometry as g
from inkgraph.graph.attributes import graph_attributes, line_attributes, point_attributes
from inkgraph.graph.geometry import Attributes, Geometry

if TYPE_CHECKING:
    import networkx


def to_dict(graph: Geometry) -> Attributes:
    """Plain data. A piece is [x, y, tangent x, tangent y, share of the ink]."""
    pieces = graph.pieces[:, [g.X, g.Y, g.TANGENT_X, g.TANGENT_Y, g.SHARE]]
    pieces[:, :2] /= graph.frame[g.EXTENT]
    points = [{"id": f"P{i}", **point} for i, point in enumerate(point_attributes(graph))]
    lines = [
        {
            "id": f"L{i}",
            "points": [f"P{point}" for point in graph.lines[i]],
            **line,
            "pieces": pieces[graph.owners == i].tolist(),
        }
        for i, line in enumerate(line_attributes(graph))
    ]
    return {**graph_attributes(graph), "points": points, "lines": lines}


def to_json(graph: Geometry) -> str:
    return json.dumps(to_dict(graph))


def to_networkx(graph: Geometry) -> "networkx.Graph":
    import networkx

    data = to_dict(graph)
    points, lines = data.pop("points"), data.pop("lines")
    result = networkx.Graph(**data)
    for point in points:
        result.add_node(point.pop("id"), bipartite=0, **point)
    for line in lines:
        name, ends = line.pop("id"), line.pop("points")
        result.add_node(name, bipartite=1, **line)
        result.add_edges_from((name, point) for point in ends)
    return result


def to_graphml(graph: Geometry) -> str:
    """GraphML has no lists, so roles and pieces are written as JSON text."""
    import networkx

    result = to_networkx(graph)
    for _, node in result.nodes(data=True):
        node.update({k: json.dumps(v) for k, v in node.items() if isinstance(v, list)})
    return "\n".join(networkx.generate_graphml(result))
