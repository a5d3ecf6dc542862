"""Changes that make a reverted change again or take a fix out, in real repositories."""

import pytest

from synaptide.history import refs
from synaptide.history.fixes import is_fix
from synaptide.history.storing import take_commits
from synaptide.history.undoing import undone_commits
from synaptide.local.commits import traced_commits
from synaptide_adapters.git.diffs import diff_since, read_diff
from synaptide_adapters.git.patches import newest_commits
from synaptide_schema.api.forgetting import Forget
from synaptide_schema.api.history import SentHistory
from synaptide_schema.entries import GitCommit

TAX = """def total(net):
    return net * 1.2


def share(amount, people):
    log_split(amount)
    return amount / len(people)


def tip(amount, people):
    log_tip(amount)
    return amount * 0.1
"""
PLAIN, ROUNDED = "    return net * 1.2\n", "    cents = round(net * 120)\n    return cents / 100\n"
GUARD = "    if not people:\n        raise ValueError(amount)\n"
LOG = "    log_split(amount)\n"
REASON = "The tax office rounds the invoice, never the line."


def commit(repo, message, *edit):
    if edit:
        repo.edit(*edit)
    repo.git("add", "-A")
    repo.git("commit", "-qm", message)
    return repo.git("rev-parse", "HEAD").strip()


def send(repo, without=()):
    """Sends the wanted commits as `refresh` does, and returns how many were wanted."""
    shas = {sha[:12]: sha for sha in newest_commits(repo.top, "HEAD")}
    wanted = take_commits(repo.now(), "shop", SentHistory(keys=list(shas), is_whole=True, can_update=not without))[
        "wanted"
    ]
    traced = traced_commits(repo.top, [shas[key] for key in wanted])
    commits = [{name: value for name, value in each.items() if name not in without} for each in traced]
    take_commits(repo.now(), "shop", SentHistory(commits=commits))
    return len(wanted)


def undone(repo):
    with repo.now().reading() as view:
        return undone_commits(view, "shop", read_diff(diff_since(repo.top, "HEAD")))


def named(repo):
    return [each["commit"] for each in undone(repo)]


@pytest.fixture
def repo(make_repo):
    made = make_repo({"tax.py": TAX})
    tried = commit(made, "Round the tax", "tax.py", PLAIN, ROUNDED)
    message = f'Revert "Round the tax"\n\nThis reverts commit {tried}.\n\n{REASON}\n\nSigned-off-by: A <a@example.com>'
    made.revert = commit(made, message, "tax.py", ROUNDED, PLAIN)
    made.fix = commit(made, "Fix the split among nobody", "tax.py", LOG, GUARD + LOG)
    send(made)
    return made


def test_a_reverted_change_that_is_made_again_is_told_with_the_reason(repo):
    repo.edit("tax.py", PLAIN, ROUNDED)
    subject = 'Revert "Round the tax"'
    assert undone(repo) == [
        {"commit": repo.revert, "subject": subject, "file": "tax.py", "message": REASON, "is_revert": True}
    ]


def test_other_names_and_another_layout_do_not_hide_a_reverted_change(repo):
    repo.edit(
        "tax.py", PLAIN, "    pennies = round(\n        net * 120,\n    )  # Whole ones.\n    return pennies / 100\n"
    )
    assert named(repo) == [repo.revert]


def test_a_fix_that_is_taken_out_is_told_among_other_edits(repo):
    repo.edit("tax.py", GUARD, "")
    repo.edit("tax.py", "0.1", "rate_for(people) + surcharge(amount, people)")
    assert [(each["commit"], each["is_revert"]) for each in undone(repo)] == [(repo.fix, False)]


def test_a_fix_is_known_after_its_file_was_moved_and_its_names_were_changed(repo):
    repo.git("mv", "tax.py", "billing.py")
    commit(repo, "Move the module")
    send(repo)
    repo.edit("billing.py", "share(", "divide(")
    commit(repo, "Rename the function")
    send(repo)
    commit(repo, "Rename the guests", "billing.py", "people", "guests")
    send(repo)
    repo.edit("billing.py", GUARD.replace("people", "guests"), "")
    assert named(repo) == [repo.fix]


