"""How the nodes and edges that our own extractor makes are told from a snapshot's, and what their `props` hold."""

import re
from functools import lru_cache
from typing import NamedTuple

import orjson

from synaptide_schema.rows import Edge, Node

CODE, DOCUMENT = "code", "document"
RESOLVED = '{"_origin":"disk","resolved":true}'
"""The `props` of an edge that was found by following imports, scopes and types."""
BY_NAME = '{"_origin":"disk","resolved":false}'
"""Those of an edge to something that only has the right name."""
EXTERNAL = '{"_origin":"disk","external":true}'
"""Those of a module that is imported but is not in the repository."""
OWNS = ("contains", "method")
_OURS = '{"_origin":"disk"'
_SYMBOL = _OURS + ',"type"'
_NAME = re.compile(r"[\w$]+[?!]?")
_TEST = re.compile(
    r"(?:^|/)(?:tests?|testing|specs?|__tests__|\w+Tests?|[\w.]+\.Tests?)/"
    r"|(?:^|/)(?:test_[^/]*|conftest\.py|tests?\.\w+)$|(?:[_.](?:test|spec)|[a-z]Tests?)\.\w+$"
)


class SymbolProps(NamedTuple):
    type: str
    """file, class, function, method, property, constant, section or piece."""
    qualified: str
    start: int
    """Its first line, which may be a comment or a decorator above `Node.line`."""
    end: int
    signature: str
    """Of a part of a decision record that is not in force, its status."""
    hash: str
    """Of its tokens, without its own name, comments and layout."""
    body: str
    """The same for its body alone. Empty if that is short."""
    size: int

    def as_json(self) -> str:
        return orjson.dumps({"_origin": "disk", **self._asdict()}).decode()


def is_extracted(row: Node | Edge) -> bool:
    return row.props.startswith(_OURS)


def is_resolved(edge: Edge) -> bool:
    """Tells whether the edge's target is certain, rather than guessed from a name."""
    return edge.props != BY_NAME and edge.trust >= 1


def symbol_props(node: Node) -> SymbolProps | None:
    """None for a snapshot's node, an external module, or one that a Cypher write has spoiled."""
    return read_props(node.props)


@lru_cache(maxsize=4096)
def read_props(text: str) -> SymbolProps | None:
    if not text.startswith(_SYMBOL):
        return None
    fields = orjson.loads(text)
    values = [fields.get(name) for name in SymbolProps._fields]
    return SymbolProps(*values) if list(map(type, values)) == _TYPES else None


_TYPES = [str, str, int, int, str, str, str, int]


def bare_name(node: Node) -> str:
    """`total` for the label `.total()`."""
    return node.label if node.kind != CODE or node.is_file else node.label.removeprefix(".").removesuffix("()")


def is_test(path: str) -> bool:
    return _TEST.search(path) is not None


def name_in(label: str) -> str:
    """Returns the name in a label of any tool's, such as `total` for `Till::total(lines)`."""
    names = _NAME.findall(label.partition("(")[0])
    return names[-1] if names else label
