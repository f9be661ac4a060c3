"""Whether two values are the same answer."""

import cmath
from fractions import Fraction

from grader.records.values import (
    Array,
    Extended,
    Instance,
    Items,
    Number,
    Pairs,
    Value,
    Written,
    is_number,
    plain_part,
)

# Matching items in any order is quadratic, so past this size only the sorted order is tried.
_MAX_UNORDERED = 300


def same(expected: Value, actual: Value, tolerance: float) -> bool:
    if type(expected) is Extended or type(actual) is Extended:
        return _same_with_attributes(expected, actual, tolerance)
    if isinstance(expected, str):  # the commonest, as keys
        return expected == actual
    if is_number(expected):
        return is_number(actual) and _close(expected, actual, tolerance)
    match expected, actual:
        case Items("set", wanted), Items("set", got):
            return _in_any_order(wanted, got, tolerance)
        case Items(kind, wanted), Items(other_kind, got):
            return kind == other_kind and _in_order(wanted, got, tolerance)
        case Pairs() as wanted_pairs, Pairs() as got_pairs:
            return _same_pairs(wanted_pairs, got_pairs, tolerance)
        case Array(wanted_rows), Array(got_rows):
            return same(wanted_rows, got_rows, tolerance)
        case Instance(name, attributes), Instance(other_name, others):
            return name == other_name and _same_pairs(attributes, others, tolerance)
        case ((bytes() | Written() | None), _):
            return expected == actual
    return False


def _same_with_attributes(expected: Value, actual: Value, tolerance: float) -> bool:
    """Attributes count where both are of one class. Otherwise the task is the plain value."""
    match expected, actual:
        case Extended(_, Instance(name) as wanted), Extended(_, Instance(other) as got):
            if name == other and not same(wanted, got, tolerance):
                return False
    return same(plain_part(expected), plain_part(actual), tolerance)


def _close(expected: Number, actual: Number, tolerance: float) -> bool:
    if expected == actual:
        return True
    if isinstance(expected, bool) or isinstance(actual, bool):
        return False
    if isinstance(expected, int):
        return _close_to_whole(expected, actual, tolerance)
    if isinstance(expected, Fraction) and isinstance(actual, int | Fraction):
        scale = max(abs(expected), abs(Fraction(actual)), Fraction(1))
        return abs(expected - actual) <= Fraction(tolerance) * scale
    try:
        if cmath.isnan(expected):
            return cmath.isnan(actual)
        return cmath.isclose(expected, actual, rel_tol=tolerance, abs_tol=tolerance)
    except OverflowError:
        return False


def _close_to_whole(expected: int, actual: Number, tolerance: float) -> bool:
    """A whole number that is one off is wrong, however large it is. So no float takes part."""
    if isinstance(actual, int) or (not isinstance(actual, Fraction) and not cmath.isfinite(actual)):
        return False
    gap = abs(Fraction(actual.real) - expected) + abs(Fraction(actual.imag))
    return gap <= tolerance or (gap < 1 and gap <= Fraction(tolerance) * abs(expected))


def _same_pairs(expected: Pairs, actual: Pairs, tolerance: float) -> bool:
    if len(expected.pairs) != len(actual.pairs):
        return False
    if all(
        same(key, other_key, tolerance) and same(item, other_item, tolerance)
        for (key, item), (other_key, other_item) in zip(expected.pairs, actual.pairs, strict=True)
    ):
        return True
    return _in_any_order(_as_tuples(expected), _as_tuples(actual), tolerance)


def _as_tuples(mapping: Pairs) -> list[Value]:
    return [Items("tuple", list(pair)) for pair in mapping.pairs]


def _in_order(expected: list[Value], actual: list[Value], tolerance: float) -> bool:
    if len(expected) != len(actual):
        return False
    return all(same(one, other, tolerance) for one, other in zip(expected, actual, strict=True))


def _in_any_order(expected: list[Value], actual: list[Value], tolerance: float) -> bool:
    if _in_order(expected, actual, tolerance):
        return True
    if len(expected) != len(actual) or len(expected) > _MAX_UNORDERED:
        return False
    unmatched = list(actual)
    for item in expected:
        found = next((i for i, other in enumerate(unmatched) if same(item, other, tolerance)), None)
        if found is None:
            return False
        del unmatched[found]
    return True
