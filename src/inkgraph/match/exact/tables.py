"""networkx graphs and the caller's costs, checked and turned into arrays."""

from collections.abc import Callable, Hashable
from itertools import product
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
from numpy.typing import ArrayLike

from inkgraph.errors import InkgraphError
from inkgraph.match.exact.bundles import Bundles, bundle, bundled_costs, edge_mapping
from inkgraph.match.exact.problem import Adjacency, Costs, adjacency, check_size
from inkgraph.match.exact.solver import Solution, solve

Cost = Callable[..., float] | ArrayLike | None
Match = Callable[[dict, dict], bool] | None
_HUGE = 1e200  # larger costs count as infinite, so that no sum overflows


class Parts(NamedTuple):
    """The nodes or the edges of a graph, in networkx's order."""

    names: list[Hashable]
    attributes: list[dict]


class Indexed(NamedTuple):
    """A graph, read once for any number of comparisons."""

    nodes: Parts
    edges: Parts
    adjacency: Adjacency  # of the bundles
    bundles: Bundles
    directed: bool

    @property
    def is_plain(self) -> bool:
        """Whether each bundle is just one undirected edge."""
        return not self.directed and len(self.adjacency.edges) == len(self.edges.names)


class CostModel(NamedTuple):
    """The cost arguments of `graph_edit_distance`, in the order of `Costs`."""

    node_subst_cost: Cost = None
    node_del_cost: Cost = None
    node_ins_cost: Cost = None
    edge_subst_cost: Cost = None
    edge_del_cost: Cost = None
    edge_ins_cost: Cost = None
    node_match: Match = None
    edge_match: Match = None

    def tabulate(self, g1: Indexed, g2: Indexed) -> Costs:
        """The cost of every edit that could turn `g1` into `g2`."""
        if g1.directed != g2.directed:
            raise InkgraphError(
                "One graph is directed and the other is not. Call to_directed() on the other, "
                "which makes each of its edges a pair of opposite ones."
            )
        check_size(len(g1.edges.names), len(g2.edges.names))
        return Costs(
            self._table("node_subst_cost", _mismatch(self.node_match), g1.nodes, g2.nodes),
            self._table("node_del_cost", 1.0, g1.nodes),
            self._table("node_ins_cost", 1.0, g2.nodes),
            self._table("edge_subst_cost", _mismatch(self.edge_match), g1.edges, g2.edges),
            self._table("edge_del_cost", 1.0, g1.edges),
            self._table("edge_ins_cost", 1.0, g2.edges),
        )

    def _table(self, name: str, default: Cost, *axes: Parts) -> np.ndarray:
        cost = default if getattr(self, name) is None else getattr(self, name)
        shape = tuple(len(axis.names) for axis in axes)
        if callable(cost):
            values = [cost(*parts) for parts in product(*(axis.attributes for axis in axes))]
            table = _numbers(name, values, (len(values),)).reshape(shape)
        else:
            table = _numbers(name, cost, shape)
        if not table.min(initial=0) >= 0:
            where = np.argwhere(~(table >= 0))[0]
            parts = " and ".join(repr(axis.names[i]) for axis, i in zip(axes, where, strict=True))
            raise InkgraphError(f"{name} is {table[*where]} for {parts}. It must be 0 or more.")
        table[table > _HUGE] = np.inf
        return table


def index(graph: Any) -> Indexed:
    """Number the nodes and edges of a networkx graph, or of anything with `to_networkx()`."""
    if hasattr(graph, "to_networkx"):
        graph = graph.to_networkx()
    if not isinstance(graph, nx.Graph):
        raise InkgraphError(f"Expected a networkx graph, not {type(graph).__name__}.")
    nodes, directed = dict(graph.nodes(data=True)), graph.is_directed()
    listed = graph.edges(data=True, keys=True) if graph.is_multigraph() else graph.edges(data=True)
    edges = {edge[:-1]: edge[-1] for edge in listed}
    number = {node: i for i, node in enumerate(nodes)}
    ends, bundles = bundle([(number[edge[0]], number[edge[1]]) for edge in edges], directed)
    return Indexed(
        Parts(list(nodes), list(nodes.values())),
        Parts(list(edges), list(edges.values())),
        adjacency(len(nodes), ends),
        bundles,
        directed,
    )


def search(g1: Indexed, g2: Indexed, costs: Costs, *limits: Any) -> Solution:
    """`solve`, with its `limits`, for graphs of any kind."""
    graphs = g1.adjacency, g2.adjacency
    if g1.is_plain and g2.is_plain:
        return solve(*graphs, costs, *limits)
    edges = costs, g1.bundles, g2.bundles, g1.directed
    found = solve(*graphs, bundled_costs(*edges), *limits)
    return found._replace(edge_mapping=edge_mapping(found, graphs, *edges))


def _mismatch(match: Match) -> Cost:
    return 0.0 if match is None else lambda a, b: 0.0 if match(a, b) else 1.0


def _numbers(name: str, values: Any, shape: tuple[int, ...]) -> np.ndarray:
    """A new array of that shape, from one number or from as many as it holds."""
    try:
        given = np.asarray(values, np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise InkgraphError(f"{name} must give one number for each edit: {error}") from error
    if given.shape not in (shape, ()) and not (given.size == 0 and 0 in shape):
        raise InkgraphError(f"{name} gives an array of shape {given.shape}, not {shape}.")
    return np.full(shape, given if given.size else 0.0)
