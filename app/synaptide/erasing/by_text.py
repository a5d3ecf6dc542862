"""Erases a string wherever it stands, for someone who knows what leaked and not which ids hold it."""

from collections.abc import Collection

from synaptide.core.brain import Brain
from synaptide.core.draft import Draft
from synaptide.core.gate import cut_erased, is_named_by, rows_holding
from synaptide.core.view import View
from synaptide.facts.forgetting import erase_with_parts
from synaptide.history.index import commit_id
from synaptide.index.derived_words import erase_derived, without_cue
from synaptide.index.terms import terms
from synaptide_adapters.text.fingerprints import fingerprint, folded, has_erased, without_erased
from synaptide_schema import limits
from synaptide_schema.api.forgetting import EraseText, Holder, TextErased
from synaptide_schema.entries import ErasedText, Excerpt, GitCommit, Replaced, SymbolText, Task, Use
from synaptide_schema.errors import Invalid
from synaptide_schema.ids import stand_in
from synaptide_schema.rows import Fact, Item, Node, Row, Tombstone
from synaptide_schema.texts import content_of
from synaptide_schema.times import now


def erase_text(brain: Brain, request: EraseText) -> TextErased:
    brain.caller.require_whole_brain("admin", "Erasing a text")
    if len(folded(request.text)) < limits.SHORTEST_ERASED_TEXT:
        raise Invalid(
            f"A text to erase needs at least {limits.SHORTEST_ERASED_TEXT} letters or digits, or it would be found "
            "inside unrelated words. Add the words around it."
        )
    new = fingerprint(request.text, now())

    def plan(draft: Draft) -> TextErased:
        view = draft.view
        _check_is_no_project(view, new)
        same = (each for each in view.all(ErasedText) if each.length == new.length and has_erased(request.text, [each]))
        erased = next(same, new)
        erased = erased._replace(at=new.at, gaps=tuple(sorted({*erased.gaps, *new.gaps})))
        holders = cut_out(draft, [erased])
        cues = _cues_with_its_words(view, request.text)
        for use in cues:
            if draft.get(Use, use.identity):
                draft.put(without_cue(use))
        erase_derived(draft)
        for holder in () if request.dry_run else holders:
            holder["id"] = without_erased(holder["id"], [erased])
            holder["kind"] = without_erased(holder["kind"], [erased])
            holder["file"] = without_erased(holder["file"], [erased])
        return TextErased(id=stand_in(erased.mark), dry_run=request.dry_run, holders=holders, cues=len(cues))

    return brain.write("erase_text", plan, request.dry_run)


def cut_out(draft: Draft, erased: Collection[ErasedText]) -> list[Holder]:
    """Takes these strings out of every row, and keeps them out from now on. Returns what held one."""
    view = draft.view
    holders = [
        row if isinstance(row, Tombstone) else content_of(row) for row in rows_holding(list(view.record), erased)
    ]
    whole = [row for row in holders if isinstance(row, Node | Fact | Tombstone) and _must_go_whole(row, erased)]
    erase_with_parts(draft, whole, max(each.at for each in erased))
    remaining = (draft.get(type(row), row.identity) for row in holders)
    cut_erased(draft, [*filter(None, remaining), *draft.put_rows()], erased)
    for use in view.record.with_parked(Use):
        if draft.get(Use, use.identity) and has_erased("¦".join(use.terms), erased):
            draft.put(without_cue(use))
    draft.put_all(erased)
    described = {holder["id"]: holder for holder in (_describe(view, row) for row in holders) if holder}
    for row in whole:
        described[row.id]["goes_whole"] = True
    return sorted(described.values(), key=lambda holder: holder["id"])


def _check_is_no_project(view: View, erased: ErasedText) -> None:
    for name in (*view.record.sources, *view.projects_with_facts()):
        if has_erased(name, [erased]):
            raise Invalid(f"The text is part of the name of the project {name!r}. Delete that project first.")


def _must_go_whole(row: Item | Tombstone, erased: Collection[ErasedText]) -> bool:
    """An id or a path cannot lose a part of itself."""
    is_an_edge = isinstance(row, Tombstone) and row.relation is not None
    return not is_an_edge and is_named_by(row, erased)


def _cues_with_its_words(view: View, text: str) -> list[Use]:
    """A cue has no order, so it holds the text if it has all of its terms, or one term that contains it."""
    wanted, plain = set(terms(text)), folded(text)
    uses = view.record.with_parked(Use)
    return [use for use in uses if (wanted and wanted <= set(use.terms)) or any(plain in term for term in use.terms)]


def _describe(view: View, row: Row) -> Holder | None:
    """Returns None for a row that only serves another, such as an edge."""
    if isinstance(row, SymbolText | Excerpt | Replaced):
        row = view.item(row.ends[0]) or row
    content = content_of(row)
    if isinstance(content, Node | Fact):
        return Holder(id=content.id, kind=content.kind, file=content.file, goes_whole=False)
    if isinstance(row, Tombstone):
        return Holder(id=row.id, kind="forgotten", file="", goes_whole=False)
    if isinstance(row, GitCommit):
        return Holder(id=commit_id(row.source, row.key), kind="commit", file="", goes_whole=False)
    if isinstance(row, Task):
        return Holder(id=f"task-{row.key}", kind="task", file="", goes_whole=False)
    return None
