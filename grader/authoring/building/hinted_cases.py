"""Cases from a function's type hints and the examples in its docstring."""

import inspect
import math
import re
import types
import typing
from collections import abc
from collections.abc import Iterator
from enum import Enum
from itertools import count
from random import Random
from typing import Any, Literal, get_args, get_origin

from grader.authoring.building.domain import Domain
from grader.authoring.decorators import Function

_WORDS = ("a", "an", "ant", "bat", "Cat", "dog", "echo", "go", "level", "noon", "Anna", "x1", "42")
_WILD: dict[type, list[Any]] = {
    int: [2**31, -(2**63) - 1, 10**30],
    float: [float("nan"), float("inf"), -float("inf"), -0.0, 1e308, 5e-324],
    str: ["ß", "e\u0301", "İ", "名前", "🙂", "\t", "a\nb", "\0"],
}
_MAX_TAME = 2500
_MAX_DEPTH = 4
_SMALL, _WIDE, _LARGE_ANSWER = 20, 200, 100_000
_LISTS = (list, abc.Sequence, abc.MutableSequence, abc.Iterable, abc.Collection)
_SETS = (set, frozenset, abc.Set, abc.MutableSet)
_DICTS = (dict, abc.Mapping, abc.MutableMapping)


class CannotMakeValue(Exception):
    """There is no way to make a value for some parameter. The message says which."""


def typed_cases(
    function: Function, domain: Domain, rng: Random, wild: bool
) -> Iterator[tuple[Any, ...]]:
    """Endless cases, small ones first."""
    yield from domain.examples
    for made in count(1):
        size = 1 + made // 8 if made < 56 else rng.randint(1, 8)
        yield _Values(rng, size, domain, wild).arguments(function)


def is_a_trap(arguments: tuple[Any, ...], expected: object) -> bool:
    """Whether a large number gives a larger answer, which a simple right method is too slow for."""
    is_large = any(type(each) is int and each > _SMALL for each in arguments)
    if isinstance(expected, int | float):
        return is_large and abs(expected) > _LARGE_ANSWER
    return is_large and (len(str(expected)) > 2000 or bool(re.search(r"\d{7}|0x", str(expected))))


def _hint_like(value: Any) -> Any:
    if isinstance(value, dict) and value:
        return types.GenericAlias(dict, tuple(map(_hint_like, next(iter(value.items())))))
    if isinstance(value, tuple):
        return types.GenericAlias(tuple, tuple(map(_hint_like, value)))
    if isinstance(value, list | set) and value:
        return types.GenericAlias(type(value), _hint_like(next(iter(value))))
    return type(value)


