"""An agent's steps in one row, so that a place in them is one name, which outlasts an edit of the file."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from synaptide.workflows.definition import Step
from synaptide_schema.ids import digest

END_OF = "end of "


class Line(NamedTuple):
    key: str
    """The step's id, or else a hash of what it does. A loop has a second line after its steps."""
    step: Step


def lines_of(steps: Sequence[Step], seen: Counter[str] | None = None) -> Iterator[Line]:
    seen = Counter() if seen is None else seen
    for step in steps:
        deed = digest(step.kind, step.over if step.loop else repr(step.written()[step.kind]))[:12]
        seen[deed] += 1
        yield Line(key := step.id or f"{deed}-{seen[deed]}", step)
        if step.loop:
            yield from lines_of(step.loop, seen)
            yield Line(END_OF + key, step)


def same_place(key: str, before: Sequence[Line], after: Sequence[Line]) -> str | None:
    """The key that a line has after an edit. One that was itself reworded is known by its place among as many."""
    keys = [line.key for line in after]
    if key in keys:
        return key
    old = [line.key for line in before]
    if len(old) == len(keys) and key in old and keys[old.index(key)] not in old:
        return keys[old.index(key)]
    return None
