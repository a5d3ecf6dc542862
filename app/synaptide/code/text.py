"""Each symbol keeps only its own lines. This puts the text of a file or a symbol together from them."""

from collections.abc import Collection, Iterable

from synaptide.core.view import View
from synaptide_adapters.extractors.outline import FILE, FileOutline, Symbol
from synaptide_schema.entries import SymbolText
from synaptide_schema.rows import Node
from synaptide_schema.symbols import DOCUMENT, SymbolProps, is_extracted, read_props, symbol_props

Lines = tuple[int, int]
"""The numbers of the first and the last line of a stretch."""


def props_of(view: View, node: Node) -> SymbolProps | None:
    """Returns the node's span and hashes. A snapshot's node has them only if its file could be read."""
    if is_extracted(node):
        return symbol_props(node)
    lines = view.stored(SymbolText, node.id)
    return read_props(lines.props) if lines else None


def props_for(symbol: Symbol) -> SymbolProps:
    place = symbol.type, symbol.qualified, symbol.start, symbol.end
    return SymbolProps(*place, symbol.signature, symbol.hash, symbol.body_hash, symbol.size)


def own_lines(view: View, node: Node) -> str:
    """Returns the node's lines without those of the symbols inside it."""
    if node.kind == DOCUMENT and is_extracted(node):
        return node.text
    lines = view.stored(SymbolText, node.id)
    return lines.text if lines else ""


def nodes_in(view: View, source: str, path: str) -> list[Node]:
    """Returns the source's nodes in this file, including those that are soft-forgotten."""
    return [node for node in (*view.in_file(path), *view.forgotten_in_file(path)) if node.source == source]


def symbols_in(view: View, source: str, path: str) -> list[tuple[Node, SymbolProps]]:
    """Returns the file's nodes whose spans are known, each before those that it contains."""
    with_props = ((node, props_of(view, node)) for node in view.in_file(path) if node.source == source)
    found = [(node, props) for node, props in with_props if props]
    return sorted(found, key=lambda pair: (pair[1].type != FILE, pair[1].start, -pair[1].end, pair[0].id))


def text_of(view: View, node: Node, with_forgotten: bool = False) -> str:
    """Returns all the node's lines, from its first on. Those of a soft-forgotten symbol are empty, unless asked for."""
    props = props_of(view, node)
    if not props:
        return node.text
    others = nodes_in(view, node.source, node.file) if with_forgotten else view.in_file(node.file)
    parts = []
    for other in others:
        may_be_inside = not is_extracted(other) or props.start <= (other.line or 0) <= props.end
        inner = props_of(view, other) if other.source == node.source and may_be_inside else None
        if inner and props.start <= inner.start <= props.end:
            parts.append((inner.start, own_lines(view, other)))
    return joined(parts, (props.start, props.end))


def file_text(view: View, source: str, path: str) -> str:
    """Returns the masked text of a file, or nothing if the source does not have it."""
    files = (node for node in view.in_file(path) if node.is_file and node.source == source and props_of(view, node))
    return next((text_of(view, node) for node in files), "")


def text_of_outline(outline: FileOutline) -> str:
    """Returns the masked text of a file that was just read."""
    return joined(((symbol.start, symbol.text) for symbol in outline.symbols), (1, outline.symbols[0].end))


def joined(parts: Iterable[tuple[int, str]], span: Lines) -> str:
    """Returns the lines of this span. Each part is the number of a line, and a text that starts there."""
    first, last = span
    lines = [""] * max(last - first + 1, 0)
    for start, text in parts:
        for place, line in enumerate(text.split("\n"), start - first):
            if line and 0 <= place < len(lines):
                lines[place] = line
    return "\n".join(lines)


def without_lines(text: str, start: int, hidden: Collection[Lines]) -> str:
    """Returns the text with the hidden lines left empty. `start` is the number of its first line."""
    if not hidden:
        return text
    numbered = enumerate(text.split("\n"), start)
    return "\n".join("" if is_among(number, hidden) else line for number, line in numbered).rstrip()


def is_among(line: int, stretches: Collection[Lines]) -> bool:
    return any(first <= line <= last for first, last in stretches)
