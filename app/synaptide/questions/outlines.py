"""Lists the files and symbols of a source or a folder, the most central first, within a budget of characters."""

import heapq
import math
from collections import Counter
from collections.abc import Collection

from synaptide.code.live.index import LiveIndex
from synaptide.code.written_refs import qualified_name
from synaptide.core.brain import Brain
from synaptide.core.refs import as_path, found_elsewhere, look_up, not_found
from synaptide.core.view import View
from synaptide.index.roles import PRODUCT, role_of
from synaptide.questions.relations import source_asked
from synaptide.search.excerpts import shortened
from synaptide_adapters.extractors.outline import CLASS, CONSTANT, FUNCTION, PIECE
from synaptide_schema.api.code import OutlinedFile, OutlinedSymbol, Survey, Surveyed
from synaptide_schema.entries import LiveSource
from synaptide_schema.errors import NotFound
from synaptide_schema.markdown import code_span
from synaptide_schema.rows import DOCSTRING, DOCUMENTS, Edge, Erasure, Node, Tombstone
from synaptide_schema.symbols import CODE, OWNS, is_resolved, is_test, symbol_props

_SIGNATURE_CHARS = 110
_FOLDERS_SHOWN = 12
_NOTE_CHARS = 130
"""This much of the budget is kept for saying what was left out."""
_FEWEST_SCORED = 1500

# Each of these scales a use of a symbol, or the symbol's whole score.
_USED_BY_NAME_ONLY = 0.1
_USED_BY_A_TEST = 0.25
_USED_IN_ITS_OWN_FILE = 0.3
_PRIVATE_OR_NO_PRODUCT_CODE = 0.2
_MEMBER_OR_CONSTANT = 0.5


def outline(brain: Brain, request: Survey) -> Surveyed:
    with brain.reading() as view:
        source = source_asked(view, request.source)
        path = as_path(view, f"{request.path}/", source).strip("/")
        prefix = f"{path}/" if path else ""
        nodes = [node for node in view.nodes_of(source).values() if node.file and f"{node.file}/".startswith(prefix)]
        if not nodes:
            raise _no_such_path(view, source, path)
        paths = {node.file for node in nodes}
        text = f"# {code_span(path or source)}: {len(paths):,} files\n"
        folders = _folders_line(path, paths)
        if len(folders) < request.budget // 3:
            text += folders

        symbols = list(filter(_is_symbol, nodes))
        shown = _choose(view, symbols, paths, room=request.budget - len(text) - _NOTE_CHARS)
        files = []
        for file, chosen in shown.items():
            chosen.sort(key=lambda node: (node.line or 0, node.id))
            entries = [_describe(view, node) for node in chosen]
            files.append(OutlinedFile(file=file, symbols=entries))
            text += _file_line(file) + "".join(map(_symbol_line, entries))

        incomplete = list(brain.doubts)
        files_left = len(paths) - len(shown)
        symbols_left = len(symbols) - sum(map(len, shown.values()))
        if files_left or symbols_left:
            incomplete.append(
                f"Left out: {files_left:,} files and {symbols_left:,} symbols. Narrow `path` or raise `budget`."
            )
        live_files = view.index(LiveIndex).files(source)
        if not view.get(LiveSource, source):
            incomplete.append("It is a snapshot, and the files may have changed.")
        elif any(live_files[file].has_errors for file in shown if file in live_files):
            incomplete.append("Some files could be parsed only in part.")
    text += " ".join(incomplete)
    return Surveyed(files=files, incomplete=incomplete, markdown=text[: request.budget])


def _no_such_path(view: View, source: str, path: str) -> NotFound:
    if isinstance(look_up(view, path, source), Erasure | Tombstone):
        return NotFound(f"{path[:200]!r} is forgotten. To have it read again, run `synaptide restore` with it.")
    if elsewhere := found_elsewhere(view, path, source):
        return not_found(path, source, elsewhere)
    return NotFound(f"{source!r} has no file under {path[:200]!r}. Write the path from its top.")


