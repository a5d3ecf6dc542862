"""An agent's steps in one row, so that a place in them is one name, which outlasts an edit of the file."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from synaptide.workflows.definition import Step
from synaptide_schema.ids import digest

END_OF = "end of "
Place = tuple[str | None, bool]
"""A line's key, or None for the start, and whether that line has been done."""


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


def same_place(key: str, is_past: bool, before: Sequence[Line], after: Sequence[Line]) -> Place | None:
    """Where a run stands after an edit. None if that cannot be told."""
    old, keys = ([line.key for line in lines] for lines in (before, after))
    if key in keys:
        return key, is_past
    number = old.index(key)
    if len(old) == len(keys) and keys[number] not in old:  # It was itself reworded.
        return keys[number], is_past
    if number == 0 or old[number - 1] in keys:  # It was taken out.
        return old[number - 1] if number else None, True
    return None
