import contextlib
import subprocess

import pytest

from synaptide_adapters.git.merges import landed_branches
from synaptide_adapters.git.workspace import Workspace


def work_on_a_branch(project):
    project.git("switch", "-qc", "gifts")
    for name in ("wrap", "tag"):
        project.write(f"src/{name}.py", f"def {name}_gift():\n    pass\n")
        project.commit(f"Add {name}")


@pytest.mark.parametrize("is_deleted", [False, True])
@pytest.mark.parametrize("way", ["merge --no-ff --no-edit gifts", "merge --squash gifts", "cherry-pick ..gifts", ""])
def test_a_branch_lands_by_a_merge_a_squash_or_a_rebase_and_not_by_going_away(project, way, is_deleted):
    work_on_a_branch(project)
    project.git("switch", "-q", "main")
    project.write("NEWS", "Meanwhile.")
    project.commit("Meanwhile")
    if way:
        project.git(*way.split())
        project.git("commit", "-qm", "Land it", "--allow-empty")
    if is_deleted:
        project.git("branch", "-qD", "gifts")
    assert landed_branches(Workspace.around(project.top), ["gifts"], {}) == ["gifts"] * bool(way)


def test_a_branchs_fact_is_marked_on_main_until_it_lands(project):
    project.run("init", "--agent", "claude")
    work_on_a_branch(project)
    fact = project.json("remember", "Cards are charged after wrapping.", "--link", "charge_card")["id"]
    assert "branch" not in project.json("show", fact)
    project.git("switch", "-q", "main")
    assert "from the branch `gifts`" in project.run("ask", "when are cards charged?").stdout
    project.git("merge", "-q", "gifts")
    project.run("refresh")
    assert "branch" not in project.json("show", fact)


@pytest.mark.parametrize("command", ["rebase --merge main", "rebase --apply main", "bisect start HEAD HEAD~3", "am 0"])
def test_a_fact_written_while_git_has_stopped_halfway_belongs_to_the_branch(project, command):
    work_on_a_branch(project)
    for branch in ("main", "gifts"):
        project.git("switch", "-q", branch)
        project.write("README.md", f"As {branch} has it.")
        project.commit(f"Rewrite it on {branch}")
    project.write("0", project.git("format-patch", "--stdout", "-1", "main"))
    with contextlib.suppress(subprocess.CalledProcessError):
        project.git(*command.split())
    assert any(word in project.git("status") for word in ("rebase in progress", "bisecting", "am session"))
    fact = project.json("remember", "Gifts are wrapped for free.")["id"]
    project.run("refresh")
    project.git("worktree", "add", "-q", "../other", "main")
    assert project.json("show", fact, cwd=project.top.with_name("other"))["branch"] == "gifts"


@pytest.mark.parametrize("way", ["--ff-only", "--no-ff", "--squash"])
def test_a_branch_with_a_worktree_lands_once_its_commits_are_merged_and_nothing_is_unfinished(project, way):
    side = project.top.with_name("side")
    project.git("worktree", "add", "-qb", "gifts", str(side))

    def has_landed():
        return landed_branches(Workspace.around(project.top), ["gifts"], {}) == ["gifts"]

    assert not has_landed()
    (side / "wrap.py").write_text("PAPER = 1\n")
    project.commit("Wrap", cwd=side)
    assert not has_landed()
    project.git("merge", way, "--no-edit", "gifts")
    project.git("commit", "-qm", "Land it", "--allow-empty")
    assert has_landed()
    (side / "tag.py").write_text("TAG = 1\n")
    assert not has_landed()


def test_a_branch_that_only_caught_up_or_dropped_its_commits_has_not_landed(project):
    side = project.top.with_name("side")
    project.git("worktree", "add", "-qb", "gifts", str(side))
    project.git("commit", "-qm", "Try", "--allow-empty", cwd=side)
    project.git("reset", "-q", "--hard", "main", cwd=side)
    project.git("commit", "-qm", "Meanwhile", "--allow-empty")
    project.git("merge", "-q", "main", cwd=side)
    assert landed_branches(Workspace.around(project.top), ["gifts"], {}) == []
