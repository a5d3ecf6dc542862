"""Works out which facts supersede which, and so until when each holds.

Facts that share a topic, or supersede one another, are versions. Each version gets at most one successor, and ends when
that or any later one begins. So of one line of versions at most one holds at any time. Two lines may join, when one
fact supersedes several, but a line never forks: of two facts that supersede the same one, the later ends the earlier.
A forgotten version keeps its place in the line and ends nothing.
"""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from itertools import chain
from operator import attrgetter

import orjson

from synaptide.core.draft import Draft
from synaptide_schema.rows import Fact, Supersession, Tombstone

_time_and_arrival = attrgetter("at", "sequence", "id")
Topic = tuple[str | None, str]
RETIRED = "retired"
"""The key in a retired fact's `props`. It holds the expiry that the fact had before, for undoing."""


def topic_of(fact: Fact) -> Topic | None:
    return (fact.project, fact.topic) if fact.topic else None


def version_of(draft: Draft, id: str) -> Fact | None:
    """The fact, even if it is soft-forgotten."""
    tombstone = draft.get(Tombstone, id)
    found = tombstone.item if tombstone else draft.get(Fact, id)
    return found if isinstance(found, Fact) else None


def is_retired(fact: Fact) -> bool:
    return RETIRED in fact.props and RETIRED in orjson.loads(fact.props)


def is_called_off(fact: Fact) -> bool:
    """Whether it was planned for a later date and retired before that came. It never holds, and ends nothing."""
    return not fact.stamped and fact.expires_at is not None and fact.expires_at <= fact.at


def settle_validity(draft: Draft, facts: Collection[Fact]) -> None:
    """Call this once these facts have come, gone or changed, with both versions of one that changed."""
    if len(facts) == 1 and _continues_its_line(draft, *facts):
        return
    versions = Versions(draft, facts)
    for row in versions.derived:
        draft.drop(row)
    # For each version, what the later ones say: the nearest that is not forgotten, and when it is ended.
    after: dict[str | None, tuple[str | None, float, bool]] = {None: (None, math.inf, False)}
    for id in versions.newest_first:
        successor, end, is_replaced = after[id] = after[versions.successors.get(id)]
        if not (fact := draft.get(Fact, id)):
            continue
        until = min(end, math.inf if fact.expires_at is None else fact.expires_at)
        draft.put(
            fact._replace(valid_until=None if until == math.inf else until, ended=is_replaced or is_retired(fact))
        )
        if successor and not draft.get(Supersession, (successor, id)):
            draft.put(Supersession(successor, id, stated=False))
        after[id] = id, end if is_called_off(fact) else min(end, fact.at), is_replaced or fact.stamped


def _continues_its_line(draft: Draft, fact: Fact) -> bool:
    """Settles the usual case without walking the line: a new latest version, which changes only the one before it."""
    view, topic = draft.view, topic_of(fact)
    if (
        not topic
        or view.item(fact.id)
        or draft.dropped_rows()
        or draft.drafted(Fact) != [fact]
        or draft.drafted(Tombstone)
    ):
        return False
    known = chain(view.on_topic(*topic), view.forgotten_on_topic(*topic))
    last = max(known, key=_time_and_arrival, default=None)
    if not (last and draft.get(Fact, last.id) and _time_and_arrival(last) < _time_and_arrival(fact)):
        return False
    is_tied = draft.attached(fact.id, [Supersession]) or any(
        row.end == last.id for row in draft.attached(last.id, [Supersession])
    )
    if is_tied or is_called_off(last) or is_called_off(fact) or fact.stamped > last.stamped:
        return False
    until = min(fact.at, math.inf if last.expires_at is None else last.expires_at)
    draft.put(fact._replace(valid_until=fact.expires_at, ended=is_retired(fact)))
    draft.put(last._replace(valid_until=until, ended=fact.stamped or is_retired(last)))
    draft.put(Supersession(fact.id, last.id, stated=False))
    return True


def close_gap(draft: Draft, fact: Fact) -> list[Fact]:
    """Joins the versions around one that is about to be erased, which would else fall apart. Gives its versions."""
    versions = Versions(draft, [fact])
    if successor := versions.successors.get(fact.id):
        joined = [(successor, id) for id, later in versions.successors.items() if later == fact.id]
        joined += [(id, successor) for id in versions.later_neighbours(fact.id) if id != successor]
        joined += [(successor, id) for id in versions.earlier_neighbours.get(fact.id, ())]
        for pair in joined:
            newer, older = (versions.facts[id] for id in pair)
            follows_from_topic = (
                newer.topic
                and topic_of(newer) == topic_of(older)
                and _time_and_arrival(older) < _time_and_arrival(newer)
            )
            if not follows_from_topic:
                draft.put(Supersession(*pair))
    return list(versions.facts.values())


