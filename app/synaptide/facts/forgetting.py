"""Forgetting nodes, facts and single edges, softly or for good, and restoring them."""

from collections.abc import Iterable

from synaptide.code.erasing import (
    departed_from,
    drop_relations_for_good,
    erase_traces,
    erasure_of,
    parts_erased_with,
    read_again,
    relate_without,
    withhold_lines_around,
)
from synaptide.code.erasures import erased_edge, erasure_for
from synaptide.code.phrases import note_phrases
from synaptide.code.summaries import SymbolSummary
from synaptide.code.written_refs import look_up_written, nothing_named
from synaptide.core.brain import Brain
from synaptide.core.draft import RELATIONS, Draft
from synaptide.core.refs import Named, project_of
from synaptide.core.view import View, scope_of
from synaptide.facts.rules import check_no_rule_ends
from synaptide.facts.validity import close_gap, revived, settle_validity
from synaptide.index.derived_words import erase_derived
from synaptide_schema import limits
from synaptide_schema.api.facts import Similar
from synaptide_schema.api.forgetting import (
    EdgeRef,
    Forget,
    Forgotten,
    ForgottenInfo,
    ForgottenPage,
    Page,
    Restore,
    Restored,
)
from synaptide_schema.api.history import COMMIT
from synaptide_schema.entries import Departure, ErasedEdge, ErasedText, ForgottenCommit, WithheldText
from synaptide_schema.errors import NotFound
from synaptide_schema.ids import FACTS, digest, source_of, stand_in
from synaptide_schema.rows import CONCEPT, DOCSTRING, Edge, Erasure, Fact, Item, Link, Node, Parked, Tombstone, edge_id
from synaptide_schema.times import iso, now


def forget(brain: Brain, request: Forget) -> Forgotten:
    if request.permanent:
        brain.caller.require("admin", "Permanent forgetting")

    def plan(draft: Draft) -> Forgotten:
        if request.edge:
            id = _forget_edge(draft, *_edge_named(draft, request.edge, request.source), request.permanent)
        else:
            id = _forget_ref(draft, request.ref or "", request.source, request.permanent)
        if request.spares_rules:
            check_no_rule_ends(draft)
        if request.permanent:  # Also on a retry, which finishes what a crash may have left undone.
            erase_derived(draft)
        again = [Similar(id=fact.id, text=fact.text[: limits.NAME_CHARS]) for fact in revived(draft, now())]
        return Forgotten(id=id, permanent=request.permanent, revived=again)

    return brain.write("erase" if request.permanent else "forget", plan)


def _forget_ref(draft: Draft, ref: str, source: str | None, permanent: bool) -> str:
    view = draft.view
    named = look_up_written(view, ref, source)
    if named is None:
        raise NotFound(f"Nothing was forgotten. {nothing_named(view, ref, source)}")
    if isinstance(named, Erasure):
        return stand_in(named.mark)
    if isinstance(named, Tombstone) and named.relation:
        return _forget_edge(draft, named.ends[0], named.relation, named.ends[1], permanent)
    if permanent:
        erase_with_parts(draft, [named], now())
    elif not isinstance(named, Tombstone):
        hide(draft, named, now())
    return named.id


def erase_with_parts(draft: Draft, chosen: Iterable[Item | Tombstone], at: float) -> None:
    """Erases these items, and with a file or a symbol all that it holds or once held."""
    view = draft.view
    items = {named.id: named.item if isinstance(named, Tombstone) else named for named in chosen}
    wholes = [item for item in items.values() if isinstance(item, Node)]
    parts = {part.id: part for node in wholes for part in parts_erased_with(view, node)}
    departed = dict.fromkeys(id for node in wholes for id in departed_from(view, node))
    for id, item in {**departed, **parts, **items}.items():
        erase(draft, id, item, at)
    note_phrases(draft, [*parts.values(), *wholes])
    relate_without(draft, [*parts.values(), *wholes])


def _is_awaited(view: View, id: str) -> bool:
    """Whether this is the id of something that has gone, but for which relations wait."""
    is_kept = view.item(id) or ((tombstone := view.record.tombstones.get(id)) and tombstone.item)
    return not is_kept and bool(view.at(Parked, id)) and view.caller.reaches(source_of(id))


