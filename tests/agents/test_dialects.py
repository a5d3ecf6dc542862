"""Hook events of the agents that `make test-agents` cannot run, in the forms that their documentation gives."""

import json

from service import run_command

FACT = "Charges are never retried."


def test_cursor_and_vs_code_are_told_in_their_own_forms_and_once(project):
    def hook(*flags, **event):
        told = run_command("hook", *flags, cwd=project.top, data=project.data, input=json.dumps(event)).stdout
        return told and json.loads(told)

    project.run("init", "--agent", "cursor", "--agent", "vscode")
    project.run("remember", FACT, "--link", "charge_card")
    cursor = {"conversation_id": "c", "workspace_roots": [str(project.top)]}
    vscode = {"sessionId": "v", "cwd": str(project.top)}
    file = str(project.top / "src/billing.py")
    read = {"hook_event_name": "postToolUse", "tool_name": "Read", "tool_input": {"file_path": file}}
    assert hook(**cursor, **read) == ""  # Cursor runs Claude Code's hooks too.
    assert FACT in hook("--agent", "cursor", **cursor, **read)["additional_context"]
    assert hook("--agent", "vscode", **vscode, hookEventName="UserPromptSubmit", prompt="go on") == ""

    project.write("src/billing.py", (project.top / file).read_text().replace("return amount", "return 0"))
    hook("--agent", "cursor", **cursor, **read | {"tool_name": "Write"})
    edit = {"hookEventName": "PostToolUse", "tool_name": "replace_string_in_file", "tool_input": {"filePath": file}}
    assert "[changed" in hook("--agent", "vscode", **vscode, **edit)["hookSpecificOutput"]["additionalContext"]
    assert FACT in hook("--agent", "cursor", **cursor, hook_event_name="stop", status="completed")["followup_message"]
    asked = hook("--agent", "vscode", **vscode, hookEventName="Stop")["hookSpecificOutput"]
    assert asked["decision"] == "block" and FACT in asked["reason"]


def test_the_server_follows_its_agent_into_a_worktree(project):
    project.run("init", "--agent", "claude")
    project.git("worktree", "add", "-qb", "side", str(side := project.top.with_name("side")))
    (side / "src/billing.py").write_text("def charge_card(amount):\n    return 'only here'\n")
    project.hook("PreToolUse", cwd=side, tool_name="mcp__synaptide__symbol", tool_input={"ref": "charge_card"})
    there, here = project.tools(("symbol", {"ref": "charge_card"}), ("symbol", {"ref": "src/billing.py::charge_card"}))
    assert "only here" in there and "return amount" in here
    project.run("refresh", cwd=side)  # It waits for the one in the background.
