"""Who may sit with whom: the named networks, and a user's own graph."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from pokermodel.base import limits
from pokermodel.base.errors import InputError, quote
from pokermodel.base.names import choose
from pokermodel.base.settings import match_keys, parse_number

NETWORKS = {
    "lattice": "A square grid that wraps round at its edges.",
    "small-world": "A ring of neighbours with some links rewired (Watts–Strogatz).",
    "scale-free": "A few hubs with many links (Barabási–Albert).",
}
SEATINGS = {
    "random": "Anyone may meet anyone.",
    "stakes": "Agents with like stacks sit together.",
    **NETWORKS,
}


class Graph(NamedTuple):
    """A user's network, with its nodes numbered in their order."""

    nodes: int
    edges: tuple[tuple[int, int], ...]

    def __str__(self) -> str:
        return f"graph({self.nodes} nodes, {len(self.edges)} edges)"


def parse_seating(given: Any) -> str | Graph:
    """From a name, a NetworkX graph, or the `{nodes, edges}` table that a graph is saved as."""
    if isinstance(given, Graph):
        return given
    if hasattr(given, "adjacency"):
        number = {node: index for index, node in enumerate(given)}
        given = {"nodes": len(number), "edges": [(number[a], number[b]) for a, b in given.edges()]}
    if not isinstance(given, Mapping):
        return choose(given, SEATINGS, "seating")
    table = match_keys(given, Graph._fields, "seating key")
    nodes, edges = parse_number(table.get("nodes"), "seating's nodes", minimum=2), table.get("edges")
    if not isinstance(edges, list | tuple):
        raise InputError(f"seating's edges must be a list of pairs, not {quote(edges)}.")
    limits.EDGES.check(len(edges))
    pairs = set()
    for edge in edges:
        if not isinstance(edge, list | tuple) or len(edge) != 2:
            raise InputError(f"An edge in seating must be a pair of nodes, not {quote(edge)}.")
        low, high = sorted(
            parse_number(end, "A node in seating", minimum=0, maximum=nodes - 1) for end in edge
        )
        if low != high:
            pairs.add((low, high))
    if not pairs:
        raise InputError("The seating graph has no edges, so nobody could play.")
    return Graph(nodes, tuple(sorted(pairs)))


def lattice_width(nodes: int) -> int:
    """Node n is at column n % width of row n // width. The last row may be short."""
    return math.isqrt(nodes - 1) + 1


def network_edges(
    seating: str | Graph, nodes: int, neighbours: int, rewiring: float, seed: int
) -> np.ndarray:
    """Each edge once, as a row of two node numbers."""
    if isinstance(seating, Graph):
        return np.array(seating.edges, np.int64)
    if seating == "lattice":
        return _lattice_edges(nodes, diagonals=neighbours == 8)
    import networkx as nx

    if seating == "small-world":
        graph = nx.watts_strogatz_graph(nodes, min(neighbours, nodes), rewiring, seed=seed)
    else:
        graph = nx.barabasi_albert_graph(nodes, min(neighbours // 2, nodes - 1), seed=seed)
    return np.array(list(graph.edges), np.int64)


def _lattice_edges(nodes: int, *, diagonals: bool) -> np.ndarray:
    width, here = lattice_width(nodes), np.arange(nodes)
    row_start = here - here % width
    right = row_start + (here % width + 1) % np.minimum(width, nodes - row_start)
    down = np.where(here + width < nodes, here + width, here % width)
    pairs = [(here, right), (here, down), *([(here, right[down]), (right, down)] if diagonals else [])]
    edges = np.sort(np.vstack([np.column_stack(pair) for pair in pairs]), axis=1)
    codes = np.unique((edges[:, 0] * nodes + edges[:, 1])[edges[:, 0] != edges[:, 1]])
    return np.column_stack(np.divmod(codes, nodes))


def adjacency(edges: np.ndarray, nodes: int) -> tuple[np.ndarray, np.ndarray]:
    """Where each node's neighbours start in one long list (with its end last), and that list."""
    sources, targets = np.vstack([edges, edges[:, ::-1]]).T
    starts = np.concatenate([[0], np.cumsum(np.bincount(sources, minlength=nodes))])
    return starts.astype(np.int64), targets[np.argsort(sources, kind="stable")]
