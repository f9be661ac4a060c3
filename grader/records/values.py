"""A value that some code returned, as the judge holds it: plain data, with no behaviour.

`encoding.py` turns a live object into JSON inside the worker. `read_value` checks that JSON and
gives it these types.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, TypeAlias, TypeGuard, cast, get_args

from grader.records.encoding import MAX_DEPTH, MAX_RATIO_BITS
from grader.records.plain import Malformed

ItemsKind = Literal["list", "tuple", "set", "iterator"]
Number: TypeAlias = int | float | Fraction | complex
Value: TypeAlias = (
    "Number | str | bytes | Items | Pairs | Array | Instance | Extended | Written | Opaque | None"
)

_NUMBER_TYPES = {bool, *get_args(Number)}  # `isinstance` is slow on Fraction
_ITEMS_KINDS = get_args(ItemsKind)
_HEX_INT = re.compile(r"-?0x[0-9a-f]+")
_HEX_BYTES = re.compile(r"(?:[0-9a-f]{2})*")


@dataclass(slots=True)
class Items:
    kind: ItemsKind
    items: list[Value]


@dataclass(slots=True)
class Pairs:
    """A dict. Its keys are values too, so they cannot be the keys of a real one."""

    pairs: list[tuple[Value, Value]]

    @property
    def keys(self) -> list[Value]:
        return [key for key, _ in self.pairs]


@dataclass(slots=True)
class Array:
    """A NumPy array, as nested lists."""

    rows: Items


@dataclass(slots=True)
class Instance:
    class_name: str
    attributes: Pairs


@dataclass(slots=True)
class Extended:
    """An instance of a subclass of a plain type, with attributes of its own."""

    plain: Value
    instance: Instance


@dataclass(slots=True)
class Written:
    """A value that its text describes in full, such as a date."""

    class_name: str
    text: str


@dataclass(slots=True)
class Opaque:
    """An object that cannot be seen into. It is the same answer as nothing, not even itself."""

    class_name: str
    text: str  # its repr, which is only shown


def everything_in(value: Value) -> Iterator[Value]:
    """The value, and all that it holds at any depth."""
    yield value
    match value:
        case Items(_, items):
            for item in items:
                yield from everything_in(item)
        case Pairs(pairs):
            for key, item in pairs:
                yield from everything_in(key)
                yield from everything_in(item)
        case Array(inner) | Instance(_, inner):
            yield from everything_in(inner)
        case Extended(plain, instance):
            yield from everything_in(plain)
            yield from everything_in(instance)


def plain_part(value: Value) -> Value:
    return value.plain if isinstance(value, Extended) else value


def is_number(value: Value) -> TypeGuard[Number]:
    return type(value) in _NUMBER_TYPES


def read_value(data: object, depth: int = 0) -> Value:
    """Raises Malformed on JSON that `encode` would not write, since a worker can send any."""
    if data is None or isinstance(data, str | float | int):
        return data
    if depth > MAX_DEPTH:
        raise Malformed("the value is nested too deep")
    match data:
        case ["dict", list(keys), list(values)] if len(keys) == len(values):
            return Pairs(list(zip(_read_all(keys, depth), _read_all(values, depth), strict=True)))
        case [str(kind), list(items)] if kind in _ITEMS_KINDS:
            return Items(cast(ItemsKind, kind), _read_all(items, depth))
        case ["array", ["list", _] as rows]:
            return Array(cast(Items, read_value(rows, depth)))
        case ["object", str(name), ["dict", _, _] as attributes]:
            return Instance(name, cast(Pairs, read_value(attributes, depth)))
        case ["extended", plain, ["object", _, _] as instance]:
            inner = read_value(plain, depth + 1), read_value(instance, depth + 1)
            return Extended(inner[0], cast(Instance, inner[1]))
        case ["int", str(digits)] if _HEX_INT.fullmatch(digits):
            return int(digits, 16)
        case ["bytes", str(digits)] if _HEX_BYTES.fullmatch(digits):
            return bytes.fromhex(digits)
        case ["complex", float(real), float(imaginary)]:
            return complex(real, imaginary)
        case ["ratio", str(numerator), str(denominator)]:
            return _read_ratio(numerator, denominator)
        case ["written", str(name), str(text)]:
            return Written(name, text)
        case ["opaque", str(name), str(text)]:
            return Opaque(name, text)
    raise Malformed("this is no encoded value")


def _read_ratio(*digits: str) -> Fraction:
    if not all(map(_HEX_INT.fullmatch, digits)):
        raise Malformed("this is no ratio")
    numerator, denominator = (int(each, 16) for each in digits)
    if denominator <= 0 or numerator.bit_length() + denominator.bit_length() > MAX_RATIO_BITS:
        raise Malformed("this ratio is out of range")
    return Fraction(numerator, denominator)


def _read_all(items: list[object], depth: int) -> list[Value]:
    return [read_value(item, depth + 1) for item in items]
