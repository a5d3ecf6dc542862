import subprocess
from itertools import permutations

import pytest

from synaptide.cli.session import Session
from synaptide_adapters.git.history import merged_branches, read_history
from synaptide_adapters.git.workspace import Workspace
from synaptide_schema.errors import Invalid
from usage.repository import Repository


@pytest.fixture
def repository(tmp_path):
    return Repository(tmp_path / "project")


def test_commits_name_files_by_their_present_paths(repository):
    repository.commit("Añadir", "old.py", "tëst one.py", "gone.py")
    repository.git("mv", "old.py", "middle.py")
    repository.git("rm", "gone.py")
    repository.commit("Move")
    repository.git("mv", "middle.py", "new.py")
    repository.commit("Move again", "docs/a.md")
    history = read_history(repository.folder, limit=10)
    assert [(commit.subject, commit.files) for commit in history.commits] == [
        ("Añadir", ["new.py", "tëst one.py"]),
        ("Move again", ["docs/a.md"]),
    ]
    assert history.renames == {"old.py": "new.py", "middle.py": "new.py"}
    assert history.deleted == ["gone.py"]
    assert [commit.files for commit in read_history(repository.folder / "docs", limit=10).commits] == [["a.md"]]


def test_known_commits_are_left_out_and_a_lost_one_does_no_harm(repository):
    assert read_history(repository.folder, limit=10).commits == []
    repository.commit("First", "a.py")
    known = [read_history(repository.folder, limit=10).head, "0123" * 10]
    repository.commit("Second", "a.py")
    assert [commit.subject for commit in read_history(repository.folder, known=known, limit=10).commits] == ["Second"]


def test_a_file_that_was_renamed_and_rewritten_is_followed_from_branch_to_branch(repository):
    repository.commit("First", "tox.ini")
    heads = {"tox.ini": read_history(repository.folder, limit=10).head}
    for old, new in (("step.ini", "ci.ini"), ("on-the-way.ini", "build.ini")):
        repository.git("switch", "--detach", heads["tox.ini"])
        for move in (("tox.ini", old), (old, new)):
            repository.git("mv", *move)
            repository.commit("Move")
        (repository.folder / new).write_text(f"{new}\n" * 9)
        repository.commit("Rewrite")
        heads[new] = read_history(repository.folder, limit=10).head
    for old, new in permutations(heads, 2):
        repository.git("switch", "--detach", heads[new])
        history = read_history(repository.folder, known=[*heads.values(), heads[old]], limit=10)
        assert (history.renames[old], history.deleted, history.added) == (new, [], [new])


def test_a_folder_outside_git_is_refused(tmp_path):
    with pytest.raises(Invalid, match=r"git cannot read .*not a git repository"):
        read_history(tmp_path, limit=10)


def test_a_branch_is_over_once_merged_or_deleted(repository):
    workspace = Workspace.around(repository.folder)
    repository.commit("First", "a.py")
    repository.git("switch", "--create", "fix/login")
    assert merged_branches(workspace, ["fix/login", "squashed"]) == ["squashed"]
    repository.commit("Fix", "a.py")
    repository.git("switch", "main")
    assert merged_branches(workspace, ["fix/login"]) == []
    repository.git("merge", "fix/login")
    assert merged_branches(workspace, ["fix/login"]) == ["fix/login"]


@pytest.mark.parametrize("refs", ["loose", "packed", "reftable"])
def test_commands_and_hooks_learn_into_one_namespace_whichever_branch_is_main(repository, monkeypatch, refs):
    monkeypatch.chdir(repository.folder)
    repository.commit("First", "a.py")
    if refs == "reftable" and subprocess.run(["git", "refs", "migrate", "--ref-format=reftable"]).returncode:
        pytest.skip("this git cannot migrate to a reftable")
    workspace = Workspace.around(".")

    def namespace_after(*command):
        repository.git(*command)
        if refs == "packed":
            repository.git("pack-refs", "--all")
        assert Session().namespace() == workspace.namespace()
        return workspace.namespace()

    assert namespace_after("switch", "--create", "fix/login") == "branch:fix/login"
    assert namespace_after("switch", "--create", "master") == "branch:master"
    assert namespace_after("branch", "--move", "main", "develop") == "personal"
    repository.git("update-ref", "refs/remotes/origin/develop", "HEAD")
    assert namespace_after("remote", "set-head", "origin", "develop") == "branch:master"
    assert namespace_after("switch", "develop") == "personal"
    assert namespace_after("switch", "--detach") == "personal"
