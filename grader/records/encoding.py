"""Turns any Python value into a tree of JSON, bounded in size.

None, booleans, floats, strings and small ints stand for themselves. All else is `[tag, ...]`:

    ["list" | "tuple" | "set" | "iterator", items]    ["dict", keys, values]
    ["int", hex]    ["bytes", hex]    ["complex", real, imaginary]    ["array", nested lists]
    ["object", class name, dict of attributes]        ["other", class name, repr]

Sets and dicts are sorted, so equal values nearly always give equal trees.
"""

import builtins
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from enum import Enum
from itertools import islice
from numbers import Integral, Real
from operator import itemgetter
from types import ModuleType
from typing import Any, Literal

from grader.records.plain import Json

# A private copy, so that a student who patches `isinstance` or `len` does not break this module.
globals()["__builtins__"] = dict(vars(builtins))

ValueLimit = Literal["items", "depth"]

MAX_ITEMS = 200_000
MAX_DEPTH = 100
_CHARACTERS_PER_ITEM = 10
_SMALL = 2**63
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
_key = itemgetter(0)


class TooLarge(Exception):
    """The value is past a limit."""

    def __init__(self, limit: ValueLimit) -> None:
        self.limit = limit


def encode(value: object) -> Json:
    if value is None or type(value) is float or type(value) is bool:
        return value
    return _Encoder().tree(value, 0)


def attributes(instance: object) -> dict[str, Any]:
    slots = (name for cls in type(instance).__mro__ for name in vars(cls).get("__slots__", ()))
    held = {name: getattr(instance, name) for name in slots if hasattr(instance, name)}
    held.pop("__weakref__", None)
    return {**held.pop("__dict__", {}), **getattr(instance, "__dict__", {}), **held}


def without_addresses(text: str) -> str:
    """Addresses differ from run to run, and reports must not."""
    return _ADDRESS.sub("", text)


class _Encoder:
    __slots__ = ("room",)

    def __init__(self) -> None:
        self.room = MAX_ITEMS

    def spend(self, items: int) -> None:
        self.room -= items
        if self.room < 0:
            raise TooLarge("items")

    def trees(self, items: Iterable[object], depth: int) -> list[Json]:
        if depth >= MAX_DEPTH:
            raise TooLarge("depth")
        taken = list(islice(items, self.room + 1))
        self.spend(len(taken))
        return [
            item
            if type(item) is float or (type(item) is str and len(item) < _CHARACTERS_PER_ITEM)
            else self.tree(item, depth + 1)
            for item in taken
        ]

    def tree(self, value: Any, depth: int) -> Json:
        if isinstance(value, set | frozenset):
            items: list[Any] = self.trees(value, depth)
            try:
                return ["set", sorted(items)]
            except TypeError:
                return ["set", sorted(items, key=repr)]
        if isinstance(value, dict):
            return self.mapping(value, depth)
        if value is None or type(value) is bool:
            return value
        if isinstance(value, str):
            self.spend(len(value) // _CHARACTERS_PER_ITEM)
            return str.__str__(value)
        if isinstance(value, int):
            number = int.__index__(value)
            self.spend(number.bit_length() // 32)
            return number if -_SMALL < number < _SMALL else ["int", hex(number)]
        if isinstance(value, float):
            return float.__float__(value)
        if isinstance(value, list | tuple):
            return ["list" if isinstance(value, list) else "tuple", self.trees(value, depth)]
        return self.uncommon(value, depth)

    def mapping(self, value: Mapping[Any, Any], depth: int) -> Json:
        pairs = list(zip(self.trees(value, depth), self.trees(value.values(), depth), strict=False))
        try:
            pairs.sort(key=_key)
        except TypeError:
            pairs.sort(key=lambda pair: repr(pair[0]))
        return ["dict", [key for key, _ in pairs], [item for _, item in pairs]]

    def uncommon(self, value: Any, depth: int) -> Json:
        numpy = sys.modules.get("numpy")
        if numpy and isinstance(value, numpy.ndarray | numpy.generic):
            if value.size > self.room:
                self.spend(value.size)
            plain = value.astype(float) if value.dtype.kind == "f" else value
            (tree,) = self.trees([plain.tolist()], depth)
            return ["array", tree] if value.ndim else tree
        if isinstance(value, Integral):
            return self.tree(int(value), depth)
        if isinstance(value, Real | Decimal):
            rounded = float(value)
            return self.tree(int(rounded), depth) if rounded.is_integer() else rounded
        if isinstance(value, complex):
            return ["complex", float(value.real), float(value.imag)]
        if isinstance(value, bytes | bytearray):
            self.spend(len(value) // _CHARACTERS_PER_ITEM)
            return ["bytes", bytes(value).hex()]
        if isinstance(value, Mapping):
            return self.mapping(value, depth)
        if isinstance(value, Iterator):
            return ["iterator", self.trees(value, depth)]
        name = str(type(value).__name__)[:100]
        has_state = hasattr(value, "__dict__") or hasattr(value, "__slots__")
        if has_state and not isinstance(value, type | ModuleType | Enum) and not _is_code(value):
            return ["object", name, self.mapping(attributes(value), depth)]
        return ["other", name, self.tree(without_addresses(repr(value)), depth)]


def _is_code(value: object) -> bool:
    return hasattr(value, "__code__")
