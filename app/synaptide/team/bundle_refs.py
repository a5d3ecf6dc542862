"""What the refs of a bundle name. It comes from a repository, so they reach nothing outside that project."""

from functools import cached_property

from synaptide.code.evidence.watches import name_mark
from synaptide.core.draft import Draft
from synaptide.core.refs import file_node, look_up
from synaptide.core.view import scope_of
from synaptide.facts.keys import id_for_key
from synaptide_schema.bundle import LinkEvidence
from synaptide_schema.ids import FACTS, FILES, gid_of, looks_like_a_path, make_id, slug, source_of
from synaptide_schema.rows import Erasure, Fact, Node, Tombstone
from synaptide_schema.symbols import bare_name, symbol_props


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

    def moved(self, ref: str, evidence: LinkEvidence | None) -> str | None:
        """Returns the id of the one symbol or file with the evidence's code or name, if the ref names nothing."""
        if not evidence or source_of(ref) == FACTS or self._node_named(ref):
            return None
        same_code = [node for node in self._by_hash.get(evidence.hash, ()) if node.is_file == looks_like_a_path(ref)]
        # Short code is often written twice, and its evidence has its name for that reason.
        same_code = [node for node in same_code if evidence.name in ("", name_mark(node)) or _is_long(node)]
        if not same_code and evidence.name:  # It was edited too. The fact then has the same mark as for its author.
            nodes = (node for nodes in self._by_hash.values() for node in nodes)
            same_code = [
                node for node in nodes if ref.endswith(slug(bare_name(node))) and name_mark(node) == evidence.name
            ]
        return same_code[0].id if len(same_code) == 1 else None

    def known_end(self, ref: str, evidence: LinkEvidence | None) -> str:
        """Returns the id that a link to the ref has, if there is such a link. Nothing is made or noted."""
        return self.moved(ref, evidence) or self.stored_id(ref) or self._ids.get(ref) or make_id(self._source, ref)

    @cached_property
    def _by_hash(self) -> dict[str, list[Node]]:
        nodes: dict[str, list[Node]] = {}
        for node in self._draft.view.nodes_of(self._source).values():
            props = symbol_props(node)
            if props and props.size:
                nodes.setdefault(props.hash, []).append(node)
        return nodes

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


def _is_long(node: Node) -> bool:
    props = symbol_props(node)
    return bool(props and props.body)
