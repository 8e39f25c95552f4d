"""The population as the browser draws it: where each agent sits, and a colour and size for each."""

from typing import Any

import networkx as nx
import numpy as np

from pokermodel.population.run import Run
from pokermodel.population.scenario.networks import lattice_width

_MOST_UNTANGLED = 400  # A force layout of more agents would take seconds.
_MOST_EDGES_DRAWN = 20_000
_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


def seating_plan(run: Run) -> dict[str, Any]:
    """A lattice's width, or a network's places (from 0 to 1) and edges, or else nothing."""
    agents = len(run.rows)
    if run.scenario.seating == "lattice":
        return {"columns": lattice_width(agents)}
    if run.edges is None:
        return {}
    places = _places(run.edges, agents, by_degree=run.scenario.seating != "small-world")
    places = (places - places.min(axis=0)) / np.maximum(np.ptp(places, axis=0), 1e-9)
    edges = run.edges[:: -(-len(run.edges) // _MOST_EDGES_DRAWN)]
    return {"places": places.round(3).tolist(), "edges": edges.tolist()}


def _places(edges: np.ndarray, agents: int, *, by_degree: bool) -> np.ndarray:
    if agents <= _MOST_UNTANGLED:
        graph = nx.empty_graph(agents)
        graph.add_edges_from(edges.tolist())
        start = None if by_degree else nx.circular_layout(graph)
        return np.array(list(nx.spring_layout(graph, k=1.5 / agents**0.5, pos=start, seed=0).values()))
    if by_degree:  # A sunflower, with the hubs in the middle.
        rank = np.argsort(np.argsort(-np.bincount(edges.ravel(), minlength=agents), kind="stable"))
        radius, angle = np.sqrt(rank), rank * _GOLDEN_ANGLE
    else:  # The ring, coiled up, so that neighbours stay side by side.
        radius = np.sqrt(np.arange(agents) + 1)
        angle = 2 * np.sqrt(np.pi) * radius
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def agent_markers(run: Run) -> bytes:
    """Each agent's strategy, and then each one's radius from 1 to 255, or 0 if dead. Area shows chips."""
    stacks = run.rows["stack"]
    radii = 1 + 254 * np.sqrt(stacks / max(stacks.max(), 2 * run.scenario.stack))
    return np.concatenate([run.rows["strategy"], radii * run.rows["alive"]]).astype(np.uint8).tobytes()
