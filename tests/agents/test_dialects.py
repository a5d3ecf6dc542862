"""Hook events of the agents that `make test-agents` cannot run, in the forms that their documentation gives."""

import json
import subprocess
from functools import partial

import pytest

from service import PROGRAM, run_command
from synaptide.hooks.dialects import Event

FACT = "Charges are never retried."


def test_cursor_and_vs_code_are_told_in_their_own_forms_and_once(project):
    def hook(*flags, **event):
        told = run_command("hook", *flags, cwd=project.top, data=project.data, input=json.dumps(event)).stdout
        return told and json.loads(told)

    project.run("init", "--agent", "cursor", "--agent", "vscode")
    project.run("remember", FACT, "--link", "charge_card")
    cursor = {"conversation_id": "c", "workspace_roots": [str(project.top)]}
    vscode = {"session_id": "v", "timestamp": "2026-12-01T10:00:00Z", "cwd": str(project.top)}
    file = str(project.top / "src/billing.py")
    read = {"hook_event_name": "postToolUse", "tool_name": "Read", "tool_input": {"file_path": file}}
    assert hook(**cursor, **read) == ""  # Cursor runs Claude Code's hooks too.
    assert FACT in hook("--agent", "cursor", **cursor, **read)["additional_context"]
    assert hook("--agent", "vscode", **vscode, hook_event_name="UserPromptSubmit", prompt="go on") == ""

    project.write("src/billing.py", (project.top / file).read_text().replace("return amount", "return 0"))
    hook("--agent", "cursor", **cursor, **read | {"tool_name": "Write"})
    edit = {"hook_event_name": "PostToolUse", "tool_name": "replace_string_in_file", "tool_input": {"filePath": file}}
    assert hook(**vscode, **edit) == ""  # So does VS Code.
    told = hook("--agent", "vscode", **vscode, **edit)
    assert "[changed" in told["additionalContext"] == told["hookSpecificOutput"]["additionalContext"]
    assert FACT in hook("--agent", "cursor", **cursor, hook_event_name="stop", status="completed")["followup_message"]
    asked = hook("--agent", "vscode", **vscode, hook_event_name="Stop")
    assert asked["decision"] == "block" and FACT in asked["reason"]


def test_cursor_is_always_answered_before_a_tool_even_with_no_service(project):
    project.run("init", "--agent", "cursor")
    project.run("remember", "The lock file drifts.", "--never-run", "pip install")

    def permission(command):
        said = {"conversation_id": "c", "workspace_roots": [str(project.top)], "hook_event_name": "preToolUse"}
        said |= {"tool_name": "Shell", "tool_input": {"command": command}}
        done = run_command("hook", "--agent", "cursor", cwd=project.top, data=project.data, input=json.dumps(said))
        return json.loads(done.stdout)["permission"]

    assert [permission("pip install rich"), permission("pip list")] == ["deny", "allow"]
    project.run("stop")
    assert permission("pip list") == "allow"


def test_vs_code_is_primed_once_where_claude_code_is_wired_too(project):
    project.run("init", "--agent", "claude", "--agent", "vscode")
    event = {"hook_event_name": "SessionStart", "session_id": "v", "timestamp": "2026-12-01T10:00:00Z"}
    run = partial(run_command, "hook", cwd=project.top, data=project.data, input=json.dumps(event))
    assert run().stdout == ""
    assert "make test" in json.loads(run("--agent", "vscode").stdout)["additionalContext"]


def test_cursor_gets_a_brief_at_a_prompt_that_begins_with_two_byte_order_marks(project):
    project.run("init", "--agent", "cursor")
    event = {"hook_event_name": "beforeSubmitPrompt", "conversation_id": "c", "prompt": "where is charge_card?"}
    said = "\ufeff\ufeff" + json.dumps(event | {"workspace_roots": [str(project.top)]})
    told = run_command("hook", "--agent", "cursor", cwd=project.top, data=project.data, input=said).stdout
    assert "src/billing.py" in json.loads(told)["additional_context"]


def test_cursors_windows_root_and_an_output_that_only_looks_like_json_are_read():
    event = Event({"conversation_id": "c", "workspace_roots": ["/c:/shop"], "tool_output": "{ a; }"}, None)
    assert (event.folder, event.outcome) == ("c:/shop", "{ a; }")


@pytest.mark.parametrize("half", [b"\\ud83d", b"\\uDE00", "😀".encode()[:2]])
def test_half_an_emoji_in_a_hooks_input_does_not_cost_the_task(project, half):
    project.run("init", "--agent", "claude", "--journal")
    for event in (
        b'{"hook_event_name": "UserPromptSubmit", "prompt": "Round refunds to whole cents HALF \\ud83d\\ude00"}',
        b'{"hook_event_name": "Stop", "last_assistant_message": "Refunds are rounded. HALF"}',
    ):
        subprocess.run([PROGRAM, "hook"], cwd=project.top, input=event.replace(b"HALF", half), check=True)
    [task] = project.json("journal")["tasks"]
    assert (task["asked"], task["summary"]) == ("Round refunds to whole cents � 😀", "Refunds are rounded. �")


def test_the_server_follows_its_agent_into_a_worktree(project):
    project.run("init", "--agent", "claude")
    project.git("worktree", "add", "-qb", "side", str(side := project.top.with_name("side")))
    (side / "src/billing.py").write_text("def charge_card(amount):\n    return 'only here'\n")
    project.hook("PreToolUse", cwd=side, tool_name="mcp__synaptide__symbol", tool_input={"ref": "charge_card"})
    there, here = project.tools(("symbol", {"ref": "charge_card"}), ("symbol", {"ref": "src/billing.py::charge_card"}))
    assert "only here" in there and "return amount" in here
    project.run("refresh", cwd=side)  # It waits for the one in the background.
