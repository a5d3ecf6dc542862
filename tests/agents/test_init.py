import json
import sys
import tomllib

import pytest

from synaptide.local.install import parts
from synaptide.local.install.agents import AGENTS, agent_parts
from synaptide.local.install.wiring import Wiring
from synaptide_adapters.checkouts.rules import NO_NODE, Rules
from synaptide_adapters.git.workspace import Workspace
from synaptide_adapters.text import jsonc
from synaptide_schema.errors import Invalid

CLAUDE_AND_CURSOR = "--agent", "claude", "--agent", "cursor"
THEIRS = {
    ".mcp.json": '{\r\n\t"mcpServers": {\r\n\t\t"other": {\r\n\t\t\t"command": "é"\r\n\t\t}\r\n\t}\r\n}\r\n',
    ".claude/settings.local.json": json.dumps(
        {"model": "m", "hooks": {"PostToolUse": [{"matcher": "Edit", "hooks": [{"command": "fmt"}]}]}}, indent=2
    )
    + "\n",
    ".codex/config.toml": '# Mine.\nmodel = "m"\n\n[mcp_servers.other]\ncommand = "x"  # Also mine.\n',
    ".vscode/mcp.json": '{\n  // Mine.\n  "servers": {\n    "other": {"command": "x"}, /* Too. */\n  },\n}\n',
    ".cursor/mcp.json": '{"mcpServers": {\n  // None yet.\n}}\n',
    "AGENTS.md": "# Rules\n\nBe kind.\n",
    ".git/hooks/post-commit": "#!/bin/bash\nexec true\n",
}


def every_part(top):
    own = [part for agent in AGENTS for part in agent_parts(top, agent)]
    return [*own, next(parts.advice_parts(top)), *parts.git_parts(Workspace.around(top))]


def test_wiring_twice_is_once_and_unwiring_gives_back_what_was_there(project):
    for path, text in THEIRS.items():
        project.write(path, text)
    (project.top / ".git/hooks/post-commit").chmod(0o755)
    found = every_part(project.top)
    found.remove(next(part for part in found if part.path.name == "synaptide.json"))  # Two agents share it.
    before = {part.path: part.path.read_bytes().rstrip() for part in found if part.path.exists()}
    assert all(edit(path, True) for path, edit in found)
    assert not any(edit(path, True) for path, edit in found)
    codex = tomllib.loads((project.top / ".codex/config.toml").read_text())
    assert (
        set(codex["mcp_servers"]) == {"other", "synaptide"} and codex["mcp_servers"]["synaptide"]["args"][-1] == "mcp"
    )
    assert (project.top / ".git/hooks/post-commit").read_text().endswith("# synaptide: end\nexec true\n")
    wiring = Wiring(Workspace.around(project.top))
    assert set(wiring.hooked_agents()) == set(AGENTS) and set(wiring.hooked_in_git()) == set(parts.GIT_HOOKS)
    assert set(jsonc.loads((project.top / ".vscode/mcp.json").read_text())["servers"]) == {"other", "synaptide"}
    assert all(edit(path, False) for path, edit in found)
    assert {part.path: part.path.read_bytes().rstrip() for part in found if part.path.exists()} == before
    assert not any(edit(path, False) for path, edit in found)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (".mcp.json", '{"mcpServers": {},}'),
        (".mcp.json", '{"mcpServers": []}'),
        (".claude/settings.local.json", '{"hooks": {"SessionStart": "x"}}'),
        (".codex/config.toml", "model = "),
        ("AGENTS.md", "<!-- synaptide: begin -->\nMine.\n"),
    ],
)
def test_a_file_that_cannot_be_edited_safely_is_left_with_a_message(project, path, text):
    project.write(path, text)
    part = next(part for part in every_part(project.top) if part.path == project.top / path)
    with pytest.raises(Invalid, match="left as it is"):
        part.edit(part.path, True)
    assert part.path.read_text() == text


def test_init_for_a_team_keeps_the_token_out_of_the_tree_and_goes_on_past_a_bad_file(project, make_service, tmp_path):
    tokens = tmp_path / "tokens.json"
    from synaptide_adapters.data_folder.tokens import Tokens

    token = Tokens(tokens).create("dev", "write", ["shop"])
    team = make_service(require_tokens="true", tokens_file=tokens)
    project.write(".cursor/mcp.json", "{ cut short")
    (project.top / "AGENTS.md").symlink_to(tmp_path / "outside.md")
    assert "unknown or revoked" in project.run("init", "--url", team.url, "--token", "wrong").stderr
    assert not (project.top / ".mcp.json").exists()

    done = project.run("init", "--url", team.url, "--token", token, "--instructions", *CLAUDE_AND_CURSOR)
    assert done.returncode == 1 and "mcp.json cannot be parsed" in done.stderr and "lies outside" in done.stderr
    assert not (tmp_path / "outside.md").exists()
    assert "charge_card" in project.hook("UserPromptSubmit", prompt="where is charge_card?")
    assert [
        path.name for path in project.top.rglob("*") if path.is_file() and token in path.read_text(errors="replace")
    ] == ["wiring.json"]
    project.run("init", "--remove")
    assert not (project.top / ".mcp.json").exists() and not (project.top / ".git/synaptide").exists()


