"""Storing facts, with their links and supersessions."""

from collections.abc import Sequence

from synaptide.core.brain import Brain
from synaptide.core.draft import Draft
from synaptide.core.refs import as_path, file_node, look_up, resolve
from synaptide.facts.change_marks import drop_marks
from synaptide.facts.forgetting import is_forgotten
from synaptide.facts.new_files import admit_files, files_on_disk
from synaptide.facts.relink_times import relinked_at, set_relinked_at
from synaptide.facts.similar import similar_facts
from synaptide.facts.validity import settle_validity
from synaptide.index.best_match import best_match
from synaptide_adapters.text.secrets import mask_secrets
from synaptide_schema.api.facts import Relink, Remember, RememberBatch, Remembered, RememberedBatch, SearchLink, Stored
from synaptide_schema.codec import to_json
from synaptide_schema.errors import Conflict, Invalid, NotFound, SynaptideError
from synaptide_schema.ids import FACTS, FILES, digest, looks_like_a_path, make_id
from synaptide_schema.rows import Fact, Item, Link, Node, Supersession
from synaptide_schema.times import now

_KEY_CHARS = 16
_FACTS_A_REVISION = 2**20
_ABOUT_FILES = " A file that is in no graph or learned commit is known only if the service can read its folder."


def remember(brain: Brain, request: Remember) -> Remembered:
    masked = [_masked(request)]
    files = files_on_disk(brain, request.links, request.source or request.project)

    def plan(draft: Draft) -> tuple[Stored, list[str]]:
        admit_files(draft, files)
        [stored] = plan_remember(draft, masked)
        links = draft.attached(stored["id"], [Link])
        return stored, sorted(link.end for link in links if link.start == stored["id"] and _is_seen(draft, link.end))

    stored, links = brain.write("remember", plan)
    return Remembered(**stored, links=links, similar=similar_facts(brain, stored["id"]))


def remember_batch(brain: Brain, request: RememberBatch) -> RememberedBatch:
    masked = [_masked(fact.model_copy(update={"source": fact.source or request.source})) for fact in request.facts]
    files = [file for fact, _ in masked for file in files_on_disk(brain, fact.links, fact.source or fact.project)]

    def plan(draft: Draft) -> list[Stored]:
        admit_files(draft, files)
        return plan_remember(draft, masked)

    return RememberedBatch(facts=brain.write("remember", plan))


def relink(brain: Brain, request: Relink) -> str:
    """Replace all that a fact is about, which also ends its being stale. Gives its id."""
    brain.caller.require("write", "relink")
    with brain.reading() as view:
        source = request.source or _fact_named(Draft(view), request.ref, request.source).project
    files = files_on_disk(brain, request.links, source)

    def plan(draft: Draft) -> str:
        fact = _fact_named(draft, request.ref, request.source)
        admit_files(draft, files)
        _set_links(draft, fact, request.links, source)
        # It must count as later than the links that it replaces, even if a teammate's clock is ahead.
        set_relinked_at(draft, fact.id, max(now(), (relinked_at(draft.view, fact.id) or fact.at) + 1))
        return fact.id

    return brain.write("relink", plan)


def plan_remember(draft: Draft, requests: Sequence[tuple[Remember, list[str]]]) -> list[Stored]:
    """Each request comes with the kinds of secret that were masked in it."""
    touched: list[Fact] = []
    stored = []
    for number, (request, masked) in enumerate(requests):
        try:
            id, created = _store(draft, request, number, touched)
        except SynaptideError as error:
            raise type(error)(f"In facts[{number}]: {error}") if len(requests) > 1 else error from None
        stored.append(Stored(id=id, created=created, masked=masked))
    settle_validity(draft, touched)
    return stored


def _masked(request: Remember) -> tuple[Remember, list[str]]:
    text, kinds = mask_secrets(request.text)
    title, more = mask_secrets(request.title or "")
    return request.model_copy(update={"text": text, "title": title or None}), sorted({*kinds, *more})


