import pytest

from learning.repository import Repository
from synaptide_adapters.git_history import merged_branches, read_history, side_branch
from synaptide_schema.errors import Invalid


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


def test_a_folder_outside_git_is_refused(tmp_path):
    with pytest.raises(Invalid, match="git cannot read"):
        read_history(tmp_path, limit=10)
    assert side_branch(tmp_path) is None


def test_a_branch_is_over_once_merged_or_deleted(repository):
    repository.commit("First", "a.py")
    assert side_branch(repository.folder) is None
    repository.git("switch", "--create", "fix/login")
    assert side_branch(repository.folder) == "fix/login"
    assert merged_branches(repository.folder, ["fix/login", "squashed"]) == ["squashed"]
    repository.commit("Fix", "a.py")
    repository.git("switch", "main")
    assert merged_branches(repository.folder, ["fix/login"]) == []
    repository.git("merge", "fix/login")
    assert merged_branches(repository.folder, ["fix/login"]) == ["fix/login"]
