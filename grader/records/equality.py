"""Whether two trees stand for the same value."""

import cmath
from collections.abc import Sequence

from grader.records.encoding import Tree
from grader.records.values import decode, tag

# Matching items in any order is quadratic, so past this size only the sorted order is tried.
_MAX_UNORDERED = 300


def same(expected: Tree, actual: Tree, tolerance: float) -> bool:
    if expected == actual:
        return True
    if is_number(expected):
        return is_number(actual) and _close(decode(expected), decode(actual), tolerance)
    kind = tag(expected)
    if kind is None or kind != tag(actual) or kind in ("bytes", "other"):
        return False
    if kind == "array":
        return same(expected[1], actual[1], tolerance)
    if kind == "object":
        return expected[1] == actual[1] and same(expected[2], actual[2], tolerance)
    if len(expected[1]) != len(actual[1]):
        return False
    if kind == "dict":
        if expected[1] == actual[1]:
            return _pairwise(expected[2], actual[2], tolerance)
        return _in_any_order(_items(expected), _items(actual), tolerance)
    if kind == "set":
        return _in_any_order(expected[1], actual[1], tolerance)
    return _pairwise(expected[1], actual[1], tolerance)


def is_number(tree: Tree) -> bool:
    return isinstance(tree, int | float) or tag(tree) in ("int", "complex")


def _close(expected: complex, actual: complex, tolerance: float) -> bool:
    exact = isinstance(expected, int) and isinstance(actual, int)
    if exact or isinstance(expected, bool) or isinstance(actual, bool):
        return expected == actual
    try:
        if cmath.isnan(expected):
            return cmath.isnan(actual)
        # A whole number that is one off is wrong, however large it is.
        relative = 0 if isinstance(expected, int) else tolerance
        return cmath.isclose(expected, actual, rel_tol=relative, abs_tol=tolerance)
    except OverflowError:
        return False


def _items(tree: Tree) -> list[Tree]:
    return [["tuple", [key, value]] for key, value in zip(tree[1], tree[2], strict=True)]


def _pairwise(expected: Sequence[Tree], actual: Sequence[Tree], tolerance: float) -> bool:
    return all(same(e, a, tolerance) for e, a in zip(expected, actual, strict=True))


def _in_any_order(expected: list[Tree], actual: list[Tree], tolerance: float) -> bool:
    if _pairwise(expected, actual, tolerance):
        return True
    if len(expected) > _MAX_UNORDERED:
        return False
    unmatched = list(actual)
    for item in expected:
        found = next((i for i, other in enumerate(unmatched) if same(item, other, tolerance)), None)
        if found is None:
            return False
        del unmatched[found]
    return True