def _store(draft: Draft, request: Remember, number: int, touched: list[Fact]) -> tuple[str, bool]:
    draft.view.caller.require_source(request.project or FACTS)
    content = _content_digest(request)
    key = request.key or content[:_KEY_CHARS]
    id = make_id(FACTS, key)
    if is_forgotten(draft, id):
        raise Conflict(f"{id} is forgotten. Restore it first, or use another key.")
    known = draft.get(Fact, id)
    if known and known.digest == content and (known.text == request.text or not request.replace):
        return id, False
    if known and not draft.view.allows(known):
        raise Conflict(f"The key {key!r} cannot be used. Choose another.")
    if known and not request.replace:
        raise Conflict(f"{id} already holds other content. Pass replace to overwrite it, or use another key.")

    fact = Fact(
        id,
        key,
        request.kind,
        request.text,
        now() if request.at is None else request.at,
        **request.model_dump(include={"title", "author", "episode", "topic", "project", "expires_at"}),
        sequence=known.sequence if known else next_sequence(draft, number),
        digest=content,
    )
    source = request.source or request.project
    _set_links(draft, fact, request.links, source)
    set_relinked_at(draft, id, None)
    touched += _set_supersessions(draft, fact, request.supersedes, source)
    draft.put(fact)
    touched += [known, fact] if known else [fact]
    return id, known is None


def next_sequence(draft: Draft, number: int) -> int:
    """The place in the order of arrival of this draft's `number`th new fact."""
    return draft.view.record.revision * _FACTS_A_REVISION + number


def _content_digest(request: Remember) -> str:
    """Refs count as they were written, so that a retry is known even if what they named has been renamed since."""
    content = request.model_dump(exclude={"key", "replace", "source"}, exclude_defaults=True)
    for refs in ("links", "supersedes"):
        if refs in content:
            content[refs] = sorted(set(map(to_json, content[refs])))
            content["source"] = request.source or request.project
    return digest(to_json(content))


def _set_links(draft: Draft, fact: Fact, links: Sequence[str | SearchLink], source: str | None) -> None:
    targets = [_link_target(draft, link, source, fact) for link in links]
    for link in draft.attached(fact.id, [Link]):
        if link.start == fact.id and (draft.view.caller.sources is None or _is_seen(draft, link.end)):
            draft.drop(link)
    drop_marks(draft, fact)
    for target in targets:
        if target.source == FILES:
            draft.put(target)
        draft.put(Link(fact.id, target.id))


def _link_target(draft: Draft, link: str | SearchLink, source: str | None, fact: Fact) -> Item:
    if isinstance(link, SearchLink):
        if not (match := best_match(draft.view, link.search, source, other_than=fact.id)):
            raise NotFound(f"Nothing matches the words {link.search[:200]!r}, so there is nothing to link to.")
        return match
    try:
        target = _named(draft, link, source)
    except NotFound as error:
        if look_up(draft.view, link, source) is not None:
            raise
        nearest = best_match(draft.view, link, source, other_than=fact.id)
        advice = _ABOUT_FILES * looks_like_a_path(link) + (f" The nearest is {nearest.id}." if nearest else "")
        raise NotFound(f"{error}{advice}") from None
    if target.id == fact.id:
        raise Invalid("A fact cannot be about itself.")
    return target


def _set_supersessions(draft: Draft, fact: Fact, refs: Sequence[str], source: str | None) -> list[Fact]:
    """Gives the facts that this one no longer supersedes."""
    older = [_fact_named(draft, ref, source) for ref in refs]
    if any(other.id == fact.id for other in older):
        raise Invalid("A fact cannot supersede itself. Pass replace alone to change it in place.")
    before = [row for row in draft.attached(fact.id, [Supersession]) if row.start == fact.id and row.stated]
    for row in before:
        draft.drop(row)
    for other in older:
        draft.drop(Supersession(other.id, fact.id))  # The later word counts, or neither would hold.
        draft.put(Supersession(fact.id, other.id))
    return [released for row in before if (released := draft.get(Fact, row.end))]


def _named(draft: Draft, ref: str, source: str | None) -> Item:
    """A ref may also name a fact from earlier in the same batch, or a file that this write admitted."""
    for id in (ref, make_id(FACTS, ref)):
        if (fact := draft.get(Fact, id)) and not draft.view.item(id):
            return fact
    id = file_node(as_path(draft.view, ref, source), source).id
    if (file := draft.get(Node, id)) and not draft.view.item(id):
        return file
    return resolve(draft.view, ref, source)


def _fact_named(draft: Draft, ref: str, source: str | None) -> Fact:
    item = _named(draft, ref, source)
    if not isinstance(item, Fact):
        raise Invalid(f"{item.id} is a node of a source, not a fact.")
    return item


def _is_seen(draft: Draft, id: str) -> bool:
    item = draft.item(id)
    return item is not None and draft.view.allows(item)
