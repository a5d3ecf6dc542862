"""Finds the periods that a query names, such as "last week" or "in May 2023". English, in UTC."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
NUMBERS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]

_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_UNIT = r"(?P<unit>day|week|month|year)s?"
_COUNT = rf"(?P<count>\d{{1,3}}|an?|{'|'.join(NUMBERS)})"

_TELLS_TIME = re.compile(
    r"\b(?:yesterday|today|tonight|tomorrow|ago|recently|(?:19|20)\d\d"
    r"|(?:last|next|this) (?:week|weekend|month|year|night|spring|summer|autumn|fall|winter|\w+day))\b",
    re.IGNORECASE,
)


class Period(NamedTuple):
    start: float
    end: float


Fields = dict[str, str]
Bounds = tuple[datetime, datetime]


def tells_time(text: str) -> bool:
    return _TELLS_TIME.search(text) is not None


def periods(query: str, now: float) -> list[Period]:
    text = " ".join(query.lower().split())
    if not _HINT.search(text):
        return []
    today = datetime.fromtimestamp(now, UTC).replace(hour=0, minute=0, second=0, microsecond=0)
    found = []
    for pattern, read in _FORMS:
        for match in pattern.finditer(text):
            with suppress(ValueError, OverflowError):  # "30 February" names no period.
                start, end = read({name: value for name, value in match.groupdict().items() if value}, today)
                open_ended = text.endswith("since ", 0, match.start()) or match.group().startswith("since ")
                found.append(Period(start.timestamp(), max(now, end.timestamp()) if open_ended else end.timestamp()))
        text = pattern.sub("|", text)
    return found


def without_periods(query: str) -> str:
    text = " ".join(query.lower().split())
    for pattern, _ in _FORMS:
        text = pattern.sub("|", text)
    return text


def _whole(unit: str, day: datetime, back: int = 0) -> Bounds:
    """The calendar day, week, month or year that lies `back` of them before the one that holds `day`."""
    if unit in ("day", "week"):
        length = timedelta(days=1 if unit == "day" else 7)
        start = day - timedelta(days=day.weekday() if unit == "week" else 0) - back * length
        return start, start + length
    months = 1 if unit == "month" else 12
    first = ((day.year * 12 + day.month - 1) // months - back) * months
    start, end = (datetime(month // 12, month % 12 + 1, 1, tzinfo=UTC) for month in (first, first + months))
    return start, end


def _calendar(fields: Fields, today: datetime) -> Bounds:
    """A date without a year is the latest one that has begun."""
    month = fields.get("month", "1")
    number = int(month) if month.isdigit() else MONTHS.index(month[:3]) + 1
    day = int(fields.get("day", 1))
    year = int(fields.get("year", today.year - ((number, day) > (today.month, today.day))))
    unit = next(unit for unit in ("day", "month", "year") if unit in fields)
    return _whole(unit, datetime(year, number, day, tzinfo=UTC))


def _count(fields: Fields) -> int:
    count = fields.get("count", "a")
    return int(count) if count.isdigit() else NUMBERS.index(count) + 1 if count in NUMBERS else 1


def _ago(fields: Fields, today: datetime) -> Bounds:
    return _whole(fields.get("unit", "day"), today, _count(fields))


def _current(fields: Fields, today: datetime) -> Bounds:
    return _whole(fields.get("unit", "day"), today)


def _past(fields: Fields, today: datetime) -> Bounds:
    days = {"day": 1, "week": 7, "month": 31, "year": 366}[fields.get("unit", "week")]
    return today - timedelta(days=days * _count(fields)), today + timedelta(days=1)


def _weekday(fields: Fields, today: datetime) -> Bounds:
    return _whole("day", today, (today.weekday() - WEEKDAYS.index(fields["weekday"])) % 7 or 7)


_READERS: list[tuple[str, Callable[[Fields, datetime], Bounds]]] = [
    (rf"{_YEAR}[-/](?P<month>\d\d?)(?:[-/](?P<day>\d\d?)(?:t\d\d)?)?", _calendar),
    (rf"{_DAY} (?:of )?{_MONTH}(?:,? ?{_YEAR})?", _calendar),
    (rf"{_MONTH} {_DAY}(?:,? ?{_YEAR})?", _calendar),
    (rf"{_MONTH},? (?:of )?{_YEAR}", _calendar),
    (rf"(?:in|during|since|of|last|early|late|mid)[ -]{_MONTH}", _calendar),
    (rf"(?:in|during|since|of|from|spring|summer|autumn|fall|winter) {_YEAR}", _calendar),
    (rf"{_COUNT} {_UNIT} ago", _ago),
    (rf"(?:last|past) {_COUNT} {_UNIT}", _past),
    (rf"past {_UNIT}|lately", _past),
    (rf"(?:last|previous) {_UNIT}(?! of)|yesterday|last night", _ago),
    (rf"this {_UNIT}|today|this (?:morning|afternoon|evening)", _current),
    (rf"(?:last|on|since) (?P<weekday>{'|'.join(WEEKDAYS)})", _weekday),
]
_FORMS = [(re.compile(rf"\b(?:{pattern})\b"), read) for pattern, read in _READERS]
_HINT = re.compile("|".join([r"\d{4}", "day", "week", "month", "year", "lately", "night", "this", *MONTHS]))