@pytest.mark.parametrize(
    "edits",
    [
        [(GUARD, "    require_some(people, amount)\n")],
        [(GUARD, "    if len(people) == 0:\n        raise ValueError(amount)\n")],
        [(GUARD + LOG, LOG + GUARD)],
        [(GUARD, "    check(amount, people)\n"), ("def total", f"def check(amount, people):\n{GUARD}\n\ndef total")],
        [(f"def share(amount, people):\n{GUARD}{LOG}    return amount / len(people)\n", "")],
    ],
)
def test_a_fix_that_is_rewritten_or_moved_or_goes_with_its_function_raises_no_alarm(repo, edits):
    for old, new in edits:
        repo.edit("tax.py", old, new)
    assert named(repo) == []


def test_taking_back_ordinary_work_raises_no_alarm(repo):
    commit(repo, "Tip more", "tax.py", "amount * 0.1", "max(amount * 0.2, 1)")
    send(repo)
    repo.edit("tax.py", "max(amount * 0.2, 1)", "amount * 0.1")
    assert named(repo) == []


def test_the_same_lines_in_another_file_are_not_the_fix(repo):
    repo.write({"seats.py": f"def seat(amount, people):\n{GUARD}    return people[0]\n"})
    commit(repo, "Add seats")
    send(repo)
    repo.edit("seats.py", GUARD, "")
    assert named(repo) == []


def test_the_same_lines_in_another_function_are_not_the_fix(repo):
    commit(repo, "Insist on guests", "tax.py", "    log_tip", f"{GUARD}    log_tip")
    send(repo)
    repo.edit("tax.py", f"{GUARD}    log_tip", "    log_tip")
    assert named(repo) == []


def test_a_fix_of_the_order_of_arguments_is_known(repo):
    commit(repo, "Log the people too", "tax.py", "log_tip(amount)", "log_tip(amount, people)")
    fix = commit(repo, "Fix the order", "tax.py", "log_tip(amount, people)", "log_tip(people, amount)")
    send(repo)
    repo.edit("tax.py", "log_tip(people, amount)", "log_tip(amount, people)")
    assert named(repo) == [fix]


def test_a_file_that_a_revert_deleted_is_known_when_it_comes_back_untracked(repo):
    cache = "RATES = {}\n\n\ndef rate(land):\n    if land not in RATES:\n"
    cache += "        RATES[land] = fetch(land)\n    return RATES[land]\n"
    repo.write({"cache.py": cache})
    commit(repo, "Cache the rates")
    repo.git("revert", "--no-edit", "HEAD")
    send(repo)
    repo.write({"rates.py": cache})
    assert [(each["subject"], each["message"]) for each in undone(repo)] == [('Revert "Cache the rates"', "")]


def test_a_fix_that_was_itself_reverted_is_not_named(repo):
    repo.git("revert", "--no-edit", repo.fix)
    commit(repo, "Insist on guests", "tax.py", LOG, GUARD + LOG)
    send(repo)
    repo.edit("tax.py", GUARD, "")
    assert named(repo) == []


def test_a_forgotten_commit_is_not_named(repo):
    repo.edit("tax.py", GUARD, "")
    assert named(repo) == [repo.fix]
    refs.forget(repo.brain, Forget(ref=repo.fix))
    send(repo)
    assert named(repo) == []


def test_commits_of_an_earlier_release_are_wanted_once_more(make_repo):
    repo = make_repo({"tax.py": TAX})
    fix = commit(repo, "Fix the split among nobody", "tax.py", LOG, GUARD + LOG)
    newer = ("rest_of_hash", "edits")
    assert [send(repo, without=newer), send(repo, without=newer)] == [2, 0]
    assert [send(repo), send(repo)] == [2, 0]
    repo.edit("tax.py", GUARD, "")
    assert named(repo) == [fix]


def test_no_text_of_a_line_is_kept_with_a_commit(repo):
    with repo.brain.reading() as view:
        kept = repr([each.edits for each in view.all(GitCommit) if each.edits])
    assert len(kept) > 100 and "cents" not in kept and "tax" not in kept


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("fix(router): keep the order", True),
        ("sync: prevent a deadlock in close", True),
        ("Keep the order of routes\n\nFixes #12", True),
        ("Add sorting\n\nFixes #12", False),
        ("feat: fix the header to the top", False),
        ("Use a fixed-size buffer", False),
        ("Add a prefix and a fixture", False),
    ],
)
def test_a_fix_is_told_by_its_message(message, expected):
    assert is_fix(message) is expected
