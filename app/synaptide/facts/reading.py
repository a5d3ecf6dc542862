"""Showing one node or fact, and listing facts."""

import heapq
from collections.abc import Iterable, Iterator

import orjson

from synaptide.code.written_refs import resolve_written
from synaptide.core.brain import Brain
from synaptide.core.projects import project_named
from synaptide.core.replies import with_texts_cut
from synaptide.core.view import View, scope_of
from synaptide.facts.agreement import grouped
from synaptide.facts.marks import is_marked, marks_of
from synaptide.facts.rules import describe_rule
from synaptide.facts.seen import state_of
from synaptide.facts.watched import watched_lines
from synaptide.index.filters import EVERYTHING, allowed, others_work
from synaptide_schema.api.facts import FactFilter, FactInfo, FactPage, NodeEdge, NodeInfo, Show
from synaptide_schema.entries import Departure, Rule
from synaptide_schema.errors import Invalid
from synaptide_schema.ids import FILES, source_of
from synaptide_schema.rows import Edge, Fact, Item, Link, Node, Supersession
from synaptide_schema.symbols import is_resolved
from synaptide_schema.times import iso, iso_or_none, now


def show(brain: Brain, ref: str, options: Show) -> NodeInfo:
    with brain.reading() as view:
        item = resolve_written(view, ref, options.source)
        # What people said comes first, so that a hub's facts are never cut off.
        edges = sorted(
            _edges(view, item), key=lambda e: (e["relation"] != "about", e["relation"], e["direction"], e["id"])
        )
        info = NodeInfo(
            id=item.id,
            source=item.source,
            gid=item.gid,
            kind=item.kind,
            label=item.label,
            text=item.text,
            file=item.file,
            line=item.line,
            properties=_properties(item),
            edges=edges[: options.limit],
            truncated=len(edges) > options.limit,
        )
        if isinstance(item, Fact):
            info["at"], info["valid_until"] = iso(item.at), iso_or_none(item.valid_until)
            info["missing"] = _missing(view, item)
            if names := _last_names(view, info["missing"]):
                info["missing_names"] = names
            info["holds"] = view.is_current(item, now())
            marks = marks_of(view, item)
            info["stale"], info["changed"], info["nearby"] = marks["stale"], marks["changed"], marks["nearby"]
            if "branch" in marks:
                info["branch"] = marks["branch"]
            for rule in view.at(Rule, item.id):
                info["rule"] = describe_rule(rule)
            info["state"], info["watched"] = state_of(view, item), watched_lines(view, item.id)
        return info


def _properties(item: Item) -> dict[str, object]:
    if isinstance(item, Node):
        own: dict[str, object] = {"community": item.community}
    else:
        own = {name: getattr(item, name) for name in ("title", "author", "episode", "topic", "project")}
        own["expires_at"] = iso_or_none(item.expires_at)
    return {**orjson.loads(item.props), **{name: value for name, value in own.items() if value is not None}}


def _edges(view: View, item: Item) -> Iterator[NodeEdge]:
    rows: list[Edge | Link | Supersession] = [*view.at(Edge, item.id), *view.at(Link, item.id)]
    for row in (*rows, *view.at(Supersession, item.id)):
        outward = row.start == item.id
        if (other := view.item(row.end if outward else row.start)) and view.allows(other):
            edge = NodeEdge(
                relation=row.relation,
                direction="out" if outward else "in",
                id=other.id,
                label=other.label,
                kind=other.kind,
            )
            if isinstance(row, Edge) and not is_resolved(row):
                edge["resolved"] = False
            yield edge


def _missing(view: View, fact: Fact) -> list[str]:
    return [id for id in view.missing_links(fact) if view.caller.reaches(source_of(id))]


def list_facts(brain: Brain, filters: FactFilter) -> FactPage:
    """Newest first. The cursor is a place in that order, so writes between pages neither repeat nor skip a fact."""
    with brain.reading() as view:
        facts = facts_about(view, resolve_written(view, filters.about, filters.source)) if filters.about else None
        clock, private = now(), others_work(view, filters.user)
        filters = filters.model_copy(update={"project": filters.project and project_named(view, filters.project)})
        kept = [
            fact
            for fact in (view.record.facts.values() if facts is None else facts)
            if view.allows(fact) and fact.id not in private and _passes(view, fact, filters, clock)
        ]
        before = _read_cursor(filters.cursor) if filters.cursor else None
        rest = (fact for fact in kept if before is None or _place(fact) < before)
        page = heapq.nlargest(filters.limit + 1, rest, key=_place)
        described = [describe_fact(view, fact) for fact in page[: filters.limit]]
        if filters.conflicts:
            holding = allowed(view, EVERYTHING, clock)
            for fact, info in zip(page, described, strict=False):
                if info["holds"] and (rivals := grouped(view, [fact], holding)[0].rivals_of(fact)):
                    info["conflicts"] = rivals
        return FactPage(
            facts=with_texts_cut(described),
            total=len(kept),
            next=orjson.dumps(_place(page[-2])).hex() if len(page) > filters.limit else None,
        )


