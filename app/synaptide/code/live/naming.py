"""The ids of the extractor's nodes. They are spelled as graphify spells them, so that both name a symbol alike."""

import posixpath
import re
import unicodedata
from itertools import count

from synaptide.code.live.shapes import Shape
from synaptide.core.draft import Draft
from synaptide_schema.entries import Departure
from synaptide_schema.ids import digest, make_id
from synaptide_schema.rows import Node, Tombstone
from synaptide_schema.symbols import EXTERNAL

_BETWEEN_WORDS = re.compile(r"[\W_]+")
_HEADERS = (".h", ".hh", ".hpp", ".hxx", ".pyi")
"""These mostly lie beside a file of the same name, so their ids keep the extension."""


def slug(text: str) -> str:
    return _BETWEEN_WORDS.sub("_", unicodedata.normalize("NFKC", text)).strip("_").casefold()


def file_id(source: str, path: str, is_parsed: bool) -> str:
    stem, extension = posixpath.splitext(path)
    return make_id(source, slug(stem if is_parsed and extension not in _HEADERS else path) or "file")


def symbol_id(file: str, shape: Shape) -> str:
    return f"{file}_{slug(shape.qualified) or shape.type}"


def stored_node(draft: Draft, id: str) -> Node | None:
    """As it was before the draft, even if it is soft-forgotten."""
    record = draft.view.record
    item = record.nodes.get(id) or (record.tombstones[id].item if id in record.tombstones else None)
    return item if isinstance(item, Node) else None


class FreeIds:
    """An id is never given to another symbol while anything may still mean the first one by it."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self.given: set[str] = set()

    def is_taken(self, id: str) -> bool:
        node = stored_node(self._draft, id)
        is_borne = node is not None and node.props != EXTERNAL and (bool(node.file) or node.kind != "concept")
        return id in self.given or is_borne or self._draft.view.get(Departure, id) is not None

    def take(self, wanted: str, shape: Shape, own: str = "") -> str:
        """`own` is the id that the shape had before."""
        others = (f"{wanted}_{digest(shape.path, shape.qualified, str(number))[:6]}" for number in count())
        id = wanted
        while id != own and self.is_taken(id):
            id = next(others)
        self.given.add(id)
        return id


def put_node(draft: Draft, node: Node) -> bool:
    """False if it is soft-forgotten, and so went into its tombstone."""
    if draft.view.record.tombstones and (tombstone := draft.get(Tombstone, node.id)):
        draft.put(tombstone._replace(item=node))
        return False
    draft.put(node)
    return True


def drop_node(draft: Draft, id: str) -> None:
    draft.discard(Node, id)
    if tombstone := draft.get(Tombstone, id):
        draft.put(tombstone._replace(item=None))
