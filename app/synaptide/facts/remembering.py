"""Storing facts, with their links and supersessions."""

from collections.abc import Sequence

import numpy as np

from synaptide.code.written_refs import mentioned
from synaptide.core.brain import Brain
from synaptide.core.draft import Draft
from synaptide.core.gate import names_erased_text
from synaptide.core.projects import project_named
from synaptide.facts.branches import note_branch, note_endings
from synaptide.facts.cautions import Cautions
from synaptide.facts.forgetting import is_forgotten
from synaptide.facts.keys import id_for_key
from synaptide.facts.linking import fact_named, is_seen, set_links
from synaptide.facts.new_files import admit_files, files_on_disk
from synaptide.facts.relink_times import set_relinked_at
from synaptide.facts.restating import Restating, content_digest
from synaptide.facts.rules import check_no_rule_ends, set_rule
from synaptide.facts.seen import check_seen_before_superseding
from synaptide.facts.similar import similar_facts
from synaptide.facts.validity import Versions, is_called_off, settle_validity, version_of
from synaptide.facts.watched import watched_lines
from synaptide.index.search_index import SearchIndex
from synaptide.index.terms import words_in
from synaptide_adapters.text.fingerprints import without_erased
from synaptide_adapters.text.secrets import mask_secrets
from synaptide_schema.api.facts import Remember, RememberBatch, Remembered, RememberedBatch, Stored
from synaptide_schema.entries import ErasedText
from synaptide_schema.errors import Conflict, Invalid, SynaptideError
from synaptide_schema.ids import FACTS
from synaptide_schema.rows import Fact, Link, Node, Supersession
from synaptide_schema.symbols import bare_name
from synaptide_schema.times import iso, now

_FACTS_A_REVISION = 2**20

Masked = tuple[Remember, list[str]]
"""A request, with the kinds of secret that were masked in it."""


def remember(brain: Brain, request: Remember) -> Remembered:
    [masked] = _prepared(brain, [request])
    files = files_on_disk(brain, request.links, masked[0].source or masked[0].project)

    def plan(draft: Draft) -> tuple[Stored, list[str]]:
        admit_files(draft, files)
        [stored] = plan_remember(draft, [masked], is_stated=True)
        links = draft.attached(stored["id"], [Link])
        return stored, sorted(link.end for link in links if link.start == stored["id"] and is_seen(draft, link.end))

    stored, links = brain.write("remember", plan)
    with brain.reading() as view:
        watched = watched_lines(view, stored["id"])
    similar = similar_facts(brain, stored["id"])
    return Remembered(**stored, links=links, watched=watched, similar=similar)  # type: ignore[typeddict-item]


def remember_batch(brain: Brain, request: RememberBatch) -> RememberedBatch:
    masked = _prepared(brain, [f.model_copy(update={"source": f.source or request.source}) for f in request.facts])
    files = [file for fact, _ in masked for file in files_on_disk(brain, fact.links, fact.source or fact.project)]

    def plan(draft: Draft) -> list[Stored]:
        admit_files(draft, files)
        return plan_remember(draft, masked, is_batch=True, is_stated=True)

    return RememberedBatch(facts=brain.write("remember", plan))


def _prepared(brain: Brain, requests: Sequence[Remember]) -> list[Masked]:
    """With their secrets masked, and with projects spelled as the brain knows them."""
    with brain.reading() as view:
        typed = {name for request in requests for name in (request.project, request.source) if name}
        names: dict[str | None, str] = {name: project_named(view, name) for name in typed if name != FACTS}
        erased = list(view.all(ErasedText))
    prepared = []
    for request in requests:
        (text, kinds), (title, more) = mask_secrets(request.text), mask_secrets(request.title or "")
        text, title = without_erased(text, erased), without_erased(title, erased)
        fields = {"text": text, "title": title or None, "project": names.get(request.project)}
        fields["source"] = names.get(request.source, request.source)
        prepared.append((request.model_copy(update=fields), sorted({*kinds, *more})))
    return prepared


def plan_remember(
    draft: Draft, requests: Sequence[Masked], is_batch: bool = False, is_stated: bool = False
) -> list[Stored]:
    """`is_stated` is for facts that the caller states now, and not those of a bundle.

    They are of the caller's branch, and one without links is linked to the symbols and files that its text names.
    """
    clock, touched, outcomes = now(), list[Fact](), []
    restating = Restating(draft, [request for request, _ in requests], clock, is_batch)
    for number, (request, _) in enumerate(requests):
        try:
            outcomes.append(_store(draft, restating, number, request, touched))
        except SynaptideError as error:
            raise type(error)(f"In facts[{number}]: {error}") if len(requests) > 1 else error from None
    stored = set(touched)
    for (id, _), (request, _) in zip(outcomes, requests, strict=True) if is_stated else ():
        fact = draft.get(Fact, id)
        assert fact
        note_branch(draft, fact, is_new=fact in stored)
        if fact in stored and not request.links and request.finds_links:
            source = request.source or request.project
            if named := _still_named(draft, fact) or mentioned(draft.view, f"{fact.title or ''} {fact.text}", source):
                set_links(draft, fact, [node.id for node in named], source)
    _supersede_those_ahead_of_the_clock(draft, touched, clock)
    settle_validity(draft, touched)
    if any(request.spares_rules for request, _ in requests):
        check_no_rule_ends(draft)
    if is_stated:
        note_endings(draft, touched, clock)
    cautions = Cautions(draft, clock)
    return [
        Stored(id=id, created=created, masked=masked, warnings=cautions.about(id, is_alone=len(requests) == 1))
        for (id, created), (_, masked) in zip(outcomes, requests, strict=True)
    ]


