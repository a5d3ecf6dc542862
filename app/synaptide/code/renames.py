"""Tells which nodes only changed their id. Where the match is in doubt, it is not a rename."""

from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from synaptide.code.moved_files import LEAST_LIKENESS, clear_winners, is_telling, likeness, match_files
from synaptide.code.outline import Outline, is_docstring
from synaptide_schema.ids import digest
from synaptide_schema.rows import Erasure, Node

_REWORDED = 0.6
_TOO_COMMON = 50


@dataclass
class Renames:
    ids: dict[str, str] = field(default_factory=dict)
    """New ids by old."""
    files: dict[str, str] = field(default_factory=dict)
    gone: set[str] = field(default_factory=set)
    """Old ids with no successor. A docstring's may be among the arrivals too, as another docstring's."""
    arrived: set[str] = field(default_factory=set)


def match_renames(before: Outline, after: Outline, erasures: Collection[Erasure] = ()) -> Renames:
    if not before.nodes and not erasures:
        return Renames(arrived=set(after.nodes))
    return _Matcher(before, after, erasures).run()


class _Matcher:
    def __init__(self, before: Outline, after: Outline, erasures: Collection[Erasure]) -> None:
        self.before, self.after = before, after
        reused = {id for id in before.nodes if is_docstring(id) and id in after.nodes and not self._same_docstring(id)}
        gone, arrived = before.nodes.keys() - after.nodes.keys(), after.nodes.keys() - before.nodes.keys()
        files = match_files(before, after, erasures) if arrived else {}
        self.found = Renames({}, files, gone | reused, arrived | reused)
        self._erased = self._erased_arrivals(erasures)

    def _erased_arrivals(self, erasures: Collection[Erasure]) -> set[str]:
        """Nothing is renamed to one of these, or it would be back."""
        if not erasures:
            return set()
        marks, signatures = {erasure.mark for erasure in erasures}, {erasure.signature for erasure in erasures}
        return {
            id
            for id in self.found.arrived
            if (self.after.signature(self.after.nodes[id]) in signatures if is_docstring(id) else digest(id) in marks)
        }

    def _same_docstring(self, id: str) -> bool:
        owner = self.before.owners.get(id)  # None, or the next one, if its first owner is erased.
        same_owner = owner in (None, self.after.owners.get(id)) or owner in self.after.documented.get(id, ())
        return same_owner and self.before.nodes[id].label == self.after.nodes[id].label

    def run(self) -> Renames:
        if self.found.gone and self.found.arrived:
            self._match_within_files()
            self._match_by_neighbours()
            while self._match_by_owner():
                pass
            self._match_orphans()
            self._match_reworded_docstrings()
        return self.found

    def _match_within_files(self) -> None:
        def old_key(node: Node) -> Hashable:
            return self._new_file(node), self.before.signature(node)

        for old, new in self._groups(old_key, lambda node: (node.file, self.after.signature(node))):
            if old[0].file:
                self._pair_in_order(
                    [n for n in old if not is_docstring(n.id)], [n for n in new if not is_docstring(n.id)]
                )

    def _match_orphans(self) -> None:
        """What has no owner in the record, since that was erased, has one in the snapshot."""
        for old, new in self._groups(
            lambda node: (self._new_file(node), node.kind, node.label, node.id not in self.before.owners),
            lambda node: (node.file, node.kind, node.label, node.id in self.after.owners),
        ):
            if old[0].file and old[0].id not in self.before.owners:
                self._pair_in_order(old, new)

    def _match_by_neighbours(self) -> None:
        """Outside names, which have no file, and symbols that moved to another file."""

        def key(node: Node) -> Hashable:
            return node.kind, node.label, bool(node.file), is_docstring(node.id)

        for old, new in self._groups(key, key):
            if is_docstring(old[0].id):
                continue
            enough = 1 if not old[0].file or is_telling(old[0].label) else 2
            around = {node.id: set(self.after.neighbours.get(node.id, ())) for node in new}
            having: dict[Hashable, list[str]] = {}
            for id, neighbours in around.items():
                for neighbour in neighbours:
                    having.setdefault(neighbour, []).append(id)
            scores = {}
            for node in old:
                was = {(*how, self._new_id(other)) for *how, other in self.before.neighbours.get(node.id, ())}
                holders = (ids for neighbour in was if len(ids := having.get(neighbour, ())) <= _TOO_COMMON)
                for id in {id for ids in holders for id in ids}:
                    if len(was & around[id]) >= enough and (alike := likeness(was, around[id])) > LEAST_LIKENESS:
                        scores[node.id, id] = alike
            for old_id, new_id in clear_winners(scores).items():
                self._pair(old_id, new_id)

    def _match_by_owner(self) -> bool:
        """Docstrings, and the members of a class that moved."""
        unmatched = len(self.found.gone)
        for old, new in self._groups(
            lambda node: (self._old_owner(node), node.kind, node.label),
            lambda node: (self._new_owner(node), node.kind, node.label),
        ):
            if old[0].id in self.before.owners or is_docstring(old[0].id):
                self._pair_in_order(old, new)
        return len(self.found.gone) < unmatched

    def _match_reworded_docstrings(self) -> None:
        for old, new in self._groups(
            lambda node: (self._old_owner(node), is_docstring(node.id)),
            lambda node: (self._new_owner(node), is_docstring(node.id)),
        ):
            if is_docstring(old[0].id) and len(old) == len(new) == 1:
                owner = self.after.nodes.get(self.after.owners.get(new[0].id, ""))
                # A symbol has one docstring, but a file has any number of remarks.
                only_one = owner is not None and not owner.is_file
                alike = SequenceMatcher(None, old[0].label[:200], new[0].label[:200]).ratio() >= _REWORDED
                if only_one or alike or old[0].id == new[0].id:
                    self._pair(old[0].id, new[0].id)
        for id in self.found.gone & self.found.arrived:  # The same words in the same place: their owner was renamed.
            if (
                self.before.nodes[id].label == self.after.nodes[id].label
                and self.before.owners.get(id) in self.found.gone
            ):
                self._pair(id, id)

    def _groups(
        self, old_key: Callable[[Node], Hashable], new_key: Callable[[Node], Hashable]
    ) -> list[tuple[list[Node], list[Node]]]:
        """The unmatched nodes of both sides that share a key."""
        groups: dict[Hashable, tuple[list[Node], list[Node]]] = {}
        for id in self.found.gone:
            groups.setdefault(old_key(node := self.before.nodes[id]), ([], []))[0].append(node)
        for id in self.found.arrived - self._erased:
            if group := groups.get(new_key(node := self.after.nodes[id])):
                group[1].append(node)
        return [(old, new) for old, new in groups.values() if new]

    def _pair_in_order(self, old: list[Node], new: list[Node]) -> None:
        """Namesakes, such as overloads, match by their lines if as many arrive as left."""
        lines_tell = all(len({node.line for node in side}) == len(side) for side in (old, new))
        if len(old) == len(new) and lines_tell:
            for was, now in zip(*(sorted(side, key=lambda node: node.line or 0) for side in (old, new)), strict=True):
                self._pair(was.id, now.id)

    def _pair(self, old: str, new: str) -> None:
        self.found.gone.remove(old)
        self.found.arrived.remove(new)
        if old != new:
            self.found.ids[old] = new

    def _new_id(self, id: str) -> str:
        return self.found.ids.get(id, id)

    def _new_file(self, node: Node) -> str:
        return self.found.files.get(node.file, node.file)

    def _old_owner(self, node: Node) -> str:
        return self._new_id(self.before.owners[node.id]) if node.id in self.before.owners else self._new_file(node)

    def _new_owner(self, node: Node) -> str:
        return self.after.owners.get(node.id, node.file)
