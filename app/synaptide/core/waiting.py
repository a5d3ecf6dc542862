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
"""The sources that a request uses, or None if it may use any."""
_Tables = dict[type, dict[Any, Any]]


def set_aside(record: Record) -> dict[str, Record]:
    """Moves each source's code, facts and relations out of the record, into a record of their own.

    The result's keys are the sources' names, spelled by `loosely`. Sources that a relation joins share one record, so
    that every relation has both of its ends. Rows that belong to no source stay where they are.
    """
    if len(record) < LARGE_RECORD or len(record.sources) < 2:
        return {}
    rows, owners = _rows_by_owner(record)
    groups = _joined_sources(record, rows, owners)
    parts: dict[str, Record] = {}
    for name in record.sources:
        if not groups[name] <= record.sources.keys():
            continue
        if loosely(name) not in parts:
            shared_part = Record()
            parts.update((loosely(member), shared_part) for member in groups[name])
        for kind, table in rows.pop(name, {}).items():
            parts[loosely(name)].tables[kind].update(table)
    for kind in (Node, Fact, *RELATIONS, LiveFile, GitCommit):
        record.tables[kind].clear()
        for tables in rows.values():
            record.tables[kind].update(tables[kind])
    return parts


def _rows_by_owner(record: Record) -> tuple[dict[str, _Tables], dict[str, str]]:
    """Returns the rows of each source or project, and for each item's id the name of its owner."""
    rows: dict[str, _Tables] = defaultdict(lambda: defaultdict(dict))
    owners: dict[str, str] = {}

    def sort(kind: type, owner_of: Callable[[Any], str], key_of: Callable[[Any], Any]) -> None:
        # A source's rows mostly follow each other, so it is quicker to move them in runs.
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
    return rows, owners


def _joined_sources(record: Record, rows: dict[str, _Tables], owners: dict[str, str]) -> dict[str, set[str]]:
    """Returns for each source all the owners that must be indexed together with it, itself included."""
    groups = {name: {name} for name in record.sources}

    def join(names: set[str]) -> None:
        group = {member for name in names for member in groups.get(name, {name})}
        groups.update(dict.fromkeys(group, group))

    for name in record.sources:
        join({other for other in record.sources if loosely(other) == loosely(name)})
    for owner, tables in rows.items():
        ends = {*map(itemgetter(0), tables[Edge]), *map(itemgetter(2), tables[Edge])}
        ends_elsewhere = ends.difference(tables[Node])
        join({owner, *(owners[id] for id in ends_elsewhere)})
    for kind in (*FOLLOWERS, Parked):
        for row in record.tables[kind].values():
            names = {owners.get(id) or source_of(id) for id in row.ends}
            if len(names) > 1:
                join(names)
    return groups
