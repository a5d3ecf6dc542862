"""The reasons not to take an item at its word, and confirming that a fact holds in spite of them."""

import orjson

from synaptide.code.live.evidence import holds
from synaptide.code.written_refs import resolve_written
from synaptide.core.brain import Brain
from synaptide.core.draft import Draft
from synaptide.core.view import View
from synaptide.facts.branches import note_branch, other_branch
from synaptide.facts.change_marks import is_changed, renew_evidence
from synaptide.facts.relink_times import note_relinking
from synaptide_adapters.extractors.decision_records import out_of_force
from synaptide_schema.api.finding import Confirm, Confirmed
from synaptide_schema.api.items import Marks
from synaptide_schema.entries import ChangeMark, Evidence, OnBranch
from synaptide_schema.errors import Invalid
from synaptide_schema.ids import source_of
from synaptide_schema.rows import Fact, Item, Link, Node
from synaptide_schema.symbols import CODE, symbol_props
from synaptide_schema.times import now


def marks_of(view: View, item: Item) -> Marks:
    found = Marks(stale=view.is_stale(item), changed=isinstance(item, Fact) and is_changed(view, item.id))
    if isinstance(item, Fact):
        if branch := other_branch(view, item.id):
            found["branch"] = branch
    elif item.kind != CODE and (status := _status(item)):
        found["status"] = status
    return found


def _status(node: Node) -> str:
    """The Markdown adapter gives a note's status as a property."""
    if props := symbol_props(node):
        return props.signature
    return out_of_force(str(orjson.loads(node.props).get("status"))) if '"status"' in node.props else ""


def is_marked(view: View, fact: Fact) -> bool:
    return any(marks_of(view, fact).values())


def changed_or_stale(view: View, source: str) -> set[str]:
    """The ids of the facts that this source's code has marked. Some may have ended or been forgotten."""
    changed = (each for each in view.all(Evidence) if source_of(each.ends[1]) == source and not holds(view, each))
    waiting = (row for (row,) in view.record.parked.values() if isinstance(row, Link))
    rows: list[Evidence | ChangeMark | Link] = [*changed, *view.all(ChangeMark), *waiting]
    return {row.ends[0] for row in rows if source_of(row.ends[1]) == source}


def confirm(brain: Brain, request: Confirm) -> Confirmed:
    """Says that a fact holds for the code as the caller has it, and on the caller's branch."""

    def plan(draft: Draft) -> Confirmed:
        view = draft.view
        fact = resolve_written(view, request.ref, request.source)
        if not isinstance(fact, Fact):
            raise Invalid(f"{fact.id} is a node of a source. Only a fact can be confirmed.")
        reply = Confirmed(id=fact.id, was_changed=is_marked(view, fact))
        if fact.current_from <= now() and not view.is_current(fact, now()):
            reply["has_ended"] = True
        if gone := [id for id in view.missing_links(fact) if view.caller.reaches(source_of(id))]:
            reply["unlinked"] = gone
            note_relinking(draft, fact)
            for id in gone:
                draft.drop(Link(fact.id, id))
        if reply["was_changed"]:
            renew_evidence(draft, fact, held_before=True)
        if other_branch(view, fact.id):
            draft.discard(OnBranch, fact.id)
            note_branch(draft, fact, is_new=True)
        return reply

    return brain.write("confirm", plan)
