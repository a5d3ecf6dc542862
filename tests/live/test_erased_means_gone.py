"""After an erasure no byte that the brain keeps has the erased words, and nothing brings them back."""

import json
import random
import string
import subprocess

import pytest

from live.disk import files_holding
from live.test_turns import Agent
from service import changed, edge, node
from synaptide.admin import backups
from synaptide.admin.cypher.recall import recall
from synaptide.briefs.journal import keeping
from synaptide.briefs.selecting import context
from synaptide.briefs.working_memory import work
from synaptide.code.sources import sync_upload
from synaptide.erasing.by_text import erase_text
from synaptide.erasing.forgetting import forget
from synaptide.facts.branches import merge
from synaptide.facts.forgetting import restore
from synaptide.facts.remembering import remember
from synaptide.history.storing import take_commits
from synaptide.preferences.editing import edit
from synaptide.search.search import search
from synaptide.team.importing import import_bundle
from synaptide.usage.beliefs.feedback import feedback
from synaptide.usage.beliefs.lighthouse import pin
from synaptide.usage.commits import learn_history
from synaptide.usage.observing import observe
from synaptide.usage.query_log import save_queries
from synaptide_adapters.text.fingerprints import fingerprint, without_erased
from synaptide_schema.api.agents import Work
from synaptide_schema.api.cypher import Recall
from synaptide_schema.api.facts import Merged, Remember
from synaptide_schema.api.finding import Context, Search
from synaptide_schema.api.forgetting import EraseText, Forget, Restore
from synaptide_schema.api.history import SentHistory
from synaptide_schema.api.journal import EraseTasks
from synaptide_schema.api.learning import Feedback, ImportBundle, LearnHistory, Observe, Pin
from synaptide_schema.api.operations import LoadOptions, RestoreOptions
from synaptide_schema.api.preferences import EditPreferences
from synaptide_schema.api.sources import SyncOptions
from synaptide_schema.callers import Caller
from synaptide_schema.entries import GitCommit, Use
from synaptide_schema.errors import Ambiguous, Invalid, NotAllowed, NotFound

WORD = "thornwaldsen"
TAX = "def add_tax(net):\n    return net * 1.2\n"
SHA = "4f1c9a2b7e30"
PAY = "".join(f"Employee number {n} earns {n * 1013} a year.\n" for n in range(20)) + f"The clerk is {WORD}.\n"


@pytest.fixture
def brain(make_brain):
    return make_brain(learning={"query_log": True})


def erase(repo, ref):
    return forget(repo.now(), Forget(ref=ref, permanent=True, source="shop"))


def commit(repo, message, sha=SHA):
    """Sends a commit as a refresh does: as history, and as something to learn from."""
    made = {"key": sha, "at": "2026-03-05", "author": "Test", "message": message, "changed": []}
    take_commits(repo.now(), "shop", SentHistory(commits=[made], keys=[sha], is_whole=True))
    learned = {"key": sha[::-1], "refs": ["tax.py"], "at": "2026-03-05", "cue": message, "commit": sha}
    learn_history(repo.now(), "shop", LearnHistory(commits=[learned]))


def cues(brain):
    with brain.reading() as view:
        return {use.terms for use in view.all(Use) if use.terms}


