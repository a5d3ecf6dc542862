"""The key of unfinished workflow runs. Their files lie with the clients, so an erasure drops the key instead."""

import secrets

from synaptide.core.brain import Brain
from synaptide.core.draft import Draft
from synaptide_schema.api.forgetting import KeyOfRuns
from synaptide_schema.entries import RunKey
from synaptide_schema.ids import digest


def run_key(brain: Brain) -> KeyOfRuns:
    """Returns the caller's own key. Any role may ask, since a workflow that only reads is saved too."""
    fresh = RunKey(secrets.token_hex(32))

    def plan(draft: Draft) -> RunKey:
        key = draft.get(RunKey, fresh.identity) or fresh
        draft.put(key)
        return key

    shared, _ = brain.writer.write(plan)
    return KeyOfRuns(key=digest(shared.key, brain.caller.name))
