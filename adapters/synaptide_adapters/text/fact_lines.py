"""Facts as JSON Lines: on each line, an object with the fields of `POST /v1/remember`."""

import json
from typing import Any

from dateutil import parser as dates
from pydantic import ValidationError

from synaptide_schema.api.facts import Remember
from synaptide_schema.api.fields import is_placeholder
from synaptide_schema.errors import Invalid
from synaptide_schema.times import parse_time

_TIMES = ("at", "expires_at")
_PROSE = ("text", "title", "key")
"""Where a word such as "None" may well be meant."""
_LISTS = ("links", "supersedes")


def read_facts(text: str) -> dict[int, dict[str, Any]]:
    """By the numbers of their lines."""
    if text.lstrip().startswith("["):
        raise Invalid("This is a JSON array, not JSON Lines. Write one object to a line: `jq -c '.[]'` does that.")
    facts = {}
    for number, line in enumerate(text.replace("\r", "\n" if "\n" not in text else "").split("\n"), 1):
        if line.strip():
            try:
                facts[number] = _fact(json.loads(line))
            except ValidationError as error:
                fault = error.errors()[0]
                place = "".join(f"`{part}`: " for part in fault["loc"][:1])
                raise Invalid(f"Line {number} is no fact. {place}{fault['msg']}.") from None
            except json.JSONDecodeError as error:
                raise Invalid(
                    f"Line {number} is not JSON: {error.msg}, column {error.colno}. Write one object to a line."
                ) from None
            except (ValueError, RecursionError) as error:
                raise Invalid(f"Line {number} is no fact: {error}.") from None
    return facts


def _fact(fields: Any) -> dict[str, Any]:
    if not isinstance(fields, dict):
        raise ValueError("it is not a JSON object")
    fact = {name.strip().lower(): value for name, value in fields.items()}
    fact = {name: value for name, value in fact.items() if not is_placeholder(value) or (value and name in _PROSE)}
    for name, value in fact.items():
        if name in _TIMES and isinstance(value, str):
            fact[name] = _as_iso(value)
        elif name in _LISTS and isinstance(value, str):
            fact[name] = [value]
        elif name == "kind" or (name in ("key", "episode") and type(value) is int):
            fact[name] = str(value).strip().lower()
    Remember.model_validate(fact)
    return fact


def _as_iso(spelled: str) -> str:
    """People write 5 March 2026 or 2026/03/05. What can be read in two ways, such as 03/05/2026, is refused."""
    try:
        parse_time(spelled)
    except ValueError:
        year_first = spelled.strip()[:4].isdecimal()
        # Two different defaults show up a date with a part missing.
        readings = {
            dates.parse(spelled, dayfirst=day_first and not year_first, default=dates.parse(default))
            for day_first, default in ((True, "2001-01-01"), (False, "2002-03-03"))
        }
        if len(readings) > 1:
            raise ValueError(f"the date {spelled!r} is ambiguous; write it like 2026-03-05") from None
        return readings.pop().isoformat()
    return spelled
