"""A part of the graph that is small enough to draw."""

import heapq
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice, zip_longest

from synaptide.code.written_refs import qualified_name, resolve_written
from synaptide.core.brain import Brain
from synaptide.core.view import View, scope_of
from synaptide.usage.namespaces import Owner
from synaptide_schema.api.neighbourhood import Member, Neighbourhood, Surround, Tie
from synaptide_schema.ids import RESERVED_SOURCES
from synaptide_schema.rows import Edge, Fact, Item, Link, Node, Supersession, Synapse
from synaptide_schema.symbols import CODE, is_resolved, is_test

SYNAPSE = "used with"
_HUBS = 12


def neighbourhood(brain: Brain, request: Surround) -> Neighbourhood:
    with brain.reading() as view:
        graph = _Graph(view, Owner.of(brain.caller, request.user))
        seeds = [resolve_written(view, ref, request.source) for ref in request.seeds]
        if not seeds and not request.known:
            seeds = _hubs(view, request.source)
        members = {item.id: item for item in (*seeds, *filter(None, map(graph.item, request.known)))}
        # The seeds take turns, so that a hub cannot use up the limit.
        turns = chain.from_iterable(zip_longest(*(graph.best_neighbours(seed.id) for seed in seeds)))
        others = {item.id: item for item in turns if item and item.id not in members}
        members.update(islice(others.items(), request.limit))
        ties = {tie for id in members for tie in graph.ties(id) if tie[0] in members and tie[2] in members}
        return Neighbourhood(
            nodes=[graph.member(item) for item in members.values()],
            edges=[graph.tie(*each) for each in sorted(ties)],
            more=max(0, len(others) - request.limit),
        )


def _hubs(view: View, source: str | None) -> list[Item]:
    """Items that stand for no file, such as a library's names, are well connected but say little."""

    def standing(item: Item) -> tuple[bool, int, str]:
        return bool(item.file), len(view.at(Edge, item.id)), item.id

    items = (item for item in view.items if item and view.allows(item) and (not source or scope_of(item) == source))
    return heapq.nlargest(_HUBS, items, key=standing)


class _Graph:
    """The graph as one caller and user may see it."""

    def __init__(self, view: View, owner: Owner) -> None:
        self._view, self._owner = view, owner

    def item(self, id: str) -> Item | None:
        item = self._view.item(id)
        return item if item and self._view.allows(item) else None

    def ties(self, id: str) -> Iterator[tuple[str, str, str]]:
        view = self._view
        stated: Iterator[Edge | Link | Supersession] = chain(
            view.at(Edge, id), view.at(Link, id), view.at(Supersession, id)
        )
        yield from ((row.start, row.relation, row.end) for row in stated)
        yield from ((row.start, SYNAPSE, row.end) for row in view.at(Synapse, id) if self._owner.spoken(row.namespace))

    def tie(self, start: str, relation: str, end: str) -> Tie:
        tie = Tie(start=start, end=end, relation=relation)
        edge = self._view.get(Edge, (start, relation, end))
        if edge and not is_resolved(edge):
            tie["resolved"] = False
        return tie

    def neighbours(self, id: str) -> Counter[str]:
        """Their ids, each with the number of ties to it."""
        others = (end if start == id else start for start, _, end in self.ties(id) if start != end)
        return Counter(others if self._view.caller.sources is None else filter(self.item, others))

    def best_neighbours(self, id: str) -> list[Item]:
        """What people said comes first, then what is tied most closely, then what leads furthest.

        Callers take turns with the rest, so that neither crowds the other out.
        """
        ties = self.neighbours(id)

        def place(item: Item) -> tuple[bool, bool, int, int, str]:
            return (
                not item.file,
                is_test(item.file),
                -ties[item.id],
                -len(self._view.at(Edge, item.id)),
                item.id,
            )

        calling = {edge.start for edge in self._view.at(Edge, id) if edge.relation == "calls"}
        groups: tuple[list[Item], ...] = [], [], []
        for item in sorted(filter(None, map(self.item, ties)), key=place):
            groups[0 if isinstance(item, Fact) else 1 if item.id in calling else 2].append(item)
        return [*groups[0], *filter(None, chain.from_iterable(zip_longest(*groups[1:])))]

    def member(self, item: Item) -> Member:
        degree = len(self.neighbours(item.id))
        project = None if (scope := scope_of(item)) in RESERVED_SOURCES else scope
        name = item.label
        if isinstance(item, Node) and item.kind == CODE and name.startswith(".") and not item.is_file:
            name = qualified_name(self._view, item) + "()" * name.endswith("()")
        return Member(
            id=item.id, label=item.label, name=name, kind=item.kind, file=item.file, project=project, degree=degree
        )
