"""Cases from a function's type hints and the examples in its docstring."""

import ast
import inspect
import types
import typing
from collections import abc
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum
from random import Random
from typing import Any, Literal, get_args, get_origin

from grader.exercise.authoring import Function

_WORDS = ("a", "an", "ant", "bat", "Cat", "dog", "echo", "go", "level", "noon", "Anna", "x1", "42")
_WILD: dict[type, list[Any]] = {
    int: [2**31, -(2**63) - 1, 10**30],
    float: [float("nan"), float("inf"), -float("inf"), -0.0, 1e308, 5e-324],
    str: ["ß", "e\u0301", "İ", "名前", "🙂", "\t", "a\nb", "\0"],
}
_MAX_TAME = 2500
_MAX_DEPTH = 4
_LISTS = (list, abc.Sequence, abc.MutableSequence, abc.Iterable, abc.Collection)
_SETS = (set, frozenset, abc.Set, abc.MutableSet)
_DICTS = (dict, abc.Mapping, abc.MutableMapping)


class NoHint(Exception):
    """There is no way to make a value for some parameter. The message says which."""


def typed_cases(
    function: Function, source: str, rng: Random, wild: bool
) -> Iterator[tuple[Any, ...]]:
    """Endless cases, small ones first. The constants in `source` mark likely boundaries."""
    constants = [n.value for n in ast.walk(ast.parse(source)) if isinstance(n, ast.Constant)]
    made = 0
    while True:
        made += 1
        size = 1 + made // 8 if made < 56 else rng.randint(1, 8)
        yield _Values(rng, size, constants, wild).arguments(function)


def documented_cases(function: Function) -> Iterator[tuple[Any, ...]]:
    """The literal calls on the docstring's `>>>` lines."""
    for line in (inspect.getdoc(function) or "").splitlines():
        with suppress(SyntaxError, ValueError):
            is_example, _, text = line.strip().partition(" ")
            for node in ast.walk(ast.parse(text if is_example == ">>>" else "")):
                match node:
                    case ast.Call(ast.Name(function.__name__), arguments, []):
                        yield tuple(map(ast.literal_eval, arguments))


class _Values:
    """Makes one case. Values repeat within it, so that searches find things and ties occur."""

    def __init__(self, rng: Random, size: int, constants: list[Any], wild: bool) -> None:
        self.rng = rng
        self.size = size
        self.wild = wild
        self.numbers = [c for c in constants if type(c) in (int, float) and abs(c) <= _MAX_TAME]
        self.texts = [c for c in constants if type(c) is str and len(c) <= 20 and c.isascii()]
        self.seen: dict[type, list[Any]] = {int: [], float: [], str: []}

    def arguments(self, function: Function, depth: int = 0) -> tuple[Any, ...]:
        hints = typing.get_type_hints(function.__init__ if depth else function)
        values = []
        for name, parameter in inspect.signature(function).parameters.items():
            optional = parameter.default is not parameter.empty
            hint = hints.get(name, type(parameter.default) if optional else None)
            if parameter.kind > parameter.POSITIONAL_OR_KEYWORD:
                break
            if optional and (hint is type(None) or self.rng.random() < 0.3):
                break
            if hint is None:
                raise NoHint(f"{name} has no type hint")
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
            return kind(self.several(first, depth))
        if getattr(origin, "__name__", "") in ("ndarray", "NDArray"):
            element = int if "int" in repr(hint).rpartition("dtype")[2] else float
            items = [self.scalar(element) for _ in range(self.size)]
            return __import__("numpy").array(items, element)
        if isinstance(hint, type) and issubclass(hint, Enum):
            return rng.choice(list(hint))
        if isinstance(hint, type) and inspect.isfunction(hint.__init__):  # type: ignore[misc]
            return hint(*self.arguments(hint, depth + 1))
        raise NoHint(f"values of the type {hint} cannot be made up")

    def several(self, hint: Any, depth: int) -> list[Any]:
        longest = 0 if depth > _MAX_DEPTH else max(1, self.size // (depth + 1))
        count = self.rng.choice([longest, self.rng.randint(0, longest)])
        return [self.value(hint, depth + 1) for _ in range(count)]

    def scalar(self, kind: type) -> Any:
        rng, seen = self.rng, self.seen[kind]
        if seen and rng.random() < 0.3:
            return rng.choice(seen)
        if self.wild and rng.random() < 0.15:
            return rng.choice(_WILD[kind])
        seen.append(self.text() if kind is str else kind(self.number(kind is float)))
        return seen[-1]

    def number(self, fractional: bool) -> float:
        rng = self.rng
        if self.numbers and rng.random() < 0.4:
            boundary = rng.choice(self.numbers)
            step = rng.choice([0, 0, 0, 1, -1]) * (rng.choice([0.01, 0.5]) if fractional else 1)
            whole = boundary * rng.choice([1, 1, 1, 2, 3]) if boundary > 2 else boundary
            return float(round(whole + step, 6))
        value = rng.uniform(-self.size - 1, 2 * self.size + 3)
        return round(value, rng.choice([0, 1, 2]) if fractional else 0) + 0.0

    def text(self) -> str:
        rng = self.rng
        count = rng.randint(0, self.size)
        match rng.randrange(6):
            case 0 if self.texts:
                return str(rng.choice(self.texts))
            case 1:
                letters = rng.choice(["ab", "abcAB ", "".join(self.texts) or "aeioubt"])
                return "".join(rng.choices(letters, k=count))
            case 2:
                return rng.choice(_WORDS)
            case 3:
                return rng.choice([", ", "  ", "-"]).join(rng.choices(_WORDS, k=count)) + "."
        return " ".join(rng.choices(rng.sample(_WORDS, 3), k=count))
