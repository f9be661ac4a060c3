"""The shapes that a worker's replies must have, once a student's code may have written them."""

from collections.abc import Callable
from typing import Any

from grader.records.values import is_tree


def _list_of(is_item: Callable[[Any], bool], longest: int) -> Callable[[Any], bool]:
    return lambda items: type(items) is list and len(items) <= longest and all(map(is_item, items))


def _pair(first: Callable[[Any], bool], second: Callable[[Any], bool]) -> Callable[[Any], bool]:
    return lambda pair: type(pair) is list and len(pair) == 2 and first(pair[0]) and second(pair[1])


def _is_text(text: Any) -> bool:
    return type(text) is str and len(text) <= 10_000


def _is_count(number: Any) -> bool:
    return type(number) is int and 0 <= number < 2**31


def _fits(table: Any, parts: dict[str, Callable[[Any], bool]]) -> bool:
    return type(table) is dict and all(key in parts and parts[key](table[key]) for key in table)


def _has_all(table: Any, parts: dict[str, Callable[[Any], bool]]) -> bool:
    return _fits(table, parts) and len(table) == len(parts)


_OUTCOME: dict[str, Callable[[Any], bool]] = {
    "value": is_tree,
    "raised": lambda kinds: _list_of(_is_text, 50)(kinds) and bool(kinds),
    "too_large": _is_text,
    "changed": _list_of(_pair(_is_count, is_tree), 100),
    "message": _is_text,
    "trace": _list_of(_pair(_is_text, _is_count), 50),
    "printed": _is_text,
}
_TROUBLE: dict[str, Callable[[Any], bool]] = {
    "file": _is_text,
    "line": _is_count,
    "kind": _is_text,
    "message": _is_text,
    "defines": _list_of(_is_text, 10),
}
_LOADED: dict[str, Callable[[Any], bool]] = {
    "troubles": _list_of(lambda trouble: _has_all(trouble, _TROUBLE), 100),
    "callable": _list_of(_is_text, 1000),
    "short": _list_of(_is_text, 1000),
    "survey": lambda answers: type(answers) is dict and all(map(_is_text, answers.values())),
}


def is_outcome(outcome: Any) -> bool:
    if type(outcome) is not dict:
        return is_tree(outcome)
    return _fits(outcome, _OUTCOME) and len(outcome.keys() & {"value", "raised", "too_large"}) == 1


def is_detailed_outcome(reply: Any) -> bool:
    return type(reply) is dict and is_outcome(reply)


def is_loaded(reply: Any) -> bool:
    return _has_all(reply, _LOADED)
