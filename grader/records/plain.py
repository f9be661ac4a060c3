"""Turns typed records into JSON's plain data and back, checking the shape on the way in.

A dataclass or TypedDict is an object, a NamedTuple is an array, and bytes are base64. A class
with the methods `to_plain` and `from_plain` chooses its own form.
"""

from base64 import b64decode, b64encode
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import (
    Any,
    Literal,
    TypeAlias,
    TypeVar,
    Union,
    cast,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)

Json: TypeAlias = "bool | int | float | str | list[Json] | dict[str, Json] | None"
Record = TypeVar("Record")
# Types are data in this module, so only here are records handled untyped.
_Reader = Callable[[Any], Any]


class Malformed(ValueError):
    """The data does not have the shape of the record that it should be."""


def to_plain(record: object) -> Json:
    if record is None or isinstance(record, str | int | float):
        return record
    if hasattr(record, "to_plain"):
        return cast(Json, record.to_plain())
    if isinstance(record, list | tuple):
        return [to_plain(item) for item in record]
    if isinstance(record, dict):
        return {str(key): to_plain(item) for key, item in record.items()}
    if isinstance(record, bytes):
        return b64encode(record).decode()
    if is_dataclass(record):
        return {each.name: to_plain(getattr(record, each.name)) for each in fields(record)}
    raise TypeError(f"{type(record).__name__} is not a record")


def from_plain(kind: type[Record], data: object) -> Record:
    """The record of this type that the data stands for. Raises Malformed if it stands for none."""
    try:
        return cast(Record, _reader(cast(Any, kind))(data))
    except (TypeError, KeyError, ValueError) as error:
        raise Malformed(f"this is no {kind.__name__}: {error}") from None


@cache
def _reader(kind: Any) -> _Reader:
    """Works out once for each type how to read it, since a suite holds thousands of records."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Literal:
        return _one_of(arguments)
    if origin in (Union, UnionType):
        return _first_that_fits([_reader(each) for each in arguments])
    if origin is list:
        read_item = _reader(arguments[0])
        return lambda data: [read_item(item) for item in _a_list(data)]
    if origin is tuple and arguments[-1] is ...:
        read_item = _reader(arguments[0])
        return lambda data: tuple(read_item(item) for item in _a_list(data))
    if origin is tuple:
        return _in_order([_reader(each) for each in arguments], tuple)
    if origin is dict:
        read_key = int if arguments[0] is int else _reader(arguments[0])
        read_item = _reader(arguments[1])
        return lambda data: {read_key(key): read_item(item) for key, item in _a_dict(data).items()}
    if kind is object:  # checked later, by whoever knows what it should be
        return lambda data: data
    if kind is bytes:
        return b64decode
    if kind is float:
        return _exactly(int, float)
    if kind in (str, int, bool, NoneType):
        return _exactly(kind)
    return _record_reader(kind)


def _record_reader(kind: Any) -> _Reader:
    if hasattr(kind, "from_plain"):
        return cast(_Reader, kind.from_plain)
    readers = {name: _reader(hint) for name, hint in get_type_hints(kind).items()}
    if is_dataclass(kind) or is_typeddict(kind):
        return _by_name(readers, cast(Callable[..., Any], kind))
    return _in_order(list(readers.values()), kind._make)


def _by_name(readers: dict[str, _Reader], make: Callable[..., Any]) -> _Reader:
    return lambda data: make(**{name: readers[name](item) for name, item in _a_dict(data).items()})


def _in_order(readers: list[_Reader], make: _Reader) -> _Reader:
    return lambda data: make(
        [read(item) for read, item in zip(readers, _a_list(data), strict=True)]
    )


def _exactly(*kinds: type) -> _Reader:
    def read(data: object) -> object:
        if type(data) not in kinds:
            raise TypeError(f"expected {kinds[-1].__name__}, found {type(data).__name__}")
        return data

    return read


def _one_of(choices: tuple[object, ...]) -> _Reader:
    return lambda data: choices[choices.index(data)]


def _first_that_fits(readers: list[_Reader]) -> _Reader:
    def read(data: object) -> object:
        for reader in readers[:-1]:
            try:
                return reader(data)
            except (TypeError, KeyError, ValueError):
                continue
        return readers[-1](data)

    return read


_a_list = _exactly(list)
_a_dict = _exactly(dict)
