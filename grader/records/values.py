"""Reads the codec's trees: whether one is well formed, and the plain value that it stands for."""

import re
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from grader.records.encoding import MAX_DEPTH, Tree

SEQUENCES = ("list", "tuple", "set", "iterator")
_HEX_INT = re.compile(r"-?0x[0-9a-f]+")
_HEX_BYTES = re.compile(r"(?:[0-9a-f]{2})*")


def tag(tree: Tree) -> str | None:
    return tree[0] if type(tree) is list else None


def is_tree(tree: object, depth: int = 0) -> bool:
    """A worker can send any JSON, so its trees are checked before anything walks them."""
    if type(tree) is not list:
        return type(tree) is not dict
    if depth > MAX_DEPTH:
        return False
    match tree:
        case ["list" | "tuple" | "set" | "iterator", list(items)]:
            return all(is_tree(item, depth + 1) for item in items)
        case ["dict", list(keys), list(values)]:
            return len(keys) == len(values) and all(is_tree(x, depth + 1) for x in keys + values)
        case ["array", ["list", _] as inner] | ["object", str(), ["dict", _, _] as inner]:
            return is_tree(inner, depth)
        case ["int", str(digits)]:
            return bool(_HEX_INT.fullmatch(digits))
        case ["bytes", str(digits)]:
            return bool(_HEX_BYTES.fullmatch(digits))
        case ["complex", float(), float()] | ["other", str(), str()]:
            return True
    return False


def _namespace(name: str, state: dict[str, Any]) -> object:
    return SimpleNamespace(**state)


def decode(
    tree: Tree, instance: Callable[[str, dict[str, Any]], object] = _namespace, key: bool = False
) -> Any:
    """The value, for an author's comparison. It raises TypeError on an unhashable key."""
    match tree:
        case ["list" | "iterator", items]:
            return [decode(item, instance) for item in items]
        case ["tuple", items]:
            return tuple(decode(item, instance, key) for item in items)
        case ["set", items]:
            return (frozenset if key else set)(decode(item, instance, True) for item in items)
        case ["dict", keys, values]:
            pairs = zip(keys, values, strict=True)
            return {decode(k, instance, True): decode(v, instance) for k, v in pairs}
        case ["array", inner]:
            import numpy

            return numpy.array(decode(inner, instance))
        case ["object", name, state]:
            return instance(name, decode(state, instance))
        case ["int", digits]:
            return int(digits, 16)
        case ["bytes", digits]:
            return bytes.fromhex(digits)
        case ["complex", real, imaginary]:
            return complex(real, imaginary)
        case ["other", _, text]:
            return text
    return tree
