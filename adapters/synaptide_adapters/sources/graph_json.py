"""Reads graph-json: networkx's node-link data, as graphify, d3 and JSON Graph Format write it."""

import json
import math
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import orjson

from synaptide_adapters.sources.files import read_bytes
from synaptide_adapters.sources.vocabulary import kind_of, relation_of
from synaptide_schema import limits
from synaptide_schema.errors import Invalid, TooLarge
from synaptide_schema.ids import digest
from synaptide_schema.rows import Edge, Node
from synaptide_schema.snapshot import Snapshot, some_of

Fields = dict[str, Any]

_TRUST = {"EXTRACTED": 1.0, "INFERRED": 0.55, "AMBIGUOUS": 0.2}
_LINE = re.compile(r"[Ll]?(\d{1,9})(\s*[-–:,].*)?")
_LINE_CHARS = 10
_WHOLE_NUMBER = re.compile(r"-?[0-9]{1,18}")
_JSON_TYPES = {dict: "an object", list: "a list", str: "text", bool: "true or false", type(None): "null"}


class GraphJson:
    name = "graph-json"

    def accepts(self, path: Path) -> bool:
        return path.is_file()

    def read(self, path: Path, source: str) -> Snapshot:
        return parse(read_bytes(path), source)


class _BadField(Exception):
    """A fault within one node or edge. Whoever catches it knows the place."""


def parse(body: bytes, source: str) -> Snapshot:
    try:
        # At each call of the hook, another thread can have the interpreter. Else all would wait for the whole parse.
        document = json.loads(body, object_hook=lambda fields: fields)
    except json.JSONDecodeError as error:
        cause = "It is empty" if not body.strip() else f"{error.msg}: line {error.lineno}, column {error.colno}"
        raise Invalid(f"The graph is not valid JSON. {cause}. Is the file whole?") from None
    except RecursionError:
        raise Invalid("The graph's JSON is nested too deeply to be a graph.") from None
    except ValueError as error:
        raise Invalid(f"The graph is not JSON text in UTF-8: {error}.") from None
    return from_document(document, source)


def from_document(document: Any, source: str) -> Snapshot:
    """The snapshot of parsed graph-json, which is used up on the way."""
    top, inner = _containers(document)
    graph = top if "nodes" in top else inner
    snapshot = Snapshot(source)
    gids, by_position = _read_nodes(snapshot, graph["nodes"])
    ends = _Ends(snapshot, gids if by_position else None)
    _read_hyperedges(snapshot, ends, [*_objects(top, "hyperedges"), *_objects(inner, "hyperedges")])
    key = "links" if graph.get("links") not in (None, []) else "edges"
    edges = _objects(graph, key)
    _check_count(len(edges), limits.SNAPSHOT_EDGES, "edges")
    for number, fields in enumerate(edges):
        try:
            snapshot.add_edge(_usual_edge(source, ends.ids, fields) or _edge(source, ends, fields))
        except _BadField as fault:
            raise Invalid(f"In the graph's {key}[{number}], {fault}.") from None
    return snapshot


def _containers(document: Any) -> tuple[Fields, Fields]:
    if not isinstance(document, dict):
        raise Invalid(f"This is no graph: its top level is {_describe(document)}, not an object with `nodes`.")
    inner = document.get("graph")
    if isinstance(graphs := document.get("graphs"), list) and len(graphs) == 1:
        inner = graphs[0]
    inner = inner if isinstance(inner, dict) else {}
    if "nodes" not in document and "nodes" not in inner:
        keys = f" Its keys are {some_of(set(document))}." if document else ""
        raise Invalid(f"This is no graph: it has no `nodes`, at the top level or under `graph`.{keys}")
    return document, inner


def _objects(container: Fields, key: str) -> list[Fields]:
    values = container.get(key)
    if values is None:
        return []
    if not isinstance(values, list):
        raise Invalid(f"The graph's `{key}` must be a list, not {_describe(values)}.")
    for number, value in enumerate(values):
        if not isinstance(value, dict):
            raise Invalid(f"The graph's {key}[{number}] must be an object, not {_describe(value)}.")
    return values


