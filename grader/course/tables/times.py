"""Dates and times as people, spreadsheets and Moodle write them."""

import re
from collections.abc import Callable
from datetime import datetime, timedelta, timezone, tzinfo
from functools import cache

# Two defaults that differ in every field show which fields the text leaves out.
_EARLY, _LATE = datetime(2000, 1, 1), datetime(2004, 3, 3, 23, 59, 59)


def parse_time(text: str) -> datetime | None:
    """The last second of the day or minute that the text names. None if it could mean two."""
    from dateutil.parser import parse

    text = re.sub(r"^(\d{1,2})\.(\d{1,2})\.(?=\d)", r"\1/\2/", text.strip())
    may_swap = not re.match(r"\d{4}", text)
    try:
        early = parse(text, default=_EARLY, tzinfos=_offset_only)
        late = parse(text, default=_LATE, tzinfos=_offset_only, dayfirst=may_swap)
    except (ValueError, OverflowError):
        return None
    if early.date() != late.date():
        return None
    names_no_hour = early.hour != late.hour
    return late if names_no_hour else early.replace(second=late.second)


@cache
def parse_listed_time(text: str) -> datetime | None:
    """As `parse_time`, for a gradebook, which may name the month in any language."""
    if time := parse_time(text):
        return time
    is_all_numbers = re.search(r"\d+([./-])\d+\1\d+", text)  # its month could be its day
    if is_all_numbers or not re.search(r"\d{4}.*\d[:.h]\d\d", text):
        return None
    time = _reader_of_any_language()(text)
    if time is None or not 2000 <= time.year < 2100:  # another calendar's year
        return None
    return time.replace(second=59)


@cache
def _reader_of_any_language() -> Callable[[str], datetime | None]:
    """One for all dates, since it tries first the language that it last found."""
    from dateparser.date import DateDataParser  # type: ignore[import-untyped]

    settings = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
    parser = DateDataParser(try_previous_locales=True, settings=settings)
    return lambda text: parser.get_date_data(text).date_obj


def counted(count: float, unit: str) -> str:
    """Such as "1 day" or "2.5 hours"."""
    return f"1 {unit}" if count == 1 else f"{count:g} {unit}s"


def _offset_only(name: str | None, offset: int | None) -> tzinfo | None:
    """Abbreviations such as CST name several zones."""
    if name and offset is None:
        raise ValueError(name)
    return None if offset is None else timezone(timedelta(seconds=offset))
