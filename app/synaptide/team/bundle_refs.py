"""What the refs of a bundle name. It comes from a repository, so they reach nothing outside that project."""

from synaptide.core.draft import Draft
from synaptide.core.refs import file_node, look_up
from synaptide.core.view import scope_of
from synaptide.facts.keys import id_for_key
from synaptide_schema.ids import FACTS, FILES, gid_of, looks_like_a_path, source_of
from synaptide_schema.rows import Erasure, Fact, Node, Tombstone


class BundleRefs:
    def __init__(self, draft: Draft, source: str, absent: frozenset[str]) -> None:
        """`absent` are the paths that the repository lacks, for which no node is made."""
        self._draft, self._source, self._absent = draft, source, absent
        self.unknown: set[str] = set()
        self._ids: dict[str, str | None] = {}

    def fact_id(self, key: str) -> str:
        return id_for_key(self._draft, key, self._source)

    def own_fact(self, key: str) -> Fact | None:
        fact = self._draft.get(Fact, self.fact_id(key))
        return fact if fact and fact.project == self._source else None

    def id_of(self, ref: str) -> str | None:
        if ref not in self._ids:
            self._ids[ref] = self._find(ref)
        return self._ids[ref]

    def stored_id(self, ref: str) -> str | None:
        """Only of what is here already."""
        found = self.own_fact(gid_of(ref)) if source_of(ref) == FACTS else self._node_named(ref)
        return found.id if isinstance(found, Fact | Node) and self._draft.view.item(found.id) else None

    def _find(self, ref: str) -> str | None:
        draft, source = self._draft, self._source
        if source_of(ref) == FACTS and ref != FACTS:
            fact = self.own_fact(gid_of(ref))
            return fact.id if fact else None
        found = self._node_named(ref)
        if isinstance(found, Tombstone | Erasure):
            return None
        if found is None:
            if not looks_like_a_path(ref):
                self.unknown.add(ref)
                return None
            found = file_node(ref.replace("\\", "/").removeprefix("./"), source)
        if found.source == FILES and ref not in self._absent:
            draft.put(found)
        return found.id

    def _node_named(self, ref: str) -> Node | Tombstone | Erasure | None:
        found = look_up(self._draft.view, ref, self._source)
        if isinstance(found, Tombstone | Erasure):
            return found
        return found if isinstance(found, Node) and scope_of(found) == self._source else None
