"""What an explanation is made of, besides plain sentences. Reports draw these."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from graphlib import TopologicalSorter
from typing import Literal

from grader.records.figure_data import FigureData


@dataclass(frozen=True)
class Table:
    """Rows under a header. Floats are shown to six significant digits."""

    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    caption: str = ""


@dataclass(frozen=True)
class Graph:
    """A directed graph without cycles, drawn in layers from the top.

    `notes` puts a few characters under a node's name, such as its observed value.
    `trail` is a walk through the graph, along or against the arrows, that is drawn bold.
    """

    nodes: Sequence[str]
    edges: Sequence[tuple[str, str]]
    marks: Mapping[str, Literal["query", "given", "answer"]] = field(default_factory=dict)
    notes: Mapping[str, str] = field(default_factory=dict)
    trail: Sequence[str] = ()

    def __post_init__(self) -> None:
        order: TopologicalSorter[str] = TopologicalSorter()
        for parent, child in self.edges:
            if parent not in self.nodes or child not in self.nodes:
                raise ValueError(f"the edge {(parent, child)} has an end that is not in nodes")
            order.add(child, parent)
        order.prepare()  # raises on a cycle


@dataclass(frozen=True)
class Svg:
    """A drawing of the author's own: one <svg> element, and what it shows in words."""

    markup: str
    description: str


Figure = str | Table | Graph | Svg


def as_data(figure: Figure) -> FigureData:
    """The figure as JSON, which is all that a suite or a kit keeps of an explanation."""
    if isinstance(figure, str):
        return {"kind": "text", "text": figure}
    if isinstance(figure, Table):
        header = [_cell(title) for title in figure.header]
        rows = [[_cell(value) for value in row] for row in figure.rows]
        return {"kind": "table", "header": header, "rows": rows, "caption": figure.caption}
    if isinstance(figure, Graph):
        return {
            "kind": "graph",
            "nodes": list(figure.nodes),
            "edges": list(figure.edges),
            "marks": dict(figure.marks),
            "notes": dict(figure.notes),
            "trail": list(figure.trail),
        }
    if isinstance(figure, Svg):
        return {"kind": "svg", "markup": figure.markup, "description": figure.description}
    raise TypeError(f"an explanation yields text, Table, Graph or Svg, not {figure!r}")


def _cell(value: object) -> str:
    return f"{value:.6g}" if isinstance(value, float) else str(value)
