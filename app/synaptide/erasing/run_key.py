"""The key of unfinished workflow runs. Their files lie with the clients, so an erasure drops the key instead."""

import secrets

from synaptide.core.brain import Brain
from synaptide.core.draft import Draft
from synaptide_schema.api.forgetting import KeyOfRuns
from synaptide_schema.entries import LastReset, RunKey
from synaptide_schema.ids import digest

_KEY_OF_THIS_PROCESS = secrets.token_hex(32)
"""A reader may store nothing, so this serves readers while the brain has no key."""


def run_key(brain: Brain) -> KeyOfRuns:
    """Returns the caller's own key. Any role may ask, since a workflow that only reads is saved too."""

    def plan(draft: Draft) -> str:
        if stored := draft.get(RunKey, ""):
            return stored.key
        if brain.caller.role == "read":
            last_erasure = draft.get(LastReset, "")
            return digest(_KEY_OF_THIS_PROCESS, str(last_erasure))
        fresh = RunKey(secrets.token_hex(32))
        draft.put(fresh)
        return fresh.key

    shared_key, _ = brain.writer.write(plan)
    return KeyOfRuns(key=digest(shared_key, brain.caller.name))
