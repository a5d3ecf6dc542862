"""Git is understood however its user has set it up."""

import shutil
import sys

import pytest

from synaptide_adapters.checkouts.commit_files import CommitFiles
from synaptide_adapters.checkouts.manifest import Scanner
from synaptide_adapters.git import commands as git
from synaptide_adapters.git.diffs import diff_since, read_diff
from synaptide_adapters.git.history import read_history
from synaptide_adapters.git.merges import landed_branches
from synaptide_adapters.git.patches import newest_commits, read_patches
from synaptide_adapters.git.workspace import Workspace

UNUSUAL_SETTINGS = """
[log]
showSignature = true
abbrevCommit = true
decorate = full
follow = true
showRoot = false
[format]
pretty = format:%s
[color]
ui = always
diff = always
[diff]
noprefix = true
mnemonicPrefix = true
interHunkContext = 9
[i18n]
logOutputEncoding = UTF-16
"""
NAMES = ["src/größe.py", "src/价格 表.py", "plan b/two b/x.py"]
if sys.platform != "win32":
    NAMES += ['src/say "hi".py', "src/back\\slash.py"]


def sign_the_last_commit(project):
    """No key fits the signature, so a git that is told to show it prints a complaint between the lines of its log."""
    header, _, message = project.git("cat-file", "commit", "HEAD").partition("\n\n")
    signed = f"{header}\ngpgsig -----BEGIN SSH SIGNATURE-----\n x\n -----END SSH SIGNATURE-----\n\n{message}"
    commit = git.demand(project.top, "hash-object", "-w", "-t", "commit", "--stdin", given=signed.encode())
    project.git("reset", "-q", commit.strip())


def all_that_is_read(top):
    landed = landed_branches(Workspace.around(top), ["gifts"], {})
    patches = list(read_patches(top, newest_commits(top, "HEAD")))
    return landed, patches, git.head(top), read_history(top, limit=9), diff_since(top, "HEAD~1")


def test_the_users_configuration_and_variables_change_nothing_that_is_read(project, tmp_path, monkeypatch):
    project.git("switch", "-qc", "gifts")
    for name in ("wrap", "tag"):
        project.write(f"src/{name}.py", f"def {name}_gift():\n    pass\n")
        project.commit(f"Add {name}")
        sign_the_last_commit(project)
    project.git("switch", "-q", "main")
    project.git("merge", "-q", "--squash", "gifts")
    project.commit("Gifts für alle")
    sign_the_last_commit(project)
    project.git("branch", "-qD", "gifts")
    usual = all_that_is_read(project.top)
    assert usual[0] == ["gifts"]

    (tmp_path / "gitconfig").write_text(UNUSUAL_SETTINGS)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    monkeypatch.setenv("GIT_DIR", str(tmp_path / "elsewhere"))
    monkeypatch.setenv("GIT_LITERAL_PATHSPECS", "1")
    assert all_that_is_read(project.top) == usual


def test_a_repository_with_sha_256_joins_a_team(project, service):
    shutil.move(project.top / ".git", project.top.with_name("old"))
    project.git("init", "-qb", "main", "--object-format=sha256")
    project.commit("Charge the card at checkout")
    assert CommitFiles(str(project.top), "HEAD").manifest() == Scanner(str(project.top)).scan()
    assert project.json("init", "--agent", "claude", "--url", service.url)["problems"] == []
    shown = project.run("symbol", "charge_card", "--url", service.url).stdout
    assert "return amount" in shown and "Charge the card at checkout" in shown


@pytest.mark.parametrize(
    "setting", ["core.quotePath=true", "diff.noprefix=true", "diff.mnemonicPrefix=true", "color.ui=always"]
)
def test_unusual_names_in_a_supplied_diff_are_read_as_the_files_that_they_name(project, setting):
    for name in [*NAMES, "alt ä.py", "weg ä.py"]:
        project.write(name, f"# {name}\nprice = 1\n")
    project.commit("Add them")
    for name in NAMES:
        project.write(name, f"# {name}\nprice = 2\n")
    project.git("mv", "alt ä.py", "neu ö.py")
    project.git("rm", "-q", "weg ä.py")
    changes = read_diff(project.git("-c", setting, "diff", "HEAD"))
    expected = {(name, name): {2} for name in NAMES} | {("alt ä.py", "neu ö.py"): set(), ("weg ä.py", None): set()}
    assert {(change.before, change.after): change.added for change in changes} == expected


def test_unusual_names_are_read_from_the_history_and_from_untracked_files(project):
    for name in NAMES:
        project.write(name, "price = 1\n")
    assert {change.after for change in read_diff(diff_since(project.top, "HEAD"))} == set(NAMES)
    project.commit("Add them")
    [patch] = read_patches(project.top, newest_commits(project.top, "HEAD")[:1])
    assert {name for name, hunks in patch.files.items() if hunks} == set(NAMES)
