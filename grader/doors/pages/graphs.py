"""Draws a graph as SVG.

Nodes sit in layers. An edge bends only in the gaps between layers, and crosses a layer through an
empty place kept for it, so it cannot run through a node.
"""

from dataclasses import dataclass, field
from graphlib import TopologicalSorter
from itertools import pairwise

from markupsafe import Markup, escape

from grader.records.figure_data import GraphData
from grader.records.text import graph_in_words

_GAP_X, _GAP_Y, _MARGIN = 22, 40, 6
_CHARACTER = 8.6
_ARROW = 8


@dataclass(eq=False)
class _Place:
    name: str | None  # None where an edge passes through
    layer: int
    width: float = 0
    x: float = 0
    above: list["_Place"] = field(default_factory=list)
    below: list["_Place"] = field(default_factory=list)


def draw(graph: GraphData) -> Markup:
    height = 44 if graph["notes"] else 34
    nodes, routes = _layered(graph)
    places = [*nodes.values(), *(place for route in routes for place in route[1:-1])]
    layers = [[p for p in places if p.layer == n] for n in sorted({p.layer for p in places})]
    width = _arrange(layers)
    bold = {frozenset(step) for step in pairwise(graph["trail"])}
    parts = [_edge(r, height, frozenset((r[0].name, r[-1].name)) in bold) for r in routes]
    parts += [_node(place, graph, height) for place in nodes.values()]
    total = _top(len(layers), height) - _GAP_Y + _MARGIN
    return Markup(
        f'<svg class="graph" role="img" aria-label="{escape(graph_in_words(graph))}" '
        f'width="{width:.0f}" viewBox="0 0 {width:.0f} {total}">{"".join(parts)}</svg>'
    )


def _layered(graph: GraphData) -> tuple[dict[str, _Place], list[list[_Place]]]:
    edges = graph["edges"]
    parents = {name: [a for a, b in edges if b == name] for name in graph["nodes"]}
    order = list(TopologicalSorter(parents).static_order())
    layer: dict[str, int] = {}
    for name in order:
        layer[name] = max((layer[parent] + 1 for parent in parents[name]), default=0)
    for name in reversed(order):  # a root sits just above its nearest child
        if not parents[name]:
            layer[name] = min((layer[b] - 1 for a, b in edges if a == name), default=0)
    nodes = {}
    for name in graph["nodes"]:
        longest = max(len(name), 0.8 * len(graph["notes"].get(name, "")))
        nodes[name] = _Place(name, layer[name], max(40, longest * _CHARACTER + 22))
    routes = []
    for parent, child in edges:
        between = [_Place(None, n) for n in range(layer[parent] + 1, layer[child])]
        routes.append([nodes[parent], *between, nodes[child]])
        for upper, lower in pairwise(routes[-1]):
            upper.below.append(lower)
            lower.above.append(upper)
    return nodes, routes


def _arrange(layers: list[list[_Place]]) -> float:
    """Moves each place towards its neighbours, which untangles edges. Returns the width."""
    for downwards in (True, False, True):
        for layer in layers if downwards else reversed(layers):
            wish = {
                place: _middle(place.above if downwards else place.below, place) for place in layer
            }
            layer.sort(key=wish.__getitem__)
            edge = -float("inf")
            for place in layer:
                place.x = max(wish[place], edge + place.width / 2)
                edge = place.x + place.width / 2 + _GAP_X
            drift = sum(place.x - wish[place] for place in layer) / len(layer)
            for place in layer:
                place.x -= drift
    places = [place for layer in layers for place in layer]
    left = min((place.x - place.width / 2 for place in places), default=0) - _MARGIN
    for place in places:
        place.x -= left
    return max((place.x + place.width / 2 for place in places), default=0) + _MARGIN


def _middle(neighbours: list[_Place], place: _Place) -> float:
    return sum(each.x for each in neighbours) / len(neighbours) if neighbours else place.x


def _top(layer: int, height: int) -> int:
    return _MARGIN + layer * (height + _GAP_Y)


def _port(place: _Place, other: _Place, neighbours: list[_Place]) -> float:
    """Edges meet a node side by side, so that their arrowheads stay apart."""
    step = min(11, (place.width - 16) / len(neighbours)) if place.name is not None else 0
    rank = sorted(neighbours, key=lambda each: each.x).index(other)
    return place.x + (rank - (len(neighbours) - 1) / 2) * step


def _edge(route: list[_Place], height: int, bold: bool) -> str:
    steps = []
    for upper, lower in pairwise(route):
        x0, y0 = _port(upper, lower, upper.below), _top(upper.layer, height) + height
        x1, y1 = _port(lower, upper, lower.above), y0 + _GAP_Y - _ARROW
        middle = (y0 + y1) // 2
        steps.append(f"{x0:.0f} {y0}C{x0:.0f} {middle} {x1:.0f} {middle} {x1:.0f} {y1}")
    style = "edge trail" if bold else "edge"
    return (
        f'<g class="{style}"><path d="M{"L".join(steps)}"/>'
        f'<path class="tip" d="M{x1 - 4:.0f} {y1}h8l-4 {_ARROW}z"/></g>'
    )


def _node(place: _Place, graph: GraphData, height: int) -> str:
    assert place.name is not None
    top, note = _top(place.layer, height), graph["notes"].get(place.name)
    middle = top + height // 2
    text = f'<text x="{place.x:.0f}" y="{middle + (-2 if note else 5)}">{escape(place.name)}</text>'
    if note:
        text += f'<text class="note" x="{place.x:.0f}" y="{middle + 13}">{escape(note)}</text>'
    return (
        f'<g class="node {escape(graph["marks"].get(place.name, ""))}">'
        f'<rect x="{place.x - place.width / 2:.0f}" y="{top}" width="{place.width:.0f}" '
        f'height="{height}" rx="12"/>{text}</g>'
    )
