"""Commits as knowledge, from real repositories."""

import subprocess

import pytest

from synaptide.admin import backups
from synaptide.briefs.briefing import brief
from synaptide.code.sources import delete_source
from synaptide.facts.forgetting import list_forgotten
from synaptide.history import refs
from synaptide.history.reverts import is_revert
from synaptide.history.storing import take_commits
from synaptide.local.commits import traced_commits
from synaptide.search.search import search
from synaptide_adapters.git import commands
from synaptide_adapters.git.history import read_history
from synaptide_adapters.git.patches import newest_commits
from synaptide_adapters.git.workspace import LAST_HEAD, Workspace
from synaptide_schema.api.facts import Show
from synaptide_schema.api.finding import Context, Search
from synaptide_schema.api.forgetting import Forget, Page, Restore
from synaptide_schema.api.history import SentHistory
from synaptide_schema.api.operations import LoadOptions, RestoreOptions
from synaptide_schema.callers import Caller
from synaptide_schema.errors import Unavailable

WEB = """def etag_mode(request):
    mode = choose_validator(request.headers, "weak", fallback=None)
    return mode


def hop_limit():
    count_the_hops()
    return 20
"""
REASON = "Change the mode\n\nThe CDN drops range requests when a validator is only approximate."


def commit(repo, message, *edit):
    if edit:
        repo.edit(*edit)
    repo.git("add", "-A")
    repo.git("commit", "-qm", message)
    return repo.git("rev-parse", "HEAD").strip()


def send(repo, top=None):
    """As `refresh` does. Gives how many commits were new."""
    shas = {sha[:12]: sha for sha in newest_commits(top or repo.top, "HEAD")}
    wanted = take_commits(repo.now(), "shop", SentHistory(keys=list(shas), is_whole=True))["wanted"]
    commits = list(traced_commits(top or repo.top, [shas[key] for key in wanted]))
    return take_commits(repo.now(), "shop", SentHistory(commits=commits))["stored"]


def subjects(repo, ref):
    return [each["message"].partition("\n")[0] for each in repo.symbol(ref)["commits"]]


def found(brain, query="range requests", **more):
    return [hit["label"] for hit in search(brain, Search(query=query, kinds=["commit"], **more))["hits"]]


@pytest.fixture
def repo(make_repo):
    made = make_repo({"web.py": WEB})
    made.reason = commit(made, REASON, "web.py", '"weak"', '"strong"')
    return made


def test_why_is_answered_by_the_commit_that_made_it_so_and_marked_once_that_is_undone(repo):
    commit(repo, "Allow fewer hops", "web.py", "20", "10")
    assert (send(repo), send(repo)) == (3, 0)
    told = brief(repo.now(), Context(query="why is etag_mode strong?"))[0]
    assert told["commits"][0]["id"] == f"shop:commit/{repo.reason[:12]}"
    assert "by `Test`, wrote line 2 of `web.py::etag_mode`\n  > Change the mode\n  > The CDN drops" in told["text"]
    assert "commits" not in brief(repo.now(), Context(query="where is etag_mode?"))[0]
    repo.edit("web.py", '"strong"', '"none"')
    line = next(line for line in repo.symbol("etag_mode")["markdown"].splitlines() if repo.reason[:12] in line)
    assert "no line of that change is there now" in line


@pytest.mark.parametrize("is_read_late", [False, True])
def test_a_commit_stays_with_its_symbol_through_a_move_and_a_reformat(repo, is_read_late, monkeypatch):
    monkeypatch.setattr("synaptide.local.commits._LONG_AGO", 1)
    if not is_read_late:
        send(repo)
    moved, _, rest = (repo.top / "web.py").read_text().partition("def hop_limit")
    repo.write({"web.py": f"def hop_limit{rest}", "caching.py": moved})
    commit(repo, "Split the module")
    commit(repo, "Reformat", "caching.py", '"strong", fallback=None)', "'strong', fallback=None,\n    )")
    repo.git("mv", "caching.py", "validators.py")
    commit(repo, "Rename the file")
    send(repo)
    assert set(subjects(repo, "etag_mode")) - {"Change"} == {"Change the mode"}
    assert subjects(repo, "hop_limit") == ["Change"]


def test_a_symbol_lists_reverts_first_even_if_they_only_took_lines_away(repo):
    commit(repo, "Cache the hops", "web.py", "    return 20", "    cache_the_hops()\n    return 20")
    repo.git("revert", "--no-edit", "HEAD")
    commit(repo, "Allow fewer hops", "web.py", "20", "10")
    send(repo)
    listed = subjects(repo, "hop_limit")
    assert listed[0] == 'Revert "Cache the hops"' and set(listed[1:]) == {
        "Allow fewer hops",
        "Cache the hops",
        "Change",
    }


