"""Finds the code beneath a symbol: what it calls, the constants that it reads, and where its defaults are set."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from synaptide.code.evidence.passages import passage_of, passages_in
from synaptide.code.text import props_of, symbols_in
from synaptide.core.view import View
from synaptide_adapters.extractors.languages import language_of
from synaptide_adapters.extractors.outline import CALLABLE, CLASS, CONSTANT
from synaptide_schema.rows import Edge, Node
from synaptide_schema.symbols import OWNS, bare_name, is_resolved, is_test

NEARBY_STEPS = 2
"""A fact may rest on all the code within so many calls."""
MOST_STEPS = 3
"""The code that the fact speaks of is looked for up to so many calls away."""
IN_THE_FILE = MOST_STEPS + 1
"""The steps of a symbol that is only in the same file."""
MOST_SYMBOLS = 200
_SMALL_CLASS = 2000
"""An object of a class with fewer characters than this may have any of its methods called without a word."""
_MOST_BASES = 4
_FOLLOWED = ("calls", "uses", "inherits")
_ATTRIBUTE = re.compile(r"(?:[.@#]|- >) (\w+)")
_WORD = re.compile(r"\w+")
_MAKER = re.compile(r"_*(?:new|default|init|constructor)", re.IGNORECASE)


class Tie(NamedTuple):
    """How a symbol lies beneath the linked one."""

    steps: int
    is_sure: bool
    """No edge on the way to it is a guess."""
    defaults: frozenset[int] = frozenset()
    """The places of its statements that set an attribute which the code above it reads."""
    is_read: bool = False
    """It is a constant that the linked symbol itself reads, or one that such a constant is made of."""


def code_beneath(view: View, node: Node) -> dict[Node, Tie]:
    """Returns the symbols beneath this one, the nearest first. It and those within it have 0 steps."""
    return _Walk(view, node).run()


def candidates_for(view: View, node: Node) -> dict[Node, Tie]:
    """Returns the symbols beneath this one and those beside it in its file, without it and those within it."""
    ties = code_beneath(view, node)
    files = (each for each in view.in_file(node.file) if each.is_file and each.source == node.source)
    for file in files:
        ties |= {each: Tie(IN_THE_FILE, False) for each in passages_in(view, file) if each not in ties}
    return {each: tie for each, tie in ties.items() if tie.steps and props_of(view, each)}


class _Walk:
    def __init__(self, view: View, start: Node) -> None:
        self._view, self._start = view, start
        self._ties: dict[Node, Tie] = {}
        self._waiting: deque[tuple[Node, Tie]] = deque()
        self._followed: set[Node] = set()
        self._makers: dict[str, list[Node]] = {}

    def run(self) -> dict[Node, Tie]:
        self._add(self._start, Tie(0, True))
        while self._waiting and len(self._ties) < MOST_SYMBOLS:
            node, tie = self._waiting.popleft()
            self._follow(node, tie)
            if tie.steps < MOST_STEPS and self._type(node) in CALLABLE:
                self._add_defaults(node, tie)
        return dict(sorted(self._ties.items(), key=lambda pair: (pair[1].steps, not pair[1].is_sure, pair[0].id)))

    def _type(self, node: Node) -> str:
        """Returns nothing for a node whose code is not known exactly."""
        props = props_of(self._view, node)
        return props.type if props else ""

    def _add(self, node: Node, tie: Tie, is_followed: bool = True) -> None:
        is_outside = node.source != self._start.source or (is_test(node.file) and not is_test(self._start.file))
        if tie.steps > MOST_STEPS or is_outside or (node is not self._start and not self._type(node)):
            return
        known = self._ties.get(node, tie)
        nearest = min(known, tie, key=lambda each: (each.steps, not each.is_sure))
        self._ties[node] = nearest._replace(
            defaults=known.defaults | tie.defaults, is_read=known.is_read or tie.is_read
        )
        if is_followed and (node not in self._followed or nearest[:2] != known[:2]):
            self._followed.add(node)
            self._waiting.append((node, nearest))

    def _ends(self, node: Node, relations: Iterable[str]) -> list[tuple[Edge, Node]]:
        edges = sorted(edge for edge in self._view.at(Edge, node.id) if edge.start == node.id)
        nodes = self._view.record.nodes
        return [(edge, nodes[edge.end]) for edge in edges if edge.relation in relations and edge.end in nodes]

    def _follow(self, node: Node, tie: Tie) -> None:
        for _, member in self._ends(node, OWNS):
            # A method that is written apart from its type, as in Go, is no part of the type's own code.
            is_apart = self._type(node) == CLASS and not (tie.steps == 0 and self._lies_in(member, node))
            self._add(member, Tie(max(tie.steps, is_apart), tie.is_sure))
        for edge, target in self._ends(node, _FOLLOWED):
            self._add_target(edge, target, tie)

    def _add_target(self, edge: Edge, target: Node, above: Tie) -> None:
        props = props_of(self._view, target)
        if not props or target.is_file:
            return
        is_data = props.type in (CONSTANT, CLASS)
        steps = max(above.steps, 1) if is_data else above.steps + 1
        is_followed = props.type != CLASS or (edge.relation == "calls" and props.size < _SMALL_CLASS)
        is_sure = above.is_sure and is_resolved(edge)
        is_read = props.type == CONSTANT and is_sure and (above.steps == 0 or above.is_read)
        self._add(target, Tie(steps, is_sure, is_read=is_read), is_followed)

    def _lies_in(self, member: Node, holder: Node) -> bool:
        props = props_of(self._view, holder)
        return bool(props and member.file == holder.file and props.start <= (member.line or 0) <= props.end)

    def _add_defaults(self, reader: Node, tie: Tie) -> None:
        """Adds the classes and constructors that give a value to an attribute which this function reads."""
        code = " ".join(each.code for each in passage_of(self._view, reader).statements)
        language = language_of(reader.file)
        names = set((_WORD if language and language.sees_members else _ATTRIBUTE).findall(code))
        for holder in self._holders_of_defaults(reader):
            passage = passage_of(self._view, holder)
            places = frozenset(place for name in names & passage.assigned.keys() for place in passage.assigned[name])
            if holder == reader or not places:
                continue
            below = Tie(max(tie.steps, 1), tie.is_sure, places)
            self._add(holder, below, is_followed=False)
            values = (passage.statements[inner].code for place in places for inner in passage.block(place))
            words = set(_WORD.findall(" ".join(values)))
            for edge, target in self._ends(holder, _FOLLOWED):
                if bare_name(target) in words:
                    self._add_target(edge, target, below)

    def _holders_of_defaults(self, reader: Node) -> Iterator[Node]:
        """Yields the function's class, its bases and the classes that it uses, and the constructors beside them."""
        view = self._view
        owners = (edge.start for edge in view.at(Edge, reader.id) if edge.relation in OWNS and edge.end == reader.id)
        classes = [node for node in map(view.record.nodes.get, sorted(owners)) if node and self._type(node) == CLASS]
        for each in classes:
            bases = [base for _, base in self._ends(each, ("inherits",)) if base not in classes]
            classes += bases[: _MOST_BASES - len(classes)] if len(classes) < _MOST_BASES else []
        classes += [used for _, used in self._ends(reader, _FOLLOWED) if self._type(used) == CLASS]
        yield from classes
        for path in dict.fromkeys(each.file for each in (reader, *classes)):
            yield from self._makers_in(path)

    def _makers_in(self, path: str) -> list[Node]:
        if path not in self._makers:
            self._makers[path] = [
                node
                for node, props in symbols_in(self._view, self._start.source, path)
                if props.type in CALLABLE
                if _MAKER.match(bare_name(node)) or props.qualified.split(".")[-2:] == [bare_name(node)] * 2
            ]
        return self._makers[path]
