"""Lets a large brain answer before all of it is indexed. At a start, each source's rows wait until they are needed."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import Any

from synaptide.core.draft import RELATIONS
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
    owners = {id: scope_of(item) for table in (record.nodes, record.facts) for id, item in table.items()}
    rows: dict[str, dict[type, dict[Any, Any]]] = defaultdict(lambda: defaultdict(dict))
    groups = {name: {name} for name in record.sources}

    def join(names: set[str]) -> None:
        group = set[str]().union(*(groups.get(name, {name}) for name in names))
        groups.update(dict.fromkeys(group, group))

    for kind, key, row, owner in _with_owners(record, owners):
        rows[owner][kind][key] = row
    for name in record.sources:
        join({other for other in record.sources if loosely(other) == loosely(name)})
    for start, _, end in record.edges:
        if owners[start] != owners[end]:
            join({owners[start], owners[end]})
    for row in (row for kind in (*RELATIONS, Parked) if kind is not Edge for row in record.tables[kind].values()):
        if len(row.ends) > 1 and len(names := {owners.get(id) or source_of(id) for id in row.ends}) > 1:
            join(names)

    parts: dict[str, Record] = {}
    for name in (name for name in record.sources if groups[name] <= record.sources.keys()):
        if loosely(name) not in parts:
            parts.update(dict.fromkeys(map(loosely, groups[name]), Record()))
        for kind, table in rows.pop(name, {}).items():
            parts[loosely(name)].tables[kind].update(table)
    for kind in (Node, Fact, *RELATIONS, LiveFile, GitCommit):
        record.tables[kind].clear()
        for tables in rows.values():
            record.tables[kind].update(tables[kind])
    return parts


def _with_owners(record: Record, owners: dict[str, str]) -> Iterator[tuple[type, Any, Any, str]]:
    for kind in (Node, Fact):
        yield from ((kind, id, item, owners[id]) for id, item in record.tables[kind].items())
    yield from ((Edge, key, edge, owners[key[0]]) for key, edge in record.edges.items())
    for relation in (kind for kind in RELATIONS if kind is not Edge):
        for key, row in record.tables[relation].items():
            yield relation, key, row, owners[row.ends[0]] if row.ends else ""
    for entry in (LiveFile, GitCommit):
        yield from ((entry, key, row, row.source) for key, row in record.tables[entry].items())