def _folders_line(top: str, paths: Collection[str]) -> str:
    """Returns a line that names the largest folders directly under `top`, each with its number of files."""
    below = (path.removeprefix(top).lstrip("/") for path in paths)
    counts = Counter(path.partition("/")[0] for path in sorted(below) if "/" in path)
    listed = ", ".join(f"{code_span(f'{name}/')} {count:,}" for name, count in counts.most_common(_FOLDERS_SHOWN))
    return f"Folders: {listed}\n" if listed else ""


def _is_symbol(node: Node) -> bool:
    """Tells whether the node is worth a line of its own. A file, a docstring and a piece of plain text are not."""
    if node.is_file or node.kind == DOCSTRING:
        return False
    props = symbol_props(node)
    return not props or props.type != PIECE


def _choose(view: View, symbols: list[Node], paths: set[str], room: int) -> dict[str, list[Node]]:
    """Maps each file that fits in `room` characters to those of its symbols that fit, the most central file first."""
    # In a large source only the best connected symbols can win a place, and scoring all would be slow.
    candidates = heapq.nlargest(max(room // 4, _FEWEST_SCORED), symbols, key=lambda node: len(view.at(Edge, node.id)))
    scores = {node: _centrality(view, node) for node in candidates}
    candidates.sort(key=lambda node: (-scores[node], node.line or 0, node.id))
    # A file's second symbol counts half and its third a third, so that no file fills the outline.
    count_by_file: Counter[str] = Counter()
    for node in candidates:
        count_by_file[node.file] += 1
        scores[node] /= count_by_file[node.file]
    candidates.sort(key=lambda node: (-scores[node], node.file, node.line or 0))

    shown: dict[str, list[Node]] = {}
    for node in candidates:
        cost = len(_symbol_line(_describe(view, node)))
        if node.file not in shown:
            cost += len(_file_line(node.file))
        if cost > room:
            break
        room -= cost
        shown.setdefault(node.file, []).append(node)
    for file in sorted(paths - shown.keys(), key=lambda file: (file.count("/"), file)):
        room -= len(_file_line(file))
        if room < 0:
            break
        shown[file] = []
    return shown


def _centrality(view: View, node: Node) -> float:
    """Scores a symbol by how many files use it and by its size."""
    props = symbol_props(node)
    size = math.log(10 + props.size) if props and props.type != CONSTANT else 2
    score = (_files_using(view, node) + 0.1) * size
    if role_of(node.file) != PRODUCT or node.kind != CODE or node.label.lstrip(".").startswith("_"):
        score *= _PRIVATE_OR_NO_PRODUCT_CODE
    is_top_level = not props or props.type == CLASS or (props.type == FUNCTION and "." not in props.qualified)
    return score if is_top_level else score * _MEMBER_OR_CONSTANT


def _files_using(view: View, node: Node) -> float:
    """Counts the files that use the node or one of its members, each by the weight of its strongest use."""
    members = [edge.end for edge in view.at(Edge, node.id) if edge.start == node.id and edge.relation in OWNS]
    uses = [edge for id in (node.id, *members) for edge in view.at(Edge, id) if edge.end == id]
    weights: dict[str, float] = {}
    for edge in uses:
        user = view.item(edge.start)
        if not user or edge.relation in (*OWNS, DOCUMENTS):
            continue
        weight = 1.0 if is_resolved(edge) else _USED_BY_NAME_ONLY
        if user.file == node.file:
            weight *= _USED_IN_ITS_OWN_FILE
        elif is_test(user.file):
            weight *= _USED_BY_A_TEST
        weights[user.file] = max(weights.get(user.file, 0), weight)
    return math.fsum(weights.values())


def _describe(view: View, node: Node) -> OutlinedSymbol:
    props = symbol_props(node)
    signature = props.signature if props else ""
    return OutlinedSymbol(id=node.id, name=qualified_name(view, node), line=node.line, signature=signature)


def _file_line(path: str) -> str:
    return f"- {code_span(path)}\n"


def _symbol_line(symbol: OutlinedSymbol) -> str:
    """Returns the symbol's line number and its signature, in which its qualified name stands for its plain one."""
    text = symbol["name"]
    plain_name = text.rpartition(".")[2]
    if plain_name in symbol["signature"]:
        text = symbol["signature"].replace(f" {plain_name}", f" {symbol['name']}", 1)
    return f"  - {symbol['line'] or ''} {code_span(shortened(text, _SIGNATURE_CHARS))}\n"
