"""The steps of `distil`."""

from typing import Any

from synaptide.workflows import changes
from synaptide.workflows.registry import step
from synaptide.workflows.run import Run
from synaptide.workflows.shipped.proposals import Proposal, propose, settle
from synaptide_schema.api.journal import TaskInfo
from synaptide_schema.markdown import quoted

_PART_CHARS = 600
_PARTS = 3
_LESSON_CHARS = 400


@step
def tasks_to_distil(run: Run, most: int) -> list[dict[str, str]]:
    """Those that have given no lesson yet. A lesson has its task's id as its episode."""
    tasks = run.client.journal(source=run.source, user=run.setup.user, limit=most)["tasks"]
    new = [task for task in tasks if not run.client.facts(episode=task["id"], history=True, limit=1)["total"]]
    run.say(f"{len(new)} tasks of the journal are taken." + " `synaptide init --journal` turns it on." * (not tasks))
    return [{"id": t["id"], "source": t["source"], "asked": t["asked"][:_PART_CHARS], "story": _story(t)} for t in new]


def _story(task: TaskInfo) -> str:
    parts = [
        ("The user asked", task["asked"]),
        *(("The user corrected the agent", text) for text in task["corrections"][:_PARTS]),
        *(("A command failed, and the next worked", f"{x['failed']}\n{x['worked']}") for x in task["fixes"][:_PARTS]),
        ("It changed", ", ".join(task["changed"])),
        ("The agent ended with", task["summary"]),
    ]
    return "".join(f"{title}:\n{quoted(text[:_PART_CHARS])}" for title, text in parts if text)


@step
def propose_lesson(run: Run, task: dict[str, str], answer: dict[str, Any]) -> None:
    text = answer["lesson"].strip()
    is_new = all(text != earlier["text"] for earlier in run.state["proposals"])
    if answer["kind"] != "none" and 0 < len(text) <= _LESSON_CHARS and is_new:
        propose(run, task=task, kind=answer["kind"], text=text)


@step
def settle_lesson(run: Run, proposal: Proposal) -> None:
    """The journal is private and a fact is not, so the person is told that too."""
    task, kind, text = proposal["task"], proposal["kind"], proposal["text"]
    shown = f"{task['story']}{run.model} would store this {kind}, for all who use the project:\n{quoted(text)}"
    where = {"project": task["source"], "source": task["source"], "episode": task["id"]}
    settle(run, proposal, shown, lambda: changes.remember(run, text, kind=kind, **where))
