import pytest
from pydantic import ValidationError

from synaptide.admin.consolidating import consolidate
from synaptide.facts.forgetting import forget, restore
from synaptide.usage.commits import history_state, learn_history
from synaptide.usage.namespace_upkeep import list_namespaces, promote, reset
from synaptide_schema.api.forgetting import Forget, Restore
from synaptide_schema.api.learners import Learner
from synaptide_schema.api.learning import Consolidate, LearnHistory, NamespaceFilter, NamespaceRequest
from synaptide_schema.callers import Caller
from synaptide_schema.errors import Invalid
from usage.using import activated, files, observe, synapses, sync

BRANCH = "branch:fix/login"


def names(brain, **options):
    return [info["namespace"] for info in list_namespaces(brain, NamespaceFilter(**options))["namespaces"]]


def test_the_active_branch_is_read_above_personal_and_other_branches_not_at_all(brain):
    observe(brain, "s:a", "s:b", at="2020-01-01")
    observe(brain, "s:a", "s:c", at="2020-01-01", namespace=BRANCH)
    assert list(activated(brain, "s:a", namespace=BRANCH)) == ["s:c", "s:b"]
    assert list(activated(brain, "s:a")) == list(activated(brain, "s:a", namespace="branch:other")) == ["s:b"]


def test_promoting_adds_a_branch_to_personal_in_one_project(brain):
    sync(brain, files("x", "y"), "other")
    observe(brain, "s:a", "s:b", at="2020-01-01")
    for pair in (("s:a", "s:b"), ("other:x", "other:y")):
        observe(brain, *pair, at="2020-01-01", namespace=BRANCH, cue="pelican")
    assert promote(brain, NamespaceRequest(namespace=BRANCH, source="s"))["synapses"] == 1
    [merged] = synapses(brain, "s:a", at="2020-01-01").values()
    assert (merged["namespace"], merged["weight"], merged["count"]) == ("personal", 0.6, 2)
    assert "pelican" in merged["why"]
    assert (names(brain, source="s"), names(brain, source="other")) == (["personal"], [BRANCH])
    with pytest.raises(Invalid, match="Only a branch"):
        promote(brain, NamespaceRequest(namespace="shared"))


def test_a_reset_erases_one_namespace_even_of_what_is_forgotten(brain):
    observe(brain, "s:a", "s:b")
    observe(brain, "s:a", "s:c", namespace=BRANCH, cue="zanzibar")
    forget(brain, Forget(ref="s:c"))
    reset(brain, NamespaceRequest(namespace=BRANCH))
    restore(brain, Restore(ref="s:c"))
    assert list(activated(brain, "s:a", namespace=BRANCH)) == ["s:b"]
    assert not any(b"zanzibar" in path.read_bytes() for path in brain.folder.path.rglob("*") if path.is_file())


def test_a_commit_is_learned_once_until_a_reset(brain):
    request = LearnHistory(commits=[{"key": "k", "refs": ["src/a.py", "src/b.py"], "at": "2020-01-01"}], head="abcd")
    assert [learn_history(brain, "s", request)["learned"] for _ in range(2)] == [1, 0]
    assert history_state(brain, "s", Learner()) == {"heads": ["abcd"]}
    reset(brain, NamespaceRequest(namespace="personal", source="s"))
    assert history_state(brain, "s", Learner()) == {"heads": []}
    assert learn_history(brain, "s", request)["learned"] == synapses(brain, "s:a")["s:b"]["count"] == 1


def test_ephemeral_learning_is_gone_in_days(brain):
    observe(brain, "s:a", "s:b", at="2020-01-01", namespace="ephemeral", times=6, cue="pelican")
    assert synapses(brain, "s:a", at="2020-01-02")["s:b"]["weight"] == 0.5
    consolidate(brain, Consolidate())
    assert names(brain) == []


def test_users_and_tokens_keep_their_learning_apart(brain):
    ada = brain.acting_for(Caller("ada", "write"))
    observe(brain, "s:a", "s:b")
    observe(brain, "s:a", "s:c", user="bot")
    observe(ada, "s:a", "s:d")
    observe(ada, "s:a", "s:e", user="bot", namespace=BRANCH)
    assert [list(activated(who, "s:a")) for who in (brain, ada)] == [["s:b"], ["s:d"]]
    assert list(activated(brain, "s:a", user="bot", namespace=BRANCH)) == ["s:c"]
    assert (set(synapses(ada, "s:a")), names(ada, user="bot")) == ({"s:d"}, [BRANCH])
    reset(ada, NamespaceRequest(namespace="personal"))
    assert [list(activated(who, "s:a")) for who in (brain, ada)] == [["s:b"], []]


@pytest.mark.parametrize("namespace", ["shared", "personal:ada", "branch:", "branch:x:ada", "mine"])
def test_events_cannot_be_written_to_shared_or_to_anyone_elses_namespace(brain, namespace):
    with pytest.raises(ValidationError, match="namespace"):
        observe(brain, "s:a", "s:b", namespace=namespace)
