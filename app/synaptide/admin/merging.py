"""Joins two records. Joining again changes nothing, and what either side forgot stays forgotten."""

from collections.abc import Callable, Iterable
from functools import partial

from synaptide.briefs.journal.recalling import task_id
from synaptide.code.erasing import erased_under_other_ids, read_again
from synaptide.code.erasures import erased_edge
from synaptide.code.evidence.places import PlaceIndex
from synaptide.code.snapshots.plan import plan_sync
from synaptide.code.snapshots.structure import Structure, is_docstring
from synaptide.core.draft import Draft
from synaptide.core.view import View, scope_of
from synaptide.erasing.by_text import cut_out
from synaptide.facts.forgetting import erase, hide
from synaptide.facts.keys import id_for_key
from synaptide.facts.validity import settle_validity
from synaptide.history.storing import drop_forgotten
from synaptide.index.derived_words import erase_words_of
from synaptide_schema.api.operations import MergeConflict
from synaptide_schema.entries import (
    BrainEntry,
    ErasedEdge,
    ErasedText,
    ForgottenCommit,
    LiveFile,
    Task,
    TaskChange,
    Use,
)
from synaptide_schema.ids import digest
from synaptide_schema.record import Record
from synaptide_schema.rows import (
    Edge,
    Erasure,
    Fact,
    Item,
    Link,
    Parked,
    Relation,
    Row,
    Source,
    Supersession,
    Synapse,
    Tombstone,
)
from synaptide_schema.snapshot import Snapshot
from synaptide_schema.times import iso


def scratch(rows: Iterable[Row]) -> View:
    """A view of these rows to work on, with every relation parked or not as its ends demand."""
    view = View(Record(), [PlaceIndex()])
    _run(view, lambda draft: draft.put_all(rows))
    return view


def with_validity_settled(rows: Iterable[Row]) -> Record:
    """Until when each fact holds is derived, and an earlier release may have derived it wrongly."""
    view = scratch(rows)
    _run(view, lambda draft: settle_validity(draft, list(view.record.facts.values())))
    return view.record


def _run(view: View, plan: Callable[[Draft], object]) -> None:
    draft = Draft(view)
    plan(draft)
    view.prepare(draft.changeset())()


def merged(ours: Record, theirs: Record) -> tuple[Record, list[MergeConflict]]:
    """Both sides are first brought to the same sources and erasures, so that each id means the same on both."""
    here, there = scratch(ours), scratch(theirs)
    conflicts: list[MergeConflict] = []
    _run(there, partial(_take_our_fact_ids, here))
    share_erasures(here.record, there)  # Before a sync takes it for deleted, and keeps what hung on it.
    share_erasures(there.record, here)
    for name in sorted(ours.sources.keys() & theirs.sources.keys()):
        conflicts += _level_source(here, there, ours.sources[name], theirs.sources[name])
    share_erasures(there.record, here)
    share_erasures(here.record, there)
    differing = [s for s in ours.sources.keys() & theirs.sources.keys() if _versions(ours, s) != _versions(theirs, s)]
    _run(here, lambda draft: conflicts.extend(_take_from(draft, there.record)))
    for source in differing:
        _run(here, partial(read_again, source=source))
    return here.record, conflicts


def _take_our_fact_ids(ours: View, draft: Draft) -> None:
    """Gives their facts the ids that the same keys of the same projects have here, where that differs."""
    on_ours = Draft(ours)
    hidden = [tombstone.item for tombstone in draft.view.all(Tombstone) if isinstance(tombstone.item, Fact)]
    moving = []
    for fact in sorted([*draft.view.all(Fact), *hidden], key=lambda fact: len(fact.id)):
        namesake = ours.record.facts.get(fact.id)
        is_the_same = namesake and namesake.text == fact.text  # The two brains may call its project differently.
        new_id = fact.id if is_the_same else id_for_key(on_ours, fact.key, fact.project)
        on_ours.put(fact._replace(id=new_id))
        if new_id != fact.id:
            moving.append((fact, new_id, draft.get(Tombstone, fact.id)))
    for fact, _, tombstone in moving:
        draft.drop(tombstone or fact)
    for fact, new_id, tombstone in moving:
        moved = fact._replace(id=new_id)
        draft.put(tombstone._replace(id=new_id, item=moved) if tombstone else moved)
    draft.rename({fact.id: new_id for fact, new_id, _ in moving})


def _versions(record: Record, source: str) -> dict[str, str]:
    return {file.path: file.version for file in record.table(LiveFile).values() if file.source == source}


def _level_source(here: View, there: View, ours: Source, theirs: Source) -> list[MergeConflict]:
    """The side with the older snapshot syncs to the newer, so that what it knows follows the renames between them."""
    snapshots = [_snapshot(view, ours.name) for view in (here, there)]
    if snapshots[0] == snapshots[1]:
        return []
    both_dated = ours.at is not None and theirs.at is not None
    our_time, their_time = ((s.at or 0) if both_dated else s.synced_at for s in (ours, theirs))
    if their_time > our_time:
        _sync(here, snapshots[1])
        _run(here, lambda draft: draft.put(theirs._replace(path=ours.path or theirs.path)))
    else:
        _sync(there, snapshots[0])
    detail = f"The source differs: ours is from {iso(our_time)} and theirs from {iso(their_time)}."
    return [MergeConflict(id=ours.name, kept="theirs" if their_time > our_time else "ours", detail=detail)]


