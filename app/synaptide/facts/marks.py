"""The reasons not to take an item at its word."""

import orjson

from synaptide.code.evidence import holds
from synaptide.core.view import View
from synaptide.facts.branches import other_branch
from synaptide.facts.change_marks import is_changed
from synaptide_adapters.extractors.decision_records import out_of_force
from synaptide_schema.api.items import Marks
from synaptide_schema.entries import Evidence
from synaptide_schema.ids import source_of
from synaptide_schema.rows import Fact, Item, Link, Node
from synaptide_schema.symbols import CODE, symbol_props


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
    rows: list[Evidence | Link] = [*changed, *waiting]
    return {row.ends[0] for row in rows if source_of(row.ends[1]) == source}
