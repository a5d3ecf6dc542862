"""Finds the lines and the hashes of a snapshot's symbols in their file. A snapshot itself has only first lines."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from synaptide.code.erasures import ErasureFinder
from synaptide.code.snapshots.counterparts import counterparts
from synaptide.code.snapshots.structure import SnapshotSummary
from synaptide.code.summaries import SymbolSummary
from synaptide.code.text import joined, props_for, text_of_outline, without_lines
from synaptide_adapters.extractors.outline import CONSTANT, FILE, FileOutline
from synaptide_schema.ids import digest
from synaptide_schema.rows import DOCSTRING, Erasure, Node
from synaptide_schema.symbols import CODE, SymbolProps, name_in

_KEPT_CHARS = 8000
_HEAD_LINES = 12
"""A symbol's name comes within this many lines of its start, after any annotations."""
_MOST_ON_A_LINE = 8
"""A line with more symbols than this is minified code, in which none has lines of its own."""
_WORD = re.compile(r"[\w$]+")
_LEADS_IN = re.compile(r"$|@|#|//|/\*|\*|--")
"""A blank line, an annotation or a comment, which belongs to the symbol that follows it."""


class Span(NamedTuple):
    node: Node
    text: str
    props: SymbolProps
    erased_as: Erasure | None = None
    """If the node is an erased symbol under a new name, this is that symbol's erasure."""


def find_spans(
    path: str, outline: FileOutline, nodes: Sequence[SnapshotSummary], erasures: Sequence[Erasure], file_mark: str
) -> Iterator[Span]:
    """Yields the span of each node that can be found in the file. `erasures` are all those of the source."""
    on_each_line = Counter(node.line for node in nodes)
    nodes = [node for node in nodes if node.kind != DOCSTRING and on_each_line[node.line] <= _MOST_ON_A_LINE]
    gaps = [erasure for erasure in erasures if erasure.file == file_mark and erasure.name]
    symbols = SymbolSummary.of_outline(path, outline)
    parsed_names = {digest(symbol.name) for symbol in symbols} if gaps else set()
    finder = ErasureFinder(erasures)
    if erasures and outline.language:
        finder.find_likely(dict.fromkeys(symbols[1:], ""), lambda symbol: symbol.text)
    parsed_names |= {erasure.name for erasure in finder.found.values()}
    if outline.language and all(gap.name in parsed_names for gap in gaps):
        return _from_the_extractor(outline, symbols, nodes, finder.found, {gap.name for gap in gaps})
    starts = [erasure for erasure in erasures if erasure.file == file_mark and erasure.line]
    return _from_first_lines(text_of_outline(outline).split("\n"), nodes, starts)


def _from_the_extractor(
    outline: FileOutline,
    symbols: list[SymbolSummary],
    nodes: Sequence[SnapshotSummary],
    recognised: Mapping[SymbolSummary, Erasure],
    erased_names: set[str],
) -> Iterator[Span]:
    """Yields the spans of a snapshot's nodes in a file that the extractor has parsed.

    A constant or an inner function that the snapshot lacks counts as lines of the symbol around it.
    """
    read = dict(zip(symbols, outline.symbols, strict=True))
    node_of = {symbol: node for node, symbol in counterparts(nodes, symbols).items()}
    unclaimed = (symbol for symbol in symbols if symbol not in node_of)
    erased = recognised.keys() | {symbol for symbol in unclaimed if digest(symbol.name) in erased_names}
    parts: dict[SymbolSummary, list[tuple[int, str]]] = {}
    for symbol in symbols:
        if symbol in erased:
            continue
        if symbol in node_of:
            parts[symbol] = []
        elif symbol.parent in parts and symbol.parent and (symbol.parent.type != FILE or symbol.type == CONSTANT):
            parts[symbol] = parts[symbol.parent]
        else:
            continue
        parts[symbol].append((read[symbol].start, symbol.text))
    for symbol, node in node_of.items():
        own = read[symbol]
        inside = [read[each] for each in erased if own.start <= read[each].start and read[each].end <= own.end]
        text = joined(parts.get(symbol, ()), (own.start, own.end))
        text = without_lines(text, own.start, [(each.start, each.end) for each in inside]).rstrip()
        props = props_for(own)
        erasure = recognised.get(symbol)
        is_renamed = erasure and erasure.name != digest(symbol.name)
        props = props._replace(signature="") if inside else props
        yield Span(node.node, text[:_KEPT_CHARS], props, erasure if is_renamed else None)


def _from_first_lines(lines: list[str], nodes: Sequence[SnapshotSummary], gaps: Sequence[Erasure]) -> Iterator[Span]:
    """Yields the spans of a snapshot's nodes in a file that is not parsed, from the lines on which they start.

    Each symbol reaches up to the next one, erased or not. A symbol that is not on its line is left out, since the file
    is newer than the snapshot. If an erased symbol is not on its line, the whole file is left out, since the erased
    lines may then be anywhere.
    """
    erased_lines = {gap.line or 0 for gap in gaps}
    starts = sorted({node.line for node in nodes if node.line > 0} | erased_lines)

    def lines_from(line: int) -> list[str]:
        following = bisect_right(starts, line)
        return lines[line - 1 : starts[following] - 1 if following < len(starts) else None]

    if any(gap.name and not _starts_with(lines_from(gap.line or 0), gap.name) for gap in gaps):
        return
    for node in nodes:
        own = lines_from(node.line) if node.line > 0 and node.line not in erased_lines else []
        is_a_symbol = node.kind == CODE and node.type != FILE
        if not own or (is_a_symbol and not _starts_with(own, digest(name_in(node.label)))):
            continue
        while len(own) > 1 and node.kind == CODE and _LEADS_IN.match(own[-1].strip()):
            own.pop()
        code = "\n".join(line.rstrip() for line in own if line.strip())
        props = SymbolProps(
            "", name_in(node.label), node.line, node.line + len(own) - 1, "", digest(code), "", len(code)
        )
        yield Span(node.node, "\n".join(own).rstrip()[:_KEPT_CHARS], props)


def _starts_with(lines: list[str], hashed_name: str) -> bool:
    """Tells whether the name is on the first of these lines that is no annotation or comment."""
    for line in lines[:_HEAD_LINES]:
        if hashed_name in map(digest, _WORD.findall(line)):
            return True
        if not _LEADS_IN.match(line.strip()):
            return False
    return False
