"""Finds the code beneath a symbol: what it calls, the constants that it reads, and where its defaults are set."""

import re
from collections import deque
from collections.abc import Collection, Iterator
from functools import lru_cache, partial
from typing import NamedTuple

from synaptide.code.evidence.passages import passage_of, passages_in
from synaptide.code.evidence.places import PlaceIndex
from synaptide.code.text import own_lines, props_of, symbols_in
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
_ATTRIBUTE = re.compile(r"(?:[.@#]|->)(\w+)")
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


class _Step(NamedTuple):
    """Leads from one symbol to another that lies directly beneath it."""

    node: Node
    type: str
    is_sure: bool = True
    is_followed: bool = True
    is_member: bool = False
    is_apart: bool = False
    """It is a method that is written apart from its type, as in Go, and so is no part of the type's own code."""


class _Default(NamedTuple):
    """Some statements of a class or a constructor that set an attribute, and what they use."""

    holder: Node
    places: frozenset[int]
    steps: list[_Step]


class _Walk:
    def __init__(self, view: View, start: Node) -> None:
        self._start, self._graph = start, _Graph(view)
        self._may_enter_tests = is_test(start.file)
        self._ties: dict[Node, Tie] = {}
        self._waiting: deque[tuple[Node, Tie]] = deque()
        self._followed: set[Node] = set()

    def run(self) -> dict[Node, Tie]:
        self._add(self._start, Tie(0, True))
        while self._waiting and len(self._ties) < MOST_SYMBOLS:
            node, tie = self._waiting.popleft()
            for step in self._graph.steps_from(node):
                self._take(step, tie)
            for default in self._graph.defaults_of(node) if tie.steps < MOST_STEPS else ():
                below = Tie(max(tie.steps, 1), tie.is_sure, default.places)
                self._add(default.holder, below, is_followed=False)
                for step in default.steps:
                    self._take(step, below)
        return dict(sorted(self._ties.items(), key=lambda pair: (pair[1].steps, not pair[1].is_sure, pair[0].id)))

    def _take(self, step: _Step, above: Tie) -> None:
        """Only a call counts as a step. A constant or a class is as far away as the code that uses it."""
        if step.is_member:
            steps = max(above.steps, step.is_apart)
        else:
            steps = max(above.steps, 1) if step.type in (CONSTANT, CLASS) else above.steps + 1
        if steps <= MOST_STEPS:
            is_sure = above.is_sure and step.is_sure
            is_read = step.type == CONSTANT and is_sure and steps > 0 and (above.steps == 0 or above.is_read)
            self._add(step.node, Tie(steps, is_sure, is_read=is_read), step.is_followed)

    def _add(self, node: Node, tie: Tie, is_followed: bool = True) -> None:
        known = self._ties.get(node)
        if known is None and not self._may_enter_tests and _is_test(node.file):
            return
        is_nearer = known is None or (tie.steps, not tie.is_sure) < (known.steps, not known.is_sure)
        if known:
            nearest = tie if is_nearer else known
            tie = Tie(nearest.steps, nearest.is_sure, known.defaults | tie.defaults, known.is_read or tie.is_read)
        self._ties[node] = tie
        if is_followed and (is_nearer or node not in self._followed):
            self._followed.add(node)
            self._waiting.append((node, tie))


_is_test = lru_cache(maxsize=4096)(is_test)


class _Graph:
    """Says what lies directly beneath one symbol. The answers are kept until the code changes."""

    def __init__(self, view: View) -> None:
        self._view, self._kept = view, view.index(PlaceIndex).until_the_next_change

    def steps_from(self, node: Node) -> list[_Step]:
        return self._kept(("steps", node.id), lambda: list(self._steps_from(node)))

    def defaults_of(self, reader: Node) -> list[_Default]:
        """Returns the classes and constructors that give a value to an attribute which this function reads."""
        return self._kept(("defaults", reader.id), lambda: list(self._defaults_of(reader)))

    def _steps_from(self, node: Node) -> Iterator[_Step]:
        own = props_of(self._view, node)
        for edge, target in self._ends(node, (*OWNS, *_FOLLOWED)):
            props = props_of(self._view, target)
            if not (own and props and props.type) or target.is_file:
                continue  # Its code is not known exactly.
            if edge.relation in OWNS:
                lies_within = target.file == node.file and own.start <= props.start <= own.end
                yield _Step(target, props.type, is_member=True, is_apart=not lies_within)
            else:
                is_followed = props.type != CLASS or (edge.relation == "calls" and props.size < _SMALL_CLASS)
                yield _Step(target, props.type, is_resolved(edge), is_followed)

    def _ends(self, node: Node, relations: Collection[str]) -> list[tuple[Edge, Node]]:
        edges = [edge for edge in self._view.at(Edge, node.id) if edge.start == node.id and edge.relation in relations]
        ends = ((edge, self._view.record.nodes.get(edge.end)) for edge in sorted(edges))
        return [(edge, end) for edge, end in ends if end and end.source == node.source]

    def _type(self, node: Node) -> str:
        props = props_of(self._view, node)
        return props.type if props else ""

    def _defaults_of(self, reader: Node) -> Iterator[_Default]:
        if self._type(reader) not in CALLABLE:
            return
        language = language_of(reader.file)
        pattern = _WORD if language and language.sees_members else _ATTRIBUTE
        names = set(pattern.findall(own_lines(self._view, reader)))
        for holder in dict.fromkeys(self._holders_of_defaults(reader)) if names else ():
            passage = passage_of(self._view, holder)
            places = frozenset(place for name in names & passage.assigned.keys() for place in passage.assigned[name])
            if places and holder != reader:
                values = (passage.statements[inner].code for place in places for inner in passage.block(place))
                words = set(" ".join(values).split())
                used = [
                    step for step in self.steps_from(holder) if not step.is_member and bare_name(step.node) in words
                ]
                yield _Default(holder, places, used)

    def _holders_of_defaults(self, reader: Node) -> Iterator[Node]:
        """Yields the function's class, its bases and the classes that it uses, and the constructors beside them."""
        view = self._view
        owners = (edge.start for edge in view.at(Edge, reader.id) if edge.relation in OWNS and edge.end == reader.id)
        classes = [node for node in map(view.record.nodes.get, sorted(owners)) if node and self._type(node) == CLASS]
        for each in classes:  # The list grows as it is read.
            bases = [base for _, base in self._ends(each, ("inherits",)) if self._type(base) == CLASS]
            classes += [base for base in bases if base not in classes][: max(_MOST_BASES - len(classes), 0)]
        classes += [step.node for step in self.steps_from(reader) if step.type == CLASS]
        yield from classes
        for path in dict.fromkeys(each.file for each in (reader, *classes)):
            yield from self._kept(("makers", reader.source, path), partial(self._makers_in, reader.source, path))

    def _makers_in(self, source: str, path: str) -> list[Node]:
        return [
            node
            for node, props in symbols_in(self._view, source, path)
            if props.type in CALLABLE
            if _MAKER.match(bare_name(node)) or props.qualified.split(".")[-2:] == [bare_name(node)] * 2
        ]
