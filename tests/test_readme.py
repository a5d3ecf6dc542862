"""What the README quotes is what an agent is told, on the source of the httpx that is installed."""

import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import httpx

README = (Path(__file__).parent.parent / "README.md").read_text(encoding="utf-8")


def test_the_readme_quotes_what_the_hooks_say(make_service):
    service = make_service(model="none")
    top = service.root / "httpx"
    shutil.copytree(Path(httpx.__file__).parent, top / "httpx", ignore=shutil.ignore_patterns("__pycache__"))
    for command in (["init", "-qb", "main"], ["add", "."], ["commit", "-qm", "Start"]):
        subprocess.run(["git", "-c", "user.name=Test", "-c", "user.email=t@example.com", *command], cwd=top, check=True)
    assert service.run("init", "--agent", "claude", cwd=top).returncode == 0
    [fact] = re.findall(r'remembered\s+"(.+?)"', README, re.DOTALL)
    service.run(
        "remember", " ".join(fact.split()), "--key", "hops", "--kind", "decision", "--at", "2026-03-05", cwd=top
    )
    [rule] = re.findall(r"^\$ synaptide (remember .*)", README, re.MULTILINE)
    assert service.run(*shlex.split(rule), cwd=top).returncode == 0

    def told(name, **more):
        event = json.dumps({"hook_event_name": name, "session_id": "one", "cwd": str(top), **more})
        said = service.run("hook", cwd=top, input=event).stdout
        reply = json.loads(said)["hookSpecificOutput"] if said else {}
        return reply.get("additionalContext") or reply.get("permissionDecisionReason")

    [command] = re.findall(r"about to run `(.+?)`", README)
    told("UserPromptSubmit", prompt="go on")
    refusal = told("PreToolUse", tool_name="Bash", tool_input={"command": command})
    file = top / "httpx" / "_config.py"
    file.write_text(file.read_text().replace("DEFAULT_MAX_REDIRECTS = 20", "DEFAULT_MAX_REDIRECTS = 10"))
    told("PostToolUse", tool_name="Edit", tool_input={"file_path": str(file)})
    quoted = re.findall(r"^```markdown\n(.*?)^```", README, re.DOTALL | re.MULTILINE)
    for block, said in zip(quoted, (refusal, told("Stop")), strict=True):
        assert block in said
