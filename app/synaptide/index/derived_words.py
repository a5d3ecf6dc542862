"""Erases what was derived from an erased text: the cues and logged queries that hold its words, and unfinished runs."""

from collections.abc import Collection, Iterable

from synaptide.core.draft import Draft
from synaptide.index.terms import analyse, terms, words_in
from synaptide_schema.entries import RunKey, StoredQuery, Task, Use
from synaptide_schema.rows import Edge, Row, Synapse
from synaptide_schema.texts import texts_of

_NEARLY_ALL = 0.8
_MANY_TERMS = 20
"""A text with this many terms may have been cut short, so its cue can have many more."""


def erase_derived(draft: Draft, origins: Collection[str] = ()) -> None:
    """Ends a plan that erases. The erased texts are those of the rows that the plan has dropped or changed.

    `origins` are the ids of the erased commits and tasks, which their cues name.
    """
    draft.erases = True
    draft.discard(RunKey, "")
    erase_words_of(draft, draft.changeset().old, origins)


def erase_words_of(draft: Draft, erased: Iterable[Row], origins: Collection[str] = ()) -> None:
    """A cue that was made from one of these rows' texts goes whole. Others lose the words that nothing else says."""
    record = draft.view.record
    for stored in record.table(Task).values():
        task = draft.get(Task, stored.identity)
        if task and task.errors:  # A hash does not show whether its word was a part of what is erased.
            draft.put(task._replace(errors=()))
    uses = [use for use in record.with_parked(Use) if use.terms and draft.get(Use, use.identity)]
    queries = {query: set(terms(query.query)) for query in record.with_parked(StoredQuery)}
    if not (uses or queries):
        return
    texts = [text for row in erased for text in texts_of(row)]
    openings = {frozenset(terms(text.partition("\n")[0])) for text in texts} - {frozenset()}
    in_cues = set[str]().union(*(use.terms for use in uses), *queries.values())
    unsaid = _said_by_nothing_else(draft, in_cues.intersection(terms("\n".join(texts))))
    openings = {opening for opening in openings if _has_nearly_all(in_cues, opening)}

    def is_made_from_it(cue: set[str]) -> bool:
        candidates = (opening for opening in openings if _has_nearly_all(cue, opening))
        return any(len(opening) >= _MANY_TERMS or _has_nearly_all(opening, cue) for opening in candidates)

    for use in uses:
        cue = set(use.terms)
        if use.origin in origins or is_made_from_it(cue):
            draft.put(without_cue(use))
        elif cue & unsaid:
            draft.put(without_cue(use)._replace(terms=tuple(sorted(cue - unsaid)), origin=use.origin))
    for query, cue in queries.items():
        if cue & unsaid or is_made_from_it(cue):
            draft.drop(query)


def without_cue(use: Use) -> Use:
    """Returns a use that still says which items went together, but not for which words."""
    return use._replace(terms=(), model="", vector="", origin="")


def _has_nearly_all(held: Collection[str], wanted: Collection[str]) -> bool:
    return sum(term in held for term in wanted) >= _NEARLY_ALL * len(wanted)


def _said_by_nothing_else(draft: Draft, candidates: set[str]) -> set[str]:
    """Returns the terms that no row holds once the draft is applied."""
    if not candidates:
        return candidates
    changes = draft.changeset()
    staying = (row for row in draft.view.record if row.identity not in changes.old.tables[type(row)])
    saying = (row for row in (*staying, *changes.new) if not isinstance(row, StoredQuery | Use | Edge | Synapse))
    words = set(words_in("\n".join(text for row in saying for text in texts_of(row))))
    return candidates.difference(*(analyse(word).terms for word in words))
