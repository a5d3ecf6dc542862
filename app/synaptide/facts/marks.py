"""The reasons not to take an item at its word."""

import orjson

from synaptide.code.evidence.judging import judge
from synaptide.core.view import View
from synaptide.facts.branches import other_branch
from synaptide.facts.change_marks import is_changed, is_nearby
from synaptide.facts.rules import has_lost_its_paths
from synaptide_adapters.extractors.decision_records import out_of_force
from synaptide_schema.api.items import Marks
from synaptide_schema.entries import Evidence
from synaptide_schema.ids import source_of
from synaptide_schema.rows import Fact, Item, Link, Node
from synaptide_schema.symbols import CODE, symbol_props


def marks_of(view: View, item: Item) -> Marks:
    """A fact from another branch is about that branch's code, so the code here gives it no further mark."""
    found = Marks(stale=False, changed=False, nearby=False)
    if isinstance(item, Fact):
        branch = other_branch(view, item.id)
        if branch:
            found["branch"] = branch
        else:
            found["stale"] = view.is_stale(item) or has_lost_its_paths(view, item)
            found["changed"] = is_changed(view, item.id)
            found["nearby"] = not found["stale"] and is_nearby(view, item.id)
    elif item.kind != CODE and (status := _status(item)):
        found["status"] = status
    return found


def _status(node: Node) -> str:
    """The Markdown adapter gives a note's status as a property."""
    if props := symbol_props(node):
        return props.signature
    return out_of_force(str(orjson.loads(node.props).get("status"))) if '"status"' in node.props else ""


def is_marked(view: View, fact: Fact) -> bool:
    """Tells whether the fact needs a look. `nearby` alone does not count, since it fills no queue."""
    found = marks_of(view, fact)
    return found["stale"] or found["changed"] or "branch" in found


def changed_or_stale(view: View, source: str) -> set[str]:
    return marked_and_nearby(view, source)[0]


def marked_and_nearby(view: View, source: str) -> tuple[set[str], set[str]]:
    """Returns the ids of the facts that this source's code has made changed or stale, and of those that it is nearby.

    Some of them may have ended or been forgotten.
    """
    waiting = (row for (row,) in view.record.parked.values() if isinstance(row, Link))
    marked, nearby = {link.start for link in waiting if source_of(link.end) == source}, set[str]()
    for evidence in view.all(Evidence):
        fact, subject = evidence.ends
        verdict = judge(view, evidence) if source_of(subject) == source else None
        if verdict and verdict.changed:
            marked.add(fact)
        if verdict and verdict.nearby:
            nearby.add(fact)
    return marked, nearby
