"""The files and symbols of a source or a folder, the most central first, within a budget."""

import heapq
import math
from collections import Counter
from collections.abc import Collection

from synaptide.code.live.index import LiveIndex
from synaptide.code.written_refs import qualified_name
from synaptide.core.brain import Brain
from synaptide.core.refs import as_path, found_elsewhere, look_up, not_found
from synaptide.core.view import View
from synaptide.index.paths import PRODUCT, role_of
from synaptide.questions.relations import is_resolved, source_asked
from synaptide.search.excerpts import shortened
from synaptide_adapters.extractors.outline import CLASS, CONSTANT, FUNCTION, PIECE
from synaptide_schema.api.code import OutlinedFile, OutlinedSymbol, Survey, Surveyed
from synaptide_schema.entries import LiveSource
from synaptide_schema.errors import NotFound
from synaptide_schema.markdown import code_span
from synaptide_schema.rows import DOCSTRING, DOCUMENTS, Edge, Erasure, Node, Tombstone
from synaptide_schema.symbols import CODE, OWNS, is_test, symbol_props

_SIGNATURE_CHARS = 110
_FOLDERS_SHOWN = 12
_NOTE_CHARS = 130
_FEWEST_WEIGHED = 1500
_BY_NAME, _FROM_A_TEST, _FROM_ITS_OWN_FILE, _LESSER = 0.1, 0.25, 0.3, 0.2


def outline(brain: Brain, request: Survey) -> Surveyed:
    with brain.reading() as view:
        source = source_asked(view, request.source)
        path = as_path(view, f"{request.path}/", source).strip("/")
        nodes = [n for n in view.nodes_of(source).values() if n.file and f"{n.file}/".startswith(path and f"{path}/")]
        if not nodes:
            raise _no_such_path(view, source, path)
        paths = {node.file for node in nodes}
        head = f"# {code_span(path or source)}: {len(paths):,} files\n"
        folders = _folders(path, paths)
        head += folders if len(folders) < request.budget // 3 else ""
        shown, left = _choose(view, nodes, request.budget - len(head) - _NOTE_CHARS)
        files = [
            OutlinedFile(file=file, symbols=[_symbol(view, n) for n in _by_line(own)]) for file, own in shown.items()
        ]
        incomplete = list(brain.doubts)
        if left or len(shown) < len(paths):
            incomplete.append(
                f"Left out: {len(paths) - len(shown):,} files and {left:,} symbols. Narrow `path` or raise `budget`."
            )
        if not view.get(LiveSource, source):
            incomplete.append("It is a snapshot, and the files may have changed.")
        elif any(
            view.index(LiveIndex).files(source)[file].has_errors
            for file in shown.keys() & view.index(LiveIndex).files(source).keys()
        ):
            incomplete.append("Some files could be parsed only in part.")
    body = "".join(_file_line(file["file"]) + "".join(map(_symbol_line, file["symbols"])) for file in files)
    return Surveyed(files=files, incomplete=incomplete, markdown=(head + body + " ".join(incomplete))[: request.budget])


def _no_such_path(view: View, source: str, path: str) -> NotFound:
    if isinstance(look_up(view, path, source), Erasure | Tombstone):
        return NotFound(f"{path[:200]!r} is forgotten. To have it read again, run `synaptide restore` with it.")
    if elsewhere := found_elsewhere(view, path, source):
        return not_found(path, source, elsewhere)
    return NotFound(f"{source!r} has no file under {path[:200]!r}. Write the path from its top.")


def _folders(top: str, paths: Collection[str]) -> str:
    below = (path.removeprefix(top).lstrip("/") for path in paths)
    counts = Counter(path.partition("/")[0] for path in sorted(below) if "/" in path)
    listed = ", ".join(f"{code_span(f'{name}/')} {count:,}" for name, count in counts.most_common(_FOLDERS_SHOWN))
    return f"Folders: {listed}\n" if listed else ""


def _choose(view: View, nodes: list[Node], room: int) -> tuple[dict[str, list[Node]], int]:
    """The symbols to show of each file, and how many are left out. Each further one of a file counts for less."""
    symbols = [node for node in nodes if not node.is_file and node.kind != DOCSTRING and not _is_a_detail(node)]
    # Of a large source only the best connected can win a place, and weighing all would be slow.
    likely = heapq.nlargest(max(room // 4, _FEWEST_WEIGHED), symbols, key=lambda node: len(view.at(Edge, node.id)))
    scores = {node: _centrality(view, node) for node in likely}
    places, worth = Counter[str](), {}
    for node in sorted(likely, key=lambda node: (-scores[node], node.line or 0, node.id)):
        places[node.file] += 1
        worth[node] = scores[node] / places[node.file]
    shown: dict[str, list[Node]] = {}
    for node in sorted(worth, key=lambda node: (-worth[node], node.file, node.line or 0)):
        cost = len(_symbol_line(_symbol(view, node))) + len(_file_line(node.file)) * (node.file not in shown)
        if cost > room:
            break
        room -= cost
        shown.setdefault(node.file, []).append(node)
    for file in sorted({node.file for node in nodes} - shown.keys(), key=lambda file: (file.count("/"), file)):
        if (room := room - len(_file_line(file))) < 0:
            break
        shown[file] = []
    return shown, len(symbols) - sum(map(len, shown.values()))


def _is_a_detail(node: Node) -> bool:
    return (props := symbol_props(node)) is not None and props.type == PIECE


def _centrality(view: View, node: Node) -> float:
    """By how many files use it. A class is used wherever one of its members is."""
    members = [edge.end for edge in view.at(Edge, node.id) if edge.start == node.id and edge.relation in OWNS]
    users: dict[str, float] = {}
    for id in (node.id, *members):
        for edge in view.at(Edge, id):
            if edge.end == id and edge.relation not in (*OWNS, DOCUMENTS) and (user := view.item(edge.start)):
                weight = _FROM_ITS_OWN_FILE if user.file == node.file else _FROM_A_TEST if is_test(user.file) else 1
                users[user.file] = max(users.get(user.file, 0), weight * (1 if is_resolved(edge) else _BY_NAME))
    props = symbol_props(node)
    is_lesser = role_of(node.file) != PRODUCT or node.kind != CODE or node.label.lstrip(".").startswith("_")
    is_top = not props or props.type == CLASS or (props.type == FUNCTION and "." not in props.qualified)
    size = math.log(10 + props.size) if props and props.type != CONSTANT else 2
    return (math.fsum(users.values()) + 0.1) * size * (_LESSER if is_lesser else 1) * (1 if is_top else 0.5)


def _by_line(nodes: list[Node]) -> list[Node]:
    return sorted(nodes, key=lambda node: (node.line or 0, node.id))


def _symbol(view: View, node: Node) -> OutlinedSymbol:
    signature = props.signature if (props := symbol_props(node)) else ""
    return OutlinedSymbol(id=node.id, name=qualified_name(view, node), line=node.line, signature=signature)


def _file_line(path: str) -> str:
    return f"- {code_span(path)}\n"


def _symbol_line(symbol: OutlinedSymbol) -> str:
    name = symbol["name"]
    own = name.rpartition(".")[2]
    said = symbol["signature"].replace(f" {own}", f" {name}", 1) if own in symbol["signature"] else name
    return f"  - {symbol['line'] or ''} {code_span(shortened(said, _SIGNATURE_CHARS))}\n"