def facts_about(view: View, item: Item) -> set[Fact]:
    """The facts linked to an item or, for a file, to anything in it."""
    targets: Iterable[Item] = [item]
    if isinstance(item, Node) and item.is_file:
        scope = scope_of(item)
        targets = [item, *(node for node in view.in_file(item.file) if scope in (scope_of(node), FILES))]
    links = (link for target in targets for link in view.at(Link, target.id) if link.end == target.id)
    return {view.record.facts[link.start] for link in links}


def _passes(view: View, fact: Fact, filters: FactFilter, clock: float) -> bool:
    in_force = (
        (filters.history or view.is_current(fact, clock)) if filters.as_of is None else fact.holds_at(filters.as_of)
    )
    return (
        in_force
        and all(
            getattr(filters, name) in (None, getattr(fact, name)) for name in ("kind", "topic", "author", "episode")
        )
        and filters.project in (None, scope_of(fact))
        and (filters.within is None or fact.project in (None, filters.within))
        and (not filters.words or _has_words(view, fact, filters.words))
        and (filters.since is None or fact.at >= filters.since)
        and (filters.until is None or fact.at <= filters.until)
        and (filters.stale is None or filters.stale == marks_of(view, fact)["stale"])
        and (filters.changed is None or filters.changed == marks_of(view, fact)["changed"])
        and (filters.nearby is None or filters.nearby == marks_of(view, fact)["nearby"])
        and (not filters.rules or view.get(Rule, fact.id) is not None)
        and (not filters.marked or is_marked(view, fact))
    )


def _has_words(view: View, fact: Fact, words: str) -> bool:
    nodes = filter(None, (view.record.nodes.get(link.end) for link in view.at(Link, fact.id)))
    about = [f"{node.file} {node.label}" for node in nodes if view.allows(node)]
    gone = filter(None, (view.get(Departure, id) for id in _missing(view, fact)))
    about += [f"{each.path} {each.name}" for each in gone]
    said = " ".join([fact.title or "", fact.text, fact.topic or "", fact.key, *about]).casefold()
    return all(word in said for word in words.casefold().split())


def _place(fact: Fact) -> tuple[float, int, str]:
    return fact.at, fact.sequence, fact.id[:200]


def _read_cursor(cursor: str) -> tuple[float, int, str]:
    try:
        at, sequence, id = orjson.loads(bytes.fromhex(cursor))
        return float(at), int(sequence), str(id)
    except (ValueError, TypeError):
        raise Invalid("`cursor` is not the `next` of an earlier page. Leave it out to start again.") from None


def describe_fact(view: View, fact: Fact) -> FactInfo:
    edges = sorted(_edges(view, fact), key=lambda edge: edge["id"])

    def ends(relation: str, direction: str) -> list[str]:
        return [edge["id"] for edge in edges if (edge["relation"], edge["direction"]) == (relation, direction)]

    info = FactInfo(
        id=fact.id,
        key=fact.key,
        kind=fact.kind,
        title=fact.title,
        text=fact.text,
        author=fact.author,
        episode=fact.episode,
        topic=fact.topic,
        project=fact.project,
        at=iso(fact.at),
        valid_until=iso_or_none(fact.valid_until),
        expires_at=iso_or_none(fact.expires_at),
        holds=view.is_current(fact, now()),
        **marks_of(view, fact),  # type: ignore[typeddict-item]
        state=state_of(view, fact),
        links=ends("about", "out"),
        missing=_missing(view, fact),
        supersedes=ends("supersedes", "out"),
        superseded_by=ends("supersedes", "in"),
    )
    if names := _last_names(view, info["missing"]):
        info["missing_names"] = names
    for rule in view.at(Rule, fact.id):
        info["rule"] = describe_rule(rule)
    return info


def _last_names(view: View, gone: list[str]) -> dict[str, str]:
    return {id: known.name for id in gone if (known := view.get(Departure, id))}
