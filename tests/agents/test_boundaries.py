"""What lies outside a project is neither read nor written: the user's home, git's own folder, and linked files."""

import pytest

from synaptide.local.install.agents import AGENTS
from synaptide.local.install.wiring import Wiring
from synaptide_adapters.extractors import graphify
from synaptide_adapters.git import commands as git
from synaptide_adapters.git.repository import find_repository
from synaptide_adapters.git.workspace import Workspace
from synaptide_schema.errors import NotAllowed


@pytest.fixture
def home(project, monkeypatch):
    """The project's repository plays the home, with dotfiles in git."""
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(project.top))
    project.write(".gitignore", "*\n")
    project.write("notes/diary.txt", "Dear diary: marzipork.\n")
    project.write("graphify-out/graph.json", "{}")
    project.write("till/tax.py", "def add_tax(net):\n    return net * 1.2\n")
    return project.top


def test_a_folder_under_a_home_in_git_is_a_project_by_itself(project, home):
    till = home / "till"
    assert find_repository(till) is None and git.head(till) == (None, None) and git.worktrees(till) == []
    assert project.run("init", "--agent", "claude", cwd=till).returncode == 0
    assert (till / ".mcp.json").exists() and not (home / ".mcp.json").exists()
    assert not (home / ".git/hooks/post-commit").exists()
    assert project.json("recall", "MATCH (n:Node) RETURN DISTINCT n.file", cwd=till)["rows"] == [["tax.py"]]


@pytest.mark.parametrize("command", ["init", "refresh"])
def test_the_home_itself_is_no_project(project, home, command):
    assert "much more than a project" in project.run(command).stderr
    assert not (home / ".mcp.json").exists() and not project.data.exists()


def test_a_repository_under_the_home_is_found_from_its_subfolders(project, home):
    project.git("init", "-q", cwd=home / "till")
    project.write("till/src/a.py", "")
    assert find_repository(home / "till/src").top == home / "till"
    assert git.worktrees(home / "till/src") == [home / "till"]


def files_under(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and not path.is_symlink()}


@pytest.mark.parametrize(
    ("link", "target"),
    [
        (".mcp.json", ".git/shallow"),
        (".mcp.json", ".git/synaptide/wiring.json"),
        (".mcp.json", "vendor/.git/settings.json"),
        (".mcp.json", ".mcp.json"),
        (".mcp.json", "../outside.json"),
        (".claude", ".git/info"),
        (".codex", ".codex"),
        ("AGENTS.md", ".git/config"),
        ("AGENTS.md", "src/billing.py"),
        (".opencode/plugins/synaptide.js", "../../.git/HEAD"),
        (".opencode/plugins/synaptide.js", "../../src/index.js"),
    ],
)
def test_wiring_and_unwiring_write_through_no_link_that_a_clone_may_bring(project, tmp_path, link, target):
    project.write("src/index.js", "export const price = 1;\n")
    (project.top / link).parent.mkdir(parents=True, exist_ok=True)
    (project.top / link).symlink_to(target)
    before = files_under(tmp_path)
    wiring = Wiring(Workspace.around(project.top))
    wiring.add(AGENTS)
    wiring.advise(True)
    assert wiring.problems and all("left as it is" in problem for problem in wiring.problems)
    assert not any(name.startswith(link) for name in wiring.edited)
    wiring.remove(None)
    assert files_under(tmp_path) == before


def test_advice_goes_through_a_link_to_another_file_of_rules(project):
    project.write("CLAUDE.md", "# Rules\n")
    (project.top / "AGENTS.md").symlink_to("CLAUDE.md")
    Wiring(Workspace.around(project.top)).advise(True)
    assert "## Memory" in (project.top / "CLAUDE.md").read_text()


def test_publish_does_not_write_into_git(project):
    (project.top / ".synaptide").symlink_to(".git/refs/heads")
    assert "git's own folder" in project.run("publish").stderr
    assert [path.name for path in (project.top / ".git/refs/heads").iterdir()] == ["main"]


@pytest.mark.parametrize(("link", "target"), [("graphify-out", ".git"), ("graphify-out/graph.json", "../.git/config")])
def test_graphify_is_not_run_where_it_would_write_through_a_link(project, link, target):
    (project.top / link).parent.mkdir(exist_ok=True)
    (project.top / link).symlink_to(target)
    with pytest.raises(NotAllowed, match="Remove the link"):
        graphify.extract(project.top)
