"""Reads descriptions of tools: an MCP server's tool list, or the operations of an OpenAPI document."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import yaml

from synaptide_adapters.sources.files import head, read_bytes
from synaptide_adapters.sources.graph_json import Fields, from_document
from synaptide_adapters.sources.yaml_text import load_yaml, yaml_fault
from synaptide_schema import limits
from synaptide_schema.errors import Invalid, TooLarge
from synaptide_schema.snapshot import Snapshot, some_of

KIND = "tool"
DOCUMENT_BYTES = limits.REQUEST_BYTES

_YAML_SUFFIXES = (".yaml", ".yml")
_METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace", "query")
_TELLTALE = re.compile(rb'"(openapi|swagger|tools|inputSchema|input_schema)"\s*:')
_REFERENCE_HOPS = 8
_PARAMETERS = 200


class Tools:
    name = "tools"

    def accepts(self, path: Path) -> bool:
        if path.suffix.lower() in _YAML_SUFFIXES:
            return path.is_file()
        # Keys come in any order, so the start of a file does not tell. Most graphs fail this test unparsed.
        if path.name == "graph.json" or not _TELLTALE.search(body := head(path, DOCUMENT_BYTES)):
            return False
        try:
            document = json.loads(body)
        except (ValueError, RecursionError):
            return b'"nodes"' not in body
        return "nodes" not in _object(document) and (_is_openapi(document) or _tool_list(document) is not None)

    def read(self, path: Path, source: str) -> Snapshot:
        if path.stat().st_size > DOCUMENT_BYTES:
            raise TooLarge(f"{path} is over {DOCUMENT_BYTES // 2**20} MiB. Split it into several sources.")
        body = read_bytes(path)
        try:
            document = load_yaml(body) if path.suffix.lower() in _YAML_SUFFIXES else json.loads(body)
        except yaml.YAMLError as error:
            raise Invalid(f"{path} is not valid YAML: {yaml_fault(error)}.") from None
        except (ValueError, RecursionError) as error:
            raise Invalid(f"{path} is not valid JSON in UTF-8: {error}.") from None
        return from_tools_document(document, source)


def from_tools_document(document: Any, source: str) -> Snapshot:
    """One node of the kind `tool` for each tool or operation of a parsed document."""
    if _is_openapi(document):
        nodes = list(_operations(document))
    elif (tools := _tool_list(document)) is not None:
        nodes = [_mcp_tool(number, tool) for number, tool in enumerate(tools)]
    else:
        raise Invalid("This describes no tools: it has neither a `tools` list nor an `openapi` or `swagger` version.")
    snapshot = from_document({"nodes": nodes}, source)
    unread = _unread_references(document)
    if unread:
        snapshot.warnings.append(
            f"Skipped what `$ref` names outside this document: {some_of(unread)}. "
            "Bundle it into one file, for example with `redocly bundle`."
        )
    if not nodes:
        snapshot.warnings.append("The document describes no tool or operation.")
    return snapshot


def _unread_references(document: Any) -> set[str]:
    """Returns the other files and addresses that the document refers to."""
    found = set()
    seen = set()  # YAML's aliases can put one value in very many places.
    pending = [document]
    while pending:
        value = pending.pop()
        if not isinstance(value, dict | list) or id(value) in seen:
            continue
        seen.add(id(value))
        found.add(_text(_object(value).get("$ref")).partition("#")[0])
        pending += value.values() if isinstance(value, dict) else value
    return found - {""}


def _is_openapi(document: Any) -> bool:
    return isinstance(document, dict) and ("openapi" in document or "swagger" in document)


def _tool_list(document: Any) -> list[Any] | None:
    """The tools of a `tools/list` reply, of its result, or of the bare list."""
    if isinstance(document, dict):
        document = (_object(document.get("result")) or document).get("tools")
    return document if isinstance(document, list) else None


def _mcp_tool(number: int, tool: Any) -> Fields:
    if not (name := _text(_object(tool).get("name"))):
        raise Invalid(f"tools[{number}] has no `name`. Each tool must be an object with one.")
    schema = _object(tool.get("inputSchema") or tool.get("input_schema"))
    title = tool.get("title") or _object(tool.get("annotations")).get("title")
    return _tool(name, name, [title, tool.get("description")], _properties(schema, schema))


def _operations(document: Fields) -> Iterator[Fields]:
    for route, item in _object(document.get("paths")).items():
        item = _resolved(document, item)
        for method, operation in item.items():
            if method.lower() not in _METHODS or not isinstance(operation, dict):
                continue
            operation = _resolved(document, operation)
            gid = f"{method.upper()} {route}"
            about = [gid, operation.get("summary") or item.get("summary"), operation.get("description")]
            tool = _tool(gid, _text(operation.get("operationId")) or gid, about, _inputs(document, item, operation))
            yield tool | {
                "method": method.upper(),
                "route": route,
                "tags": [_text(tag) for tag in _list(operation.get("tags"))],
                "deprecated": _is_true(operation.get("deprecated")),
            }


def _inputs(document: Fields, item: Fields, operation: Fields) -> dict[str, str]:
    """An operation's parameters and the fields of its body, each with its description."""
    inputs: dict[str, str] = {}
    for parameter in [*_list(item.get("parameters")), *_list(operation.get("parameters"))]:
        parameter = _resolved(document, parameter)
        if parameter.get("in") == "body":  # Swagger 2 passes the body as a parameter.
            inputs |= _properties(document, parameter.get("schema"))
        elif name := _text(parameter.get("name")):
            inputs[name] = _text(parameter.get("description"))
    content = _object(_resolved(document, operation.get("requestBody")).get("content"))
    body = content.get("application/json") or next(iter(content.values()), None)
    return inputs | _properties(document, _object(body).get("schema"))


def _properties(document: Fields, schema: Any) -> dict[str, str]:
    schema = _resolved(document, schema)
    found = {}
    for part in [schema, *_list(schema.get("allOf"))]:
        for name, field in list(_object(_resolved(document, part).get("properties")).items())[:_PARAMETERS]:
            found[name] = _text(_object(field).get("description") or _resolved(document, field).get("description"))
    return found


def _tool(gid: str, label: str, about: list[Any], parameters: dict[str, str]) -> Fields:
    lines = list(dict.fromkeys(filter(None, map(_text, about))))
    lines += [f"- {name}: {meaning}" if meaning else f"- {name}" for name, meaning in sorted(parameters.items())]
    return {"id": gid, "label": label, "file_type": KIND, "text": "\n".join(lines), "parameters": sorted(parameters)}


def _resolved(document: Fields, value: Any) -> Fields:
    """Follow `$ref` within the document. Other files and addresses are never opened."""
    for _ in range(_REFERENCE_HOPS):
        pointer = _text(_object(value).get("$ref"))
        if not pointer.startswith("#/"):
            break
        value = document
        for step in unquote(pointer[2:]).split("/"):
            value = _object(value).get(step.replace("~1", "/").replace("~0", "~"))
    return _object(value)


def _object(value: Any) -> Fields:
    return value if isinstance(value, dict) else {}


def _list(value: Any) -> list[Any]:
    return value[:_PARAMETERS] if isinstance(value, list) else []


def _text(value: Any) -> str:
    return value.strip() if isinstance(value, str) else ""


def _is_true(value: Any) -> bool:
    return value is True or _text(value).lower() == "true"  # From YAML it comes as text.
