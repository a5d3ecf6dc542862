"""Refs as people write them: `name`, `name()`, `Class.method`, `path::name` and `path:line`."""

import posixpath
import re
from collections.abc import Iterable, Iterator

from synaptide.code.live.index import LiveIndex
from synaptide.code.text import nodes_in, text_of
from synaptide.core.refs import Named, as_path, found_elsewhere, look_up, not_found, resolve
from synaptide.core.view import View
from synaptide.index.search_index import SearchIndex
from synaptide.index.terms import plain_words, words_in
from synaptide_adapters.extractors.outline import CONSTANT, FILE, PIECE
from synaptide_schema.errors import Ambiguous, NotFound
from synaptide_schema.ids import FILES
from synaptide_schema.rows import DOCSTRING, Edge, Fact, Item, Node
from synaptide_schema.symbols import CODE, bare_name, is_test, symbol_props

_AT_A_LINE = re.compile(r"(.+?)(?::L?|#L)(\d{1,9})(?:[-:]L?\d+)?")
_SEPARATOR = re.compile(r"::|\.|#|->")
_MENTION = re.compile(r"(`?)((?:[\w$@.-]+/)*[A-Za-z_$.][\w$-]*(?:(?:\.|::)[A-Za-z_$][\w$-]*)*(?::\d+)?)(\(?)")
_LOOKS_LIKE_CODE = re.compile(r"\w[_./]\w|::|^_\w|[a-z][A-Z]")
_CANDIDATES_SHOWN = 12
_MENTION_CHARS = 2000
_MOST_MENTIONS = 5


def look_up_written(view: View, ref: str, source: str | None = None, prefer_forgotten: bool = False) -> Named | None:
    """Returns what the ref names, or None. It is tried as an id, a gid or a path, and then as a symbol's name."""
    if found := look_up(view, ref, source, prefer_forgotten):
        return found
    return _only_meant(view, ref, source, prefer_forgotten)


def _only_meant(view: View, ref: str, source: str | None, prefer_forgotten: bool) -> Named | None:
    nodes = _meant(view, ref, source, prefer_forgotten)
    if len(nodes) > 1:
        shown = ", ".join(f"{node.id} ({node.file}:{node.line})" for node in nodes[:_CANDIDATES_SHOWN])
        more = f" and {len(nodes) - _CANDIDATES_SHOWN} more" * (len(nodes) > _CANDIDATES_SHOWN)
        raise Ambiguous(f"{ref[:200]!r} could be {shown}{more}. Use one of these ids, or write path::name.")
    return look_up(view, nodes[0].id) if nodes else None


def resolve_written(view: View, ref: str, source: str | None = None, wants_code: bool = False) -> Item:
    """Returns the item that the ref names, or raises an error if it is unknown or forgotten.

    With `wants_code`, a symbol's name wins over a fact's key. The fact can still be named by its whole id.
    """
    found = look_up_written(view, ref, source)
    if wants_code and isinstance(found, Fact) and found.id != ref:
        found = _only_meant(view, ref, source, False) or found
    broken = _parsed_in_part(view, ref, source) if found is None else None
    if broken:
        raise NotFound(
            f"Nothing is named {ref[:200]!r}, but {broken} has that name and a syntax error, so it is parsed in part."
        )
    if found is None:
        raise nothing_named(view, ref, source)
    return found if isinstance(found, Item) else resolve(view, getattr(found, "id", ref), source)


def line_in(ref: str) -> int | None:
    """Returns the line that a ref such as `src/app.js:40` ends with."""
    place = _AT_A_LINE.fullmatch(ref.strip().strip("`"))
    return int(place[2]) if place else None


def nothing_named(view: View, ref: str, source: str | None) -> NotFound:
    """Returns the error for a ref that this source lacks, with the ids that it would name in other projects."""
    elsewhere = found_elsewhere(view, ref, source)
    if source and not elsewhere:
        elsewhere = [node.id for node in _meant(view, ref, None, False)]
    return not_found(ref, source, elsewhere)


def _parsed_in_part(view: View, ref: str, source: str | None) -> str | None:
    name = _SEPARATOR.split(ref.removesuffix("()"))[-1]
    files = view.index(LiveIndex).files(source).values() if source and view.caller.reaches(source) else ()
    nodes = (node for file in files if file.has_errors for node in view.in_file(file.path) if node.source == source)
    return next((node.file for node in nodes if node.is_file and name in words_in(text_of(view, node))), None)


def mentioned(view: View, text: str, source: str | None) -> list[Node]:
    """Returns the symbols and files that a text names beyond doubt.

    A plain word counts only in backticks, as a call, or in capitals as the name of a constant.
    """
    if not view.record.nodes:
        return []
    found: dict[Node, None] = {}
    for tick, name, bracket in _MENTION.findall(text, 0, _MENTION_CHARS):
        is_code = tick or bracket or _LOOKS_LIKE_CODE.search(name)
        if is_code or (name.isupper() and len(name) > len("API")):
            nodes = _meant(view, name, source, False)
            nodes = [node for node in nodes if is_code or _has_type(node, CONSTANT)]
            if len(nodes) == 1 and (nodes[0].kind == CODE or nodes[0].is_file) and view.item(nodes[0].id):
                found[nodes[0]] = None
    return list(found)[:_MOST_MENTIONS]


