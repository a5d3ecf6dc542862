"""Lets a fact be settled only in the state that the caller saw."""

import threading
import time
from collections import OrderedDict
from collections.abc import Collection

from synaptide.code.text import props_of
from synaptide.core.brain import Brain
from synaptide.core.view import View
from synaptide.facts.change_marks import verdicts
from synaptide_schema.errors import NotAsSeen
from synaptide_schema.ids import digest
from synaptide_schema.rows import Fact, Link

_HALF_CHARS = 6
_MOST_SHOWN = 10_000
_SECONDS_IN_MIND = 3600


def state_of(view: View, fact: Fact) -> str:
    """Returns a hash of the fact's words and validity, followed by one of its links and of its changed evidence."""
    code = [link.end for link in view.at(Link, fact.id) if link.start == fact.id]
    for verdict in verdicts(view, fact.id).values():
        for state, node in verdict.changed:
            props = props_of(view, node) if node else None
            code.append(f"{state} {props and props.hash}")
    return _own_state(fact) + digest(*sorted(code), *view.missing_links(fact))[:_HALF_CHARS]


def _own_state(fact: Fact) -> str:
    return digest(fact.title or "", fact.text, str(fact.valid_until))[:_HALF_CHARS]


def check_seen(view: View, fact: Fact, seen: str | None) -> None:
    if seen and seen != state_of(view, fact):
        what = "Its code has" if seen.startswith(_own_state(fact)) else "It has"
        raise NotAsSeen(f"Nothing was done to {fact.id}. {what} changed since you saw it. Look, and decide again.")


def check_seen_before_superseding(facts: Collection[Fact], seen: Collection[str]) -> None:
    """A new version takes new evidence, so only the old facts' own words and validity matter."""
    for fact in facts if seen else ():
        if not any(each.startswith(_own_state(fact)) for each in seen):
            raise NotAsSeen(f"Nothing was stored. {fact.id} was rewritten or ended since you saw it. Read it again.")


class ShownStates:
    """Keeps the state in which each caller was last shown a fact's difference. It is never stored."""

    def __init__(self) -> None:
        self._states: OrderedDict[tuple[str, str, str], tuple[str, float]] = OrderedDict()
        self._lock = threading.Lock()

    def note(self, brain: Brain, view: View, fact: Fact) -> None:
        key, state = (brain.caller.name, brain.checkout, fact.id), state_of(view, fact)
        with self._lock:
            self._states[key] = state, time.monotonic()
            self._states.move_to_end(key)
            if len(self._states) > _MOST_SHOWN:
                self._states.popitem(last=False)

    def last(self, brain: Brain, id: str) -> str | None:
        state, at = self._states.get((brain.caller.name, brain.checkout, id), (None, 0.0))
        return state if time.monotonic() - at < _SECONDS_IN_MIND else None

    def drop(self, brain: Brain, id: str) -> None:
        with self._lock:
            self._states.pop((brain.caller.name, brain.checkout, id), None)
