"""How long a student says that a lab took."""

import re

_WORDS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_HEDGES = re.compile(
    r"\b(?:about|around|approx(?:imately)?|roughly|maybe|probably|like|nearly|almost|over|ish"
    r"|or so|in total|total|i think|it took(?: me)?)\b\.?|(?<=\d)ish|^~|\+$|[!?]"
)
_NUMBER = r"\d{1,4}(?:\.\d+|,\d\d?)?|\.\d+"
_HOURS = r"h|hrs?|hours?"
_MINUTES = r"m|mins?|minutes?"
_AMOUNT = re.compile(rf"({_NUMBER}) ?(?:({_HOURS})|({_MINUTES}))?")
_BOTH = re.compile(
    rf"(\d{{1,3}})(?::(?=\d\d)| ?(?:{_HOURS}),? ?(?:and )?)([0-5]?\d) ?(?:{_MINUTES})?"
)
_RANGE = re.compile(r" ?(?:[-\u2013~]|\bto\b|\bor\b) ?")


def hours_in(answer: str) -> float | None:
    """A range counts as its middle. None unless the whole answer is understood."""
    text = re.sub(r"\(.*\)$", "", answer.strip().casefold()[:200])
    text = " ".join(_HEDGES.sub(" ", text).split())
    text = text.rstrip(". ").replace("half an hour", "30 minutes").replace("an hour", "1 hour")
    for number, word in enumerate(_WORDS, 1):
        text = re.sub(rf"\b{word}\b", str(number), text)
    ends = _RANGE.split(text)
    if len(ends) > 2:
        return None
    last = _AMOUNT.fullmatch(ends[-1])
    in_minutes = bool(last and last[3])  # in "30-45 min", the unit is both ends'
    low, high = _length(ends[0], in_minutes), _length(ends[-1], in_minutes)
    if low is None or high is None or low > high:
        return None
    return (low + high) / 2


def _length(text: str, in_minutes: bool) -> float | None:
    if both := _BOTH.fullmatch(text):
        return int(both[1]) + int(both[2]) / 60
    found = _AMOUNT.fullmatch(text)
    if not found:
        return None
    amount = float(found[1].replace(",", "."))
    return amount / 60 if found[3] or (in_minutes and not found[2]) else amount
