"""Makes the bundle of a project: what a team shares through its repository."""

import heapq
from collections import Counter
from itertools import permutations

from synaptide.core.brain import Brain
from synaptide.core.refs import path_of_file_node
from synaptide.core.view import View, scope_of
from synaptide.facts.branches import other_branch
from synaptide.facts.marks import marks_of
from synaptide.facts.relink_times import relinked_at
from synaptide.facts.rules import describe_rule
from synaptide.team.bundle_evidence import as_line, evidence_to_publish
from synaptide.usage.index import Learned, Partners, UsageIndex
from synaptide.usage.namespaces import SHARED, Owner
from synaptide.usage.synapses.strength import FADED_UNDER, Strength
from synaptide_adapters.text.bundle_file import write_bundle
from synaptide_schema.api.learners import Learner
from synaptide_schema.api.learning import MarkedFact, Published
from synaptide_schema.bundle import Bundle, FactLine, PairLine, RuleLine
from synaptide_schema.entries import GitCommit, Rule
from synaptide_schema.ids import FACTS, check_source, gid_of, make_id, source_of
from synaptide_schema.rows import CONCEPT, Fact, Item, Link, Supersession
from synaptide_schema.times import DAY, now

PUBLISHED_PAIRS = 2_000
_LEAST_USES = 2
_DIGITS = 2
_TEXT_CHARS = 200
_PRIVATE_KINDS = ("session", CONCEPT)


def publish(brain: Brain, source: str, request: Learner) -> Published:
    brain.caller.require_source(check_source(source))
    with brain.reading() as view:
        usage = view.index(UsageIndex)
        learned = [usage[Owner.of(brain.caller, request.user).personal], usage[SHARED]]
        facts = [fact for fact in view.record.facts.values() if _ref(fact, source) and not other_branch(view, fact.id)]
        bundle = Bundle(
            [_fact_line(view, fact, source) for fact in sorted(facts, key=lambda fact: (fact.sequence, fact.id))],
            _pair_lines(view, source, _not_from_history(view, source, *learned), directed=False),
            _pair_lines(view, source, [own.transitions for own in learned], directed=True),
        )
        holding = [(fact, marks_of(view, fact)) for fact in facts if view.is_current(fact, now())]
    marked = [
        MarkedFact(id=fact.id, text=fact.text[:_TEXT_CHARS], **marks) for fact, marks in holding if any(marks.values())
    ]
    counts = len(bundle.facts), len(bundle.synapses), len(bundle.transitions)
    return Published(
        text=write_bundle(bundle), marked=marked, facts=counts[0], synapses=counts[1], transitions=counts[2]
    )


def _ref(item: Item | None, source: str) -> str | None:
    """How a teammate's brain finds the item, whatever it calls the source. None for what is not published."""
    if item is None or scope_of(item) != source:
        return None
    if isinstance(item, Fact):
        return None if item.kind in _PRIVATE_KINDS else make_id(FACTS, item.key)
    if not item.is_file:
        return item.gid
    return _inside(item.file)


def _gone_ref(id: str, source: str) -> str | None:
    if source_of(id) == source:
        return gid_of(id)
    path = path_of_file_node(id, source)
    return path and _inside(path)


def _inside(path: str) -> str | None:
    return None if path.startswith(("/", "~", "../")) or path[1:3] == ":/" else path


def _fact_line(view: View, fact: Fact, source: str) -> FactLine:
    refs = {link.end: _ref(view.item(link.end), source) for link in view.at(Link, fact.id) if link.start == fact.id}
    refs |= {id: _gone_ref(id, source) for id in view.missing_links(fact)}
    links = dict(sorted((ref, id) for id, ref in refs.items() if ref))
    found = {ref: evidence_to_publish(view, fact, id) for ref, id in links.items()}
    evidence = {ref: each for ref, each in found.items() if each}
    # A teammate derives a topic's order too, but lacks the forgotten versions that tie the rest of a line together.
    rows = [(row, view.record.facts[row.end]) for row in view.at(Supersession, fact.id) if row.start == fact.id]
    older = (other for row, other in rows if row.stated or not fact.topic or other.topic != fact.topic)
    rule = view.get(Rule, fact.id)
    return FactLine.model_construct(
        **{
            name: getattr(fact, name)
            for name in ("key", "text", "at", "kind", "title", "author", "topic", "expires_at")
        },
        links=list(links),
        rule=rule and RuleLine.model_validate({**describe_rule(rule), "had_files": rule.had_files}),
        confirmed_at=max((each.confirmed_at for each in evidence.values()), default=0) or None,
        evidence={ref: as_line(each) for ref, each in evidence.items()},
        relinked_at=relinked_at(view, fact.id),
        supersedes=sorted(other.key for other in older if _ref(other, source)),
    )


def _not_from_history(view: View, source: str, personal: Learned, shared: Learned) -> list[dict[str, Partners]]:
    """Returns both namespaces' synapses without those that a teammate learns from the same commits anyway."""
    commit_times = {commit.at for commit in view.all(GitCommit) if commit.source == source}
    in_commits, in_work = Counter[tuple[str, ...]](), set[tuple[str, ...]]()
    for use in personal.ledger.uses:
        is_a_commit = gid_of(use.origin).startswith("commit/") or (not use.origin and use.at in commit_times)
        (in_commits if is_a_commit else in_work).update(permutations(use.ends, 2))

    def kept(synapses: dict[str, Partners], needs_a_use: bool) -> dict[str, Partners]:
        return {
            id: {
                other: held
                for other, held in partners.items()
                if held.uses - in_commits[id, other] >= _LEAST_USES and (not needs_a_use or (id, other) in in_work)
            }
            for id, partners in synapses.items()
        }

    return [kept(personal.synapses, needs_a_use=True), kept(shared.synapses, needs_a_use=False)]


def _pair_lines(view: View, source: str, namespaces: list[dict[str, Partners]], *, directed: bool) -> list[PairLine]:
    """The strongest pairs. Each is given as it was when last used, so that its line changes only with use."""
    pairs: dict[tuple[str, str], Strength] = {}
    for by_item in namespaces:
        refs = {
            id: _ref(view.item(id), source)
            for id in {*by_item, *(id for partners in by_item.values() for id in partners)}
        }
        for id, partners in by_item.items():
            for other, held in partners.items():
                start, end = refs[id], refs[other]
                if start and end and (directed or start < end) and held.uses >= _LEAST_USES:
                    pairs[start, end] = held.at_least(pairs.get((start, end), held))
    lasting = [(pair, held) for pair, held in pairs.items() if held.trace >= FADED_UNDER]
    return [
        PairLine.model_construct(
            source=start,
            target=end,
            weight=round(held.weight, _DIGITS),
            count=held.uses,
            trace=round(held.trace, _DIGITS),
            at=held.at // DAY * DAY,
        )
        for (start, end), held in heapq.nlargest(PUBLISHED_PAIRS, lasting, key=lambda row: (row[1].trace, row[0]))
    ]
