"""The facts that need a person: those whose code has changed or gone, and those that may contradict each other."""

import math
import threading

from synaptide.code.text import props_of, text_of
from synaptide.core.brain import Brain
from synaptide.core.replies import with_texts_cut
from synaptide.core.view import View
from synaptide.facts.agreement import compatible, grouped
from synaptide.facts.marks import marks_of
from synaptide.facts.reading import describe_fact
from synaptide.history.telling import commits_of
from synaptide.index.filters import EVERYTHING, allowed
from synaptide.questions.differences import differences_of
from synaptide_schema.api.code import Difference
from synaptide_schema.api.history import CommitInfo
from synaptide_schema.api.review import Change, Review, ReviewFilter, UnderReview
from synaptide_schema.entries import Compatible
from synaptide_schema.ids import source_of
from synaptide_schema.rows import Fact, Link, Node
from synaptide_schema.times import iso, now

_COMMITS = 3
_CHANGES = 10


class KnownRivals:
    """Comparing every fact takes seconds, so each is compared once. A pair is then found from its later side."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._known: dict[object, dict[tuple[Fact, frozenset[Link]], list[Fact]]] = {}

    def of(self, view: View, facts: list[Fact], source: str | None) -> dict[Fact, set[Fact]]:
        """For each of these facts, the older ones among them that may contradict it."""
        holding, keys = allowed(view, EVERYTHING, now()), [(f, frozenset(view.at(Link, f.id))) for f in facts]
        rivals, present = dict[Fact, set[Fact]](), set(facts)
        with self._lock:
            before, known = self._known.get(asker := (view.caller.sources, source), {}), {}
            for key in keys:
                if (others := before.get(key)) is None or (others and not _still_rivals(view, key[0], others, present)):
                    others = [view.record.facts[id] for id in grouped(view, key[:1], holding)[0].rivals_of(key[0])]
                known[key] = others
                for other in present.intersection(others):
                    older, newer = sorted((key[0], other), key=lambda fact: (fact.at, fact.sequence))
                    rivals.setdefault(newer, set()).add(older)
            self._known[asker] = known
        return rivals


def _still_rivals(view: View, fact: Fact, others: list[Fact], present: set[Fact]) -> bool:
    return all(other in present and compatible(fact, other) not in view.at(Compatible, fact.id) for other in others)


def review(brain: Brain, request: ReviewFilter) -> Review:
    with brain.reading() as view:
        clock = now()
        facts = [
            fact
            for fact in view.record.facts.values()
            if (not request.source or fact.project in (None, request.source))
            if view.allows(fact) and view.is_current(fact, clock)
        ]
        rivals = brain.part(KnownRivals).of(view, facts, request.source)
        due = [fact for fact in facts if fact in rivals or _needs_settling(view, fact)]
        due.sort(key=lambda fact: (fact.at, fact.sequence, fact.id), reverse=True)
        items = [
            UnderReview(
                fact=describe_fact(view, fact),
                changes=[_change(view, fact, each) for each in differences_of(view, fact)[:_CHANGES]],
                rivals=[describe_fact(view, other) for other in sorted(rivals.get(fact, ()), key=lambda f: f.id)],
            )
            for fact in due[: request.limit]
        ]
    with_texts_cut([item["fact"] for item in items])
    return Review(items=items, total=len(due))


def _needs_settling(view: View, fact: Fact) -> bool:
    marks = marks_of(view, fact)
    return marks["stale"] or marks["changed"]


def _change(view: View, fact: Fact, difference: Difference) -> Change:
    id = difference["id"]
    if node := view.record.nodes.get(id):
        commits = _writing(view, node, difference["diff"] or "") or _since(view, node, fact)
        return Change(**difference, is_gone=False, commits=commits[:_COMMITS])
    # What has gone has no history left, but its file may have.
    files = (each for each in view.in_file(difference["file"]) if each.is_file and each.source == source_of(id))
    commits = [commit for file in files for commit in _since(view, file, fact)]
    return Change(**difference, is_gone=True, commits=commits[:_COMMITS])


def _writing(view: View, node: Node, diff: str) -> list[CommitInfo]:
    """A teammate's commit may be older than the fact, so its lines tell more than its time."""
    added, props = {line[1:].strip() for line in diff.split("\n") if line.startswith("+")}, props_of(view, node)
    lines = enumerate(text_of(view, node).split("\n"), props.start if props else 1)
    numbers = {number for number, line in lines if line.strip() in added}
    return _newest_first([commit for commit in commits_of(view, node) if numbers.intersection(commit["lines"])])


def _since(view: View, node: Node, fact: Fact) -> list[CommitInfo]:
    return _newest_first([commit for commit in commits_of(view, node) if commit["at"] > iso(math.floor(fact.at))])


def _newest_first(commits: list[CommitInfo]) -> list[CommitInfo]:
    return sorted(commits, key=lambda commit: commit["at"], reverse=True)
