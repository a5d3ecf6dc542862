"""A bundle carries its facts' evidence, so a fact is marked alike on every machine."""

import json

import pytest

from live.conftest import Repo
from live.test_evidence import SHOP, STUDENTS
from synaptide.facts.confirming import confirm
from synaptide.local.projects import ProjectIdentity
from synaptide.service.assembly import open_brain
from synaptide.service.settings import Settings
from synaptide.team.importing import import_bundle
from synaptide.team.publishing import publish
from synaptide_adapters.git.commands import last_changes
from synaptide_adapters.git.repository import find_repository
from synaptide_schema.api.finding import Confirm
from synaptide_schema.api.learners import Learner
from synaptide_schema.api.learning import ImportBundle


@pytest.fixture
def shop(make_repo):
    return make_repo(SHOP)


@pytest.fixture
def clone(shop, tmp_path):
    """Commits, and gives a teammate's clone with a brain of its own. Takes options for git."""
    with open_brain(Settings(data=tmp_path / "theirs/brain", roots=[tmp_path])) as brain:

        def make(*options):
            shop.commit()
            shop.git("clone", "-q", *options, shop.top.as_uri(), "../theirs/shop")
            repo = Repo(brain, tmp_path / "theirs/shop")
            ProjectIdentity(find_repository(repo.top)).claim_name(brain.folder, {}, "shop")
            repo.follow()
            return repo

        yield make


def published(repo):
    return publish(repo.now(), "shop", Learner())


def take(repo, text, **more):
    return import_bundle(repo.now(), "shop", ImportBundle(text=text, **more))["facts"]


@pytest.mark.parametrize(
    ("old", "new", "mark"), [("0.85", "0.9", "changed"), (".title()", ".upper()", "nearby"), ("math", "math", "holds")]
)
def test_a_teammate_who_imports_after_an_edit_sees_the_authors_mark(shop, clone, old, new, mark):
    id = shop.remember(STUDENTS, "total")
    text = published(shop)["text"]
    assert "0.85" not in text and "adjusted" not in text
    shop.edit("prices.py", old, new)
    theirs = clone()
    assert (take(theirs, text), take(theirs, text), take(shop, text)) == (1, 0, 0)
    assert shop.mark(id) == theirs.mark(id) == mark
    assert published(theirs)["text"] == published(shop)["text"] == text
    assert [fact["id"] for fact in published(shop)["marked"]] == [id] * (mark != "holds")


def test_a_confirmation_and_its_undoing_travel_and_an_older_line_reverses_neither(shop, clone):
    id = shop.remember(STUDENTS, "total")
    first = published(shop)["text"]
    shop.edit("prices.py", "0.85", "0.850")
    shop.edit("limits.py", "50", "60")
    theirs = clone()
    take(theirs, first)
    confirm(theirs.now(), Confirm(ref=id))
    confirmed = published(theirs)["text"]
    for text in (confirmed + first, first):
        take(shop, text)
        assert shop.mark(id) == "holds"
    confirm(theirs.now(), Confirm(ref=id, undo=True))
    take(shop, published(theirs)["text"] + confirmed)
    assert shop.mark(id) == "changed"


def test_a_link_to_a_file_that_moved_after_publishing_is_found_by_its_code(shop, clone):
    id = shop.remember(STUDENTS, "adjusted")
    text = published(shop)["text"]
    shop.write({"prices.py": None, "lib/money.py": SHOP["prices.py"]})
    theirs = clone()
    take(theirs, text)
    assert shop.state(id) == theirs.state(id) == ("holds", "lib/money.py adjusted()")


@pytest.mark.parametrize(("options", "marks"), [((), ["changed", "holds"]), (("--depth=1",), ["nearby", "nearby"])])
def test_a_line_without_evidence_takes_it_from_the_commit_that_wrote_the_line(shop, clone, options, marks):
    lines = [{"format": "synaptide.bundle", "version": 1}]
    for key, link in (("students", "cart_total"), ("other", "cart_unrelated")):
        lines.append({"type": "fact", "key": key, "text": STUDENTS, "at": "2020-01-01", "links": [link]})
    text = "".join(json.dumps(line) + "\n" for line in lines)
    shop.write({"team.jsonl": text})
    shop.commit()
    shop.edit("prices.py", "0.85", "0.9")
    theirs = clone(*options)
    changes = last_changes(theirs.top, theirs.top / "team.jsonl")
    commits = {json.loads(line)["key"]: commit for commit, line in changes[1:]}
    assert (take(theirs, text, commits=commits), take(theirs, text, commits=commits)) == (2, 0)
    assert [theirs.mark(f"remember:{key}") for key in ("students", "other")] == marks
    assert ('"evidence"' in published(theirs)["text"]) == (not options)
