"""An overlay is read through. It shows its checkout exactly, and changes nothing that others see."""

import random
import threading

import pytest

from service import wait_until
from synaptide.code.live import updating
from synaptide.code.live.index import LiveIndex
from synaptide.core.draft import Draft
from synaptide.core.view import View
from synaptide.index.search_index import SearchIndex
from synaptide.search.activation import activate
from synaptide.search.search import search
from synaptide.usage.observing import observe
from synaptide_schema.api.finding import Search
from synaptide_schema.api.learning import Activate, Observe
from synaptide_schema.entries import Departure
from synaptide_schema.layered_dict import LayeredDict
from synaptide_schema.record import Record
from synaptide_schema.settings import DEFAULT_MODEL


def module(*names):
    return "".join(f"def {name}(amount):\n    return amount * {len(name)} + fee('{name}')\n\n\n" for name in names)


FILES = {
    "tax.py": module("add_vat", "zero_rate"),
    "cart.py": "from tax import add_vat\n\n\ndef total(lines):\n    return sum(add_vat(line) for line in lines)\n",
    "mail.py": module("send_invoice", "bounce_letter"),
}


def use(repo, *refs):
    observe(repo.now(), Observe(events=[{"refs": list(refs), "cue": "mend it"}] * 3, source="shop"))


def hits(repo, query):
    return [hit["label"] for hit in search(repo.now(), Search(query=query))["hits"]]


@pytest.fixture
def plans_made(monkeypatch):
    """Counts the plans for a worktree, which the tests have no other way to see."""
    made, plan_files = [], updating.plan_files
    monkeypatch.setattr(updating, "plan_files", lambda *given: made.append(given) or plan_files(*given))
    return made


def test_learning_and_facts_show_through_an_overlay_without_a_new_plan(make_repo, plans_made):
    repo = make_repo(FILES)
    side = repo.worktree()
    side.write({"mail.py": None, "post.py": FILES["mail.py"], "new.py": module("print_label")})
    assert hits(side, "print label")[0] == "print_label()"
    plans_made.clear()
    use(repo, "mail.py", "cart.py")
    use(side, "new.py", "tax.py")
    fact = repo.remember("VAT is a fifth.", "add_vat")

    def partners(checkout, path):
        return {each["file"] for each in activate(checkout.now(), Activate(seeds=[path], depth=1))["results"]}

    assert "post.py" in partners(side, "cart.py") and "new.py" in partners(side, "tax.py")
    assert "mail.py" in partners(repo, "cart.py") and "new.py" not in partners(repo, "tax.py")
    assert side.state(fact) == ("holds", "tax.py add_vat()") and "print_label()" not in hits(repo, "print label")
    assert plans_made == []


def test_a_question_through_an_overlay_is_answered_while_another_reader_holds_the_view(make_repo, brain):
    side = make_repo(FILES).worktree()
    side.write({"new.py": module("print_label")})
    found = []
    with brain.reading():
        asking = threading.Thread(target=lambda: found.extend(hits(side, "print label")), daemon=True)
        asking.start()
        asking.join(60)
        assert found[:1] == ["print_label()"]


@pytest.mark.parametrize("seed", range(3))
def test_after_any_writes_a_kept_overlay_shows_what_a_fresh_plan_would(make_repo, brain, seed):
    chance, repo = random.Random(seed), make_repo(FILES)
    side = repo.worktree()
    side.write({"mail.py": None, "post.py": FILES["mail.py"], "new.py": module("print_label")})
    side.write({"tax.py": module("add_vat", "reduced_rate")})
    writes = [
        lambda: use(repo, *chance.sample(["tax.py", "mail.py", "cart.py", "tax_zero_rate"], 2)),
        lambda: use(side, *chance.sample(["tax.py", "post.py", "new.py"], 2)),
        lambda: repo.remember(f"Note {chance.random()}.", chance.choice(["zero_rate", "send_invoice", "total"])),
        lambda: side.remember(f"Note {chance.random()}.", chance.choice(["print_label", "send_invoice"])),
        lambda: repo.write({"other.py": module(f"step_{chance.randrange(99)}")}),
    ]

    def rows_of(record):
        """A departure only keeps the name of what has gone, and is planned only if something waited for it then."""
        return {row for row in record if not isinstance(row, Departure)}

    for _ in range(15):
        chance.choice(writes)()
        asker = side.now()
        with brain.reading() as shared:
            before = Record(shared.record)
        with asker.reading() as layer:
            shown = rows_of(layer.record)
        fresh = View(before, [LiveIndex()])
        draft = Draft(fresh)
        asker.overlay.plan(draft)
        fresh.prepare(draft.changeset())()
        assert shown == rows_of(fresh.record)
        with brain.reading() as shared:
            assert shared.record == before


def test_a_symbol_that_only_an_overlay_has_is_found_by_meaning_and_its_vector_is_not_stored(make_repo, make_brain):
    repo = make_repo(FILES)
    repo.brain = brain = make_brain(model=DEFAULT_MODEL)
    with brain.reading() as view:
        embeddings = view.index(SearchIndex).embeddings
    assert embeddings.wait(300)
    cached = len(embeddings._cache)
    side = repo.worktree()
    side.write({"new.py": module("prescribe_medication")})
    wait_until(lambda: hits(side, "doctor orders drugs")[:1] == ["prescribe_medication()"], 60)
    assert "prescribe_medication()" not in hits(repo, "doctor orders drugs") and len(embeddings._cache) == cached


def test_a_layered_dictionary_reads_through_and_writes_only_to_itself():
    below = {"kept": {1}, "changed": {2}, "removed": {3}}
    layer = LayeredDict(below)
    layer.setdefault("changed", set()).add(4)
    del layer["removed"]
    layer["added"] = below["later"] = {5}
    assert dict(layer) == {"kept": {1}, "changed": {2, 4}, "added": {5}, "later": {5}} and len(layer) == 4
    assert below == {"kept": {1}, "changed": {2}, "removed": {3}, "later": {5}}
    assert "removed" not in layer and layer.get("removed") is None and layer.setdefault("removed", set()) == set()
