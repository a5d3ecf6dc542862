"""What a fact is about: finding the items that its links name, and replacing them."""

from collections.abc import Sequence

from synaptide.code.written_refs import line_in, look_up_written, resolve_written
from synaptide.core.brain import Brain
from synaptide.core.draft import Draft
from synaptide.core.refs import as_path, file_node
from synaptide.facts.change_marks import take_evidence
from synaptide.facts.keys import id_for_key
from synaptide.facts.new_files import admit_files, files_on_disk
from synaptide.facts.relink_times import note_relinking
from synaptide.facts.seen import ShownStates, check_seen
from synaptide.facts.undoing import drop_notes, note_for_undoing, undo
from synaptide.index.best_match import best_match
from synaptide_schema.api.facts import Relink, SearchLink
from synaptide_schema.errors import Invalid, NotFound
from synaptide_schema.ids import FACTS, FILES, looks_like_a_path, make_id
from synaptide_schema.rows import Fact, Item, Link, Node

_ABOUT_FILES = " A file that is in no graph or learned commit is known only if the service can read its folder."


def relink(brain: Brain, request: Relink) -> str:
    """Replace all that a fact is about, which also ends its being stale. Gives its id."""
    brain.caller.require("write", "relink")
    with brain.reading() as view:
        source = request.source or fact_named(Draft(view), request.ref, request.source).project
    files = files_on_disk(brain, request.links, source)

    def plan(draft: Draft) -> str:
        fact = fact_named(draft, request.ref, request.source)
        if request.undo:
            undo(draft, fact, "relink")
            return fact.id
        check_seen(draft.view, fact, request.seen)
        admit_files(draft, files)
        set_links(draft, fact, request.links, source)
        note_relinking(draft, fact)
        note_for_undoing(draft, fact, "relink")
        return fact.id

    id = brain.write("relink", plan)
    brain.part(ShownStates).drop(brain, id)
    return id


def set_links(draft: Draft, fact: Fact, links: Sequence[str | SearchLink], source: str | None) -> None:
    targets = [_link_target(draft, link, source, fact) for link in links]
    for link in draft.attached(fact.id, [Link]):
        if link.start == fact.id and (draft.view.caller.sources is None or is_seen(draft, link.end)):
            draft.drop(link)
    for target in targets:
        if target.source == FILES:
            draft.put(target)
        draft.put(Link(fact.id, target.id))
    lines: dict[str, list[int]] = {}
    for ref, target in zip(links, targets, strict=True):
        line = line_in(ref) if isinstance(ref, str) and isinstance(target, Node) and target.is_file else None
        if line and ref not in (target.id, target.gid, target.file):
            lines.setdefault(target.id, []).append(line)
    take_evidence(draft, fact, lines)
    drop_notes(draft, fact.id)


def _link_target(draft: Draft, link: str | SearchLink, source: str | None, fact: Fact) -> Item:
    if isinstance(link, SearchLink):
        if not (match := best_match(draft.view, link.search, source, other_than=fact.id)):
            raise NotFound(f"Nothing matches the words {link.search[:200]!r}, so there is nothing to link to.")
        return match
    try:
        target = _named(draft, link, source, wants_code=True)
    except NotFound as error:
        if look_up_written(draft.view, link, source) is not None:
            raise
        nearest = best_match(draft.view, link, source, other_than=fact.id)
        advice = _ABOUT_FILES * looks_like_a_path(link) + (f" The nearest is {nearest.id}." if nearest else "")
        raise NotFound(f"{error}{advice}") from None
    if target.id == fact.id:
        raise Invalid("A fact cannot be about itself.")
    return target


def _named(draft: Draft, ref: str, source: str | None, wants_code: bool = False) -> Item:
    """A ref may also name a fact from earlier in the same batch, or a file that this write admitted."""
    for id in (id_for_key(draft, ref.removeprefix(make_id(FACTS, "")), source), ref, make_id(FACTS, ref)):
        fact = draft.get(Fact, id)
        if fact and not draft.view.item(id):
            return fact
    id = file_node(as_path(draft.view, ref, source), source).id
    if (file := draft.get(Node, id)) and not draft.view.item(id):
        return file
    return resolve_written(draft.view, ref, source, wants_code)


def fact_named(draft: Draft, ref: str, source: str | None) -> Fact:
    item = _named(draft, ref, source)
    if not isinstance(item, Fact):
        raise Invalid(f"{item.id} is a node of a source, not a fact.")
    return item


def is_seen(draft: Draft, id: str) -> bool:
    item = draft.item(id)
    return item is not None and draft.view.allows(item)
