"""Values as text for people."""

from fractions import Fraction
from typing import TypedDict

from grader.records.values import (
    Array,
    Extended,
    Instance,
    Items,
    Opaque,
    Pairs,
    Value,
    Written,
    is_number,
    plain_part,
)

_MAX_DECIMAL_BITS = 12_000  # Python refuses to print much larger numbers in decimal


class Shown(TypedDict):
    """A value as text, split around the part that differs."""

    before: str
    differs: str
    after: str


def show(value: Value, digits: int = 12) -> str:
    """The value as Python would write it, with floats rounded to this many digits."""

    def inner(item: Value) -> str:
        return show(item, digits)

    match value:
        case float():
            return repr(float(f"{value:.{digits}g}"))
        case int() if value.bit_length() > _MAX_DECIMAL_BITS:
            return hex(value)
        case Items("list", items):
            return f"[{', '.join(map(inner, items))}]"
        case Items("tuple", [only]):
            return f"({inner(only)},)"
        case Items("tuple", items):
            return f"({', '.join(map(inner, items))})"
        case Items("set", items):
            return f"{{{', '.join(map(inner, items))}}}" if items else "set()"
        case Items("iterator", items):
            return f"iter({inner(Items('list', items))})"
        case Pairs(pairs):
            return f"{{{', '.join(f'{inner(key)}: {inner(item)}' for key, item in pairs)}}}"
        case Array(rows):
            return f"array({inner(rows)})"
        case Instance(name, Pairs(pairs)):
            fields = (f"{key if type(key) is str else inner(key)}={inner(x)}" for key, x in pairs)
            return f"{name}({', '.join(fields)})"
        case Extended(plain, instance):
            return f"{inner(plain)} as {inner(instance)}"
        case Fraction():
            return _fraction(value, digits)
        case Written(_, text) | Opaque(_, text):
            return text
    return repr(value)


def _fraction(value: Fraction, digits: int) -> str:
    """As a decimal, unless more digits are asked for than a float has, or it is out of range."""
    if digits < 17 and abs(value) < 1e300:
        return show(float(value), digits)
    return f"Fraction({show(value.numerator)}, {show(value.denominator)})"


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[: limit // 2]} … {text[-(limit // 2) :]}"


def type_in_words(value: Value) -> str:
    """Such as "a set"."""
    value = plain_part(value)
    if value is None:
        return "None"
    if isinstance(value, bool):
        return "True or False"
    if is_number(value):
        return "a number"
    name = _type_name(value)
    return f"an {name}" if name[:1].lower() in "aeiou" else f"a {name}"


def _type_name(value: Value) -> str:
    match value:
        case Items(kind):
            return kind
        case Pairs():
            return "dict"
        case Array():
            return "array"
        case Instance(name) | Written(name) | Opaque(name):
            return name
        case bytes():
            return "bytes"
    return "string"
