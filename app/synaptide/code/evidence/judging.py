"""Tells whether the code that a fact rests on is still as it was."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from synaptide.code.evidence.passages import Passage, mark_of, passage_of, passages_in, split_marks
from synaptide.code.evidence.places import PLACE_CHARS, Found, PlaceIndex, in_file, path_in, path_key, place_of
from synaptide.code.evidence.watches import STATE_CHARS, Watch, name_mark
from synaptide.code.text import props_of
from synaptide.core.view import View
from synaptide_adapters.extractors.outline import FILE
from synaptide_schema.entries import Evidence
from synaptide_schema.rows import Node


class Edited(NamedTuple):
    """A symbol that is not as the evidence has it."""

    state: str
    """Its place and the mark of its content, as they were recorded. Empty for the linked symbol itself."""
    node: Node | None
    """None if it has gone."""


class Verdict(NamedTuple):
    changed: tuple[Edited, ...] = ()
    """Where the evidence itself is different."""
    nearby: tuple[Edited, ...] = ()
    """Where only other code is, on which the fact may rest."""


_HOLDS = Verdict()


def judge(view: View, evidence: Evidence) -> Verdict:
    def work_out(keys: set[str]) -> Verdict:
        node = view.record.nodes[evidence.ends[1]]
        keys.add(path_key(node.file))
        return _Judge(view, evidence, node, keys).verdict()

    is_present = evidence.ends[1] in view.record.nodes
    return view.index(PlaceIndex).cached(evidence, work_out) if is_present else _HOLDS


def holds(view: View, evidence: Evidence) -> bool:
    return not judge(view, evidence).changed


def located(view: View, node: Node, state: str, keys: set[str] | None = None) -> Found:
    """Returns what is now at a place of this node's evidence. The places of a file's evidence move with the file."""
    place = in_file(state[:PLACE_CHARS], node.file) if node.is_file else state[:PLACE_CHARS]
    return view.index(PlaceIndex).find(view, node.source, place, keys)


def watched_statements(passage: Passage, marks: Sequence[str]) -> list[range] | None:
    """Returns the places of the statements that each mark stands for, or None unless all are there in this order."""
    found = []
    start = 0
    for mark in marks:
        place = next((place for place in range(start, len(passage.marks)) if mark in passage.marks[place]), None)
        if place is None:
            return None
        found.append(passage.block(place) if mark == passage.marks[place].with_its_block else range(place, place + 1))
        start = place
    return found


class _Judge:
    def __init__(self, view: View, evidence: Evidence, node: Node, keys: set[str]) -> None:
        self._view, self._evidence, self._node, self._keys = view, evidence, node, keys
        self._watches = [Watch.read(each) for each in evidence.watched]
        self._cues = set(split_marks(evidence.cues))
        self._changed: list[Edited] = []
        self._nearby: list[Edited] = []

    def verdict(self) -> Verdict:
        evidence, node = self._evidence, self._node
        props = props_of(self._view, node)
        if not props:
            return _HOLDS
        is_as_recorded = props.hash == evidence.hash
        is_as_earlier = props.hash in evidence.earlier and not is_as_recorded
        if props.type == FILE:
            if not (is_as_recorded or is_as_earlier):
                self._judge_file()
        else:
            if not is_as_earlier and (not is_as_recorded or evidence.name not in ("", name_mark(node))):
                self._changed.append(Edited("", node))
            # Earlier code need not have had all the helpers that the confirmed code has.
            self._judge_places(may_lack_some=is_as_earlier)
        if evidence.is_assumed:
            self._nearby.append(Edited("", node))
        return Verdict(tuple(self._changed), tuple(self._nearby))

    def _judge_file(self) -> None:
        if not self._watches:
            self._changed.append(Edited("", self._node))
            return
        self._judge_places(may_lack_some=False)
        self._nearby.append(Edited("", self._node))
        self._changed += (Edited("", each) for each in self._others_in_the_file() if self._has_a_new_cue(each, []))

    def _others_in_the_file(self) -> Iterator[Node]:
        """Yields the symbols that are not watched. None of them had a cue when the evidence was taken."""
        file = self._node
        watched = {in_file(watch.state[:PLACE_CHARS], file.file) for watch in self._watches}
        if self._cues:
            yield from (node for node in passages_in(self._view, file) if place_of(self._view, node) not in watched)

    def _judge_places(self, may_lack_some: bool) -> None:
        around = split_marks(self._evidence.around or "", STATE_CHARS)
        recorded = {*around, *(watch.state for watch in self._watches)}
        missing = recorded if self._node.is_file else self._not_in_place(recorded)
        watches = [(watch, True) for watch in self._watches if watch.state in missing]
        watches += [(Watch(state), False) for state in around if state in missing] if missing else []
        for watch, is_evidence in watches:
            place = watch.state[:PLACE_CHARS]
            found = located(self._view, self._node, place, self._keys)
            states = {node: place + content for node, content in found.nodes.items()}
            if any(state == watch.state or state in self._evidence.earlier for state in states.values()):
                continue
            edited = [] if found.has_moved else [node for node, state in states.items() if state not in recorded]
            if not edited and may_lack_some:
                continue
            is_changed = self._breaks(watch, edited) if is_evidence else self._gained_a_cue(edited)
            (self._changed if is_changed else self._nearby).append(Edited(watch.state, min(edited, default=None)))

    def _not_in_place(self, states: set[str]) -> set[str]:
        """Returns the states that no symbol has in its file now. Most are there, so this looks for many at once."""
        index, missing = self._view.index(PlaceIndex), states
        for path in set(map(path_in, states)):
            missing = missing - index.states_at(self._view, self._node.source, path, self._keys)
        return missing

    def _breaks(self, watch: Watch, edited: list[Node]) -> bool:
        """Tells whether the watched statements are in none of the edited symbols, or have got new company."""
        for node in edited if watch.statements else ():
            found = watched_statements(passage_of(self._view, node), watch.statements)
            if found is not None and not self._has_a_new_cue(node, found):
                return False
        return True

    def _gained_a_cue(self, edited: list[Node]) -> bool:
        return any(self._has_a_new_cue(node, []) for node in edited)

    def _has_a_new_cue(self, node: Node, watched: list[range]) -> bool:
        """Tells whether a statement that is not watched has one of the fact's distinctive words."""
        if not self._cues:
            return False
        known = {place for stretch in watched for place in stretch}
        terms = passage_of(self._view, node).cue_terms
        others = {term for place, each in enumerate(terms) if place not in known for term in each}
        return not self._cues.isdisjoint(map(mark_of, others))
