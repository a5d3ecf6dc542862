"""Gives each project its own keys, so that two projects can both have a fact called `build`."""

from synaptide.core.draft import Draft
from synaptide.core.view import scope_of
from synaptide_schema.ids import FACTS, digest, fact_ids
from synaptide_schema.rows import Erasure, Fact, Tombstone


def id_for_key(draft: Draft, key: str, project: str | None) -> str:
    """Returns the id of the project's fact with this key, or the id that it would get."""
    usual, qualified = fact_ids(key, project)
    own = project or FACTS
    if _project_holding(draft, qualified) == own:
        return qualified
    return usual if _project_holding(draft, usual) in (None, own) else qualified


def _project_holding(draft: Draft, id: str) -> str | None:
    """Returns the project of the fact that has this id, even if that fact is forgotten."""
    tombstone = draft.get(Tombstone, id)
    fact = tombstone.item if tombstone else draft.get(Fact, id)
    if fact:
        return scope_of(fact)
    erasure = draft.get(Erasure, digest(id))
    return erasure.source if erasure else None
