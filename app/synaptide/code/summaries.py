"""A summary holds what is needed to tell whether two symbols are the same one."""

from collections.abc import Collection
from dataclasses import dataclass

from synaptide.code.text import own_lines
from synaptide.core.view import View
from synaptide_adapters.extractors.outline import (
    CALLABLE,
    FILE,
    FUNCTION,
    METHOD,
    PIECE,
    PROPERTY,
    SECTION,
    FileOutline,
)
from synaptide_adapters.extractors.text_files import is_document
from synaptide_schema.entries import Departure
from synaptide_schema.ids import digest
from synaptide_schema.rows import Node
from synaptide_schema.symbols import CODE, DOCUMENT, SymbolProps

Place = tuple[str, str]
"""A path, and the qualified name of a symbol in that file. The name of the file itself is empty."""
Neighbour = tuple[str, bool, str]
"""The relation of an edge, whether the edge points to the symbol, and the id at its other end."""
DOCSTRING = "docstring"
"""The type of a snapshot's node for a docstring or a comment. The extractor makes no such nodes."""


@dataclass(slots=True, eq=False)
class SymbolSummary:
    """Holds what is needed to recognise a symbol after it has been edited, renamed or moved.

    The symbol may be stored, deleted earlier, or just read from a file. A snapshot's symbols have no hashes, so
    `SnapshotSummary` gives their owners and their neighbours instead.
    """

    id: str
    """Empty for a symbol that was just read from a file, until it is given one."""
    path: str
    type: str
    qualified: str
    hash: str = ""
    body: str = ""
    size: int = 0
    line: int = 0
    signature: str = ""
    text: str = ""
    """Its own lines, without those of the symbols inside it."""
    left_at: float | None = None
    """When it left its source, if it has."""
    parent: "SymbolSummary | None" = None
    """The symbol that contains it, if it was just read from a file."""

    @staticmethod
    def of_node(view: View, node: Node, props: SymbolProps) -> "SymbolSummary":
        hashes = props.hash, props.body, props.size
        lines = node.line or 0, props.signature, own_lines(view, node)
        return SymbolSummary(node.id, node.file, props.type, props.qualified, *hashes, *lines)

    @staticmethod
    def of_outline(path: str, outline: FileOutline) -> list["SymbolSummary"]:
        """Returns a summary of each of the file's symbols, in the outline's order."""
        summaries: list[SymbolSummary] = []
        for symbol in outline.symbols:
            hashes = symbol.hash, symbol.body_hash, symbol.size
            lines = symbol.line, symbol.signature, symbol.text
            parent = summaries[symbol.parent] if summaries else None
            summaries.append(SymbolSummary("", path, symbol.type, symbol.qualified, *hashes, *lines, parent=parent))
        return summaries

    @staticmethod
    def of_departure(left: Departure) -> "SymbolSummary":
        hashes = left.hash, left.body, left.size
        return SymbolSummary(left.id, left.path, left.symbol_type, left.qualified, *hashes, left_at=left.at)

    def departure(self, at: float) -> Departure:
        return Departure(self.id, at, self.path, self.type, self.qualified, self.hash, self.body, self.size)

    @property
    def name(self) -> str:
        return self.qualified if self.type in (SECTION, PIECE) else self.qualified.rpartition(".")[2]

    @property
    def owner(self) -> Place:
        """The place of the class that has it as a member, or else that of its file."""
        return self.path, "" if self.type in (SECTION, PIECE) else self.qualified.rpartition(".")[0]

    @property
    def sort(self) -> str:
        """Its type, except that functions and methods are one sort, since one may become the other."""
        return FUNCTION if self.type in CALLABLE else self.type

    @property
    def kind(self) -> str:
        return DOCUMENT if is_document(self.path) else CODE

    @property
    def label(self) -> str:
        """Its name as graphify labels it, such as `vat.py`, `Till`, `.total()` or `add_vat()`."""
        if self.type == FILE:
            return self.path.rpartition("/")[2]
        prefix = "." if self.type in (METHOD, PROPERTY) else ""
        suffix = "()" if self.type in CALLABLE else ""
        return prefix + self.name + suffix

    @property
    def neighbours(self) -> Collection[Neighbour]:
        return ()

    @property
    def is_orphan(self) -> bool:
        """Whether nothing owns it, not even its file."""
        return False

    def name_hashes(self, erased: Collection[str] = ()) -> list[str]:
        """Returns the hashes by which an erasure may know this symbol within its file. The first is the usual one.

        It is made from the symbol's kind, its label and its owner's name, so it stays when the file is renamed.
        `erased` are the hashes of that sort which the source's erasures have.
        """
        return [name_hash(self.kind, "" if self.type == FILE else self.label, self.owner[1].rpartition(".")[2])]


def name_hash(kind: str, label: str, owner: str) -> str:
    return digest(kind, label, owner)
