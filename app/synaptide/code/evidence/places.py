"""Finds a symbol by its place, which is a hash of its name, its owner and its path, and so the same on any machine."""

import copy
import itertools
from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar, cast
from zlib import crc32

from synaptide.code.evidence.passages import content_mark
from synaptide.code.text import nodes_in, props_of
from synaptide.core.view import Commit, View
from synaptide_schema.entries import Evidence, SymbolText
from synaptide_schema.layered_dict import layer_over
from synaptide_schema.record import Changeset, Record
from synaptide_schema.rows import Edge, Node, Tombstone
from synaptide_schema.symbols import CODE, bare_name

T = TypeVar("T")
_NAME_CHARS, _OWNER_CHARS, _PATH_CHARS = 5, 2, 3
PLACE_CHARS = _NAME_CHARS + _OWNER_CHARS + _PATH_CHARS
_CODE = Node, Edge, SymbolText, Tombstone
_MOST_PASSING = 20_000


def _key(text: str, chars: int) -> str:
    return f"{crc32(text.encode()):08x}"[:chars]


_FILES = _key("", _NAME_CHARS)


def name_key(node: Node) -> str:
    """A file's own lines have no name, so that they are found again after the file is renamed."""
    return _FILES if node.is_file else _key(bare_name(node), _NAME_CHARS)


@lru_cache(maxsize=4096)
def path_key(path: str) -> str:
    return _key(path, _PATH_CHARS)


def _owner_key(view: View, node: Node) -> str:
    props = props_of(view, node)
    return _key(props.qualified.rpartition(".")[0], _OWNER_CHARS) if props else ""


def place_of(view: View, node: Node) -> str:
    return name_key(node) + _owner_key(view, node) + path_key(node.file)


def state_of(view: View, node: Node) -> str:
    """Returns the node's place, followed by the mark of its content."""
    return place_of(view, node) + content_mark(view, node)


def path_in(state: str) -> str:
    """Returns the key of the path in a place or a state."""
    return state[PLACE_CHARS - _PATH_CHARS : PLACE_CHARS]


def in_file(place: str, path: str) -> str:
    """Returns the place of the symbol of the same name in the file at this path."""
    return place[:-_PATH_CHARS] + path_key(path)


class Found(NamedTuple):
    """What is at a place now."""

    nodes: dict[Node, str]
    """The symbols there, each with its content's mark. Overloads are several."""
    has_moved: bool
    """Nothing is there, and these are the symbols of that name in other files."""


class _Cached(NamedTuple):
    value: Any
    keys: frozenset[str]
    """The keys of the paths and names whose code it depends on."""


