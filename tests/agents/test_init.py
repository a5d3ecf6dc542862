import json
import tomllib

import pytest

from synaptide.local.install import parts
from synaptide_schema.errors import Invalid

THEIRS = {
    ".mcp.json": '{\r\n\t"mcpServers": {\r\n\t\t"other": {\r\n\t\t\t"command": "é"\r\n\t\t}\r\n\t}\r\n}\r\n',
    ".claude/settings.local.json": json.dumps(
        {"model": "m", "hooks": {"PostToolUse": [{"matcher": "Edit", "hooks": [{"command": "fmt"}]}]}}, indent=2
    )
    + "\n",
    ".codex/config.toml": '# Mine.\nmodel = "m"\n\n[mcp_servers.other]\ncommand = "x"  # Also mine.\n',
    "AGENTS.md": "# Rules\n\nBe kind.\n",
    ".git/hooks/post-commit": "#!/bin/bash\nexec true\n",
}


def every_part(top):
    own = [part for agent in ("claude", "cursor", "codex") for part in parts.agent_parts(top, agent)]
    return [*own, *parts.advice_parts(top, ["cursor"]), *parts.git_parts(top)]


def test_wiring_twice_is_once_and_unwiring_gives_back_what_was_there(project):
    for path, text in THEIRS.items():
        project.write(path, text)
    found = every_part(project.top)
    before = {part.path: part.path.read_bytes().rstrip() for part in found if part.path.exists()}
    assert all(edit(path, True) for path, edit in found)
    assert not any(edit(path, True) for path, edit in found)
    codex = tomllib.loads((project.top / ".codex/config.toml").read_text())
    assert (
        set(codex["mcp_servers"]) == {"other", "synaptide"} and codex["mcp_servers"]["synaptide"]["args"][-1] == "mcp"
    )
    assert (project.top / ".git/hooks/post-commit").read_text().endswith("# synaptide: end\nexec true\n")
    assert set(parts.hooked_programs(project.top)) == {"settings.local.json", *parts.GIT_HOOKS}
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
        (".git/hooks/post-merge", "#!/usr/bin/env python\n"),
    ],
)
def test_a_file_that_cannot_be_edited_safely_is_left_with_a_message(project, path, text):
    project.write(path, text)
    [part] = [part for part in every_part(project.top) if part.path == project.top / path]
    with pytest.raises(Invalid, match="left as it is"):
        part.edit(part.path, True)
    assert part.path.read_text() == text


def test_init_for_a_team_keeps_the_token_out_of_the_tree_and_goes_on_past_a_bad_file(project, make_service, tmp_path):
    tokens = tmp_path / "tokens.json"
    from synaptide_adapters.data_folder.tokens import Tokens

    token = Tokens(tokens).create("dev", "write", ["shop"])
    team = make_service(require_tokens="true", tokens_file=tokens)
    project.write(".cursor/mcp.json", "{ // comment\n}")
    (project.top / "AGENTS.md").symlink_to(tmp_path / "outside.md")
    assert "unknown or revoked" in project.run("init", "--url", team.url, "--token", "wrong").stderr
    assert not (project.top / ".mcp.json").exists()

    done = project.run("init", "--url", team.url, "--token", token, "--instructions")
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