def _sync(view: View, snapshot: Snapshot) -> None:
    _run(view, lambda draft: plan_sync(draft, snapshot))


def _snapshot(view: View, source: str) -> Snapshot:
    outline = Structure.of_source(view, source)
    snapshot = Snapshot(source, dict(outline.nodes))
    for edge in outline.edges:
        snapshot.add_edge(edge)
    return snapshot


def share_erasures(record: Record, view: View) -> None:
    """Erase in the view whatever this record has erased."""
    erasures = {mark: erasure for erasure in record.erasures.values() for mark in (erasure.mark, *erasure.aliases)}
    edges, renamed = record.with_parked(ErasedEdge), erased_under_other_ids(record, view)

    def plan(draft: Draft) -> None:
        ids = {*view.slots, *view.record.tombstones, *(end for p in view.record.parked.values() for end in p.ends)}
        for id in ids:
            may_be_another = id in record.nodes or (is_docstring(id) and view.at(Edge, id))  # Ids go by line.
            erasure = renamed.get(id) or (None if may_be_another else erasures.get(digest(id)))
            if erasure and not _is_another_projects_fact(view, id, erasure):
                tombstone = view.record.tombstones.get(id)
                erase(draft, id, tombstone.item if tombstone else view.item(id), erasure.at)
        for erasure in record.erasures.values():
            if not draft.get(Erasure, erasure.mark):
                draft.put(erasure)
        for mark_of_edge in edges:
            start, end = mark_of_edge.ends
            joining: list[Edge | Link] = [*draft.attached(start, [Edge]), *draft.attached(start, [Link])]
            for row in joining:
                if row.end == end and erased_edge(start, row.relation, end).identity == mark_of_edge.identity:
                    draft.drop(row)
            draft.put(draft.get(ErasedEdge, mark_of_edge.identity) or mark_of_edge)

    def erase_all(draft: Draft) -> None:
        if erasures or edges:
            plan(draft)
        erase_words_of(draft, draft.changeset().old)

    _run(view, erase_all)
    _run(view, partial(_share_erased_entries, record))
    if record.table(ErasedText):
        _run(view, partial(cut_out, erased=record.table(ErasedText).values()))


def _is_another_projects_fact(view: View, id: str, erasure: Erasure) -> bool:
    """Two brains may have given the same id to facts of two projects that use the same key."""
    fact = view.record.facts.get(id)
    is_known_project = erasure.source in view.record.sources or erasure.source in view.projects_with_facts()
    return fact is not None and is_known_project and scope_of(fact) != erasure.source


def _share_erased_entries(record: Record, draft: Draft) -> None:
    """The journal's erased tasks, and commits that were forgotten for good."""
    tasks = {task.identity: task for task in record.table(Task).values() if not task.asked}
    draft.put_all(tasks.values())
    for change in draft.view.record.with_parked(TaskChange) if tasks else ():
        if (change.namespace, change.key) in tasks:
            draft.drop(change)
    draft.put_all(erased := [commit for commit in record.table(ForgottenCommit).values() if not commit.id])
    drop_forgotten(draft, erased)
    marks = {commit.mark for commit in erased}
    origins = {use.origin for use in draft.view.record.with_parked(Use) if digest(use.origin) in marks}
    erase_words_of(draft, draft.changeset().old, origins | set(map(task_id, tasks.values())))


def _take_from(draft: Draft, theirs: Record) -> list[MergeConflict]:
    record = draft.view.record
    conflicts = []
    items: list[Item] = [*theirs.nodes.values(), *theirs.facts.values()]
    for item in (*items, *filter(None, (tombstone.item for tombstone in theirs.tombstones.values()))):
        known = draft.item(item.id)
        if isinstance(item, Fact) and isinstance(known, Fact) and _content(known) != _content(item):
            conflicts.append(MergeConflict(id=item.id, kept="ours", detail=_difference(known, item)))
        elif not known and item.id not in record.tombstones:
            draft.put(item)
    disputed = {conflict["id"] for conflict in conflicts}
    for row in theirs:
        row = row.row if isinstance(row, Parked) else row
        is_disputed = isinstance(row, Link | Supersession) and row.start in disputed
        if isinstance(row, Relation | Source | BrainEntry) and not is_disputed:
            ours = draft.get(type(row), row.identity)
            if ours is None or (isinstance(row, Synapse) and isinstance(ours, Synapse) and row.uses > ours.uses):
                draft.put(row)
    for tombstone in theirs.tombstones.values():
        if live := draft.item(tombstone.id):
            hide(draft, live, tombstone.at)
        elif not draft.get(Tombstone, tombstone.id):
            draft.put(tombstone)
    drop_forgotten(draft, [*record.table(ForgottenCommit).values(), *theirs.table(ForgottenCommit).values()])
    settle_validity(draft, [fact for id in theirs.facts if (fact := draft.get(Fact, id))])
    return conflicts


def _content(fact: Fact) -> Fact:
    """Two brains that were told the same thing heard it at different times."""
    return fact._replace(at=0, valid_until=None, sequence=0, digest="", stamped=False, ended=False)


def _difference(ours: Fact, theirs: Fact) -> str:
    if ours.text != theirs.text:
        return f"Theirs says: {theirs.text}"
    fields = zip(Fact._fields, _content(ours), _content(theirs), strict=True)
    differing = (f"`{name}` is {other!r}, not {own!r}" for name, own, other in fields if own != other)
    return f"Theirs has the same text, but its {', and '.join(differing)}."