def qualified_name(view: View, node: Node) -> str:
    if props := symbol_props(node):
        return props.qualified or node.file
    owners = (view.item(edge.start) for edge in view.at(Edge, node.id) if edge[1:3] == ("method", node.id))
    return ".".join([*sorted(owner.label for owner in owners if owner)[:1], bare_name(node)])


def _meant(view: View, ref: str, source: str | None, forgotten: bool) -> list[Node]:
    ref = ref.strip().strip("`")
    nodes = [node for node in _candidates(view, ref, source, forgotten) if view.allows(node) and node.source != FILES]
    nodes = [node for node in nodes if source in (None, node.source)]
    for is_better in (lambda n: n.kind == CODE, lambda n: not is_test(n.file)):
        nodes = [node for node in nodes if is_better(node)] or nodes
    # Overloads, and a getter with its setter, are one name. The longest stands for them.
    longest = {(n.source, n.file, qualified_name(view, n)): n for n in sorted(nodes, key=lambda n: (_size(n), n.id))}
    if len(longest) > 1 and "::" in ref:
        whole = ".".join(_SEPARATOR.split(ref.partition("::")[2].removesuffix("()")))
        longest = {key: node for key, node in longest.items() if key[2] == whole} or longest
    return sorted(longest.values(), key=lambda node: node.id)


def _has_type(node: Node, symbol_type: str) -> bool:
    props = symbol_props(node)
    return props is not None and props.type == symbol_type


def _size(node: Node) -> int:
    return props.size if (props := symbol_props(node)) else 0


def _candidates(view: View, ref: str, source: str | None, forgotten: bool) -> Iterable[Node]:
    place = _AT_A_LINE.fullmatch(ref)
    files = _files(view, place[1], source) if place else []
    if place and files:
        at_line = (_at_line(view, file, int(place[2])) for file in files)
        return [node for node in at_line if node]
    path, colons, name = ref.partition("::")
    files = _files(view, path, source) if colons else []
    if files:
        inside = (node for file in files for node in nodes_in(view, file.source, file.file))
        return [node for node in inside if _bears(view, node, name)]
    files = _files(view, ref, source)
    if files and not ref.isidentifier():  # `lint` may be a script and a function.
        return files
    last = _SEPARATOR.split(ref.removesuffix("()"))[-1]
    hidden = (tombstone.item for tombstone in view.record.tombstones.values()) if forgotten else ()
    own = (node for node in hidden if isinstance(node, Node) and source in (None, node.source))
    named = [node for node in own if _bears(view, node, ref)]
    return named or [*files, *(node for node in _bearers(view, last) if _bears(view, node, ref))]


def _bearers(view: View, name: str) -> Iterator[Node]:
    slots = view.index(SearchIndex).lexicon.bearers("".join(plain_words(name)))
    items = (view.items[slot] for slot in slots)
    return (item for item in items if isinstance(item, Node) and item.file)


def _files(view: View, written: str, source: str | None) -> list[Node]:
    """Returns the nodes of the files that have this path or, if there are none, whose paths end with it."""
    path = as_path(view, written, source)

    def is_own_file(node: Node) -> bool:
        return node.is_file and node.source != FILES and source in (None, node.source)

    whole = list(filter(is_own_file, view.in_file(path)))
    if whole:
        return whole
    namesakes = filter(is_own_file, _bearers(view, posixpath.basename(path)))
    return [node for node in namesakes if f"/{node.file}".endswith(f"/{path}")]


def _bears(view: View, node: Node, written: str) -> bool:
    """Tells whether the written name fits the node. It may be qualified by its owners, and by its module."""
    parts = _SEPARATOR.split(written.removesuffix("()").removeprefix("."))
    if node.is_file or node.kind == DOCSTRING or _has_type(node, PIECE):
        return False
    if node.kind != CODE or bare_name(node) != parts[-1]:
        return node.label == written
    own = qualified_name(view, node).split(".")
    module = posixpath.splitext(node.file)[0].removesuffix("/__init__").split("/")
    before = parts[: -len(own)]
    return [*module, *own][-len(parts) :] == parts or (parts[-len(own) :] == own and set(before) <= set(module))


def _at_line(view: View, file: Node, line: int) -> Node | None:
    """Returns the innermost symbol at this line. For a snapshot, that is the last one to start at or before it."""
    nodes = [node for node in view.in_file(file.file) if node.source == file.source and node.kind != DOCSTRING]
    whole = symbol_props(file)
    if not whole:
        return max((n for n in nodes if (n.line or 0) <= line), key=lambda n: (n.line or 0, n.id), default=file)
    around = []
    for node in nodes:
        props = symbol_props(node)
        if props and props.start <= line <= props.end and props.type not in (FILE, PIECE):
            around.append((props.end - props.start, node.id, node))
    if around:
        return min(around)[2]
    return file if 0 < line <= whole.end + 1 else None
