"""A fact is confirmed, re-linked or superseded only as the caller saw it, and each of those can be undone."""

import pytest

from synaptide.facts.confirming import confirm
from synaptide.facts.forgetting import forget
from synaptide.facts.linking import relink
from synaptide.facts.reading import show
from synaptide.facts.remembering import remember
from synaptide.questions.differences import compare
from synaptide_schema.api.code import Compare
from synaptide_schema.api.facts import Relink, Remember, Show
from synaptide_schema.api.finding import Confirm
from synaptide_schema.api.forgetting import Forget
from synaptide_schema.errors import Conflict, NotAsSeen


@pytest.fixture
def marked(make_repo):
    repo = make_repo({"tax.py": "def add_tax(net):\n    return net * 1.2\n\n\ndef fee():\n    return 3\n"})
    id = repo.remember("Tax is added last.", "add_tax")
    repo.edit("tax.py", "1.2", "1.25")
    return repo, id


def state(repo, id):
    return show(repo.now(), id, Show())["state"]


def test_code_that_changed_after_it_was_seen_is_not_settled(marked):
    repo, id = marked
    seen = state(repo, id)
    repo.edit("tax.py", "1.25", "2")
    with pytest.raises(NotAsSeen, match="Its code has changed"):
        confirm(repo.now(), Confirm(ref=id, seen=seen))
    with pytest.raises(NotAsSeen):
        relink(repo.now(), Relink(ref=id, links=["fee"], seen=seen))
    assert repo.state(id) == ("changed", "tax.py add_tax()")
    confirm(repo.now(), Confirm(ref=id, seen=state(repo, id)))
    assert repo.mark(id) == "holds"


def test_by_default_a_confirmation_is_of_the_difference_that_was_last_shown(marked):
    repo, id = marked
    compare(repo.now(), Compare(ref=id))
    repo.edit("tax.py", "1.25", "2")
    with pytest.raises(NotAsSeen):
        confirm(repo.now(), Confirm(ref=id))
    compare(repo.now(), Compare(ref=id))
    assert confirm(repo.now(), Confirm(ref=id))["was_changed"]


def test_a_fact_that_was_superseded_meanwhile_is_not_superseded_again(marked):
    repo, id = marked
    first = Remember(text="Tax is a quarter.", supersedes=[id], seen=[state(repo, id)], project="shop")
    successor = remember(repo.now(), first)["id"]
    assert remember(repo.now(), first)["created"] is False
    with pytest.raises(NotAsSeen):
        remember(repo.now(), first.model_copy(update={"text": "Tax is a third."}))
    forget(repo.now(), Forget(ref=successor))
    assert show(repo.now(), id, Show())["holds"]


def test_undoing_a_confirmation_brings_back_the_mark_and_its_difference(marked):
    repo, id = marked
    before = compare(repo.now(), Compare(ref=id))
    confirm(repo.now(), Confirm(ref=id))
    confirm(repo.now(), Confirm(ref=id))
    confirm(repo.now(), Confirm(ref=id, undo=True))
    assert compare(repo.now(), Compare(ref=id)) == before
    with pytest.raises(Conflict, match="no `confirm` to undo"):
        confirm(repo.now(), Confirm(ref=id, undo=True))


def test_undoing_a_confirmation_brings_back_a_link_to_what_has_gone(marked):
    repo, id = marked
    repo.write({"tax.py": "def fee():\n    return 3\n"})
    assert confirm(repo.now(), Confirm(ref=id))["unlinked"]
    confirm(repo.now(), Confirm(ref=id, undo=True))
    assert repo.mark(id) == "stale"


def test_undoing_a_relink_brings_back_the_links_and_their_marks(marked):
    repo, id = marked
    relink(repo.now(), Relink(ref=id, links=["fee"]))
    assert repo.state(id) == ("holds", "tax.py fee()")
    with pytest.raises(Conflict):
        confirm(repo.now(), Confirm(ref=id, undo=True))
    relink(repo.now(), Relink(ref=id, undo=True))
    assert repo.state(id) == ("changed", "tax.py add_tax()")


def test_a_changed_constant_is_shown_in_its_difference_and_not_again_below_it(marked):
    repo, _ = marked
    repo.write({"limits.py": "UPLOAD_MEGABYTES = 32\n"})
    request = Remember(text="An upload may have 32 MB.", links=["UPLOAD_MEGABYTES"], project="shop")
    id = remember(repo.now(), request)["id"]
    repo.edit("limits.py", "32", "64")
    assert compare(repo.now(), Compare(ref=id))["markdown"].count("UPLOAD_MEGABYTES = 64") == 1
