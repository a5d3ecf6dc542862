import json

import pytest

from synaptide_adapters.agents.transcripts import claude_slug
from synaptide_adapters.extractors.decision_records import status_out_of_force
from synaptide_schema.times import iso, now


def write_lines(file, lines):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("".join(json.dumps({"timestamp": iso(now() - 60), **line}) + "\n" for line in lines))


def claudes_transcript(top):
    def line(role, *content):
        return {"type": role, "cwd": str(top), "sessionId": "c1", "message": {"content": list(content)}}

    def use(id, name, failed=False, **given):
        yield line("assistant", {"type": "tool_use", "id": id, "name": name, "input": given})
        yield line("user", {"type": "tool_result", "tool_use_id": id, "is_error": failed, "content": "OUTPUT"})

    yield line("user", {"type": "text", "text": "Round refunds to whole cents"})
    yield from use("1", "Edit", file_path=str(top / "src/billing.py"))
    yield from use("2", "Bash", failed=True, command="pytest tests")
    yield from use("3", "Bash", command="python -m pytest tests")
    yield line("assistant", {"type": "text", "text": "Refunds are rounded."})


def codex_transcript(top):
    def item(**payload):
        return {"type": "response_item", "payload": payload}

    yield {"type": "session_meta", "payload": {"id": top.name, "cwd": str(top)}}
    for text in ("<environment_context>x</environment_context>", f"Empty the cart of {top.name} after checkout"):
        yield item(type="message", role="user", content=[{"text": text}])
    yield item(type="custom_tool_call", call_id="1", name="apply_patch", input="*** Update File: src/cart.py\n")
    yield item(type="custom_tool_call_output", call_id="1", output="Success")


def test_transcripts_and_memory_move_in_once_and_a_dry_run_stores_nothing(project, tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "claude"))
    monkeypatch.setenv("CODEX_HOME", str(tmp_path / "codex"))
    claude = tmp_path / "claude/projects" / claude_slug(project.top)
    write_lines(claude / "c1.jsonl", [*claudes_transcript(project.top), {"type": "user"}])
    for top in (project.top, tmp_path / "another"):
        write_lines(tmp_path / f"codex/sessions/2026/rollout-{top.name}.jsonl", codex_transcript(top))
    (claude / "memory").mkdir()
    (claude / "memory/MEMORY.md").write_text("# Notes\n- [Tone](tone.md)\n- Deploys go out on Tuesdays.\n")
    (claude / "memory/tone.md").write_text("---\nname: tone\ntype: feedback\n---\nKeep replies short.\n")
    project.run("init", "--agent", "claude")

    planned = project.json("move-in", "--dry-run")
    assert project.json("journal")["tasks"] == project.json("facts")["facts"] == []
    assert project.json("move-in") == planned and "cannot be read: 1" in planned["warnings"][0]
    tasks = {task["asked"]: task for task in project.json("journal")["tasks"]}
    assert {asked: task["changed"] for asked, task in tasks.items()} == {
        "Round refunds to whole cents": ["src/billing.py"],
        "Empty the cart of shop after checkout": ["src/cart.py"],
    }
    refunds = tasks["Round refunds to whole cents"]
    assert refunds["fixes"] == [{"failed": "pytest tests", "worked": "python -m pytest tests"}]
    assert {(fact["kind"], fact["text"]) for fact in project.json("facts")["facts"]} == {
        ("note", "Deploys go out on Tuesdays."),
        ("preference", "Keep replies short."),
    }
    assert project.json("journal", "--erase", refunds["id"]) == {"erased": 1}
    again = project.json("move-in")
    assert again["tasks"] == again["facts"] == []


def test_subagents_code_mode_and_half_an_emoji_lose_nothing(project, tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "claude"))
    monkeypatch.setenv("CODEX_HOME", str(tmp_path / "codex"))
    claude = tmp_path / "claude/projects" / claude_slug(project.top)
    prompt, *work, reply = claudes_transcript(project.top)

    def said(line, text, seconds_ago):
        return line | {"message": {"content": text}, "timestamp": iso(now() - seconds_ago)}

    write_lines(
        claude / "c1.jsonl",
        [
            said(prompt, "Round refunds to whole cents \ud83d", 90),
            said(reply, "A subagent did it.", 30),
            said(prompt, "Explain the layout of the cart module", 20),
            said(reply, "It has one function.", 10),
        ],
    )
    delegated = [said(prompt, "Go and edit the billing module", 70), *work, reply]
    write_lines(claude / "c1/subagents/agent-a1.jsonl", [line | {"isSidechain": True} for line in delegated])

    def completed(**item):
        return {"type": "event_msg", "payload": {"type": "item_completed", "item": {"id": "exec-1", **item}}}

    write_lines(
        tmp_path / "codex/sessions/2026/rollout-1.jsonl",
        [
            *list(codex_transcript(project.top))[:3],
            completed(type="FileChange", status="completed", changes={str(project.top / "src/cart.py"): {}}),
            completed(type="FileChange", status="failed", changes={str(project.top / "README.md"): {}}),
            completed(type="CommandExecution", command=["/bin/bash", "-lc", "pytest tests"], exit_code=1),
            completed(type="CommandExecution", command=["/bin/bash", "-lc", "python -m pytest tests"], exit_code=0),
        ],
    )
    project.run("init", "--agent", "claude")
    assert project.json("move-in")["warnings"] == []
    tasks = project.json("journal")["tasks"]
    assert {task["asked"]: (task["changed"], task["summary"], len(task["fixes"])) for task in tasks} == {
        "Round refunds to whole cents �": (["src/billing.py"], "A subagent did it.", 1),
        "Explain the layout of the cart module": ([], "It has one function.", 0),
        "Empty the cart of shop after checkout": (["src/cart.py"], "", 1),
    }


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("# 1\n\n## Status\n\nAccepted\n\nSuperseded by [2](0002.md)\n\n## Context\n", "Superseded by 2"),
        ("---\nstatus: deprecated\n---\n# 1\n", "deprecated"),
        ("# 1\r\n\r\n* **Status:** Proposed\r\n", "Proposed"),
        ("Status\n------\n\nRejected\n\nContext\n-------\n", "Rejected"),
        ("# 1\n\n## Status\n\nAccepted\n\nSupersedes 0\n\n## Context\n\nThe deprecated way was rejected.\n", ""),
    ],
)
def test_a_decisions_status_is_read_as_its_template_writes_it(text, status):
    assert status_out_of_force("docs/adr/0001-queue.md", text) == status
