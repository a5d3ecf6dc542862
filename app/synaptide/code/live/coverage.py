"""A live source may also be sent snapshots. This decides which of their nodes and edges the extractor replaces."""

import orjson

from synaptide.code.snapshots.structure import is_docstring
from synaptide_adapters.checkouts.rules import is_our_setting
from synaptide_adapters.extractors.languages import language_of
from synaptide_schema.rows import DOCUMENTS, Edge, Node
from synaptide_schema.symbols import CODE, DOCUMENT

_FOUND_BY_PARSING = frozenset(
    "calls indirect_call contains defines method imports imports_from re_exports inherits extends implements "
    f"references uses {DOCUMENTS}".split()
)


def is_covered(node: Node, is_parsed: bool) -> bool:
    """Tells whether our extractor can replace this snapshot node by reading its file.

    `is_parsed` says whether the extractor parses the node's file.
    """
    if node.is_file or is_our_setting(node.file):
        return True
    if node.kind == DOCUMENT:
        return _origin_of(node) == "ast"
    return is_parsed and (node.kind == CODE or is_docstring(node.id)) and _origin_of(node) in ("", "ast", "disk")


def is_lost_without_its_file(node: Node) -> bool:
    """Tells whether the node must be deleted when the checkout lacks its file.

    A node that the extractor could not have made, such as a language model's description of an image, may stay.
    """
    return is_our_setting(node.file) or (language_of(node.file) is not None and is_covered(node, True))


def is_found_by_parsing(edge: Edge) -> bool:
    return _origin_of(edge) == "ast" or (edge.relation in _FOUND_BY_PARSING and not _origin_of(edge))


def _origin_of(row: Node | Edge) -> str:
    """Returns `ast` for what graphify parsed, another word for what a model made, and nothing if it does not say."""
    return str(orjson.loads(row.props).get("_origin", "")) if "_origin" in row.props else ""
