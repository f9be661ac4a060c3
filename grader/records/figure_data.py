"""The parts of an explanation, as suites and results keep them. Each is JSON as it stands."""

from typing import Literal, TypedDict


class TextData(TypedDict):
    kind: Literal["text"]
    text: str


class TableData(TypedDict):
    kind: Literal["table"]
    header: list[str]
    rows: list[list[str]]
    caption: str


class GraphData(TypedDict):
    kind: Literal["graph"]
    nodes: list[str]
    edges: list[tuple[str, str]]
    marks: dict[str, str]
    notes: dict[str, str]
    trail: list[str]


class SvgData(TypedDict):
    kind: Literal["svg"]
    markup: str
    description: str


FigureData = TextData | TableData | GraphData | SvgData