def ways_in(repo, word):
    """Functions that each bring the word into the brain in another way."""
    agent, on_a_branch = Agent(repo), Agent(repo, "two", branch=f"fix-{word}")

    def task():
        agent.hears(f"raise the tax for the customer {word}")
        agent.uses(read=["tax.py"])
        agent.runs(f"make {word}", failed=True)
        agent.runs(f"make {word} all")
        agent.hears(f"no, ask {word} first")
        agent.stops(f"It is raised for {word}.")

    def evidence():
        repo.write({"quoted.py": f'def greet():\n    return "{word} is here"\n'})
        repo.remember("It greets a customer.", "greet")
        repo.edit("quoted.py", word, "nobody")

    def hidden():
        forget(repo.now(), Forget(ref=repo.remember(f"A hidden remark about {word}, {random.random()}.")))

    def rated():
        brief = context(repo.now(), Context(query=f"add_tax {word}"))
        feedback(repo.now(), Feedback(context=brief["id"], ref=brief["hits"][0]["id"], useful=True))
        save_queries(repo.brain)

    def snapshot():
        nodes = [node("a", note={"by": word}), node("b", text=f"Ask {word}."), node(word, "c()")]
        graph = {"nodes": nodes, "links": [edge("a", "b", why=word), edge("a", word), edge("a", "b", word)]}
        sync_upload(repo.brain, "other", json.dumps(graph).encode(), SyncOptions())

    def bundle():
        facts = [{"key": "k", "text": f"Pay {word}."}, {"key": f"for-{word}", "text": "Pay."}]
        lines = [
            {"format": "synaptide.bundle", "version": 1},
            *({"type": "fact", "at": "2026-01-01"} | f for f in facts),
        ]
        import_bundle(repo.now(), "shop", ImportBundle(text="\n".join(map(json.dumps, lines))))

    details = {"title": word, "topic": word, "author": word, "episode": word}
    cypher = "MERGE (f:Fact {id: 'remember:raw'}) SET f.text = $text"
    return [
        *(task, evidence, hidden, rated, snapshot, bundle),
        lambda: repo.write({"string.py": f'def who():\n    """Of {word}."""\n    return "{word.upper()}"\n'}),
        lambda: repo.write({"name.py": f"def bill_{word}():\n    return 1\n\n\ndef all():\n    bill_{word}()\n"}),
        lambda: repo.write({"imports.py": f"import {word}\n", f"{word}/notes.txt": "Nothing.\n"}),
        lambda: repo.write({"guide.md": f"# Guide\n\nAsk {word}.\n\n## About {word.title()}\n\nMore.\n"}),
        lambda: repo.write({"app.yaml": f"customer: {word}\n"}),
        lambda: commit(repo, f"Bill {word} monthly", sha=f"{random.getrandbits(48):012x}"),
        lambda: remember(repo.now(), Remember(text=f"We owe {word}.", project="shop", links=["add_tax"], **details)),
        lambda: on_a_branch.remembers(f"Said on a branch, {random.random()}."),
        lambda: work(repo.brain, Work(episode=word, goal=f"Please {word}", findings=[word], results=[word])),
        lambda: observe(repo.brain, Observe(events=[{"refs": ["tax.py", f"{word}.log"], "cue": f"x{word}s due"}])),
        lambda: pin(repo.brain, Pin(goal=f"Keep {word} happy")),
        lambda: edit(repo.brain, EditPreferences(means={"tone": {word: 0.9}})),
        lambda: recall(repo.now(), Recall(query=cypher, parameters={"text": word}, write=True)),
    ]


@pytest.mark.parametrize("seed", [1, 2])
def test_a_word_that_came_by_every_way_in_leaves_no_byte_and_stays_out(make_repo, brain, seed):
    random.seed(seed)
    word, repo = "".join(random.choices(string.ascii_lowercase[5:], k=11)) + "k", make_repo({"tax.py": TAX})

    def bring_in():
        ways = ways_in(repo, word)
        for way in random.sample(ways, len(ways)):
            way()
            repo.now()

    bring_in()
    backups.keep_daily(brain)
    earlier = b"".join(backups.backup(brain))
    assert {"rows.log", "graph.kuzu"} < set(files_holding(brain, word))

    planned = erase_text(repo.now(), EraseText(text=word, dry_run=True))
    assert {"code", "document", "fact", "commit", "task", "session"} <= {each["kind"] for each in planned["holders"]}
    assert planned["cues"] and "rows.log" in files_holding(brain, word)
    holders = erase_text(repo.now(), EraseText(text=word.upper()))["holders"]
    assert json.dumps(holders) == json.dumps(planned["holders"]).replace(word, "[erased]")
    assert files_holding(brain, word) == []
    assert 'return "[erased]"' in repo.symbol("who")["markdown"]

    bring_in()
    assert files_holding(brain, word) == []
    backups.merge_backup(brain, earlier, LoadOptions())
    assert files_holding(brain, word) == []
    backups.restore_backup(brain, earlier, RestoreOptions(force=True))
    assert files_holding(brain, word) == []