class _Values:
    """Makes one case. Values repeat within it, so that searches find things and ties occur."""

    def __init__(self, rng: Random, size: int, domain: Domain, wild: bool) -> None:
        self.rng = rng
        self.size = size
        self.domain = domain
        self.wild = wild
        self.least = domain.least_item
        self.widest = 0
        constants = domain.constants
        self.numbers = [c for c in constants if type(c) in (int, float) and abs(c) <= _MAX_TAME]
        self.texts = [c for c in constants if type(c) is str and len(c) <= 20 and c.isascii()]
        self.seen: dict[type, list[Any]] = {int: [], float: [], str: []}

    def arguments(self, function: Function, depth: int = 0) -> tuple[Any, ...]:
        parameters = inspect.signature(function).parameters
        hints = typing.get_type_hints(function.__init__ if depth else function)
        if not depth:
            fullest = max(self.domain.examples, key=lambda case: len(repr(case)), default=())
            hints = dict(zip(parameters, map(_hint_like, fullest), strict=False)) | hints
            if all(hints.get(name) is int for name in parameters):
                self.least = self.domain.least
                self.widest = 0 if self.domain.is_recursive else _WIDE
        values = []
        for name, parameter in parameters.items():
            optional = parameter.default is not parameter.empty
            hint = hints.get(name, type(parameter.default) if optional else None)
            if parameter.kind > parameter.POSITIONAL_OR_KEYWORD:
                break
            if optional and (hint is type(None) or self.rng.random() < 0.3):
                break
            if hint is None:
                raise CannotMakeValue(f"{name} has no type hint")
            values.append(self.value(hint, depth))
        return tuple(values)

    def value(self, hint: Any, depth: int) -> Any:
        origin, inner, rng = get_origin(hint) or hint, get_args(hint), self.rng
        first = inner[0] if inner else int
        if origin in (typing.Union, types.UnionType):
            ending = depth > _MAX_DEPTH and type(None) in inner
            return None if ending else self.value(rng.choice(inner), depth)
        if origin is Literal:
            return rng.choice(inner)
        if hint is type(None):
            return None
        if hint is bool:
            return rng.random() < 0.5
        if hint in (int, float, str):
            return self.scalar(hint)
        if hint is bytes:
            return self.scalar(str).encode()
        if hint in (Any, object) or isinstance(hint, typing.TypeVar):
            return self.scalar(int)
        if origin is tuple and inner and inner[-1] is not ...:
            return tuple(self.value(item, depth + 1) for item in inner)
        if origin in _DICTS:
            keys = self.several(inner[0] if inner else str, depth)
            return {key: self.value(inner[1] if inner else int, depth + 1) for key in keys}
        if origin in (*_LISTS, *_SETS, tuple):
            kind = origin if origin in (tuple, frozenset) else set if origin in _SETS else list
            items = self.several(first, depth)
            in_order = self.domain.is_sorted and first in (int, float, str)
            return kind(sorted(items) if in_order else items)
        if getattr(origin, "__name__", "") in ("ndarray", "NDArray"):
            element = int if "int" in repr(hint).rpartition("dtype")[2] else float
            shape = [rng.randint(1, 3), self.size]
            if not self.domain.has_matrices:
                del shape[0]
            items = [self.scalar(element) for _ in range(math.prod(shape))]
            return __import__("numpy").array(items, element).reshape(shape)
        if isinstance(hint, type) and issubclass(hint, Enum):
            return rng.choice(list(hint))
        if isinstance(hint, type) and inspect.isfunction(hint.__init__):  # type: ignore[misc]
            return hint(*self.arguments(hint, depth + 1))
        raise CannotMakeValue(f"values of the type {hint} cannot be made up")

    def several(self, hint: Any, depth: int) -> list[Any]:
        longest = 0 if depth > _MAX_DEPTH else max(1, self.size // (depth + 1))
        length = self.rng.choice([longest, self.rng.randint(0, longest)])
        return [self.value(hint, depth + 1) for _ in range(length)]

    def scalar(self, kind: type) -> Any:
        rng, seen = self.rng, self.seen[kind]
        if seen and rng.random() < 0.3:
            return rng.choice(seen)
        if self.wild and rng.random() < 0.15:
            return rng.choice(_WILD[kind])
        value: Any = self.text() if kind is str else kind(self.number(kind is float))
        if kind is not str and self.least is not None and value < self.least:
            value = abs(value) + self.least
        seen.append(value)
        return value

    def number(self, fractional: bool) -> float:
        rng = self.rng
        if self.widest and self.size > 3 and rng.random() < 0.5:
            factor = rng.randint(2, math.isqrt(self.widest))
            return rng.choice([rng.randint(0, self.widest), factor**2, factor * rng.randint(2, 13)])
        if self.numbers and rng.random() < 0.4:
            boundary = rng.choice(self.numbers)
            step = rng.choice([0, 0, 0, 1, -1]) * (rng.choice([0.01, 0.5]) if fractional else 1)
            whole = boundary * rng.choice([1, 1, 1, 2, 3]) if boundary > 2 else boundary
            return float(round(whole + step, 6))
        value = rng.uniform(-self.size - 1, 2 * self.size + 3)
        return round(value, rng.choice([0, 1, 2]) if fractional else 0) + 0.0

    def text(self) -> str:
        rng = self.rng
        length = rng.randint(0, self.size)
        match rng.randrange(6):
            case 0 if self.texts:
                return str(rng.choice(self.texts))
            case 1:
                letters = rng.choice(["ab", "abcAB ", "".join(self.texts) or "aeioubt"])
                return "".join(rng.choices(letters, k=length))
            case 2:
                return rng.choice(_WORDS)
            case 3:
                gaps = [", ", "  ", "-"]
                if self.domain.has_whitespace:
                    gaps += ["\t", "\n"]
                return rng.choice(gaps).join(rng.choices(_WORDS, k=length)) + "."
        return " ".join(rng.choices(rng.sample(_WORDS, 3), k=length))
