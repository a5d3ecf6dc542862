import pytest

from service import chain
from synaptide import Conflict
from synaptide.facts import remembering
from synaptide.facts.reading import list_facts
from synaptide.search.search import search
from synaptide_schema.api.facts import FactFilter, Remember
from synaptide_schema.api.finding import Search
from synaptide_schema.times import now


class Project:
    """A project of the test's own in the shared service."""

    def __init__(self, client, name):
        self.client, self.name = client, name
        client.sync(name, chain("pay", "tax", "ship"))

    def say(self, text, **fields):
        return self.client.remember(text, project=self.name, **fields)

    def send(self, *texts):
        facts = [{"text": text, "topic": "pay", "project": self.name} for text in texts]
        return [fact["created"] for fact in self.client.remember_batch(facts)["facts"]]

    def holding(self, **filters):
        return [fact["text"] for fact in self.client.facts(project=self.name, **filters)["facts"]]


@pytest.fixture
def project(shared_service, request):
    return Project(shared_service.client, "".join(filter(str.isalnum, request.node.name))[-60:])


@pytest.mark.parametrize("keyed", [False, True])
def test_going_back_to_an_earlier_version_is_no_retry(project, keyed):
    for text in ("Stripe", "Adyen", "Stripe", "Stripe", "Adyen"):
        project.say(text, topic="pay", key=f"{project.name}-{text}" if keyed else None)
        assert project.holding() == [text]
    assert len(project.holding(history=True)) == (2 if keyed else 4)


def test_a_batch_is_a_retry_however_often_it_is_sent_or_grows(project):
    assert project.send("Stripe", "Adyen", "Stripe") == [True, True, True]
    assert project.send("Stripe", "Adyen", "Stripe", "Mollie") == [False, False, False, True]
    assert project.send("Stripe", "Adyen", "Stripe") == [False] * 3
    assert project.holding() == ["Mollie"]
    project.say("Klarna", topic="pay")
    grown = [
        {"text": text, "topic": "pay", "project": project.name} for text in ("Stripe", "Adyen", "Stripe", "Mollie")
    ]
    project.client.remember_batch([*grown, {"text": "Unrelated"}])
    assert project.holding() == ["Klarna"]
    assert project.send("Adyen") == [True] and project.holding() == ["Adyen"]


def test_a_retry_of_a_superseded_fact_says_that_it_does_not_hold(project):
    old = project.say("Stripe")["id"]
    new = project.say("Adyen", supersedes=[old])["id"]
    assert f"{new} supersedes it" in project.say("Stripe")["warnings"][0]


def test_one_fact_may_supersede_two_lines_which_held_side_by_side(project):
    olds = [project.say(text, at=at)["id"] for text, at in (("Cards", "2025-01-01"), ("Cash", "2025-02-01"))]
    both = project.say("Cards and cash", supersedes=olds)["id"]
    assert project.holding(as_of="2025-03-01") == ["Cash", "Cards"]
    assert {fact["id"] for fact in project.client.forget(both)["revived"]} == set(olds)


def test_retiring_revives_nothing_and_can_be_undone(project):
    project.say("Hashes are MD5", topic="hash")
    ban = project.say("MD5 is banned", topic="hash", expires_at="2200-01-01")["id"]
    bundle = project.client.publish(project.name)["text"]
    project.client.retire(ban)
    assert project.holding() == []
    retired = project.client.publish(project.name)["text"]
    project.client.retire(ban, undo=True)
    project.client.import_bundle(project.name, retired)
    assert project.client.show(ban)["valid_until"] == "2200-01-01T00:00:00Z"
    with pytest.raises(Conflict, match="not retired"):
        project.client.retire(ban, undo=True)
    project.client.retire(ban)
    project.client.import_bundle(project.name, bundle)
    assert project.holding() == []
    assert project.say("MD5 is banned", topic="hash", expires_at="2200-01-01")["created"]


