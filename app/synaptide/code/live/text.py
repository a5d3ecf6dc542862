"""Puts the text of a file, or of a symbol with all that it holds, together from the lines that each symbol keeps."""

from collections.abc import Collection

from synaptide.core.draft import Draft
from synaptide.core.view import View
from synaptide_schema.entries import SymbolText
from synaptide_schema.rows import Node
from synaptide_schema.symbols import DOCUMENT, SymbolProps, symbol_props

Lines = tuple[int, int]
"""The first and the last."""


def nodes_in(view: View, source: str, path: str) -> list[Node]:
    """Those that are soft-forgotten too."""
    return [node for node in (*view.in_file(path), *view.forgotten_in_file(path)) if node.source == source]


def symbols_in(view: View, source: str, path: str) -> list[tuple[Node, SymbolProps]]:
    """The extractor's nodes that are not forgotten, each before those that it holds."""
    found = [(n, props) for n in view.in_file(path) if n.source == source and (props := symbol_props(n))]
    return sorted(found, key=lambda pair: (pair[1].type != "file", pair[1].start, -pair[1].end, pair[0].id))


def text_of(view: View, node: Node, with_forgotten: bool = False) -> str:
    """From its first line on. The lines of what is forgotten are empty."""
    props = symbol_props(node)
    if not props:
        return kept.text if (kept := view.get(SymbolText, node.id)) else node.text
    lines = [""] * max(props.end - props.start + 1, 0)
    stored = Draft(view) if with_forgotten else view
    for other in nodes_in(view, node.source, node.file) if with_forgotten else view.in_file(node.file):
        is_within = other.source == node.source and props.start <= (other.line or 0) <= props.end
        if is_within and (inner := symbol_props(other)):
            own = (
                other.text
                if other.kind == DOCUMENT
                else kept.text
                if (kept := stored.get(SymbolText, other.id))
                else ""
            )
            for place, line in enumerate(own.split("\n"), inner.start - props.start):
                if line and 0 <= place < len(lines):
                    lines[place] = line
    return "\n".join(lines)


def without_lines(text: str, start: int, hidden: Collection[Lines]) -> str:
    """`start` is the number of the text's first line."""
    if not hidden:
        return text
    numbered = enumerate(text.split("\n"), start)
    return "\n".join("" if is_among(number, hidden) else line for number, line in numbered).rstrip()


def is_among(line: int, stretches: Collection[Lines]) -> bool:
    return any(first <= line <= last for first, last in stretches)