def test_an_erased_text_may_be_allowed_again_and_only_an_admin_erases_one(make_repo, brain):
    repo = make_repo({"tax.py": TAX + f"# Ask {WORD}.\n"})
    with pytest.raises(NotAllowed):
        erase_text(brain.acting_for(Caller("ci", "write")), EraseText(text=WORD))
    with pytest.raises(Invalid, match="at least 6"):
        erase_text(brain, EraseText(text="a-b--"))
    id = erase_text(repo.now(), EraseText(text=WORD))["id"]
    with pytest.raises(Invalid, match="erased"):
        remember(brain, Remember(text="Pay.", key=WORD))
    restore(brain, Restore(ref=id))
    assert search(repo.now(), Search(query=WORD))["hits"]


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("a Zx9!Cv8 b", "a [erased] b"),
        ("shop:key_zx9_cv8", "shop:key_[erased]"),
        ('İ "ZX9\\"cv8"', 'İ "[erased]"'),
        ("zx9\n  cv8 and zx9-cv8", "[erased]\n and [erased]"),
        ("Zx9’Cv8, Zx9–Cv8, newZx9Cv8()", "[erased], [erased], new[erased]()"),
        ("zx 9cv8 zx9 cv9", "zx 9cv8 zx9 cv9"),
    ],
)
def test_an_erased_text_is_known_in_any_case_and_punctuation(text, left):
    assert without_erased(text, [fingerprint("Zx9!Cv8", 0)]) == left


def test_a_name_in_camel_case_is_known_as_its_words_and_no_other_is():
    erased = [fingerprint("VantorMills", 0), fingerprint("notable", 0)]
    assert without_erased("Vantor Mills is not able", erased) == "[erased] is not able"


def test_a_kind_loses_an_erased_word_and_the_reply_does_not_repeat_it(brain):
    sync_upload(brain, "shop", json.dumps({"nodes": [node("a", file_type=WORD), node(WORD)]}).encode(), SyncOptions())
    assert WORD not in json.dumps(erase_text(brain, EraseText(text=WORD)))
    assert files_holding(brain, WORD) == []


def test_a_branch_with_an_erased_word_keeps_its_facts_and_its_working_memory(make_repo, brain):
    repo = make_repo({"tax.py": TAX})
    name = f"fix/{WORD}-billing"
    author = Agent(repo, "one", branch=name)
    id = author.remembers("Tax is added last.")
    work(author.brain, Work(episode=name, goal="Finish the billing"))
    erase_text(brain, EraseText(text=WORD))
    assert id in author.starts() and work(author.brain, Work(episode=name))["goal"] == "Finish the billing"
    assert merge(brain, "shop", Merged(branches=["fix/other-billing"]))["branches"] == ["fix/[erased]-billing"]
    assert merge(brain, "shop", Merged(branches=[name]))["branches"] == []