class PlaceIndex:
    """Indexes the symbols by the keys of their names, and keeps what was worked out until its code changes."""

    def __init__(self) -> None:
        self._named: dict[str, tuple[Node, ...]] = {}
        self._shared: dict[Hashable, _Cached] = {}
        self._own = self._shared
        """An overlay keeps here what depends on the files in which it differs."""
        self._differing = frozenset[str]()
        self._passing: dict[Hashable, Any] = {}

    def cached(self, question: Hashable, work_out: Callable[[set[str]], T], keys: set[str] | None = None) -> T:
        """Returns the answer that `work_out` gives, which adds the keys that it depends on to the set that it gets.

        Those keys are also added to `keys`, for an answer that is part of another.
        """
        known = self._own.get(question) or self._shared.get(question)
        is_of_other_code = known and question not in self._own and not self._differing.isdisjoint(known.keys)
        if known is None or is_of_other_code:
            needed: set[str] = set()
            known = _Cached(work_out(needed), frozenset(needed))
            (self._shared if self._differing.isdisjoint(needed) else self._own)[question] = known
        if keys is not None:
            keys |= known.keys
        return cast(T, known.value)

    def until_the_next_change(self, question: Hashable, work_out: Callable[[], T]) -> T:
        """Returns an answer that depends on edges, and so on any file. A batch of facts asks the same many times."""
        if question not in self._passing:
            if len(self._passing) > _MOST_PASSING:
                self._passing = {}
            self._passing[question] = answer = work_out()
            return answer
        return cast(T, self._passing[question])

    def states_at(self, view: View, source: str, path: str, keys: set[str]) -> frozenset[str]:
        """Returns the place and the content's mark of each symbol in the files whose paths have this key."""

        def work_out(needed: set[str]) -> frozenset[str]:
            needed.add(path)
            files = [each for each in self._named.get(_FILES, ()) if path_key(each.file) == path]
            nodes = {node for file in files for node in nodes_in(view, source, file.file) if props_of(view, node)}
            return frozenset(state_of(view, node) for node in nodes)

        return self.cached((source, path), work_out, keys)

    def find(self, view: View, source: str, place: str, keys: set[str] | None = None) -> Found:
        def work_out(needed: set[str]) -> Found:
            name, owner, path = place[:_NAME_CHARS], place[_NAME_CHARS:-_PATH_CHARS], place[-_PATH_CHARS:]
            namesakes = [node for node in self._named.get(name, ()) if node.source == source]
            nodes = [node for node in namesakes if path_key(node.file) == path and _owner_key(view, node) == owner]
            needed.add(path)
            has_moved = not nodes
            if has_moved:
                nodes = [node for node in namesakes if not node.is_file and _owner_key(view, node) == owner]
                needed.update((name, *(path_key(node.file) for node in nodes)))
            return Found({node: content_mark(view, node) for node in nodes}, has_moved)

        return self.cached((source, place), work_out, keys)

    def layered(self, changes: Changeset) -> "PlaceIndex":
        if not changes.has(*_CODE):
            return self
        index = copy.copy(self)
        index._named, index._own, index._passing = layer_over(self._named), {}, {}
        return index

    def prepare(self, view: View, changes: Changeset) -> Commit:
        old, new = _by_name(changes.old), _by_name(changes.new)
        groups = {}
        for key in old.keys() | new.keys():
            leaving = {node.id for node in old.get(key, ())}
            groups[key] = (*(node for node in self._named.get(key, ()) if node.id not in leaving), *new.get(key, ()))
        is_a_layer = self._own is not self._shared
        keys = frozenset((*groups, *_changed_paths(view, changes))) if self._shared or is_a_layer else None

        def commit() -> None:
            if changes.has(*_CODE):
                self._passing = {}
            for key, nodes in groups.items():
                if nodes:
                    self._named[key] = nodes
                else:
                    del self._named[key]
            if is_a_layer:
                self._differing |= keys or frozenset()
            elif keys is None:
                self._shared.clear()  # A reader may have added something since the keys were passed over.
            else:
                self._drop_answers(keys, changes.old.table(Evidence).values())

        return commit

    def _drop_answers(self, keys: frozenset[str], evidence: Iterable[Evidence]) -> None:
        outdated = (
            [question for question, known in self._shared.items() if not keys.isdisjoint(known.keys)] if keys else []
        )
        for question in (*outdated, *evidence):
            self._shared.pop(question, None)


def _nodes_in(rows: Record) -> Iterable[Node]:
    """A symbol that is soft-forgotten is still in the code, and so marks no fact."""
    forgotten = (each.item for each in rows.tombstones.values() if isinstance(each.item, Node))
    return itertools.chain(rows.nodes.values(), forgotten)


def _by_name(rows: Record) -> dict[str, list[Node]]:
    groups: dict[str, list[Node]] = {}
    for node in _nodes_in(rows):
        if node.file and (node.kind == CODE or node.is_file):
            groups.setdefault(name_key(node), []).append(node)
    return groups


def _changed_paths(view: View, changes: Changeset) -> set[str]:
    nodes = [node for side in (changes.old, changes.new) for node in _nodes_in(side)]
    ids = (id for side in (changes.old, changes.new) for id in side.table(SymbolText))
    nodes += filter(None, map(view.record.nodes.get, ids))
    return set(map(path_key, {node.file for node in nodes}))