def revived(draft: Draft, clock: float) -> list[Fact]:
    """The facts that this draft lets hold again, as far as its caller may see them."""
    before = draft.view.record.facts
    again = (fact for fact in draft.drafted(Fact) if fact.id in before and not before[fact.id].is_current(clock))
    return [fact for fact in again if fact.is_current(clock) and draft.view.allows(fact)]


class Versions:
    """Every version that is connected with some facts, forgotten ones included, and the order that they are in."""

    def __init__(self, draft: Draft, facts: Collection[Fact]) -> None:
        self.facts: dict[str, Fact] = {}
        self.derived: set[Supersession] = set()
        self._stated: set[Supersession] = set()
        self._gather(draft, facts)
        self._stated = {row for row in self._stated if row.start in self.facts and row.end in self.facts}
        self.newest_first = self._in_order()
        self.earlier_neighbours = self._earlier_neighbours()
        self.successors = self._successors()

    def later_neighbours(self, id: str) -> list[str]:
        return [later for later, earlier in self.earlier_neighbours.items() if id in earlier]

    def _gather(self, draft: Draft, facts: Collection[Fact]) -> None:
        waiting, seen_ids, seen_topics = [fact.id for fact in facts], set[str](), set[Topic]()

        def visit(topic: Topic | None) -> None:
            if topic and topic not in seen_topics:
                seen_topics.add(topic)
                stored = (*draft.view.on_topic(*topic), *draft.view.forgotten_on_topic(*topic))
                waiting.extend(fact.id for fact in stored)

        for fact in facts:  # A fact that changed its topic leaves a gap in the one that it had.
            visit(topic_of(fact))
        while waiting:
            if (id := waiting.pop()) in seen_ids:
                continue
            seen_ids.add(id)
            if found := version_of(draft, id):
                self.facts[id] = found
                visit(topic_of(found))
            for row in draft.attached(id, [Supersession]):
                (self._stated if row.stated else self.derived).add(row)
                waiting.extend(row.ends)

    def _in_order(self) -> list[str]:
        """By time and then by arrival, except that a fact always comes after one that it was said to supersede."""
        by_time = sorted(self.facts, key=lambda id: _time_and_arrival(self.facts[id]), reverse=True)
        place = {id: number for number, id in enumerate(by_time)}
        older = _grouped(row.ends for row in self._stated)
        blockers = Counter(row.end for row in self._stated)
        ready = [place[id] for id in by_time if not blockers[id]]
        ordered: dict[str, None] = {}
        unplaced = (id for id in by_time if id not in ordered)
        while len(ordered) < len(by_time):
            # With nothing ready, the rest supersede one another in a circle, and the latest of them counts.
            id = by_time[heapq.heappop(ready)] if ready else next(unplaced)
            ordered[id] = None
            for other in older.get(id, ()):
                blockers[other] -= 1
                if not blockers[other] and other not in ordered:
                    heapq.heappush(ready, place[other])
        return list(ordered)

    def _earlier_neighbours(self) -> dict[str, list[str]]:
        """For each version, those before it that it is directly tied to, by ref or as the one before on its topic."""
        place = {id: number for number, id in enumerate(self.newest_first)}
        pairs = [tuple(sorted(row.ends, key=place.__getitem__)) for row in self._stated]
        next_on_topic: dict[Topic, str] = {}
        for id in self.newest_first:
            if topic := topic_of(self.facts[id]):
                if topic in next_on_topic:
                    pairs.append((next_on_topic[topic], id))
                next_on_topic[topic] = id
        return _grouped(pairs)

    def _successors(self) -> dict[str, str]:
        """Oldest first, each version goes to the head of the line of each earlier one that it is tied to."""
        successors: dict[str, str] = {}
        toward_head: dict[str, str] = {}  # Shortcuts, so that no line is walked twice.
        for id in reversed(self.newest_first):
            for step in self.earlier_neighbours.get(id, ()):
                while step != id:
                    following = toward_head.get(step, id)
                    successors.setdefault(step, id)
                    toward_head[step], step = id, following
        return successors


def _grouped(pairs: Iterable[tuple[str, ...]]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return groups