def test_a_commit_that_only_git_knows_is_kept_out(make_repo, brain):
    repo = make_repo({"tax.py": TAX})
    git = ["git", "-C", repo.top, "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    subprocess.run([*git, "commit", "-q", "--allow-empty", "-m", f"Deal with {WORD}"], check=True)
    sha = subprocess.check_output([*git, "rev-parse", "HEAD"], text=True)[:12]
    assert erase(repo, sha[:7])["id"] == f"shop:commit/{sha}"
    commit(repo, f"Deal with {WORD}", sha)
    with brain.reading() as view:
        assert not view.all(GitCommit)


def test_a_snapshot_is_masked_and_is_still_unchanged_the_second_time(brain):
    secret = {"note": {"password": "Qa19Ws28Ed3r"}, "text": "Run mysql -pZx91Cv82Bn7m"}
    graph = json.dumps({"nodes": [node("a", **secret), node("b")], "links": [edge("a", "b", **secret)]}).encode()
    sync_upload(brain, "s", graph, SyncOptions())
    assert files_holding(brain, "Qa19Ws28Ed3r") == files_holding(brain, "Zx91Cv82Bn7m") == []
    assert changed(sync_upload(brain, "s", graph, SyncOptions())) == {}


def test_an_erased_tasks_words_leave_the_cues_and_the_conversation(make_repo, brain):
    agent = Agent(make_repo({"tax.py": TAX, "web.py": "x = 1\n"}))
    agent.hears("change the tax rate. " + "Do it with care. " * 30 + f"It is for {WORD}")
    agent.uses(read=["tax.py"])
    agent.stops("It is done.")
    observe(brain, Observe(events=[{"refs": ["tax.py"], "cue": "tax"}]))
    assert files_holding(brain, WORD)
    keeping.erase(brain, EraseTasks(everything=True))
    agent.uses(read=["web.py"])
    assert files_holding(brain, WORD) == [] and cues(brain) == {("tax",)}


def test_an_erased_facts_own_words_leave_the_cues(make_repo, brain):
    repo = make_repo({"tax.py": TAX})
    id = repo.remember(f"The tax of {WORD} is overdue.")
    observe(brain, Observe(events=[{"refs": ["tax.py"], "cue": f"add tax for {WORD} today"}]))
    erase(repo, id)
    assert files_holding(brain, WORD) == [] and cues(brain) == {("add", "tax", "today")}


@pytest.mark.parametrize("is_amended", [False, True])
def test_an_erased_commit_leaves_no_cue_and_is_not_learned_again(make_repo, brain, is_amended):
    repo = make_repo({"tax.py": TAX})
    commit(repo, f"Bill {WORD} monthly")
    if is_amended:
        brain.writer.flush()
        commit(repo, "Bill monthly", sha="0" * 12)
    erase(repo, SHA[:7])
    assert files_holding(brain, WORD) == []
    commit(repo, f"Bill {WORD} monthly", sha="1" * 12)  # A rebase has copied it.
    assert files_holding(brain, WORD) == []


@pytest.mark.parametrize("ref", ["pay.py", "shop:pay", "clerk", "pay.py::clerk", "shop:pay_clerk"])
@pytest.mark.parametrize("kept_by", ["the log", "a backup", "a fact"])
def test_what_was_deleted_first_can_still_be_erased(make_repo, brain, ref, kept_by):
    code = f'def clerk():\n    return "{WORD}"\n'
    repo = make_repo({"tax.py": TAX, "pay.py": code})
    if kept_by == "a fact":
        repo.remember("It names the clerk.", "clerk")
    elif kept_by == "a backup":
        backups.keep_daily(brain)
    brain.writer.flush()
    repo.write({"pay.py": None})
    repo.now().writer.flush()
    if kept_by != "the log":
        brain.writer.store.compact()
    if (kept_by, ref) == ("a fact", "shop:pay"):
        ref = "pay.py"  # Nothing is left that had the file's id.
    assert files_holding(brain, WORD)
    erase(repo, ref)
    assert files_holding(brain, WORD) == []
    repo.write({"pay.py": code})
    assert files_holding(repo.now(), WORD) == []


def test_what_never_was_or_is_another_projects_or_is_in_doubt_is_not_erased(make_repo, brain):
    repo = make_repo({"a.py": TAX, "b.py": TAX})
    brain.writer.flush()
    repo.write({"a.py": None, "b.py": None})
    with pytest.raises(NotFound):
        erase(repo, "c.py")
    with pytest.raises(NotFound):
        forget(brain, Forget(ref="a.py", permanent=True, source="other"))
    with pytest.raises(Ambiguous, match="shop:a_add_tax, shop:b_add_tax"):
        erase(repo, "add_tax")


@pytest.mark.parametrize("is_seen_between", [True, False])
def test_an_erased_file_stays_out_after_an_edit_and_a_rename(make_repo, brain, is_seen_between):
    repo = make_repo({"tax.py": TAX, "pay.txt": PAY})
    erase(repo, "pay.txt")
    edited = f"All new, but for {WORD}.\n" if is_seen_between else PAY.replace("1013", "1100") + "And a porter.\n"
    if is_seen_between:
        repo.write({"pay.txt": edited})
        repo.now()
    repo.write({"pay.txt": None, "wages.txt": edited})
    assert repo.files() == {"tax.py"} and files_holding(brain, WORD) == []


@pytest.mark.parametrize("path", ["door.py", "other.py"])
def test_an_erased_short_function_stays_out_under_another_name(make_repo, brain, path):
    repo = make_repo({"door.py": f'{TAX}\n\ndef pin():\n    return "{WORD}"\n'})
    erase(repo, "pin")
    repo.write({"door.py": TAX} | {path: f'{TAX}\n\ndef code():\n    return "{WORD}"\n\n\ndef fine():\n    return 1\n'})
    assert repo.symbol("fine") and files_holding(brain, WORD) == []


def test_an_erased_function_with_no_word_of_its_own_stays_out_after_a_rename(make_repo, brain):
    repo = make_repo({"tax.py": f"{TAX}\n\ndef {WORD}(net):\n    return net * 2\n"})
    erase(repo, WORD)
    repo.edit("tax.py", WORD, "double")
    repo.write({"other.py": "def twice(net):\n    return net * 2\n"})
    assert repo.symbol("twice")
    with pytest.raises(NotFound):
        repo.symbol("double")


def test_new_files_that_share_a_licence_with_an_erased_one_are_read(make_repo):
    licence = "".join(f"# Clause {n} of the licence says that right {n * 7} is kept.\n" for n in range(30))
    repo = make_repo({"tax.py": licence + TAX, "pay.py": f'{licence}CLERK = "{WORD}"\n'})
    erase(repo, "pay.py")
    repo.write({"web.py": f"{licence}PORT = 80\n"})
    assert repo.files() == {"tax.py", "web.py"}
