"""Finds the item that a ref names. A ref is an id, an id without its source (a gid), a fact's key or a file's path."""

from collections.abc import Iterator, Sequence

from synaptide.core.view import View, scope_of
from synaptide_schema.codec import to_json
from synaptide_schema.errors import Ambiguous, NotFound
from synaptide_schema.ids import FACTS, FILES, digest, fact_ids, gid_of, is_stand_in, make_id, source_of, stand_in
from synaptide_schema.rows import NO_PROPS, Erasure, Fact, Item, Node, Tombstone

Named = Item | Tombstone | Erasure
_CANDIDATES_SHOWN = 20


def resolve(view: View, ref: str, source: str | None = None) -> Item:
    """Returns the item, or raises an error if it is unknown or forgotten.

    If a file has symbols but no node of its own, the result is a `file:` node, which may not be stored yet.
    """
    found = look_up(view, ref, source)
    if found is None:
        raise not_found(ref, source, found_elsewhere(view, ref, source))
    if isinstance(found, Tombstone | Erasure):
        raise NotFound(f"{ref[:200]!r} is forgotten. Restore it to use it again.")
    return found


def look_up(view: View, ref: str, source: str | None = None, prefer_forgotten: bool = False) -> Named | None:
    """Returns the item that the ref names, or the tombstone or erasure of that item."""
    first_live = None
    for candidates in _candidates(view, ref, source):
        found = [named for named in dict.fromkeys(candidates) if named and _is_allowed(view, named)]
        forgotten = [named for named in found if isinstance(named, Tombstone | Erasure)]
        live = [named for named in found if named not in forgotten]
        if live and not prefer_forgotten:
            return _only(ref, live)
        if forgotten:
            return _only(ref, forgotten)
        if live and not first_live:
            first_live = live[0]
    return first_live


def found_elsewhere(view: View, ref: str, source: str | None) -> list[str]:
    """Returns the ids that the ref would name in other projects than this one."""
    if not source:
        return []
    others = {*view.record.sources, *view.projects_with_facts()} - {source}
    found = (look_up(view, ref, other) for other in others)
    return sorted({named.id for named in found if isinstance(named, Node | Fact)})


def not_found(ref: str, source: str | None, elsewhere: Sequence[str]) -> NotFound:
    """Returns the error for a ref that names nothing, which says what it would name in other projects."""
    if elsewhere:
        ids = ", ".join(elsewhere[:_CANDIDATES_SHOWN])
        return NotFound(f"Nothing in {source!r} is named {ref[:200]!r}. Another project has {ids}; use its full id.")
    return NotFound(f"Nothing is named {ref[:200]!r}. Use an id, a gid or a file's path; search finds ids.")


def file_node(path: str, source: str | None = None) -> Node:
    """Returns a node for a file that was used but that no source describes."""
    gid = f"{source}/{path}" if source else path
    props = to_json({"source": source}) if source else NO_PROPS
    return Node(make_id(FILES, gid), FILES, gid, "file", path.rpartition("/")[2] or path, path, props=props)


def path_of_file_node(id: str, source: str) -> str | None:
    """Returns the file's path if `file_node` made this id for this source, and otherwise None."""
    start = make_id(FILES, f"{source}/")
    return id.removeprefix(start) if id.startswith(start) else None


def as_path(view: View, ref: str, source: str | None = None) -> str:
    """Returns the ref as a path with forward slashes, relative to the top of its project."""
    path = ref.replace("\\", "/")
    for known in view.record.sources.values():
        if known.path and source in (None, known.name) and view.caller.reaches(known.name):
            path = path.removeprefix(known.path.replace("\\", "/").rstrip("/") + "/")
    return path.removeprefix("./")


def path_mark(path: str) -> str:
    """Returns the hash that an erasure keeps in place of a path."""
    return digest("path", path)


def _candidates(view: View, ref: str, source: str | None) -> Iterator[list[Named | None]]:
    """Yields what the ref may name, in groups, the best group first."""
    if source and source_of(ref) == FACTS:
        yield _facts_of(view, gid_of(ref), source)
    yield _by_id(view, ref)
    yield from _in_one_source(view, ref, source) if source else _in_any_source(view, ref)