def is_forgotten(draft: Draft, id: str) -> bool:
    return bool(draft.get(Tombstone, id) or draft.get(Erasure, digest(id)))


def hide(draft: Draft, item: Item, at: float) -> None:
    draft.drop(item)
    draft.put(Tombstone(item.id, at, item))
    if isinstance(item, Fact):
        _drop_concepts_quoting(draft, item)
        settle_validity(draft, [item])
    elif item.kind == DOCSTRING:
        withhold_lines_around(draft, item, item.id)


def erase(draft: Draft, id: str, item: Item | None, at: float) -> None:
    """Even the id may say too much, so the facts that were about it keep only a hash to go stale by."""
    draft.erases = True
    versions = close_gap(draft, item) if isinstance(item, Fact) else []
    if item:
        draft.drop(item)
        draft.put(erasure_of(draft, item, at) if isinstance(item, Node) else Erasure(digest(id), at, scope_of(item)))
    elif departure := draft.get(Departure, id):
        draft.drop(departure)
        draft.put(erasure_for(SymbolSummary.of_departure(departure), id, source_of(id), at))
    else:
        draft.put(Erasure(digest(id), at, source_of(id)))
    if isinstance(item, Fact):
        _drop_concepts_quoting(draft, item)
    drop_relations_for_good(draft, id)
    if isinstance(item, Node):
        erase_traces(draft, item)
    settle_validity(draft, versions)


def _drop_concepts_quoting(draft: Draft, fact: Fact) -> None:
    for link in draft.attached(fact.id, [Link]) if fact.kind != CONCEPT else ():
        tombstone = draft.get(Tombstone, link.start)
        concept = tombstone.item if tombstone else draft.item(link.start)
        if concept and concept.kind == CONCEPT:
            for row in (concept, *draft.attached(concept.id, RELATIONS)):
                draft.drop(row)
            if tombstone:
                draft.put(tombstone._replace(item=None))


def _edge_named(draft: Draft, edge: EdgeRef, source: str | None) -> tuple[str, str, str]:
    """The edge's identity. Its relation may be written as the source spells it, or as Cypher does."""
    start, end = (_end_named(draft.view, ref, source) for ref in (edge.start, edge.end))
    rows: list[Edge | Link] = [*draft.attached(start, [Edge]), *draft.attached(start, [Link])]
    relations = sorted(row.relation for row in rows if row.ends == (start, end))
    alike = [relation for relation in relations if relation.casefold() == edge.relation.casefold()]
    return start, alike[0] if len(alike) == 1 else edge.relation, end


def _end_named(view: View, ref: str, source: str | None) -> str:
    named = look_up_written(view, ref, source)
    if named is None and _is_awaited(view, ref):
        return ref
    if named is None or isinstance(named, Erasure):
        raise NotFound(f"Nothing is named {ref[:200]!r}, so it has no edges.")
    return named.id


def _edge_or_link(draft: Draft, start: str, relation: str, end: str) -> Edge | Link | None:
    link = draft.get(Link, (start, end)) if relation == "about" else None
    return link or draft.get(Edge, (start, relation, end))


def _forget_edge(draft: Draft, start: str, relation: str, end: str, permanent: bool) -> str:
    id, row = edge_id(start, relation, end), _edge_or_link(draft, start, relation, end)
    tombstone, erased = draft.get(Tombstone, id), erased_edge(start, relation, end, now())
    if not (row or tombstone or draft.get(ErasedEdge, erased.identity)):
        raise NotFound(f"There is no edge {id}. `synaptide show` lists a node's edges.")
    if permanent:
        for known in filter(None, (row, tombstone)):
            draft.drop(known)
        draft.put(erased)
    elif row and not tombstone:
        draft.put(Tombstone.for_edge(start, relation, end, now()))
    return id


def restore(brain: Brain, request: Restore) -> Restored:
    def plan(draft: Draft) -> Restored:
        if request.edge:
            return _restore_edge(draft, *_edge_named(draft, request.edge, request.source))
        erased_text = draft.get(ErasedText, (request.ref or "").removeprefix(stand_in("")))
        if erased_text:
            return _allow_text(draft, erased_text)
        return _restore_named(
            draft, request.ref or "", look_up_written(draft.view, request.ref or "", request.source, True)
        )

    return brain.write("restore", plan)


