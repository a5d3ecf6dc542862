"""Showing, forgetting and restoring a commit. Each gives None if the ref names none."""

from synaptide.code.written_refs import look_up_written
from synaptide.core.brain import Brain
from synaptide.core.draft import Draft
from synaptide.core.view import View
from synaptide.history.index import commit_id, copies_of
from synaptide.history.storing import drop_commits
from synaptide.history.telling import commit_named, show_commit
from synaptide.index.derived_words import erase_derived
from synaptide_schema.api.facts import NodeInfo, Show
from synaptide_schema.api.forgetting import Forget, Forgotten, Restore, Restored
from synaptide_schema.entries import ForgottenCommit, GitCommit, LastReset
from synaptide_schema.ids import digest, make_id, stand_in
from synaptide_schema.times import now


def _commit(view: View, ref: str | None, source: str | None) -> GitCommit | None:
    """A name such as `deadbeef` is first an item's."""
    commit = commit_named(view, ref or "", source)
    return commit if commit and not look_up_written(view, ref or "", source) else None


def _forgotten(view: View, ref: str | None, source: str | None) -> ForgottenCommit | None:
    ref = ref or ""
    own = (each for each in view.all(ForgottenCommit) if view.caller.reaches(each.source))
    for each in own:
        by_its_hash = len(ref) >= len("abc1234") and each.id.startswith(make_id(each.source, f"commit/{ref[:12]}"))
        if ref == stand_in(each.mark) or digest(ref) == each.mark or (by_its_hash and source in (None, each.source)):
            return each
    return None


def show(brain: Brain, ref: str, options: Show) -> NodeInfo | None:
    with brain.reading() as view:
        commit = _commit(view, ref, options.source)
        return show_commit(view, commit, options.limit) if commit else None


def forget(brain: Brain, request: Forget) -> Forgotten | None:
    with brain.reading() as view:
        if commit := _commit(view, request.ref, request.source):
            id, subject = commit_id(commit.source, commit.key), commit.message.partition("\n")[0]
            mark = ForgottenCommit(commit.source, digest(id), copies_of(commit), now(), id, subject)
        elif known := _forgotten(view, request.ref, request.source):
            mark = known
        else:
            return None
    if request.permanent:
        brain.caller.require("admin", "Permanent forgetting")

    def plan(draft: Draft) -> None:
        drop_commits(draft, mark.source, [commit.key] if commit else [])
        draft.put_all([mark._replace(id="", subject=""), LastReset(now())] if request.permanent else [mark])
        if request.permanent:
            erase_derived(draft, [mark.id] if mark.id else [])

    brain.write("erase" if request.permanent else "forget", plan)
    return Forgotten(id=mark.id or stand_in(mark.mark), permanent=request.permanent, revived=[])


def restore(brain: Brain, request: Restore) -> Restored | None:
    """Git still has the commit, and the next refresh brings it back."""
    with brain.reading() as view:
        if not (mark := _forgotten(view, request.ref, request.source)):
            return None
    if not mark.id:
        brain.caller.require("admin", "Undoing a permanent forgetting")
    brain.write("restore", lambda draft: draft.drop(mark))
    return Restored(id=mark.id or stand_in(mark.mark), present=False)
