"""A tool's arguments: their schema, from the request's model, and reading them as language models really send them."""

import ast
import contextlib
import json
from collections.abc import Collection
from functools import cache
from typing import Any

from synaptide_schema.api.fields import Request, is_placeholder

Fields = dict[str, Any]


@cache
def field_schemas(model: type[Request]) -> dict[str, Fields]:
    """Each field's type and choices. Limits are left out: a schema is in every prompt, and the model checks them."""
    return {name: _compact(schema) for name, schema in model.model_json_schema()["properties"].items()}


def _compact(schema: Fields) -> Fields:
    schema = schema.get("anyOf", [schema])[0]  # Of `X | None` and `Ref | SearchLink`, agents need only the first.
    choices = schema.get("enum") or ([schema["const"]] if "const" in schema else None)
    compact = {"type": schema.get("type", "object")} | ({"enum": choices} if choices else {})
    return compact | ({"items": _compact(schema["items"])} if "items" in schema else {})


def read_arguments(given: Fields, schemas: dict[str, Fields], required: Collection[str], is_prose: bool) -> Fields:
    """The arguments as they were meant, without those that stand for nothing. The model then checks them.

    `is_prose` says that the members of lists are sentences, so that a comma does not separate them.
    """
    arguments = {}
    for name, value in given.items():
        schema = schemas.get(name, {})
        if schema.get("type") == "array":
            value = _as_list(value, is_prose)
        elif name == "rule":
            value = _as_a_rule(_parsed(value) if isinstance(value, str) else value)
        elif isinstance(value, str) and schema.get("type") == "object":
            value = _parsed(value)
        elif isinstance(value, str) and "enum" in schema:
            value = value.strip().lower()
        is_zero = schema.get("type") == "integer" and value in (0, "0")  # No limit or budget can be 0.
        if name in required or not (is_placeholder(value) or is_zero or value in ([], {})):
            arguments[name] = value
    return arguments


def _as_a_rule(value: Any) -> Any:
    """One pattern is often sent without a list around it. It is never split, since a comma may be a part of it."""
    if not isinstance(value, dict):
        return value
    given = {name: each for name, each in value.items() if not is_placeholder(each) and each not in ([], False)}
    return {name: [each] if isinstance(each, str) and name != "never_edit" else each for name, each in given.items()}


def _as_list(value: Any, is_prose: bool) -> Any:
    if isinstance(value, str):
        parsed = _parsed(value)
        if isinstance(parsed, list):
            value = parsed
        else:
            value = [value] if is_prose else [part.strip() for part in value.replace("\n", ",").split(",")]
    return [member for member in value if not is_placeholder(member)] if isinstance(value, list) else value


def _parsed(text: str) -> Any:
    """A list or an object that was sent as text, in JSON or as Python prints it. Other text stays as it is."""
    if text.lstrip().startswith(("[", "{")):
        for parse in (json.loads, ast.literal_eval):
            with contextlib.suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                return parse(text.strip())
    return text
