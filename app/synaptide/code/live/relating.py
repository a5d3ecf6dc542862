"""Makes the edges of the files that changed, and of those whose names now mean something else."""

from collections.abc import Collection, Iterator, Mapping

from synaptide.code.calls.declarations import Module
from synaptide.code.calls.edges import edges_of
from synaptide.code.calls.name_index import NameIndex
from synaptide.code.erasures import erased_edge
from synaptide.code.live.index import LiveIndex
from synaptide.code.live.naming import drop_node, put_node, slug, stored_node
from synaptide.core.draft import Draft
from synaptide_schema.api.sources import EdgeCounts
from synaptide_schema.entries import Departure, ErasedEdge, LiveFile
from synaptide_schema.ids import digest, gid_of, make_id
from synaptide_schema.rows import CONCEPT, Edge, Erasure, Node, Parked, Tombstone
from synaptide_schema.symbols import BY_NAME, EXTERNAL, OWNS, RESOLVED, is_extracted

_TRUST_BY_NAME = 0.5


def edges_at(draft: Draft, id: str) -> Iterator[Edge]:
    """As they were before the draft, parked or not."""
    yield from draft.view.at(Edge, id)
    yield from (row for (row,) in draft.view.at(Parked, id) if isinstance(row, Edge))


def relate(draft: Draft, source: str, files: Mapping[str, LiveFile | None], gone: Collection[str]) -> EdgeCounts:
    """Puts or drops these files. `gone` are the ids that no longer mean what they did."""
    with draft.view.index(LiveIndex).names(source) as names:
        return _relate(draft, source, names, files, gone)


def _relate(
    draft: Draft, source: str, names: NameIndex, files: Mapping[str, LiveFile | None], gone: Collection[str]
) -> EdgeCounts:
    known = draft.view.index(LiveIndex).files(source)
    before = {edge.identity: edge for id in gone for edge in edges_at(draft, id) if is_extracted(edge)}
    earlier = [module for path in files if (module := names.modules.get(path))]
    users = {node.file for start, _, _ in before if (node := stored_node(draft, start))} & names.modules.keys()
    others = (names.change(files) | users) - files.keys()
    for module in (*earlier, *(names.modules[path] for path in others)):
        before.update((edge.identity, edge) for edge in _made_by(draft, module))

    externals, after = _Externals(draft, source), dict[tuple[str, str, str], bool]()
    for path, file in (*files.items(), *((path, known[path]) for path in sorted(others))):
        if file and (module := names.modules.get(path)):
            found = edges_of(names, module)
            after.update(found.edges)
            for relation, name in sorted(found.external):
                if id := externals.id_of(name, module):
                    after[module.symbols[0].id, relation, id] = True
            names.put(path, file := file._replace(needs=found.needs))
        draft.put(file) if file else draft.discard(LiveFile, (source, path))
    counts = _replace(draft, source, before, after)
    externals.drop_unused({end for _, _, end in before.keys() - after.keys()})
    return counts


def _made_by(draft: Draft, module: Module) -> Iterator[Edge]:
    """A file makes the edges that start in it, but those that hold its symbols wherever they start."""
    for symbol in module.symbols:
        for edge in edges_at(draft, symbol.id):
            if (edge.end if edge.relation in OWNS else edge.start) == symbol.id and is_extracted(edge):
                yield edge


def _replace(
    draft: Draft, source: str, before: Mapping[tuple[str, str, str], Edge], after: Mapping[tuple[str, str, str], bool]
) -> EdgeCounts:
    counts = EdgeCounts(created=0, updated=0, deleted=len(before.keys() - after.keys()), unchanged=0, skipped=0)
    for identity in before.keys() - after.keys():
        draft.discard(Edge, identity)
    erased = {edge.ends for edge in (*draft.view.record.with_parked(ErasedEdge), *draft.drafted(ErasedEdge))}
    for (start, relation, end), is_resolved in after.items():
        edge = Edge(start, relation, end, source, 1.0, *((1.0, RESOLVED) if is_resolved else (_TRUST_BY_NAME, BY_NAME)))
        if (start, end) in erased and draft.get(ErasedEdge, erased_edge(start, relation, end).identity):
            counts["skipped"] += 1
        elif (was := before.get((start, relation, end))) == edge:
            counts["unchanged"] += 1
        else:
            draft.put(edge)
            counts["updated" if was else "created"] += 1
    return counts


class _Externals:
    """The modules that are imported from outside the repository. Each is a node for as long as a file imports it."""

    def __init__(self, draft: Draft, source: str) -> None:
        self._draft, self._source = draft, source
        self._ids: dict[tuple[str, bool], str | None] = {}
        self._used: set[str] = set()

    def id_of(self, name: str, importer: Module) -> str | None:
        """None if it is erased."""
        label = name.replace("/", ".") if importer.family in ("python", "jvm", "c_sharp") else name
        if (key := (label, importer.family == "js")) not in self._ids:
            self._ids[key] = self._put(label, f"{'ref_' * key[1]}{slug(name)}")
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
            is_external = (node := stored_node(draft, id)) and node.props == EXTERNAL
            is_replaced = (now := draft.get(Node, id)) and now.file
            if is_external and not is_replaced and not any(draft.get(Edge, e.identity) for e in edges_at(draft, id)):
                drop_node(draft, id)


def _is_another(node: object, label: str) -> bool:
    return isinstance(node, Node) and node.props == EXTERNAL and node.label != label