def _in_one_source(view: View, ref: str, source: str) -> Iterator[list[Named | None]]:
    """Looks in this source and among what belongs to no project, and never in another source."""
    path = as_path(view, ref, source)
    yield _by_id(view, make_id(source, ref)) if source != FACTS else []
    yield _own_nodes(view, path, source)
    yield _by_id(view, file_node(path, source).id)
    unowned_file = [named for named in _by_id(view, file_node(path).id) if named and project_of(named) == FILES]
    if any(node.source == source for node in view.in_file(path)):
        yield [*unowned_file]
        yield [file_node(path, source)]
    yield _facts_of(view, ref, source)
    yield _facts_of(view, ref, FACTS)
    yield [*unowned_file]


def _in_any_source(view: View, ref: str) -> Iterator[list[Named | None]]:
    path = as_path(view, ref)
    by_gid = [named for name in view.record.sources for named in _by_id(view, make_id(name, ref))]
    by_key = [named for name in view.projects_with_facts() for named in _facts_of(view, ref, name)]
    yield [*by_gid, *_by_id(view, make_id(FACTS, ref)), *by_key]
    yield _own_nodes(view, path, None)
    yield _by_id(view, file_node(path).id)
    yield [node for node in view.in_file(path) if node.source == FILES]
    if any(node.source != FILES and view.allows(node) for node in view.in_file(path)):
        yield [file_node(path)]


def _facts_of(view: View, key: str, project: str) -> list[Named | None]:
    found = (named for id in fact_ids(key, project) for named in _by_id(view, id))
    return [next((named for named in found if named and project_of(named) == project), None)]


def project_of(named: Named) -> str:
    """Returns the source that a node belongs to, or the project of a fact, even if it is forgotten."""
    if isinstance(named, Erasure):
        return named.source
    if not isinstance(named, Tombstone):
        return scope_of(named)
    return scope_of(named.item) if named.item else source_of(named.ends[-1] if named.ends else named.id)


def _by_id(view: View, id: str) -> list[Named | None]:
    record = view.record
    found = view.item(id) or record.tombstones.get(id)
    if found:
        return [found]
    if not record.erasures:
        return []
    hashed_id = id[1:] if is_stand_in(id) else digest(id)
    return [record.erasures[mark] for mark in view.erasure_marks(hashed_id)]


def _own_nodes(view: View, path: str, source: str | None) -> list[Named | None]:
    """Returns each source's node for the file itself, or its erasure. Of several nodes, the topmost is taken."""
    nodes = [node for node in (*view.in_file(path), *view.forgotten_in_file(path)) if node.is_file]
    own = {node.source: node.id for node in sorted(nodes, key=lambda node: (node.line or 0, node.id), reverse=True)}
    found = [
        named for name, id in own.items() if name != FILES and source in (None, name) for named in _by_id(view, id)
    ]
    if view.record.erasures:
        erased = (view.record.erasures[mark] for mark in view.erasure_marks(path_mark(path)))
        found += [erasure for erasure in erased if source in (None, erasure.source)]
    return found


def _is_allowed(view: View, named: Named) -> bool:
    if isinstance(named, Erasure):
        return view.caller.reaches(named.source)
    if view.caller.sources is None:
        return view.caller.may_read(named.id)
    item = named.item if isinstance(named, Tombstone) else named
    return item is not None and view.allows(item)


def _only(ref: str, found: list[Named] | list[Tombstone | Erasure]) -> Named:
    if len(found) == 1:
        return found[0]
    ids = sorted(stand_in(named.mark) if isinstance(named, Erasure) else named.id for named in found)
    raise Ambiguous(
        f"{ref[:200]!r} could be {', '.join(ids[:_CANDIDATES_SHOWN])}. Use one of these ids, or pass `source`."
    )


def used_file(view: View, path: str, source: str) -> Item | None:
    """Returns the node of a file in this source's repository, which may not be stored yet, or None if forgotten."""
    view.caller.require_source(source)
    own = file_node(as_path(view, path, source), source)
    found = look_up(view, path, source)
    if found is None or project_of(found) not in (source, FILES) or isinstance(found, Fact):
        return own
    return found if isinstance(found, Node) else None
