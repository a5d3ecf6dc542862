"""Makes the edges of the files that changed, and of the files in which a name now means something else."""

from collections.abc import Collection, Iterator, Mapping

from synaptide.code.calls.declarations import Module
from synaptide.code.calls.edges import edges_of
from synaptide.code.calls.name_index import NameIndex
from synaptide.code.live.index import LiveIndex
from synaptide.code.storing import EdgeKey, drop_node, no_edges, put_node, replace_edges, stored_edges, stored_node
from synaptide.core.draft import Draft
from synaptide_schema.api.sources import EdgeCounts
from synaptide_schema.entries import EDGES_TO_BE_MADE, Departure, LiveFile
from synaptide_schema.ids import digest, gid_of, make_id, slug
from synaptide_schema.rows import CONCEPT, Edge, Erasure, Node, Tombstone
from synaptide_schema.symbols import BY_NAME, EXTERNAL, OWNS, RESOLVED, is_extracted

_TRUST_BY_NAME = 0.5


def relate(draft: Draft, source: str, files: Mapping[str, LiveFile | None], gone: Collection[str]) -> EdgeCounts:
    """Puts these files with their edges, or drops those that are None. `gone` are the ids that have left the source."""
    with draft.view.index(LiveIndex).names(source) as names:
        return _relate(draft, source, names, files, gone)


def put_without_edges(draft: Draft, files: Mapping[str, LiveFile | None]) -> EdgeCounts:
    """Puts new files, and marks those that `relate` must be called for later."""
    for file in filter(None, files.values()):
        draft.put(file._replace(needs=EDGES_TO_BE_MADE) if file.declarations else file)
    return no_edges()


def _relate(
    draft: Draft, source: str, names: NameIndex, files: Mapping[str, LiveFile | None], gone: Collection[str]
) -> EdgeCounts:
    before = {edge for id in gone for edge in stored_edges(draft, id) if is_extracted(edge)}
    earlier_modules = [names.modules[path] for path in files if path in names.modules]
    starts = (stored_node(draft, edge.start) for edge in before)
    users = {node.file for node in starts if node} & names.modules.keys()
    others = sorted((names.change(files) | users) - files.keys())
    for module in (*earlier_modules, *(names.modules[path] for path in others)):
        before.update(_edges_made_by(draft, module))

    externals, after = _Externals(draft, source), dict[EdgeKey, Edge]()
    stored_files = draft.view.index(LiveIndex).files(source)
    for path, file in (*files.items(), *((path, stored_files[path]) for path in others)):
        if not file:
            draft.discard(LiveFile, (source, path))
            continue
        if path in names.modules:
            module = names.modules[path]
            found = edges_of(names, module)
            after.update((key, _edge(key, source, is_resolved)) for key, is_resolved in found.edges.items())
            for relation, name in sorted(found.external):
                key = module.symbols[0].id, relation, externals.id_of(name, module) or ""
                if all(key):
                    after[key] = _edge(key, source, is_resolved=True)
            file = file._replace(needs=found.needs)
            names.put(path, file)
        draft.put(file)
    counts = replace_edges(draft, before, after)
    externals.drop_unused({edge.end for edge in before if edge.identity not in after})
    return counts


def _edge(key: EdgeKey, source: str, is_resolved: bool) -> Edge:
    return Edge(*key, source, 1.0, 1.0, RESOLVED) if is_resolved else Edge(*key, source, 1.0, _TRUST_BY_NAME, BY_NAME)


def _edges_made_by(draft: Draft, module: Module) -> Iterator[Edge]:
    """Yields the edges that start in this file, and those that say who owns its symbols, wherever they start."""
    for symbol in module.symbols:
        for edge in stored_edges(draft, symbol.id):
            maker = edge.end if edge.relation in OWNS else edge.start
            if maker == symbol.id and is_extracted(edge):
                yield edge


class _Externals:
    """The modules that are imported from outside the repository. Each is a node for as long as a file imports it."""

    def __init__(self, draft: Draft, source: str) -> None:
        self._draft, self._source = draft, source
        self._ids: dict[tuple[str, bool], str | None] = {}
        self._used: set[str] = set()

    def id_of(self, name: str, importer: Module) -> str | None:
        """Returns the id of the module's node, or None if that node is erased."""
        assert importer.language
        label = name.replace("/", ".") if importer.language.separator == "." else name
        is_from_npm = importer.language.modules == "npm"
        key = label, is_from_npm
        if key not in self._ids:
            self._ids[key] = self._put(label, f"ref_{slug(name)}" if is_from_npm else slug(name))
        return self._ids[key]

    def _put(self, label: str, gid: str) -> str | None:
        draft = self._draft
        id, spare = make_id(self._source, gid), make_id(self._source, f"{gid}_ref_{digest(label)[:6]}")
        tombstone = draft.get(Tombstone, id)
        bearers = draft.get(Node, id), stored_node(draft, id), tombstone and tombstone.item
        is_taken = draft.get(Departure, id) or any(n and (n.file or _is_another(n, label)) for n in bearers)
        if is_taken or stored_node(draft, spare):  # A module keeps the spare id even once the plain one is free.
            id = spare
        if draft.get(Erasure, digest(id)):
            return None
        put_node(draft, Node(id, self._source, gid_of(id), CONCEPT, label, props=EXTERNAL))
        self._used.add(id)
        return id

    def drop_unused(self, ids: set[str]) -> None:
        draft = self._draft
        for id in ids - self._used:
            before, now = stored_node(draft, id), draft.get(Node, id)
            is_external = before and before.props == EXTERNAL and not (now and now.file)
            if is_external and not any(draft.get(Edge, edge.identity) for edge in stored_edges(draft, id)):
                drop_node(draft, id)


def _is_another(node: object, label: str) -> bool:
    return isinstance(node, Node) and node.props == EXTERNAL and node.label != label