def test_a_fact_dated_ahead_waits_and_its_correction_keeps_the_date(project):
    project.say("VAT is 19", topic="vat", links=["tax"])
    planned = project.say("VAT is 20", topic="vat", at="2200-01-01", links=["tax"])
    assert "only from 2200" in planned["warnings"][0]
    found = project.client.search("VAT", sources=[project.name], kinds=["fact"])["hits"]
    assert [hit["text"] for hit in found] == ["VAT is 19"]
    assert planned["id"] not in [each["id"] for each in project.client.activate([f"{project.name}:tax"])["results"]]

    corrected = project.say("VAT is 21", topic="vat", supersedes=[planned["id"]])["id"]
    assert (project.holding(), project.holding(as_of="2200-06-01")) == (["VAT is 19"], ["VAT is 21"])
    project.client.retire(corrected)
    assert project.holding() == project.holding(as_of="2200-06-01") == ["VAT is 19"]
    assert project.client.import_bundle(project.name, project.client.publish(project.name)["text"])["facts"] == 0
    project.client.retire(corrected, undo=True)
    project.client.forget(corrected)
    assert project.holding(as_of="2200-06-01") == ["VAT is 20"]


def test_mending_the_words_of_an_old_version_revives_nothing(project):
    first, key = project.say("Per line")["id"], f"{project.name}-middle"
    project.say("Never", supersedes=[project.say("On teh total", key=key, supersedes=[first])["id"]])
    project.say("On the total", key=key, replace=True)
    assert project.holding() == ["Never"]


def test_superseding_says_what_it_leaves_behind(project):
    old = project.say("The freeze is on", expires_at="2200-01-01", links=["pay", "tax", "ship"])["id"]
    project.client.forget(f"{project.name}:tax")
    project.client.sync(project.name, chain("pay", "tax"))
    expiry, absent, live = project.say("The freeze is partly on", supersedes=[old])["warnings"]
    assert "expire at 2200-01-01" in expiry and ":ship'" in absent and ":tax'" in absent and ":pay'" in live


def test_a_teammate_gets_one_version_although_the_middle_one_is_forgotten(project, make_service):
    first = project.say("Per line")["id"]
    middle = project.say("On the total", supersedes=[first])["id"]
    project.say("Never", supersedes=[middle])
    project.client.forget(middle)
    teammate = make_service().client
    teammate.import_bundle("shop", project.client.publish(project.name)["text"])
    assert [fact["text"] for fact in teammate.facts()["facts"]] == ["Never"]


def test_with_the_clock_set_back_the_last_word_still_holds(brain, monkeypatch):
    def say(text):
        remembering.remember(brain, Remember(text=text, topic="queue"))
        assert [fact["text"] for fact in list_facts(brain, FactFilter())["facts"]] == [text]
        assert [hit["text"] for hit in search(brain, Search(query="queue"))["hits"]] == [text]

    with monkeypatch.context() as ahead:
        ahead.setattr(remembering, "now", lambda: now() + 3600)
        say("The queue is Redis.")
        say("The queue is Kafka.")
    say("The queue is Postgres.")


def test_a_slip_in_the_name_of_a_project_is_mended_or_named(shared_service):
    client = shared_service.client
    client.sync("web-shop", chain("pay"))
    assert client.remember("Cards are charged at once.", project="Web_Shop", links=["pay"])["warnings"] == []
    assert client.search("cards charged", sources=["web-shop"])["hits"][0]["text"] == "Cards are charged at once."
    assert client.search("cards charged", sources=["WebShop"])["hits"]
    for text in ("One slip.", "The same slip again."):
        assert "If you meant 'web-shop'" in client.remember(text, project="web-shpo")["warnings"][0]
    assert "No source is named 'zzz'" in client.remember("Far off.", project="zzz")["warnings"][0]


def test_retiring_a_superseded_fact_names_the_version_that_still_holds(project):
    first = project.say("Pay by cheque.")["id"]
    second = project.say("Pay by card.", supersedes=[first])["id"]
    third = project.say("Pay by transfer.", supersedes=[second])["id"]
    assert project.client.retire(first) == {"id": first, "holds": False, "later_version": third}
    assert project.client.retire(third) == {"id": third, "holds": False}
