"""What is one user's stays theirs."""

import gzip
import json

import pytest

from synaptide.admin.backups import keep_daily
from synaptide.admin.cypher.recall import recall
from synaptide.admin.stats import stats
from synaptide.briefs.selecting import context
from synaptide.facts.forgetting import forget
from synaptide.preferences.editing import edit
from synaptide.usage.beliefs.lighthouse import lighthouse, pin, unpin
from synaptide.usage.namespace_upkeep import reset
from synaptide_adapters.data_folder.own_backups import OwnBackups
from synaptide_schema.api.cypher import Recall
from synaptide_schema.api.finding import Context
from synaptide_schema.api.forgetting import Forget
from synaptide_schema.api.learning import InProject, NamespaceRequest, Pin
from synaptide_schema.api.preferences import EditPreferences
from synaptide_schema.callers import Caller
from synaptide_schema.entries import Goal
from usage.using import files, observe, record_of, sync


def test_a_goal_is_told_to_nobody_else_and_goes_when_unpinned(brain):
    ada, bob = (brain.acting_for(Caller(name, "write")) for name in ("ada", "bob"))
    pin(ada, Pin(goal="Find another job"))
    assert stats(brain)["facts"] == 0 and not context(bob, Context(query="find another job"))["hits"]
    unpin(bob, InProject())
    assert lighthouse(ada, InProject())["lighthouse"]["label"] == "Find another job"
    unpin(ada, InProject())
    assert not record_of(brain).table(Goal)


@pytest.mark.parametrize("store", ["embedded", "falkordb"])
def test_cypher_cannot_read_preferences_cues_or_goals(make_brain, store, request):
    url = None if store == "embedded" else request.getfixturevalue("falkor").fresh_url()
    brain = make_brain(store=url)
    sync(brain, files("a", "b"))
    ada = brain.acting_for(Caller("ada", "write"))
    pin(ada, Pin(goal="zanzibar"))
    edit(ada, EditPreferences(means={"tone": {"zanzibar": 0.9}}))
    for ref in ("s:a", "s:b"):
        observe(ada, ref, cue="zanzibar")
    forget(brain, Forget(ref="s:b"))  # Its cue is parked now.

    everything = recall(brain.acting_for(Caller("eve", "read")), Recall(query="MATCH (n) RETURN n"))
    assert "Bookkeeping" in json.dumps(everything) and "zanzibar" not in json.dumps(everything)
    before = record_of(brain)
    assert record_of(make_brain(store=url)) == before


def test_resetting_a_namespace_takes_its_cues_out_of_the_backups(brain):
    def backed_up():
        return b"".join(gzip.decompress(path.read_bytes()) for path in brain.part(OwnBackups).files())

    observe(brain, "s:a", cue="zanzibar")
    keep_daily(brain)
    assert b"zanzibar" in backed_up()
    reset(brain, NamespaceRequest(namespace="personal"))
    assert b"zanzibar" not in backed_up() and b"s:a" in backed_up()
