"""Reads GraphML, as networkx, Gephi, yEd, Neo4j and graphify write it."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from synaptide_adapters.sources.files import head, read_bytes
from synaptide_adapters.sources.graph_json import Fields, from_document
from synaptide_schema.errors import Invalid
from synaptide_schema.snapshot import Snapshot

_STRUCTURAL = ("id", "source", "target")
_MEANINGFUL = ("label", "name", "type", "kind", "text", "description", "summary", "relation", "weight", "community")
_TRUTH = {"true": True, "1": True, "false": False, "0": False}
_READERS: dict[str, Callable[[str], Any]] = {
    "int": int,
    "integer": int,
    "long": int,
    "float": float,
    "double": float,
    "boolean": lambda text: _TRUTH[text.strip().lower()],
}


class _Key(NamedTuple):
    name: str
    type: str
    domain: str
    default: str | None


class GraphMl:
    name = "graphml"

    def accepts(self, path: Path) -> bool:
        suffix = path.suffix.lower()
        return (suffix == ".graphml" and path.is_file()) or (suffix == ".xml" and b"<graphml" in head(path))

    def read(self, path: Path, source: str) -> Snapshot:
        try:
            root = fromstring(read_bytes(path).lstrip())
        except DefusedXmlException:
            raise Invalid(f"{path} declares XML entities, which are not read. Export it without them.") from None
        except (ParseError, LookupError, ValueError) as error:
            raise Invalid(f"{path} is not well-formed XML: {error}. Is the file whole?") from None
        if root.tag.rpartition("}")[2] != "graphml":
            raise Invalid(f"{path} is not GraphML: its root element is not <graphml>.")
        keys = {element.get("id", ""): _key(element) for element in root.iterfind("{*}key")}
        nodes = [_fields(node, "node", keys) | {"id": node.get("id")} for node in root.iterfind(".//{*}node")]
        links = [
            _fields(edge, "edge", keys) | {"source": edge.get("source"), "target": edge.get("target")}
            for edge in root.iterfind(".//{*}edge")
        ]
        links += [
            {"source": group.get("id"), "target": member.get("id"), "relation": "contains"}
            for group in root.iterfind(".//{*}node")
            for member in group.iterfind("{*}graph/{*}node")
        ]
        hyperedges = [
            _fields(group, "hyperedge", keys)
            | {"id": group.get("id"), "nodes": [end.get("node") for end in group.iterfind("{*}endpoint")]}
            for group in root.iterfind(".//{*}hyperedge")
        ]
        return from_document({"nodes": nodes, "links": links, "hyperedges": hyperedges}, source)


def _key(element: Element) -> _Key:
    name = element.get("attr.name") or element.get("id", "")
    if name in _STRUCTURAL:
        name = f"data_{name}"  # The element's own attributes say what it is and what it joins.
    elif name.lower() in _MEANINGFUL:
        name = name.lower()
    elif name == "Edge Label":  # Gephi's name for it.
        name = "label"
    kind = element.get("attr.type", "string").lower()
    return _Key(name, kind, element.get("for", "all"), element.findtext("{*}default"))


def _fields(element: Element, domain: str, keys: dict[str, _Key]) -> Fields:
    texts = {key: key.default for key in keys.values() if key.default and key.domain in (domain, "all")}
    for data in element.iterfind("{*}data"):
        if data.text and len(data) == 0:
            name = data.get("key", "")
            texts[keys.get(name) or _Key(name, "string", domain, None)] = data.text
    fields = {key.name: _value(key, text, element) for key, text in texts.items() if text.strip()}
    # yEd keeps a label among its drawing instructions, and Neo4j a node's type in an attribute.
    if drawn := element.findtext(f"{{*}}data//{{*}}{domain.capitalize()}Label", "").strip():
        fields.setdefault("label", drawn)
    if labels := element.get("labels", "").strip(":"):
        fields.setdefault("kind", labels.split(":")[0])
    if label := element.get("label"):
        fields.setdefault("label", label)
    if description := element.findtext("{*}desc", "").strip():
        fields.setdefault("description", description)
    return fields


def _value(key: _Key, text: str, owner: Element) -> Any:
    try:
        return _READERS.get(key.type, str)(text)
    except (ValueError, KeyError):
        place = owner.get("id") or f"{owner.get('source')} -> {owner.get('target')}"
        raise Invalid(f"In the GraphML element {place!r}, `{key.name}` is {text[:40]!r}, not a {key.type}.") from None
