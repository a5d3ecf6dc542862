"""Says in words what is wrong with a request, from the errors of its model."""

from collections.abc import Mapping, Sequence
from typing import Any

_FAULTS_SHOWN = 5


def describe_faults(faults: Sequence[Any], skipped: int = 0) -> str:
    """`skipped` is how many parts of each place to leave out, such as the `body` that FastAPI puts first."""
    lines = [_describe(fault, skipped) for fault in faults[:_FAULTS_SHOWN]]
    more = f" And {len(faults) - _FAULTS_SHOWN} more." if len(faults) > _FAULTS_SHOWN else ""
    return " ".join(dict.fromkeys(lines)) + more


def _describe(fault: Mapping[str, Any], skipped: int) -> str:
    place = "".join(
        f"[{part}]" if isinstance(part, int) else f".{part[:80]}" for part in fault["loc"][skipped:]
    ).lstrip(".")
    if fault["type"] == "extra_forbidden":
        return f"`{place}` is not a known field; see /docs."
    message = fault["msg"].removeprefix("Value error, ")
    return f"`{place}`: {message}." if place else f"The request: {message}."
