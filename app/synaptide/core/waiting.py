"""Lets a large brain answer before all of it is indexed. At a start, each source's rows wait until they are needed."""

from collections import defaultdict
from collections.abc import Callable, Collection
from itertools import chain, groupby
from operator import attrgetter, itemgetter
from typing import Any

from synaptide.core.draft import FOLLOWERS, RELATIONS
from synaptide.core.view import scope_of
from synaptide_schema.entries import GitCommit, LiveFile
from synaptide_schema.ids import loosely, source_of
from synaptide_schema.record import Record
from synaptide_schema.rows import Edge, Fact, Node, Parked

LARGE_RECORD = 50_000
"""A record with fewer rows is indexed at once."""
Needs = Collection[str] | None
"""The sources that a request is confined to, or None if it may touch any."""


def set_aside(record: Record) -> dict[str, Record]:
    """Takes out of the record each source's code, facts and relations, and gives them by its loosely spelled name.

    Sources that any relation joins share one part, so no part lacks an end. What is joined to no source stays.
    """
    if len(record) < LARGE_RECORD or len(record.sources) < 2:
        return {}
    rows: dict[str, dict[type, dict[Any, Any]]] = defaultdict(lambda: defaultdict(dict))
    owners: dict[str, str] = {}

    def sort(kind: type, owner_of: Callable[[Any], str], key_of: Callable[[Any], Any]) -> None:
        """A source's rows mostly follow each other, so they are moved in runs."""
        for owner, run in groupby(record.tables[kind].values(), owner_of):
            members = list(run)
            rows[owner][kind].update(zip(map(key_of, members), members, strict=True))

    sort(Node, scope_of, itemgetter(0))
    sort(Fact, scope_of, itemgetter(0))
    for owner, tables in rows.items():
        owners |= dict.fromkeys(chain(tables[Node], tables[Fact]), owner)
    sort(Edge, attrgetter("source"), itemgetter(0, 1, 2))
    for kind in FOLLOWERS:
        sort(kind, lambda row: owners[row.ends[0]] if row.ends else "", attrgetter("identity"))
    for entry in (LiveFile, GitCommit):
        sort(entry, attrgetter("source"), attrgetter("identity"))
    groups = {name: {name} for name in record.sources}

    def join(names: set[str]) -> None:
        group = set[str]().union(*(groups.get(name, {name}) for name in names))
        groups.update(dict.fromkeys(group, group))

    for name in record.sources:
        join({other for other in record.sources if loosely(other) == loosely(name)})
    for owner, tables in rows.items():
        ends = {*map(itemgetter(0), tables[Edge]), *map(itemgetter(2), tables[Edge])}
        join({owner, *map(owners.__getitem__, ends.difference(tables[Node]))})
    for row in (row for kind in (*FOLLOWERS, Parked) for row in record.tables[kind].values()):
        if len(row.ends) > 1 and len(names := {owners.get(id) or source_of(id) for id in row.ends}) > 1:
            join(names)

    parts: dict[str, Record] = {}
    for name in (name for name in record.sources if groups[name] <= record.sources.keys()):
        if loosely(name) not in parts:
            parts.update(dict.fromkeys(map(loosely, groups[name]), Record()))
        for kind, table in rows.pop(name, {}).items():
            parts[loosely(name)].tables[kind].update(table)
    for each in (Node, Fact, *RELATIONS, LiveFile, GitCommit):
        record.tables[each].clear()
        for tables in rows.values():
            record.tables[each].update(tables[each])
    return parts