def test_with_learning_switched_off_init_and_refresh_report_no_fault(project, monkeypatch):
    monkeypatch.setenv("SYNAPTIDE_LEARNING__ENABLED", "false")
    assert project.json("init", "--agent", "claude")["problems"] == []
    assert project.run("refresh").returncode == 0 and project.json("status")["last_error"] is None


def test_taking_it_out_leaves_no_empty_folders_and_names_what_stays(project):
    project.write(".claude/commands/mine.md", "Mine.")
    before = {path.name for path in project.top.iterdir()}
    project.run("init", "--instructions")
    project.write("graphify-out/graph.json", "{}")
    assert "graphify-out/" in project.run("init", "--remove").stderr
    assert {path.name for path in project.top.iterdir()} == before | {"graphify-out"}


def wired(project, *agents):
    (wiring := Wiring(Workspace.around(project.top))).add(agents)
    assert wiring.problems == []
    return wiring


def test_no_path_of_this_machine_can_be_committed(project):
    project.write(".mcp.json", "{}")
    project.commit("Share the servers")
    wired(project, *AGENTS)
    project.git("add", "-A")
    staged = project.git("diff", "--cached")
    assert '"command": "synaptide"' in staged and sys.prefix not in staged
    assert sys.prefix in (project.top / ".codex/config.toml").read_text()


def test_an_entry_that_named_a_url_keeps_nothing_that_would_stop_codex(project):
    entry = 'url = "http://localhost/mcp"\nbearer_token_env_var = "TOKEN"\ntool_timeout_sec = 9\n'
    project.write(".codex/config.toml", f"[mcp_servers.synaptide]\n{entry}")
    wired(project, "codex")
    server = tomllib.loads((project.top / ".codex/config.toml").read_text())["mcp_servers"]["synaptide"]
    assert set(server) == {"command", "args", "env_vars", "tool_timeout_sec"}
    assert "SYNAPTIDE_TOKEN" in server["env_vars"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (".husky/pre-commit", "npm test\n"),
        ("lefthook.yml", "pre-commit:\n"),
        (".gitattributes", "*.png filter=lfs\n"),
        (".git/config", "[core]\nhooksPath = hooks\n"),
    ],
)
def test_gits_hooks_are_left_to_whatever_looks_after_them(project, path, text):
    project.write(path, text)
    assert wired(project, "claude").hooked_in_git() == {}
    assert not list(project.top.rglob("post-commit"))


def test_no_file_that_init_writes_for_an_agent_is_read_as_the_projects_own(project):
    assert {Rules({}).verdict(path) for path in wired(project, *AGENTS).edited if ".git/" not in path} == {NO_NODE}


def test_the_hooks_that_copilot_and_vs_code_share_stay_until_both_are_taken_out(project):
    wiring = wired(project, "copilot", "vscode")
    wiring.remove(["vscode"])
    assert "copilot" in wiring.hooked_agents()
    wiring.remove(["copilot"])
    assert not (project.top / ".github").exists()


def test_a_git_hook_in_another_language_is_left_alone(project):
    project.write(".git/hooks/post-merge", "#!/usr/bin/env python\n")
    assert set(parts.GIT_HOOKS) - set(wired(project, "claude").hooked_in_git()) == {"post-merge"}
    assert (project.top / ".git/hooks/post-merge").read_text() == "#!/usr/bin/env python\n"


def test_init_says_what_the_repository_already_says_and_pushes_no_rule_twice(project):
    project.write("CLAUDE.md", "# Rules\n\nInvoices are numbered without gaps.\n\n@docs/missing.md\n")
    project.write("docs/adr/0001-queue.md", "# Queue\n\n## Status\n\nSuperseded by 0002\n\n## Decision\n\nUse Kafka.\n")
    done = project.run("init", "--agent", "claude")
    assert "rules: CLAUDE.md; decision records: 1, of which not in force: 1" in done.stdout
    assert "docs/missing.md" in done.stderr and "Vectors pending: 0" in done.stdout
    assert "without gaps" in project.run("ask", "how are invoices numbered?").stdout
    assert "without gaps" not in project.hook("UserPromptSubmit", prompt="how are invoices numbered?")
    assert "says `Superseded by 0002`" in project.hook("UserPromptSubmit", prompt="do we use Kafka as the queue?")
