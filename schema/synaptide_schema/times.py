"""Times are seconds since the epoch inside the service, and ISO 8601 outside it."""

from datetime import UTC, date, datetime, time, timedelta

DAY = 86_400.0
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def now() -> float:
    return datetime.now(UTC).timestamp()


def parse_time(text: str, *, end_of_day: bool = False) -> float:
    """No offset means UTC; a bare date means its start, or its end on request."""
    spelled = text.strip().upper()
    try:
        try:
            moment = datetime.combine(date.fromisoformat(spelled), time.max if end_of_day else time.min)
        except ValueError:
            moment = datetime.fromisoformat(spelled)
        return (moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    except (ValueError, OverflowError):
        raise ValueError(f"{text[:60]!r} is not an ISO 8601 time such as 2026-03-05 or 2026-03-05T14:30:00Z") from None


def to_datetime(seconds: float) -> datetime:
    # The last instant of the year 9999 rounds up as a float.
    return _EPOCH + min(timedelta(seconds=seconds), datetime.max.replace(tzinfo=UTC) - _EPOCH)


def iso(seconds: float) -> str:
    return to_datetime(seconds).isoformat().replace("+00:00", "Z")


def iso_or_none(seconds: float | None) -> str | None:
    return None if seconds is None else iso(seconds)
