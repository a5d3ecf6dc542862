"""Puts a fact's evidence into a bundle's line, and takes it out again, so that the fact is marked alike everywhere."""

from collections.abc import Mapping

from synaptide.code.evidence.recording import completed, evidence_for, put_evidence
from synaptide.core.draft import Draft
from synaptide.core.view import View
from synaptide.facts.undoing import drop_notes
from synaptide_schema.bundle import FactLine, LinkEvidence
from synaptide_schema.entries import Evidence, Excerpt
from synaptide_schema.rows import Fact

_SAME_SECONDS = 0.001

EarlierEvidence = Mapping[tuple[str, str], Evidence]
"""For a fact's key and a link's ref, the evidence as it would have been taken when the line was written."""


def evidence_to_publish(view: View, fact: Fact, id: str) -> Evidence | None:
    """Evidence that was only assumed is not passed on, since a teammate's clone may have the history that tells."""
    known, node = view.stored(Evidence, (fact.id, id)), view.record.nodes.get(id)
    evidence = completed(view, fact, node, known) if node else known
    return evidence if evidence and not evidence.is_assumed else None


def as_line(evidence: Evidence) -> LinkEvidence:
    return LinkEvidence.model_validate(evidence._asdict() | {"around": evidence.around or ""})


def take_evidence_of(
    draft: Draft, fact: Fact, line: FactLine, ends: Mapping[str, str], earlier: EarlierEvidence, is_new: bool
) -> bool:
    """Gives the fact the line's evidence, unless it was confirmed later here. Returns whether that changed anything.

    `ends` has the id for each ref of the line. `is_new` says that the line's words or links have replaced the fact's.
    """
    has_changed = False
    for ref, id in ends.items():
        known = draft.get(Evidence, (fact.id, id))
        if known and not is_new and known.confirmed_at > (line.confirmed_at or 0) + _SAME_SECONDS:
            continue
        offered = _offered(draft.view, fact, line, ref, id, earlier)
        # A line without evidence adds nothing to what was taken here, unless that was only assumed.
        is_kept = known and ref not in line.evidence and not is_new and not known.is_assumed
        is_unknown_again = known and offered and offered.is_assumed and not is_new
        if not offered or is_kept or is_unknown_again or (known and _is_the_same(known, offered)):
            continue
        if known and known.hash != offered.hash:
            draft.discard(Excerpt, known.ends)
        put_evidence(draft, offered)
        has_changed = True
    if has_changed:
        drop_notes(draft, fact.id)
    return has_changed


def _is_the_same(known: Evidence, offered: Evidence) -> bool:
    is_as_old = abs(known.confirmed_at - offered.confirmed_at) <= _SAME_SECONDS
    return is_as_old and known._replace(confirmed_at=0) == offered._replace(confirmed_at=0)


def _offered(view: View, fact: Fact, line: FactLine, ref: str, id: str, earlier: EarlierEvidence) -> Evidence | None:
    if ref in line.evidence:
        return Evidence((fact.id, id), **dict(line.evidence[ref]), confirmed_at=line.confirmed_at or 0)
    if (line.key, ref) in earlier:
        return earlier[line.key, ref]._replace(ends=(fact.id, id))
    node = view.record.nodes.get(id)
    assumed = evidence_for(view, fact, node) if node else None
    return assumed._replace(is_assumed=True) if assumed else None
