"""What the README quotes is what an agent is told, on the source of the httpx that is installed."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import httpx

README = (Path(__file__).parent.parent / "README.md").read_text(encoding="utf-8")


def test_the_readme_quotes_what_the_hooks_say(make_service):
    service = make_service(model="all-MiniLM-L6-v2")
    top = service.root / "httpx"
    shutil.copytree(Path(httpx.__file__).parent, top / "httpx", ignore=shutil.ignore_patterns("__pycache__"))
    for command in (["init", "-qb", "main"], ["add", "."], ["commit", "-qm", "Start"]):
        subprocess.run(["git", "-c", "user.name=Test", "-c", "user.email=t@example.com", *command], cwd=top, check=True)
    assert service.run("init", "--agent", "claude", cwd=top).returncode == 0
    [fact] = re.findall(r'remembered\s+"(.+?)"', README, re.DOTALL)
    service.run(
        "remember", " ".join(fact.split()), "--key", "hops", "--kind", "decision", "--at", "2026-03-05", cwd=top
    )
    service.settle()

    def told(name, **more):
        event = json.dumps({"hook_event_name": name, "session_id": "one", "cwd": str(top), **more})
        said = service.run("hook", cwd=top, input=event).stdout
        if not said.startswith("{"):
            return said
        return json.loads(said).get("reason") or json.loads(said)["hookSpecificOutput"]["additionalContext"]

    [prompt] = re.findall(r'You type\s+"(.+?)"', README, re.DOTALL)
    brief = told("UserPromptSubmit", prompt=" ".join(prompt.split()))
    file = top / "httpx" / "_config.py"
    file.write_text(file.read_text().replace("DEFAULT_MAX_REDIRECTS = 20", "DEFAULT_MAX_REDIRECTS = 10"))
    told("PostToolUse", tool_name="Edit", tool_input={"file_path": str(file)})
    quoted = re.findall(r"^```markdown\n(.*?)^```", README, re.DOTALL | re.MULTILINE)
    for block, said in zip(quoted, (brief, told("Stop")), strict=True):
        assert all(part in said for part in block.split("[…]\n")), said
