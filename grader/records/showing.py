"""Trees as text for people, and what differs between two of them."""

from typing import TypedDict

from grader.records.encoding import Tree
from grader.records.equality import is_number, same
from grader.records.values import SEQUENCES, decode, tag

_CONTEXT = 120
_MAX_DIFFERING = 400
_MAX_LISTED = 6


class Shown(TypedDict):
    """A value as text, split around the part that differs."""

    before: str
    differs: str
    after: str


def show(tree: Tree, digits: int = 12) -> str:
    def inner(item: Tree) -> str:
        return show(item, digits)

    match tree:
        case float():
            return repr(float(f"{tree:.{digits}g}"))
        case ["list", items]:
            return f"[{', '.join(map(inner, items))}]"
        case ["tuple", items]:
            return f"({', '.join(map(inner, items))}{',' * (len(items) == 1)})"
        case ["set", items]:
            return f"{{{', '.join(map(inner, items))}}}" if items else "set()"
        case ["iterator", items]:
            return f"iter({inner(['list', items])})"
        case ["dict", keys, values]:
            pairs = (f"{inner(k)}: {inner(v)}" for k, v in zip(keys, values, strict=True))
            return f"{{{', '.join(pairs)}}}"
        case ["array", items]:
            return f"array({inner(items)})"
        case ["object", name, ["dict", keys, values]]:
            fields = (f"{k}={inner(v)}" for k, v in zip(keys, values, strict=True))
            return f"{name}({', '.join(fields)})"
        case ["other", _, text]:
            return str(text)
        case ["int", text] if len(text) > 3000:  # Python refuses to print it in decimal
            return str(text)
    return repr(decode(tree))


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[: limit // 2]} … {text[-(limit // 2) :]}"


def kind(tree: Tree) -> str:
    """The value's type in words, such as "a set"."""
    if tree is None:
        return "None"
    if isinstance(tree, bool):
        return "True or False"
    if is_number(tree):
        return "a number"
    name = tree[1] if tag(tree) in ("object", "other") else tag(tree) or "string"
    return f"{'an' if name[:1].lower() in 'aeiou' else 'a'} {name}"


def side_by_side(expected: str, actual: str) -> tuple[Shown, Shown]:
    """Both texts, cut so that their difference is in the middle."""
    start = _shared(expected, actual)
    end = _shared(expected[start:][::-1], actual[start:][::-1])
    # Whole words and numbers are easier to compare than their differing digits.
    while start and _in_word(expected[start - 1]):
        start -= 1
    while end and _in_word(expected[-end]):
        end -= 1
    return _split(expected, start, end), _split(actual, start, end)


def _shared(one: str, other: str) -> int:
    differing = (n for n, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))


def _in_word(character: str) -> bool:
    return character.isalnum() or character in "._-'"


def _split(text: str, start: int, end: int) -> Shown:
    before, after = text[:start], text[len(text) - end :]
    return {
        "before": before if start <= _CONTEXT else "…" + before[-_CONTEXT:],
        "differs": shorten(text[start : len(text) - end], _MAX_DIFFERING),
        "after": after if end <= _CONTEXT else after[:_CONTEXT] + "…",
    }


def difference(expected: Tree, actual: Tree, tolerance: float, path: str = "") -> str:
    """A sentence on the first place where the values differ. Empty where that is plain to see."""
    place = f"At {path}: " if path else ""
    shape = tag(expected)
    if kind(expected) != kind(actual):
        return f"{place}{'e' if path else 'E'}xpected {kind(expected)}, got {kind(actual)}."
    if shape == "array" and _dimensions(expected[1]) != _dimensions(actual[1]):
        return (
            f"{place}Expected the shape {_dimensions(expected[1])}, got {_dimensions(actual[1])}."
        )
    if shape in ("array", "object"):
        return difference(expected[-1], actual[-1], tolerance, path)
    if shape in ("set", "dict") and not same(["set", expected[1]], ["set", actual[1]], tolerance):
        return place + _membership(expected[1], actual[1], "keys" if shape == "dict" else "items")
    if shape in SEQUENCES or shape == "dict":
        if len(expected[1]) != len(actual[1]):
            return f"{place}Expected {len(expected[1])} items, got {len(actual[1])}."
        for index, (wanted, got) in enumerate(zip(expected[-1], actual[-1], strict=True)):
            if not same(wanted, got, tolerance):
                key = shorten(show(expected[1][index]), 40) if shape == "dict" else index
                return difference(wanted, got, tolerance, f"{path}[{key}]")
    if not path:
        return ""
    return f"{place}expected {shorten(show(expected), 60)}, got {shorten(show(actual), 60)}."


def _dimensions(tree: Tree) -> tuple[int, ...]:
    return (len(tree[1]), *_dimensions(next(iter(tree[1]), None))) if tag(tree) == "list" else ()


def _membership(expected: list[Tree], actual: list[Tree], noun: str) -> str:
    wanted, got = (dict.fromkeys(map(show, items)) for items in (expected, actual))
    sentences = []
    for label, here, there in (("Missing", wanted, got), ("Extra", got, wanted)):
        if only := [shorten(text, 40) for text in here if text not in there]:
            more = f" and {len(only) - _MAX_LISTED} more" if len(only) > _MAX_LISTED else ""
            sentences.append(f"{label} {noun}: {', '.join(only[:_MAX_LISTED])}{more}.")
    return " ".join(sentences)
