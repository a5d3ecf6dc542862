"""A symbol as it is compared with others, be it one that was here, one that has left or one that was just read."""

from dataclasses import dataclass

from synaptide.core.draft import Draft
from synaptide_adapters.extractors.outline import CALLABLE, FILE, FUNCTION, METHOD, PIECE, PROPERTY, SECTION, Symbol
from synaptide_schema.entries import Departure, SymbolText
from synaptide_schema.rows import Node
from synaptide_schema.symbols import DOCUMENT, SymbolProps

Place = tuple[str, str]
"""A path, and the qualified name of a symbol in that file. The file's own is empty."""


@dataclass(slots=True, eq=False)
class Shape:
    id: str
    """Empty for what was just read, until it is given one."""
    path: str
    type: str
    qualified: str
    hash: str
    body: str
    size: int
    line: int = 0
    signature: str = ""
    text: str = ""
    left_at: float | None = None

    @classmethod
    def of_node(cls, draft: Draft, node: Node, props: SymbolProps) -> "Shape":
        text = node.text if node.kind == DOCUMENT else lines.text if (lines := draft.get(SymbolText, node.id)) else ""
        said = props.type, props.qualified, props.hash, props.body, props.size
        return cls(node.id, node.file, *said, node.line or 0, props.signature, text)

    @classmethod
    def of_symbol(cls, path: str, s: Symbol) -> "Shape":
        return cls("", path, s.type, s.qualified, s.hash, s.body_hash, s.size, s.line, s.signature, s.text)

    @classmethod
    def of_departure(cls, d: Departure) -> "Shape":
        return cls(d.id, d.path, d.symbol_type, d.qualified, d.hash, d.body, d.size, left_at=d.at)

    def departure(self, at: float) -> Departure:
        return Departure(self.id, at, self.path, self.type, self.qualified, self.hash, self.body, self.size)

    @property
    def name(self) -> str:
        return self.qualified if self.type in (SECTION, PIECE) else self.qualified.rpartition(".")[2]

    @property
    def owner(self) -> Place:
        return self.path, "" if self.type in (SECTION, PIECE) else self.qualified.rpartition(".")[0]

    @property
    def sort(self) -> str:
        """A function may become a method and stay the same thing."""
        return FUNCTION if self.type in CALLABLE else self.type

    @property
    def label(self) -> str:
        if self.type == FILE:
            return self.path.rpartition("/")[2]
        return f"{'.' * (self.type in (METHOD, PROPERTY))}{self.name}{'()' * (self.type in CALLABLE)}"
