"""Takes in a source's commits."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Collection
from functools import cache

from synaptide.code.sources import check_may_sync
from synaptide.code.text import symbols_in, text_of
from synaptide.core.brain import Brain
from synaptide.core.draft import Draft
from synaptide.history.index import HistoryIndex, commit_id, copies_of
from synaptide_adapters.text.secrets import has_provider_secret, mask_secrets
from synaptide_schema import limits
from synaptide_schema.api.history import HistoryTaken, PastCommit, SentHistory
from synaptide_schema.entries import ForgottenCommit, GitCommit, NodeHistory
from synaptide_schema.errors import NotFound
from synaptide_schema.ids import digest, source_of
from synaptide_schema.lines import line_mark, marks_in
from synaptide_schema.rows import Node


def take_commits(brain: Brain, source: str, request: SentHistory) -> HistoryTaken:
    check_may_sync(brain, source)
    asks_providers = bool(request.commits) and has_provider_secret("\n".join(c.message for c in request.commits))
    masked = [mask_secrets(each.message, asks_providers).text[: limits.COMMIT_CHARS] for each in request.commits]
    rows = [_row(source, commit, text) for commit, text in zip(request.commits, masked, strict=True)]

    def plan(draft: Draft) -> HistoryTaken:
        if source not in draft.view.record.sources:
            raise NotFound(f"There is no source named {source!r} for these commits. Run `synaptide refresh` first.")
        known = draft.view.index(HistoryIndex).commits(source)
        barred = {mark for each in draft.view.all(ForgottenCommit) for mark in (each.mark, each.copies)}

        def is_wanted(key: str) -> bool:
            if key in known:
                return not known[key].is_current
            return not (barred and digest(commit_id(source, key)) in barred)

        taken = {row.key: row for row in rows if is_wanted(row.key) and not (barred and copies_of(row) in barred)}
        new = {key: row for key, row in taken.items() if key not in known}
        draft.put_all(taken.values())
        _tie(draft, source, [commit for commit in request.commits if commit.key in taken])
        if request.is_whole:
            drop_commits(draft, source, known.keys() - set(request.keys))
        elif new:
            oldest = heapq.nsmallest(len(known) + len(new) - limits.COMMITS, (known | new).values(), lambda c: c.at)
            drop_commits(draft, source, {commit.key for commit in oldest})
        asked = [key for key in request.keys if key not in taken and (request.can_update or key not in known)]
        return HistoryTaken(stored=len(new), wanted=list(filter(is_wanted, asked)))

    return brain.write_soon("commits", plan)  # What a crash loses is wanted again.


def _row(source: str, commit: PastCommit, message: str) -> GitCommit:
    edits = tuple((each.path, each.reading, each.added, each.removed, each.marks) for each in commit.edits)
    rest_of_hash = commit.rest_of_hash if edits else ""
    is_current = bool(commit.rest_of_hash)
    return GitCommit(source, commit.key, commit.at, commit.author, message, rest_of_hash, edits, is_current)


def _tie(draft: Draft, source: str, commits: list[PastCommit]) -> None:
    bearers = defaultdict[tuple[str, str], list[Node]](list)
    for path in {place.path for commit in commits for place in commit.changed}:
        for node, props in symbols_in(draft.view, source, path):
            bearers[path, props.qualified].append(node)
    marks_of = cache(lambda node: set(map(line_mark, text_of(draft.view, node).split("\n"))))
    added: dict[str, dict[str, str]] = {}
    for commit in commits:
        for place in commit.changed:
            nodes = bearers[place.path, place.name]
            if len(nodes) > 1:  # Overloads share a name, so only its lines can tell which one the commit changed.
                written = set(marks_in(place.lines))
                held = {node: marks_of(node) & written for node in nodes}
                own = Counter(mark for marks in held.values() for mark in marks)
                nodes = [node for node in nodes if any(own[mark] == 1 for mark in held[node])]
            for node in nodes:
                added.setdefault(node.id, {})[commit.key] = place.lines
    for id, ties in added.items():
        before = draft.get(NodeHistory, id)
        draft.put(NodeHistory((id,), tuple((dict(before.commits if before else ()) | ties).items())))


def drop_commits(draft: Draft, source: str, keys: Collection[str]) -> None:
    if not keys:
        return
    for key in keys:
        draft.discard(GitCommit, (source, key))
    for id in {each.identity for each in (*draft.view.record.with_parked(NodeHistory), *draft.drafted(NodeHistory))}:
        if source_of(id) == source and (history := draft.get(NodeHistory, id)):
            kept = tuple(tie for tie in history.commits if tie[0] not in keys)
            if not kept:
                draft.drop(history)
            elif kept != history.commits:
                draft.put(history._replace(commits=kept))


def drop_forgotten(draft: Draft, forgotten: Collection[ForgottenCommit]) -> None:
    """For a record that has been joined with another."""
    copies = {each.copies for each in forgotten}
    for source in {each.source for each in forgotten}:
        commits = (*draft.view.all(GitCommit), *draft.drafted(GitCommit))
        drop_commits(draft, source, {c.key for c in commits if c.source == source and copies_of(c) in copies})