def _check_count(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise TooLarge(f"The graph has {count:,} {what}, over the limit of {limit:,}. Split it into several sources.")


def _read_nodes(snapshot: Snapshot, nodes: Any) -> tuple[list[str], bool]:
    """Add the nodes. Gives their gids in order, and whether integer edge ends are positions among them."""
    if isinstance(nodes, dict):
        nodes = [{**fields, "id": gid} if isinstance(fields, dict) else fields for gid, fields in nodes.items()]
    if not isinstance(nodes, list):
        raise Invalid(f"The graph's `nodes` must be a list or an object keyed by id, not {_describe(nodes)}.")
    _check_count(len(nodes), limits.SNAPSHOT_NODES, "nodes")
    nodes = _objects({"nodes": nodes}, "nodes")
    by_position = not any("id" in fields for fields in nodes)
    if by_position:
        for fields, gid in zip(nodes, _stand_in_ids(nodes), strict=True):
            fields["id"] = gid

    gids: list[str] = []
    merged: dict[str, tuple[int, Fields]] = {}
    repeated = set()
    number = 0
    try:
        for number, fields in enumerate(nodes):
            gids.append(gid := _name(fields.pop("id", None), "id"))
            if gid in merged:
                repeated.add(gid)
                fields = merged[gid][1] | fields
            merged[gid] = number, fields
        for gid, (number, fields) in merged.items():  # noqa: B007  `number` places a fault.
            snapshot.add_node(_node(snapshot, gid, fields))
    except _BadField as fault:
        raise Invalid(f"In the graph's nodes[{number}], {fault}.") from None
    if repeated:
        snapshot.warnings.append(f"Merged the nodes that share an id: {some_of(repeated)}.")
    return gids, by_position


def _stand_in_ids(nodes: list[Fields]) -> Iterator[str]:
    names = [fields.get("name") for fields in nodes]
    usable = None not in names and len(set(map(str, names))) == len(names)
    return map(str, names if usable else range(len(nodes)))


def _node(snapshot: Snapshot, gid: str, fields: Fields, kind: str | None = None) -> Node:
    community = _take_community(fields)
    return Node(
        snapshot.id_of(gid),
        snapshot.source,
        gid,
        kind or kind_of(_take_text(fields, ("file_type", "type", "kind")) or "node"),
        _take_text(fields, ("label", "name"), limits.TEXT_CHARS) or gid,
        sys.intern(_take_text(fields, ("source_file",)).replace("\\", "/")),
        _take_line(fields),
        community,
        _take_text(fields, ("text", "description", "summary"), limits.TEXT_CHARS),
        _props(fields),
    )


class _Ends:
    """Turns the ends that edges name into ids, sharing one string for each node."""

    def __init__(self, snapshot: Snapshot, positions: list[str] | None) -> None:
        self._snapshot = snapshot
        self._positions = positions
        self.ids = {node.gid: node.id for node in snapshot.nodes.values()}

    def id_of(self, end: Any, key: str) -> str:
        if type(end) is str and (known := self.ids.get(end)):
            return known
        if self._positions is not None and type(end) is int:
            end = self._positions[end] if 0 <= end < len(self._positions) else f"position {end}"
        return self._snapshot.id_of(_name(end, key))


def _usual_edge(source: str, ids: dict[str, str], fields: Fields) -> Edge | None:
    """An edge exactly as graphify writes it, in half the time of `_edge`. Most of a sync is spent here."""
    try:
        start, relation, end = ids[fields["source"]], fields["relation"], ids[fields["target"]]
        weight, trust = fields["weight"], fields["confidence_score"]
        if not (relation.isidentifier() and len(relation) < limits.NAME_CHARS and "\\" not in fields["source_file"]):
            return None
    except (KeyError, TypeError, AttributeError):
        return None
    if type(weight) is not float or type(trust) is not float or "_src" in fields or "_tgt" in fields:
        return None
    if not (0 <= weight < math.inf and 0 <= trust <= 1):
        return None
    del fields["source"], fields["relation"], fields["target"], fields["weight"]
    return tuple.__new__(Edge, (start, relation_of(relation), end, source, weight, trust, _props(fields)))


def _edge(source: str, ends: _Ends, fields: Fields) -> Edge:
    start, end = fields.pop("source", None), fields.pop("target", None)
    if "_src" in fields and (true_start := fields.pop("_src")) is not None:
        start = true_start
    if "_tgt" in fields and (true_end := fields.pop("_tgt")) is not None:
        end = true_end
    if type(file := fields.get("source_file")) is str and "\\" in file:
        fields["source_file"] = file.replace("\\", "/")
    return Edge(
        ends.id_of(start, "source"),
        relation_of(_take_text(fields, ("relation", "type", "label")) or "related"),
        ends.id_of(end, "target"),
        source,
        _take_weight(fields),
        _trust(fields),
        _props(fields),
    )


def _read_hyperedges(snapshot: Snapshot, ends: _Ends, groups: list[Fields]) -> None:
    edges = []
    for number, fields in enumerate(groups):
        try:
            key = next((key for key in ("nodes", "members", "node_ids") if fields.get(key)), "nodes")
            members = fields.pop(key, None) or []
            if not isinstance(members, list):
                raise _BadField(f"`{key}` must be a list, not {_describe(members)}")
            ids = sorted(ends.id_of(member, key) for member in members)
            name = fields.pop("id", None)
            gid = f"hyperedge:{digest(*ids)[:12] if name is None else _name(name, 'id')}"
            trust = _trust(fields)
            snapshot.add_node(node := _node(snapshot, gid, fields, kind="hyperedge"))
            edges += [Edge(node.id, "member", id, snapshot.source, trust=trust) for id in ids]
        except _BadField as fault:
            raise Invalid(f"In the graph's hyperedges[{number}], {fault}.") from None
    for edge in edges:
        snapshot.add_edge(edge)


def _name(value: Any, key: str) -> str:
    if value is None:
        raise _BadField(f"`{key}` is missing")
    return _text(value, key, limits.NAME_CHARS)


def _text(value: Any, key: str, limit: int) -> str:
    if type(value) is not str:
        if type(value) not in (int, float):
            raise _BadField(f"`{key}` must be text or a number, not {_describe(value)}")
        value = str(value)
    if len(value) > limit:
        raise _BadField(f"`{key}` has {len(value):,} characters, over the limit of {limit:,}")
    if not value.isascii():
        try:
            value.encode()
        except UnicodeEncodeError:
            raise _BadField(f"`{key}` holds half of a surrogate pair, which is not text") from None
    return str(value)


def _take_text(fields: Fields, keys: tuple[str, ...], limit: int = limits.NAME_CHARS) -> str:
    """Remove and give the first of these fields that says something."""
    for key in keys:
        if (value := fields.pop(key, None)) is not None and value != "":
            is_plain = type(value) is str and len(value) <= limit and value.isascii()
            return value if is_plain else _text(value, key, limit)
    return ""


def _take_line(fields: Fields) -> int | None:
    place = fields.pop("source_location", None)
    if place is None or place == "":
        return None
    if type(place) is str and place[0] == "L" and len(place) < _LINE_CHARS and place[1:].isdecimal():
        return int(place[1:])
    found = _LINE.fullmatch(_text(place, "source_location", limits.NAME_CHARS).strip())
    if not found or found[2]:
        fields["source_location"] = place  # It says more than a line number.
    return int(found[1]) if found else None


def _number(value: Any, key: str) -> float | None:
    """The value as a number; None for a missing one, which pandas writes as NaN."""
    if value is None or value == "":
        return None
    try:
        if type(value) is bool:
            raise TypeError
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        shown = repr(value[:40]) if isinstance(value, str) else _describe(value)
        raise _BadField(f"`{key}` must be a number, not {shown}") from None
    return number if math.isfinite(number) else None


def _take_weight(fields: Fields) -> float:
    for key in ("weight", "value"):
        if (weight := _number(fields.pop(key, None), key)) is not None:
            return weight
    if isinstance(metadata := fields.get("metadata"), dict):
        return _take_weight({key: value for key, value in metadata.items() if type(value) in (int, float)})
    return 1.0


def _trust(fields: Fields) -> float:
    score = _number(fields.get("confidence_score"), "confidence_score")
    if score is None:
        confidence = fields.get("confidence")
        if type(confidence) not in (int, float):
            return _TRUST.get(str(confidence).strip().upper(), 1.0)
        score = _number(confidence, "confidence")
    return 1.0 if score is None else min(max(score, 0.0), 1.0)


def _props(fields: Fields) -> str:
    try:
        return orjson.dumps(fields, option=orjson.OPT_SORT_KEYS).decode()
    except orjson.JSONEncodeError as error:
        raise _BadField(f"a property cannot be stored ({error})") from None


def _take_community(fields: Fields) -> int | None:
    """Its number, also as pandas and spreadsheets write it: 3.0 or "3". A name stays among the properties."""
    value = fields.get("community")
    if (type(value) is float and value.is_integer()) or (type(value) is str and _WHOLE_NUMBER.fullmatch(value)):
        value = int(value)
    if type(value) is not int or abs(value) >= 2**63:
        return None
    del fields["community"]
    return value


def _describe(value: Any) -> str:
    return _JSON_TYPES.get(type(value), "a number")