def test_commits_are_found_where_they_are_asked_for_and_allowed(repo):
    commit(repo, "Rotate the key\n\nThe password=hunter2hunter2 leaked.", "web.py", "20", "10")
    send(repo)
    brain = repo.now()
    assert found(brain) == found(brain.acting_for(Caller("ann", "read", frozenset(["shop"])))) == ["Change the mode"]
    assert (
        found(brain.acting_for(Caller("bob", "read", frozenset(["other"])))) == found(brain, until="2001-01-01") == []
    )
    assert "commit" not in {hit["kind"] for hit in search(brain, Search(query="range requests mode"))["hits"]}
    assert "hunter2" not in search(brain, Search(query="rotate", kinds=["commit"]))["hits"][0]["text"]
    assert [edge["label"] for edge in refs.show(brain, repo.reason[:7], Show())["edges"]] == ["web.py", "etag_mode()"]
    delete_source(brain, "shop")
    assert found(repo.brain) == []


def test_a_commit_that_the_code_no_longer_descends_from_is_dropped(repo):
    send(repo)
    repo.git("reset", "-q", "--hard", "HEAD~")
    send(repo)
    assert found(repo.now()) == [] and subjects(repo, "etag_mode") == ["Change"]


@pytest.mark.parametrize("permanent", [False, True])
def test_a_forgotten_commit_stays_out_after_a_rebase_and_a_merge_until_it_is_restored(repo, permanent):
    send(repo)
    before = b"".join(backups.backup(repo.brain))
    id = refs.forget(repo.brain, Forget(ref=repo.reason, permanent=permanent))["id"]
    [listed] = list_forgotten(repo.brain, Page())["forgotten"]
    assert (listed["kind"], listed["label"]) == ("commit", None if permanent else "Change the mode")
    repo.git("-c", "user.name=Other", "commit", "-q", "--amend", "--no-edit")
    backups.merge_backup(repo.brain, before, LoadOptions())
    if permanent:
        backups.restore_backup(repo.brain, before, RestoreOptions(force=True))
        files = [path for path in repo.brain.folder.path.rglob("*") if path.is_file()]
        assert not [path for path in files if b"range requests" in path.read_bytes()]
    assert send(repo) == 0 and found(repo.now()) == []
    refs.restore(repo.brain, Restore(ref=id))
    assert send(repo) == 1 and "Change the mode" in subjects(repo, "etag_mode")


def clone(repo, *options):
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "-q", *options, repo.top.as_uri(), "../clone")
    return repo.top.with_name("clone")


def test_a_shallow_clones_boundary_is_left_out_until_its_history_arrives(repo):
    commit(repo, "Allow fewer hops", "web.py", "20", "10")
    top = clone(repo, "--depth=2")
    assert send(repo, top) == 1 and subjects(repo, "etag_mode") == []
    assert [each.subject for each in read_history(top, limit=9).commits] == ["Allow fewer hops"]
    subprocess.run(["git", "fetch", "-q", "--unshallow"], cwd=top, check=True)
    assert send(repo, top) == 2 and "Change the mode" in subjects(repo, "etag_mode")


@pytest.mark.parametrize("lacking", ["blob:none", "tree:0"])
def test_a_partial_clone_gives_its_messages_and_fetches_nothing(repo, lacking):
    commit(repo, "Allow fewer hops", "web.py", "20", "10")
    top = clone(repo, f"--filter={lacking}")
    packs = sorted((top / ".git/objects/pack").iterdir())
    assert send(repo, top) == 3 and found(repo.now()) == ["Change the mode"]
    assert read_history(top, limit=9).head and sorted((top / ".git/objects/pack").iterdir()) == packs


def test_a_git_that_hangs_is_stopped(repo, monkeypatch):
    monkeypatch.setattr("synaptide_schema.limits.GIT_SECONDS", 0.2)
    with pytest.raises(Unavailable, match="was stopped"):
        commands.demand(repo.top, "-c", "alias.wait=!exec sleep 3", "wait")


def test_a_short_line_is_credited_only_to_the_latest_commit_that_wrote_it_in_that_symbol(repo):
    commit(repo, "Check the hops", "web.py", "    return 20", "    raise Refused()\n    return 20")
    commit(repo, "Trust the hops", "web.py", "    raise Refused()\n", "")
    commit(repo, "Check the mode", "web.py", "    return mode", "    raise Refused()\n    x\n    return mode")
    commit(repo, "Mark the end", "web.py", "    return 20", "    y\n    return 20")
    send(repo)
    wrote = {ref: {c["message"]: c["lines"] for c in repo.symbol(ref)["commits"]} for ref in ("etag_mode", "hop_limit")}
    assert "Check the hops" not in wrote["etag_mode"] and wrote["etag_mode"]["Check the mode"] == [3]
    assert wrote["hop_limit"]["Mark the end"] == [10]


