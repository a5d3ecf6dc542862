"""What to tell someone who has stored a fact, where the outcome may not be what they meant."""

from collections.abc import Iterator
from functools import cache, partial

from synaptide.core.draft import Draft
from synaptide.core.projects import doubt_about
from synaptide.facts.validity import is_retired, revived
from synaptide_schema.ids import source_of
from synaptide_schema.rows import Fact, Link, Supersession
from synaptide_schema.snapshot import some_of
from synaptide_schema.times import iso


class Cautions:
    """For a draft whose validity is settled."""

    def __init__(self, draft: Draft, clock: float) -> None:
        self._draft, self._clock = draft, clock
        self._doubt_about = cache(partial(doubt_about, draft.view))

    def about(self, id: str, is_alone: bool) -> list[str]:
        """A batch often holds a whole history, so only a fact that came alone is warned of having ended."""
        fact = self._draft.get(Fact, id)
        assert fact
        warnings = [self._doubt_about(fact.project)]
        if is_retired(fact):
            warnings.append("It is retired, and does not hold. `retire` with `undo` takes that back.")
        elif fact.current_from > self._clock:
            warnings.append(f"It holds only from {iso(fact.at)}, and until then it is not listed or found.")
        elif is_alone and not fact.is_current(self._clock):
            warnings.append(self._why_it_has_ended(fact))
        if fact.current_until > self._clock and fact != self._draft.view.record.facts.get(id):
            warnings += self._left_behind(fact)
        if is_alone:
            again = (other for other in revived(self._draft, self._clock) if other.id != id)
            warnings += [f"{other.id} holds again, as nothing supersedes it now." for other in again]
        return list(filter(None, warnings))

    def _why_it_has_ended(self, fact: Fact) -> str:
        if fact.expires_at is not None and fact.expires_at == fact.valid_until:
            return f"It does not hold now, as it ended at {iso(fact.expires_at)}."
        later = sorted(other.id for other in self._versions(fact, later=True))
        by = later[0] if later else "a later version"
        return f"It does not hold now, as {by} supersedes it. To go back to it, state it with `supersedes` and no `at`."

    def _left_behind(self, fact: Fact) -> Iterator[str]:
        """A new version starts with only the expiry and the links that it was given."""
        own = self._subjects(fact)
        for old in self._versions(fact, later=False):
            before = self._draft.view.record.facts.get(old.id)
            if not before or before.current_until <= self._clock:
                continue
            if fact.expires_at is None and old.expires_at is not None:
                yield f"{old.id}, which it supersedes, was to expire at {iso(old.expires_at)}. This one never does."
            left = self._subjects(old) - own
            absent = {id for id in left if not self._draft.item(id)}
            if absent:
                yield f"{old.id} is about {some_of(absent)}, now gone or forgotten. This fact is not linked to that."
            if left - absent:
                yield f"{old.id} is about {some_of(left - absent)}, and this fact is not. `relink` sets its links."

    def _versions(self, fact: Fact, later: bool) -> list[Fact]:
        rows = self._draft.attached(fact.id, [Supersession])
        ids = sorted(row.start if later else row.end for row in rows if (row.end == fact.id) == later)
        return [other for id in ids if (other := self._draft.get(Fact, id)) and self._draft.view.allows(other)]

    def _subjects(self, fact: Fact) -> set[str]:
        view, ends = (
            self._draft.view,
            (row.end for row in self._draft.attached(fact.id, [Link]) if row.start == fact.id),
        )
        return {
            id for id in ends if (view.allows(item) if (item := view.item(id)) else view.caller.reaches(source_of(id)))
        }