def _still_named(draft: Draft, fact: Fact) -> list[Node]:
    """What the facts that it supersedes are about, where its text names that. The name alone may fit several."""
    view, words = draft.view, set(words_in(fact.text))
    older = (row.end for row in draft.attached(fact.id, [Supersession]) if row.start == fact.id)
    subjects = (view.record.nodes.get(link.end) for id in older for link in view.at(Link, id))
    return sorted({node for node in subjects if node and view.allows(node) and bare_name(node) in words})


def _store(draft: Draft, restating: Restating, number: int, request: Remember, touched: list[Fact]) -> tuple[str, bool]:
    """Gives the fact's id, and whether it is new."""
    draft.view.caller.require_source(request.project or FACTS)
    content = content_digest(request)
    key, next_key = (request.key, request.key) if request.key else restating.keys_for(content, request.project)
    id = id_for_key(draft, key, request.project)
    if request.key and names_erased_text(draft.view, key):
        raise Invalid("The key holds a text that was erased. Choose another key.")
    if is_forgotten(draft, id):
        raise Conflict(f"{id} is forgotten. Restore it first, or use another key.")
    known, is_restated = draft.get(Fact, id), False
    if known and (known.key, known.project) != (key, request.project):  # Another fact's key is spelled like this id.
        raise Conflict(f"The key {key!r} cannot be used. Choose another.")
    if known and _says_the_same(known, request, content):
        if not (is_restated := restating.is_new_version(number, known)):
            return id, False
        key, id = next_key, id_for_key(draft, next_key, request.project)
        known = draft.get(Fact, id)
    elif known and not request.replace:
        raise Conflict(
            f"{id} already holds other content. Pass replace (or --replace) to overwrite it, or use another key."
        )

    source = request.source or request.project
    older = [fact_named(draft, ref, source) for ref in request.supersedes]
    check_seen_before_superseding(older, request.seen)
    planned = _planned_start(request, older or ([known] if known else []), restating.clock)
    fact = Fact(
        id,
        key,
        request.kind,
        request.text,
        restating.clock if planned is None else planned,
        **request.model_dump(include={"title", "author", "episode", "topic", "project", "expires_at"}),
        sequence=known.sequence if known and request.at is not None else next_sequence(draft, number),
        digest=content,
        stamped=planned is None,
    )
    set_links(draft, fact, request.links, source)
    set_rule(draft, fact, request.rule)
    set_relinked_at(draft, id, None)
    if is_restated:  # Under its own key it moves to the head of its line.
        successors = (row.start for row in draft.attached(id, [Supersession]) if row.end == id and row.stated)
        touched += _set_supersessions(draft, fact, [*(other.id for other in older), *successors])
    elif older or not (known and known.current_until <= restating.clock):  # An old version keeps its place.
        touched += _set_supersessions(draft, fact, [other.id for other in older])
    draft.put(fact)
    restating.note_stored(fact, older)
    touched += [known, fact] if known else [fact]
    return id, known is None


def _says_the_same(known: Fact, request: Remember, content: str) -> bool:
    if known.digest == content:
        return known.text == request.text or not request.replace
    return not request.key and known.text == request.text  # A teammate's bundle brought it, under the same hash.


def _planned_start(request: Remember, corrected: list[Fact], clock: float) -> float | None:
    """When the fact begins, unless that is now. The correction of a fact that has not begun keeps that one's date."""
    if request.at is not None or not corrected:
        return request.at
    if any(fact.current_from <= clock or is_called_off(fact) for fact in corrected):
        return None
    start = min(fact.at for fact in corrected)
    if request.expires_at is not None and request.expires_at <= start:
        raise Invalid(f"It corrects a fact that begins at {iso(start)}, after its own `expires_at`. Give it an `at`.")
    return start


def next_sequence(draft: Draft, number: int) -> int:
    """The place in the order of arrival of this draft's `number`th new fact."""
    return draft.view.record.revision * _FACTS_A_REVISION + number


def _set_supersessions(draft: Draft, fact: Fact, older_ids: Sequence[str]) -> list[Fact]:
    """Gives the facts that this one superseded before."""
    if fact.id in older_ids:
        raise Invalid("A fact cannot supersede itself. Pass replace alone to change it in place.")
    before = [row for row in draft.attached(fact.id, [Supersession]) if row.start == fact.id and row.stated]
    for row in before:
        draft.drop(row)
    for id in older_ids:
        draft.drop(Supersession(id, fact.id))  # The later word counts.
        draft.put(Supersession(fact.id, id))
    return [released for row in before if (released := version_of(draft, row.end))]


def _supersede_those_ahead_of_the_clock(draft: Draft, stored: list[Fact], clock: float) -> None:
    """After the clock was set back, a new version has an earlier time than the last. It must win all the same."""
    index = draft.view.index(SearchIndex)
    catalogue = index.catalogue
    slots = np.flatnonzero(catalogue.is_fact & (catalogue.at > clock) & (catalogue.current_from < clock))
    ahead = {index.item(slot).id for slot in slots.tolist()}
    for fact in (fact for fact in stored if ahead and fact.stamped and fact.at == clock):
        for id in ahead.intersection(Versions(draft, [fact]).facts) - {fact.id}:
            if not draft.get(Supersession, (id, fact.id)):
                draft.put(Supersession(fact.id, id))
