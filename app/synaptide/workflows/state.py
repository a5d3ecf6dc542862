"""Reading a run's state from YAML: placeholders and conditions. Neither ever evaluates code."""

import json
import re
from typing import TYPE_CHECKING, Any

from synaptide.workflows.definition import Condition
from synaptide.workflows.registry import CONDITIONS, called
from synaptide_schema.errors import Invalid

if TYPE_CHECKING:
    from synaptide.workflows.run import Run

_PLACEHOLDER = re.compile(r"\{([A-Za-z_]\w*(?:\.\w+)*)\}")
_ABSENT = object()


def look_up(state: dict[str, Any], path: str, default: Any = _ABSENT) -> Any:
    value: Any = state
    for part in path.split("."):
        if isinstance(value, dict) and part in value:
            value = value[part]
        elif isinstance(value, list) and part.isdecimal() and int(part) < len(value):
            value = value[int(part)]
        elif default is _ABSENT:
            raise Invalid(f"The state has no `{path}`. It has {', '.join(state) or 'nothing yet'}.")
        else:
            return default
    return value


def filled(template: Any, state: dict[str, Any]) -> Any:
    """A placeholder by itself gives the value as it is. What is filled in is never read for placeholders again."""
    if isinstance(template, dict):
        return {key: filled(value, state) for key, value in template.items()}
    if isinstance(template, list):
        return [filled(value, state) for value in template]
    if not isinstance(template, str):
        return template
    whole = _PLACEHOLDER.fullmatch(template)
    return look_up(state, whole[1]) if whole else filled_text(template, state)


def filled_text(template: str, state: dict[str, Any]) -> str:
    return _PLACEHOLDER.sub(lambda found: as_text(look_up(state, found[1])), template)


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


async def holds(condition: Condition, run: "Run") -> bool:
    given = condition.given()
    if given & {"and", "or"}:
        for part in (*condition.and_, *condition.or_):
            if await holds(part, run) == ("or" in given):
                return "or" in given
        return "and" in given
    if condition.not_:
        return not await holds(condition.not_, run)
    if condition.check:
        return bool(await called(CONDITIONS[condition.check], run, **filled(condition.with_, run.state)))
    value = look_up(run.state, condition.state, None)
    is_number, part = isinstance(value, int | float), filled(condition.contains, run.state)
    outcomes = {
        "equals": value == filled(condition.equals, run.state),
        "above": is_number and value > condition.above,
        "below": is_number and value < condition.below,
        "contains": as_text(part) in value
        if isinstance(value, str | dict)
        else isinstance(value, list) and part in value,
    }
    return all(outcomes[name] for name in given - {"state"}) if len(given) > 1 else bool(value)
