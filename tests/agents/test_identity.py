"""A project keeps its name in the brain through a move, and no namesake takes it over."""

import shutil
import subprocess

import pytest

from synaptide import Project
from synaptide_adapters.data_folder.folder import DataFolder


def git(folder, *words):
    who = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    subprocess.run(["git", *who, *map(str, words)], cwd=folder, check=True, capture_output=True)


@pytest.fixture
def repository(tmp_path):
    def make(place, commit=True):
        (top := tmp_path / place).mkdir(parents=True)
        git(top, "init", "-q")
        if commit:
            git(top, "commit", "-q", "--allow-empty", "-m", f"Start {len(list(tmp_path.rglob('HEAD')))}")
        return top

    return make


@pytest.fixture
def name_of(shared_service):
    def name(folder):
        with Project(folder, data=shared_service.data) as project:
            return project.source

    return name


@pytest.mark.parametrize("commit", [True, False])
def test_before_init_a_moved_repository_keeps_its_facts_from_a_namesake(repository, shared_service, commit):
    name = f"app{commit:d}"
    old = repository(f"personal/{name}", commit)
    shared_service.run("remember", "Seeds are sown in March.", cwd=old)
    moved = old.rename(old.with_name("garden"))
    for stranger in (repository(f"client/{name}", commit), repository(f"personal/{name}", commit)):
        assert "March" not in shared_service.run("ask", "when are seeds sown", cwd=stranger).stdout
    shared_service.run("remember", "Beans climb.", cwd=moved)
    assert shared_service.client.facts(project=name)["total"] == 2


def test_a_new_clone_takes_the_place_of_a_deleted_one_and_a_copy_does_not(repository, name_of, tmp_path):
    origin = repository("origin")
    git(tmp_path, "clone", "-q", origin, "one/till")
    assert name_of(tmp_path / "one/till") == "till"
    shutil.copytree(tmp_path / "one/till", tmp_path / "copy/till")
    assert name_of(tmp_path / "copy/till").startswith("till-") and name_of(tmp_path / "one/till") == "till"
    git(tmp_path / "one/till", "worktree", "add", "-q", tmp_path / "fix")
    assert name_of(tmp_path / "fix") == "till"
    shutil.rmtree(tmp_path / "one")
    git(tmp_path, "clone", "-q", origin, "two/till")
    assert name_of(tmp_path / "two/till") == "till"


def test_a_source_that_an_earlier_release_synced_is_known_by_its_commit(repository, name_of, shared_service, tmp_path):
    moved = repository("elsewhere/ledger")
    commit = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=moved, text=True).strip()
    shared_service.client.sync("ledger", {"nodes": []}, path=str(tmp_path / "gone/ledger"), commit=commit)
    assert name_of(repository("stranger/ledger")).startswith("ledger-") and name_of(moved) == "ledger"


@pytest.mark.parametrize("in_a_team", [False, True])
def test_two_files_of_one_name_are_two_sources(shared_service, tmp_path, in_a_team):
    name, brain = f"api{in_a_team:d}", {"url": shared_service.url} if in_a_team else {"data": shared_service.data}
    for folder in ("billing", "shipping"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / f"{name}.yaml").write_text(f"openapi: 3.0.3\npaths:\n  /{folder}:\n    get: {{}}\n")
    with Project(tmp_path, **brain) as project:
        first, second = (project.learn(f"{folder}/{name}.yaml")["source"] for folder in ("billing", "shipping"))
    with Project(tmp_path, **brain) as project:
        assert project.learn(f"shipping/{name}.yaml")["source"] == second != first == name


def test_a_repository_keeps_its_name_when_the_list_of_claims_is_lost(repository, name_of, shared_service):
    old = repository("kiosk")
    assert name_of(old) == "kiosk"
    (DataFolder(shared_service.data).path / "projects.json").write_text("{")
    assert name_of(old.rename(old.with_name("booth"))) == "kiosk"
