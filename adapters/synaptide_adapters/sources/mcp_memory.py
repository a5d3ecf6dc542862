"""Reads the JSON Lines file of the reference MCP memory server."""

import json
import re
from pathlib import Path
from typing import Any

from synaptide_adapters.sources.files import head, read_lines
from synaptide_adapters.sources.graph_json import Fields, from_document
from synaptide_schema.errors import Invalid
from synaptide_schema.snapshot import Snapshot

_FIRST_LINE = re.compile(rb'\W*\{[^\r\n]*?"type"\s*:\s*"(entity|relation)"', re.IGNORECASE)


class McpMemory:
    name = "mcp-memory"

    def accepts(self, path: Path) -> bool:
        if path.suffix.lower() in (".jsonl", ".ndjson"):
            return path.is_file()
        # Older versions of the server call the same file memory.json.
        start = head(path, 4096)
        return bool(_FIRST_LINE.match(start)) and b'"nodes"' not in start

    def read(self, path: Path, source: str) -> Snapshot:
        entities: dict[str, Fields] = {}
        relations: list[Fields] = []
        for number, line in enumerate(read_lines(path), 1):
            try:
                if line.strip():
                    _take(json.loads(line), entities, relations)
            except json.JSONDecodeError as error:
                raise Invalid(f"Line {number} of {path} is not JSON: {error.msg}, column {error.colno}.") from None
            except (ValueError, RecursionError) as error:
                raise Invalid(f"Line {number} of {path} is not a line of an MCP memory file: {error}.") from None
        nodes = [entity | {"text": "\n".join(entity["text"])} for entity in entities.values()]
        return from_document({"nodes": nodes, "links": relations}, source)


def _take(line: Any, entities: dict[str, Fields], relations: list[Fields]) -> None:
    if not isinstance(line, dict):
        raise ValueError("it must be an object")
    kind = str(line.pop("type", "")).strip().lower()
    if kind == "entity":
        name = _required(line, "name")
        observations = line.pop("observations", None) or []
        if isinstance(observations, str):
            observations = [observations]
        if not isinstance(observations, list) or not all(isinstance(text, str) for text in observations):
            raise ValueError("`observations` must be a list of texts")
        earlier = entities.get(name, {}).get("text", {})
        earlier.update(dict.fromkeys(observations))
        entity_type = line.pop("entityType", None) or "entity"
        entities[name] = line | {"id": name, "label": name, "file_type": entity_type, "text": earlier}
    elif kind == "relation":
        ends = {"source": _required(line, "from"), "target": _required(line, "to")}
        relation = line.pop("relationType", None)
        relations.append(line | ends | {"relation": relation})
    else:
        raise ValueError('its `type` must be "entity" or "relation"')


def _required(line: Fields, key: str) -> str:
    value = line.pop(key, None)
    if type(value) not in (str, int) or value == "":
        raise ValueError(f"it needs `{key}`, as text")
    return str(value)
