"""Takes in the facts of a bundle, and settles whose words and whose links stay."""

from collections.abc import Sequence

from pydantic import ValidationError

from synaptide.core.draft import Draft
from synaptide.core.gate import names_erased_text, safe_text
from synaptide.core.view import scope_of
from synaptide.facts.forgetting import is_forgotten
from synaptide.facts.relink_times import relinked_at, set_relinked_at
from synaptide.facts.remembering import plan_remember
from synaptide.facts.retiring import expiry_to_keep
from synaptide.facts.rules import rule_from
from synaptide.facts.validity import settle_validity
from synaptide.team.bundle_evidence import EarlierEvidence, take_evidence_of
from synaptide.team.bundle_refs import BundleRefs
from synaptide_schema.api.facts import Remember
from synaptide_schema.bundle import FactLine
from synaptide_schema.entries import Evidence, Excerpt, Rule
from synaptide_schema.errors import Invalid
from synaptide_schema.ids import make_id
from synaptide_schema.rows import Fact, Link, Row, Supersession
from synaptide_schema.times import iso

_SAME_SECONDS = 0.001
_CONTENT = ("text", "title", "kind", "topic", "author")


def as_request(line: FactLine, source: str) -> Remember:
    fields = line.model_dump(include={"key", "kind", "author", "topic", "text"}) | {"title": line.title or None}
    fields |= {"at": iso(line.at), "project": source, "replace": True}
    fields["rule"] = line.rule and line.rule.model_dump(exclude={"had_files"})
    try:
        # A fact that was retired before it began expires before its `at`, which a caller could not ask for.
        return Remember.model_validate(fields).model_copy(update={"expires_at": line.expires_at})
    except ValidationError as error:
        fault = error.errors()[0]
        place = "".join(f"`{part}`: " for part in fault["loc"])
        raise Invalid(f"The bundle's fact {line.key[:80]!r} cannot be stored. {place}{fault['msg']}.") from None


