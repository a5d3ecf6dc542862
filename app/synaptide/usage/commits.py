"""Learning from a repository's commits, each of them once."""

from functools import partial

from synaptide.core.brain import Brain
from synaptide.core.draft import Draft
from synaptide.core.refs import file_node, used_file
from synaptide.facts.forgetting import is_forgotten
from synaptide.history.index import commit_id, copies_of
from synaptide.usage.namespaces import Owner
from synaptide.usage.observing import plan_observe, prepared
from synaptide_schema.api.learners import Learner
from synaptide_schema.api.learning import Event, HistoryLearned, HistoryState, LearnHistory
from synaptide_schema.entries import ForgottenCommit, GitCommit, LearnedCommits
from synaptide_schema.errors import Conflict
from synaptide_schema.ids import FILES, KEY_CHARS, check_source
from synaptide_schema.rows import Parked

_HEADS_KEPT = 50
_KEYS_KEPT = 20_000


def history_state(brain: Brain, source: str, request: Learner) -> HistoryState:
    brain.caller.require_source(check_source(source))
    with brain.reading() as view:
        known = view.get(LearnedCommits, (Owner.of(brain.caller, request.user).personal, source))
    return HistoryState(heads=list(known.heads) if known else [])


def learn_history(brain: Brain, source: str, request: LearnHistory) -> HistoryLearned:
    brain.caller.require_source(check_source(source))
    if not brain.settings.learning.enabled:
        raise Conflict("Learning is switched off. Set `enabled = true` under [learning] to learn from a history.")
    owner, find = Owner.of(brain.caller, request.user), partial(used_file, source=source)
    events = prepared(brain, [Event.model_construct(refs=c.refs, at=c.at, cue=c.cue) for c in request.commits])
    by_key = dict(zip((commit.key for commit in request.commits), events, strict=True))
    origins = {each.key: each.commit and commit_id(source, each.commit[:KEY_CHARS]) for each in request.commits}

    def plan(draft: Draft) -> HistoryLearned:
        known = draft.get(LearnedCommits, (owner.personal, source)) or LearnedCommits(owner.personal, source)
        keys, heads = dict.fromkeys(known.keys), dict.fromkeys(known.heads)
        new = {key: event for key, event in by_key.items() if key not in keys}
        erased = {commit.copies for commit in draft.view.all(ForgottenCommit) if not commit.id}
        for key, event in new.items():
            if erased and copies_of(GitCommit(source, "", event.at or 0, "", event.cue or "")) in erased:
                new[key] = event.model_copy(update={"cue": ""})
                origins[key] = ""
        switches = brain.settings.learning.switches
        observed = plan_observe(draft, list(new.values()), find, owner, switches, [origins[key] for key in new])
        if request.head:
            heads.pop(request.head, None)
            heads[request.head] = None
        draft.put(known._replace(keys=(*keys, *new)[-_KEYS_KEPT:], heads=tuple(heads)[-_HEADS_KEPT:]))
        known_before = len(request.commits) - len(new)
        return HistoryLearned(learned=observed["events"], known=known_before, sweeping=observed["sweeping"])

    # What a crash loses is sent again, since the heads are lost with it.
    if request.renames or request.deleted or request.added:
        brain.write_soon("learn", lambda draft: _follow_files(draft, source, request))
    return brain.write_soon("learn", plan)


def _follow_files(draft: Draft, source: str, request: LearnHistory) -> None:
    """Sync follows the files that a source holds. Those known only from use have to be told."""
    view, new_ids = draft.view, {}
    returning = {path: path for path in request.added}
    for old_path, new_path in (returning | request.renames).items():
        old = file_node(old_path, source)
        is_known = view.item(old.id) or (view.at(Parked, old.id) and not is_forgotten(draft, old.id))
        if is_known and (new := used_file(view, new_path, source)):
            if new.source == FILES:
                draft.put(new)
            if new.id != old.id:
                draft.drop(old)
                new_ids[old.id] = new.id
    draft.rename(new_ids)
    for path in request.deleted:
        draft.drop(file_node(path, source))