def test_commits_are_told_with_a_doubt_once_head_has_moved_without_a_refresh(repo):
    send(repo)
    workspace = Workspace.around(str(repo.top))
    workspace.write(LAST_HEAD, stamp=workspace.head_stamp())

    def answers():
        told = brief(repo.now(), Context(query="why do range requests change the mode?"))[0]["text"]
        hits = search(repo.now(), Search(query=repo.reason[:8], kinds=["commit"], mode="keyword"))
        assert [hit["label"] for hit in hits["hits"]] == ["Change the mode"]
        return [
            "since HEAD moved" in text for text in (told, repo.symbol("etag_mode")["markdown"], hits["notice"] or "")
        ]

    assert answers() == [False] * 3
    repo.git("checkout", "-q", "HEAD~")
    assert answers() == [True] * 3


SEND = "def send(mail):\n    if mail.late:\n        return None\n    queue(mail)\n    close(mail)\n"
CALL = "    deliver_with_care(mail.body, mail.sender)\n"
WRAPPED = "    deliver_with_care(\n        mail.body,\n        mail.sender,\n    )\n"
STEPS = [f"    take_step_number_{number}(mail)\n" for number in range(20)]


@pytest.mark.parametrize("is_read_late", [False, True])
@pytest.mark.parametrize(
    ("written", "later", "is_overtaken"),
    [
        (CALL, "    drop(mail)\n", True),
        (CALL, WRAPPED, False),
        (WRAPPED, CALL, False),
        (CALL + "    return None\n", "    return None\n", False),
        ("".join(STEPS), STEPS[-1], False),
        ("", "    drop(mail)\n", False),
    ],
    ids=["replaced", "wrapped", "joined", "repeated line", "last of many", "only deleted"],
)
def test_a_commit_is_overtaken_only_if_none_of_its_lines_stands(make_repo, written, later, is_overtaken, is_read_late):
    repo = make_repo({"mail.py": SEND})
    commit(repo, "The change", "mail.py", "    queue(mail)\n", written)
    if not is_read_late:
        send(repo)
    repo.write({"mail.py": SEND.replace("    queue(mail)\n", later)})
    commit(repo, "Later")
    send(repo)
    [told] = [each for each in repo.symbol("send")["commits"] if each["message"] == "The change"]
    assert told["is_overtaken"] == is_overtaken


def test_a_files_commit_is_not_overtaken_while_its_lines_stand_in_a_function(make_repo):
    repo = make_repo({"mail.py": SEND})
    commit(repo, "The change", "mail.py", "    queue(mail)\n", CALL)
    send(repo)
    assert [each["is_overtaken"] for each in repo.symbol("mail.py")["commits"]] == [False, False]


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ('Revert "Add a cache"\n\nThis reverts commit 0123abc.', True),
        ('Revert "Add a cache" (#9)\n\n* Revert "Add a cache"\n\nThis reverts commit 0123abc.', True),
        ("Go without the cache\n\nThis reverts commit 0123abc.", True),
        ("fix(api): revert the cache", True),
        ("Fixed #12 -- Reverted the cache.", True),
        ("Roll back the upgrade to 2.1", True),
        ('Add search (#9)\n\n* Try a cache\n\n* Revert "Try a cache"\n\nThis reverts commit 0123abc.', False),
        ('Add search\n\nRevert "Try a cache"\n\nThis reverts commit 0123abc.', False),
        ("Add a revert button", False),
        ("Roll back the transaction on errors", False),
    ],
)
def test_only_a_revert_is_called_one(message, expected):
    assert is_revert(message) == expected


def test_a_commit_is_told_only_for_the_overload_that_it_changed(make_repo):
    methods = "  int pay(int cents) {\n    return cents;\n  }\n\n  int pay(String code) {\n    return 0;\n  }\n"
    repo = make_repo({"Till.java": f"class Till {{\n{methods}}}\n"})
    commit(repo, "Charge the fee in cents", "Till.java", "return cents;", "return cents + handlingFee(cents);")
    send(repo)
    told = [[each["message"] for each in repo.symbol(f"Till.java:{line}")["commits"]] for line in (2, 6)]
    assert ["Charge the fee in cents" in messages for messages in told] == [True, False]