class FactTaker:
    def __init__(self, draft: Draft, source: str, refs: BundleRefs, earlier: EarlierEvidence) -> None:
        self._draft, self._source, self._refs, self._earlier = draft, source, refs, earlier

    def take(self, facts: Sequence[tuple[FactLine, Remember]]) -> int:
        draft = self._draft
        wanted = ((line, request) for line, request in facts if not names_erased_text(draft.view, line.key))
        facts = [(line, self._as_stored(self._with_own_expiry(request))) for line, request in wanted]
        news = {line.key: request for line, request in facts if self._is_news(line, request)}
        relinked = {line.key: line for line, _ in facts if self._has_better_links(line, line.key in news)}
        before = {id: self._links_with_evidence(id) for id in map(self._refs.fact_id, news)}
        plan_remember(draft, [(request, []) for request in news.values()])
        for id, rows in before.items():  # Storing a fact's new words has dropped them.
            draft.put_all(rows)
            set_relinked_at(draft, id, relinked_at(draft.view, id))
        for line, _ in facts:
            rule = draft.get(Rule, self._refs.fact_id(line.key)) if line.key in news else None
            if rule and line.rule:  # Its paths may have gone before this brain first saw them.
                draft.put(rule._replace(had_files=line.rule.had_files))
        for line in relinked.values():
            self._take_links(line)
        changed = news.keys() | relinked.keys()
        changed |= {line.key for line, _ in facts if self._take_evidence(line, is_new=line.key in relinked)}
        touched = []
        for line, _ in facts:
            for key in line.supersedes:
                newer, older = self._refs.own_fact(line.key), self._refs.own_fact(key)
                if newer and older and newer != older:
                    draft.put(Supersession(newer.id, older.id))
                    touched.append(older)
        settle_validity(draft, touched)
        return len(changed)

    def _as_stored(self, request: Remember) -> Remember:
        """Returns it without secrets and erased strings, so that it can be compared with the fact that is here."""
        view = self._draft.view
        title = request.title and safe_text(view, request.title)
        return request.model_copy(update={"text": safe_text(view, request.text), "title": title})

    def _with_own_expiry(self, request: Remember) -> Remember:
        known = self._refs.own_fact(request.key or "")
        if known and abs((request.at or 0) - known.at) <= _SAME_SECONDS:
            return request.model_copy(update={"expires_at": expiry_to_keep(known, request.expires_at)})
        return request

    def _is_news(self, line: FactLine, request: Remember) -> bool:
        """A fact that was forgotten here stays so. Of two versions the later wins, and at a tie the reviewed one."""
        id = self._refs.fact_id(line.key)
        if is_forgotten(self._draft, id):
            return False
        if (known := self._draft.get(Fact, id)) is None:
            return True
        if abs(line.at - known.at) > _SAME_SECONDS:
            return line.at > known.at
        expires_alike = abs((request.expires_at or 0) - (known.expires_at or 0)) <= _SAME_SECONDS
        rule = self._draft.get(Rule, id)
        if (rule and rule._replace(had_files=False)) != (request.rule and rule_from(id, request.rule)):
            return True
        return not expires_alike or any(getattr(known, name) != getattr(request, name) for name in _CONTENT)

    def _has_better_links(self, line: FactLine, is_news: bool) -> bool:
        """The later links win. Following a rename leaves their time as it was, so at a tie dead ones never do."""
        view, id = self._draft.view, self._refs.fact_id(line.key)
        known = self._refs.own_fact(line.key)
        if not known:
            return is_news
        lead = line.linked_at - (relinked_at(view, id) or known.at)
        if abs(lead) > _SAME_SECONDS:
            return lead > 0
        if not (is_news or view.is_stale(known)):
            return False
        ends = [self._refs.stored_id(ref) for ref in line.links]
        return all(ends) and (is_news or bool({*ends} - {link.end for link in self._links_of(id)}))

    def _take_links(self, line: FactLine) -> None:
        """Links to other projects are in no bundle, so they stay."""
        draft, id = self._draft, self._refs.fact_id(line.key)
        for link in self._links_of(id):
            if not (item := draft.item(link.end)) or scope_of(item) == self._source:
                draft.drop(link)
        for ref in line.links:
            end = self._end_of(line, ref)
            if end and end != id:
                draft.put(Link(id, end))
        set_relinked_at(draft, id, line.relinked_at)
        ends = {link.end for link in self._links_of(id)}
        for evidence in draft.attached(id, [Evidence]):
            if evidence.ends[1] not in ends:
                draft.drop(evidence)
        for excerpt in draft.attached(id, [Excerpt]):
            if excerpt.is_whole and excerpt.ends[1] not in ends:
                draft.drop(excerpt)

    def _end_of(self, line: FactLine, ref: str) -> str | None:
        """A link to a symbol that is not here yet waits for the sync that brings it."""
        moved = self._refs.moved(ref, line.evidence.get(ref))
        return moved or self._refs.id_of(ref) or (make_id(self._source, ref) if ref in self._refs.unknown else None)

    def _take_evidence(self, line: FactLine, is_new: bool) -> bool:
        """A line's evidence counts only if its words and its links are no older than the fact's."""
        draft, fact = self._draft, self._refs.own_fact(line.key)
        if not fact or line.at < fact.at - _SAME_SECONDS:
            return False
        if not is_new and line.linked_at < (relinked_at(draft.view, fact.id) or fact.at) - _SAME_SECONDS:
            return False
        ends = {ref: self._refs.known_end(ref, line.evidence.get(ref)) for ref in line.links}
        linked = {ref: id for ref, id in ends.items() if id and draft.get(Link, (fact.id, id))}
        return take_evidence_of(draft, fact, line, linked, self._earlier, is_new)

    def _links_of(self, id: str) -> list[Link]:
        return [link for link in self._draft.attached(id, [Link]) if link.start == id]

    def _links_with_evidence(self, id: str) -> list[Row]:
        return [*self._links_of(id), *self._draft.attached(id, [Evidence]), *self._draft.attached(id, [Excerpt])]