def _allow_text(draft: Draft, erased: ErasedText) -> Restored:
    draft.view.caller.require_whole_brain("admin", "Undoing a permanent forgetting")
    draft.drop(erased)
    for source in draft.view.record.sources:
        read_again(draft, source)
    return Restored(id=stand_in(erased.mark), present=False)


def _restore_named(draft: Draft, ref: str, named: Named | None) -> Restored:
    if isinstance(named, Erasure):
        draft.view.caller.require("admin", "Undoing a permanent forgetting")
        for erasure in draft.view.record.erasures.values():  # A symbol and its docstring were erased as one.
            if (erasure.source, erasure.at) == (named.source, named.at):
                draft.drop(erasure)
        read_again(draft, named.source)
        return Restored(id=ref, present=False)
    if not isinstance(named, Tombstone):
        raise NotFound(f"{ref[:200]!r} is not among the forgotten. `synaptide restore` lists them.")
    if named.relation:
        return _restore_edge(draft, named.ends[0], named.relation, named.ends[1])
    draft.drop(named)
    if any(note.forgotten == named.id for note in draft.view.all(WithheldText)):
        read_again(draft, source_of(named.id))
    if named.item:
        draft.put(named.item)
    if isinstance(named.item, Fact):
        settle_validity(draft, [named.item])
    return Restored(id=named.id, present=named.item is not None)


def _restore_edge(draft: Draft, start: str, relation: str, end: str) -> Restored:
    id = edge_id(start, relation, end)
    mark = draft.get(Tombstone, id) or draft.get(ErasedEdge, erased_edge(start, relation, end).identity)
    if not mark:
        raise NotFound(f"The edge {id} is not among the forgotten. `synaptide restore` lists them.")
    if isinstance(mark, ErasedEdge):
        draft.view.caller.require("admin", "Undoing a permanent forgetting")
        read_again(draft, source_of(start))
    draft.drop(mark)
    return Restored(
        id=id, present=all((_edge_or_link(draft, start, relation, end), draft.item(start), draft.item(end)))
    )


def list_forgotten(brain: Brain, page: Page) -> ForgottenPage:
    """Newest first."""
    with brain.reading() as view:
        marks: list[Tombstone | Erasure] = [*view.record.tombstones.values(), *view.record.erasures.values()]
        seen: list[Tombstone | Erasure | ForgottenCommit | ErasedText] = [
            mark for mark in marks if _is_seen(view, mark)
        ]
        seen += [commit for commit in view.all(ForgottenCommit) if view.caller.reaches(commit.source)]
        seen += view.all(ErasedText) if view.caller.sources is None else ()
    if page.within:
        seen = [mark for mark in seen if isinstance(mark, ErasedText) or _project_of(mark) in (page.within, FACTS)]
    seen.sort(key=lambda mark: (-mark.at, mark.identity))
    return ForgottenPage(forgotten=list(map(_describe, seen[page.offset :][: page.limit])), total=len(seen))


def _is_seen(view: View, mark: Tombstone | Erasure) -> bool:
    if isinstance(mark, Erasure):
        return view.caller.reaches(mark.source)
    if view.caller.sources is None:
        return view.caller.may_read(mark.id)
    items = [view.item(end) for end in mark.ends] or [mark.item]
    return all(item and view.allows(item) for item in items)


def _project_of(mark: Tombstone | Erasure | ForgottenCommit) -> str:
    return mark.source if isinstance(mark, ForgottenCommit) else project_of(mark)


def _describe(mark: Tombstone | Erasure | ForgottenCommit | ErasedText) -> ForgottenInfo:
    if isinstance(mark, ErasedText):
        return ForgottenInfo(id=stand_in(mark.mark), at=iso(mark.at), permanent=True, kind="text", label=None)
    if isinstance(mark, ForgottenCommit):
        id, label = mark.id or stand_in(mark.mark), mark.subject or None
        return ForgottenInfo(id=id, at=iso(mark.at), permanent=not mark.id, kind=COMMIT, label=label)
    if isinstance(mark, Erasure):
        return ForgottenInfo(id=stand_in(mark.mark), at=iso(mark.at), permanent=True, kind=None, label=None)
    kind, label = (mark.item.kind, mark.item.label) if mark.item else (mark.relation and "edge", mark.relation)
    return ForgottenInfo(id=mark.id, at=iso(mark.at), permanent=False, kind=kind, label=label)
